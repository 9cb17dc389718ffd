//! A row of named values, and the rule that finds the puzzle and its solution among them.

use std::sync::Arc;

use super::error::{ParseError, fail};
use super::options::{Options, Role, is_chosen};
use super::record::Record;
use super::value::Value;
use crate::board::{Board, Size, count_clues, is_complete, keeps_clues};

const TWO_PUZZLES: &str = "two puzzles on one line, or a solution with blanks";

pub fn no_board(size: Size) -> String {
    format!("no field holds {} cells", size.cells())
}

pub struct NamedValue {
    pub name: Arc<str>,
    pub role: Role,
    pub value: Value,
}

/// Among answers, a row with no fields is an empty line.
pub struct InputRow {
    pub line: u64,
    pub fields: Vec<NamedValue>,
    pub family: Option<u32>,
}

impl InputRow {
    /// One value without a name.
    pub fn of(value: Value, line: u64) -> Self {
        let fields = vec![NamedValue { name: Arc::default(), role: Role::Unnamed, value }];
        Self { line, fields, family: None }
    }

    /// Among answers, a pair stands for its second board.
    pub fn of_record(record: Record<Board>, options: &Options) -> Self {
        let field =
            |role, board| NamedValue { name: Arc::default(), role, value: Value::Board(board) };
        let fields = match record.solution {
            Some(solution) if !options.holds_answers => {
                vec![field(Role::Puzzle, record.puzzle), field(Role::Solution, solution)]
            }
            solution => vec![field(Role::Unnamed, solution.unwrap_or(record.puzzle))],
        };
        Self { line: record.line, fields, family: record.family }
    }

    pub fn boards(&self) -> impl Iterator<Item = &Board> {
        self.fields.iter().filter_map(|field| field.value.board())
    }

    /// Its board, if it has no other field.
    pub fn only_board(&self) -> Option<&Board> {
        self.boards().next().filter(|_| self.fields.len() == 1)
    }

    pub fn into_record(mut self, options: &Options) -> Result<Record<Board>, ParseError> {
        let Self { line, family, .. } = self;
        if let [puzzle, solution] = &self.fields[..]
            && (puzzle.role, solution.role) == (Role::Puzzle, Role::Solution)
            && let (Some(puzzle), Some(solution)) = (puzzle.value.board(), solution.value.board())
            && !options.has_chosen_names()
        {
            // The commonest row needs no search.
            return Ok(Record {
                solution: Some(solution.clone()),
                line,
                family,
                ..puzzle.clone().into()
            });
        }
        let has = |name| self.fields.iter().any(|field| is_chosen(field.name.as_bytes(), name));
        if let Some(name) = options.required().find(|name| !has(name)) {
            return fail(line, format!("no column named {name:?} holds a board"));
        }
        let [puzzle, solution] = [Role::Puzzle, Role::Solution].map(|role| {
            let field = self.fields.iter_mut().find(|field| field.role == role)?;
            Some(std::mem::replace(&mut field.value, Value::Other))
        });
        let others = self.fields.into_iter().map(|field| field.value);
        match pick(puzzle, solution, others, options.size()) {
            Ok(Some(record)) => Ok(Record { line, family, ..record }),
            Ok(None) => fail(line, no_board(options.size())),
            Err(cause) => fail(line, cause),
        }
    }
}

/// The record that 81 or 162 cells make.
pub fn two_boards_or_one(cells: &[u8]) -> Result<Record, String> {
    match cells.as_chunks() {
        ([board], []) => Ok(Record::new(*board, None, 0)),
        ([puzzle, grid], []) if is_complete(grid) => Ok(Record::new(*puzzle, Some(*grid), 0)),
        ([grid, puzzle], []) if is_complete(grid) => Ok(Record::new(*puzzle, Some(*grid), 0)),
        ([_, _], []) => Err(TWO_PUZZLES.into()),
        _ => Err(format!("{} cells instead of 81", cells.len())),
    }
}

/// The record of a row, given its named fields. The `others` are looked at only if a role has
/// no name: a board with blanks is then the puzzle, and a complete one beside it the solution.
pub fn pick(
    named_puzzle: Option<Value>,
    named_solution: Option<Value>,
    others: impl Iterator<Item = Value>,
    size: Size,
) -> Result<Option<Record<Board>>, String> {
    let lacks_solution = matches!(named_solution, Some(Value::Empty));
    let (has_puzzle, has_solution) = (named_puzzle.is_some(), named_solution.is_some());
    let mut puzzle = named_puzzle.map(|field| board_of(field, "puzzle", size)).transpose()?;
    let named_solution = named_solution.filter(|_| !lacks_solution);
    let mut solution = named_solution.map(|field| board_of(field, "solution", size)).transpose()?;

    let mut numbers = vec![];
    for value in others.take(if has_puzzle && has_solution { 0 } else { usize::MAX }) {
        let board = match value {
            Value::Board(board)
                if ![puzzle.as_ref(), solution.as_ref()].contains(&Some(&board)) =>
            {
                board
            }
            Value::Damaged(cause) => return Err(cause),
            Value::Digits(digits) => {
                numbers.push(digits);
                continue;
            }
            _ => continue,
        };
        match (&puzzle, &solution) {
            (None, _) => puzzle = Some(board),
            (_, None) if is_complete(board.cells()) => solution = Some(board),
            _ if has_puzzle => {}
            (Some(first), None) if is_complete(first.cells()) => {
                (puzzle, solution) = (Some(board), puzzle)
            }
            (_, None) => return Err(TWO_PUZZLES.into()),
            _ => return Err("more than two boards on one line".into()),
        }
    }
    let (first, solution) = if puzzle.is_some() { (puzzle, solution) } else { (solution, None) };
    let is_truncated = |digits: &&Vec<u8>| {
        first.as_ref().is_none_or(|board| is_truncated_board(digits, board.cells()))
    };
    if let Some(truncated) = numbers.iter().find(is_truncated) {
        return Err(format!("{} cells instead of 81", truncated.len()));
    }
    Ok(first.map(|puzzle| Record { puzzle, solution, line: 0, lacks_solution, family: None }))
}

fn board_of(value: Value, role: &str, size: Size) -> Result<Board, String> {
    match value {
        Value::Board(board) => Ok(board),
        Value::Empty => Err(format!("the {role} is empty")),
        Value::Damaged(cause) => Err(format!("{role}: {cause}")),
        _ => Err(format!("the {role} is not {} cells", size.cells())),
    }
}

/// Whether [`board_of`] gave this cause for this role. A row's puzzle is taken before its solution.
pub fn is_about(role: &str, cause: &str) -> bool {
    cause.strip_prefix("the ").unwrap_or(cause).starts_with(role)
}

/// Whether digits are the start or the end of the other 9 x 9 board of a pair, and so no id.
fn is_truncated_board(digits: &[u8], board: &[u8]) -> bool {
    /// Fewer could match by chance.
    const FEWEST_CLUES: usize = 4;
    let has_clues = digits.iter().filter(|&&digit| digit != 0).count() >= FEWEST_CLUES;
    [board, &board[81 - digits.len()..]].into_iter().any(|part| match count_clues(board) {
        81 => has_clues && keeps_clues(digits, part),
        _ => !digits.contains(&0) && keeps_clues(part, digits),
    })
}
