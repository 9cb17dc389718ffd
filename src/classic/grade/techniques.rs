//! The rungs of the ladder.

use crate::classic::pattern::{self, Finder, MarkSet, Marks, Position, singles, wings::Wing};
use crate::classic::solve::deduce;

#[derive(Clone, Copy)]
pub enum Rung {
    Direct(fn(&mut Marks) -> bool),
    Pattern(Finder),
    Wing(fn(&Position) -> Option<Wing>),
}

impl Rung {
    /// Makes some progress and returns true, or changes nothing. `position` caches the position of these
    /// marks. It is made when first needed, so that rungs can share it.
    pub fn apply(self, marks: &mut Marks, position: &mut Option<Position>) -> bool {
        let make = || Position::new(marks);
        let targets = match self {
            Self::Direct(technique) => return technique(marks),
            Self::Pattern(find) => {
                pattern::first(find, position.get_or_insert_with(make)).map(|found| found.targets())
            }
            Self::Wing(find) => find(position.get_or_insert_with(make)).map(|found| found.targets),
        };
        targets.map(|targets| marks.remove(targets)).is_some()
    }
}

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
