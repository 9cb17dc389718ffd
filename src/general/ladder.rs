//! The ladder of `classic::grade`, rung for rung, at any size.
//!
//! A rung applies its technique wherever it can in one sweep. No order can change a grade, for the
//! reason that `classic::grade` gives.

use super::marks::SizedMarks;
use super::patterns::{
    PatternFinder, fish, hidden_subsets, locked_candidates, naked_subsets, wings,
};
use crate::board::BoardRef;
use crate::classic::grade::Grade;
use crate::classic::rate::Technique;

/// The lowest rungs: hidden singles, and then naked singles with the sums of cages.
const SINGLES: usize = 2;

/// The rungs above the singles. Pointing stands for claiming too, and for the digits that a cage needs.
pub(super) const PATTERNS: [(Technique, PatternFinder); 12] = [
    (Technique::Pointing, locked_candidates),
    (Technique::NakedPair, naked_subsets::<2>),
    (Technique::HiddenPair, hidden_subsets::<2>),
    (Technique::NakedTriple, naked_subsets::<3>),
    (Technique::HiddenTriple, hidden_subsets::<3>),
    (Technique::NakedQuad, naked_subsets::<4>),
    (Technique::HiddenQuad, hidden_subsets::<4>),
    (Technique::XWing, fish::<2>),
    (Technique::Swordfish, fish::<3>),
    (Technique::Jellyfish, fish::<4>),
    (Technique::XyWing, wings::<2>),
    (Technique::XyzWing, wings::<3>),
];

/// Grades a puzzle that has one solution.
pub fn grade(puzzle: BoardRef<'_>) -> Grade {
    climb(&mut SizedMarks::new(puzzle), Grade::BEYOND_THE_LADDER, |marks| marks.open == 0)
}

/// The grade of a puzzle whose hardest step has this technique.
pub fn grade_of_technique(technique: Technique) -> Grade {
    let rung = match technique {
        Technique::FullHouse | Technique::HiddenSingle => Some(0),
        Technique::NakedSingle | Technique::CageSum | Technique::ImpliedCage => Some(1),
        Technique::Claiming | Technique::CagePointing => Some(SINGLES),
        _ => PATTERNS.iter().position(|rung| rung.0 == technique).map(|at| SINGLES + at),
    };
    rung.map_or(Grade::BEYOND_THE_LADDER, Grade::of_rung)
}

/// Applies the rungs up to `highest`, always the lowest first, until the marks are `enough`.
/// Returns the highest that it needed, which is beyond the ladder if it got stuck.
pub(super) fn climb(
    marks: &mut SizedMarks,
    highest: Grade,
    enough: impl Fn(&SizedMarks) -> bool,
) -> Grade {
    let rungs = (SINGLES + PATTERNS.len()).min(highest.rating().into());
    let mut hardest = Grade::OF_GRIDS;
    while !enough(marks) {
        match (0..rungs).find(|&rung| apply(rung, marks)) {
            Some(rung) => hardest = hardest.max(Grade::of_rung(rung)),
            None => return Grade::BEYOND_THE_LADDER,
        }
    }
    hardest
}

/// Returns whether the rung made any progress.
fn apply(rung: usize, marks: &mut SizedMarks) -> bool {
    let find = match rung {
        0 => return marks.fill_hidden_singles(),
        1 => return marks.fill_singles_and_cages(),
        _ => PATTERNS[rung - SINGLES].1,
    };
    let mut has_progressed = false;
    for deduction in find(marks) {
        for (cell, digits) in deduction.removals(marks) {
            has_progressed |= marks.remove(cell, digits);
        }
    }
    has_progressed
}
