//! The patterns that remove candidates, at any size. Both grades and steps come from these.
//!
//! A finder lists every pattern of its kind, including some that have nothing left to remove.

use super::cages::CageSum;
use super::marks::SizedMarks;
use crate::base::bits::ones;
use crate::board::LONGEST_SIDE;

pub type PatternFinder = fn(&SizedMarks) -> Vec<Deduction>;

/// A pattern on the board. Digits, places and units count from 0, and a set of them has a bit for each.
#[derive(Clone, Copy)]
pub enum Deduction {
    /// Locked candidates or a fish. The digit's places in the units `bases` all lie in equally many
    /// units `covers`, which lose the digit elsewhere.
    Cover { digit: usize, bases: u128, covers: u128 },
    /// These places of a unit have only these digits, so the unit's other cells lose them.
    Naked { unit: usize, places: u32, digits: u32 },
    /// These digits have only these places in a unit, so those cells lose their other digits.
    Hidden { unit: usize, places: u32, digits: u32 },
    /// One of the three cells must take the digit, so a cell that sees all its places there loses it.
    Wing { pivot: usize, pincers: [usize; 2], digit: usize },
    /// The cells of a cage lose the digits that no way to fill it gives them.
    Sum(CageSum),
    /// Every way to fill a cage has the digit, so a cell that sees all its places there loses it.
    Needed { cage: CageSum, digit: usize },
}

impl Deduction {
    /// The cells that lose candidates, each with the digits that it loses. A cell may come twice.
    pub fn removals(self, marks: &SizedMarks) -> Vec<(usize, u32)> {
        let geometry = &*marks.geometry;
        let mut removals = vec![];
        let mut remove = |cell: usize, digits: u32| {
            removals.extend(Some((cell, marks.digits(cell) & digits)).filter(|it| it.1 != 0));
        };
        match self {
            Self::Cover { digit, bases, covers } => {
                let is_in_base =
                    |cell: usize| geometry.all_homes(cell).any(|it| bases >> it.unit & 1 == 1);
                let cells = marks.cells_for(digit, covers).filter(|&cell| !is_in_base(cell));
                cells.for_each(|cell| remove(cell, 1 << digit));
            }
            Self::Naked { unit, places, digits } => {
                let others = ones(digits).fold(0, |all, digit| all | marks.places(unit, digit));
                geometry.cells_at(unit, others & !places).for_each(|cell| remove(cell, digits));
            }
            Self::Hidden { unit, places, digits } => {
                geometry.cells_at(unit, places).for_each(|cell| remove(cell, !digits));
            }
            Self::Wing { pivot, pincers: [first, second], digit } => {
                let sees_all = |&cell: &usize| {
                    geometry.are_peers(cell, second)
                        && (marks.digits(pivot) >> digit & 1 == 0
                            || geometry.are_peers(cell, pivot))
                };
                geometry.peers(first).filter(sees_all).for_each(|cell| remove(cell, 1 << digit));
            }
            Self::Sum(cage) => {
                ones(cage.cells)
                    .zip(cage.possible(marks))
                    .for_each(|(cell, kept)| remove(cell, !kept));
            }
            Self::Needed { cage, digit } => {
                let places = ones(cage.cells).filter(|&cell| marks.digits(cell) >> digit & 1 == 1);
                let peers = places.clone().take(1).flat_map(|first| geometry.peers(first));
                let sees_all =
                    |&cell: &usize| places.clone().all(|place| geometry.are_peers(cell, place));
                peers.filter(sees_all).for_each(|cell| remove(cell, 1 << digit));
            }
        }
        removals
    }
}

/// A killer's own cages, and then the implied ones.
pub fn cage_sums(marks: &SizedMarks) -> Vec<Deduction> {
    marks.cage_sums().iter().copied().map(Deduction::Sum).collect()
}

/// A unit has a digit only where it crosses another unit. Boxes come first. Last come the digits that a cage needs.
pub fn locked_candidates(marks: &SizedMarks) -> Vec<Deduction> {
    let geometry = &*marks.geometry;
    let mut found = vec![];
    for &[(unit, shared), (other, shared_in_other)] in geometry.crossings.iter().rev() {
        let digits = geometry.cells_at(unit, shared).fold(0, |all, cell| all | marks.digits(cell));
        for digit in ones(digits) {
            if marks.places(unit, digit) & !shared == 0
                && marks.places(other, digit) & !shared_in_other != 0
            {
                found.push(Deduction::Cover { digit, bases: 1 << unit, covers: 1 << other });
            }
        }
    }
    for &cage in marks.cage_sums() {
        found.extend(cage.needed_digits(marks).map(|digit| Deduction::Needed { cage, digit }));
    }
    found
}

/// `N` cells of a unit have only `N` candidates between them.
pub fn naked_subsets<const N: u32>(marks: &SizedMarks) -> Vec<Deduction> {
    let geometry = &*marks.geometry;
    let mut found = vec![];
    for unit in 0..geometry.units() {
        let digits = (0..geometry.side).map(|place| marks.digits(geometry.cell_at(unit, place)));
        let deduction = |(places, digits)| Deduction::Naked { unit, places, digits };
        found.extend(tight_sets(digits, N).into_iter().map(deduction));
    }
    found
}

/// `N` digits have only `N` places in a unit.
pub fn hidden_subsets<const N: u32>(marks: &SizedMarks) -> Vec<Deduction> {
    let mut found = vec![];
    for unit in 0..marks.geometry.units() {
        let places = (0..marks.geometry.side).map(|digit| marks.places(unit, digit));
        let deduction = |(digits, places)| Deduction::Hidden { unit, places, digits };
        found.extend(tight_sets(places, N).into_iter().map(deduction));
    }
    found
}

/// `N` rows have a digit in only `N` columns, or `N` columns have it in only `N` rows.
pub fn fish<const N: u32>(marks: &SizedMarks) -> Vec<Deduction> {
    let side = marks.geometry.side;
    let mut found = vec![];
    for digit in 0..side {
        for (first_base, first_cover) in [(0, side), (side, 0)] {
            let places = (0..side).map(|line| marks.places(first_base + line, digit));
            found.extend(tight_sets(places, N).into_iter().map(|(bases, covers)| {
                let bases = u128::from(bases) << first_base;
                Deduction::Cover { digit, bases, covers: u128::from(covers) << first_cover }
            }));
        }
    }
    found
}

/// A pivot with `N` candidates sees two pincers with two each, and together they have three digits.
pub fn wings<const N: u32>(marks: &SizedMarks) -> Vec<Deduction> {
    let mut found = vec![];
    for pivot in (0..marks.cells.len()).filter(|&cell| marks.digits(cell).count_ones() == N) {
        let own = marks.digits(pivot);
        let is_pincer = |&(_, digits): &(usize, u32)| {
            digits.count_ones() == 2 && digits != own && (digits | own).count_ones() == 3
        };
        let peers = marks.geometry.peers(pivot).map(|peer| (peer, marks.digits(peer)));
        let pincers = Vec::from_iter(peers.filter(is_pincer));
        for (at, &(first, first_digits)) in pincers.iter().enumerate() {
            for &(second, second_digits) in &pincers[..at] {
                let all = first_digits | second_digits;
                if all == first_digits | own && all == second_digits | own {
                    let digit = (first_digits & second_digits).trailing_zeros() as usize;
                    found.push(Deduction::Wing { pivot, pincers: [first, second], digit });
                }
            }
        }
    }
    found
}

/// Each choice of `count` of the sets that has only `count` members in all. It gives the numbers
/// of the chosen sets, and their members.
fn tight_sets(sets: impl Iterator<Item = u32>, count: u32) -> Vec<(u32, u32)> {
    fn extend(rest: &[(u32, u32)], so_far: (u32, u32), count: u32, found: &mut Vec<(u32, u32)>) {
        if so_far.0.count_ones() == count {
            return found.push(so_far);
        }
        for (at, (number, set)) in rest.iter().enumerate() {
            if (so_far.1 | set).count_ones() <= count {
                extend(&rest[at + 1..], (so_far.0 | number, so_far.1 | set), count, found);
            }
        }
    }

    // Each set is stored, but only a small one stays. A branch here could not be predicted.
    let (mut small, mut length) = ([(0, 0); LONGEST_SIDE], 0);
    for (number, set) in sets.enumerate() {
        small[length] = (1 << number, set);
        length += usize::from((1..=count).contains(&set.count_ones()));
    }
    let mut found = vec![];
    extend(&small[..length], (0, 0), count, &mut found);
    found
}
