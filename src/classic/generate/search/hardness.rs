//! A quick guess at how hard a puzzle is, for those that need long chains.
//!
//! Where the ladder of grades sticks, each false candidate is tried with singles and locked
//! candidates. It *survives* if that leads to no contradiction. The others are removed, and the
//! ladder goes on, which makes one *round*.

use super::Clued;
use crate::board::UNIT_SETS;
use crate::classic::grade::exhaust_ladder;
use crate::classic::pattern::{MarkSet, Marks};
use crate::classic::solve::survivors;

/// In quarters of a point. A false candidate that is left after a round adds one.
#[derive(Clone, Copy)]
pub struct Weights {
    /// For each survivor of the first round.
    survivor: i32,
    /// For each that does not survive it.
    refuted: i32,
    /// For each strong link, of which chains are made.
    link: i32,
    rounds: u8,
}

impl Weights {
    pub const DEEP: Self = Self { survivor: 2, refuted: -3, link: -10, rounds: 6 };
    pub const SHALLOW: Self = Self { survivor: 2, refuted: 0, link: -4, rounds: 1 };
}

pub fn hardness(puzzle: &Clued, weights: &Weights) -> i32 {
    /// Below any puzzle that the ladder cannot solve.
    const SOLVED: i32 = -1_000;
    let (mut marks, truth) = (Marks::new(&puzzle.cells()), Marks::new(&puzzle.solution).filled);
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
    (two & !three).count_ones() as i32 + in_units.filter(|it| it.count_ones() == 2).count() as i32
}

fn count(set: MarkSet) -> i32 {
    set.iter().map(|places| places.count_ones() as i32).sum()
}
