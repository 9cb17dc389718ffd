//! Seeded sequences of grids and puzzles.
//!
//! Record `n` depends on the seed, the options and `n`, and on nothing else.

mod families;
mod first_boxes;
mod flawed;
mod frames;
mod goal;
mod grids;
mod make;
mod puzzles;
mod reach;
mod removal;
mod search;
mod stencil;
mod uniform;

pub use families::{Demand, Member};
pub use flawed::Solutions;
pub use grids::Grids;
pub use puzzles::Puzzles;
pub use removal::Symmetry;
pub use stencil::Stencil;

use crate::base::error::{Error, Result};

/// Refuses a request that ends past the last of `capacity` records.
fn check_end(end: u128, capacity: u128, noun: &str) -> Result<()> {
    if end <= capacity {
        return Ok(());
    }
    Err(Error::Impossible(format!(
        "these options give {capacity} distinct {noun}, and the request needs {end}"
    )))
}

#[cfg(test)]
mod tests;
