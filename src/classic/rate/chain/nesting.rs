//! Help for a dynamic branch that has run out of links.
//!
//! The candidates that the branch has left are a position like any other. So patterns or chains
//! can remove more of them, and the branch then goes on. Those steps are *nested* in its proof.

use super::Claim;
use super::branch::{Branch, ChainRules, NestedCost, NestedSteps};
use super::forcing::{empty_a_group, technique_of};
use super::proof::Proof;
use super::reach::Reach;
use crate::classic::pattern::{Finder, Mark, MarkSet, Marks, Pattern, Position, locked, subsets};
use crate::classic::rate::steps::Step;
use crate::classic::rate::{Se, Technique, patterns};

/// The patterns that may be nested. Only the first row that finds anything is used.
const PATTERNS: [&[(Technique, Finder)]; 4] = [
    &[(Technique::Pointing, locked::pointing), (Technique::Claiming, locked::claiming)],
    &[(Technique::HiddenPair, subsets::hidden::<2>)],
    &[(Technique::NakedPair, subsets::naked::<2>)],
    &[(Technique::XWing, subsets::fish::<2>)],
];

/// What may be nested in a branch. Each level is a row of the SE scale, and all levels but the
/// first try the patterns before anything else.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Help {
    #[default]
    None,
    Patterns,
    /// Static chains.
    Chains,
    /// Static chains, or else static forcing chains.
    ForcingChains,
    /// Dynamic branches, which may themselves nest this many more levels of dynamic branches.
    Dynamic(u8),
}

impl Help {
    /// Levels of nesting, weakest first. Enough of them solve any puzzle.
    pub fn all() -> impl Iterator<Item = Self> {
        let named = [Self::None, Self::Patterns, Self::Chains, Self::ForcingChains];
        named.into_iter().chain((0..=u8::MAX).map(Self::Dynamic))
    }

    pub fn technique(self) -> Technique {
        match self {
            Self::None => Technique::DynamicChains,
            Self::Patterns => Technique::DynamicChainsPlus,
            _ => Technique::NestedChains,
        }
    }

    /// The SE of the shortest proofs with this help.
    pub fn lowest(self) -> Se {
        match self {
            Self::ForcingChains => Se(100),
            Self::Dynamic(_) => Se(105),
            _ => self.technique().lowest(),
        }
    }

    /// Follows `assumption` in a dynamic branch, with this help whenever its links run out.
    /// Returns the contradiction, if that leads to one.
    pub fn refute(self, branch: &mut Branch<'_>, assumption: Claim) -> Option<Proof> {
        match branch.follow(assumption, usize::MAX) {
            Some(ends) => Some(Proof::Contradiction(ends)),
            None => self.go_on(branch, Self::None),
        }
    }

    /// Like [`Self::refute`], for a branch that has got as far as it can with the help `spent`.
    pub fn go_on(self, branch: &mut Branch<'_>, mut spent: Self) -> Option<Proof> {
        loop {
            let (removed, steps) = self.removals(&branch.left, spent)?;
            if let Some(ends) = branch.resume(removed, steps) {
                return Some(Proof::Contradiction(ends));
            }
            spent = Self::None;
        }
    }

    /// All candidates that the weakest kind of step can remove, if any kind can.
    fn removals(self, position: &Position, spent: Self) -> Option<Removals> {
        match self {
            Self::None => None,
            _ if spent >= Self::Patterns => self.by_chains(position),
            _ => by_patterns(position).or_else(|| self.by_chains(position)),
        }
    }

    fn by_chains(self, position: &Position) -> Option<Removals> {
        let unless_empty = |removed: MarkSet, kind| -> Option<Removals> {
            let steps = || ChainSteps { position: position.clone(), kind, costs: vec![] };
            (!removed.is_empty()).then(|| (removed, Box::new(steps()) as _))
        };
        match self {
            Self::None | Self::Patterns => None,
            Self::Chains => unless_empty(Reach::whole(position).by_chains(), ChainKind::Static),
            Self::ForcingChains => {
                let reach = Reach::whole(position);
                unless_empty(reach.by_chains(), ChainKind::Static)
                    .or_else(|| unless_empty(reach.by_forcing_chains(), ChainKind::Forcing))
            }
            Self::Dynamic(levels) => {
                let inner = levels.checked_sub(1).map_or(Self::None, Self::Dynamic);
                unless_empty(inner.refuted(position), ChainKind::Dynamic(inner))
            }
        }
    }

    /// The candidates that a dynamic branch refutes with this help.
    fn refuted(self, position: &Position) -> MarkSet {
        let mut branch = Branch::new(position, ChainRules::DYNAMIC);
        let mut surviving = MarkSet::default();
        for mark in position.marks.places.marks() {
            // What a survivor leads to survives too.
            if !surviving.has(mark) && self.refute(&mut branch, Claim::on(mark)).is_none() {
                surviving |= branch.ons;
            }
        }
        position.marks.places - surviving
    }
}

/// Some candidates, at least one, and the steps that remove them.
type Removals = (MarkSet, Box<dyn NestedSteps>);

fn by_patterns(position: &Position) -> Option<Removals> {
    let marks = &position.marks;
    PATTERNS.into_iter().find_map(|finders| {
        let mut found = vec![];
        let mut removed = MarkSet::default();
        for &(technique, find) in finders {
            find(position, &mut |pattern| {
                removed |= pattern.targets() & marks.places;
                found.push((technique, pattern));
                false
            });
        }
        (!removed.is_empty())
            .then(|| (removed, Box::new(PatternSteps { marks: marks.clone(), found }) as _))
    })
}

struct PatternSteps {
    marks: Marks,
    found: Vec<(Technique, Pattern)>,
}

impl PatternSteps {
    fn removing(&self, mark: Mark) -> &(Technique, Pattern) {
        let found = self.found.iter().find(|(_, pattern)| pattern.targets().has(mark));
        found.expect("a pattern removed it")
    }
}

impl NestedSteps for PatternSteps {
    fn cost(&mut self, mark: Mark) -> NestedCost {
        let (_, pattern) = self.removing(mark);
        NestedCost { size: 0, needs: pattern.support() }
    }

    fn step(&self, mark: Mark) -> Step {
        let (technique, pattern) = self.removing(mark);
        patterns::step(*technique, pattern, &self.marks)
    }
}

#[derive(Clone, Copy)]
enum ChainKind {
    Static,
    Forcing,
    Dynamic(Help),
}

/// Most of what chains remove is never used, so each proof is found only when it is asked for.
struct ChainSteps {
    position: Position,
    kind: ChainKind,
    costs: Vec<(Mark, NestedCost)>,
}

impl ChainKind {
    /// Finds the proof for a candidate that this kind of chain is known to remove.
    fn prove(self, position: &Position, mark: Mark) -> (Branch<'_>, Proof) {
        let is_dynamic = matches!(self, Self::Dynamic(_));
        let mut branch = Branch::new(position, ChainRules { is_dynamic, ..ChainRules::STATIC });
        let assumption = Claim::on(mark);
        let proof = match self {
            Self::Static => branch.follow(assumption, usize::MAX).map(Proof::Contradiction),
            Self::Forcing => empty_a_group(&mut branch, assumption, usize::MAX),
            Self::Dynamic(help) => help.refute(&mut branch, assumption),
        };
        (branch, proof.expect("a branch finds what `Reach` does"))
    }
}

impl NestedSteps for ChainSteps {
    fn cost(&mut self, mark: Mark) -> NestedCost {
        if let Some(&(_, cost)) = self.costs.iter().find(|known| known.0 == mark) {
            return cost;
        }
        let (mut branch, proof) = self.kind.prove(&self.position, mark);
        let cost = proof.cost(&mut branch);
        self.costs.push((mark, cost));
        cost
    }

    fn step(&self, mark: Mark) -> Step {
        let (mut branch, proof) = self.kind.prove(&self.position, mark);
        match self.kind {
            ChainKind::Dynamic(help) => {
                proof.step_from(help.lowest(), help.technique(), &mut branch)
            }
            _ => proof.step(technique_of(&proof), &mut branch),
        }
    }
}
