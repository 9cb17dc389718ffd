//! How hard a puzzle is for a person: the hardest technique that it needs.
//!
//! Every technique only removes candidates, and one that applies goes on applying, or gives
//! way to an easier one, as others are removed. So the order in which they are tried within a
//! rung cannot change the grade, and equivalent puzzles are graded alike.

mod techniques;

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use crate::base::names::parse_by_name;
use crate::board::{Cells, Puzzle};
use crate::classic::pattern::{Marks, subsets, wings};
use techniques::{Rung, hidden_singles, locked_candidates, naked_singles};

/// The techniques, easiest first. A grade is a place on this ladder, counted from 1.
const LADDER: [(Rung, Difficulty); 14] = [
    (Rung::Direct(hidden_singles), Difficulty::Easy),
    (Rung::Direct(naked_singles), Difficulty::Easy),
    (Rung::Direct(locked_candidates), Difficulty::Medium),
    (Rung::Pattern(subsets::naked::<2>), Difficulty::Hard),
    (Rung::Pattern(subsets::hidden::<2>), Difficulty::Hard),
    (Rung::Pattern(subsets::naked::<3>), Difficulty::Hard),
    (Rung::Pattern(subsets::hidden::<3>), Difficulty::Hard),
    (Rung::Pattern(subsets::naked::<4>), Difficulty::Hard),
    (Rung::Pattern(subsets::hidden::<4>), Difficulty::Hard),
    (Rung::Pattern(subsets::fish::<2>), Difficulty::Expert),
    (Rung::Pattern(subsets::fish::<3>), Difficulty::Expert),
    (Rung::Pattern(subsets::fish::<4>), Difficulty::Expert),
    (Rung::Wing(wings::xy), Difficulty::Expert),
    (Rung::Wing(wings::xyz), Difficulty::Expert),
];

/// The rungs below locked candidates. That rung goes on to the singles, and is far quicker.
const SINGLES: usize = 2;

/// A group of [grades](Grade).
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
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

parse_by_name!(Difficulty);

/// The hardest technique that a puzzle needs, when the easiest is always tried first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grade(u8);

impl Grade {
    /// The grade of a solved grid, which needs no technique.
    pub(crate) const OF_GRIDS: Self = Self(0);

    pub(crate) const BEYOND_THE_LADDER: Self = Self(LADDER.len() as u8 + 1);

    /// Rungs count from 0.
    pub(crate) fn of_rung(rung: usize) -> Self {
        Self(rung as u8 + 1)
    }

    pub(crate) fn highest_of(difficulty: Difficulty) -> Self {
        let last = LADDER.iter().rposition(|rung| rung.1 == difficulty);
        last.map_or(Self::BEYOND_THE_LADDER, Self::of_rung)
    }

    /// Grades a puzzle that has one solution.
    pub(crate) fn of(cells: &Cells) -> Self {
        Self::on_ladder(cells, &LADDER)
    }

    fn on_ladder(cells: &Cells, ladder: &[(Rung, Difficulty)]) -> Self {
        Self::OF_GRIDS.climb(&mut Marks::new(cells), ladder)
    }

    /// Goes on from this grade, until the marks are solved or the ladder is stuck.
    fn climb(self, marks: &mut Marks, ladder: &[(Rung, Difficulty)]) -> Self {
        let mut hardest = usize::from(self.0);
        while marks.open != 0 {
            let mut rungs = if hardest > SINGLES { SINGLES } else { 0 }..ladder.len();
            let mut position = None;
            match rungs.find(|&rung| ladder[rung].0.apply(marks, &mut position)) {
                Some(rung) => hardest = hardest.max(rung + 1),
                None => return Self(ladder.len() as u8 + 1),
            }
        }
        Self(hardest as u8)
    }

    /// The grade as a number, which is not the SE: 1 for hidden singles, up to 15 for anything
    /// beyond XYZ-wings. A puzzle with no blank has 0.
    pub fn rating(self) -> u8 {
        self.0
    }

    /// The group that the grade falls in.
    pub fn difficulty(self) -> Difficulty {
        LADDER.get(usize::from(self.0.saturating_sub(1))).map_or(Difficulty::Extreme, |rung| rung.1)
    }
}

/// Applies the techniques of the ladder until none does anything.
pub fn exhaust_ladder(marks: &mut Marks) {
    Grade(SINGLES as u8 + 1).climb(marks, &LADDER);
}

impl Puzzle {
    /// The puzzle's grade, or `None` unless it has exactly one solution.
    pub fn grade(&self) -> Option<Grade> {
        self.only_solution().map(|_| Grade::of(&self.0))
    }
}

#[cfg(test)]
mod plain;
#[cfg(test)]
mod tests;
