//! Aligned exclusion: try every way to fill two or three cells. A way fails if it puts one
//! digit in two cells that see each other, or takes all the candidates of a *helper*, a cell
//! that sees them all. A candidate that is only in failing ways is false.

use super::steps::{Reason, Step};
use super::{Technique, convert};
use crate::base::bits::{self, size};
use crate::board::{CellSet, PEERS, SPOTS, spots};
use crate::classic::pattern::{ALL_DIGITS, Count, Mark, MarkSet, Position};

/// Two cells share at most 13 peers. This many fill whole vectors.
const MOST_HELPERS: usize = 16;

pub fn pair(Position { marks, groups }: &Position) -> Option<Step> {
    let [_, two, three, _] = marks.at_least();
    let candidates = groups.cells();
    let small = two & !three;
    let mut suspects = [0; SPOTS];
    for mark in marks.places.marks() {
        for other in spots(emptied_by(mark, &marks.places, candidates, small) & marks.open) {
            let [a, b] = [mark.spot().min(other), mark.spot().max(other)];
            suspects[a] |= 1 << b;
        }
    }
    spots(marks.open).find_map(|a| {
        spots(suspects[a]).find_map(|b| {
            exclude(Technique::AlignedPair, candidates, &[a, b], small & PEERS[a] & PEERS[b])
        })
    })
}

/// The cells that have no candidate left if `mark` is true, and so are the other candidates of
/// the cells of two that it sees.
fn emptied_by(mark: Mark, places: &MarkSet, candidates: &[u16; SPOTS], small: CellSet) -> CellSet {
    let mut left = *places;
    left[mark.digit()] &= !PEERS[mark.spot()];
    for helper in spots(small & places[mark.digit()] & PEERS[mark.spot()]) {
        let other = candidates[helper] ^ 1 << mark.digit();
        left[other.trailing_zeros() as usize] &= !PEERS[helper];
    }
    !left.cells()
}

/// As in the reference, the third cell must have two or three candidates, and see one of the others.
pub fn triple(Position { marks, groups }: &Position) -> Option<Step> {
    let [_, two, _, four] = marks.at_least();
    let candidates = groups.cells();
    let small = two & !four;
    pairs(marks.open, small).find_map(|(a, b, helpers)| {
        // The third cell takes only one of a helper's candidates, so these two take the rest.
        let own = candidates[a] | candidates[b];
        let helpers = spots(helpers).filter(|&helper| size(candidates[helper] & !own) <= 1);
        let helpers: CellSet = helpers.map(|helper| 1 << helper).sum();
        // The third must see several of the same helpers.
        let seeing = spots(helpers).fold(Count::of(0), |count, helper| count.plus(PEERS[helper]));
        let thirds = seeing.twice;
        spots(thirds & small & (PEERS[a] | PEERS[b]) & !(1 << a | 1 << b)).find_map(|c| {
            exclude(Technique::AlignedTriple, candidates, &[a, b, c], helpers & PEERS[c])
        })
    })
}

/// Each pair of open cells that both see two or more of the `small` cells, and those cells.
fn pairs(open: CellSet, small: CellSet) -> impl Iterator<Item = (usize, usize, CellSet)> {
    spots(open)
        .flat_map(move |a| spots(bits::above(open, a)).map(move |b| (a, b)))
        .map(move |(a, b)| (a, b, small & PEERS[a] & PEERS[b]))
        .filter(|&(_, _, helpers)| has_several(helpers))
}

fn has_several(cells: CellSet) -> bool {
    cells & cells.wrapping_sub(1) != 0
}

/// Whether the cells have all the candidates of a helper between them. If not, that helper can rule nothing
/// out.
fn can_empty(candidates: &[u16; SPOTS], cells: &[usize], helper: usize) -> bool {
    let own = candidates[helper];
    let shared = cells.iter().map(|&spot| candidates[spot] & own);
    let (all, sharing) =
        shared.fold((0, 0), |(all, n), digits| (all | digits, n + usize::from(digits != 0)));
    all == own && sharing >= size(own)
}

fn exclude(
    technique: Technique,
    candidates: &[u16; SPOTS],
    cells: &[usize],
    helpers: CellSet,
) -> Option<Step> {
    let helpers = spots(helpers)
        .filter(|&helper| can_empty(candidates, cells, helper))
        .map(|helper| 1 << helper);
    // With one helper, an easier step would do the same.
    let helpers = Some(helpers.sum()).filter(|&set| has_several(set))?;
    let all = cells.iter().rev().fold(0, |all, &spot| all << 9 | u32::from(candidates[spot]));
    let mut ways = Ways { candidates, cells, helpers: [0; MOST_HELPERS], unproven: all };
    for (own, helper) in ways.helpers.iter_mut().zip(spots(helpers)) {
        *own = candidates[helper];
    }
    ways.try_from(0, 0);
    if ways.unproven == 0 {
        return None;
    }
    let mark = |bit: usize| Mark::new(cells[bit / 9], bit % 9);
    let removed = bits::ones(ways.unproven).map(mark).collect();
    let cells = convert::cells(cells.iter().map(|spot| 1 << spot).sum());
    let reason = Reason { cells, helpers: convert::cells(helpers), ..Reason::default() };
    Some(Step::removing(technique, removed, reason))
}

struct Ways<'a> {
    candidates: &'a [u16; SPOTS],
    cells: &'a [usize],
    /// The candidates of each helper, and then zeros.
    helpers: [u16; MOST_HELPERS],
    /// The candidates that are in no good way so far, in nine bits for each cell.
    unproven: u32,
}

impl Ways<'_> {
    /// Goes on from a way to fill the cells before `at`, whose digits are `chosen`.
    fn try_from(&mut self, at: usize, chosen: u32) {
        let spot = self.cells[at];
        let mut taken = 0;
        let mut digits = self.candidates[spot];
        for (before, &other) in self.cells[..at].iter().enumerate() {
            let digit = (chosen >> (9 * before)) as u16 & ALL_DIGITS;
            taken |= digit;
            digits &= if PEERS[spot] >> other & 1 == 1 { !digit } else { !0 };
        }
        for helper in self.helpers {
            let left = helper & !taken;
            digits &= if left & left.wrapping_sub(1) == 0 { !left } else { !0 };
        }
        if at + 1 < self.cells.len() {
            let later = !0 << (9 * (at + 1));
            for digit in bits::ones(digits) {
                let chosen = chosen | 1 << (9 * at + digit);
                if self.unproven & (chosen | later) != 0 {
                    self.try_from(at + 1, chosen);
                }
            }
        } else if digits != 0 {
            self.unproven &= !(chosen | u32::from(digits) << (9 * at));
        }
    }
}
