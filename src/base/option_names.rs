//! How a message names an option: as the command's flag, or as Python's keyword.

use std::fmt::{Debug, Display};

const IS_FOR_PYTHON: bool = cfg!(feature = "python-messages");

/// `--first-digit`, or `first_digit`.
pub fn option(name: &str) -> String {
    if IS_FOR_PYTHON { name.replace('-', "_") } else { format!("--{name}") }
}

/// `--valid`, or `valid=True`.
pub fn switch(name: &str) -> String {
    option(name) + if IS_FOR_PYTHON { "=True" } else { "" }
}

/// `--box 2x6`, or `box="2x6"`.
pub fn option_with(name: &str, value: impl Display + Debug) -> String {
    let name = option(name);
    if IS_FOR_PYTHON { format!("{name}={value:?}") } else { format!("{name} {value}") }
}
