//! The library as a program sees it.

mod batches;
mod boards;
mod files;
mod floors;
mod workers;

use sudoku_gen::{Error, Format, Grid, Layout, Puzzle, Puzzles, Tally, Workers, Writer};

const TEXT_FORMATS: [Format; 5] =
    [Format::Text, Format::Line, Format::Pretty, Format::Csv, Format::Jsonl];

fn samples(count: usize) -> Vec<(Puzzle, Grid)> {
    Puzzles::new(1).iter().take(count).map(Result::unwrap).collect()
}

/// A puzzle with no solution.
fn clash() -> Puzzle {
    Puzzle::try_from([1; 81]).unwrap()
}

fn written(
    layout: impl Into<Layout>,
    write: impl FnOnce(Writer<'_, &mut Vec<u8>>) -> Result<Tally, Error>,
) -> Vec<u8> {
    let mut out = vec![];
    let tally = write(Writer::new(&mut out, layout, &Workers::new(3))).unwrap();
    assert_eq!(tally.bytes, out.len() as u64);
    out
}
