//! Steps in a player's words.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use super::steps::{Candidate, Cell, Node, Reason, Step, Unit};
use super::{Se, Technique};
use crate::board::region_letter;

impl Display for Cell {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row, self.column)
    }
}

impl Display for Candidate {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {}", self.digit, self.cell)
    }
}

impl Display for Unit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row(number) => write!(f, "row {number}"),
            Self::Column(number) => write!(f, "column {number}"),
            Self::Box(number) => write!(f, "box {number}"),
            Self::Region(number) => write!(f, "region {}", region_letter(*number)),
            Self::Diagonal(number) => write!(f, "diagonal {number}"),
        }
    }
}

/// One line, and below it an indented line for each node of its chains.
impl Display for Step {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_indented(f, 4)
    }
}

impl Step {
    /// The first line of the step, worded so that it can stand without its chains.
    pub(crate) fn without_chains(&self) -> String {
        let why = match &self.reason.chains[..] {
            [chain] if !self.is_cycle() => {
                format!("if {}, a contradiction follows", chain[0].claim())
            }
            _ => self.why(),
        };
        self.sentence(&why)
    }

    fn sentence(&self, why: &str) -> String {
        match self.se {
            Se::NONE => format!("{}: {why}. {}.", self.technique, self.action()),
            se => format!("{} ({se}): {why}. {}.", self.technique, self.action()),
        }
    }

    fn is_cycle(&self) -> bool {
        matches!(self.technique, Technique::XCycle | Technique::YCycle | Technique::MixedCycle)
    }

    fn write_indented(&self, f: &mut Formatter<'_>, indent: usize) -> fmt::Result {
        f.write_str(&self.sentence(&self.why()))?;
        for chain in &self.reason.chains {
            for (at, node) in chain.iter().enumerate() {
                write!(f, "\n{:indent$}({}) {}", "", at + 1, node.words())?;
                if let Some(step) = &node.step {
                    step.write_indented(f, indent + 4)?;
                }
            }
        }
        Ok(())
    }

    fn action(&self) -> String {
        if !self.place.is_empty() {
            return format!("Place {}", all(&self.place));
        }
        // A cage takes many digits from the same cells, so there those digits are named together.
        let mut groups: Vec<(Vec<u8>, Vec<Cell>)> = vec![];
        for digit in BTreeSet::from_iter(self.remove.iter().map(|removed| removed.digit)) {
            let cells =
                Vec::from_iter(self.remove.iter().filter(|it| it.digit == digit).map(|it| it.cell));
            match groups.iter_mut().find(|group| self.reason.sum.is_some() && group.1 == cells) {
                Some((digits, _)) => digits.push(digit),
                None => groups.push((vec![digit], cells)),
            }
        }
        let parts =
            groups.iter().map(|(digits, cells)| format!("{} from {}", all(digits), all(cells)));
        format!("Remove {}", Vec::from_iter(parts).join("; "))
    }

    fn why(&self) -> String {
        use Technique::*;
        let reason = &self.reason;
        let cells = all(&reason.cells);
        let digits = all(&reason.digits);
        let units = all(&reason.units);
        let covers = all(&reason.covers);
        let sum = reason.sum.unwrap_or(0);
        let cage = || Vec::from_iter(reason.cells.iter().map(Cell::to_string)).join("+");
        let why = match self.technique {
            FullHouse => format!("{cells} is the last open cell of {units}"),
            HiddenSingle => format!("{digits} fits only {cells} in {units}"),
            NakedSingle => format!("{digits} is the last candidate of {cells}"),
            Pointing | Claiming | DirectPointing | DirectClaiming | XWing | Swordfish
            | Jellyfish => {
                format!("{digits} fits only {cells} in {units}, so it is nowhere else in {covers}")
            }
            NakedPair | NakedTriple | NakedQuad => {
                format!(
                    "{cells} can be only {}, so they use those up in {units}",
                    any(&reason.digits)
                )
            }
            HiddenPair | HiddenTriple | HiddenQuad | DirectHiddenPair | DirectHiddenTriple => {
                format!("{digits} fit only {cells} in {units}, so those cells are taken")
            }
            XyWing => {
                format!("whichever digit {cells} takes, {} is {digits}", any(&reason.helpers))
            }
            XyzWing => {
                format!(
                    "unless {cells} is {digits}, its digit leaves only {digits} in {}",
                    any(&reason.helpers)
                )
            }
            UniqueRectangle | UniqueLoop => format!(
                "with only {digits}, {cells} could swap them and give a second solution, {}",
                use_of_extras(reason)
            ),
            Bug => format!(
                "with only pairs left, each twice in its units, there would be two solutions or none, {}",
                use_of_extras(reason)
            ),
            AlignedPair | AlignedTriple => format!(
                "every way to fill {cells} that uses {} repeats a digit, or leaves no candidate in {}",
                any(&self.remove),
                any(&reason.helpers)
            ),
            XCycle | YCycle | MixedCycle => {
                "the links close a cycle, so either all its claims hold or all their opposites do; \
                 a candidate that sees its digit on both sides is false"
                    .into()
            }
            XChain | ForcingChain | Nishio | CellForcingChains | UnitForcingChains
            | DynamicChains | DynamicChainsPlus | NestedChains => use_of_chains(reason),
            Trial => format!(
                "no pattern applies, but the solver finds no solution with {digits} in {cells}"
            ),
            CageSum => format!("{} must make {sum}", cage()),
            ImpliedCage => format!("the cages within {units} leave {sum} for {}", cage()),
            CagePointing if units.is_empty() => {
                format!("{} cannot make {sum} without {digits}", cage())
            }
            CagePointing => {
                format!("the cages within {units} leave {sum} for {}, which needs {digits}", cage())
            }
        };
        match reason.single_in {
            Some(unit) => format!("{why}; that leaves {} one place in {unit}", self.place[0].digit),
            None => why,
        }
    }
}

fn use_of_extras(reason: &Reason) -> String {
    let units = all(&reason.units);
    let locked = all(&reason.locked);
    let start = format!("so there must be {}", any(&reason.extras));
    match reason.variant {
        Some(3) => {
            format!("{start}; with {}, that uses up {locked} in {units}", all(&reason.helpers))
        }
        Some(4) => format!(
            "{start}; and the other of those cells is {locked}, which has no other place in {units}"
        ),
        _ => start,
    }
}

fn use_of_chains(reason: &Reason) -> String {
    let (first, last) = (&reason.chains[0][0], &reason.chains[0][reason.chains[0].len() - 1]);
    match (&reason.chains[..], &reason.cells[..], &reason.units[..]) {
        ([chain], ..) => {
            let denied =
                chain.iter().position(|node| node.candidate == last.candidate).unwrap_or(0);
            format!("if {}, then ({}) contradicts ({})", first.claim(), chain.len(), denied + 1)
        }
        (_, [cell], _) => format!("whichever digit {cell} takes, {}", last.claim()),
        (_, _, [unit]) => {
            format!("wherever {} is in {unit}, {}", first.candidate.digit, last.claim())
        }
        _ => {
            let Candidate { cell, digit } = first.candidate;
            format!("whether or not {cell} is {digit}, {}", last.claim())
        }
    }
}

impl Node {
    fn claim(&self) -> String {
        let Candidate { cell, digit } = self.candidate;
        format!("{cell} is {}{digit}", if self.on { "" } else { "not " })
    }

    /// The node in words, without any step that is nested in it.
    fn words(&self) -> String {
        let numbers = Vec::from_iter(self.from.iter().map(|at| format!("({})", at + 1)));
        let claim = self.claim();
        let from = all(&numbers);
        match (self.on, self.unit, &self.step) {
            (_, _, Some(_)) if from.is_empty() => format!("{claim}, by "),
            (_, _, Some(_)) => format!("{claim}, after {from}, by "),
            _ if from.is_empty() => format!("suppose {claim}"),
            (true, Some(unit), _) => format!("{claim}: its last place in {unit}, after {from}"),
            (true, None, _) => format!("{claim}: the cell's last candidate, after {from}"),
            (false, Some(unit), _) => format!("{claim}: {from} is in {unit} too"),
            (false, None, _) => format!("{claim}: {from} fills the cell"),
        }
    }
}

/// `a, b and c`
fn all(items: &[impl Display]) -> String {
    list(items, "and")
}

/// `a, b or c`
fn any(items: &[impl Display]) -> String {
    list(items, "or")
}

fn list(items: &[impl Display], last_word: &str) -> String {
    match &Vec::from_iter(items.iter().map(ToString::to_string))[..] {
        [most @ .., last] if !most.is_empty() => format!("{} {last_word} {last}", most.join(", ")),
        one => one.concat(),
    }
}
