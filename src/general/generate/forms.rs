//! Reduced forms: all of them for a small size, or one drawn by a random walk.
//!
//! A grid is *reduced* if its first box reads 1, 2, 3 and so on, the other stacks and their columns
//! are sorted by the top row, and the other bands and their rows by the left column. Every grid is
//! exactly one transform of exactly one reduced form, so two transforms never give the same grid.

use fearless_simd::Level;

use super::walk::walk;
use crate::base::random::Rng;
use crate::board::{Board, BoardRef, Size};
use crate::general::geometry::Geometry;
use crate::general::solve::all_solutions;
use crate::general::transform::{LANES, PaddedRows, Transform};

/// At 9 x 9, one move for each cell leaves a measurable bias, and two leave none.
pub const MOVES_PER_CELL: usize = 2;

/// Small boards get a margin, since it costs them little.
pub const FEWEST_MOVES: usize = 400;

/// The reduced forms of a small size, ascending.
pub fn all_forms(size: Size) -> Vec<Vec<u8>> {
    let geometry = Geometry::of(Board::empty(size).view());
    let first_box = 2 * size.side();
    let mut start = vec![0; size.cells()];
    (0..size.side()).for_each(|at| start[geometry.cell_at(first_box, at)] = at as u8 + 1);
    if size.box_rows() == 2 {
        // There is only one other stack, so the sorted top row is known.
        (0..size.side()).for_each(|column| start[column] = column as u8 + 1);
    }
    let is_reduced = |grid: &&Board| {
        let sorting = reducing(size, &PaddedRows::of(size, grid.cells()));
        [sorting.rows, sorting.columns] == [Transform::NONE.rows; 2]
    };
    all_solutions(BoardRef::plain(size, &start))
        .iter()
        .filter(is_reduced)
        .map(|grid| grid.cells().into())
        .collect()
}

/// The reduced form of the grid that some random moves lead to.
pub fn drawn_form(size: Size, moves: usize, rng: &mut Rng) -> Vec<u8> {
    let grid = walk(Level::new(), size, moves, rng);
    let mut form = vec![];
    reducing(size, &grid).apply(Level::new(), &grid, &mut form);
    form
}

/// The transform that takes a grid to its reduced form.
fn reducing(size: Size, PaddedRows(grid): &PaddedRows) -> Transform {
    let Transform { mut rows, mut columns, mut digits } = Transform::NONE;
    let first_box = grid[..size.box_rows()].iter().flat_map(|row| &row[..size.box_columns()]);
    for (name, &digit) in (1..).zip(first_box) {
        digits[usize::from(digit)] = name;
    }
    let sort = |lines: &mut [u8], width: usize, stride: usize| {
        let head =
            |&line: &u8| digits[usize::from(grid.as_flattened()[usize::from(line) * stride])];
        let least_in_group =
            |line: &u8| (line - line % width as u8..).take(width).map(|line| head(&line)).min();
        lines[width..size.side()].sort_by_cached_key(|line| (least_in_group(line), head(line)));
    };
    sort(&mut columns, size.box_columns(), 1);
    sort(&mut rows, size.box_rows(), LANES);
    Transform { rows, columns, digits }
}
