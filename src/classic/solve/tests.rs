use std::collections::BTreeSet;
use std::iter::from_fn;

use super::*;
use crate::Grids;
use crate::base::pipeline::Cancel;
use crate::base::search::Tree;
use crate::board::first_clash;
use crate::board::{ALL_CELLS, UNITS, cell_at, spot_of};
use crate::classic::pattern::{MarkSet, Marks};
use crate::testing::{levels, rng, scrambled, thinned};

/// The plain twin: tries every digit that fits the blank with the fewest.
struct Exhaustive;

impl Tree for Exhaustive {
    type Node = Cells;
    type Goal = Cells;

    fn visit(&mut self, cells: Cells, mut push: impl FnMut(Cells)) -> Option<Cells> {
        let fitting = |cell: usize| {
            let (row, column) = (cell / 9, cell % 9);
            let corner = row / 3 * 27 + column / 3 * 3;
            let peers =
                (0..9).flat_map(|i| [9 * row + i, 9 * i + column, corner + i / 3 * 9 + i % 3]);
            peers.fold(0x3feu16, |digits, peer| digits & !(1 << cells[peer]))
        };
        let blanks = (0..81).filter(|&cell| cells[cell] == 0);
        let Some(cell) = blanks.min_by_key(|&cell| fitting(cell).count_ones()) else {
            return Some(cells);
        };
        for digit in (1..=9).filter(|digit| fitting(cell) >> digit & 1 == 1) {
            let mut child = cells;
            child[cell] = digit;
            push(child);
        }
        None
    }
}

pub fn plain_solutions(cells: &Cells) -> impl Iterator<Item = Cells> + use<> {
    let mut stack = Vec::from_iter(
        first_clash(crate::board::BoardRef::plain(crate::Size::CLASSIC, cells))
            .is_none()
            .then_some(*cells),
    );
    from_fn(move || depth_first(&mut Exhaustive, &mut stack))
}

#[test]
fn every_vector_level_finds_what_exhaustive_search_finds() {
    let mut rng = rng(5);
    let mut kinds = [0; 3];
    for (case, grid) in Grids::new(5).iter().take(900).enumerate() {
        let mut cells = thinned(&grid.0, 30 + rng.below(52), &mut rng);
        if case % 3 == 0 {
            cells[rng.below(81)] = 1 + rng.below(9) as u8;
        }
        let mut expected: Vec<_> = plain_solutions(&cells).collect();
        expected.sort_unstable();
        kinds[expected.len().min(2)] += 1;

        let found = levels().into_iter().map(|level| {
            let mut solver = Solver { level, ..Solver::default() };
            solver.start(&cells);
            solver.map(|board| board.cells()).collect::<Vec<_>>()
        });
        let mut found: Vec<_> = found.collect();
        found.dedup();
        assert_eq!(found.len(), 1, "the levels search in different orders");
        found[0].sort_unstable();
        assert_eq!(found[0], expected, "{}", Puzzle(cells));
    }
    assert!(kinds.iter().all(|&count| count > 100), "{kinds:?}");
}

#[test]
fn waves_find_each_solution_once() {
    let mut rng = rng(6);
    let mut most = 0;
    for grid in Grids::new(6).iter().take(8) {
        let cells = thinned(&grid.0, 26, &mut rng);
        let expected: BTreeSet<_> = plain_solutions(&cells).collect();
        let mut enumeration = Enumeration::new(&cells);
        let mut found: Vec<_> = from_fn(|| enumeration.wave(Candidates::cells)).flatten().collect();
        found.sort_unstable();
        assert!(found.iter().eq(&expected));

        let count = expected.len() as u64;
        assert_eq!(count_solutions(&cells, count + 1, &Cancel::default()).unwrap(), count);
        assert_eq!(count_solutions(&cells, count - 1, &Cancel::default()).unwrap(), count - 1);
        most = most.max(count);
    }
    assert!(most > 5_000, "no puzzle needed a second wave");
}

#[test]
fn removal_verdicts_at_every_vector_level_match_exhaustive_search() {
    let mut rng = rng(7);
    for grid in Grids::new(7).iter().take(20) {
        let mut at_each_level: Vec<_> =
            levels().into_iter().map(|level| Uniqueness::at_level(level, &grid.0)).collect();
        let mut clues = ALL_CELLS;
        let mut cells = grid.0;
        for _ in 0..150 {
            let removed = [rng.below(81), rng.below(81)];
            let set = clues & (1 << spot_of(removed[0]) | 1 << spot_of(removed[1]));
            let mut fewer = cells;
            removed.into_iter().for_each(|cell| fewer[cell] = 0);
            let is_unique = plain_solutions(&fewer).nth(1).is_none();
            for uniqueness in &mut at_each_level {
                assert_eq!(uniqueness.survives(clues, set), is_unique);
            }
            if is_unique {
                clues &= !set;
                cells = fewer;
            }
        }
    }
}

/// How many nodes it takes to find two solutions, or to rule them out.
pub fn nodes_to_decide(cells: &Cells, most: usize) -> usize {
    let mut solver = Solver::default();
    solver.start(cells);
    let mut nodes = 0;
    let mut solutions = 0;
    while solutions < 2
        && nodes < most
        && let Some(board) = solver.stack.pop()
    {
        nodes += 1;
        let goal = dispatch!(solver.level, simd => {
            let mut tree = Guesses { simd, blame: &mut solver.blame, hint: None };
            tree.visit(board, |child| solver.stack.push(child))
        });
        solutions += usize::from(goal.is_some());
    }
    nodes
}

#[test]
fn sparse_and_contradictory_puzzles_take_few_nodes() {
    // The first two are Peter Norvig's slowest, from "Solving Every Sudoku Puzzle".
    let puzzles = [
        ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4.........",
        ".....6....59.....82....8....45........3........6..3.54...325..6..................",
        ".................................................................................",
        "1.......1........................................................................",
    ];
    let mut rng = rng(8);
    for text in puzzles {
        for _ in 0..100 {
            let cells = scrambled(&text.parse::<Puzzle>().unwrap().0, &mut rng);
            assert!(nodes_to_decide(&cells, 100_000) < 100_000, "{}", Puzzle(cells));
        }
    }
}

#[test]
fn a_memory_changes_no_answer() {
    let mut rng = rng(41);
    for grid in Grids::new(6).iter().take(5) {
        let (mut plain, mut with) =
            (Uniqueness::new(&grid.0), Uniqueness::new(&grid.0).with_memory());
        let mut order: [CellSet; 81] = std::array::from_fn(|cell| 1 << spot_of(cell));
        for _ in 0..100 {
            rng.shuffle(&mut order);
            assert_eq!(with.minimise(ALL_CELLS, &order), plain.minimise(ALL_CELLS, &order));
        }
    }
}

#[test]
fn deciding_clues_are_those_that_leave_one_solution() {
    let mut rng = rng(42);
    let mut found = 0;
    for grid in Grids::new(7).iter().take(40) {
        let cells = thinned(&grid.0, 36, &mut rng);
        let all = Vec::from_iter(plain_solutions(&cells));
        let only = |(digit, cell): (u8, usize)| {
            let having = Vec::from_iter(all.iter().filter(|solution| solution[cell] == digit));
            (having.len() == 1 && all.len() <= 20).then(|| (spot_of(cell), *having[0]))
        };
        let each = (1..=9).flat_map(|digit| (0..81).map(move |cell| (digit, cell)));
        let expected = Vec::from_iter(each.filter_map(only));
        assert_eq!(Solver::default().deciding_clues(&cells, 20), expected);
        found += expected.len();
    }
    assert!(found > 200, "{found}");
}

/// Whether singles and locked candidates, from their definitions, reach no contradiction.
fn plainly_survives(mut marks: BTreeSet<(usize, usize)>) -> bool {
    let in_cell = |cell: usize| Vec::from_iter((0..9).map(|digit| (cell, digit)));
    let in_unit = |at: usize| UNITS[at / 9].map(|cell| (usize::from(cell), at % 9)).to_vec();
    let groups = Vec::from_iter((0..81).map(in_cell).chain((0..27 * 9).map(in_unit)));
    loop {
        let before = marks.len();
        for group in &groups {
            let left = Vec::from_iter(group.iter().copied().filter(|mark| marks.contains(mark)));
            if left.is_empty() {
                return false;
            }
            // All three rules are this one: a group that lies within another uses it up.
            for other in groups
                .iter()
                .filter(|other| left.len() <= 3 && left.iter().all(|mark| other.contains(mark)))
            {
                other
                    .iter()
                    .filter(|mark| !left.contains(mark))
                    .for_each(|mark| _ = marks.remove(mark));
            }
        }
        if marks.len() == before {
            return true;
        }
    }
}

#[test]
fn survivors_are_those_of_the_plain_rules() {
    let puzzle =
        "..8..59..7.2.....5....9.........21...631....8.7...8.4..3..17......9...62...4..7..";
    let marks = Marks::new(&puzzle.parse::<Puzzle>().unwrap().0);
    let all = marks.places | marks.filled;
    let surviving = MarkSet(survivors(&all, &marks.places));
    assert!(!surviving.is_empty() && surviving != marks.places);
    for tried in marks.places.marks() {
        let kept = all.marks().filter(|mark| mark.spot() != tried.spot() || *mark == tried);
        let kept = kept.map(|mark| (cell_at(mark.spot()), mark.digit())).collect();
        assert_eq!(surviving.has(tried), plainly_survives(kept), "{tried:?}");
    }
}
