//! A random walk among the solved grids of one size. The draws are frozen.
//!
//! A move swaps two digits, two rows of a band or two columns of a stack, in as few cells as keeps
//! the grid valid. Each move undoes itself and is as likely as its undoing, so the walk favours none of
//! the grids that it can reach.

use fearless_simd::{Level, dispatch, mask8x32, prelude::*, u8x32};

use crate::base::random::Rng;
use crate::board::Size;
use crate::general::transform::{LANES, PaddedRows};

/// The grid that some moves lead to, from the grid whose rows are all shifts of the first.
pub fn walk(level: Level, size: Size, moves: usize, rng: &mut Rng) -> PaddedRows {
    let side = size.side();
    let shift = |row: usize| row * size.box_columns() + row / size.box_rows();
    let mut grid = PaddedRows::new(side, |row, column| ((shift(row) + column) % side + 1) as u8);
    dispatch!(level, simd => match (size.box_rows(), size.box_columns()) {
        // The usual large size gets code of its own, with no divisions and with its loops unrolled.
        (4, 4) => make_moves(simd, (4, 4), &mut grid, moves, rng),
        shape => make_moves(simd, shape, &mut grid, moves, rng),
    });
    grid
}

/// The rows and the columns of a box.
type BoxSides = (usize, usize);

#[inline(always)]
fn make_moves<S: Simd>(
    simd: S,
    shape: BoxSides,
    grid: &mut PaddedRows,
    moves: usize,
    rng: &mut Rng,
) {
    let (height, width) = shape;
    let side = height * width;
    let rows = &mut grid.0[..side];
    for _ in 0..moves {
        let start = rng.below(side * side);
        let (row, column) = (start / side, start % side);
        match rng.below(3) {
            0 => {
                let other = other_in_group(row, height, rng);
                swap_lines(rows, [row * LANES, other * LANES], 1, column);
            }
            1 => {
                let other = other_in_group(column, width, rng);
                swap_lines(rows, [column, other], LANES, row);
            }
            _ => {
                let digit = rows[row][column];
                let other = other_in_group(usize::from(digit) - 1, side, rng) as u8 + 1;
                swap_digits(simd, shape, rows, [digit, other], column);
            }
        }
    }
}

/// Draws another number from the same group, where each `width` numbers in a row are a group.
#[inline(always)]
fn other_in_group(number: usize, width: usize, rng: &mut Rng) -> usize {
    let other = number - number % width + rng.below(width - 1);
    other + usize::from(other >= number)
}

/// Swaps two lines at the place `start`, and goes on at the digit that the first line then has twice.
/// A line is given by its first cell, and its cells are `stride` apart.
#[inline(always)]
fn swap_lines(rows: &mut [[u8; LANES]], [own, other]: [usize; 2], stride: usize, start: usize) {
    let side = rows.len();
    let cells = rows.as_flattened_mut();
    let mut place_of = [0u8; LANES];
    for place in 0..side {
        place_of[usize::from(cells[own + place * stride]) % LANES] = place as u8;
    }
    let mut place = start;
    loop {
        let arriving = cells[other + place * stride];
        cells.swap(own + place * stride, other + place * stride);
        place = place_of[usize::from(arriving) % LANES].into();
        if place == start {
            return;
        }
    }
}

/// Swaps two digits in the column `start`, and in every column where that makes them clash.
#[inline(always)]
fn swap_digits<S: Simd>(
    simd: S,
    (height, width): BoxSides,
    rows: &mut [[u8; LANES]],
    [a, b]: [u8; 2],
    start: usize,
) {
    // A row or a box links the columns where it has the two digits: both must swap, or neither.
    let mut links = [0u32; 2 * LANES];
    let (in_rows, in_boxes) = links.split_at_mut(rows.len());
    for (link, row) in in_rows.iter_mut().zip(&*rows) {
        let row = u8x32::load_array_ref(simd, row);
        *link = (row.simd_eq(a) | row.simd_eq(b)).to_bitmask() as u32;
    }
    for (band, boxes) in in_rows.chunks_exact(height).zip(in_boxes.chunks_exact_mut(height)) {
        let in_band = band.iter().fold(0, |all, link| all | link);
        for (stack, link) in boxes.iter_mut().enumerate() {
            *link = in_band & ((1 << width) - 1) << (stack * width);
        }
    }

    let (mut columns, mut before) = (1 << start, 0);
    while columns != before {
        before = columns;
        for &link in &links[..(2 * rows.len()).next_multiple_of(32)] {
            columns |= if link & before != 0 { link } else { 0 };
        }
    }

    let is_swapped = mask8x32::from_bitmask(simd, columns.into());
    for cells in rows {
        let row = u8x32::load_array_ref(simd, cells);
        let changes = (row.simd_eq(a) | row.simd_eq(b)) & is_swapped;
        *cells = changes.select(row ^ (a ^ b), row).to_array();
    }
}
