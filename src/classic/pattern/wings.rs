//! Wings: a pivot cell, and two pincers that it sees with candidates XZ and YZ.

use super::{Count, MarkSet, Position};
use crate::base::bits;
use crate::board::{CellSet, PEERS, spots};

pub struct Wing {
    pub pivot: usize,
    pub pincers: CellSet,
    /// The candidates that it removes. All are Z.
    pub targets: MarkSet,
}

/// The pivot has XY. Whichever it takes, one pincer is Z, so cells that see both lose Z.
pub fn xy(position: &Position) -> Option<Wing> {
    let [_, two, three, _] = position.marks.at_least();
    wing(position, two & !three, two & !three)
}

/// The pivot has XYZ. One of the three cells is Z, so cells that see them all lose Z.
pub fn xyz(position: &Position) -> Option<Wing> {
    let [_, two, three, four] = position.marks.at_least();
    wing(position, three & !four, two & !three)
}

fn wing(position: &Position, pivots: CellSet, pairs: CellSet) -> Option<Wing> {
    let places = &position.marks.places;
    let candidates = position.groups.cells();
    for pivot in spots(pivots) {
        let own = candidates[pivot];
        // A pincer has all but one of the pivot's digits.
        let shared = bits::ones(own).fold(Count::of(0), |count, digit| count.plus(places[digit]));
        let sharing = if bits::size(own) == 2 { shared.once & !shared.twice } else { shared.twice };
        let pincers = pairs & PEERS[pivot] & sharing;
        for a in spots(pincers) {
            let xz = candidates[a];
            for b in spots(bits::above(pincers, a)) {
                let yz = candidates[b];
                let z = xz & yz;
                if !z.is_power_of_two() || own | z != xz | yz {
                    continue;
                }
                let near_pivot = if own & z == 0 { CellSet::MAX } else { PEERS[pivot] };
                let targets = *places & MarkSet::of(z, PEERS[a] & PEERS[b] & near_pivot);
                if !targets.is_empty() {
                    return Some(Wing { pivot, pincers: 1 << a | 1 << b, targets });
                }
            }
        }
    }
    None
}
