//! Keeping solutions distinct, although members of a family often have the same one.
//!
//! Each member is turned into an equivalent puzzle whose solution identifies its position. It does so by its
//! first box, and by the order of the digits in the rest of its top row and of its left column.

use crate::base::permutation::reorder;
use crate::board::{CellSet, Purpose, spot_of};
use crate::classic::generate::ClassicPuzzles;
use crate::classic::generate::search::Clued;
use crate::classic::symmetry::{Arrangement, drawn_arrangement};

/// The two stacks beside the first box can swap, and each can order its columns in six ways.
const ORDERS_OF_COLUMNS: usize = 2 * 6 * 6;

/// How many positions can share a first box.
pub const ORDERS_OF_LINES: usize = ORDERS_OF_COLUMNS * ORDERS_OF_COLUMNS;

impl ClassicPuzzles {
    pub(super) fn placed(&self, member: Clued, position: u64) -> Clued {
        let key = Purpose::Placing.key(self.key);
        let first_boxes = self.grids.round_length() as u64;
        let (round, slot) = (position / first_boxes, position % first_boxes);
        let first_order = key.child(0).child(slot).rng().below(ORDERS_OF_LINES);
        let order = (first_order + round as usize) % ORDERS_OF_LINES;

        let scrambled = arranged(member, &drawn_arrangement(key.child(1).child(position)));
        let named = scrambled.with_first_box_of(&self.grid(position, 0));
        let arrangement = Arrangement {
            is_transposed: false,
            rows: lines(|row| named.solution[9 * usize::from(row)], order / ORDERS_OF_COLUMNS),
            columns: lines(|column| named.solution[usize::from(column)], order % ORDERS_OF_COLUMNS),
            digits: [0, 1, 2, 3, 4, 5, 6, 7, 8],
        };
        arranged(named, &arrangement)
    }
}

fn arranged(puzzle: Clued, arrangement: &Arrangement) -> Clued {
    let cells = arrangement.apply(&puzzle.cells());
    let clues = (0..81).filter(|&cell| cells[cell] != 0).map(|cell| 1 << spot_of(cell));
    Clued { solution: arrangement.apply(&puzzle.solution), clues: clues.sum::<CellSet>() }
}

/// Sorts the last six lines by their first digits, and then puts them in the numbered order.
fn lines(first_digit: impl Fn(u8) -> u8, order: usize) -> [u8; 9] {
    let mut chutes = [[3, 4, 5], [6, 7, 8]];
    chutes.iter_mut().for_each(|lines| lines.sort_by_key(|&line| first_digit(line)));
    chutes.sort_by_key(|lines| first_digit(lines[0]));
    chutes.rotate_left(order / 36);
    let [a, b, c] = reorder(chutes[0], order / 6 % 6);
    let [d, e, f] = reorder(chutes[1], order % 6);
    [0, 1, 2, a, b, c, d, e, f]
}
