//! A quick guess at the SE of a puzzle that needs long chains.
//!
//! Solve with the techniques of the grades until they are stuck. Then suppose each false candidate
//! in turn, and follow singles and locked candidates. It *survives* if that meets no contradiction.
//! Remove the refuted ones, and solve on: that is one *round*. A hard puzzle has many survivors,
//! has many false candidates left after each round, and has few strong links to make chains of.

use super::Clued;
use crate::board::UNIT_SETS;
use crate::classic::grade::exhaust_ladder;
use crate::classic::pattern::{MarkSet, Marks};
use crate::classic::solve::survivors;

/// What each feature adds to the score, in quarters of a point. A false candidate that is left
/// after a round always adds one.
#[derive(Clone, Copy)]
pub struct Weights {
    /// For each survivor of the first round.
    survivor: i32,
    /// For each candidate that the first round refutes.
    refuted: i32,
    /// For each strong link.
    link: i32,
    rounds: u8,
}

impl Weights {
    pub const DEEP: Self = Self { survivor: 2, refuted: -3, link: -10, rounds: 6 };
    pub const SHALLOW: Self = Self { survivor: 2, refuted: 0, link: -4, rounds: 1 };
}

pub fn hardness(puzzle: &Clued, weights: &Weights) -> i32 {
    /// The score of a puzzle that needs no chain. It is below that of any other.
    const SOLVED: i32 = -1_000;
    let mut marks = Marks::new(&puzzle.cells());
    let truth = Marks::new(&puzzle.solution).filled;
    exhaust_ladder(&mut marks);
    if marks.open == 0 {
        return SOLVED;
    }
    let mut quarters = weights.link * strong_links(&marks);
    for round in 0..weights.rounds {
        let tried = marks.places - truth;
        let surviving = MarkSet(survivors(&(marks.places | marks.filled), &tried));
        if round == 0 {
            quarters +=
                weights.survivor * count(surviving) + weights.refuted * count(tried - surviving);
        }
        marks.remove(tried - surviving);
        exhaust_ladder(&mut marks);
        quarters += count(marks.places - truth);
    }
    quarters.div_euclid(4)
}

/// The cells with two candidates, and the digits with two places in a unit.
fn strong_links(marks: &Marks) -> i32 {
    let [_, two, three, _] = marks.at_least();
    let in_units =
        marks.places.iter().flat_map(|places| UNIT_SETS.iter().map(move |unit| places & unit));
    (two & !three).count_ones() as i32
        + in_units.filter(|places| places.count_ones() == 2).count() as i32
}

pub fn count(set: MarkSet) -> i32 {
    set.iter().map(|places| places.count_ones() as i32).sum()
}
