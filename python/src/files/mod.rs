//! The functions that take or make files.

mod converting;
mod inputs;
mod reading;
mod writing;

pub use converting::convert;
pub use reading::{read, stats, verify};
pub use writing::write;
