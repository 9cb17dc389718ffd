//! Chains of every kind.
//!
//! A *claim* says that a candidate is on or off. On turns off the others of each *group* that
//! the candidate is in: its cell, and its digit in each of its units. When all of a group but
//! one are off, that one is on. A [`Branch`](branch::Branch) follows one assumption by these
//! rules, and each kind of chain is a way to read one or more branches.

mod branch;
pub mod cycles;
pub mod dynamic;
pub mod forcing;
mod nesting;
mod proof;
mod reach;

use crate::base::bits;
use crate::board::{PEERS, SPOTS, UNIT_SETS, UNITS_OF, spots};
use crate::classic::pattern::{ALL_DIGITS, Mark, MarkSet, Marks};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim {
    mark: Mark,
    is_on: bool,
}

impl Claim {
    fn on(mark: Mark) -> Self {
        Self { mark, is_on: true }
    }

    fn off(mark: Mark) -> Self {
        Self { mark, is_on: false }
    }

    /// The claim that the solution belies. Only such a one can be refuted.
    fn false_of(mark: Mark, solution: &MarkSet) -> Self {
        Self { mark, is_on: !solution.has(mark) }
    }

    fn denied(self) -> Self {
        Self { is_on: !self.is_on, ..self }
    }

    /// Its place in a table of all claims.
    fn number(self) -> usize {
        2 * self.mark.number() + usize::from(self.is_on)
    }
}

/// Candidates of which exactly one is true.
#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    Cell { spot: u8 },
    Unit { unit: u8, digit: u8 },
}

impl Group {
    /// The groups of a candidate, in the order in which links are tried.
    #[inline(always)]
    fn around(mark: Mark) -> [Self; 4] {
        let ([row, column, block], digit) = (UNITS_OF[mark.spot()], mark.digit() as u8);
        let unit = |unit| Self::Unit { unit, digit };
        [Self::Cell { spot: mark.spot() as u8 }, unit(block), unit(row), unit(column)]
    }

    /// Its nine candidates on an empty board.
    fn marks(self) -> MarkSet {
        match self {
            Self::Cell { spot } => MarkSet::of(ALL_DIGITS, 1 << spot),
            Self::Unit { unit, digit } => MarkSet::of(1 << digit, UNIT_SETS[usize::from(unit)]),
        }
    }
}

/// Pencil marks, held by digit and by cell.
#[derive(Clone)]
pub struct Position {
    marks: Marks,
    candidates: [u16; SPOTS],
}

impl Position {
    pub fn new(marks: Marks) -> Self {
        Self { candidates: marks.candidates(), marks }
    }

    #[inline(always)]
    fn remove(&mut self, mark: Mark) {
        self.marks.places[mark.digit()] &= !(1 << mark.spot());
        self.candidates[mark.spot()] &= !(1 << mark.digit());
    }

    /// The candidates that a group still has.
    #[inline(always)]
    fn members(&self, group: Group) -> impl Iterator<Item = Mark> + Clone + use<> {
        bits::ones(self.member_bits(group)).map(move |bit| member(group, bit))
    }

    /// The other member of a group that has only two: a *strong link*.
    #[inline(always)]
    fn partner(&self, mark: Mark, group: Group) -> Option<Mark> {
        let others = match group {
            Group::Cell { .. } => self.member_bits(group) & (!(1u16 << mark.digit()) as u128),
            Group::Unit { .. } => self.member_bits(group) & PEERS[mark.spot()],
        };
        bits::is_single(others).then(|| member(group, others.trailing_zeros() as usize))
    }

    /// A bit for each digit of a cell, or for each spot of a unit.
    #[inline(always)]
    fn member_bits(&self, group: Group) -> u128 {
        match group {
            Group::Cell { spot } => self.candidates[usize::from(spot)].into(),
            Group::Unit { unit, digit } => {
                self.marks.places[usize::from(digit)] & UNIT_SETS[usize::from(unit)]
            }
        }
    }

    /// The groups that have members: cells first.
    fn groups(&self) -> impl Iterator<Item = Group> {
        let cells = spots(self.marks.open).map(|spot| Group::Cell { spot: spot as u8 });
        let units = (0..9).flat_map(|digit| (0..27).map(move |unit| Group::Unit { unit, digit }));
        cells.chain(units.filter(|&group| self.member_bits(group) != 0))
    }
}

#[inline(always)]
fn member(group: Group, bit: usize) -> Mark {
    match group {
        Group::Cell { spot } => Mark::new(spot.into(), bit),
        Group::Unit { digit, .. } => Mark::new(bit, digit.into()),
    }
}
