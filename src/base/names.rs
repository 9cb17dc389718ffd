//! Options that are chosen by name.

use std::fmt::Display;

use strum::VariantArray;

use crate::base::error::{Error, Result};

/// A word with more slips than one in this many letters is no mistyped name.
const LETTERS_PER_SLIP: usize = 3;

/// The variant with this name, in any letter case, or an error that lists the names.
pub fn find<T: VariantArray + Display + Copy>(text: &str) -> Result<T> {
    let names: Vec<_> = T::VARIANTS.iter().map(T::to_string).collect();
    let typed = text.trim().to_ascii_lowercase();
    let distances =
        names.iter().map(|name| strsim::osa_distance(&name.to_ascii_lowercase(), &typed));
    let tip = match distances.enumerate().min_by_key(|&(_, distance)| distance) {
        Some((at, 0)) => return Ok(T::VARIANTS[at]),
        Some((at, slips)) if slips <= typed.len() / LETTERS_PER_SLIP => {
            format!("; did you mean {}?", names[at])
        }
        _ => String::new(),
    };
    Err(Error::Invalid(format!("{text:?} is not one of {}{tip}", names.join(", "))))
}
