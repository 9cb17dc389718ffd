//! One file for each command, and what they share.

mod answers;
pub mod generate;
pub mod grade;
pub mod manual;
mod parts;
pub mod rank;
pub mod solve;
pub mod verify;

use std::path::Path;

use sudoku_gen::Error;
use sudoku_gen::internal::{Input, Workers};

use crate::args::WorkArgs;

fn open_input(path: &Path) -> Result<Input, Error> {
    if path.as_os_str() == "-" {
        Ok(Input::new("standard input", std::io::stdin()))
    } else {
        Input::open(path)
    }
}

fn start_workers(args: WorkArgs) -> Result<Workers, Error> {
    Workers::new(Workers::count_for(args.threads))
}
