//! The commands: each turns its arguments into calls of the library, and results into words.

pub mod answer;
pub mod convert;
pub mod generate;
pub mod manual;
pub mod score;
pub mod stats;
pub mod verify;

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rand::TryRng;
use sudoku_gen::clients::is_windows_stream;
use sudoku_gen::results::ReadError;
use sudoku_gen::{Board, Output, Reader};

use crate::args::ReadArgs;
use crate::is_closed_pipe;
use crate::target::print;

/// A fresh seed has 53 bits, so that no reader of JSON rounds it.
fn seed_or_fresh(seed: Option<u64>) -> Result<u64> {
    let fresh = || rand::rngs::SysRng.try_next_u64().map(|word| word >> (64 - 53));
    seed.map_or_else(fresh, Ok).context("the system gives no entropy; pass --seed")
}

/// The verdict stands, even if nobody reads the report.
fn print_report(text: &str) -> Result<()> {
    print(text.as_bytes()).or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether the name alone shows an input to be a stream. Such a path must not be looked at before it is opened.
fn is_stream(path: &Path) -> bool {
    is_stdin(path) || is_windows_stream(path)
}

fn check_stdin_once<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
    ensure!(
        paths.filter(|path| is_stdin(path)).count() < 2,
        "standard input can be read only once"
    );
    Ok(())
}

/// Protects these inputs before any work, and returns whether `output` would replace one.
fn protect_all(output: &Output, paths: &[PathBuf]) -> Result<bool> {
    // Opening a pipe to look at it would use it up.
    let is_on_disk = |path: &Path| !is_stream(path) && (path.is_file() || path.is_dir());
    let lasting = paths.iter().filter(|path| is_stdin(path) || is_on_disk(path));
    let mut inputs = lasting.filter_map(|path| open_input(path).ok());
    inputs.try_fold(false, |replaces, input| Ok(output.target().protect(&input)? || replaces))
}

impl ReadArgs {
    /// A mistyped name should not cost the time that the inputs before it take.
    fn check_all_exist<'a>(&self, paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        for path in paths.into_iter().filter(|path| !is_stream(path) && self.typed(path).is_none())
        {
            path.metadata().with_context(|| path.display().to_string())?;
        }
        Ok(())
    }

    /// Opens an input, and tells its reader what the flags say of it.
    fn open(&self, path: &Path) -> Result<Reader, ReadError> {
        let reader = self.typed(path).map_or_else(|| open_input(path), Ok)?;
        let reader =
            self.names.puzzle_column.iter().fold(self.with_size(reader), Reader::puzzle_column);
        let reader = self.variant.into_iter().fold(reader, Reader::variant);
        Ok(self.names.solution_column.iter().fold(reader, Reader::solution_column))
    }

    fn with_size(&self, reader: Reader) -> Reader {
        let tell = if self.board.boxed.is_some() { Reader::size_and_box } else { Reader::size };
        let reader = self.board.size().into_iter().fold(reader, tell);
        self.board.symbols.into_iter().fold(reader, Reader::symbols)
    }

    /// A reader of the argument itself, if it is a puzzle and names no file.
    fn typed(&self, path: &Path) -> Option<Reader> {
        // Windows takes any row of dots for the current folder.
        let is_empty_board =
            |text: &str| text.len() > "..".len() && text.bytes().all(|byte| byte == b'.');
        let text = path
            .to_str()
            .filter(|text| is_empty_board(text) || !(is_stream(path) || path.exists()))?;
        let reader = || Reader::new("the argument", Cursor::new(text.to_owned()));
        let is_board = || matches!(self.with_size(reader()).boards().next(), Some(Ok(_)));
        (is_nearly_all_cells(text) || Board::parse(text, None).is_ok() || is_board()).then(reader)
    }
}

fn open_input(path: &Path) -> Result<Reader, ReadError> {
    if is_stdin(path) { Ok(Reader::stdin()) } else { Reader::open(path) }
}

/// Whether or not there are 81, so that a mistyped puzzle is not called a missing file.
fn is_nearly_all_cells(text: &str) -> bool {
    const FEWEST_CELLS: usize = 17;
    let cells = text
        .chars()
        .filter(|&character| character.is_numeric() || "._xX*-?$·".contains(character))
        .count();
    let letters = text
        .chars()
        .filter(|&character| character.is_alphabetic() && !"xX".contains(character))
        .count();
    cells >= FEWEST_CELLS + 10 * letters
}
