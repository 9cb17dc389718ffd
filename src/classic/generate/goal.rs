//! What one puzzle must be like, and how a puzzle measures up to that.

use std::ops::RangeInclusive;

use strum::VariantArray;

use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::Cells;
use crate::classic::grade::{Difficulty, Grade};
use crate::classic::rate::{Rated, Se, Technique};

/// The filters as they apply to one position.
#[derive(Clone, Debug)]
pub struct Goal {
    /// `None` asks for a minimal puzzle.
    pub clues: Option<usize>,
    /// Ascending. Empty stands for all.
    pub difficulties: Vec<Difficulty>,
    pub se: Option<RangeInclusive<Se>>,
    /// Ascending. Empty stands for all.
    pub techniques: Vec<Technique>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    TooEasy,
    Met,
    /// Harder than wanted, or between two wanted levels.
    TooHard,
}

impl Goal {
    pub fn needs_steps(&self) -> bool {
        self.se.is_some() || !self.techniques.is_empty()
    }

    /// Each SE that a puzzle could have and still pass every filter, ascending.
    pub fn ratings(&self) -> impl DoubleEndedIterator<Item = Se> {
        let allows = |se: &Se| {
            let wanted = |technique: &&Technique| {
                self.techniques.is_empty() || self.techniques.contains(technique)
            };
            self.se.as_ref().is_none_or(|range| range.contains(se))
                && Technique::VARIANTS
                    .iter()
                    .filter(wanted)
                    .any(|technique| technique.can_rate(*se))
                && (self.difficulties.is_empty()
                    || self
                        .difficulties
                        .iter()
                        .any(|&difficulty| ratings_of(difficulty).contains(se)))
        };
        (0..=Se::HIGHEST_KNOWN.0).map(Se).filter(allows)
    }

    /// The same goal, with each filter narrowed to what the others allow.
    pub fn tightened(&self) -> Self {
        let Some((least, most)) =
            self.ratings().next().zip(self.ratings().next_back()).filter(|_| self.needs_steps())
        else {
            return self.clone();
        };
        let can_be = |difficulty: &Difficulty| {
            (self.difficulties.is_empty() || self.difficulties.contains(difficulty))
                && self.ratings().any(|se| ratings_of(*difficulty).contains(&se))
        };
        let difficulties = Difficulty::VARIANTS.iter().copied().filter(can_be).collect();
        // We may rate a puzzle above the highest SE that the reference knows.
        let most = if most == Se::HIGHEST_KNOWN {
            self.se.as_ref().map_or(Se::MAX, |range| *range.end())
        } else {
            most
        };
        Self { difficulties, se: Some(least..=most), ..self.clone() }
    }

    /// Roughly the SE of the easiest puzzles that meet the goal, or 0 if the goal names no SE or technique.
    pub fn level(&self) -> Se {
        let usual = match self.techniques.first() {
            Some(Technique::DynamicChains) => Se(88),
            Some(Technique::DynamicChainsPlus) => Se(95),
            Some(Technique::NestedChains) => Se(101),
            _ => Se(0),
        };
        let least = self.needs_steps().then(|| self.ratings().next()).flatten();
        least.map_or(Se(0), |least| least.max(usual))
    }

    /// Judges by the difficulty alone, which is quick.
    pub fn judge_grade(&self, cells: &Cells) -> Verdict {
        let Some(&easiest) = self.difficulties.first() else { return Verdict::Met };
        match Grade::of(cells).difficulty() {
            found if found < easiest => Verdict::TooEasy,
            found if self.difficulties.contains(&found) => Verdict::Met,
            _ => Verdict::TooHard,
        }
    }

    /// Judges by SE and technique. Also returns the SE, capped at the highest that is allowed.
    pub fn judge_steps(
        &self,
        cells: &Cells,
        solution: &Cells,
        cancel: &Cancel,
    ) -> Result<(Verdict, Se)> {
        let (least, most) = self.se.clone().map_or((Se(0), Se::MAX), RangeInclusive::into_inner);
        let Some(rated) = Rated::up_to(most, cells, solution, cancel)? else {
            return Ok((Verdict::TooHard, most));
        };
        let verdict = match rated.technique() {
            found if rated.se() < least || found < self.techniques.first().copied() => {
                Verdict::TooEasy
            }
            Some(found) if self.techniques.is_empty() || self.techniques.contains(&found) => {
                Verdict::Met
            }
            _ => Verdict::TooHard,
        };
        Ok((verdict, rated.se()))
    }
}

/// The SE that a puzzle of this difficulty can have. It can be below that of the difficulty's own
/// techniques, because the SE scale has cheaper *direct* forms of some.
fn ratings_of(difficulty: Difficulty) -> RangeInclusive<Se> {
    match difficulty {
        Difficulty::Easy => Se(10)..=Se(23),
        Difficulty::Medium => Se(17)..=Se(28),
        Difficulty::Hard => Se(20)..=Se(54),
        Difficulty::Expert => Se(32)..=Se(54),
        Difficulty::Extreme => Se(45)..=Se::HIGHEST_KNOWN,
    }
}
