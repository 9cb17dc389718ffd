//! How hard a puzzle is for a person: the hardest technique that it needs.
//!
//! Every technique only removes candidates, and one that applies goes on applying, or gives
//! way to an easier one, as others are removed. So the order in which they are tried within a
//! rung cannot change the rating, and equivalent puzzles are rated alike.

mod locked;
mod marks;
mod singles;
mod subsets;
mod wings;

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::grid::{Cells, Puzzle};
use crate::solve::Solved;
use marks::Marks;

/// Makes some progress and returns true, or changes nothing.
type Technique = fn(&mut Marks) -> bool;

/// The techniques, easiest first. A rating is a place on this ladder, counted from 1.
const LADDER: [(Technique, Difficulty); 14] = [
    (singles::hidden, Difficulty::Easy),
    (singles::naked, Difficulty::Easy),
    (locked::candidates, Difficulty::Medium),
    (subsets::naked::<2>, Difficulty::Hard),
    (subsets::hidden::<2>, Difficulty::Hard),
    (subsets::naked::<3>, Difficulty::Hard),
    (subsets::hidden::<3>, Difficulty::Hard),
    (subsets::naked::<4>, Difficulty::Hard),
    (subsets::hidden::<4>, Difficulty::Hard),
    (subsets::fish::<2>, Difficulty::Expert),
    (subsets::fish::<3>, Difficulty::Expert),
    (subsets::fish::<4>, Difficulty::Expert),
    (wings::xy, Difficulty::Expert),
    (wings::xyz, Difficulty::Expert),
];

/// A group of ratings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Difficulty {
    /// Hidden and naked singles.
    Easy,
    /// Locked candidates.
    Medium,
    /// Naked and hidden pairs, triples and quads.
    Hard,
    /// Fish, XY-wings and XYZ-wings.
    Expert,
    /// Anything more.
    Extreme,
}

impl Difficulty {
    pub(crate) const ALL: [Self; 5] =
        [Self::Easy, Self::Medium, Self::Hard, Self::Expert, Self::Extreme];

    pub(crate) fn name(self) -> &'static str {
        ["easy", "medium", "hard", "expert", "extreme"][self as usize]
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Difficulty {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        crate::names::find(text, &Self::ALL, Self::name)
    }
}

/// The hardest technique that a puzzle needs, when the easiest is always tried first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grade(u8);

impl Grade {
    /// Grades a puzzle that has one solution.
    pub(crate) fn of(cells: &Cells) -> Self {
        let mut marks = Marks::new(cells);
        let mut hardest = 0;
        while marks.open != 0 {
            match LADDER.iter().position(|(technique, _)| technique(&mut marks)) {
                Some(rung) => hardest = hardest.max(rung + 1),
                None => return Self(LADDER.len() as u8 + 1),
            }
        }
        Self(hardest as u8)
    }

    /// The technique's place on the ladder: 1 for hidden singles, up to 15 for anything beyond
    /// XYZ-wings. A puzzle with no blank has 0.
    pub fn rating(self) -> u8 {
        self.0
    }

    /// The group that the rating falls in.
    pub fn difficulty(self) -> Difficulty {
        LADDER.get(usize::from(self.0.saturating_sub(1))).map_or(Difficulty::Extreme, |rung| rung.1)
    }
}

impl Puzzle {
    /// The puzzle's grade, or `None` unless it has exactly one solution.
    pub fn grade(&self) -> Option<Grade> {
        matches!(self.solve(), Solved::Unique(_)).then(|| Grade::of(&self.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Puzzles;
    use crate::solve::spot_of;
    use crate::testing::{rng, scrambled};

    #[test]
    fn no_technique_removes_a_true_candidate() {
        let mut uses = [0; LADDER.len()];
        for record in Puzzles::new(1).iter().take(1_500) {
            let (puzzle, solution) = record.unwrap();
            let mut marks = Marks::new(&puzzle.0);
            // Each technique is tried on every state, not only where the easier ones are stuck.
            loop {
                for (rung, (technique, _)) in LADDER.iter().enumerate() {
                    let mut after = marks.clone();
                    let progressed = technique(&mut after);
                    assert_eq!(progressed, after != marks, "rung {rung} on {puzzle}");
                    uses[rung] += usize::from(progressed);
                    for (cell, digit) in solution.0.into_iter().enumerate() {
                        let kept = after.places[usize::from(digit) - 1] | !after.open;
                        assert_eq!(kept >> spot_of(cell) & 1, 1, "rung {rung} on {puzzle}");
                    }
                }
                if !LADDER.iter().any(|(technique, _)| technique(&mut marks)) {
                    break;
                }
            }
        }
        assert!(uses.iter().all(|&count| count > 0), "{uses:?}");
    }

    #[test]
    fn equivalent_puzzles_get_the_same_rating() {
        let mut rng = rng(9);
        let mut difficulties = std::collections::BTreeSet::new();
        for record in Puzzles::new(2).iter().take(3_000) {
            let (puzzle, _) = record.unwrap();
            let grade = Grade::of(&puzzle.0);
            for _ in 0..3 {
                assert_eq!(Grade::of(&scrambled(&puzzle.0, &mut rng)), grade, "{puzzle}");
            }
            difficulties.insert(grade.difficulty());
        }
        assert!(difficulties.into_iter().eq(Difficulty::ALL));
    }
}
