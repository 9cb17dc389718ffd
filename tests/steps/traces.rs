//! Traces, against a search that is written straight from their rules.

use sudoku_gen::results::Trace;
use sudoku_gen::{Error, Puzzles, Size, SizedPuzzles};

use crate::board::{Board, Candidate};

/// Searches on from `board`, and returns the full board if there is one. It adds each event to `events`.
pub fn search(mut board: Board, events: &mut Vec<String>) -> Option<Board> {
    let event = |((row, column), digit): Candidate, sign| format!("r{row}c{column}{sign}{digit}");
    let units = Vec::from_iter(board.all_units());
    loop {
        let open = board.all_cells().filter(|&cell| board.digit_in(cell) == 0);
        let of_cells = Vec::from_iter(open.map(|cell| board.in_cell(cell)));
        let of_units = Vec::from_iter(units.iter().flat_map(|unit| {
            let is_lacking = |&digit: &u8| unit.iter().all(|&cell| board.digit_in(cell) != digit);
            (1..=board.side()).filter(is_lacking).map(|digit| board.in_unit(unit, digit))
        }));
        let Some(fewest) = of_cells.iter().chain(&of_units).min_by_key(|it| it.len()) else {
            return Some(board);
        };
        let first = *fewest.first()?;
        if fewest.len() == 1 {
            events.push(event(first, '='));
            board.place(first);
            continue;
        }
        let guess = *of_cells.iter().min_by_key(|it| it.len())?.first()?;
        events.push(event(guess, '?'));
        let mut guessed = board.clone();
        guessed.place(guess);
        if let solved @ Some(_) = search(guessed, events) {
            return solved;
        }
        events.push(event(guess, '!'));
        board.candidates.remove(&guess);
    }
}

/// Returns the library's trace.
fn confirm(puzzle: &sudoku_gen::Board) -> Option<Trace> {
    let mut events = vec![];
    let solved = search(Board::of(puzzle), &mut events);
    let trace = puzzle.trace().unwrap();
    let found = trace.as_ref().map(|it| (it.to_string(), it.solution.cells().to_vec()));
    assert_eq!(found, solved.map(|board| (events.join(" "), board.digits)), "{puzzle}");
    let guesses = events.iter().filter(|event| event.contains('?')).count();
    trace.inspect(|trace| assert_eq!(trace.guesses(), guesses))
}

#[test]
fn a_trace_follows_the_rules_at_every_size() -> Result<(), Error> {
    let cases = [("2x2", 30), ("2x3", 60), ("3x2", 60), ("2x4", 20), ("3x3", 30), ("2x5", 4)];
    for (boxed, count) in cases {
        let puzzles = SizedPuzzles::new(1, Size::parse_box(boxed)?)?;
        let mut text = String::new();
        for (puzzle, solution) in puzzles.iter().take(count).map(Result::unwrap) {
            let trace = confirm(&puzzle).unwrap();
            assert_eq!(trace.solution, solution);
            text += &trace.to_string();
        }
        assert!(text.contains('!') || ["2x2", "2x3", "3x2"].contains(&boxed), "{boxed}");
    }
    let large = SizedPuzzles::new(1, Size::new(16)?)?.clues(105..=105)?;
    let traces = large.iter().take(3).map(|made| confirm(&made.unwrap().0).unwrap());
    assert!(traces.map(|trace| trace.guesses()).sum::<usize>() > 0);
    Ok(())
}

#[test]
fn a_trace_ends_in_the_first_of_several_solutions_and_needs_one() -> Result<(), Error> {
    use sudoku_gen::options::Solutions;
    for (solutions, has_trace) in [(Solutions::Many, true), (Solutions::None, false)] {
        let puzzles = Puzzles::new(1).solutions(solutions).clues(26..=26)?;
        for (puzzle, _) in puzzles.iter().take(10).map(Result::unwrap) {
            assert_eq!(confirm(&puzzle.into()).is_some(), has_trace);
        }
    }
    assert!(confirm(&sudoku_gen::Board::empty(Size::new(6)?)).is_some());
    assert_eq!(confirm(&sudoku_gen::Grid::default().into()).unwrap().events, []);
    assert_eq!(sudoku_gen::Board::new(Size::new(4)?, &[1; 16])?.trace()?, None);
    Ok(())
}
