//! The records of a recipe, from whichever engine suits it.

use std::ops::Range;

use crate::base::error::{Error, Result};
use crate::base::pipeline::Workers;
use crate::board::{Board, Cells, check_end};
use crate::classic::generate::{Grids, Puzzles, Recipe, Solutions};
use crate::general::generate::{SizedGrids, SizedPuzzles};

/// The grids or puzzles of a [`Recipe`], at any size.
///
/// ```
/// use sudoku_gen::{Recipe, Sequence, Size};
///
/// let mut recipe = Recipe::puzzles(1);
/// recipe.size = Size::new(6)?;
/// recipe.clues = Some(14..=14);
/// let (puzzle, _solution) = Sequence::new(&recipe)?.get(0)?;
/// assert_eq!(puzzle.clues(), 14);
///
/// recipe.hardest = true;
/// let error = Sequence::new(&recipe).unwrap_err();
/// assert_eq!(error.to_string(), "hardest is only for 9 x 9, not for 6 x 6");
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sequence {
    /// It shows which choices are open to splits, and to a folder that has been started.
    pub(super) asked: Recipe,
    recipe: Recipe,
    pub(super) maker: Maker,
}

#[derive(Clone, Debug)]
pub enum Maker {
    Grids(Grids),
    Puzzles(Box<Puzzles>),
    SizedGrids(SizedGrids),
    SizedPuzzles(Box<SizedPuzzles>),
}

impl Sequence {
    /// Checks the recipe, and fills in its defaults.
    ///
    /// # Errors
    ///
    /// If an option is wrong by itself, or for the size. The message then starts with the option's name.
    /// Filters that cannot be met together are refused once a record is asked for.
    pub fn new(recipe: &Recipe) -> Result<Self> {
        let asked = recipe.clone().checked()?;
        let maker = match (asked.has_grids(), asked.size.is_classic()) {
            (true, true) => Maker::Grids(Grids::of(asked, 0)),
            (true, false) => Maker::SizedGrids(SizedGrids::of(asked)),
            (false, true) => Maker::Puzzles(Puzzles::of(asked, 0).into()),
            (false, false) => Maker::SizedPuzzles(SizedPuzzles::of(asked).into()),
        };
        Ok(Self::of(recipe, maker))
    }

    pub(super) fn of(asked: &Recipe, maker: Maker) -> Self {
        Self { asked: asked.clone(), recipe: asked.resolved(), maker }
    }

    /// Its recipe, with every default filled in.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// How many records it has.
    pub fn capacity(&self) -> u128 {
        match &self.maker {
            Maker::Grids(grids) => grids.capacity(),
            Maker::Puzzles(puzzles) => puzzles.capacity(),
            Maker::SizedGrids(grids) => grids.capacity(),
            Maker::SizedPuzzles(puzzles) => puzzles.capacity(),
        }
    }

    /// The puzzle and the solution at a position, made on the calling thread. A grid is both.
    ///
    /// # Errors
    ///
    /// As for [`Puzzles::get`].
    pub fn get(&self, position: u128) -> Result<(Board, Board)> {
        self.check_end(position.saturating_add(1))?;
        let twice = |grid: Board| Ok((grid.clone(), grid));
        match &self.maker {
            Maker::Grids(grids) => twice(Board::of_classic(grids.cells_at(position))),
            Maker::SizedGrids(grids) => twice(grids.board_at(position as u64)),
            Maker::Puzzles(puzzles) => {
                puzzles.get(position).map(|(puzzle, solution)| (puzzle.into(), solution.into()))
            }
            Maker::SizedPuzzles(puzzles) => puzzles.get(position),
        }
    }

    /// Fills `boards` with the cells of the records in these ranges of positions, one record after
    /// another. Puzzles also fill `solutions`, with zeros where they have none.
    ///
    /// # Errors
    ///
    /// As for [`Sequence::get`], or if a slice has the wrong length, or the workers are cancelled.
    pub fn fill(
        &self,
        ranges: &[Range<u128>],
        mut boards: &mut [u8],
        solutions: &mut [u8],
        workers: &Workers,
    ) -> Result<()> {
        let each = self.recipe.size.cells();
        let cells_in = |range: &Range<u128>| {
            range.end.saturating_sub(range.start).saturating_mul(each as u128)
        };
        let cells = ranges.iter().map(cells_in).fold(0, u128::saturating_add);
        if cells != boards.len() as u128 {
            return Err(Error::Invalid(format!("room for {} cells, not {cells}", boards.len())));
        }
        let positions = ranges.iter().cloned().flatten();
        let mut room_for =
            |range| boards.split_off_mut(..cells_in(range) as usize).unwrap_or_default();
        match &self.maker {
            Maker::Grids(grids) => {
                ranges.iter().try_for_each(|range| match room_for(range).as_chunks_mut::<81>().0 {
                    // One grid is made sooner than a worker wakes.
                    [board] if !workers.is_cancelled() => {
                        grids.check_end(range.end).map(|()| *board = grids.cells_at(range.start))
                    }
                    room => grids.fill(range.start, room, workers),
                })
            }
            Maker::SizedGrids(grids) => ranges
                .iter()
                .try_for_each(|range| grids.fill(range.start, room_for(range), workers)),
            Maker::Puzzles(puzzles) => {
                let [boards, grids] =
                    [boards, &mut *solutions].map(|cells| cells.as_chunks_mut().0);
                puzzles.fill_at::<Cells, Cells>(positions, boards, grids, workers)?;
                // Those are the grids that the puzzles were made from, which solve nothing.
                if self.recipe.solutions == Solutions::None {
                    solutions.fill(0);
                }
                Ok(())
            }
            Maker::SizedPuzzles(puzzles) => {
                puzzles.fill_at(&Vec::from_iter(positions), boards, solutions, workers)
            }
        }
    }

    /// Into how many dozens of grids its solutions can be dealt. It is `None` unless solutions repeat.
    pub(super) fn dozens(&self) -> Option<u64> {
        if let Maker::SizedPuzzles(puzzles) = &self.maker { puzzles.dozens() } else { None }
    }

    /// Refuses a range that cannot exist. For puzzles of 9 x 9, only [`Self::check_reach`] knows how far
    /// the filters go.
    pub(super) fn check_end(&self, end: u128) -> Result<()> {
        match &self.maker {
            Maker::Puzzles(puzzles) => puzzles.check_end(end),
            Maker::SizedPuzzles(puzzles) => puzzles.check_end(end),
            _ => check_end(end, self.capacity(), "grids"),
        }
    }

    pub(super) fn check_reach(&self, positions: Range<u128>) -> Result<()> {
        self.check_end(positions.end)?;
        match &self.maker {
            Maker::Grids(_) | Maker::SizedGrids(_) => Ok(()),
            Maker::Puzzles(puzzles) => puzzles.check_reach(positions),
            Maker::SizedPuzzles(puzzles) => puzzles.check_reach(positions),
        }
    }
}
