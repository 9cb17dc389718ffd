//! The variants, against searches that know only the rules.

use std::collections::HashSet;

use strum::VariantArray;

use crate::board::{Board, Cage, Rules, Size, Solved, Variant, first_clash};
use crate::classic::grade::Difficulty;
use crate::general::bitboard::{Bitboard, CellMasks, Settled};
use crate::general::geometry::Geometry;
use crate::general::ladder::{grade, grade_of_technique};
use crate::general::marks::SizedMarks;
use crate::general::solve::all_solutions;
use crate::testing::{levels, rng};
use crate::{SizedPuzzles, Technique};

fn puzzles(variant: Variant, side: usize) -> SizedPuzzles {
    SizedPuzzles::new(1, Size::new(side).unwrap()).unwrap().variant(Some(variant)).unwrap()
}

/// Tries each digit in the first blank. The solutions come in ascending order.
fn solve_plainly(board: &mut Board, found: &mut Vec<Board>) {
    if first_clash(board.view()).is_some() {
        return;
    }
    let Some(cell) = board.cells().iter().position(|&digit| digit == 0) else {
        return found.push(board.with_rules(None).unwrap());
    };
    for digit in 1..=board.size().side() as u8 {
        board.cells_mut()[cell] = digit;
        solve_plainly(board, found);
    }
    board.cells_mut()[cell] = 0;
}

#[test]
fn the_solutions_are_those_of_plain_backtracking() {
    let (mut rng, mut kinds) = (rng(41), HashSet::new());
    for &variant in Variant::VARIANTS {
        for case in 0..30 {
            let (puzzle, mut board) = puzzles(variant, 6).get(case).unwrap();
            board.cells_mut().iter_mut().filter(|_| rng.below(36) > 11).for_each(|cell| *cell = 0);
            // Some cages go, and some sums and clues become wrong.
            let mut cages = puzzle.rules().unwrap().cages();
            cages.retain(|_| case % 4 == 0 || rng.below(2) == 0);
            cages.iter_mut().take(usize::from(case % 5 == 0)).for_each(|cage| cage.sum -= 1);
            if case % 7 == 0 {
                board.cells_mut()[rng.below(36)] = 1;
            }
            let rules = Rules::killer(board.size(), &cages).ok().or(puzzle.rules().cloned());
            let (mut board, mut expected) = (board.with_rules(rules).unwrap(), vec![]);
            solve_plainly(&mut board, &mut expected);
            assert_eq!(all_solutions(board.view()), expected, "{board:?}");
            kinds.insert((variant, expected.len().min(2)));
        }
    }
    assert_eq!(kinds.len(), 9);
}

#[test]
fn sums_that_cannot_add_up_have_no_solution() {
    let pairs = |sums: [usize; 2]| {
        let cages =
            [0, 1].map(|at| Cage { sum: sums[at], cells: vec![[0, 2 * at], [0, 2 * at + 1]] });
        let size = Size::new(4).unwrap();
        Board::empty(size)
            .with_rules(Rules::killer(size, &cages).ok())
            .unwrap()
            .count_solutions(1_000)
    };
    assert_eq!([[3, 7], [5, 5], [3, 6], [7, 7]].map(pairs), [48, 96, 0, 0]);
}

#[test]
fn the_listed_diagonal_grids_are_all_that_there_are() {
    for size in [Size::of_box(2, 3), Size::of_box(3, 2)].map(Result::unwrap) {
        let empty = Board::empty(size).with_rules(Rules::diagonal(size).ok()).unwrap();
        let puzzles = SizedPuzzles::new(1, size).unwrap().variant(Some(Variant::Diagonal)).unwrap();
        assert_eq!((puzzles.capacity(), empty.count_solutions(u64::MAX)), (8_640, 8_640));
        let cornered = puzzles.first_digit(Some(5)).unwrap().clues(18..=18).unwrap();
        let grids = HashSet::<_>::from_iter(cornered.iter().map(|made| made.unwrap().1));
        assert!(
            grids.len() == 1_440
                && grids.iter().all(|grid| grid.solves(&empty) && grid.cells()[0] == 5)
        );
    }
}

#[test]
fn a_bitboard_fills_the_singles_that_the_marks_fill() {
    for (variant, side) in
        [(Variant::Jigsaw, 6), (Variant::Jigsaw, 9), (Variant::Diagonal, 8), (Variant::Diagonal, 9)]
    {
        for (puzzle, _) in puzzles(variant, side).iter().take(10).map(Result::unwrap) {
            let mut marks = SizedMarks::new(puzzle.view());
            marks.fill_singles();
            for level in levels() {
                let masks = CellMasks::new(level, &Geometry::of(puzzle.view())).unwrap();
                let (mut board, mut cells) =
                    (Bitboard::new(&masks, puzzle.cells()), puzzle.cells().to_vec());
                let next = board.settle(|cell, digit| cells[cell] = digit as u8 + 1);
                let expected = marks.cell_with_fewest().map_or(Settled::Solved, Settled::Open);
                assert_eq!((next, &cells), (expected, &marks.cells));
                let is_alike = |cell| {
                    !board.is_open(cell) || u32::from(board.digits(cell)) == marks.digits(cell)
                };
                assert!((0..cells.len()).all(is_alike));
            }
        }
    }
}

#[test]
fn steps_are_true_and_the_hardest_gives_the_grade() {
    let mut techniques = HashSet::new();
    for (&variant, side) in
        Variant::VARIANTS.iter().flat_map(|variant| [(variant, 6), (variant, 9)])
    {
        let wanted = [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard, Difficulty::Extreme];
        for (puzzle, solution) in
            puzzles(variant, side).difficulties(wanted).balance(true).iter().take(4).flatten()
        {
            let steps = puzzle.explain().unwrap();
            let is_true = |it: &crate::steps::Candidate| {
                solution.cells()[it.cell.index_with_side(side)] == it.digit
            };
            assert!(
                steps
                    .iter()
                    .all(|step| step.place.iter().all(is_true) && !step.remove.iter().any(is_true))
            );
            let hardest = steps.iter().map(|step| grade_of_technique(step.technique)).max();
            assert_eq!(hardest, Some(grade(puzzle.view())), "{puzzle:?}");
            assert_eq!(puzzle.trace().unwrap().unwrap().solution, solution);
            assert_eq!(puzzle.solve(), Solved::Unique(solution));
            techniques.extend(steps.iter().map(|step| step.technique));
        }
    }
    assert!(
        [Technique::CageSum, Technique::ImpliedCage, Technique::CagePointing]
            .iter()
            .all(|it| techniques.contains(it))
    );
}
