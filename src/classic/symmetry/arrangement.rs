//! One way to rearrange and relabel a board.

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use crate::board::Cells;

/// Where the rows, columns and digits of an equivalent board come from. All count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arrangement {
    /// If so, its rows come from columns and its columns from rows.
    pub is_transposed: bool,
    pub rows: [u8; 9],
    pub columns: [u8; 9],
    pub digits: [u8; 9],
}

impl Arrangement {
    /// The cell that a cell comes from.
    pub fn source(&self, cell: usize) -> usize {
        let (row, column) = (self.rows[cell / 9], self.columns[cell % 9]);
        usize::from(if self.is_transposed { 9 * column + row } else { 9 * row + column })
    }

    pub fn apply(&self, cells: &Cells) -> Cells {
        self.apply_at(Level::new(), cells)
    }

    /// A row takes two shuffles: one moves its cells, and one renames them.
    fn apply_at(&self, level: Level, cells: &Cells) -> Cells {
        let (mut order, mut names) = ([0; 16], [0; 16]);
        order[..9].copy_from_slice(&self.columns);
        for (name, digit) in (1..).zip(self.digits) {
            names[usize::from((digit + 1) & 15)] = name;
        }
        // Rows are loaded and stored as whole vectors, so the last needs room after it.
        let [mut source, mut moved] = [[0; 72 + 16]; 2];
        match self.is_transposed {
            true => (0..9).for_each(|a| (0..9).for_each(|b| source[9 * a + b] = cells[9 * b + a])),
            false => source[..81].copy_from_slice(cells),
        }
        dispatch!(level, simd => {
            let (order, names) = (u8x16::load_array(simd, order), u8x16::load_array(simd, names));
            for (at, &row) in self.rows.iter().enumerate() {
                let line = u8x16::from_slice(simd, &source[9 * usize::from(row)..][..16]);
                names.swizzle_dyn(line.swizzle_dyn(order)).store_slice(&mut moved[9 * at..][..16]);
            }
        });
        moved.as_chunks().0[0]
    }
}

#[cfg(test)]
#[test]
fn every_level_takes_each_cell_from_its_source() {
    use crate::testing::{levels, rng, thinned};

    for (index, grid) in (0..300).zip(crate::Grids::new(3).iter()) {
        let cells = thinned(&grid.0, 50, &mut rng(index));
        let arrangement = super::random_arrangement(1, index, 0);
        let name = |digit| {
            (1..)
                .zip(arrangement.digits)
                .find(|named| named.1 + 1 == digit)
                .map_or(0, |named| named.0)
        };
        let plain: Cells = std::array::from_fn(|cell| name(cells[arrangement.source(cell)]));
        for level in levels() {
            assert_eq!(arrangement.apply_at(level, &cells), plain);
        }
    }
}
