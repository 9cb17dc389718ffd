//! Wings: a pivot cell, and two pincers that it sees with candidates XZ and YZ.

use super::{MarkSet, Marks};
use crate::base::bits;
use crate::board::{CellSet, PEERS, spots};

pub struct Wing {
    pub pivot: usize,
    pub pincers: CellSet,
    /// The candidates that it removes. All are Z.
    pub targets: MarkSet,
}

/// The pivot has XY. Whichever it takes, one pincer is Z, so cells that see both lose Z.
pub fn xy(marks: &Marks) -> Option<Wing> {
    let [_, two, three, _] = marks.at_least();
    wing(marks, two & !three, two & !three)
}

/// The pivot has XYZ. One of the three cells is Z, so cells that see them all lose Z.
pub fn xyz(marks: &Marks) -> Option<Wing> {
    let [_, two, three, four] = marks.at_least();
    wing(marks, three & !four, two & !three)
}

fn wing(marks: &Marks, pivots: CellSet, pairs: CellSet) -> Option<Wing> {
    let candidates = marks.candidates();
    for pivot in spots(pivots) {
        let own = candidates[pivot];
        let pincers = pairs & PEERS[pivot];
        for a in spots(pincers) {
            let xz = candidates[a];
            for b in spots(bits::above(pincers, a)) {
                let yz = candidates[b];
                let z = xz & yz;
                if !z.is_power_of_two() || own | z != xz | yz {
                    continue;
                }
                let near_pivot = if own & z == 0 { CellSet::MAX } else { PEERS[pivot] };
                let targets = marks.places & MarkSet::of(z, PEERS[a] & PEERS[b] & near_pivot);
                if !targets.is_empty() {
                    return Some(Wing { pivot, pincers: 1 << a | 1 << b, targets });
                }
            }
        }
    }
    None
}
