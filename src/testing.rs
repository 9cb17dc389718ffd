//! Helpers for the unit tests.

use std::array::from_fn;

use fearless_simd::Level;

use crate::base::random::Rng;
use crate::board::{Cells, Grid, Purpose, Size};

pub fn rng(seed: u64) -> Rng {
    Purpose::Frames.key(seed).rng()
}

/// Every vector level that this processor can run.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        best.as_sse4_2().map(Level::Sse4_2).into_iter().chain(best.as_avx2().map(Level::Avx2)),
    );
    levels.push(best);
    levels
}

/// Every shape of box, the tall ones too.
pub fn all_sizes() -> impl Iterator<Item = Size> {
    (2..=12).flat_map(|rows| (2..=12).filter_map(move |columns| Size::of_box(rows, columns).ok()))
}

/// The grid whose rows are all shifts of the first.
pub fn cyclic_grid() -> Grid {
    Grid(from_fn(|cell| ((cell / 9 * 3 + cell / 27 + cell) % 9 + 1) as u8))
}

pub fn transposed(cells: &Cells) -> Cells {
    from_fn(|cell| cells[cell % 9 * 9 + cell / 9])
}

/// A random equivalent of a grid or puzzle.
pub fn scrambled(cells: &Cells, rng: &mut Rng) -> Cells {
    let [rows, columns] = [(); 2].map(|()| {
        let mut lines = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
        lines.iter_mut().for_each(|three| rng.shuffle(three));
        rng.shuffle(&mut lines);
        lines.concat()
    });
    let mut digits: [u8; 10] = from_fn(|digit| digit as u8);
    rng.shuffle(&mut digits[1..]);
    let moved = from_fn(|cell| digits[usize::from(cells[9 * rows[cell / 9] + columns[cell % 9]])]);
    if rng.below(2) == 0 { moved } else { transposed(&moved) }
}

/// Keeps `clues` random cells.
pub fn thinned(cells: &Cells, clues: usize, rng: &mut Rng) -> Cells {
    let mut order: [usize; 81] = from_fn(|cell| cell);
    rng.shuffle(&mut order);
    from_fn(|cell| if order[cell] < clues { cells[cell] } else { 0 })
}

/// The least of all 3,359,232 arrangements of a board, each relabelled in reading order.
pub fn least_of_all(cells: &Cells) -> Cells {
    const THREES: [[usize; 3]; 6] =
        [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let line_order = |number: usize| -> [usize; 9] {
        let [outer, inner @ ..] = [1, 6, 36, 216].map(|unit| THREES[number / unit % 6]);
        from_fn(|at| 3 * outer[at / 3] + inner[at / 3][at % 3])
    };
    let orders: Vec<_> = (0..1_296).map(line_order).collect();
    let mut least = [u8::MAX; 81];
    for side in [*cells, transposed(cells)] {
        for (rows, columns) in orders.iter().flat_map(|rows| orders.iter().map(move |c| (rows, c)))
        {
            let mut names = [0; 10];
            let mut named = 0;
            let moved =
                (0..81).map(|cell| usize::from(side[9 * rows[cell / 9] + columns[cell % 9]]));
            let mut renamed = moved.map(move |digit| {
                if digit != 0 && names[digit] == 0 {
                    named += 1;
                    names[digit] = named;
                }
                names[digit]
            });
            if renamed.clone().lt(least) {
                least = from_fn(|_| renamed.next().unwrap());
            }
        }
    }
    least
}
