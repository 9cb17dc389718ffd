//! Making records from a seed. A run is a range of positions in a seeded sequence.

mod description;
mod hardest;
mod splits;
mod write;

pub use splits::check_split_names;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::board::{Board, Size};
use crate::classic::generate::{Grids, Puzzles, Solutions};
use crate::files::encode::{Field, Layout};
use crate::general::generate::{SizedGrids, SizedPuzzles};
use description::Description;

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
/// assert_eq!(
///     json,
///     r#"{"seed":7,"skip":100,"count":300,"first_digit":"4","kind":"grids","uniform":true}"#
/// );
/// assert_eq!(serde_json::from_str::<Run>(&json).unwrap(), run);
/// assert_eq!(run.part(2, 3)?.positions(), 200..300);
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Description", into = "Description")]
pub struct Run {
    pub(crate) sequence: Sequence,
    positions: Range<u128>,
    /// Names and counts. It is empty unless the run has splits.
    splits: Vec<(String, u128)>,
}

#[derive(Clone, Debug)]
pub enum Sequence {
    Grids(Grids),
    Puzzles(Puzzles),
    SizedGrids(SizedGrids),
    SizedPuzzles(SizedPuzzles),
}

impl Run {
    /// The grids at `positions`.
    ///
    /// # Errors
    ///
    /// If `positions` goes past [`Grids::capacity`].
    pub fn grids(grids: &Grids, positions: Range<u128>) -> Result<Self> {
        grids.check_end(positions.end)?;
        Ok(Self { sequence: Sequence::Grids(grids.clone()), positions, splits: vec![] })
    }

    /// The puzzles at `positions`.
    ///
    /// # Errors
    ///
    /// If `positions` goes past 10^18. Writing it also refuses one past [`Puzzles::capacity`].
    pub fn puzzles(puzzles: &Puzzles, positions: Range<u128>) -> Result<Self> {
        puzzles.check_end(positions.end)?;
        Ok(Self { sequence: Sequence::Puzzles(puzzles.clone()), positions, splits: vec![] })
    }

    /// The grids of another size at `positions`.
    ///
    /// # Errors
    ///
    /// If `positions` goes past [`SizedGrids::capacity`].
    pub fn sized_grids(grids: &SizedGrids, positions: Range<u128>) -> Result<Self> {
        grids.check_end(positions.end)?;
        Ok(Self { sequence: Sequence::SizedGrids(grids.clone()), positions, splits: vec![] })
    }

    /// The puzzles of another size at `positions`.
    ///
    /// # Errors
    ///
    /// If `positions` goes past [`SizedPuzzles::capacity`].
    pub fn sized_puzzles(puzzles: &SizedPuzzles, positions: Range<u128>) -> Result<Self> {
        puzzles.check_end(positions.end)?;
        Ok(Self { sequence: Sequence::SizedPuzzles(puzzles.clone()), positions, splits: vec![] })
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.basis().seed
    }

    /// The size of its boards.
    pub fn size(&self) -> Size {
        self.basis().size
    }

    /// The positions in the seed's sequence.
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
    /// If there is no such part, or there are more parts than records or than 99,999.
    pub fn part(&self, part: u32, parts: u32) -> Result<Self> {
        let start = self.positions.start;
        let count = self.count();
        if parts > MOST_PARTS || u128::from(parts) > count {
            let most = count.min(MOST_PARTS.into());
            return Err(Error::Impossible(format!(
                "this run has at most {most} parts, not {parts}"
            )));
        }
        if !(1..=parts).contains(&part) {
            return Err(Error::Impossible(format!("there is no part {part} of {parts}")));
        }
        let bound = |part: u32| start + count * u128::from(part) / u128::from(parts);
        Ok(self.at(bound(part - 1)..bound(part)))
    }

    pub(crate) fn at(&self, positions: Range<u128>) -> Self {
        Self { sequence: self.sequence.clone(), positions, splits: vec![] }
    }

    pub(crate) fn with_seed(&self, seed: u64) -> Result<Self> {
        Description { seed, ..self.clone().into() }.try_into()
    }

    /// The puzzle and the solution at a position. A grid is both.
    pub(crate) fn boards_at(&self, position: u128) -> Result<(Board, Board)> {
        let twice = |grid: Board| Ok((grid.clone(), grid));
        match &self.sequence {
            Sequence::Grids(grids) => twice(Board::of_classic(grids.cells_at(position))),
            Sequence::SizedGrids(grids) => twice(grids.board_at(position as u64)),
            Sequence::Puzzles(puzzles) => {
                puzzles.get(position).map(|(puzzle, solution)| (puzzle.into(), solution.into()))
            }
            Sequence::SizedPuzzles(puzzles) => puzzles.get(position),
        }
    }

    /// `layout`, with this run's size, and its usual columns unless it has its own.
    pub(crate) fn complete(&self, layout: &Layout) -> Layout {
        use Field::*;
        let usual: &[Field] = match &self.sequence {
            Sequence::Grids(_) | Sequence::SizedGrids(_) => &[Solution],
            Sequence::SizedPuzzles(_) => &[Puzzle, Solution, Clues, Difficulty],
            Sequence::Puzzles(puzzles) => match puzzles.solutions {
                Solutions::None => &[Puzzle, Clues],
                Solutions::Many => &[Puzzle, Solution, Clues, SolutionCount],
                _ if self.family().is_some() => &[Puzzle, Solution, Clues, Difficulty, Se, Family],
                _ if puzzles.se.is_some() || puzzles.is_hardest() => {
                    &[Puzzle, Solution, Clues, Difficulty, Se]
                }
                _ => &[Puzzle, Solution, Clues, Difficulty],
            },
        };
        layout.at_size(self.size()).or_fields(usual)
    }

    /// Refuses at once a run whose filters contradict each other, or are known to be out of reach.
    /// Writing it does so too.
    pub fn check_reach(&self) -> Result<()> {
        match &self.sequence {
            Sequence::Grids(_) | Sequence::SizedGrids(_) => Ok(()),
            Sequence::SizedPuzzles(puzzles) => puzzles.check_reach(),
            Sequence::Puzzles(puzzles) => puzzles.check_reach(self.positions()),
        }
    }

    /// How many solutions each record has.
    pub(crate) fn solutions(&self) -> Solutions {
        match &self.sequence {
            Sequence::Puzzles(puzzles) => puzzles.solutions,
            _ => Solutions::One,
        }
    }

    pub(crate) fn is_hardest(&self) -> bool {
        matches!(&self.sequence, Sequence::Puzzles(puzzles) if puzzles.is_hardest())
    }

    /// The size of its families, if it was given one.
    pub(crate) fn family(&self) -> Option<u32> {
        match &self.sequence {
            Sequence::Puzzles(puzzles) if puzzles.is_hardest() => puzzles.family,
            _ => None,
        }
    }

    pub(crate) fn has_grids(&self) -> bool {
        matches!(self.sequence, Sequence::Grids(_) | Sequence::SizedGrids(_))
    }

    pub(crate) fn is_uniform(&self) -> bool {
        self.basis().is_uniform
    }

    /// The top-left digit, or `any`.
    pub(crate) fn first_digit_text(&self) -> String {
        self.basis().first_digit.map_or("any".into(), |digit| digit.to_string())
    }

    fn basis(&self) -> Basis {
        match &self.sequence {
            Sequence::Grids(grids) | Sequence::Puzzles(Puzzles { grids, .. }) => Basis {
                seed: grids.seed,
                size: Size::CLASSIC,
                first_digit: grids.first_digit,
                is_uniform: grids.is_uniform(),
            },
            Sequence::SizedGrids(grids) | Sequence::SizedPuzzles(SizedPuzzles { grids, .. }) => {
                let SizedGrids { seed, size, first_digit, is_uniform, .. } = *grids;
                Basis { seed, size, first_digit, is_uniform }
            }
        }
    }
}

/// The options of a run's grids, or of those that its puzzles are made from.
struct Basis {
    seed: u64,
    size: Size,
    first_digit: Option<u8>,
    is_uniform: bool,
}

impl PartialEq for Run {
    fn eq(&self, other: &Self) -> bool {
        Description::from(self.clone()) == Description::from(other.clone())
    }
}

impl Eq for Run {}

/// A stored object, with its keys in alphabetical order.
pub fn sorted_json(object: &impl Serialize) -> Result<serde_json::Value> {
    let mut json = serde_json::to_value(object).map_err(std::io::Error::from)?;
    json.sort_all_objects();
    Ok(json)
}
