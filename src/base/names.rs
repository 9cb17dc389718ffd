//! Options that are chosen by name.

use std::fmt::Display;

use strum::VariantArray;

use crate::base::error::{Error, Result};

/// The variant with this name, in any letter case, or an error that lists the names.
pub fn find<T: VariantArray + Display + Copy>(text: &str) -> Result<T> {
    let names: Vec<_> = T::VARIANTS.iter().map(T::to_string).collect();
    match names.iter().position(|name| name.eq_ignore_ascii_case(text.trim())) {
        Some(at) => Ok(T::VARIANTS[at]),
        None => Err(Error::Invalid(format!("{text:?} is not one of {}", names.join(", ")))),
    }
}
