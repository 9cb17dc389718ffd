//! The library as a program sees it.

mod batches;
mod boards;
mod files;
mod floors;
mod sequences;
mod workers;

use sudoku_gen::results::Converted;
use sudoku_gen::{
    Conversion, Error, Format, Grid, Layout, Puzzle, Puzzles, Reader, Workers, Writer,
};

const TEXT_FORMATS: [Format; 5] =
    [Format::Text, Format::Line, Format::Pretty, Format::Csv, Format::Jsonl];

fn samples(count: usize) -> Vec<(Puzzle, Grid)> {
    Puzzles::new(1).iter().take(count).map(Result::unwrap).collect()
}

/// A puzzle with no solution.
fn clash() -> Puzzle {
    Puzzle::try_from([1; 81]).unwrap()
}

fn written<T>(
    layout: impl Into<Layout>,
    write: impl FnOnce(Writer<'_>) -> Result<T, Error>,
) -> Vec<u8> {
    let mut out = vec![];
    write(Writer::new(&mut out, layout, &Workers::new(3))).unwrap();
    out
}

/// Writes records as they are.
fn convert(records: impl Into<Reader>, writer: Writer<'_>) -> Result<Converted, Error> {
    Conversion::default().write([Ok(records.into())], [], writer)
}
