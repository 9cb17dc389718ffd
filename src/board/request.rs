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

pub fn check_effort(effort: f64) -> Result<()> {
    match effort.is_finite() && effort > 0.0 {
        true => Ok(()),
        false => Err(Error::Impossible(format!("the effort must be above 0, not {effort}"))),
    }
}
