//! Locked candidates, subsets, fish and wings, as steps.

use super::steps::{Reason, Step};
use super::{Technique, convert};
use crate::classic::pattern::wings::Wing;
use crate::classic::pattern::{self, Finder, Marks, Pattern, Position, Side};

pub fn first(technique: Technique, find: Finder, position: &Position) -> Option<Step> {
    pattern::first(find, position).map(|pattern| step(technique, &pattern, &position.marks))
}

pub fn step(technique: Technique, pattern: &Pattern, marks: &Marks) -> Step {
    Step::removing(technique, marks.places & pattern.targets(), reason(pattern, marks))
}

pub fn reason(pattern: &Pattern, marks: &Marks) -> Reason {
    let (units, covers) = match (pattern.base, pattern.cover) {
        (Side::Units(base), Side::Units(cover)) => (base, cover),
        (Side::Units(unit), _) | (_, Side::Units(unit)) => (unit, 0),
        (Side::Cells(_), Side::Cells(_)) => (0, 0),
    };
    Reason {
        cells: convert::cells((marks.places & pattern.marks_of(pattern.base)).cells()),
        digits: convert::digits(pattern.digits),
        units: convert::units(units),
        covers: convert::units(covers),
        ..Reason::default()
    }
}

pub fn wing(technique: Technique, wing: Wing) -> Step {
    let reason = Reason {
        cells: convert::cells(1 << wing.pivot),
        digits: convert::digits(wing.targets.digits()),
        helpers: convert::cells(wing.pincers),
        ..Reason::default()
    };
    Step::removing(technique, wing.targets, reason)
}
