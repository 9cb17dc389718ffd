//! The records of a recipe, from the engine that suits it.

use std::ops::Range;

use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::{Board, check_end};
use crate::classic::generate::{ClassicGrids, ClassicPuzzles, MOST_PUZZLES, Recipe};
use crate::general::generate::{GeneralGrids, GeneralPuzzles};
use crate::tasks::job_size;

#[derive(Clone)]
pub enum Maker {
    ClassicGrids(ClassicGrids),
    ClassicPuzzles(Box<ClassicPuzzles>),
    GeneralGrids(GeneralGrids),
    GeneralPuzzles(Box<GeneralPuzzles>),
}

impl Maker {
    pub fn new(asked: &Recipe) -> Self {
        match (asked.size.is_classic() && asked.variant.is_none(), asked.has_grids()) {
            (true, true) => Self::ClassicGrids(ClassicGrids::new(&asked.resolved())),
            (true, false) => Self::ClassicPuzzles(ClassicPuzzles::new(asked).into()),
            (false, true) => Self::GeneralGrids(GeneralGrids::new(&asked.resolved())),
            (false, false) => Self::GeneralPuzzles(GeneralPuzzles::new(asked).into()),
        }
    }

    pub fn capacity(&self) -> u128 {
        match self {
            Self::ClassicGrids(grids) => grids.capacity(),
            Self::ClassicPuzzles(puzzles) => puzzles.capacity(),
            Self::GeneralGrids(grids) => grids.capacity(),
            Self::GeneralPuzzles(puzzles) => puzzles.capacity(),
        }
    }

    /// Refuses a range that goes past the end. The filters of classic puzzles may set a lower limit, which
    /// [`Self::check_reach`] and [`Self::record`] apply.
    pub fn check_end(&self, end: u128) -> Result<()> {
        match self {
            Self::ClassicPuzzles(_) => check_end(end, MOST_PUZZLES, "puzzles"),
            Self::GeneralPuzzles(_) => check_end(end, self.capacity(), "puzzles"),
            _ => check_end(end, self.capacity(), "grids"),
        }
    }

    /// Refuses a range if the filters cannot be met at any of its positions.
    pub fn check_reach(&self, positions: Range<u128>) -> Result<()> {
        self.check_end(positions.end)?;
        match self {
            Self::ClassicPuzzles(puzzles) => puzzles.check_reach(positions),
            Self::GeneralPuzzles(puzzles) => puzzles.check_reach(positions),
            _ => Ok(()),
        }
    }

    /// See [`GeneralPuzzles::dozens`].
    pub fn dozens(&self) -> Option<u64> {
        if let Self::GeneralPuzzles(puzzles) = self { puzzles.dozens() } else { None }
    }

    /// How many records from `start` on make a good job. Neighbouring grids share work, so a job of grids
    /// ends where their block does.
    pub fn job_length(&self, start: u128) -> u128 {
        match self {
            Self::ClassicGrids(_) => ClassicGrids::rest_of_block(start),
            Self::ClassicPuzzles(puzzles) => job_size::for_classic_puzzles(puzzles) as u128,
            Self::GeneralGrids(grids) => grids.rest_of_block(start),
            Self::GeneralPuzzles(puzzles) => job_size::for_general_puzzles(puzzles.size()) as u128,
        }
    }

    /// The puzzle and the solution at a position. A grid is both.
    pub fn record(&self, position: u128, cancel: &Cancel) -> Result<(Board, Board)> {
        self.check_end(position.saturating_add(1))?;
        let twice = |grid: Board| Ok((grid.clone(), grid));
        match self {
            Self::ClassicGrids(grids) => twice(Board::of_classic(grids.cells_at(position))),
            Self::GeneralGrids(grids) => twice(grids.board_at(position as u64)),
            Self::GeneralPuzzles(puzzles) => puzzles.make(position as u64, cancel),
            Self::ClassicPuzzles(puzzles) => puzzles
                .make(position as u64, cancel)
                .map(|(puzzle, grid)| (puzzle.into(), grid.into())),
        }
    }

    /// Calls `take` with the cells of a few puzzles at a time, and with those of their solutions.
    pub fn for_each_few(
        &self,
        mut positions: Range<u128>,
        cancel: &Cancel,
        take: &mut dyn FnMut(&[u8], &[u8]),
    ) -> Result<()> {
        self.check_end(positions.end)?;
        let mut twice = |cells: &[u8]| take(cells, cells);
        match self {
            Self::ClassicGrids(grids) if positions.end - positions.start > 1 => {
                grids.for_each_few(positions, &mut |few| twice(few.as_flattened()));
            }
            Self::GeneralGrids(grids) => {
                twice(&grids.cells_in(positions.start as u64..positions.end as u64))
            }
            _ => positions.try_for_each(|position| {
                self.record(position, cancel)
                    .map(|(puzzle, grid)| take(puzzle.cells(), grid.cells()))
            })?,
        }
        Ok(())
    }
}
