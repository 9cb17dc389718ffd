use std::collections::HashSet;

use strum::VariantArray;

use super::forms::{MOVES_PER_CELL, all_forms, drawn_form};
use super::removal::{Removal, SizedOrbits};
use super::walk::walk;
use super::{GeneralGrids, GeneralPuzzles};
use crate::base::pipeline::Cancel;
use crate::base::random::Rng;
use crate::board::{Board, Size, Solved, is_solved};
use crate::classic::generate::{Recipe, Symmetry};
use crate::classic::grade::Difficulty;
use crate::general::ladder::grade;
use crate::testing::{all_sizes, levels, rng};
use crate::{SizedGrids, SizedPuzzles};

fn size_of(side: usize) -> Size {
    Size::new(side).unwrap()
}

/// The fast grids, also at 9 x 9.
fn grids_of(seed: u64, size: Size, digit: Option<u8>) -> GeneralGrids {
    GeneralGrids::new(&Recipe {
        size,
        uniform: Some(false),
        first_digit: Some(digit.into()),
        ..Recipe::grids(seed)
    })
}

fn uniform_grids(size: Size) -> GeneralGrids {
    GeneralGrids::new(&Recipe { size, uniform: Some(true), ..Recipe::grids(1) })
}

/// The sets of four cells, in two boxes, whose two digits could be swapped.
fn rectangles(size: Size, cells: &[u8]) -> usize {
    let side = size.side();
    let pairs = || (0..side).flat_map(|a| (0..a).map(move |b| (a, b)));
    let at = |row: usize, column: usize| cells[row * side + column];
    let in_rows = |(top, bottom): (usize, usize)| {
        let is_in_band = top / size.box_rows() == bottom / size.box_rows();
        let is_swappable = |&(left, right): &(usize, usize)| {
            (is_in_band || left / size.box_columns() == right / size.box_columns())
                && at(top, left) == at(bottom, right)
                && at(top, right) == at(bottom, left)
        };
        pairs().filter(is_swappable).count()
    };
    pairs().map(in_rows).sum()
}

/// Whether the mean number of rectangles is within four standard errors.
fn has_rectangles(expected: f64, size: Size, cells: &[u8]) -> bool {
    let counts =
        Vec::from_iter(cells.chunks(size.cells()).map(|grid| rectangles(size, grid) as f64));
    let count = counts.len();
    let mean = counts.iter().sum::<f64>() / count as f64;
    let squares: f64 = counts.iter().map(|one| (one - mean).powi(2)).sum();
    (mean - expected).abs() < 4.0 * squares.sqrt() / count as f64
}

#[test]
fn the_draws_match_the_census() {
    for (size, mean) in [(size_of(9), 11.579), (size_of(6), 7.3235)] {
        let grids = uniform_grids(size);
        assert!(has_rectangles(mean, size, &grids.cells_in(0..20_000)));
    }
    // Without the margin, as on large boards, the moves are enough; a quarter of them are not.
    let mut rng = rng(1);
    for (moves, is_enough) in [(MOVES_PER_CELL * 81, true), (MOVES_PER_CELL * 81 / 4, false)] {
        let forms =
            Vec::from_iter((0..20_000).flat_map(|_| drawn_form(Size::CLASSIC, moves, &mut rng)));
        assert_eq!(has_rectangles(11.579, Size::CLASSIC, &forms), is_enough);
    }
}

/// Exchanges the start with its partner, and then every cell that clashes with one that has changed.
fn move_plainly(size: Size, cells: &mut [u8], rng: &mut Rng) {
    let (side, height, width) = (size.side(), size.box_rows(), size.box_columns());
    let start = rng.below(size.cells());
    let kind = rng.below(3);
    let digit = usize::from(cells[start]) - 1;
    let (own, group) = [(start / side, height), (start % side, width), (digit, side)][kind];
    let others = Vec::from_iter((0..side).filter(|&it| it / group == own / group && it != own));
    let other = others[rng.below(group - 1)];
    let partner = |cell: usize| match kind {
        0 => (own + other - cell / side) * side + cell % side,
        1 => cell / side * side + (own + other - cell % side),
        _ => cell,
    };
    let units = |cell: usize| {
        let (row, column) = (cell / side, cell % side);
        [row, column, row / height * side + column / width]
    };
    let before = cells.to_vec();
    let mut waiting = vec![start];
    while let Some(cell) = waiting.pop() {
        if kind == 2 {
            cells[cell] = (own + other + 2) as u8 - before[cell];
        } else {
            [cells[cell], cells[partner(cell)]] = [before[partner(cell)], before[cell]];
        }
        let clashes = |&it: &usize| {
            let is_peer = (0..3).any(|kind| units(it)[kind] == units(cell)[kind]);
            let may_move = kind == 2 || units(it)[kind] == own;
            is_peer && may_move && cells[it] == before[it] && cells[it] == cells[cell]
        };
        waiting.extend((0..size.cells()).filter(clashes));
    }
}

#[test]
fn the_walk_agrees_with_plain_moves() {
    for (seed, size) in (0..).zip(all_sizes()) {
        let cells_after = |level, moves| {
            let rows = walk(level, size, moves, &mut rng(seed)).0;
            Vec::from_iter(rows.iter().flat_map(|row| &row[..size.side()]).copied())
        };
        let (mut plain, mut rng) = (cells_after(levels()[0], 0), rng(seed));
        (0..150).for_each(|_| move_plainly(size, &mut plain, &mut rng));
        assert!(is_solved(size, &plain));
        for level in levels() {
            assert_eq!(cells_after(level, 150), plain, "{size}");
        }
    }
}

#[test]
fn the_listed_forms_give_every_grid_of_the_small_sizes() {
    for size in all_sizes().filter(|size| size.side() == 6) {
        let forms = all_forms(size);
        assert_eq!(forms.len(), 816);
        let all: usize = forms.iter().map(|form| rectangles(size, form)).sum();
        assert_eq!(format!("{:.4}", all as f64 / 816.0), "7.3235");
        assert_eq!(SizedGrids::new(1, size).unwrap().capacity(), 28_200_960);
    }
    let grids = SizedGrids::new(1, size_of(4)).unwrap();
    assert_eq!(HashSet::<_>::from_iter((0..).map_while(|at| grids.get(at))).len(), 288);
    assert_eq!(grids.first_digit(Some(3)).unwrap().capacity(), 72);
    assert_eq!(SizedGrids::new(1, size_of(8)).unwrap().capacity(), 46_448_640);
}

#[test]
fn grids_are_valid_and_distinct_with_any_box() {
    for size in all_sizes().filter(|size| size.side() > 4) {
        for digit in [None, Some(size.side() as u8)] {
            let grids = grids_of(2, size, digit);
            let last = grids.capacity() as u64;
            let cells = [grids.cells_in(1_000..1_100), grids.cells_in(last - 100..last)].concat();
            let all = HashSet::<_>::from_iter(cells.chunks(size.cells()));
            assert_eq!(all.len(), 200);
            assert!(all.iter().all(|grid| is_solved(size, grid)), "{size}");
            assert!(all.iter().all(|grid| digit.is_none_or(|digit| grid[0] == digit)));
            assert!(all.contains(grids.board_at(1_050).cells()));
        }
    }
}

/// By chance alone, so many draws from so few grids would repeat some.
#[test]
fn no_grid_repeats_where_the_capacity_is_small() {
    for (side, count) in [(6, 300_000), (8, 300_000)] {
        let cells = grids_of(3, size_of(side), None).cells_in(0..count);
        assert_eq!(HashSet::<_>::from_iter(cells.chunks(side * side)).len() as u64, count);
    }
}

#[test]
fn the_puzzles_of_4_are_those_of_the_census() {
    let puzzles = || SizedPuzzles::new(1, size_of(4)).unwrap();
    let with_clues = |clues| puzzles().clues(clues).unwrap().capacity();
    let counts = [4, 5, 6, 7, 8].map(|clues| with_clues(clues..=clues));
    assert_eq!(counts, [25_728, 284_160, 1_041_408, 2_141_184, 2_961_024]);
    assert_eq!(with_clues(4..=16), 13_579_680);

    let minimal = puzzles();
    let all = HashSet::<_>::from_iter((0..minimal.capacity()).map(|at| minimal.get(at).unwrap()));
    let counts = [4, 5, 6].map(|clues| all.iter().filter(|pair| pair.0.clues() == clues).count());
    assert_eq!(counts, [25_728, 58_368, 1_536]);
    assert_eq!(all.len() as u128, minimal.capacity());
    // Every other puzzle has the clues of one of these, and so is no harder.
    for (puzzle, solution) in all {
        assert_eq!(puzzle.grade().unwrap().difficulty(), Difficulty::Easy);
        assert_eq!(puzzle.solve(), Solved::Unique(solution));
    }
}

#[test]
fn a_count_of_clues_that_has_run_out_leaves_its_turn_to_the_others() {
    let puzzles = SizedPuzzles::new(1, size_of(4)).unwrap().clues(14..=16).unwrap();
    let all = Vec::from_iter((0..puzzles.capacity()).map(|at| puzzles.get(at).unwrap().0));
    assert_eq!(HashSet::<_>::from_iter(&all).len(), 288 * (120 + 16 + 1));
    assert_eq!(all[..3 * 288].iter().filter(|puzzle| puzzle.clues() == 16).count(), 288);
    assert!(puzzles.get(puzzles.capacity()).is_err());
}

#[test]
fn dozens_part_the_grids_of_4_and_together_have_every_puzzle() {
    for (digit, bounds) in [(None, [0, 1, 21, 24]), (Some(3), [0, 1, 4, 6])] {
        let first_digit = Some(digit.into());
        let recipe =
            Recipe { size: size_of(4), clues: Some(4..=5), first_digit, ..Recipe::puzzles(1) };
        let (mut puzzles, mut solutions, mut count) = (HashSet::new(), HashSet::new(), 0);
        for &[start, end] in bounds.array_windows() {
            let dealt =
                SizedPuzzles::of(&Recipe { dozens: Some(start..end), ..recipe.clone() }).unwrap();
            count += dealt.capacity();
            for (puzzle, solution) in (0..dealt.capacity()).map(|at| dealt.get(at).unwrap()) {
                puzzles.insert(puzzle);
                solutions.insert(solution);
            }
            assert_eq!(solutions.len() as u64, 12 * end);
        }
        assert_eq!([puzzles.len() as u128, count], [GeneralPuzzles::new(&recipe).capacity(); 2]);
    }
}

/// Decides each orbit from scratch.
fn remove_plainly(
    grid: &Board,
    orbits: &SizedOrbits,
    seed: u64,
    may_stand: impl Fn(&Board) -> bool,
) -> Board {
    let mut order = Vec::from_iter(&orbits.sets);
    rng(seed).shuffle(&mut order);
    order.into_iter().fold(grid.clone(), |puzzle, orbit| {
        let mut thinner = puzzle.clone();
        orbit.iter().for_each(|&cell| thinner.cells_mut()[cell] = 0);
        if may_stand(&thinner) { thinner } else { puzzle }
    })
}

#[test]
fn removal_on_bitboards_and_by_halves_agrees_with_plain_removal() {
    let cases = [
        ((2, 2), Difficulty::Extreme),
        ((2, 3), Difficulty::Extreme),
        ((3, 2), Difficulty::Extreme),
        ((2, 4), Difficulty::Extreme),
        ((4, 2), Difficulty::Extreme),
        ((3, 3), Difficulty::Extreme),
        ((3, 4), Difficulty::Extreme),
        ((2, 7), Difficulty::Easy),
        ((3, 5), Difficulty::Medium),
        ((4, 4), Difficulty::Expert),
    ];
    for ((rows, columns), hardest) in cases {
        let size = Size::of_box(rows, columns).unwrap();
        for (seed, &symmetry) in (0..).zip(Symmetry::VARIANTS) {
            let grid = grids_of(seed, size, None).board_at(0);
            let orbits = &SizedOrbits::new(size, symmetry);
            let cancel = &Cancel::default();
            let mut removal = Removal { grid, orbits, target: None, hardest, cancel, work: 0 };
            let plain = remove_plainly(&removal.grid, orbits, seed, |puzzle| match hardest {
                Difficulty::Extreme => puzzle.count_solutions(2) == 1,
                _ => grade(puzzle.view()).difficulty() <= hardest,
            });
            assert_eq!(removal.attempt(&mut rng(seed)).unwrap(), Some(plain), "{size} {symmetry}");
        }
    }
}

#[test]
fn a_small_puzzle_is_dropped_just_if_it_is_too_hard() {
    let (size, cancel) = (size_of(8), &Cancel::default());
    let orbits = &SizedOrbits::new(size, Symmetry::None);
    let mut outcomes = HashSet::new();
    for seed in 0..40 {
        let grid = grids_of(seed, size, None).board_at(0);
        let plain = remove_plainly(&grid, orbits, seed, |puzzle| puzzle.count_solutions(2) == 1);
        for &hardest in Difficulty::VARIANTS {
            let grid = grid.clone();
            let mut removal = Removal { grid, orbits, target: None, hardest, cancel, work: 0 };
            let is_kept = grade(plain.view()).difficulty() <= hardest;
            assert_eq!(removal.attempt(&mut rng(seed)).unwrap(), is_kept.then(|| plain.clone()));
            outcomes.insert(is_kept);
        }
    }
    assert_eq!(outcomes.len(), 2);
}

#[test]
fn puzzles_meet_their_filters() {
    for (side, clues) in [(4, 8..=12), (6, 12..=16), (9, 28..=32), (15, 100..=104)] {
        for &symmetry in Symmetry::VARIANTS {
            let puzzles = SizedPuzzles::new(4, size_of(side)).unwrap();
            let puzzles = puzzles.first_digit(Some(2)).unwrap().symmetry(symmetry).unwrap();
            let puzzles = puzzles.clues(clues.clone()).unwrap().difficulties([Difficulty::Easy]);
            // At 9 x 9 too, this is the general engine.
            let puzzles = GeneralPuzzles::new(puzzles.recipe());
            let mut counts = HashSet::new();
            for (puzzle, solution) in (0..5).map(|at| puzzles.make(at, &Cancel::default()).unwrap())
            {
                let is_given = |cell: usize| puzzle.cells()[cell] != 0;
                assert!(
                    (0..side * side)
                        .all(|cell| is_given(cell) == is_given(symmetry.image(side, cell)))
                );
                assert_eq!(puzzle.grade().unwrap().difficulty(), Difficulty::Easy);
                assert_eq!(solution.cells()[0], 2);
                assert_eq!(puzzle.solve(), Solved::Unique(solution));
                counts.insert(puzzle.clues());
            }
            let sums = SizedOrbits::new(size_of(side), symmetry)
                .sets
                .iter()
                .fold(HashSet::from([0]), |sums, orbit| {
                    sums.iter().flat_map(|&sum| [sum, sum + orbit.len()]).collect()
                });
            let possible = clues.clone().filter(|count| sums.contains(count));
            assert_eq!(counts, possible.collect(), "{side} {symmetry}");
        }
    }
}

#[test]
fn a_balance_has_each_difficulty_that_the_size_has() {
    for (side, kinds) in [(4, 1), (6, 5), (10, 5), (14, 4)] {
        let puzzles = SizedPuzzles::new(5, size_of(side)).unwrap().balance(true);
        let difficulty = |at| puzzles.get(at).unwrap().0.grade().unwrap().difficulty();
        let mut found = Vec::from_iter((0..kinds as u128).map(difficulty));
        found.sort();
        assert_eq!(found, Difficulty::VARIANTS[..kinds]);
    }
}

/// Some grids of 6 x 6 have no hard puzzle at all.
#[test]
fn a_position_moves_on_to_grids_that_no_other_has() {
    let puzzles = SizedPuzzles::new(1, size_of(6)).unwrap().difficulties([Difficulty::Hard]);
    assert_eq!(puzzles.capacity(), 1_762_560);
    let grids = GeneralPuzzles::new(puzzles.recipe()).grids;
    let has_moved = |at: u64| puzzles.get(at.into()).unwrap().1 != grids.board_at(at);
    assert!((0..20).filter(|&at| has_moved(at)).count() > 0);

    for side in [6, 8] {
        let grids = uniform_grids(size_of(side));
        let last = grids.capacity_with_later_grids() as u64 - 1;
        let places = (0..100).chain([last]).flat_map(|at| (0..16).map(move |later| (at, later)));
        let all = HashSet::<_>::from_iter(places.map(|(at, later)| grids.later_board(at, later)));
        assert_eq!(all.len(), 101 * 16);
    }
}
