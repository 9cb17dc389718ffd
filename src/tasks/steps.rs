//! The steps, the moves and the trace of one board of any size.

use super::engine::{Engine, StepSearch};
use super::facts::Facts;
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::{Board, Puzzle};
use crate::classic::rate::steps::Step;
use crate::general::trace::Trace;

/// Which of a puzzle's steps are wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StepLimit {
    /// All steps.
    #[default]
    All,
    /// The first so many.
    First(u64),
    /// The steps up to and including the first that places a digit.
    Hint,
}

impl StepSearch {
    /// The next steps, as far as `limit` allows.
    pub fn take(&mut self, limit: StepLimit, cancel: &Cancel) -> Result<Vec<Step>> {
        let is_enough = |steps: &[Step]| match limit {
            StepLimit::All => false,
            StepLimit::First(count) => steps.len() as u64 >= count,
            StepLimit::Hint => steps.last().is_some_and(|step| !step.place.is_empty()),
        };
        let mut steps = vec![];
        while !is_enough(&steps)
            && let Some(step) = self.try_next(cancel)?
        {
            steps.push(step);
        }
        Ok(steps)
    }
}

impl Board {
    /// The steps that solve the puzzle, or `None` unless it has exactly one solution.
    ///
    /// At 9 x 9 they are those of [`Puzzle::explain`]. At other sizes, and in variants, they use the techniques of the
    /// [grades](Self::grade), and a [trial](crate::Technique::Trial) where none of those applies.
    ///
    /// ```
    /// use sudoku_gen::{Board, Size};
    ///
    /// let puzzle = Board::parse("...3 ..41 14.. 3...", Some(Size::new(4)?))?;
    /// let steps = puzzle.explain().unwrap();
    /// assert_eq!(steps[0].text(), "full-house: r1c3 is the last open cell of box 2. Place 2 in r1c3.");
    /// assert_eq!(puzzle.hint().unwrap(), steps[..1]);
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn explain(&self) -> Option<Vec<Step>> {
        self.with_engine(|engine| steps_of(engine, self, StepLimit::All))
    }

    /// The [steps](Self::explain) up to and including the first that places a digit.
    pub fn hint(&self) -> Option<Vec<Step>> {
        self.with_engine(|engine| steps_of(engine, self, StepLimit::Hint))
    }

    /// [`Puzzle::moves`] at any size.
    pub fn moves(&self) -> Option<Vec<[u8; 4]>> {
        self.with_engine(|engine| moves_of(engine, self))
    }

    /// A plain depth-first search for a solution, event by event. It is `None` if the puzzle has no solution.
    ///
    /// ```
    /// use sudoku_gen::{Board, Size};
    ///
    /// let trace = Board::empty(Size::new(4)?).trace()?.unwrap();
    /// assert!(trace.to_string().starts_with("r1c1?1 r1c2?2 r1c3?3 r1c4=4"));
    /// assert_eq!((trace.events.len(), trace.guesses()), (16, 7));
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it has more than [`Trace::MOST_EVENTS`] events.
    pub fn trace(&self) -> Result<Option<Trace>> {
        Engine::new(&Cancel::default()).trace(self.view(), None)
    }
}

impl Puzzle {
    /// Each cell as its row, its column, its digit and a technique: first the clues, row by row, and
    /// then the blanks in the [order](crate::results::Rated::order) of solving. It is `None` unless the puzzle
    /// has exactly one solution.
    ///
    /// Rows and columns count from 0. The technique is 0 for a clue. For a blank it is the
    /// [number](crate::Technique::from_number) of the hardest step since the cell before.
    ///
    /// ```
    /// use sudoku_gen::{Puzzle, Technique};
    ///
    /// let puzzle: Puzzle =
    ///     "..7.63.9......8....23.1...8..5.31.2...482...6...4..3......7...279......5.......41".parse()?;
    /// let moves = puzzle.moves().unwrap();
    /// assert_eq!(moves[0], [0, 2, 7, 0]);
    /// assert_eq!(moves[puzzle.clues()], [8, 6, 7, 2]);
    /// assert_eq!(Technique::from_number(2), Some(Technique::HiddenSingle));
    /// assert!(moves.iter().any(|&[.., number]| Technique::from_number(number) == Some(Technique::XWing)));
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn moves(&self) -> Option<[[u8; 4]; 81]> {
        Board::from(*self).moves()?.try_into().ok()
    }
}

/// It is `None` unless the puzzle has exactly one solution.
pub fn steps_of(
    engine: &mut Engine<'_>,
    puzzle: &Board,
    limit: StepLimit,
) -> Result<Option<Vec<Step>>> {
    let solution = Facts::of_board(engine, puzzle).only_solution()?;
    solution.map(|it| engine.steps(puzzle.view(), &it).take(limit, engine.cancel)).transpose()
}

pub fn moves_of(engine: &mut Engine<'_>, puzzle: &Board) -> Result<Option<Vec<[u8; 4]>>> {
    let Some(steps) = steps_of(engine, puzzle, StepLimit::All)? else { return Ok(None) };
    let mut moves = Vec::with_capacity(puzzle.cells().len());
    for (row, cells) in (0..).zip(puzzle.cells().chunks(puzzle.size().side())) {
        let clues = (0..).zip(cells).filter(|(_, digit)| **digit != 0);
        moves.extend(clues.map(|(column, &digit)| [row, column, digit, 0]));
    }
    for hint in steps.split_inclusive(|step| !step.place.is_empty()) {
        // Of several equally hard steps, the first counts.
        let hardest = hint.iter().rev().max_by_key(|step| Engine::hardness(step));
        let number = hardest.map_or(0, |step| step.technique as u8 + 1);
        let placed = hint.iter().flat_map(|step| &step.place);
        moves.extend(placed.map(|it| [it.cell.row - 1, it.cell.column - 1, it.digit, number]));
    }
    Ok(Some(moves))
}
