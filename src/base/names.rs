//! Options that are chosen by name.

use std::fmt::Display;

use strum::VariantArray;

use crate::base::error::{Error, Result};

/// A name is suggested only if the typed word has at most one slip in this many letters.
const LETTERS_PER_SLIP: usize = 3;

/// Lets an enum be parsed from the names that it prints, by [`find`].
macro_rules! parse_by_name {
    ($Enum:ty) => {
        impl std::str::FromStr for $Enum {
            type Err = crate::base::error::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                crate::base::names::find(text)
            }
        }
    };
}
pub(crate) use parse_by_name;

/// The variant with this name, in any letter case, or an error that lists the names.
pub fn find<T: VariantArray + Display + Copy>(text: &str) -> Result<T> {
    let names: Vec<_> = T::VARIANTS.iter().map(T::to_string).collect();
    place_among(&names, text).map(|at| T::VARIANTS[at])
}

fn place_among(names: &[String], text: &str) -> Result<usize> {
    let typed = text.trim().to_ascii_lowercase();
    if let Some(at) = names.iter().position(|name| name.eq_ignore_ascii_case(&typed)) {
        return Ok(at);
    }
    let slips = |name: &&String| strsim::osa_distance(&name.to_ascii_lowercase(), &typed);
    let nearest = names.iter().min_by_key(slips);
    let meant = nearest.filter(|name| slips(name) <= typed.chars().count() / LETTERS_PER_SLIP);
    let tip = meant.map(|name| format!("; did you mean {name}?")).unwrap_or_default();
    Err(Error::Invalid(format!("{text:?} is not one of {}{tip}", names.join(", "))))
}
