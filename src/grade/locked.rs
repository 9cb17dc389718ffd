//! Locked candidates.

use super::marks::Marks;
use crate::board::UNIT_SETS;

/// A box and a line share three cells. If a digit's places in one of them all lie in those
/// cells, it stands there, and so nowhere else in the other. This is pointing and claiming.
pub fn candidates(marks: &mut Marks) -> bool {
    let mut progressed = false;
    for digit in 0..9 {
        for number in 0..9 {
            let block = UNIT_SETS[18 + number];
            if marks.places[digit] & block == 0 {
                continue;
            }
            let (row, column) = (number / 3 * 3, 9 + number % 3 * 3);
            for line in UNIT_SETS[row..row + 3].iter().chain(&UNIT_SETS[column..column + 3]) {
                let places = marks.places[digit];
                let [in_box, in_line] = [places & block & !line, places & line & !block];
                if places & block & line != 0 && (in_box == 0) != (in_line == 0) {
                    progressed |= marks.remove(digit, in_box | in_line);
                }
            }
        }
    }
    progressed
}
