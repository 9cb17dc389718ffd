//! The check that the sequences of both engines make of a request.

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
