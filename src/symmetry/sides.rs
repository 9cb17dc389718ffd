//! A board laid out so that rearranging a row takes two vector shuffles.

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use super::Arrangement;
use crate::board::Cells;

/// Nine cells, and zeros to fill a vector.
pub type Line = [u8; 16];

/// A board's rows, and then its columns.
pub struct Sides(pub(super) [[Line; 9]; 2]);

impl Sides {
    pub fn new(cells: &Cells) -> Self {
        let [mut rows, mut columns] = [[[0; 16]; 9]; 2];
        for (row, line) in cells.as_chunks::<9>().0.iter().enumerate() {
            rows[row][..9].copy_from_slice(line);
            for (column, &cell) in line.iter().enumerate() {
                columns[column][row] = cell;
            }
        }
        Self([rows, columns])
    }

    pub fn arranged(&self, arrangement: &Arrangement) -> Cells {
        self.arranged_at(Level::new(), arrangement)
    }

    fn arranged_at(&self, level: Level, arrangement: &Arrangement) -> Cells {
        let Arrangement { is_transposed, rows, columns, digits } = *arrangement;
        let (mut order, mut names) = ([0; 16], [0; 16]);
        order[..9].copy_from_slice(&columns);
        (1..).zip(digits).for_each(|(name, digit)| names[usize::from((digit + 1) & 15)] = name);

        let lines = &self.0[usize::from(is_transposed)];
        // Each row is stored as a whole vector, and the next overwrites its padding.
        let mut room = [0; 72 + 16];
        dispatch!(level, simd => {
            let (order, names) = (u8x16::load_array(simd, order), u8x16::load_array(simd, names));
            for (at, &row) in rows.iter().enumerate() {
                let line = u8x16::load_array_ref(simd, &lines[usize::from(row)]);
                names.swizzle_dyn(line.swizzle_dyn(order)).store_slice(&mut room[9 * at..][..16]);
            }
        });
        room.as_chunks().0[0]
    }
}

#[cfg(test)]
#[test]
fn every_level_moves_cells_as_the_plain_twin_does() {
    use crate::testing::{levels, rng, thinned};

    for (index, grid) in (0..300).zip(crate::Grids::new(3).iter()) {
        let cells = thinned(&grid.0, 50, &mut rng(index));
        let arrangement = super::Equivalents::new(1, index).get(0);
        for level in levels() {
            let moved = Sides::new(&cells).arranged_at(level, &arrangement);
            assert_eq!(moved, arrangement.apply(&cells));
        }
    }
}
