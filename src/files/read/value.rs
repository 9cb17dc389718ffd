//! What one value of a table, a document or a line is.

use super::cells::{LONGEST_ID, cell_of_number, looks_like_board, parse_board, spelled_cell};
use super::text;
use crate::board::{Cells, cell_of, parse_cells};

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
        if number.is_nan() {
            Self::Empty
        } else {
            cell_of_number(number).map_or(Self::Other, Self::Cell)
        }
    }

    /// One word of a line, where only boards matter.
    pub fn of_word(word: &[u8]) -> Self {
        if word.len() == 81
            && let Ok(cells) = parse_cells(word)
        {
            Self::Board(cells)
        } else if !looks_like_board(word) {
            Self::Other
        } else if word.len() <= LONGEST_ID && word.iter().all(u8::is_ascii_digit) {
            Self::Digits(word.iter().map(|digit| digit - b'0').collect())
        } else {
            parse_board(word).map_or_else(Self::Damaged, Self::Board)
        }
    }

    /// A string. It may hold a board in any of the forms that a text file may.
    pub fn of_text(text: &[u8]) -> Self {
        let text = text::normalise(text);
        let text = text.trim_ascii();
        if text.is_empty() {
            return Self::Empty;
        }
        if let Some(character) = spelled_cell(text) {
            return Self::Cell(cell_of(character).unwrap_or(0));
        }
        match Self::of_word(text) {
            word @ (Self::Board(_) | Self::Digits(_)) => word,
            word => text::value_in(text).unwrap_or(word),
        }
    }

    /// A string that its name says is a board.
    pub fn of_named_text(text: &[u8]) -> Self {
        match Self::of_text(text) {
            value @ (Self::Board(_) | Self::Empty | Self::Damaged(_)) => value,
            _ => parse_board(text).map_or_else(Self::Damaged, Self::Board),
        }
    }

    /// A list of `length` items, of which `cells` are the ones that are cells.
    pub fn of_list(cells: &[u8], length: usize) -> Self {
        match (cells.try_into(), cells.try_into()) {
            _ if length == 0 => Self::Empty,
            (Ok(row), _) if length == 9 => Self::Row(row),
            (_, Ok(board)) if length == 81 => Self::Board(board),
            _ if cells.len() < 60 || length > 100 => Self::Other,
            _ if length == 81 => Self::Damaged("a cell holds a value outside 0 to 9".into()),
            _ => Self::Damaged(format!("{length} cells instead of 81")),
        }
    }
}
