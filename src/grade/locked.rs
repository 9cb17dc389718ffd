//! Locked candidates.

use super::marks::Marks;
use crate::solve::deduce;

/// A box and a line share three cells. If a digit's places in one of them all lie in those
/// cells, it stands there, and so nowhere else in the other. This is pointing and claiming.
///
/// The solver does it for all digits at once, and goes on to fill the singles that follow.
pub fn candidates(marks: &mut Marks) -> bool {
    let mut all = std::array::from_fn(|digit| marks.places[digit] | marks.filled[digit]);
    let Some(open) = deduce(&mut all) else { return false };
    let after = Marks { open, places: all.map(|it| it & open), filled: all.map(|it| it & !open) };
    std::mem::replace(marks, after).places != marks.places
}
