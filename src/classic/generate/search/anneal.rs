//! Annealing: always move to a better puzzle, and sometimes to a worse one.
//!
//! Lower *energy* is better. Each clue beyond the goal's number raises the energy, and hardness lowers it.

use super::hardness::{Weights, hardness};
use super::{Clued, LocalSearch, NEEDS_OTHER_GRIDS};
use crate::base::error::Result;
use crate::base::random::Rng;
use crate::classic::generate::goal::{Goal, Verdict};
use crate::classic::rate::Se;

/// A way to get from one minimal puzzle to similar ones.
pub trait Moves {
    /// The work that one proposal counts for.
    const WORK: u64;

    /// A neighbour of the current puzzle, unless this try finds none.
    fn propose(&mut self, rng: &mut Rng) -> Option<Clued>;

    /// Makes this the current puzzle.
    fn accept(&mut self, puzzle: Clued);
}

#[derive(Clone, Copy)]
pub struct Schedule {
    /// After this many proposals, a fresh start is the better bet.
    moves: u32,
    /// A move that is n points worse is accepted with a chance of (heat / 100)^n.
    heat: usize,
    /// The energy of each surplus clue.
    clue_cost: i32,
    /// How to score hardness, and the *aim*: the least score at which a puzzle is worth rating.
    /// For easier goals this is `None`, because rating every puzzle is cheap enough.
    steering: Option<(Weights, i32)>,
}

impl Schedule {
    pub fn new(goal: &Goal) -> Self {
        let level = goal.level();
        let tenths_above = |start: Se| u32::from(level.0 - start.0);
        let (moves, heat, weights, aim) = if level >= NEEDS_OTHER_GRIDS {
            (200_000, 91, Weights::DEEP, 35 + 12 * tenths_above(NEEDS_OTHER_GRIDS) as i32)
        } else if level >= Se(90) {
            (
                600 + 300 * tenths_above(Se(90)),
                75,
                Weights::SHALLOW,
                13 * tenths_above(Se(90)) as i32,
            )
        } else if level >= Se(82) {
            (300, 75, Weights::SHALLOW, -10)
        } else {
            return Self { moves: 3_000, heat: 1, clue_cost: 1, steering: None };
        };
        // A minimal puzzle usually has 24 clues, and getting below that takes more moves.
        let moves =
            if goal.clues.is_some_and(|clues| clues < 24) { moves.max(5_000) } else { moves };
        Self { moves, heat, clue_cost: 30, steering: Some((weights, aim)) }
    }
}

impl LocalSearch<'_> {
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
            // The most energy that this proposal may have and be accepted.
            let slack = (0..).take_while(|_| self.rng.below(100) < heat).count();
            let limit = energy.saturating_add(slack as i32);

            let surplus = puzzle.count().saturating_sub(self.goal.clues.unwrap_or(81));
            let mut new_energy = clue_cost * surplus as i32;
            let mut is_promising = surplus == 0;
            if let Some((weights, aim)) = &mut steering {
                self.spend(3)?;
                let score = hardness(&puzzle, weights);
                // While there are surplus clues, hardness counts only up to the aim. Otherwise the search
                // would keep the clues, and go on making the puzzle harder.
                new_energy -= if is_promising { score } else { score.min(*aim) };
                is_promising &= score >= *aim && new_energy <= limit;
                // Should its true rating fall short, the next puzzle must score higher to be rated.
                *aim += if is_promising { 3 } else { 0 };
            }
            if is_promising {
                let verdict = self.judge(&puzzle)?;
                let found = self.pad(puzzle, verdict)?;
                if found.is_some() || (steering.is_some() && verdict == Verdict::TooHard) {
                    return Ok(found);
                }
            }
            if new_energy <= limit {
                moves.accept(puzzle);
                energy = new_energy;
            }
        }
        Ok(None)
    }
}
