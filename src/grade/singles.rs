//! Singles: the two ways to fill a cell.

use super::marks::Marks;
use crate::board::{CellSet, in_each_band};

/// A digit has one place left in a row, a column or a box, so it stands there.
pub fn hidden(marks: &mut Marks) -> bool {
    (0..9).fold(false, |progressed, digit| {
        let places = marks.places[digit];
        (places != 0 && marks.fill(digit, places & !crowded(places))) | progressed
    })
}

/// The cells whose row, column and box each have several of these places.
fn crowded(places: CellSet) -> CellSet {
    let triads = Count { once: places, twice: 0 }.over_three(1, in_each_band(0o111_111_111));
    let rows = triads.over_three(3, in_each_band(0o001_001_001)).twice;
    let boxes = triads.over_three(9, in_each_band(0o111)).twice;
    let columns = Count { once: places, twice: 0 }
        .over_three(9, in_each_band(0o777))
        .over_three(32, 0o777)
        .twice;
    // Each product copies a unit's one bit to all its cells.
    (rows * 0o777) & (boxes * 0o007_007_007) & in_each_band(columns as u32 * 0o001_001_001)
}

/// Counts up to two, in each bit at once.
#[derive(Clone, Copy)]
struct Count {
    once: CellSet,
    twice: CellSet,
}

impl Count {
    /// At each bit of `kept`, the sum of three counts that stand `step` bits apart.
    fn over_three(self, step: u32, kept: CellSet) -> Self {
        let [a, b, c] = [self.once, self.once >> step, self.once >> (2 * step)];
        let twice = self.twice | self.twice >> step | self.twice >> (2 * step);
        Self { once: (a | b | c) & kept, twice: (twice | (a & b) | (c & (a | b))) & kept }
    }
}

/// A cell has one candidate left, so that is its digit.
pub fn naked(marks: &mut Marks) -> bool {
    let [_, several, ..] = marks.at_least();
    (0..9).fold(false, |progressed, digit| {
        marks.fill(digit, marks.places[digit] & !several) | progressed
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{UNIT_SETS, spot_of};

    #[test]
    fn the_bit_counts_agree_with_counting_each_unit() {
        let mut rng = crate::testing::rng(17);
        for size in 0..2_000 {
            let places: CellSet =
                (0..size % 40).fold(0, |set, _| set | 1 << spot_of(rng.below(81)));
            let lone = UNIT_SETS.iter().map(|unit| places & unit).filter(|it| it.count_ones() == 1);
            assert_eq!(places & !crowded(places), lone.fold(0, |all, it| all | it));
        }
    }
}
