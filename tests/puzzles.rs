//! A request for puzzles is met exactly or fails.

use std::collections::{BTreeMap, HashSet};

use sudoku_gen::{Difficulty, Error, Grids, Puzzle, Puzzles, Solved, Symmetry};

fn first(count: usize, puzzles: &Puzzles) -> Vec<Puzzle> {
    let records: Vec<_> = puzzles.iter().take(count).map(Result::unwrap).collect();
    assert!(records.iter().all(|&(puzzle, solution)| puzzle.solve() == Solved::Unique(solution)));
    assert_eq!(records.iter().map(|record| record.1).collect::<HashSet<_>>().len(), count);
    records.into_iter().map(|record| record.0).collect()
}

fn spread(puzzles: &[Puzzle]) -> BTreeMap<usize, usize> {
    let mut spread = BTreeMap::new();
    puzzles.iter().for_each(|puzzle| *spread.entry(puzzle.clues()).or_default() += 1);
    spread
}

#[test]
fn solutions_are_the_uniform_grids_whatever_the_filter() {
    let grids = Grids::new(1).uniform(true).first_digit(None).unwrap();
    for puzzles in [Puzzles::new(1), Puzzles::new(1).difficulties([Difficulty::Expert])] {
        assert!(puzzles.iter().map(|record| record.unwrap().1).take(50).eq(grids.iter().take(50)));
    }
}

#[test]
fn a_range_of_clues_is_spread_evenly_ends_included() {
    let puzzles = first(90, &Puzzles::new(2).clues(24..=32).unwrap());
    assert_eq!(spread(&puzzles), (24..=32).map(|clues| (clues, 10)).collect());
    assert_eq!(
        spread(&first(4, &Puzzles::new(2).clues(80..=81).unwrap())),
        [(80, 2), (81, 2)].into()
    );
}

#[test]
fn clues_are_symmetric_and_exact() {
    type Image = fn(usize, usize) -> (usize, usize);
    let symmetries: [(Symmetry, Image, &[usize]); 4] = [
        (Symmetry::Rotate180, |row, column| (8 - row, 8 - column), &[28, 29, 30, 31, 32, 33]),
        (Symmetry::Rotate90, |row, column| (column, 8 - row), &[28, 29, 32, 33]),
        (Symmetry::Mirror, |row, column| (row, 8 - column), &[28, 29, 30, 31, 32, 33]),
        (Symmetry::Diagonal, |row, column| (column, row), &[28, 29, 30, 31, 32, 33]),
    ];
    for (symmetry, image, counts) in symmetries {
        let minimal = Puzzles::new(3).symmetry(symmetry).unwrap();
        let counted = first(24, &minimal.clone().clues(28..=33).unwrap());
        assert_eq!(
            spread(&counted),
            counts.iter().map(|&clues| (clues, 24 / counts.len())).collect()
        );
        for puzzle in counted.iter().chain(&first(24, &minimal)) {
            let is_given = |(row, column): (usize, usize)| puzzle.cells()[9 * row + column] != 0;
            assert!(
                (0..81)
                    .all(|cell| is_given((cell / 9, cell % 9))
                        == is_given(image(cell / 9, cell % 9)))
            );
        }
    }
}

#[test]
fn only_the_chosen_grades_come_out() {
    use Difficulty::*;
    for wanted in [&[Easy][..], &[Medium], &[Hard, Expert], &[Extreme]] {
        let puzzles = first(40, &Puzzles::new(4).difficulties(wanted.iter().copied()));
        let grades: HashSet<_> =
            puzzles.iter().map(|puzzle| puzzle.grade().unwrap().difficulty()).collect();
        assert_eq!(grades, wanted.iter().copied().collect());
    }
}

#[test]
fn the_impossible_is_refused_and_the_hopeless_is_given_up() {
    let puzzles = Puzzles::new(5);
    let refused = [
        puzzles.clone().clues(16..=30),
        puzzles.clone().clues(30..=82),
        puzzles.clone().clues(30..=31).and_then(|it| it.symmetry(Symmetry::Rotate90)),
        puzzles.clone().symmetry(Symmetry::Rotate90).and_then(|it| it.clues(26..=26)),
    ];
    assert!(refused.iter().all(|outcome| matches!(outcome, Err(Error::Impossible(_)))));
    assert!(matches!(puzzles.get(u128::MAX), Err(Error::Impossible(_))));

    let error =
        puzzles.clues(78..=78).unwrap().difficulties([Difficulty::Hard]).get(0).unwrap_err();
    assert!(
        matches!(&error, Error::GaveUp(text) if text.ends_with("try fewer clues, or more difficulties")),
        "{error}"
    );
}
