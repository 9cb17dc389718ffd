//! What the search for the hardest puzzles cannot give.

use crate::base::error::{Error, Result};
use crate::classic::generate::ClassicPuzzles;
use crate::classic::generate::recipe::BEYOND_THE_LOCAL_SEARCH;
use crate::classic::generate::search::hardest::{CLUES, RATINGS};

impl ClassicPuzzles {
    /// `end` is one past the last position.
    pub(in crate::classic::generate) fn check_hardest(&self, end: u128) -> Result<()> {
        if let Some(option) = self.recipe.clash_with_hardest() {
            let why = match self.is_asked_as_hardest {
                true => String::new(),
                false => format!(", which SE {BEYOND_THE_LOCAL_SEARCH} or more implies"),
            };
            return Err(Error::Impossible(format!(
                "{option} does not go with hardest{why}; only se, clues, first digit, family and \
                effort do"
            )));
        }
        let ratings = self.recipe.hardest_ratings();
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
        match self.recipe.clue_counts().into_iter().find(|count| !CLUES.contains(count)) {
            Some(count) => Err(Error::GaveUp(format!(
                "one of the hardest puzzles with {count} clues is out of reach; try {} to {} clues",
                CLUES.start(),
                CLUES.end()
            ))),
            None => Ok(()),
        }
    }
}
