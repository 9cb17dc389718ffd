//! Making records from a seed. A run is a range of positions in a seeded sequence.

mod hardest;
mod placing;
mod sequence;
mod splits;
mod stored;
mod write;

pub use sequence::Sequence;
pub use splits::check_split_names;
pub use stored::{FORMAT_VERSION, needs_later_release, sorted_json};

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::board::Size;
use crate::classic::generate::{Grids, Puzzles, Recipe, Solutions};
use crate::files::encode::{Field, Layout};
use crate::general::generate::{SizedGrids, SizedPuzzles};
use sequence::Maker;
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
/// let run = Run::grids(&Grids::new(7).uniform(true), 100..400)?;
/// let json = serde_json::to_string(&run).unwrap();
/// assert!(json.contains(r#""seed":7,"first_digit":"any","uniform":true"#));
/// assert_eq!(serde_json::from_str::<Run>(&json).unwrap(), run);
/// assert_eq!(run.part(2, 3)?.positions(), 200..300);
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "StoredRun", into = "StoredRun")]
pub struct Run {
    sequence: Sequence,
    /// With splits, only its start and its length count.
    positions: Range<u128>,
    /// Each has a name, and no splits of its own.
    splits: Vec<(String, Self)>,
}

impl Run {
    /// The records at `positions`.
    ///
    /// # Errors
    ///
    /// If `positions` goes past [`Sequence::capacity`]. For puzzles of 9 x 9 the limit here is 10^18, and
    /// writing refuses the rest.
    pub fn new(sequence: Sequence, positions: Range<u128>) -> Result<Self> {
        sequence.check_end(positions.end)?;
        Ok(Self { sequence, positions, splits: vec![] })
    }

    /// [`Run::new`] for grids of 9 x 9.
    pub fn grids(grids: &Grids, positions: Range<u128>) -> Result<Self> {
        Self::new(Sequence::of(&grids.asked, Maker::Grids(grids.clone())), positions)
    }

    /// [`Run::new`] for puzzles of 9 x 9.
    pub fn puzzles(puzzles: &Puzzles, positions: Range<u128>) -> Result<Self> {
        Self::new(Sequence::of(&puzzles.asked, Maker::Puzzles(puzzles.clone().into())), positions)
    }

    /// [`Run::new`] for grids of another size.
    pub fn sized_grids(grids: &SizedGrids, positions: Range<u128>) -> Result<Self> {
        Self::new(Sequence::of(&grids.asked, Maker::SizedGrids(grids.clone())), positions)
    }

    /// [`Run::new`] for puzzles of another size.
    pub fn sized_puzzles(puzzles: &SizedPuzzles, positions: Range<u128>) -> Result<Self> {
        Self::new(
            Sequence::of(&puzzles.asked, Maker::SizedPuzzles(puzzles.clone().into())),
            positions,
        )
    }

    /// The sequence that its records come from.
    pub fn sequence(&self) -> &Sequence {
        &self.sequence
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.recipe().seed
    }

    /// The size of its boards.
    pub fn size(&self) -> Size {
        self.recipe().size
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

    /// With splits, the largest must have that part.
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

    pub(crate) fn recipe(&self) -> &Recipe {
        self.sequence.recipe()
    }

    /// This run with another seed, and with the choices of `stored` where it makes none of its own.
    pub(crate) fn continuing(&self, stored: &Self, seed: u64) -> Result<Self> {
        let asked = Recipe { seed, ..self.sequence.asked.continuing(stored.recipe()) };
        let run = Self::new(Sequence::new(&asked)?, self.positions())?;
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
        layout.at_size(self.size()).or_fields(usual)
    }

    /// Refuses at once a run whose filters contradict each other or are known to be out of reach, or whose
    /// splits do not fit. Writing it does so too.
    pub fn check_reach(&self) -> Result<()> {
        self.sequence.check_reach(self.positions())?;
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
