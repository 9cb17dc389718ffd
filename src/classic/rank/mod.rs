//! A number for every grid. `docs/numbering.md` defines the order, which is a stored format.
//!
//! ```text
//! rank    = (first box, pattern)
//! pattern = (reduced grid, column order, lower row order)
//! reduced = (class, top band, lower column sets, filling of band 2, filling of band 3)
//! ```

mod assemble;
mod decode;
mod encode;
mod layout;
mod tables;

pub use decode::{BATCH, unrank_into};

use fearless_simd::Level;

use crate::base::error::{Error, Result};
use crate::base::permutation::{ORDERS, PERMUTATIONS_OF_NINE};
use crate::board::{Cells, Grid};
use crate::classic::band::{FirstBox, first_box};

/// The ways to order two stacks or bands: swap them or not, and order the three lines of each. That is 2 x 6
/// x 6.
const LINE_ORDERS: u64 = 72;

/// The patterns left once column and lower row order are fixed. A test checks it against the tables.
const REDUCED_GRIDS: u64 = 3_546_146_300_288;

/// The grids that have any one first box.
pub const PATTERNS: u64 = REDUCED_GRIDS * LINE_ORDERS * LINE_ORDERS;

/// For each column order, the reduced grid's column that stands in each column.
const COLUMN_ORDERS: [[u8; 16]; LINE_ORDERS as usize] = {
    let mut orders = [[0; 16]; LINE_ORDERS as usize];
    let mut index = 0;
    while index < 3 * orders.len() {
        let (order, column) = (index / 3, index % 3);
        let (second, third) = if order < 36 { (3, 6) } else { (6, 3) };
        orders[order][column] = column as u8;
        orders[order][3 + column] = second + ORDERS[order / 6 % 6][column];
        orders[order][6 + column] = third + ORDERS[order % 6][column];
        index += 1;
    }
    orders
};

/// A rank split into its two halves.
#[derive(Clone, Copy)]
pub struct SplitRank {
    pub first_box: FirstBox,
    pub pattern: u64,
}

impl SplitRank {
    pub fn new(rank: u128) -> Result<Self> {
        if rank >= Grid::COUNT {
            let last = Grid::COUNT - 1;
            return Err(Error::Impossible(format!("rank {rank} is past the last one, {last}")));
        }
        let (number, pattern) = (rank / u128::from(PATTERNS), rank % u128::from(PATTERNS));
        Ok(Self { first_box: first_box(number as u32), pattern: pattern as u64 })
    }

    pub fn grid(self) -> Grid {
        let mut cells: [Cells; 1] = [[0; 81]];
        unrank_into(Level::new(), &[self.first_box], &[self.pattern], &mut cells);
        Grid(cells[0])
    }
}

/// The rank of each grid. Many at once are much faster than one at a time.
pub fn rank_all(grids: &[Grid]) -> Vec<u128> {
    let (batches, rest) = grids.as_chunks::<BATCH>();
    let ranks = batches.iter().flat_map(|batch| encode::ranks(batch.each_ref().map(Grid::cells)));
    ranks.chain(rest.iter().map(Grid::rank)).collect()
}

/// The grid of each rank. Many at once are much faster than one at a time.
pub fn unrank_all(ranks: &[u128]) -> Result<Vec<Cells>> {
    let halves = ranks.iter().map(|&rank| SplitRank::new(rank)).collect::<Result<Vec<_>>>()?;
    Ok(unrank_all_at(Level::new(), &halves))
}

fn unrank_all_at(level: Level, halves: &[SplitRank]) -> Vec<Cells> {
    let mut grids = vec![[0; 81]; halves.len()];
    for (halves, grids) in halves.chunks(BATCH).zip(grids.chunks_mut(BATCH)) {
        let (first_boxes, patterns): (Vec<_>, Vec<_>) =
            halves.iter().map(|rank| (rank.first_box, rank.pattern)).unzip();
        unrank_into(level, &first_boxes, &patterns, grids);
    }
    grids
}

impl Grid {
    /// The number of grids: 6,670,903,752,021,072,936,960.
    pub const COUNT: u128 = PERMUTATIONS_OF_NINE as u128 * PATTERNS as u128;

    /// The grid with this rank. The order is the same in every release.
    ///
    /// # Errors
    ///
    /// If `rank` is not below [`Grid::COUNT`].
    ///
    /// ```
    /// use sudoku_gen::Grid;
    ///
    /// let last = Grid::unrank(Grid::COUNT - 1)?;
    /// assert_eq!(last.cells()[..3], [9, 8, 7]);
    /// assert_eq!(last.rank(), Grid::COUNT - 1);
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn unrank(rank: u128) -> Result<Self> {
        SplitRank::new(rank).map(SplitRank::grid)
    }

    /// This grid's number, below [`Grid::COUNT`]. It is the inverse of [`Grid::unrank`].
    pub fn rank(&self) -> u128 {
        encode::ranks([&self.0])[0]
    }
}

#[cfg(test)]
mod tests;
