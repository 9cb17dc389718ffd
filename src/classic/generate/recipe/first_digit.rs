//! The digit in the top-left cell.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};

/// What the top-left cell of a grid holds. It parses from a number or `any`, and prints as that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum FirstDigit {
    /// Any digit.
    Any,
    /// Only this digit.
    Only(u8),
}

impl FirstDigit {
    /// The digit, or `None` for any.
    pub fn digit(self) -> Option<u8> {
        match self {
            Self::Any => None,
            Self::Only(digit) => Some(digit),
        }
    }
}

impl From<Option<u8>> for FirstDigit {
    fn from(digit: Option<u8>) -> Self {
        digit.map_or(Self::Any, Self::Only)
    }
}

impl fmt::Display for FirstDigit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("any"),
            Self::Only(digit) => digit.fmt(f),
        }
    }
}

impl FromStr for FirstDigit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse() {
            Ok(digit @ 1..) => Ok(Self::Only(digit)),
            _ if text.eq_ignore_ascii_case("any") => Ok(Self::Any),
            _ => Err(Error::Invalid(
                "the first digit is a digit from 1 to 9, or up to the size, or `any`".into(),
            )),
        }
    }
}

impl TryFrom<String> for FirstDigit {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<FirstDigit> for String {
    fn from(digit: FirstDigit) -> Self {
        digit.to_string()
    }
}
