//! Naked subsets, hidden subsets and fish.
//!
//! Naked subsets, hidden subsets and fish all rest on one pigeonhole argument. Nine *items* each need one of
//! nine *holes*. If `N` items can use only `N` holes between them, no other item can have those holes.

use std::array::from_fn;

use super::groups::UNIT_LANES;
use super::{OnPattern, Pattern, Position, Side};
use crate::base::bits::{self, size};
use crate::board::{CellSet, UNIT_SETS, UNITS, spot_of};

/// For each item, its holes in each of up to 32 *lanes*. A lane is one unit, or one digit's lines.
type Lanes = [[u16; UNIT_LANES]; 9];

/// `N` cells of a unit have only `N` candidates between them. The other cells of the unit lose those
/// candidates.
pub fn naked<const N: usize>(position: &Position, found: OnPattern<'_>) -> bool {
    let mut candidates = Lanes::default();
    for (unit, cells) in UNITS.iter().enumerate() {
        for (place, &cell) in cells.iter().enumerate() {
            candidates[place][unit] = position.groups.cells()[spot_of(cell.into())];
        }
    }
    let is_wanted = |unit| has_open(2 * N, unit, position.marks.open);
    in_lanes::<N>(&candidates, is_wanted, |unit, places, digits| {
        found(Pattern { digits, base: cells_of(unit, places), cover: Side::Units(1 << unit) })
    })
}

/// `N` digits have only `N` places in a unit. Those cells lose their other candidates.
pub fn hidden<const N: usize>(position: &Position, found: OnPattern<'_>) -> bool {
    hidden_in::<N>(2 * N + 1, position, found)
}

/// [`hidden`], for when naked subsets have not been looked for.
pub fn hidden_anywhere<const N: usize>(position: &Position, found: OnPattern<'_>) -> bool {
    hidden_in::<N>(N + 1, position, found)
}

fn hidden_in<const N: usize>(least_open: usize, position: &Position, found: OnPattern<'_>) -> bool {
    let is_wanted = |unit| has_open(least_open, unit, position.marks.open);
    in_lanes::<N>(position.groups.units(), is_wanted, |unit, digits, places| {
        found(Pattern { digits, base: Side::Units(1 << unit), cover: cells_of(unit, places) })
    })
}

/// In `N` rows a digit fits only `N` columns, so other rows lose it in those columns; or the
/// same with rows and columns swapped. Sizes 2, 3 and 4 are X-wing, swordfish and jellyfish.
pub fn fish<const N: usize>(position: &Position, found: OnPattern<'_>) -> bool {
    // Each digit has a lane for its rows, and then one for its columns.
    let mut places = Lanes::default();
    for (digit, units) in position.groups.units().iter().enumerate() {
        for (line, places) in places.iter_mut().enumerate() {
            places[2 * digit] = units[line];
            places[2 * digit + 1] = units[9 + line];
        }
    }
    // The other lines of a fish make one the other way round, as with `has_open`.
    let is_wanted =
        |lane: usize| 9 - position.marks.filled[lane / 2].count_ones() as usize >= 2 * N + lane % 2;
    in_lanes::<N>(&places, is_wanted, |lane, lines, crossing| {
        let first = 9 * (lane % 2);
        let base = Side::Units(u32::from(lines) << first);
        let cover = Side::Units(u32::from(crossing) << (9 - first));
        found(Pattern { digits: 1 << (lane / 2), base, cover })
    })
}

/// Whether a unit has at least this many open cells. In one with fewer, the cells outside a
/// subset form one of the other kind that counts as easier, and has been used.
fn has_open(least: usize, unit: usize, open: CellSet) -> bool {
    (open & UNIT_SETS[unit]).count_ones() as usize >= least
}

fn cells_of(unit: usize, places: u16) -> Side {
    Side::Cells(bits::ones(places).map(|place| 1 << spot_of(UNITS[unit][place].into())).sum())
}

/// Calls `found(lane, items, holes)` for each subset that rules something out, until it returns true.
#[inline(always)]
fn in_lanes<const N: usize>(
    lanes: &Lanes,
    is_wanted: impl Fn(usize) -> bool,
    mut found: impl FnMut(usize, u16, u16) -> bool,
) -> bool {
    let suspects = suspects::<N>(lanes);
    (0..UNIT_LANES).filter(|&lane| size(suspects[lane]) >= N && is_wanted(lane)).any(|lane| {
        let holes = from_fn(|item| lanes[item][lane]);
        extend::<N>(&holes, suspects[lane], 0, 0, &mut |items, holes| found(lane, items, holes))
    })
}

/// For each lane, the items that could be in a subset: those with from 2 to `N` holes. Every loop
/// over the lanes becomes vector code.
fn suspects<const N: usize>(lanes: &Lanes) -> [u16; UNIT_LANES] {
    let without_first = |holes: u16| holes & holes.wrapping_sub(1);
    let mut suspects = [0; UNIT_LANES];
    for (item, holes) in lanes.iter().enumerate() {
        for (suspects, &holes) in suspects.iter_mut().zip(holes) {
            let beyond = (0..N).fold(holes, |rest, _| without_first(rest));
            *suspects |= u16::from((without_first(holes) != 0) & (beyond == 0)) << item;
        }
    }
    if N == 2 {
        suspects.iter_mut().zip(twins(lanes)).for_each(|(suspects, twins)| *suspects &= twins);
    }
    suspects
}

/// For each lane, the items that have the same holes as another, and share one with a third.
fn twins(lanes: &Lanes) -> [u16; UNIT_LANES] {
    let [mut once, mut twice, mut thrice] = [[0; UNIT_LANES]; 3];
    for holes in lanes {
        for lane in 0..UNIT_LANES {
            thrice[lane] |= twice[lane] & holes[lane];
            twice[lane] |= once[lane] & holes[lane];
            once[lane] |= holes[lane];
        }
    }
    let mut twins = [0; UNIT_LANES];
    for (item, holes) in lanes.iter().enumerate() {
        for (other, theirs) in lanes[..item].iter().enumerate() {
            for lane in 0..UNIT_LANES {
                let is_twin = (holes[lane] == theirs[lane]) & (holes[lane] & thrice[lane] != 0);
                twins[lane] |= if is_twin { 1 << item | 1 << other } else { 0 };
            }
        }
    }
    twins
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
