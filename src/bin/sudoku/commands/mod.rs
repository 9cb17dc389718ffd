//! The commands: each turns its arguments into calls of the library, and results into words.

pub mod answer;
pub mod generate;
pub mod manual;
pub mod verify;

use std::io::Cursor;
use std::path::Path;

use sudoku_gen::{ReadError, Reader};

fn open_input(path: &Path) -> Result<Reader, ReadError> {
    match typed_puzzle(path) {
        Some(cells) => Ok(Reader::new("the argument", Cursor::new(cells.to_owned()))),
        None if path.as_os_str() == "-" => Ok(Reader::stdin()),
        None => Reader::open(path),
    }
}

/// An argument that names no file and is nearly all cells, whether or not there are 81.
fn typed_puzzle(path: &Path) -> Option<&str> {
    const FEWEST_CELLS: usize = 17;
    let text = path.to_str()?;
    let cells = text.chars().filter(|&it| it.is_numeric() || "._xX*-?$·".contains(it)).count();
    let letters = text.chars().filter(|&it| it.is_alphabetic() && !"xX".contains(it)).count();
    (cells >= FEWEST_CELLS + 10 * letters && !path.exists()).then_some(text)
}
