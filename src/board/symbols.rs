//! The characters that stand for digits.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{LONGEST_SIDE, Size};
use crate::base::error::{Error, Result};

/// An alphabet in place of 1 to 9 and A to P: a letter or a digit of ASCII for each digit of a
/// board, lowest first. None of them is then a blank.
///
/// ```
/// use sudoku_gen::options::Symbols;
///
/// let hexadecimal: Symbols = "0123456789ABCDEF".parse()?;
/// assert_eq!(hexadecimal.size().side(), 16);
/// assert!("ABCA".parse::<Symbols>().is_err());
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Symbols {
    /// The character of each digit. Entries past the side are 0.
    characters: [u8; LONGEST_SIDE],
    size: Size,
}

impl Symbols {
    /// The size that has this many digits, with its usual box.
    pub fn size(&self) -> Size {
        self.size
    }

    pub(crate) fn characters(&self) -> &[u8] {
        &self.characters[..self.size.side()]
    }

    pub(crate) fn check_size(&self, size: Size) -> Result<()> {
        let (count, side) = (self.size.side(), size.side());
        match count == side {
            true => Ok(()),
            false => Err(Error::Impossible(format!("{size} needs {side} symbols, not {count}"))),
        }
    }
}

/// The usual character of a digit from 1: 1 to 9, and then A to P.
#[inline]
pub fn character_of(digit: u8) -> u8 {
    digit + if digit > 9 { b'A' - 10 } else { b'0' }
}

impl FromStr for Symbols {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refuse = |cause| Err(Error::Invalid(cause));
        for (at, symbol) in text.char_indices() {
            if !symbol.is_ascii_alphanumeric() {
                return refuse(format!("a symbol is a letter or a digit of ASCII, not {symbol:?}"));
            }
            if text[..at].contains(symbol) {
                return refuse(format!("the symbol {symbol:?} stands twice"));
            }
        }
        let size = match Size::new(text.len()) {
            Ok(size) => size,
            Err(cause) => return refuse(format!("each digit needs one symbol, and {cause}")),
        };
        let mut characters = [0; LONGEST_SIDE];
        characters[..text.len()].copy_from_slice(text.as_bytes());
        Ok(Self { characters, size })
    }
}

impl fmt::Display for Symbols {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(self.characters()))
    }
}

impl fmt::Debug for Symbols {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Symbols({self})")
    }
}

impl TryFrom<String> for Symbols {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Symbols> for String {
    fn from(symbols: Symbols) -> Self {
        symbols.to_string()
    }
}
