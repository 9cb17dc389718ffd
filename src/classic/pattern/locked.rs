//! Locked candidates. A box and a line share three cells. If a digit's places in one of them
//! all lie in those cells, it stands there, and so nowhere else in the other.

use std::ops::Range;

use super::count::Count;
use super::{OnPattern, Pattern, Position, Side};
use crate::board::{CellSet, UNIT_SETS, UNITS_OF, in_each_band};

/// The places in a box lie in one line.
pub fn pointing(position: &Position, found: OnPattern<'_>) -> bool {
    within(18..27, position, found, |spread| spread.along_line & !spread.over_box)
}

/// The places in a line lie in one box.
pub fn claiming(position: &Position, found: OnPattern<'_>) -> bool {
    within(0..18, position, found, |spread| spread.over_box & !spread.along_line)
}

/// `suspects` picks the cells that can be in a pattern. Other units need no closer look.
#[inline(always)]
fn within(
    bases: Range<usize>,
    position: &Position,
    found: OnPattern<'_>,
    suspects: impl Fn(Occupancy) -> CellSet,
) -> bool {
    position.marks.places.iter().enumerate().any(|(digit, &places)| {
        let suspects = places
            & (suspects(Occupancy::of_rows(places)) | suspects(Occupancy::of_columns(places)));
        suspects != 0
            && bases.clone().filter(|&base| suspects & UNIT_SETS[base] != 0).any(|base| {
                let own = places & UNIT_SETS[base];
                UNITS_OF[own.trailing_zeros() as usize].into_iter().any(|cover| {
                    let covered = places & UNIT_SETS[usize::from(cover)];
                    let base = Side::Units(1 << base);
                    let cover = Side::Units(1 << cover);
                    own & !covered == 0
                        && own != covered
                        && found(Pattern { digits: 1 << digit, base, cover })
                })
            })
    })
}

/// How a digit's places spread over the rows and the boxes, or over the columns and the boxes.
struct Occupancy {
    /// The lines that have places in several boxes.
    along_line: CellSet,
    /// The boxes that have places in several lines.
    over_box: CellSet,
}

impl Occupancy {
    #[inline(always)]
    fn of_rows(places: CellSet) -> Self {
        let triads = Count::of(Count::of(places).over_three(1, in_each_band(0o111_111_111)).once);
        // Each product copies a unit's one bit to all its cells.
        Self {
            along_line: triads.over_three(3, in_each_band(0o001_001_001)).twice * 0o777,
            over_box: triads.over_three(9, in_each_band(0o111)).twice * 0o007_007_007,
        }
    }

    #[inline(always)]
    fn of_columns(places: CellSet) -> Self {
        let triads = Count::of(Count::of(places).over_three(9, in_each_band(0o777)).once);
        Self {
            along_line: in_each_band(triads.over_three(32, 0o777).twice as u32 * 0o001_001_001),
            over_box: triads.over_three(1, in_each_band(0o111)).twice * 0o007_007_007,
        }
    }
}
