//! Options that are chosen by name.

use crate::error::{Error, Result};

/// The choice with this name, in any letter case, or an error that lists the names.
pub fn find<T: Copy>(text: &str, choices: &[T], name: fn(T) -> &'static str) -> Result<T> {
    let all = choices.iter().copied();
    all.clone().find(|&choice| name(choice).eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
        let names: Vec<_> = all.map(name).collect();
        Error::Invalid(format!("{text:?} is not one of {}", names.join(", ")))
    })
}
