//! Which options ask for the hardest puzzles, and which cannot go with them.

use std::ops::RangeInclusive;

use crate::base::error::{Error, Result};
use crate::classic::generate::search::hardest::{CLUES, RATINGS};
use crate::classic::generate::{Puzzles, Solutions, Symmetry};
use crate::classic::rate::Se;

/// From here on, only the search for the hardest puzzles is tried.
const BEYOND_THE_PLAIN_SEARCH: Se = Se(111);

/// A family is held in memory.
pub const LARGEST_FAMILY: u32 = 10_000;

impl Puzzles {
    pub(crate) fn is_hardest(&self) -> bool {
        let implies = |ratings: &RangeInclusive<Se>| *ratings.start() >= BEYOND_THE_PLAIN_SEARCH;
        self.asks_for_hardest || self.se.as_ref().is_some_and(implies)
    }

    pub(super) fn hardest_ratings(&self) -> RangeInclusive<Se> {
        let (least, most) = self.se.clone().map_or((Se(0), Se::MAX), RangeInclusive::into_inner);
        least.max(*RATINGS.start())..=most
    }

    /// Refuses what the search for the hardest puzzles cannot give. `end` is one past the last
    /// position.
    pub(in crate::classic::generate) fn check_hardest(&self, end: u128) -> Result<()> {
        if let Some(option) = self.option_that_clashes() {
            let why = match self.asks_for_hardest {
                true => String::new(),
                false => format!(", which SE {BEYOND_THE_PLAIN_SEARCH} or more implies"),
            };
            return Err(Error::Impossible(format!(
                "{option} does not go with hardest{why}; only se, clues, first digit, family and \
                effort do"
            )));
        }
        let ratings = self.hardest_ratings();
        if ratings.is_empty() {
            return Err(Error::Impossible(format!(
                "the hardest puzzles have SE {} or more, not at most {}",
                RATINGS.start(),
                ratings.end()
            )));
        }
        self.check_room(end, self.capacity())?;
        if ratings.start() > RATINGS.end() {
            return Err(Error::GaveUp(format!(
                "a puzzle with SE {} or more is out of reach; try a rating of at most {}",
                ratings.start(),
                RATINGS.end()
            )));
        }
        match self.clue_counts().into_iter().find(|count| !CLUES.contains(count)) {
            Some(count) => Err(Error::GaveUp(format!(
                "one of the hardest puzzles with {count} clues is out of reach; try {} to {} clues",
                CLUES.start(),
                CLUES.end()
            ))),
            None => Ok(()),
        }
    }

    fn option_that_clashes(&self) -> Option<&'static str> {
        let options = [
            ("difficulty", !self.difficulties.is_empty()),
            ("technique", !self.techniques.is_empty()),
            ("balance", self.is_balanced),
            ("search", self.must_search),
            ("solutions", self.solutions != Solutions::One),
            ("symmetry", self.symmetry != Symmetry::None),
        ];
        options.into_iter().find_map(|(name, is_used)| is_used.then_some(name))
    }
}
