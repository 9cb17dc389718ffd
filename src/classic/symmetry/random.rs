//! Seeded arrangements. They are frozen, as every seeded draw is.

use super::Arrangement;
use crate::base::permutation::{PERMUTATIONS_OF_NINE, nth_of_nine, reorder};
use crate::base::random::Key;
use crate::board::Purpose;

/// The orders of three bands, times those of the rows in each.
const LINE_ORDERS: usize = 6 * 6 * 6 * 6;

/// The arrangement for one copy of one record. Each is drawn uniformly, and by itself.
pub fn random_arrangement(seed: u64, index: u64, copy: u64) -> Arrangement {
    drawn_arrangement(Purpose::Equivalents.key(seed).child(index).child(copy))
}

pub fn drawn_arrangement(key: Key) -> Arrangement {
    let mut rng = key.rng();
    Arrangement {
        is_transposed: rng.below(2) == 1,
        rows: line_order(rng.below(LINE_ORDERS)),
        columns: line_order(rng.below(LINE_ORDERS)),
        digits: nth_of_nine(rng.below(PERMUTATIONS_OF_NINE as usize) as u32),
    }
}

/// The digits of `number` in base 6 order the bands, and then the lines of each.
fn line_order(number: usize) -> [u8; 9] {
    let [top, middle, bottom] = reorder([[0, 1, 2], [3, 4, 5], [6, 7, 8]], number % 6);
    let [a, b, c] = reorder(top, number / 6 % 6);
    let [d, e, f] = reorder(middle, number / 36 % 6);
    let [g, h, i] = reorder(bottom, number / 216);
    [a, b, c, d, e, f, g, h, i]
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn each_number_gives_another_order_that_keeps_the_bands() {
        let orders: HashSet<_> = (0..LINE_ORDERS).map(line_order).collect();
        assert_eq!(orders.len(), 1_296);
        let keeps_bands =
            |order: &[u8; 9]| order.chunks(3).all(|b| b.iter().all(|x| x / 3 == b[0] / 3));
        assert!(orders.iter().all(keeps_bands));
    }

    #[test]
    fn a_pair_of_cells_and_a_digit_go_everywhere_equally_often() {
        let mut cells = [0; 81];
        let mut digits = [0; 9];
        let mut stay_in_a_row = 0;
        for copy in 0..81_000 {
            let arrangement = random_arrangement(1, copy % 7, copy);
            cells[arrangement.source(0)] += 1;
            digits[usize::from(arrangement.digits[4])] += 1;
            stay_in_a_row += u32::from(arrangement.source(0) / 9 == arrangement.source(8) / 9);
        }
        assert!(cells.iter().all(|count| (870..1_130).contains(count)), "{cells:?}");
        assert!(digits.iter().all(|count| (8_600..9_400).contains(count)), "{digits:?}");
        assert!((39_900..41_100).contains(&stay_in_a_row));
    }
}
