//! Between the engine's numbers and the public steps, and back from the quick form.

use super::Technique;
use super::steps::{Candidate, Cell, Reason, Step, Unit};
use crate::base::bits;
use crate::board::{CellSet, UNITS, UNITS_OF, cell_at, spot_of, spots};
use crate::classic::pattern::{Mark, MarkSet, Marks};
use crate::classic::symmetry::Arrangement;

impl Candidate {
    pub(super) fn new(mark: Mark) -> Self {
        Self { cell: Cell::at(cell_at(mark.spot()), 9), digit: mark.digit() as u8 + 1 }
    }

    pub(super) fn mark(self) -> Mark {
        Mark::new(spot_of(self.cell.index()), usize::from(self.digit) - 1)
    }
}

impl Unit {
    pub(super) fn new(number: usize) -> Self {
        Self::at(number, 9)
    }

    fn source(self, arrangement: &Arrangement) -> Self {
        let cell = UNITS[self.number(9)][0];
        let kind = self.number(9) / 9;
        let kind = if arrangement.is_transposed { [1, 0, 2][kind] } else { kind };
        Self::new(UNITS_OF[spot_of(arrangement.source(cell.into()))][kind].into())
    }
}

pub fn cells(set: CellSet) -> Vec<Cell> {
    spots(set).map(|spot| Cell::at(cell_at(spot), 9)).collect()
}

pub fn digits(set: u16) -> Vec<u8> {
    bits::ones(set).map(|digit| digit as u8 + 1).collect()
}

pub fn units(set: u32) -> Vec<Unit> {
    bits::ones(set).map(Unit::new).collect()
}

pub fn candidates(set: MarkSet) -> Vec<Candidate> {
    set.marks().map(Candidate::new).collect()
}

impl Step {
    /// A step that places a digit, with the technique's lowest SE.
    pub(super) fn placing(technique: Technique, mark: Mark, reason: Reason) -> Self {
        let place = vec![Candidate::new(mark)];
        Self { technique, se: technique.lowest(), place, remove: vec![], reason }
    }

    /// A step that removes candidates, with the technique's lowest SE.
    pub(super) fn removing(technique: Technique, marks: MarkSet, reason: Reason) -> Self {
        Self { technique, se: technique.lowest(), place: vec![], remove: candidates(marks), reason }
    }

    pub(super) fn apply(&self, marks: &mut Marks) {
        for mark in self.place.iter().map(|candidate| candidate.mark()) {
            marks.fill(mark.digit(), 1 << mark.spot());
        }
        marks.remove(self.remove.iter().map(|candidate| candidate.mark()).collect());
    }

    /// Turns a step on an arranged board into the same step on the board that it came from.
    pub(super) fn move_back(&mut self, arrangement: &Arrangement) {
        fn each<T: Copy + Ord>(items: &mut [T], source: impl Fn(T) -> T) {
            items.iter_mut().for_each(|item| *item = source(*item));
            items.sort_unstable();
        }
        let cell = |cell: Cell| Cell::at(arrangement.source(cell.index()), 9);
        let digit = |digit: u8| arrangement.digits[usize::from(digit) - 1] + 1;
        let candidate = |candidate: Candidate| Candidate {
            cell: cell(candidate.cell),
            digit: digit(candidate.digit),
        };
        let unit = |unit: Unit| unit.source(arrangement);

        let Self { place, remove, reason, .. } = self;
        for list in [place, remove, &mut reason.extras] {
            each(list, candidate);
        }
        each(&mut reason.cells, cell);
        each(&mut reason.helpers, cell);
        each(&mut reason.digits, digit);
        each(&mut reason.locked, digit);
        each(&mut reason.units, unit);
        each(&mut reason.covers, unit);
        reason.single_in = reason.single_in.map(unit);
        for node in reason.chains.iter_mut().flatten() {
            node.candidate = candidate(node.candidate);
            node.unit = node.unit.map(unit);
            node.step.iter_mut().for_each(|step| step.move_back(arrangement));
        }
        reason.chains.sort_by_key(|chain| chain[0].candidate);
    }
}
