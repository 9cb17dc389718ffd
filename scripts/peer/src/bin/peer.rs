//! The `sudoku` crate on one thread: `peer solve FILE`, `peer canonical FILE` or
//! `peer puzzles COUNT`. Files hold 81 cells a line. Nothing is formatted or written.

use std::error::Error;
use std::hint::black_box;

use sudoku::{Sudoku, Symmetry};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["solve", path] => for_each_line(path, |puzzle| black_box(puzzle.solution()).is_some()),
        ["canonical", path] => {
            for_each_line(path, |grid| black_box(grid.canonicalized()).is_some())
        }
        ["puzzles", count] => {
            for _ in 0..count.parse::<u64>()? {
                black_box(Sudoku::generate_with_symmetry(Symmetry::None));
            }
            Ok(())
        }
        _ => Err("usage: peer solve FILE | canonical FILE | puzzles COUNT".into()),
    }
}

fn for_each_line(path: &str, succeeds: impl Fn(Sudoku) -> bool) -> Result<(), Box<dyn Error>> {
    for line in std::fs::read_to_string(path)?.lines() {
        let sudoku = Sudoku::from_str_line(line).map_err(|error| error.to_string())?;
        if !succeeds(sudoku) {
            return Err(format!("no unique solution: {line}").into());
        }
    }
    Ok(())
}
