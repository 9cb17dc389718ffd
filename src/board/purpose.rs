//! The uses of a seed. One list serves every engine and task, so that no two draw the same numbers.

use crate::base::random::Key;

/// The numbers are frozen: changing one changes what every seed gives.
#[derive(Clone, Copy)]
pub enum Purpose {
    FirstBoxes = 1,
    TopBands = 2,
    Frames = 3,
    Patterns = 4,
    Removal = 5,
    ClueCounts = 6,
    Difficulties = 7,
    Search = 8,
    Flaws = 9,
    Equivalents = 10,
    AddedClues = 11,
    Families = 12,
    Placing = 13,
    Transforms = 14,
    Forms = 15,
    Listed = 16,
    Order = 17,
    Splits = 18,
    Filters = 19,
    Dozens = 20,
    Variants = 21,
    Layouts = 22,
}

impl Purpose {
    pub fn key(self, seed: u64) -> Key {
        Key::root(seed).child(self as u64)
    }
}
