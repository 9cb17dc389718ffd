//! A plain depth-first search, written down event by event. It serves every size, including 9 x 9.
//!
//! The rules on [`Trace`] leave no choice open, so a trace is a fact about its puzzle.

use std::fmt;

use super::marks::SizedMarks;
use crate::board::{Board, BoardRef};

/// A depth-first search for a puzzle's solution. See [`Board::trace`].
///
/// A cell's candidates are the digits that no placed digit, and no guess that was taken back, rules out. Until the
/// board is full, the first of these rules that applies makes the next event:
///
/// 1. If a cell has no candidate, or a unit has no place for a digit that it lacks, take back the latest open guess
///    with all that followed it, and rule that candidate out.
/// 2. Fill the first cell, row by row, that has one candidate.
/// 3. Fill a digit that has one place in a unit. Rows come before columns, and columns before boxes. Within the first
///    unit that has such a digit, the lowest is taken.
/// 4. Guess the lowest digit of the first cell with the fewest candidates.
///
/// In a variant, regions stand for the boxes, and diagonals come last. In a killer, a digit is also ruled out if no way
/// to fill one of its cell's cages or implied cages has it there.
///
/// It prints as its events with spaces between them, such as `r4c7?5 r4c8=2 r4c7!5`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trace {
    /// What the search did, in order.
    pub events: Vec<Event>,
    /// The grid in which the search ends. If the puzzle has several solutions, this is the first that it meets.
    pub solution: Board,
}

/// One entry of a [`Trace`]. Rows, columns and digits count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Event {
    /// What is done with the digit.
    pub action: EventKind,
    /// The row, counted from the top.
    pub row: u8,
    /// The column, counted from the left.
    pub column: u8,
    /// The digit.
    pub digit: u8,
}

/// What an [`Event`] does. Its number is the one that Python's `sg.trace` gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EventKind {
    /// Fills a single: `r4c7=5`.
    Single = 0,
    /// Guesses a digit: `r4c7?5`.
    Guess = 1,
    /// Takes a guess back: `r4c7!5`.
    TakeBack = 2,
}

/// The search has passed [`Trace::MOST_EVENTS`].
pub struct TooLong;

impl Trace {
    /// A longer trace is refused. This many events are up to a megabyte of text.
    pub const MOST_EVENTS: usize = 100_000;

    /// It is `None` if the puzzle has no solution.
    pub(crate) fn of(puzzle: BoardRef<'_>) -> Result<Option<Self>, TooLong> {
        let (size, side) = (puzzle.size, puzzle.size.side() as u16);
        let mut marks = SizedMarks::new(puzzle);
        let mut events = Vec::with_capacity(marks.open);
        // Each open guess, with the marks from before it.
        let mut guesses = vec![];
        loop {
            while marks.apply_cages() {}
            let (action, (cell, digit)) = if marks.has_contradiction {
                let Some((guess, before)) = guesses.pop() else { return Ok(None) };
                marks = before;
                (EventKind::TakeBack, guess)
            } else if let Some(single) = marks.first_single() {
                (EventKind::Single, single)
            } else if let Some(cell) = marks.cell_with_fewest() {
                let guess = (cell, marks.digits(cell).trailing_zeros() as usize);
                guesses.push((guess, marks.clone()));
                (EventKind::Guess, guess)
            } else {
                return Ok(Some(Self { events, solution: Board::of(size, &marks.cells) }));
            };
            if events.len() == Self::MOST_EVENTS {
                return Err(TooLong);
            } else if action == EventKind::TakeBack {
                marks.remove(cell, 1 << digit);
            } else {
                marks.place(cell, digit);
            }
            let [row, column] = [cell as u16 / side, cell as u16 % side].map(|at| at as u8 + 1);
            events.push(Event { action, row, column, digit: digit as u8 + 1 });
        }
    }

    /// How many guesses the search makes, right or wrong.
    pub fn guesses(&self) -> usize {
        self.events.iter().filter(|event| event.action == EventKind::Guess).count()
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Formatting each number through `f` would take as long as the search.
        let mut text = String::with_capacity(" r1c1=1".len() * self.events.len());
        for event in &self.events {
            let sign = ['=', '?', '!'][event.action as usize];
            text.push(' ');
            for (before, number) in [('r', event.row), ('c', event.column), (sign, event.digit)] {
                text.push(before);
                text.extend(char::from_digit((number / 10).into(), 10).filter(|_| number >= 10));
                text.push(char::from(b'0' + number % 10));
            }
        }
        f.write_str(text.trim_start())
    }
}
