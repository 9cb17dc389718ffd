//! What one value of a table, a document or a line is.

use super::cells::{LONGEST_ID, cell_of_number, looks_like_board, parse_board};
use crate::board::{Board, LONGEST_SIDE, Size, parse_cells};

/// A list or a string with at least this many cells, in at most this many items, is meant as a board.
/// Both grow with its cells.
pub const FEWEST_CELLS: usize = 60;
pub const MOST_ITEMS: usize = 100;

pub enum Value {
    /// Null, or a string of nothing. Among cells it is a blank.
    Empty,
    Cell(u8),
    /// Past the side it is padded.
    Row([u8; LONGEST_SIDE]),
    Board(Board),
    /// Digits that are too few for a board: a long id, or a board that was cut short.
    Digits(Vec<u8>),
    /// It looks like a board, and is not one, for this reason.
    Damaged(String),
    Other,
}

impl Value {
    pub fn of_number(number: f64, size: Size) -> Self {
        match number.is_nan() {
            true => Self::Empty,
            false => cell_of_number(number, size).map_or(Self::Other, Self::Cell),
        }
    }

    /// One word of a line of 9 x 9, where only boards matter.
    pub fn of_word(word: &[u8]) -> Self {
        if let Some(Ok(cells)) = (word.len() == 81).then(|| parse_cells(word)) {
            Self::Board(Board::of_classic(cells))
        } else if !looks_like_board(word) {
            Self::Other
        } else if word.len() <= LONGEST_ID && word.iter().all(u8::is_ascii_digit) {
            Self::Digits(word.iter().map(|digit| digit - b'0').collect())
        } else {
            parse_board(word).map(Board::of_classic).map_or_else(Self::Damaged, Self::Board)
        }
    }

    pub fn of_row(cells: &[u8]) -> Self {
        let mut row = [0; LONGEST_SIDE];
        row[..cells.len()].copy_from_slice(cells);
        Self::Row(row)
    }

    /// A list of `length` items, of which `cells` are the ones that are cells.
    pub fn of_list(cells: &[u8], length: usize, size: Size) -> Self {
        let is_all_cells = cells.len() == length;
        let is_meant =
            cells.len() >= scaled(FEWEST_CELLS, size) && length <= scaled(MOST_ITEMS, size);
        match length {
            0 => Self::Empty,
            _ if is_all_cells && length == size.side() => Self::of_row(cells),
            _ if is_all_cells && length == size.cells() => Self::Board(Board::of(size, cells)),
            _ if !is_meant => Self::Other,
            _ if length == size.cells() => Self::Damaged(out_of_range("a cell", size)),
            _ => Self::Damaged(format!("{length} cells instead of {}", size.cells())),
        }
    }

    pub fn board(&self) -> Option<&Board> {
        if let Self::Board(board) = self { Some(board) } else { None }
    }

    /// A board of blanks is no answer.
    pub fn answer(&self) -> Option<Board> {
        self.board().filter(|board| board.clues() > 0).cloned()
    }

    pub fn cell(&self) -> Option<u8> {
        match *self {
            Self::Cell(cell) => Some(cell),
            Self::Empty => Some(0),
            _ => None,
        }
    }
}

/// What a count for the 81 cells of 9 x 9 comes to at this size.
pub fn scaled(count: usize, size: Size) -> usize {
    count * size.cells() / Size::CLASSIC.cells()
}

pub fn out_of_range(cell: impl std::fmt::Display, size: Size) -> String {
    format!("{cell} holds a value outside 0 to {}", size.side())
}
