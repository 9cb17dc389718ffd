//! Pencil marks, and the patterns that people look for in them. Both grading and rating use these patterns.

mod count;
pub mod groups;
pub mod locked;
mod mark_set;
mod marks;
pub mod singles;
pub mod subsets;
pub mod wings;

pub use count::Count;
pub use groups::{Group, GroupKind, Position};
pub use mark_set::{Mark, MarkSet};
pub use marks::Marks;

use crate::base::bits;
use crate::board::{CellSet, UNIT_SETS};

/// All nine digits, a bit for each.
pub const ALL_DIGITS: u16 = 0o777;

/// Hands each pattern that removes something to a callback, until that returns true. Returns
/// whether it did.
pub type Finder = fn(&Position, OnPattern<'_>) -> bool;

pub type OnPattern<'a> = &'a mut dyn FnMut(Pattern) -> bool;

/// Locked candidates, a subset or a fish. Its *base* needs as many true candidates as its
/// *cover* can have, and has them all in the cover. So the rest of the cover is false.
#[derive(Clone, Copy)]
pub struct Pattern {
    pub digits: u16,
    pub base: Side,
    pub cover: Side,
}

#[derive(Clone, Copy)]
pub enum Side {
    /// Each of these cells has one digit.
    Cells(CellSet),
    /// Each of these units, a bit for each, has each of the pattern's digits once.
    Units(u32),
}

impl Pattern {
    /// The candidates that it shows to be false, whether or not they are still there.
    pub fn targets(&self) -> MarkSet {
        self.marks_of(self.cover) - self.marks_of(self.base)
    }

    /// The candidates that must be gone for it to hold.
    pub fn support(&self) -> MarkSet {
        self.marks_of(self.base) - self.marks_of(self.cover)
    }

    pub fn marks_of(&self, side: Side) -> MarkSet {
        match side {
            Side::Cells(cells) => MarkSet::of(ALL_DIGITS, cells),
            Side::Units(units) => MarkSet::of(
                self.digits,
                bits::ones(units).fold(0, |all, unit| all | UNIT_SETS[unit]),
            ),
        }
    }
}

/// The first pattern that a finder meets.
pub fn first(find: Finder, position: &Position) -> Option<Pattern> {
    let mut first = None;
    find(position, &mut |pattern| {
        first = Some(pattern);
        true
    });
    first
}
