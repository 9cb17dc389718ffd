//! Wings: a pivot cell, and two pincers that it sees with candidates XZ and YZ.

use super::marks::Marks;
use crate::bits;
use crate::board::{CellSet, PEERS, spots};

/// The pivot has XY. Whichever it takes, one pincer is Z, so cells that see both lose Z.
pub fn xy(marks: &mut Marks) -> bool {
    let [_, two, three, _] = marks.at_least();
    wing(marks, two & !three, two & !three)
}

/// The pivot has XYZ. One of the three cells is Z, so cells that see them all lose Z.
pub fn xyz(marks: &mut Marks) -> bool {
    let [_, two, three, four] = marks.at_least();
    wing(marks, three & !four, two & !three)
}

fn wing(marks: &mut Marks, pivots: CellSet, pairs: CellSet) -> bool {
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
                if marks.remove(z.trailing_zeros() as usize, PEERS[a] & PEERS[b] & near_pivot) {
                    return true;
                }
            }
        }
    }
    false
}
