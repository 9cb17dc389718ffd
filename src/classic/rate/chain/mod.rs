//! Chains: suppose something about one candidate, and follow what that forces.
//!
//! A *claim* says that a candidate is *on* (true) or *off* (false). A *group* is a set of
//! candidates of which exactly one is true: the digits of a cell, or the places of a digit in a
//! unit. Groups link claims in two ways:
//!
//! ```text
//! weak link     a is on                          =>  the rest of each of its groups are off
//! strong link   all of a group but b are off     =>  b is on
//!
//! suppose 5 in r1c1 on  -weak->  5 in r1c7 off  -strong->  2 in r1c7 on  -weak->  ...
//! ```
//!
//! A [`Branch`](branch::Branch) follows these links from one assumption, breadth first, so it
//! reaches each claim by a shortest path. Every technique here is a way to read branches:
//!
//! | File | Technique | What the branch shows |
//! |---|---|---|
//! | `cycles` | chain | The assumption leads to its own denial, so it is false |
//! | `cycles` | cycle | The links return to the start, so every weak link on the way is strong |
//! | `forcing` | forcing chains | The assumption turns a whole group off, so it is false |
//! | `dynamic` | dynamic chains | A contradiction, or one conclusion from every case |
//! | `nesting` | nested chains | The same, using patterns and other chains along the way |
//!
//! A *static* branch uses only the strong links that the position already has. In a *dynamic*
//! one, a candidate that is off leaves its groups, which can make new strong links.
//!
//! `proof` counts the claims that a conclusion rests on, since that sets its SE, and writes them
//! out as a step. `reach` quickly finds which candidates are worth a static branch.

// Each imports only from those before it.
mod branch;

mod proof;

mod reach;

pub mod cycles;
pub mod forcing;

mod nesting;

pub mod dynamic;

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

    /// The claim about this candidate that is false in the solution. The true one cannot be
    /// refuted, so trying it would be wasted work.
    fn false_in(solution: &MarkSet, mark: Mark) -> Self {
        Self { mark, is_on: !solution.has(mark) }
    }

    fn denied(self) -> Self {
        Self { is_on: !self.is_on, ..self }
    }

    /// Its index in a table of all claims.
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
        let [row, column, block] = UNITS_OF[mark.spot()];
        let unit = |unit| Self::Unit { unit, digit: mark.digit() as u8 };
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

/// The candidates of a board, held both by digit and by cell so that any group is quick to read.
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

    /// The other member of the group, if it has only two. The two then have a strong link.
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

    /// The groups that still have members: first the cells, and then the units.
    fn groups(&self) -> impl Iterator<Item = Group> {
        let cells = spots(self.marks.open).map(|spot| Group::Cell { spot: spot as u8 });
        let units = (0..9).flat_map(|digit| (0..27).map(move |unit| Group::Unit { unit, digit }));
        cells.chain(units.filter(|&group| self.member_bits(group) != 0))
    }
}

/// The candidate that a bit of [`Position::member_bits`] stands for.
#[inline(always)]
fn member(group: Group, bit: usize) -> Mark {
    match group {
        Group::Cell { spot } => Mark::new(spot.into(), bit),
        Group::Unit { digit, .. } => Mark::new(bit, digit.into()),
    }
}
