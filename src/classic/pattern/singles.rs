//! Singles: the two ways to fill a cell.

use super::count::Count;
use super::{MarkSet, Marks};
use crate::board::{CellSet, in_each_band};

/// Three sets of a digit's places: those alone in their row, those alone in their column, and those alone in
/// their box.
#[inline(always)]
pub fn hidden(places: CellSet) -> [CellSet; 3] {
    let triads = Count::of(places).over_three(1, in_each_band(0o111_111_111));
    let rows = triads.over_three(3, in_each_band(0o001_001_001)).twice;
    let boxes = triads.over_three(9, in_each_band(0o111)).twice;
    let columns = Count::of(places).over_three(9, in_each_band(0o777)).over_three(32, 0o777).twice;
    // Each product copies a unit's one bit to all its cells.
    [
        places & !(rows * 0o777),
        places & !in_each_band(columns as u32 * 0o001_001_001),
        places & !(boxes * 0o007_007_007),
    ]
}

/// The candidates that are alone in their cell.
pub fn naked(marks: &Marks) -> MarkSet {
    let [_, several, ..] = marks.at_least();
    marks.places - MarkSet([several; 9])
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
            let lone = |units: &[CellSet]| {
                units.iter().map(|unit| places & unit).filter(|own| own.count_ones() == 1).sum()
            };
            assert_eq!(hidden(places), [0, 9, 18].map(|first| lone(&UNIT_SETS[first..][..9])));
        }
    }
}
