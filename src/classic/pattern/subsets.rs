//! Naked subsets, hidden subsets and fish.
//!
//! All three are one pigeonhole argument. Nine *items* each need one of nine *holes*. If `N`
//! items can use only `N` holes between them, no other item can have those holes.

use std::array::from_fn;

use super::{Marks, OnPattern, Pattern, Side};
use crate::base::bits::{self, size};
use crate::board::{CellSet, UNIT_SETS, UNITS, spot_of};

/// `N` cells of a unit have only `N` candidates between them. Its other cells lose those.
pub fn naked<const N: usize>(marks: &Marks, found: OnPattern<'_>) -> bool {
    let all = marks.candidates();
    units_with(2 * N, marks.open).any(|unit| {
        let candidates = from_fn(|place| all[spot_of(UNITS[unit][place].into())]);
        pigeonhole::<N>(candidates, &mut |places, digits| {
            found(Pattern { digits, base: cells_of(unit, places), cover: Side::Units(1 << unit) })
        })
    })
}

/// `N` digits have only `N` places in a unit. Those cells lose their other candidates.
pub fn hidden<const N: usize>(marks: &Marks, found: OnPattern<'_>) -> bool {
    hidden_in::<N>(units_with(2 * N + 1, marks.open), marks, found)
}

/// [`hidden`], for when naked subsets have not been looked for.
pub fn hidden_anywhere<const N: usize>(marks: &Marks, found: OnPattern<'_>) -> bool {
    hidden_in::<N>(units_with(N + 1, marks.open), marks, found)
}

fn hidden_in<const N: usize>(
    mut units: impl Iterator<Item = usize>,
    marks: &Marks,
    found: OnPattern<'_>,
) -> bool {
    units.any(|unit| {
        pigeonhole::<N>(from_fn(|digit| marks.places_in(digit, unit)), &mut |digits, places| {
            found(Pattern { digits, base: Side::Units(1 << unit), cover: cells_of(unit, places) })
        })
    })
}

/// In `N` rows a digit fits only `N` columns, so other rows lose it in those columns; or the
/// same with rows and columns swapped. Sizes 2, 3 and 4 are X-wing, swordfish and jellyfish.
pub fn fish<const N: usize>(marks: &Marks, found: OnPattern<'_>) -> bool {
    (0..9).any(|digit| {
        // The other lines of a fish make one the other way round, as with `units_with`.
        let lines = 9 - marks.filled[digit].count_ones() as usize;
        [0, 9].into_iter().take((lines + 1).saturating_sub(2 * N)).any(|first| {
            let places = from_fn(|line| marks.places_in(digit, first + line));
            pigeonhole::<N>(places, &mut |lines, crossing| {
                let base = Side::Units(u32::from(lines) << first);
                let cover = Side::Units(u32::from(crossing) << (9 - first));
                found(Pattern { digits: 1 << digit, base, cover })
            })
        })
    })
}

/// The units with at least this many open cells. In a unit with fewer, the cells outside a
/// subset form one of the other kind that counts as easier, and has been used.
fn units_with(least: usize, open: CellSet) -> impl Iterator<Item = usize> {
    (0..27).filter(move |&unit| (open & UNIT_SETS[unit]).count_ones() as usize >= least)
}

fn cells_of(unit: usize, places: u16) -> Side {
    Side::Cells(bits::ones(places).map(|place| 1 << spot_of(UNITS[unit][place].into())).sum())
}

/// Calls `found(items, holes)` for each subset that rules something out, until it returns true.
fn pigeonhole<const N: usize>(holes: [u16; 9], found: &mut dyn FnMut(u16, u16) -> bool) -> bool {
    let small = (0..9)
        .fold(0, |small, item| small | u16::from((2..=N).contains(&size(holes[item]))) << item);
    size(small) >= N && extend::<N>(&holes, small, 0, 0, found)
}

/// Adds some of the `items` to those `chosen`, which have the holes `taken`.
fn extend<const N: usize>(
    holes: &[u16; 9],
    items: u16,
    chosen: u16,
    taken: u16,
    found: &mut dyn FnMut(u16, u16) -> bool,
) -> bool {
    if size(chosen) == N {
        let is_useful = holes.iter().any(|&other| other & taken != 0 && other & !taken != 0);
        return is_useful && found(chosen, taken);
    }
    size(chosen | items) >= N
        && bits::ones(items).filter(|&item| size(taken | holes[item]) <= N).any(|item| {
            let later = bits::above(items.into(), item) as u16;
            extend::<N>(holes, later, chosen | 1 << item, taken | holes[item], found)
        })
}
