//! Making records from a seed. A run is a range of positions in a seeded sequence.

mod chunks;
mod placing;
mod splits;
mod stored;
mod write;

pub use splits::check_split_names;
pub use stored::{FORMAT_VERSION, needs_later_release, sorted_json};

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::classic::generate::{Recipe, Solutions};
use crate::files::encode::{Field, Layout};
use crate::tasks::sequence::{Puzzles, Sequence, SizedPuzzles};
use stored::StoredRun;

/// Part names have five digits, so that they sort.
const MOST_PARTS: u32 = 99_999;

/// Which records to make: a seed, its options, and a range of positions.
///
/// It is all that is needed to make the same records again, in any later release. Manifests
/// and Parquet files hold it as JSON.
///
/// ```
/// use sudoku_gen::{Grids, Run};
///
/// let run = Run::new(&Grids::new(7).uniform(true), 100..400)?;
/// let json = serde_json::to_string(&run).unwrap();
/// assert!(json.contains(r#""seed":7,"first_digit":"any","uniform":true"#));
/// assert_eq!(serde_json::from_str::<Run>(&json).unwrap(), run);
/// assert_eq!(run.part(2, 3)?.positions(), 200..300);
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "StoredRun", into = "StoredRun")]
pub struct Run {
    pub(super) sequence: Sequence,
    /// With splits, this gives only the skip and the total count.
    positions: Range<u128>,
    /// Each split has a name, and no splits of its own.
    splits: Vec<(String, Self)>,
}

impl Run {
    /// The records of a sequence at `positions`.
    ///
    /// # Errors
    ///
    /// If `positions` goes past the [capacity](Sequence::capacity). For puzzles of 9 x 9 the limit here is
    /// 10^18, and a lower capacity is applied when the run is written.
    pub fn new<Item>(sequence: &Sequence<Item>, positions: Range<u128>) -> Result<Self> {
        sequence.maker.check_end(positions.end)?;
        Ok(Self { sequence: sequence.to_boards()?, positions, splits: vec![] })
    }

    /// [`Run::new`] for puzzles of 9 x 9.
    pub fn puzzles(puzzles: &Puzzles, positions: Range<u128>) -> Result<Self> {
        Self::new(puzzles, positions)
    }

    /// [`Run::new`] for puzzles of any size.
    pub fn sized_puzzles(puzzles: &SizedPuzzles, positions: Range<u128>) -> Result<Self> {
        Self::new(puzzles, positions)
    }

    /// The seed and the options, with every default filled in.
    pub fn recipe(&self) -> &Recipe {
        self.sequence.recipe()
    }

    /// The positions in the seed's sequence. Each [split](Run::split) has its own.
    pub fn positions(&self) -> Range<u128> {
        self.positions.clone()
    }

    /// How many records the run has.
    pub fn count(&self) -> u128 {
        self.positions.end.saturating_sub(self.positions.start)
    }

    /// Part number `part` of `parts`, counted from 1. Their sizes differ by at most one.
    ///
    /// # Errors
    ///
    /// If there is no such part, or there are more parts than records or than 99,999. A run with
    /// splits has no parts of its own; take those of each [split](Run::split).
    pub fn part(&self, part: u32, parts: u32) -> Result<Self> {
        self.check_has_no_splits()?;
        self.check_part(part, parts)?;
        let bound =
            |part: u32| self.positions.start + self.count() * u128::from(part) / u128::from(parts);
        Ok(self.at(bound(part - 1)..bound(part)))
    }

    /// Refuses a part that does not exist. With splits, the largest split must have it.
    pub(crate) fn check_part(&self, part: u32, parts: u32) -> Result<()> {
        let count = self.each_split().map(|(_, split)| split.count()).max().unwrap_or(0);
        if parts > MOST_PARTS || u128::from(parts) > count {
            let most = count.min(MOST_PARTS.into());
            return Err(Error::Impossible(format!(
                "this run has at most {most} parts, not {parts}"
            )));
        }
        if !(1..=parts).contains(&part) {
            return Err(Error::Impossible(format!("there is no part {part} of {parts}")));
        }
        Ok(())
    }

    pub(crate) fn at(&self, positions: Range<u128>) -> Self {
        Self { sequence: self.sequence.clone(), positions, splits: vec![] }
    }

    /// This run with another seed, and with the choices of `stored` where it makes none of its own.
    pub(crate) fn continuing(&self, stored: &Self, seed: u64) -> Result<Self> {
        let asked = Recipe { seed, ..self.sequence.asked.continuing(stored.recipe()) };
        let run = Self::new(&Sequence::of(&asked)?, self.positions())?;
        let has_same_splits =
            self.positions == stored.positions && self.counts().eq(stored.counts());
        match has_same_splits {
            true => run.with_splits_at(stored.places()),
            false => run.splits(self.counts()),
        }
    }

    /// `layout`, with this run's size, and its usual columns unless it has its own.
    pub(crate) fn complete(&self, layout: &Layout) -> Layout {
        use Field::*;
        let usual: &[Field] = match self.recipe() {
            recipe if recipe.has_grids() => &[Solution],
            Recipe { variant: Some(variant), .. } => match Field::of_variant(*variant) {
                Variant => &[Variant, Puzzle, Solution, Clues, Difficulty],
                rules => &[Variant, Puzzle, rules, Solution, Clues, Difficulty],
            },
            Recipe { solutions: Solutions::None, .. } => &[Puzzle, Clues],
            Recipe { solutions: Solutions::Many, .. } => &[Puzzle, Solution, Clues, SolutionCount],
            Recipe { hardest: true, family: Some(_), .. } => {
                &[Puzzle, Solution, Clues, Difficulty, Se, Family]
            }
            Recipe { hardest: true, .. } | Recipe { se: Some(_), .. } => {
                &[Puzzle, Solution, Clues, Difficulty, Se]
            }
            _ => &[Puzzle, Solution, Clues, Difficulty],
        };
        layout.at_size(self.recipe().size).or_fields(usual)
    }

    /// Refuses at once a run whose filters contradict each other or are known to be out of reach, or whose
    /// splits do not fit. Writing the run checks this too.
    #[doc(hidden)]
    pub fn check_reach(&self) -> Result<()> {
        self.sequence.maker.check_reach(self.positions())?;
        self.splits.iter().try_for_each(|(name, split)| split.check_fits(name))
    }
}

impl PartialEq for Run {
    fn eq(&self, other: &Self) -> bool {
        (self.recipe(), &self.positions, &self.splits)
            == (other.recipe(), &other.positions, &other.splits)
    }
}

impl Eq for Run {}
