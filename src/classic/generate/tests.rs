use std::collections::HashSet;

use super::*;
use crate::board::Cells;
use crate::classic::solve::tests::plain_solutions;

#[test]
fn a_slot_has_another_top_band_in_every_round() {
    let grids = ClassicGrids::new(crate::Grids::new(4).recipe());
    let rounds = grids.capacity() / 40_320;
    let tops = (0..rounds).map(|round| grids.cells_at(round * 40_320 + 77));
    let distinct: HashSet<[u8; 27]> = tops.map(|cells| *cells.first_chunk().unwrap()).collect();
    assert_eq!(distinct.len(), 2_612_736);
}

fn is_unique(cells: &Cells) -> bool {
    plain_solutions(cells).take(2).count() == 1
}

#[test]
fn puzzles_are_minimal_by_exhaustive_search() {
    for record in crate::Puzzles::new(1).iter().take(12) {
        let (puzzle, solution) = record.unwrap();
        assert!(plain_solutions(&puzzle.0).eq([solution.0]));
        for cell in (0..81).filter(|&cell| puzzle.0[cell] != 0) {
            let mut fewer = puzzle.0;
            fewer[cell] = 0;
            assert!(!is_unique(&fewer), "{puzzle} can lose cell {cell}");
        }
    }
}
