//! Where the splits of a run lie in its sequence. All of this is frozen.
//!
//! Each name has a *home*, at which its split starts unless the sequence is too short for that:
//!
//! ```text
//! 0                       1/2         3/4          7/8       1
//! train ................. other names validation .. test ....
//! ```
//!
//! Among the puzzles of 4 x 4, jigsaws and diagonal sudoku, solutions can repeat. There the same line
//! is made of dozens of grids, and each split takes all of them up to the next split.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::stored::wide;
use crate::base::random::Key;
use crate::tasks::sequence::Sequence;

/// Homes lie below this position, so that no reader of JSON rounds an index.
const FURTHEST: u128 = 10u128.pow(15);

/// Every number of difficulties divides this.
const DIFFICULTY_CYCLE: u128 = 60;

/// A split, as a manifest stores it.
#[derive(Serialize, Deserialize)]
pub struct Place {
    pub name: String,
    #[serde(with = "wide")]
    pub count: u128,
    /// The split's first position. Before format version 3 it was not stored.
    #[serde(with = "wide", default)]
    pub start: u128,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dozens: Option<Range<u64>>,
}

/// Places splits that each leave out their first `skip` records. They never overlap, but the last may go
/// past the end of the sequence.
pub fn place(sequence: &Sequence, skip: u128, counts: Vec<(String, u128)>) -> Vec<Place> {
    let mut places = Vec::from_iter(counts.into_iter().map(|(name, count)| Place {
        name,
        count,
        start: skip,
        dozens: None,
    }));
    if places.is_empty() {
        return places;
    }
    let capacity = sequence.capacity();
    if let Some(all) = sequence.maker.dozens().map(u128::from) {
        let each = (capacity / all).max(1);
        let wishes = places
            .iter()
            .map(|it| (home(&it.name, all), skip.saturating_add(it.count).div_ceil(each)));
        let starts = arrange(wishes.collect(), all);
        for (place, start) in places.iter_mut().zip(&starts) {
            let is_lowest = starts.iter().all(|other| start <= other);
            let next = starts.iter().filter(|other| start < other).min();
            let ends = [if is_lowest { 0 } else { *start }, *next.unwrap_or(&all)];
            let [start, end] = ends.map(|dozen| dozen.min(all) as u64);
            place.dozens = Some(start..end);
        }
        return places;
    }
    // Splits take whole families. A home is also where a round of clue counts and difficulties starts,
    // so that a split is as evenly spread as a run from position 0.
    let recipe = sequence.recipe();
    let family = u128::from(recipe.family_size());
    let round = recipe.clue_counts().len().max(1) as u128
        * if recipe.balance { DIFFICULTY_CYCLE } else { 1 };
    let wish = |Place { name, count, .. }: &Place| {
        let home = home(name, capacity.min(FURTHEST) / family);
        (home - home % round, count.saturating_add(skip % family).div_ceil(family))
    };
    let starts = arrange(
        places.iter().map(wish).collect(),
        (capacity / family).saturating_sub(skip / family),
    );
    for (place, start) in places.iter_mut().zip(starts) {
        place.start = start.saturating_mul(family).saturating_add(skip);
    }
    places
}

/// Where a name starts on a line of this length.
fn home(name: &str, length: u128) -> u128 {
    match &*name.to_ascii_lowercase() {
        "train" => 0,
        "validation" => length * 3 / 4,
        "test" => length * 7 / 8,
        other => {
            let draw = u128::from(Key::root(0).child_named(other.as_bytes()).word());
            length / 2 + ((length / 4 * draw) >> u64::BITS)
        }
    }
}

/// The starts of stretches on a line, each given as its home and its length. A stretch leaves its home only
/// to make room: first down the line, and if that is not enough, up.
fn arrange(wishes: Vec<(u128, u128)>, end_of_line: u128) -> Vec<u128> {
    let (mut starts, lengths): (Vec<_>, Vec<_>) = wishes.into_iter().unzip();
    let mut order = Vec::from_iter(0..starts.len());
    order.sort_by_key(|&at| starts[at]);
    let mut limit = end_of_line;
    for &at in order.iter().rev() {
        starts[at] = starts[at].min(limit.saturating_sub(lengths[at]));
        limit = starts[at];
    }
    let mut taken = 0;
    for &at in &order {
        starts[at] = starts[at].max(taken);
        taken = starts[at].saturating_add(lengths[at]);
    }
    starts
}

#[cfg(test)]
#[test]
fn stretches_never_overlap_and_stay_at_home_if_they_can() {
    let mut rng = crate::testing::rng(23);
    let overlap = |a: &Range<u128>, b: &Range<u128>| a.start < b.end && b.start < a.end;
    let are_apart = |all: &[Range<u128>]| {
        (0..all.len()).all(|at| !all[..at].iter().any(|other| overlap(other, &all[at])))
    };
    for _ in 0..5_000 {
        let wishes = Vec::from_iter(
            (0..1 + rng.below(5)).map(|_| (rng.below(100) as u128, 1 + rng.below(40) as u128)),
        );
        let homes = Vec::from_iter(wishes.iter().map(|&(home, length)| home..home + length));
        let starts = arrange(wishes.clone(), 100);
        let placed =
            Vec::from_iter(starts.iter().zip(&wishes).map(|(&start, wish)| start..start + wish.1));
        let fit = |all: &[Range<u128>]| all.iter().all(|stretch| stretch.end <= 100);
        assert!(are_apart(&placed), "{wishes:?}");
        assert_eq!(
            fit(&placed),
            wishes.iter().map(|wish| wish.1).sum::<u128>() <= 100,
            "{wishes:?}"
        );
        assert_eq!(placed == homes, are_apart(&homes) && fit(&homes), "{wishes:?}");
    }
}
