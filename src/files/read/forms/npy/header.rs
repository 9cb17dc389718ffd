//! The header of an array, and what its shape says that it holds.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::dtype::Dtype;
use crate::board::Size;
use crate::files::read::error::{Parsed, ReadError};

pub struct Header {
    pub descr: String,
    pub is_fortran: bool,
    pub shape: Vec<u64>,
    /// Format version 2 gave an unusual box in a comment after the dictionary.
    pub boxed: Option<Size>,
}

/// What the numbers of an array stand for. HRM's models take and give the last two.
#[derive(Clone, Copy, PartialEq)]
pub enum Coding {
    Digits,
    /// A cell plus 1, or 0 for padding.
    Tokens,
    /// A score for each token of each cell. The highest counts.
    Logits,
}

impl Header {
    pub fn read(stream: &mut impl Read) -> Parsed<Self> {
        let header = read_dictionary(stream).ok().as_deref().and_then(Self::parse);
        header.ok_or_else(|| ReadError::of_file("the NumPy header is damaged"))
    }

    fn parse(dictionary: &str) -> Option<Self> {
        let value = |key: &str, end: char| Some(dictionary.split_once(key)?.1.split_once(end)?.0);
        // Python 2 wrote an L after long numbers.
        let length = |text: &str| text.trim_end_matches('L').parse().ok();
        Some(Self {
            descr: value("'descr':'", '\'').unwrap_or("records").into(),
            is_fortran: dictionary.split_once("'fortran_order':")?.1.starts_with("True"),
            shape: value("'shape':(", ')')?
                .split_terminator(',')
                .map(length)
                .collect::<Option<_>>()?,
            boxed: dictionary.split_once("}#box").and_then(|(_, text)| Size::parse_box(text).ok()),
        })
    }

    /// What it holds, if it goes with HRM's folder.
    pub fn coding(&self, size: Size) -> Coding {
        match self.shape.get(1..).unwrap_or_default() {
            &[cells] if cells == size.cells() as u64 => Coding::Tokens,
            rest if rest == [size.cells() as u64, size.tokens() as u64] => Coding::Logits,
            _ => Coding::Digits,
        }
    }

    /// The number of records, and the boards in each.
    pub fn records(&self, size: Size) -> Option<(u64, usize)> {
        // An axis of length 1, such as the channel of an image, changes nothing.
        let later = self.shape.iter().skip(1).filter(|&&length| length != 1);
        let axes = Vec::from_iter(self.shape.first().into_iter().chain(later).copied());
        let (side, cells) = (size.side() as u64, size.cells() as u64);
        let is_long_string = Dtype::parse(&self.descr).is_some_and(|it| it.is_long_string(size));
        let is_board = |axes: &[u64]| match is_long_string {
            true => axes.is_empty(),
            false => axes == [side, side] || axes == [cells],
        };
        match axes[..] {
            ref all if is_board(all) => Some((1, 1)),
            [count, ref rest @ ..] if is_board(rest) => Some((count, 1)),
            [count, 2, ref rest @ ..] if is_board(rest) => Some((count, 2)),
            [count, both] if both == 2 * cells && !is_long_string => Some((count, 2)),
            _ => None,
        }
    }
}

/// How many rows of tokens the array in a file has.
pub fn array_rows(path: &Path, size: Size) -> Parsed<u64> {
    let header = Header::read(&mut File::open(path)?)?;
    let (shape, cells) = (&header.shape, size.cells());
    match header.coding(size) {
        Coding::Tokens => Ok(shape[0]),
        _ => Err(ReadError::of_file(format!("the shape {shape:?} is not (N, {cells})"))),
    }
}

/// The header's dictionary, without spaces and with one kind of quote.
fn read_dictionary(stream: &mut impl Read) -> io::Result<String> {
    let (mut magic, mut length) = ([0; 8], [0; 4]);
    stream.read_exact(&mut magic)?;
    stream.read_exact(&mut length[..if magic[6] == 1 { 2 } else { 4 }])?;
    let mut header = vec![0; u32::from_le_bytes(length).min(1 << 16) as usize];
    stream.read_exact(&mut header)?;
    Ok(String::from_utf8_lossy(&header).replace(char::is_whitespace, "").replace('"', "'"))
}
