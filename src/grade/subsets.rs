//! Naked subsets, hidden subsets and fish.
//!
//! All three are one pigeonhole argument. Nine *items* each need one of nine *holes*. If `N`
//! items can use only `N` holes between them, no other item can have those holes.

use std::array::from_fn;

use super::marks::Marks;
use crate::bits;
use crate::board::{CellSet, UNIT_SETS, UNITS, spot_of};

/// `N` cells of a unit have only `N` candidates between them. Its other cells lose those.
pub fn naked<const N: usize>(marks: &mut Marks) -> bool {
    let all = marks.candidates();
    units_with(2 * N, marks.open).any(|unit| {
        let candidates = UNITS[unit].map(|cell| all[spot_of(cell.into())]);
        pigeonhole::<N>(candidates, |place, digit| remove(marks, digit, unit, place))
    })
}

/// `N` digits have only `N` places in a unit. Those cells lose their other candidates.
pub fn hidden<const N: usize>(marks: &mut Marks) -> bool {
    units_with(2 * N + 1, marks.open).any(|unit| {
        let places = from_fn(|digit| marks.places_in(digit, unit));
        pigeonhole::<N>(places, |digit, place| remove(marks, digit, unit, place))
    })
}

/// In `N` rows a digit fits only `N` columns, so other rows lose it in those columns; or the
/// same with rows and columns swapped. Sizes 2, 3 and 4 are X-wing, swordfish and jellyfish.
pub fn fish<const N: usize>(marks: &mut Marks) -> bool {
    (0..9).any(|digit| {
        // The other lines of a fish make one the other way round, as with `units_with`.
        let lines = 9 - marks.filled[digit].count_ones() as usize;
        [0, 9].into_iter().take((lines + 1).saturating_sub(2 * N)).any(|first| {
            let places = from_fn(|line| marks.places_in(digit, first + line));
            pigeonhole::<N>(places, |line, place| remove(marks, digit, first + line, place))
        })
    })
}

/// The units with at least this many open cells. In a unit with fewer, the cells outside a
/// subset form one of the other kind that stands lower on the ladder, and has been used.
fn units_with(least: usize, open: CellSet) -> impl Iterator<Item = usize> {
    (0..27).filter(move |&unit| (open & UNIT_SETS[unit]).count_ones() as usize >= least)
}

fn remove(marks: &mut Marks, digit: usize, unit: usize, place: usize) {
    marks.remove(digit, 1 << spot_of(UNITS[unit][place].into()));
}

/// Finds a subset that rules something out, and calls `rule_out(item, hole)` for all of that.
fn pigeonhole<const N: usize>(holes: [u16; 9], mut rule_out: impl FnMut(usize, usize)) -> bool {
    let small = (0..9).fold(0, |small, item| {
        small | u16::from(holes[item] != 0 && size(holes[item]) <= N) << item
    });
    let Some(taken) = useful_subset::<N>(&holes, small, N, 0) else {
        return false;
    };
    for item in (0..9).filter(|&item| holes[item] & !taken != 0) {
        bits::ones(holes[item] & taken).for_each(|hole| rule_out(item, hole));
    }
    true
}

/// Adds `missing` of the `items` to a subset that has the holes `taken`. Returns its holes.
fn useful_subset<const N: usize>(
    holes: &[u16; 9],
    items: u16,
    missing: usize,
    taken: u16,
) -> Option<u16> {
    if missing == 0 {
        return holes
            .iter()
            .any(|&other| other & taken != 0 && other & !taken != 0)
            .then_some(taken);
    }
    if size(items) < missing {
        return None;
    }
    bits::ones(items).filter(|&item| size(taken | holes[item]) <= N).find_map(|item| {
        let later = bits::above(items.into(), item) as u16;
        useful_subset::<N>(holes, later, missing - 1, taken | holes[item])
    })
}

/// By table, since the baseline instruction set cannot count bits.
fn size(set: u16) -> usize {
    const SIZES: [u8; 512] = {
        let (mut sizes, mut set) = ([0; 512], 0);
        while set < 512 {
            sizes[set] = set.count_ones() as u8;
            set += 1;
        }
        sizes
    };
    SIZES[usize::from(set & 511)].into()
}
