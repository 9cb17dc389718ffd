//! Annealing: always move to a better puzzle, and sometimes to a worse one.

use super::hardness::{Weights, hardness};
use super::{Clued, DRIFTING, Search};
use crate::base::error::Result;
use crate::base::random::Rng;
use crate::classic::generate::goal::{Goal, Verdict};
use crate::classic::rate::Se;

/// A way from one minimal puzzle to others like it.
pub trait Moves {
    /// What one proposal takes of the bound.
    const WORK: u64;

    fn propose(&mut self, rng: &mut Rng) -> Option<Clued>;
    fn accept(&mut self, puzzle: Clued);
}

#[derive(Clone, Copy)]
pub struct Schedule {
    /// After this many proposals, a fresh start is the better bet.
    moves: u32,
    /// The chance, in hundredths, of moving to a puzzle that is one more point worse.
    heat: usize,
    /// The points that each clue too many costs.
    clue_cost: i32,
    /// How to score hardness, and the score from which a puzzle is worth rating. Easier levels
    /// have none, since every puzzle can be rated.
    steering: Option<(Weights, i32)>,
}

impl Schedule {
    pub fn new(goal: &Goal) -> Self {
        let level = goal.level();
        let above = |start: Se| u32::from(level.0 - start.0);
        let (moves, heat, weights, aim) = if level >= DRIFTING {
            (200_000, 91, Weights::DEEP, 35 + 12 * above(DRIFTING) as i32)
        } else if level >= Se(90) {
            (600 + 300 * above(Se(90)), 75, Weights::SHALLOW, 13 * above(Se(90)) as i32)
        } else if level >= Se(82) {
            (300, 75, Weights::SHALLOW, -10)
        } else {
            return Self { moves: 3_000, heat: 1, clue_cost: 1, steering: None };
        };
        // Getting below the usual 24 clues takes moves of its own.
        let moves = if goal.clues.is_some_and(|it| it < 24) { moves.max(5_000) } else { moves };
        Self { moves, heat, clue_cost: 30, steering: Some((weights, aim)) }
    }
}

impl Search<'_> {
    pub(super) fn anneal<M: Moves>(
        &mut self,
        moves: &mut M,
        schedule: Schedule,
    ) -> Result<Option<Clued>> {
        let Schedule { heat, clue_cost, mut steering, .. } = schedule;
        let mut energy = i32::MAX;
        for _ in 0..schedule.moves {
            if !self.spend(M::WORK)? {
                break;
            }
            let Some(puzzle) = moves.propose(&mut self.rng) else { continue };
            let slack = (0..).take_while(|_| self.rng.below(100) < heat).count();
            let limit = energy.saturating_add(slack as i32);

            let excess = puzzle.count().saturating_sub(self.goal.clues.unwrap_or(81));
            let mut own = clue_cost * excess as i32;
            let mut is_promising = excess == 0;
            if let Some((weights, aim)) = &mut steering {
                self.spend(3)?;
                let score = hardness(&puzzle, weights);
                // Hardness past the aim must not pay for clues that are too many.
                own -= if is_promising { score } else { score.min(*aim) };
                is_promising &= score >= *aim && own <= limit;
                // If this one falls short, the next must look harder.
                *aim += if is_promising { 3 } else { 0 };
            }
            if is_promising {
                let verdict = self.judge(&puzzle)?;
                let found = self.pad(puzzle, verdict)?;
                if found.is_some() || (steering.is_some() && verdict == Verdict::TooHard) {
                    return Ok(found);
                }
            }
            if own <= limit {
                moves.accept(puzzle);
                energy = own;
            }
        }
        Ok(None)
    }
}
