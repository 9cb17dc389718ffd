//! The checks that the sequences of both engines make of a request.

use crate::base::error::{Error, Result};

/// Refuses a request that ends past the last of `capacity` records.
pub fn check_end(end: u128, capacity: u128, noun: &str) -> Result<()> {
    if end <= capacity {
        return Ok(());
    }
    Err(Error::Impossible(format!(
        "these options give {capacity} distinct {noun}, and the request needs {end}"
    )))
}

/// The fewest clues of a plain sudoku with one solution. That is known for sizes 4, 6 and 9, where McGuire, Tugemann
/// and Civario proved it in 2012. At any size, two digits that no clue has could be swapped.
pub fn fewest_clues(side: usize) -> usize {
    match side {
        4 => 4,
        6 => 8,
        9 => 17,
        side => side - 1,
    }
}
