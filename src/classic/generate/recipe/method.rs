//! The default method, which for puzzles is the quickest for their filters.
//!
//! The thresholds lie where the other method becomes about twice as fast. They are frozen, since each
//! method gives other puzzles.

use std::ops::RangeInclusive;

use super::Recipe;
use crate::classic::generate::search::hardest::{CLUES, RATINGS};
use crate::classic::generate::{Solutions, Symmetry};
use crate::classic::grade::Difficulty;
use crate::classic::rate::Se;

/// Fresh attempts seldom get down to this many clues. A difficulty filter raises this limit by one, and a
/// symmetry by two.
const FEW_CLUES: usize = 22;

/// From this many clues on, fresh attempts are nearly always easy.
const MANY_CLUES: usize = 34;

/// From this SE on, the local search is slower than the search for the hardest puzzles, provided that
/// the range reaches [`USUAL_HARDEST`].
const SLOW_TO_SEARCH: Se = Se(93);
const USUAL_HARDEST: Se = Se(102);

/// From this SE on, only the search for the hardest puzzles is tried.
pub const BEYOND_THE_LOCAL_SEARCH: Se = Se(111);

impl Recipe {
    /// Settles `uniform`, `hardest` and `search`. Each is left out where it means nothing.
    pub(super) fn choose_method(&mut self) {
        if self.has_grids() {
            self.uniform.get_or_insert(!self.size.is_classic());
            self.search = None;
            return;
        }
        self.uniform = None;
        if self.variant.is_some() {
            self.search = self.search.filter(|&search| search);
            return;
        }
        self.hardest |= self.se.as_ref().is_some_and(|se| *se.start() >= BEYOND_THE_LOCAL_SEARCH);
        if !self.hardest && self.search.is_none() && self.is_quickest_as_hardest() {
            self.hardest = true;
            self.difficulty.clear();
        }
        if self.hardest {
            // `search: true` stays, so that it is refused.
            self.search = self.search.filter(|&search| search);
            self.se = Some(self.hardest_ratings()).filter(|se| *se != (*RATINGS.start()..=Se::MAX));
        } else if self.size.is_classic() && self.solutions == Solutions::One {
            // Fresh attempts never aim at an SE or a technique.
            let must_search = self.se.is_some() || !self.technique.is_empty();
            let search = self.search.unwrap_or_else(|| self.is_quickest_by_search());
            self.search = Some(must_search || search);
        } else {
            self.search = None;
        }
    }

    /// The ratings that the hardest puzzles may have. It is empty if `se` allows none of them.
    pub(in crate::classic::generate) fn hardest_ratings(&self) -> RangeInclusive<Se> {
        let (least, most) = self.se.clone().map_or((Se(0), Se::MAX), RangeInclusive::into_inner);
        least.max(*RATINGS.start())..=most
    }

    /// The first option that the search for the hardest puzzles cannot follow.
    pub(in crate::classic::generate) fn clash_with_hardest(&self) -> Option<&'static str> {
        let mut names = self.filters().into_iter().map(|(name, _)| name);
        names.find(|name| !["hardest", "se", "clues", "family"].contains(name))
    }

    fn is_quickest_as_hardest(&self) -> bool {
        let is_slow = |se: &RangeInclusive<Se>| {
            se.start() >= RATINGS.start()
                || (*se.start() >= SLOW_TO_SEARCH && *se.end() >= USUAL_HARDEST)
        };
        // All of the hardest puzzles are extreme.
        let allows_extreme = self.difficulty.last().is_none_or(|&it| it == Difficulty::Extreme);
        self.se.as_ref().is_some_and(is_slow)
            && allows_extreme
            && Self { difficulty: vec![], ..self.clone() }.clash_with_hardest().is_none()
            && self.clue_counts().iter().all(|count| CLUES.contains(count))
    }

    fn is_quickest_by_search(&self) -> bool {
        let counts = self.clue_counts();
        let Some((&fewest, &most)) = counts.first().zip(counts.last()) else { return false };
        let has_difficulty = self.balance || !self.difficulty.is_empty();
        let few = FEW_CLUES
            + usize::from(has_difficulty)
            + 2 * usize::from(self.symmetry != Symmetry::None);
        let some_cannot_be_easy = match self.balance {
            true => self.difficulty != [Difficulty::Easy],
            false => has_difficulty && !self.difficulty.contains(&Difficulty::Easy),
        };
        fewest <= few || (some_cannot_be_easy && most >= MANY_CLUES)
    }
}
