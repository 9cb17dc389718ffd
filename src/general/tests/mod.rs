//! The general engine at 9 x 9 against the fast one, and at other sizes against plain twins.

mod variants;

use std::collections::{BTreeSet, HashSet};

use super::class::class_mark;
use super::generate::GeneralGrids;
use super::ladder::grade;
use super::marks::SizedMarks;
use super::solve::{Completions, all_solutions, count_solutions, solve};
use super::transform::{PaddedRows, Transform, equivalent};
use crate::base::error::Error;
use crate::base::pipeline::{Cancel, Workers};
use crate::base::random::Rng;
use crate::board::{Board, BoardRef, Puzzle, Size, Solved, first_clash};
use crate::classic::generate::Recipe;
use crate::classic::grade::Difficulty;
use crate::testing::{all_sizes, levels, rng, thinned};
use crate::{Grids, Puzzles};

fn grid_of(size: Size, position: u64) -> Board {
    GeneralGrids::new(&Recipe { size, uniform: Some(true), ..Recipe::grids(1) }).board_at(position)
}

/// Keeps each cell with this chance in a hundred.
fn with_share(grid: &Board, share: usize, rng: &mut Rng) -> Board {
    let cells = grid.cells().iter().map(|&cell| if rng.below(100) < share { cell } else { 0 });
    Board::of(grid.size(), &Vec::from_iter(cells))
}

#[test]
fn at_9_the_solutions_and_their_number_are_those_of_the_fast_engine() {
    let mut rng = rng(1);
    let mut kinds = [0; 3];
    for (case, grid) in Grids::new(1).uniform(true).iter().take(600).enumerate() {
        let mut cells = thinned(grid.cells(), 28 + case % 25, &mut rng);
        if case % 4 == 0 {
            cells[rng.below(81)] = 1 + rng.below(9) as u8;
        }
        let puzzle = BoardRef::plain(Size::CLASSIC, &cells);
        let expected = HashSet::from_iter(Puzzle(cells).solutions().map(Board::from));
        let found = all_solutions(puzzle);
        assert_eq!(found.len(), expected.len());
        assert_eq!(HashSet::<_>::from_iter(found), expected);

        let count = count_solutions(puzzle, 5, &Cancel::default()).unwrap();
        assert_eq!(count, Puzzle(cells).count_solutions(5));
        let kind = match solve(puzzle, &Cancel::default()).unwrap() {
            Solved::None => 0,
            Solved::Unique(_) => 1,
            Solved::Multiple(_) => 2,
        };
        assert_eq!(kind, count.min(2));
        kinds[kind as usize] += 1;
    }
    assert!(kinds.iter().all(|&count| count > 50), "{kinds:?}");
}

#[test]
fn at_9_the_grades_are_those_of_the_fast_engine() {
    let hard = Puzzles::new(2).difficulties([Difficulty::Hard, Difficulty::Expert]);
    let made = Puzzles::new(1).iter().take(2_000).chain(hard.iter().take(3_000));
    let mut ratings = BTreeSet::new();
    for (puzzle, solution) in made.map(Result::unwrap) {
        let found = grade(Board::from(puzzle).view());
        assert_eq!(Some(found), puzzle.grade(), "{puzzle}");
        let solved = solve(Board::from(puzzle).view(), &Cancel::default()).unwrap();
        assert_eq!(solved, Solved::Unique(solution.into()));
        ratings.insert(found.rating());
    }
    assert!(ratings.len() >= 13, "{ratings:?}");
}

/// Plain backtracking, at the cell with the fewest digits left.
fn count_plainly(size: Size, cells: &mut [u8]) -> usize {
    let side = size.side();
    let are_peers = |a: usize, b: usize| {
        let box_of = |cell| (cell / side / size.box_rows(), cell % side / size.box_columns());
        a / side == b / side || a % side == b % side || box_of(a) == box_of(b)
    };
    let digits_left = |cell: usize| {
        let peers = (0..cells.len()).filter(|&other| are_peers(cell, other));
        let taken = peers.fold(0u32, |taken, peer| taken | 1 << cells[peer]);
        (cell, Vec::from_iter((1..=side as u8).filter(|digit| taken >> digit & 1 == 0)))
    };
    let open = (0..cells.len()).filter(|&cell| cells[cell] == 0).map(digits_left);
    let Some((cell, digits)) = open.min_by_key(|(_, digits)| digits.len()) else { return 1 };
    let mut count = 0;
    for digit in digits {
        cells[cell] = digit;
        count += count_plainly(size, cells);
    }
    cells[cell] = 0;
    count
}

#[test]
fn with_any_box_the_solutions_are_those_of_plain_backtracking() {
    let mut rng = rng(2);
    let mut most = 0;
    for size in all_sizes().filter(|size| size.side() <= 12) {
        for position in 0..6 {
            let puzzle = with_share(&grid_of(size, position), 10 + 4 * size.side(), &mut rng);
            let found = all_solutions(puzzle.view());
            assert_eq!(found.len(), count_plainly(size, &mut puzzle.cells().to_vec()), "{puzzle}");
            assert!(found.iter().all(|grid| grid.solves(&puzzle)));
            assert_eq!(HashSet::<_>::from_iter(&found).len(), found.len());
            most = most.max(found.len());
        }
    }
    assert!(most > 100);
}

#[test]
fn the_small_sizes_have_as_many_grids_as_the_census() {
    let count = |size, cells: &[u8]| {
        count_solutions(BoardRef::plain(size, cells), u64::MAX, &Cancel::default())
    };
    assert_eq!(count(Size::new(4).unwrap(), &[0; 16]).unwrap(), 288);
    let top_row_given: [u8; 36] =
        std::array::from_fn(|cell| if cell < 6 { cell as u8 + 1 } else { 0 });
    for size in all_sizes().filter(|size| size.side() == 6) {
        assert_eq!(count(size, &top_row_given).unwrap() * 720, 28_200_960);
    }
}

/// These need restarts and forget clauses, which no small board does.
#[test]
fn large_boards_with_45_percent_given_are_solved() {
    let size = Size::new(25).unwrap();
    let mut rng = rng(3);
    for position in 0..10 {
        let puzzle = with_share(&grid_of(size, position), 45, &mut rng);
        let (Solved::Unique(grid) | Solved::Multiple(grid)) = puzzle.solve() else {
            panic!("{puzzle}")
        };
        assert!(grid.solves(&puzzle));
    }
}

#[test]
fn an_endless_count_can_be_cancelled() {
    let workers = Workers::new(1);
    let empty = [Board::empty(Size::new(25).unwrap())];
    std::thread::scope(|scope| {
        let counting = scope.spawn(|| crate::batch::count_solutions(&empty, u64::MAX, &workers));
        std::thread::sleep(std::time::Duration::from_millis(50));
        workers.cancel();
        assert!(matches!(counting.join().unwrap(), Err(Error::Cancelled)));
    });
}

#[test]
fn the_vector_transform_agrees_with_the_plain_one() {
    let mut rng = rng(4);
    for size in all_sizes() {
        let side = size.side();
        let board = with_share(&grid_of(size, 0), 80, &mut rng);
        let transform = Transform::chosen(size, 0, None, |ways| rng.below(ways));
        let Transform { rows, columns, digits } = transform;
        let source =
            |cell: usize| usize::from(rows[cell / side]) * side + usize::from(columns[cell % side]);
        let plain = (0..size.cells()).map(|cell| digits[usize::from(board.cells()[source(cell)])]);
        let plain = Vec::from_iter(plain);
        assert_eq!(first_clash(BoardRef::plain(size, &plain)), None);
        for level in levels() {
            let mut fast = vec![];
            transform.apply(level, &PaddedRows::of(size, board.cells()), &mut fast);
            assert_eq!(fast, plain, "{size} {level:?}");
        }
    }
}

#[test]
fn a_puzzle_and_its_solution_are_moved_alike() {
    let mut rng = rng(5);
    for size in all_sizes() {
        let grid = grid_of(size, 0);
        let puzzle = with_share(&grid, 50, &mut rng);
        for copy in 0..4 {
            let [moved, solution] = [&puzzle, &grid].map(|board| equivalent(board, 1, 2, copy));
            assert!(moved != puzzle && moved.clues() == puzzle.clues());
            assert!(solution.solves(&moved));
        }
    }
}

#[test]
fn equivalent_grids_share_a_mark_and_few_others_do() {
    for size in all_sizes().filter(|size| (8..=16).contains(&size.side())) {
        let mut marks = HashSet::new();
        for (grid, copy) in (0..20).map(|position| (grid_of(size, position), position)) {
            assert_eq!(class_mark(&equivalent(&grid, 1, 0, copy)), class_mark(&grid));
            marks.insert(class_mark(&grid));
        }
        assert!(marks.len() >= 19, "{size}");
    }
}

#[test]
fn equivalent_puzzles_share_a_mark_and_others_seldom_do() {
    for size in [Size::new(4), Size::new(6), Size::of_box(3, 2)].map(Result::unwrap) {
        let puzzles = crate::SizedPuzzles::new(1, size).unwrap();
        let mut marks = std::collections::HashSet::new();
        for at in 0..2_000 {
            let (puzzle, _) = puzzles.get(at.into()).unwrap();
            let mark = |board: &Board| super::class::puzzle_mark(size, board.cells());
            assert_eq!(mark(&puzzle), mark(&puzzle.equivalent(1, at, 0).unwrap()));
            marks.insert(mark(&puzzle));
        }
        let expected = if size.side() == 4 { 30..=36 } else { 1_990..=2_000 };
        assert!(expected.contains(&marks.len()), "{size}: {}", marks.len());
    }
}

#[test]
fn too_many_digits_for_their_cells_and_too_many_rows_for_their_columns_are_refuted() {
    for (side, count) in [(16, 3), (16, 9), (16, 14), (25, 3), (25, 12), (25, 20)] {
        let size = Size::new(side).unwrap();
        let has_solution = |places: usize, bar: &dyn Fn(&mut SizedMarks, usize, usize)| {
            let mut marks = SizedMarks::new(Board::empty(size).view());
            (0..count).for_each(|one| (places..side).for_each(|place| bar(&mut marks, one, place)));
            Completions::of_marks(size, marks).advance(&Cancel::default()).unwrap()
        };
        // The last row comes late among the guesses.
        let digit_from_cell = |marks: &mut SizedMarks, digit: usize, column: usize| {
            marks.remove(size.cells() - side + column, 1 << digit);
        };
        // Spread out, so that boxes do not give it away.
        let spread = |at: usize| at % size.box_rows() * size.box_rows() + at / size.box_rows();
        let row_from_column = |marks: &mut SizedMarks, row, column| {
            marks.remove(spread(row) * side + spread(column), 1);
        };
        assert!(
            !has_solution(count - 1, &digit_from_cell) && has_solution(count, &digit_from_cell)
        );
        assert!(!has_solution(count - 1, &row_from_column), "{side} {count}");
    }
}
