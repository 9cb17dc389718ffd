//! The commands: each turns its arguments into calls of the library, and results into words.

pub mod answer;
pub mod generate;
pub mod manual;
pub mod verify;

use std::path::Path;

use sudoku_gen::{ReadError, Reader};

fn open_input(path: &Path) -> Result<Reader, ReadError> {
    if path.as_os_str() == "-" { Ok(Reader::stdin()) } else { Reader::open(path) }
}
