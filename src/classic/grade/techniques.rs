//! The rungs of the ladder. Each makes some progress and returns true, or changes nothing.

use crate::classic::pattern::{self, Finder, MarkSet, Marks, singles, wings::Wing};
use crate::classic::solve::deduce;

pub fn hidden_singles(marks: &mut Marks) -> bool {
    (0..9).fold(false, |progressed, digit| {
        let places = marks.places[digit];
        if places == 0 {
            return progressed;
        }
        let [rows, columns, boxes] = singles::hidden(places);
        marks.fill(digit, rows | columns | boxes) | progressed
    })
}

pub fn naked_singles(marks: &mut Marks) -> bool {
    let singles = singles::naked(marks);
    (0..9).fold(false, |progressed, digit| marks.fill(digit, singles[digit]) | progressed)
}

/// The solver does these for all digits at once, and goes on to fill the singles that follow.
pub fn locked_candidates(marks: &mut Marks) -> bool {
    let mut all = marks.places | marks.filled;
    let Some(open) = deduce(&mut all) else { return false };
    let in_open = MarkSet([open; 9]);
    let after = Marks { open, places: all & in_open, filled: all - in_open };
    std::mem::replace(marks, after).places != marks.places
}

pub fn pattern(find: Finder, marks: &mut Marks) -> bool {
    pattern::first(find, marks).map(|found| marks.remove(found.targets())).is_some()
}

pub fn wing(find: fn(&Marks) -> Option<Wing>, marks: &mut Marks) -> bool {
    find(marks).map(|found| marks.remove(found.targets)).is_some()
}
