//! The ladder of `classic::grade`, rung for rung, at any size.
//!
//! A rung applies its technique wherever it can in one sweep. No order can change a grade, for the
//! reason that `classic::grade` gives.

use super::marks::SizedMarks;
use crate::base::bits::ones;
use crate::board::Size;
use crate::classic::grade::Grade;

/// Each makes some progress and returns true, or changes nothing.
const LADDER: [fn(&mut SizedMarks) -> bool; 14] = [
    SizedMarks::fill_hidden_singles,
    SizedMarks::fill_singles,
    locked_candidates,
    |marks| naked_subsets(marks, 2),
    |marks| hidden_subsets(marks, 2),
    |marks| naked_subsets(marks, 3),
    |marks| hidden_subsets(marks, 3),
    |marks| naked_subsets(marks, 4),
    |marks| hidden_subsets(marks, 4),
    |marks| fish(marks, 2),
    |marks| fish(marks, 3),
    |marks| fish(marks, 4),
    |marks| wings(marks, 2),
    |marks| wings(marks, 3),
];

/// Grades a puzzle that has one solution.
pub fn grade(size: Size, cells: &[u8]) -> Grade {
    climb(&mut SizedMarks::new(size, cells), Grade::BEYOND_THE_LADDER, |marks| marks.open == 0)
}

/// Applies the rungs up to `highest`, always the lowest first, until the marks are `enough`.
/// Returns the highest that it needed, which is beyond the ladder if it got stuck.
pub(super) fn climb(
    marks: &mut SizedMarks,
    highest: Grade,
    enough: impl Fn(&SizedMarks) -> bool,
) -> Grade {
    let rungs = &LADDER[..LADDER.len().min(highest.rating().into())];
    let mut hardest = Grade::OF_GRIDS;
    while !enough(marks) {
        match rungs.iter().position(|rung| rung(marks)) {
            Some(rung) => hardest = hardest.max(Grade::of_rung(rung)),
            None => return Grade::BEYOND_THE_LADDER,
        }
    }
    hardest
}

/// If a unit has a digit only where it crosses another, that one has it nowhere else.
fn locked_candidates(marks: &mut SizedMarks) -> bool {
    let geometry = marks.geometry;
    let mut has_progressed = false;
    for &[(unit, shared), (other, shared_in_other)] in &geometry.crossings {
        let digits = ones(shared).map(|place| marks.digits(geometry.cell_at(unit, place)));
        for digit in ones(digits.fold(0, |all, digits| all | digits)) {
            let places = marks.places(unit, digit);
            if places != 0 && places & !shared == 0 {
                let outside = marks.places(other, digit) & !shared_in_other;
                has_progressed |= remove_at(marks, other, outside, 1 << digit);
            }
        }
    }
    has_progressed
}

/// Some cells of a unit have only as many candidates between them as they are cells. The other cells of the
/// unit lose those candidates.
fn naked_subsets(marks: &mut SizedMarks, count: usize) -> bool {
    let geometry = marks.geometry;
    let mut has_progressed = false;
    for unit in 0..geometry.units() {
        let digits_at = |place| marks.digits(geometry.cell_at(unit, place));
        for (places, digits) in tight_sets((0..geometry.side).map(digits_at), count) {
            let others = ((1 << geometry.side) - 1) & !places;
            has_progressed |= remove_at(marks, unit, others, digits);
        }
    }
    has_progressed
}

/// Some digits have only as many places in a unit. Those cells lose their other digits.
fn hidden_subsets(marks: &mut SizedMarks, count: usize) -> bool {
    let geometry = marks.geometry;
    let mut has_progressed = false;
    for unit in 0..geometry.units() {
        let places_of = |digit| marks.places(unit, digit);
        for (digits, places) in tight_sets((0..geometry.side).map(places_of), count) {
            has_progressed |= remove_at(marks, unit, places, !digits);
        }
    }
    has_progressed
}

/// Some rows have a digit in only as many columns, which lose it in the other rows. The same goes
/// for columns and rows.
fn fish(marks: &mut SizedMarks, count: usize) -> bool {
    let side = marks.geometry.side;
    let mut has_progressed = false;
    for digit in 0..side {
        for (first_base, first_cover) in [(0, side), (side, 0)] {
            let places_in = |line| marks.places(first_base + line, digit);
            for (bases, covers) in tight_sets((0..side).map(places_in), count) {
                for cover in ones(covers).map(|line| first_cover + line) {
                    let outside = marks.places(cover, digit) & !bases;
                    has_progressed |= remove_at(marks, cover, outside, 1 << digit);
                }
            }
        }
    }
    has_progressed
}

/// A pivot with `count` candidates sees two pincers with two each, and together they have three digits. One
/// of these cells must take the digit that the pincers share, so any cell that sees all its places loses that
/// digit.
fn wings(marks: &mut SizedMarks, count: u32) -> bool {
    let geometry = marks.geometry;
    let mut has_progressed = false;
    for pivot in 0..marks.cells.len() {
        let own = marks.digits(pivot);
        if own.count_ones() != count {
            continue;
        }
        let is_pincer = |&(_, digits): &(usize, u32)| {
            digits.count_ones() == 2 && digits != own && (digits | own).count_ones() == 3
        };
        let peers = geometry.peers(pivot).map(|peer| (peer, marks.digits(peer)));
        let pincers = Vec::from_iter(peers.filter(is_pincer));
        for (at, &(first, first_digits)) in pincers.iter().enumerate() {
            for &(second, second_digits) in &pincers[..at] {
                if first_digits | second_digits != first_digits | own
                    || first_digits | second_digits != second_digits | own
                {
                    continue;
                }
                let shared = first_digits & second_digits;
                let sees_all = |&cell: &usize| {
                    geometry.are_peers(cell, second)
                        && (own & shared == 0 || geometry.are_peers(cell, pivot))
                };
                for cell in geometry.peers(first).filter(sees_all) {
                    has_progressed |= marks.remove(cell, shared);
                }
            }
        }
    }
    has_progressed
}

/// Removes `digits` from the cells at a set of a unit's places, and returns whether they had any.
fn remove_at(marks: &mut SizedMarks, unit: usize, places: u32, digits: u32) -> bool {
    let geometry = marks.geometry;
    ones(places).fold(false, |any, place| marks.remove(geometry.cell_at(unit, place), digits) | any)
}

/// Each choice of `count` of the sets that has only `count` members in all. It gives the numbers
/// of the chosen sets, and their members.
fn tight_sets(sets: impl Iterator<Item = u32>, count: usize) -> Vec<(u32, u32)> {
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

    let count = count as u32;
    let numbered = sets.enumerate().map(|(number, set)| (1 << number, set));
    let small = Vec::from_iter(numbered.filter(|(_, set)| (1..=count).contains(&set.count_ones())));
    let mut found = vec![];
    extend(&small, (0, 0), count, &mut found);
    found
}
