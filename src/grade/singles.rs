//! Singles: the two ways to fill a cell.

use super::marks::Marks;
use crate::solve::UNIT_SETS;

/// A digit has one place left in a row, a column or a box, so it stands there.
pub fn hidden(marks: &mut Marks) -> bool {
    (0..9).fold(false, |progressed, digit| {
        let places = marks.places[digit];
        if places == 0 {
            return progressed;
        }
        let alone = UNIT_SETS
            .iter()
            .map(|unit| places & unit)
            .fold(0, |alone, here| alone | if here & here.wrapping_sub(1) == 0 { here } else { 0 });
        marks.fill(digit, alone) | progressed
    })
}

/// A cell has one candidate left, so that is its digit.
pub fn naked(marks: &mut Marks) -> bool {
    let [_, several, ..] = marks.at_least();
    (0..9).fold(false, |progressed, digit| {
        marks.fill(digit, marks.places[digit] & !several) | progressed
    })
}
