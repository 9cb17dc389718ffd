use std::array::from_fn;

use super::*;
use crate::testing::{cyclic_grid, least_of_all, rng, scrambled, thinned};
use crate::{Grid, Grids, Puzzles};

/// Grids, puzzles of every density, boards that break the rules, and ones with many symmetries.
fn boards(count: usize) -> Vec<Cells> {
    let mut boards = vec![];
    let mut rng = rng(19);
    for (at, Grid(grid)) in Grids::new(4).uniform(true).iter().take(count).enumerate() {
        let mut clashing = thinned(&grid, 1 + rng.below(81), &mut rng);
        (0..=at % 4).for_each(|_| clashing[rng.below(81)] = 1 + rng.below(9) as u8);
        let noise = from_fn(|_| rng.below(2 + at % 9) as u8);
        let [sparse, any] = [12, 81].map(|most| thinned(&grid, rng.below(most), &mut rng));
        let regular = thinned(&cyclic_grid().0, 60 + rng.below(21), &mut rng);
        let minimal = Puzzles::new(4).get(at as u128).unwrap().0.0;
        boards.extend([grid, minimal, sparse, any, regular, clashing, noise]);
    }
    let patterns: [fn(usize) -> usize; 7] = [
        |_| 0,
        |_| 7,
        |cell| cell % 9 + 1,
        |cell| cell / 27 * 3 + cell % 9 / 3 + 1,
        |cell| (cell / 9 + cell) % 9 + 1,
        |cell| usize::from(cell % 10 == 0) * (cell / 9 + 1),
        |cell| cell % 2,
    ];
    boards.extend(patterns.map(|pattern| from_fn(|cell| pattern(cell) as u8)));
    boards.extend([cyclic_grid().0, Grid::default().0]);
    boards
}

#[test]
fn the_form_is_the_least_of_all_arrangements() {
    let mut minlex = Minlex::default();
    for board in boards(12) {
        assert_eq!(minlex.form(&board), least_of_all(&board), "{board:?}");
    }
}

#[test]
fn equivalent_boards_have_one_form_and_the_arrangement_gives_it() {
    let mut minlex = Minlex::default();
    let mut rng = rng(20);
    for board in boards(300) {
        let form = minlex.form(&board);
        let other = scrambled(&board, &mut rng);
        assert_eq!(minlex.arrangement(&other).apply(&other), form, "{board:?}");
    }
}

#[test]
fn the_shortcut_for_grids_finds_what_the_general_search_finds() {
    for Grid(grid) in Grids::new(5).uniform(true).iter().take(300) {
        let general = Minlex::default().search(&sides_of(&grid), false);
        assert_eq!(Minlex::default().form(&grid), general.apply(&grid));
    }
}
