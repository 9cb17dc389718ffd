//! The steps that solve a puzzle of any size: each time the first pattern of the lowest rung that has one.
//!
//! Completions and the column `order` are promised, so the order in which the finders meet their patterns is frozen.

use super::cages::CageSum;
use super::ladder::PATTERNS;
use super::marks::SizedMarks;
use super::patterns::{Deduction, PatternFinder, cage_sums};
use crate::base::bits::ones;
use crate::board::{Board, BoardRef, Variant};
use crate::classic::rate::Technique;
use crate::classic::rate::steps::{Candidate, Cell, Reason, Step, Unit};

pub struct LadderSteps {
    marks: SizedMarks,
    solution: Board,
    has_regions: bool,
}

impl LadderSteps {
    /// The puzzle must have this solution and no other.
    pub fn new(puzzle: BoardRef<'_>, solution: &Board) -> Self {
        let has_regions = puzzle.variant() == Some(Variant::Jigsaw);
        Self { marks: SizedMarks::new(puzzle), solution: solution.clone(), has_regions }
    }

    fn side(&self) -> usize {
        self.marks.geometry.side
    }

    /// A unit's last open cell, a hidden single or a naked single. As at 9 x 9, a box comes before a line.
    fn single(&mut self) -> Option<Step> {
        let (marks, side) = (&self.marks, self.side());
        let units = (2 * side..3 * side).chain(0..2 * side).chain(3 * side..marks.geometry.units());
        let in_unit = |technique, unit, places: u32| {
            let is_single = places.is_power_of_two();
            let place = places.trailing_zeros() as usize;
            is_single.then(|| (technique, marks.geometry.cell_at(unit, place), Some(unit)))
        };
        let full_house = |unit| {
            let open = (0..side).fold(0, |all, digit| all | marks.places(unit, digit));
            in_unit(Technique::FullHouse, unit, open)
        };
        let hidden = |unit| {
            (0..side).find_map(|it| in_unit(Technique::HiddenSingle, unit, marks.places(unit, it)))
        };
        let naked = || (0..marks.cells.len()).find(|&cell| marks.digits(cell).is_power_of_two());
        let (technique, cell, unit) = (units.clone().find_map(full_house))
            .or_else(|| units.clone().find_map(hidden))
            .or_else(|| Some((Technique::NakedSingle, naked()?, None)))?;

        let digit = self.solution.cells()[cell];
        self.marks.place(cell, usize::from(digit) - 1);
        let reason = self.reason([cell], 1 << (digit - 1), unit.map_or(0, |unit| 1 << unit));
        let place = vec![Candidate { cell: Cell::at(cell, side), digit }];
        Some(Step { place, ..Step::without_se(technique, reason) })
    }

    fn pattern(&mut self) -> Option<Step> {
        let mut finders =
            [(Technique::CageSum, cage_sums as PatternFinder)].into_iter().chain(PATTERNS);
        let (technique, deduction, removals) = finders.find_map(|(technique, find)| {
            let found = find(&self.marks).into_iter();
            let mut all = found.map(|it| (technique, it, it.removals(&self.marks)));
            all.find(|(.., removals)| !removals.is_empty())
        })?;
        let reason = self.reason_for(deduction);
        let technique = match (technique, &reason.units[..]) {
            (Technique::CageSum, [_]) => Technique::ImpliedCage,
            (Technique::Pointing, _) if reason.sum.is_some() => Technique::CagePointing,
            (Technique::Pointing, [Unit::Row(_) | Unit::Column(_) | Unit::Diagonal(_)]) => {
                Technique::Claiming
            }
            _ => technique,
        };
        Some(self.remove(technique, removals, reason))
    }

    /// Removes the lowest wrong digit of the first cell with the fewest candidates. The solver has refuted that
    /// digit already, when it found that the solution is the only one.
    fn trial(&mut self) -> Option<Step> {
        let cell = self.marks.cell_with_fewest()?;
        let wrong = self.marks.digits(cell) & !(1 << (self.solution.cells()[cell] - 1));
        let lowest = 1 << wrong.trailing_zeros();
        Some(self.remove(Technique::Trial, vec![(cell, lowest)], self.reason([cell], lowest, 0)))
    }

    fn remove(&mut self, technique: Technique, from: Vec<(usize, u32)>, reason: Reason) -> Step {
        let mut remove = vec![];
        for (index, digits) in from {
            if self.marks.remove(index, digits) {
                let cell = Cell::at(index, self.side());
                remove.extend(digits_in(digits).map(|digit| Candidate { cell, digit }));
            }
        }
        remove.sort_unstable();
        Step { remove, ..Step::without_se(technique, reason) }
    }

    fn reason_for(&self, deduction: Deduction) -> Reason {
        match deduction {
            Deduction::Cover { digit, bases, covers } => Reason {
                covers: self.units(covers),
                ..self.reason(self.marks.cells_for(digit, bases), 1 << digit, bases)
            },
            Deduction::Naked { unit, places, digits }
            | Deduction::Hidden { unit, places, digits } => {
                self.reason(self.marks.geometry.cells_at(unit, places), digits, 1 << unit)
            }
            Deduction::Wing { pivot, pincers, digit } => {
                Reason { helpers: self.cells(pincers), ..self.reason([pivot], 1 << digit, 0) }
            }
            Deduction::Sum(cage) => self.reason_of_cage(cage, 0),
            Deduction::Needed { cage, digit } => self.reason_of_cage(cage, 1 << digit),
        }
    }

    fn reason_of_cage(&self, CageSum { cells, sum, unit }: CageSum, digits: u32) -> Reason {
        let units = unit.map_or(0, |unit| 1 << unit);
        Reason { sum: Some(sum), ..self.reason(ones(cells), digits, units) }
    }

    fn reason(&self, cells: impl IntoIterator<Item = usize>, digits: u32, units: u128) -> Reason {
        let (cells, units) = (self.cells(cells), self.units(units));
        Reason { cells, digits: digits_in(digits).collect(), units, ..Reason::default() }
    }

    fn cells(&self, indices: impl IntoIterator<Item = usize>) -> Vec<Cell> {
        let mut cells = Vec::from_iter(indices.into_iter().map(|at| Cell::at(at, self.side())));
        cells.sort_unstable();
        cells
    }

    fn units(&self, set: u128) -> Vec<Unit> {
        let unit = |number| match Unit::at(number, self.side()) {
            Unit::Box(own) if self.has_regions => Unit::Region(own),
            unit => unit,
        };
        ones(set).map(unit).collect()
    }
}

impl Iterator for LadderSteps {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        if self.marks.open == 0 {
            return None;
        }
        self.single().or_else(|| self.pattern()).or_else(|| self.trial())
    }
}

fn digits_in(set: u32) -> impl Iterator<Item = u8> {
    ones(set).map(|digit| digit as u8 + 1)
}
