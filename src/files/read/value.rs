//! What one value of a table, a document or a line is.

use super::cells::{LONGEST_ID, cell_of_number, looks_like_board, parse_board};
use crate::board::{Cells, Puzzle, parse_cells};

/// A list or a string with at least this many cells, in at most this many items, is meant as a board.
pub const FEWEST_CELLS: usize = 60;
pub const MOST_ITEMS: usize = 100;

pub enum Value {
    /// Null, or a string of nothing. Among cells it is a blank.
    Empty,
    Cell(u8),
    Row([u8; 9]),
    Board(Cells),
    /// Digits that are too few for a board: a long id, or a board that was cut short.
    Digits(Vec<u8>),
    /// It looks like a board, and is not one, for this reason.
    Damaged(String),
    Other,
}

impl Value {
    pub fn of_number(number: f64) -> Self {
        match number.is_nan() {
            true => Self::Empty,
            false => cell_of_number(number).map_or(Self::Other, Self::Cell),
        }
    }

    /// One word of a line, where only boards matter.
    pub fn of_word(word: &[u8]) -> Self {
        if let Some(Ok(cells)) = (word.len() == 81).then(|| parse_cells(word)) {
            Self::Board(cells)
        } else if !looks_like_board(word) {
            Self::Other
        } else if word.len() <= LONGEST_ID && word.iter().all(u8::is_ascii_digit) {
            Self::Digits(word.iter().map(|digit| digit - b'0').collect())
        } else {
            parse_board(word).map_or_else(Self::Damaged, Self::Board)
        }
    }

    /// A list of `length` items, of which `cells` are the ones that are cells.
    pub fn of_list(cells: &[u8], length: usize) -> Self {
        match (cells.try_into(), cells.try_into()) {
            _ if length == 0 => Self::Empty,
            (Ok(row), _) if length == 9 => Self::Row(row),
            (_, Ok(board)) if length == 81 => Self::Board(board),
            _ if cells.len() < FEWEST_CELLS || length > MOST_ITEMS => Self::Other,
            _ if length == 81 => Self::Damaged("a cell holds a value outside 0 to 9".into()),
            _ => Self::Damaged(format!("{length} cells instead of 81")),
        }
    }

    pub fn board(&self) -> Option<&Cells> {
        if let Self::Board(cells) = self { Some(cells) } else { None }
    }

    /// A board of blanks is no answer.
    pub fn answer(&self) -> Option<Puzzle> {
        self.board().copied().map(Puzzle).filter(|board| board.clues() > 0)
    }

    pub fn cell(&self) -> Option<u8> {
        match *self {
            Self::Cell(cell) => Some(cell),
            Self::Empty => Some(0),
            _ => None,
        }
    }
}
