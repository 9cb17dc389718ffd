//! NumPy's element types, under every name that NumPy has for them.

use crate::board::Size;
use crate::files::read::rows::Value;

#[derive(Clone, Copy, PartialEq)]
enum NumberKind {
    Unsigned,
    Signed,
    Float,
    Bytes,
    Unicode,
}

#[derive(Clone, Copy)]
pub struct Dtype {
    family: NumberKind,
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
            ("u", size @ (1 | 2 | 4 | 8)) => (NumberKind::Unsigned, size),
            ("i", size @ (1 | 2 | 4 | 8)) => (NumberKind::Signed, size),
            ("f", size @ (2 | 4 | 8)) => (NumberKind::Float, size),
            ("S" | "a", length @ 1..=LONGEST_STRING) => (NumberKind::Bytes, length),
            ("U", length @ 1..=LONGEST_STRING) => (NumberKind::Unicode, 4 * length),
            _ => return None,
        };
        Some(Self { family, size, is_big_endian: descr.starts_with('>') })
    }

    /// Whether one element has room for a whole board.
    pub fn is_long_string(self, size: Size) -> bool {
        match self.family {
            NumberKind::Bytes => self.size >= size.cells(),
            NumberKind::Unicode => self.size >= 4 * size.cells(),
            _ => false,
        }
    }

    /// The value of a board that is one long string, or has an element for each cell.
    #[inline]
    pub fn value(self, bytes: &[u8], size: Size) -> Value<'_> {
        let elements = || bytes.chunks_exact(self.size);
        let is_blank = |element| self.number(element).is_some_and(|it| it.is_nan() || it == -1.0);
        match self.family {
            NumberKind::Unsigned if self.size == 1 => Value::Cells(bytes.into()),
            _ if self.is_long_string(size) => Value::Text(self.text(bytes).into()),
            NumberKind::Bytes | NumberKind::Unicode => {
                Value::List(elements().map(|it| Value::Text(self.text(it).into())).collect())
            }
            _ => Value::Cells(
                elements().map(|it| if is_blank(it) { 0 } else { self.byte(it) }).collect(),
            ),
        }
    }

    /// The value of an element if that is a small whole number, and otherwise 255.
    #[inline]
    pub fn byte(self, element: &[u8]) -> u8 {
        let number = self.number(element).unwrap_or(f64::NAN);
        Some(number as u8).filter(|&whole| f64::from(whole) == number).unwrap_or(u8::MAX)
    }

    /// The place of the first of the highest elements, or 255 if one is not a number.
    pub fn highest(self, bytes: &[u8]) -> u8 {
        let mut best = (0, f64::NEG_INFINITY);
        for (at, element) in (0..).zip(bytes.chunks_exact(self.size)) {
            let Some(score) = self.number(element).filter(|it| !it.is_nan()) else {
                return u8::MAX;
            };
            best = if score > best.1 { (at, score) } else { best };
        }
        best.0
    }

    #[inline]
    fn number(self, element: &[u8]) -> Option<f64> {
        let bits = || self.word(element);
        let unused = 64usize.saturating_sub(8 * self.size);
        Some(match (self.family, self.size) {
            (NumberKind::Float, 2) => from_half(bits() as u16),
            (NumberKind::Float, 4) => f32::from_bits(bits() as u32).into(),
            (NumberKind::Float, _) => f64::from_bits(bits()),
            (NumberKind::Signed, _) => ((bits() << unused).cast_signed() >> unused) as f64,
            (NumberKind::Unsigned, _) => bits() as f64,
            (NumberKind::Bytes | NumberKind::Unicode, _) => return None,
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
            NumberKind::Unicode => {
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
