//! Finding the puzzle and its solution among the fields of a row, by name or by look.

use std::collections::HashSet;

use super::Record;
use super::value::Value;
use crate::board::{Cells, count_clues, is_complete, keeps_clues};

/// Where a table has several of these, the earlier counts.
const PUZZLE_NAMES: [&str; 6] = ["puzzle", "puzzles", "quiz", "quizzes", "question", "questions"];
const SOLUTION_NAMES: [&str; 4] = ["solution", "solutions", "answer", "answers"];

/// What a name or a label says that a board is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Unnamed,
    Puzzle,
    Solution,
}

impl Role {
    pub fn of_name(name: &[u8]) -> Self {
        let is_among =
            |known: &[&str]| known.iter().any(|other| name.eq_ignore_ascii_case(other.as_bytes()));
        match (is_among(&PUZZLE_NAMES), is_among(&SOLUTION_NAMES)) {
            (true, _) => Self::Puzzle,
            (_, true) => Self::Solution,
            _ => Self::Unnamed,
        }
    }
}

/// Which fields are known by their names.
#[derive(Clone, Copy, Default)]
pub struct Named {
    pub puzzle: Option<usize>,
    pub solution: Option<usize>,
}

impl Named {
    pub fn new<'a>(names: impl Iterator<Item = &'a [u8]> + Clone) -> Self {
        let find = |known: &[&str]| {
            known.iter().find_map(|known| {
                names.clone().position(|name| name.eq_ignore_ascii_case(known.as_bytes()))
            })
        };
        Self { puzzle: find(&PUZZLE_NAMES), solution: find(&SOLUTION_NAMES) }
    }

    pub fn count(self) -> usize {
        usize::from(self.puzzle.is_some()) + usize::from(self.solution.is_some())
    }

    pub fn has(self, field: usize) -> bool {
        [self.puzzle, self.solution].contains(&Some(field))
    }
}

/// The columns of a table that has one for each cell of a board, or of two boards.
pub fn cell_columns(names: &[&[u8]]) -> Option<Vec<usize>> {
    let is_numbered =
        |name: &[u8]| name.iter().any(u8::is_ascii_digit) && !name.starts_with(b"Unnamed");
    let columns: Vec<_> = (0..names.len()).filter(|&at| is_numbered(names[at])).collect();
    // A row of cells also has 81 fields with digits, but those repeat.
    let is_header = || HashSet::<_>::from_iter(columns.iter().map(|&at| names[at])).len() >= 81;
    (matches!(columns.len(), 81 | 162) && is_header()).then_some(columns)
}

/// The record that the fields of [`cell_columns`] make.
pub fn join_cells(fields: impl Iterator<Item = Value>) -> Result<Record, String> {
    let cell = |(at, field)| match field {
        Value::Cell(cell) => Ok(cell),
        Value::Empty => Ok(0),
        _ => Err(format!("cell {} holds a value outside 0 to 9", at % 81 + 1)),
    };
    two_boards_or_one(&fields.enumerate().map(cell).collect::<Result<Vec<_>, _>>()?)
}

/// The record that 81 or 162 cells make.
pub fn two_boards_or_one(cells: &[u8]) -> Result<Record, String> {
    match cells.as_chunks() {
        ([board], []) => Ok(Record::new(*board, None, 0)),
        ([grid, puzzle], []) if is_complete(grid) && !is_complete(puzzle) => {
            Ok(Record::new(*puzzle, Some(*grid), 0))
        }
        ([puzzle, grid], []) if is_complete(grid) => Ok(Record::new(*puzzle, Some(*grid), 0)),
        ([_, _], []) => Err(TWO_PUZZLES.into()),
        _ => Err(format!("{} cells instead of 81", cells.len())),
    }
}

const TWO_PUZZLES: &str = "two puzzles on one line, or a solution with blanks";
pub const NO_BOARD: &str = "no field holds 81 cells";

/// The record of a row, given its named fields. The `others` are looked at only if a role has
/// no name: a board with blanks is then the puzzle, and a complete one beside it the solution.
pub fn pick(
    named_puzzle: Option<Value>,
    named_solution: Option<Value>,
    others: impl Iterator<Item = Value>,
) -> Result<Option<Record>, String> {
    let lacks_solution = matches!(named_solution, Some(Value::Empty));
    let (has_puzzle, has_solution) = (named_puzzle.is_some(), named_solution.is_some());
    let mut puzzle = named_puzzle.map(|field| board_of(field, "puzzle")).transpose()?;
    let named_solution = named_solution.filter(|_| !lacks_solution);
    let mut solution = named_solution.map(|field| board_of(field, "solution")).transpose()?;

    let mut numbers = vec![];
    for value in others.take(if has_puzzle && has_solution { 0 } else { usize::MAX }) {
        let board = match value {
            Value::Board(board) if ![puzzle, solution].contains(&Some(board)) => board,
            Value::Damaged(cause) => return Err(cause),
            Value::Digits(digits) => {
                numbers.push(digits);
                continue;
            }
            _ => continue,
        };
        match (puzzle, solution) {
            (None, _) => puzzle = Some(board),
            (_, None) if is_complete(&board) => solution = Some(board),
            _ if has_puzzle => {}
            (Some(first), None) if is_complete(&first) => {
                (puzzle, solution) = (Some(board), puzzle)
            }
            (_, None) => return Err(TWO_PUZZLES.into()),
            _ => return Err("more than two boards on one line".into()),
        }
    }
    let first = puzzle.or(solution);
    if let Some(truncated) =
        numbers.iter().find(|digits| first.is_none_or(|board| is_truncated_board(digits, &board)))
    {
        return Err(format!("{} cells instead of 81", truncated.len()));
    }
    Ok(first.map(|cells| Record { lacks_solution, ..Record::new(cells, puzzle.and(solution), 0) }))
}

fn board_of(value: Value, role: &str) -> Result<Cells, String> {
    match value {
        Value::Board(cells) => Ok(cells),
        Value::Empty => Err(format!("the {role} is empty")),
        Value::Damaged(cause) => Err(format!("{role}: {cause}")),
        _ => Err(format!("the {role} is not 81 cells")),
    }
}

/// Whether digits are the start or the end of the other board of a pair, and so no id.
fn is_truncated_board(digits: &[u8], board: &Cells) -> bool {
    let has_clues = digits.iter().filter(|&&digit| digit != 0).count() >= 4;
    [&board[..], &board[81 - digits.len()..]].into_iter().any(|part| match count_clues(board) {
        81 => has_clues && keeps_clues(digits, part),
        _ => !digits.contains(&0) && keeps_clues(part, digits),
    })
}
