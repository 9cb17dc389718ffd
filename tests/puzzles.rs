//! A request for puzzles is met exactly or fails.

use std::collections::{BTreeMap, HashSet};

use sudoku_gen::options::{Solutions, Symmetry};
use sudoku_gen::{Difficulty, Error, Grids, Puzzle, Puzzles, Solved, Technique};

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
fn solutions_are_the_uniform_grids_without_a_filter_or_if_they_are_shared() {
    let grids = Grids::new(1).uniform(true);
    for puzzles in
        [Puzzles::new(1), Puzzles::new(1).share_solutions(true).difficulties([Difficulty::Expert])]
    {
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
fn the_search_reaches_few_clues_and_keeps_the_first_boxes_of_its_positions() -> Result<(), Error> {
    let plain = Puzzles::new(6).share_solutions(true).first_digit(Some(7))?;
    for (clues, count) in [(20, 20), (19, 6), (18, 3)] {
        let puzzles = plain.clone().clues(clues..=clues)?.search(clues > 18);
        assert_eq!(spread(&first(count, &puzzles)), [(clues, count)].into());
    }
    let first_box = |puzzles: &Puzzles| {
        puzzles.get(1).map(|(_, grid)| [0, 9, 18].map(|row| grid.cells()[row..row + 3].to_vec()))
    };
    assert_eq!(first_box(&plain.clone().clues(18..=18)?)?, first_box(&plain)?);
    Ok(())
}

#[test]
fn filters_combine() -> Result<(), Error> {
    use Technique::*;
    let plain = Puzzles::new(7);
    let fish = plain
        .clone()
        .techniques([Swordfish, XWing])
        .clues(27..=30)?
        .symmetry(Symmetry::Rotate180)?;
    let puzzles = first(8, &fish);
    assert_eq!(spread(&puzzles), (27..=30).map(|clues| (clues, 2)).collect());
    for puzzle in puzzles {
        assert!(matches!(puzzle.rate().unwrap().technique(), Some(XWing | Swordfish)));
        assert!((0..81).all(|cell| (puzzle[cell] == 0) == (puzzle[80 - cell] == 0)));
    }
    for puzzle in
        first(6, &plain.clone().se(2.0..2.6)?.difficulties([Difficulty::Hard]).clues(22..=22)?)
    {
        assert!((20..26).contains(&puzzle.rate().unwrap().se().tenths()));
        assert_eq!((puzzle.grade().unwrap().difficulty(), puzzle.clues()), (Difficulty::Hard, 22));
    }
    for puzzle in first(3, &plain.clone().se(9.0..)?) {
        assert!(puzzle.rate().unwrap().se().tenths() >= 90);
        for cell in (0..81).filter(|&cell| puzzle[cell] != 0) {
            let mut fewer = *puzzle.cells();
            fewer[cell] = 0;
            assert_eq!(Puzzle::try_from(fewer)?.count_solutions(2), 2);
        }
    }
    for puzzle in first(3, &plain.se(1.0..=1.0)?.clues(70..=70)?) {
        assert_eq!(puzzle.rate().unwrap().technique(), Some(FullHouse));
    }
    Ok(())
}

#[test]
fn the_search_takes_over_where_attempts_run_out() {
    let puzzles = Puzzles::new(1).share_solutions(true).search(false);
    let puzzles = puzzles.clues(66..=66).unwrap().difficulties([Difficulty::Extreme]);
    let (puzzle, _) = puzzles.get(0).unwrap();
    assert_eq!((puzzle.clues(), puzzle.grade().unwrap().difficulty()), (66, Difficulty::Extreme));
    assert_eq!(puzzles.search(true).get(0).unwrap().0, puzzle);
}

#[test]
fn effort_never_changes_a_puzzle_that_is_found() {
    let puzzles = Puzzles::new(8).se(6.6..=6.6).unwrap().clues(40..=40).unwrap();
    let mut found = vec![];
    for (position, step) in (0..5).flat_map(|position| (1..30).map(move |it| (position, it))) {
        match puzzles.clone().effort(f64::from(step * step) * 1e-5).unwrap().get(position) {
            Ok(record) => found.push(record == puzzles.get(position).unwrap()),
            Err(error) => assert!(matches!(error, Error::GaveUp(_))),
        }
    }
    assert!((5..140).contains(&found.len()) && !found.contains(&false), "{found:?}");
}

#[test]
fn each_run_of_a_balanced_sequence_has_each_difficulty_once() {
    use Difficulty::*;
    for chosen in [&[][..], &[Easy, Expert]] {
        let expected =
            if chosen.is_empty() { &[Easy, Medium, Hard, Expert, Extreme] } else { chosen };
        let puzzles =
            first(50, &Puzzles::new(9).difficulties(chosen.iter().copied()).balance(true));
        let mut grades = Vec::from_iter(puzzles.iter().map(|it| it.grade().unwrap().difficulty()));
        assert!(grades.chunks(expected.len()).any(|run| run != expected));
        grades.chunks_mut(expected.len()).for_each(<[_]>::sort);
        assert!(grades.chunks(expected.len()).all(|run| run == expected));
    }
}

#[test]
fn flawed_puzzles_have_their_clues_and_no_clash() -> Result<(), Error> {
    let box_of = |cell: usize| (cell / 27, cell % 9 / 3);
    let sees = |a: usize, b: usize| a / 9 == b / 9 || a % 9 == b % 9 || box_of(a) == box_of(b);
    for (solutions, count) in [(Solutions::None, 0), (Solutions::Many, 2)] {
        for (clues, symmetry) in
            [(19, Symmetry::None), (30, Symmetry::Mirror), (77, Symmetry::None)]
        {
            let puzzles =
                Puzzles::new(10).solutions(solutions).clues(clues..=clues)?.symmetry(symmetry)?;
            for record in puzzles.iter().take(5) {
                let (puzzle, _) = record?;
                assert_eq!((puzzle.clues(), puzzle.count_solutions(2)), (clues, count));
                let is_repeat = |a, b| puzzle[a] != 0 && puzzle[a] == puzzle[b] && sees(a, b);
                assert!(!(0..81).any(|a| (0..a).any(|b| is_repeat(a, b))));
            }
        }
    }
    Ok(())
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

#[test]
fn the_capacity_is_less_where_the_search_changes_the_grid() {
    let sparse = Puzzles::new(1).clues(18..=20).unwrap();
    assert_eq!(sparse.capacity(), 362_880);
    assert!(sparse.iter().nth(362_880).is_none());
    assert_eq!(sparse.clone().first_digit(Some(1)).unwrap().capacity(), 40_320);
    assert_eq!(Puzzles::new(1).se(9.5..).unwrap().search(true).capacity(), 362_880);
    assert_eq!(Puzzles::new(1).se(9.4..).unwrap().search(true).capacity(), 10u128.pow(18));
    assert_eq!(sparse.solutions(sudoku_gen::options::Solutions::Many).capacity(), 10u128.pow(18));
}
