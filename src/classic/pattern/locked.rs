//! Locked candidates. A box and a line share three cells. If a digit's places in one of them
//! all lie in those cells, it stands there, and so nowhere else in the other.

use std::ops::Range;

use super::{Marks, OnPattern, Pattern, Side};
use crate::board::{UNIT_SETS, UNITS_OF};

/// The places in a box lie in one line.
pub fn pointing(marks: &Marks, found: OnPattern<'_>) -> bool {
    within(18..27, marks, found)
}

/// The places in a line lie in one box.
pub fn claiming(marks: &Marks, found: OnPattern<'_>) -> bool {
    within(0..18, marks, found)
}

fn within(bases: Range<usize>, marks: &Marks, found: OnPattern<'_>) -> bool {
    marks.places.iter().enumerate().any(|(digit, &places)| {
        bases.clone().any(|base| {
            let own = places & UNIT_SETS[base];
            own != 0
                && UNITS_OF[own.trailing_zeros() as usize].into_iter().any(|cover| {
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
