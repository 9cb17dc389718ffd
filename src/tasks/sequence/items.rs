//! Taking the records of a sequence one at a time, on the calling thread.

use std::ops::Range;

use super::Sequence;
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::{Board, Grid, Puzzle};

/// A type that a sequence returns its boards as.
pub trait Made: Clone + Send + 'static {
    fn from_made(board: Board) -> Self;
}

impl Made for Board {
    fn from_made(board: Board) -> Self {
        board
    }
}

impl Made for Puzzle {
    #[inline]
    fn from_made(board: Board) -> Self {
        Self(*board.classic().expect("only a sequence of 9 x 9 has this type"))
    }
}

impl Made for Grid {
    #[inline]
    fn from_made(board: Board) -> Self {
        Self(Puzzle::from_made(board).0)
    }
}

/// For grids.
impl<G: Made> Sequence<G> {
    /// The grid at a position, in constant time, or `None` past the end.
    pub fn get(&self, position: u128) -> Option<G> {
        self.maker.record(position, &Cancel::default()).ok().map(|(grid, _)| G::from_made(grid))
    }

    /// All the grids in order. To start far in, use [`Iterator::skip`], which takes constant time.
    pub fn iter(&self) -> impl Iterator<Item = G> + Send + use<G> {
        let (maker, size, end) = (self.maker.clone(), self.recipe.size, self.capacity());
        // Grids are made a block at a time. These are the positions and the cells of the latest block.
        let (mut block, mut cells) = (0..0, vec![]);
        let grid_at = move |position: u128| {
            if !block.contains(&position) {
                block = position..end.min(position + maker.job_length(position));
                cells.clear();
                let made = maker.for_each_few(block.clone(), &Cancel::default(), &mut |few, _| {
                    cells.extend(few)
                });
                made.expect("the block is within the capacity");
            }
            let start = (position - block.start) as usize * size.cells();
            G::from_made(Board::of(size, &cells[start..][..size.cells()]))
        };
        LazyItems { positions: 0..end, item_at: grid_at }
    }
}

/// For puzzles.
impl<P: Made, G: Made> Sequence<(P, G)> {
    /// The puzzle at a position below the [capacity](Self::capacity), and its solution.
    ///
    /// # Errors
    ///
    /// If the position is too large, the filters contradict each other or are known to be out of
    /// reach, or the [bounded](Self::effort) search does not meet them.
    pub fn get(&self, position: u128) -> Result<(P, G)> {
        let (puzzle, solution) = self.maker.record(position, &Cancel::default())?;
        Ok((P::from_made(puzzle), G::from_made(solution)))
    }

    /// All the puzzles in order. To start far in, use [`Iterator::skip`], which takes constant time.
    pub fn iter(&self) -> impl Iterator<Item = Result<(P, G)>> + Send + use<P, G> {
        let puzzles = self.clone();
        LazyItems { positions: 0..self.capacity(), item_at: move |position| puzzles.get(position) }
    }
}

/// Like [`Iterator::map`], but an item that is skipped is never made.
struct LazyItems<F> {
    positions: Range<u128>,
    item_at: F,
}

impl<T, F: FnMut(u128) -> T> Iterator for LazyItems<F> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.positions.next().map(&mut self.item_at)
    }

    fn nth(&mut self, skipped: usize) -> Option<T> {
        self.positions.nth(skipped).map(&mut self.item_at)
    }
}
