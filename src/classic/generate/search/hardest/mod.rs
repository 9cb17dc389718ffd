//! The search for puzzles of SE 10 and more.
//!
//! ```text
//! plant    build a puzzle round a pattern in a fresh grid                 `tridagon`
//! weigh    find its depth, a guess at its SE, and put it in the pool      `trials`
//! expand   take the best of the pool, and try every swap of a clue        `pool`
//! ```
//!
//! Each of these steps is a [`Probe`], which needs nothing but its own input, so several threads can serve
//! one search. A puzzle whose depth suits the [`Aim`] is a candidate. The caller rates the candidates, and no
//! rating steers the search.

mod pool;
mod probe;
mod trials;
mod tridagon;

pub use pool::{LAG, Pool};
pub use probe::{Finding, Probe, Weighed};

use std::ops::RangeInclusive;

use super::Clued;
use crate::classic::rate::Se;

/// The ratings that it is asked for. It has been seen to reach 11.5.
pub const RATINGS: RangeInclusive<Se> = Se(100)..=Se(117);

/// The numbers of clues that the search reaches within about a minute.
pub const CLUES: RangeInclusive<usize> = 22..=29;

/// For each SE from 10.0 on, in tenths: the depth below which a puzzle is seldom that hard. The last entry
/// also holds for every higher SE.
const LEAST_DEPTHS: [i32; 15] = [0, 0, 0, 10, 25, 48, 80, 115, 140, 160, 175, 220, 250, 260, 310];

/// Likewise, a puzzle with more depth is seldom that easy. Past the last, any may be.
const MOST_DEPTHS: [i32; 7] = [35, 45, 60, 65, 80, 150, 220];

/// What a score loses for each clue too many or too few.
const COST_OF_A_CLUE: i32 = 20;

/// What a search steers towards.
#[derive(Clone, Copy)]
pub struct Aim {
    least_depth: i32,
    most_depth: i32,
    clues: Option<usize>,
}

impl Aim {
    pub fn new(ratings: &RangeInclusive<Se>, clues: Option<usize>) -> Self {
        let tenths = |se: &Se| usize::from(se.0.saturating_sub(RATINGS.start().0));
        Self {
            least_depth: LEAST_DEPTHS[tenths(ratings.start()).min(LEAST_DEPTHS.len() - 1)],
            most_depth: MOST_DEPTHS.get(tenths(ratings.end())).copied().unwrap_or(i32::MAX),
            clues,
        }
    }

    fn clue_cost(&self, puzzle: &Clued) -> i32 {
        self.clues.map_or(0, |wanted| COST_OF_A_CLUE * puzzle.count().abs_diff(wanted) as i32)
    }
}
