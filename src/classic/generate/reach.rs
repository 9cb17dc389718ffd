//! Requests that cannot be met: those that are refused at once, and those that are given up.

use std::ops::Range;

use super::goal::Goal;
use super::search::{SPARSE_CLUES, changes_the_grid};
use super::{ClassicPuzzles, Solutions, Symmetry};
use crate::base::error::{Error, Result};
use crate::board::check_end;
use crate::classic::grade::Difficulty;
use crate::classic::rate::Se;

/// At any size, a puzzle with at most this many blanks always has a unit with only one blank, and so is easy.
pub const BLANKS_OF_EASY: usize = 5;
const ALWAYS_EASY: usize = 81 - BLANKS_OF_EASY;

/// A full house can start only in a unit with one blank, so 21 blanks are the most that it fills.
const FEWEST_FOR_FULL_HOUSES: usize = 60;

/// If a search fails with fewer clues than these, more clues would help. Otherwise fewer would.
const MIDDLE: usize = 30;
const MIDDLE_OF_THE_HARDEST: usize = 26;

impl ClassicPuzzles {
    /// Refuses a run if any of its positions would be refused.
    pub(crate) fn check_reach(&self, positions: Range<u128>) -> Result<()> {
        self.goals(positions.clone()).try_for_each(|goal| self.check_goal(&goal, positions.end))
    }

    /// Each goal that these positions could have, some more than once.
    pub(super) fn goals(&self, positions: Range<u128>) -> impl Iterator<Item = Goal> {
        // This many consecutive positions include every number of clues.
        positions.take(2 * self.recipe.clue_counts().len() + 1).flat_map(|position| {
            let goal = self.goal(position as u64);
            let balanced = self.balanced().into_iter().filter(|_| self.recipe.balance);
            let with = |difficulty| Goal { difficulties: vec![difficulty], ..goal.clone() };
            Vec::from_iter([goal.clone()].into_iter().chain(balanced.map(with)))
        })
    }

    /// `end` is one past the last position that may have this goal.
    pub(super) fn check_goal(&self, goal: &Goal, end: u128) -> Result<()> {
        if self.recipe.hardest {
            return self.check_hardest(end);
        }
        if let Some(cause) = self.contradiction(goal) {
            return Err(Error::Impossible(cause));
        }
        if self.recipe.solutions == Solutions::One && changes_the_grid(goal, &self.orbits) {
            self.check_room(end, self.grids.round_length())?;
        }
        self.out_of_reach(goal).map_or(Ok(()), |cause| Err(Error::GaveUp(cause)))
    }

    pub(super) fn check_room(&self, end: u128, capacity: u128) -> Result<()> {
        check_end(end, capacity, "puzzles")
            .map_err(|cause| Error::Impossible(format!("{cause}; use another seed for more")))
    }

    fn contradiction(&self, goal: &Goal) -> Option<String> {
        let clues = goal.clues.unwrap_or(0);
        let is_filtered = goal.needs_steps() || !goal.difficulties.is_empty();
        Some(match self.recipe.solutions {
            _ if self.recipe.family.is_some() => {
                "only the hardest puzzles come in families; add hardest".into()
            }
            Solutions::None | Solutions::Many if is_filtered => {
                "only a puzzle with one solution has a difficulty, a rating or a technique".into()
            }
            Solutions::None if clues > 79 => {
                "a puzzle with over 79 clues that do not clash always has a solution".into()
            }
            Solutions::Many if clues > 77 => "over 77 clues cannot have several solutions".into(),
            Solutions::None | Solutions::Many => return None,
            Solutions::One if goal.needs_steps() && goal.ratings().next().is_none() => format!(
                "no known puzzle has {}; see the table of ratings in docs/rating.md",
                wanted(goal).join(" and ")
            ),
            Solutions::One => return None,
        })
    }

    fn out_of_reach(&self, goal: &Goal) -> Option<String> {
        let clues = goal.clues;
        let is_easy = || {
            goal.tightened().difficulties.first().is_none_or(|&easiest| easiest == Difficulty::Easy)
        };
        let is_symmetric = self.recipe.symmetry != Symmetry::None;
        let advice = match clues {
            _ if self.recipe.solutions != Solutions::One => return None,
            Some(..SPARSE_CLUES) => {
                "try 18 clues or more, or take Gordon Royle's list of those with 17"
            }
            Some(SPARSE_CLUES) if is_symmetric => "try more clues, or no symmetry",
            Some(ALWAYS_EASY..) if !is_easy() => "try fewer clues, or more difficulties",
            None | Some(..FEWEST_FOR_FULL_HOUSES)
                if goal.needs_steps() && goal.ratings().eq([Se(10)]) =>
            {
                "try 65 clues or more, or a rating of 1.2"
            }
            _ => return None,
        };
        Some(format!("a puzzle with {} is out of reach; {advice}", self.describe(goal)))
    }

    pub(super) fn give_up(&self, position: u64, goal: &Goal) -> Error {
        let middle = if self.recipe.hardest { MIDDLE_OF_THE_HARDEST } else { MIDDLE };
        let advice = [
            Some("more effort"),
            goal.clues.map(|count| if count < middle { "more clues" } else { "fewer clues" }),
            goal.difficulties.first().map(|_| "more difficulties"),
            self.recipe.se.as_ref().map(|_| "a wider range of ratings"),
            goal.techniques.first().map(|_| "more techniques"),
            (self.recipe.symmetry != Symmetry::None).then_some("no symmetry"),
        ];
        Error::GaveUp(format!(
            "found no puzzle with {} at position {position}, with seed {} and an effort of {}; try {}",
            self.describe(goal),
            self.recipe.seed,
            self.recipe.effort,
            Vec::from_iter(advice.into_iter().flatten()).join(", or "),
        ))
    }

    fn describe(&self, goal: &Goal) -> String {
        let mut all = wanted(goal);
        all.extend(
            (self.recipe.symmetry != Symmetry::None)
                .then(|| format!("{} symmetry", self.recipe.symmetry)),
        );
        match self.recipe.solutions {
            Solutions::None => all.push("no solution".into()),
            Solutions::Many => all.push("several solutions".into()),
            Solutions::One => all.extend(all.is_empty().then(|| "one solution".into())),
        }
        all.join(" and ")
    }
}

fn wanted(goal: &Goal) -> Vec<String> {
    fn any(what: &str, items: &[impl ToString]) -> Option<String> {
        let names = Vec::from_iter(items.iter().map(ToString::to_string));
        (!names.is_empty()).then(|| format!("{what} {}", names.join(" or ")))
    }
    let se = goal.se.clone().map(|range| match range.into_inner() {
        (least, Se::MAX) => format!("SE {least} or more"),
        (least, most) if least == most => format!("SE {least}"),
        (least, most) => format!("SE {least} to {most}"),
    });
    let clues = goal.clues.map(|count| format!("{count} clues"));
    let lists = [any("difficulty", &goal.difficulties), any("technique", &goal.techniques)];
    [clues, se].into_iter().chain(lists).flatten().collect()
}
