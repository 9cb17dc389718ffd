//! NumPy's element types, under every name that it has for them.

use crate::board::{Board, Size};
use crate::files::read::cells::cell_of_number;
use crate::files::read::find::value_in;
use crate::files::read::options::{Options, Role};
use crate::files::read::value::{Value, out_of_range};

#[derive(Clone, Copy, PartialEq)]
enum Family {
    Unsigned,
    Signed,
    Float,
    Bytes,
    Unicode,
}

#[derive(Clone, Copy)]
pub struct Dtype {
    family: Family,
    /// The bytes of one element.
    pub size: usize,
    is_big_endian: bool,
}

/// Each type's other names. Those of C have the sizes that they have on 64-bit Unix.
const ALIASES: [(&str, &str); 11] = [
    ("u1", "B uint8 ubyte"),
    ("u2", "H uint16 ushort"),
    ("u4", "I uint32 uintc"),
    ("u8", "L Q N P uint64 uint uintp ulong ulonglong"),
    ("i1", "b int8 byte"),
    ("i2", "h int16 short"),
    ("i4", "i int32 intc"),
    ("i8", "l q n p int64 int int_ intp long longlong"),
    ("f2", "e float16 half"),
    ("f4", "f float32 single"),
    ("f8", "d float64 double float"),
];

/// Longer strings hold no board.
const LONGEST_STRING: usize = 4 << 10;

impl Dtype {
    pub fn parse(descr: &str) -> Option<Self> {
        let name = descr.strip_prefix(['<', '>', '|', '=']).unwrap_or(descr);
        let alias =
            ALIASES.iter().find(|(_, aliases)| aliases.split(' ').any(|alias| alias == name));
        let (letter, size) = alias.map_or(name, |alias| alias.0).split_at_checked(1)?;
        let (family, size) = match (letter, size.parse().ok()?) {
            ("u", size @ (1 | 2 | 4 | 8)) => (Family::Unsigned, size),
            ("i", size @ (1 | 2 | 4 | 8)) => (Family::Signed, size),
            ("f", size @ (2 | 4 | 8)) => (Family::Float, size),
            ("S" | "a", length @ 1..=LONGEST_STRING) => (Family::Bytes, length),
            ("U", length @ 1..=LONGEST_STRING) => (Family::Unicode, 4 * length),
            _ => return None,
        };
        Some(Self { family, size, is_big_endian: descr.starts_with('>') })
    }

    /// Whether one element has room for a whole board.
    pub fn is_long_string(self, size: Size) -> bool {
        match self.family {
            Family::Bytes => self.size >= size.cells(),
            Family::Unicode => self.size >= 4 * size.cells(),
            _ => false,
        }
    }

    /// The board in one long string, or in an element for each cell.
    pub fn board(self, bytes: &[u8], options: &Options) -> Result<Board, String> {
        let size = options.size();
        if bytes.len() == size.cells()
            && let Ok(board) = Board::new(size, bytes)
        {
            return Ok(board);
        }
        if self.is_long_string(size) {
            return match value_in(&self.text(bytes), Role::Puzzle, options) {
                Value::Board(board) => Ok(board),
                Value::Damaged(cause) => Err(cause),
                _ => Err("the string is empty".into()),
            };
        }
        let mut board = Board::empty(size);
        for (cell, element) in board.cells_mut().iter_mut().zip(bytes.chunks_exact(self.size)) {
            *cell = self.cell(element, options).ok_or_else(|| out_of_range("a cell", size))?;
        }
        Ok(board)
    }

    fn cell(self, element: &[u8], options: &Options) -> Option<u8> {
        if matches!(self.family, Family::Bytes | Family::Unicode) {
            return value_in(&self.text(element), Role::Unnamed, options).cell();
        }
        cell_of_number(self.number(element)?, options.size())
    }

    /// The value of each element, or `None` for a string.
    pub fn numbers(self, bytes: &[u8]) -> impl Iterator<Item = Option<f64>> {
        bytes.chunks_exact(self.size).map(move |element| self.number(element))
    }

    /// The value of an element, if that is a whole number from 0.
    #[inline]
    pub fn whole(self, element: &[u8]) -> Option<usize> {
        match (self.family, element) {
            (Family::Unsigned, &[byte]) => Some(byte.into()),
            _ => self
                .number(element)
                .and_then(|number| Some(number as usize).filter(|&whole| whole as f64 == number)),
        }
    }

    fn number(self, element: &[u8]) -> Option<f64> {
        let bits = || self.word(element);
        let unused = 64usize.saturating_sub(8 * self.size);
        Some(match (self.family, self.size) {
            (Family::Float, 2) => from_half(bits() as u16),
            (Family::Float, 4) => f32::from_bits(bits() as u32).into(),
            (Family::Float, _) => f64::from_bits(bits()),
            (Family::Signed, _) => ((bits() << unused).cast_signed() >> unused) as f64,
            (Family::Unsigned, _) => bits() as f64,
            (Family::Bytes | Family::Unicode, _) => return None,
        })
    }

    fn word(self, bytes: &[u8]) -> u64 {
        let append = |word: u64, &byte: &u8| word << 8 | u64::from(byte);
        if self.is_big_endian {
            bytes.iter().fold(0, append)
        } else {
            bytes.iter().rfold(0, append)
        }
    }

    /// A string as UTF-8, without the zeros that pad it.
    fn text(self, element: &[u8]) -> Vec<u8> {
        let character = |unit| char::from_u32(self.word(unit) as u32).unwrap_or('\u{fffd}');
        let mut text = match self.family {
            Family::Unicode => {
                String::from_iter(element.chunks_exact(4).map(character)).into_bytes()
            }
            _ => element.to_vec(),
        };
        while text.pop_if(|last| *last == 0).is_some() {}
        text
    }
}

/// A 16-bit float has a sign, five bits of exponent and ten of fraction.
fn from_half(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), f64::from(bits & 1023) / 1024.0);
    let size = match exponent {
        0 => fraction * 2f64.powi(-14),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1.0 + fraction) * 2f64.powi(exponent - 15),
    };
    if bits >> 15 == 1 { -size } else { size }
}
