//! The fast path: records whose text differs from an earlier record's only in its cells.
//!
//! The text is cut into *windows* of 16 bytes. One comparison checks all that is not a cell, and one
//! shuffle gathers the cells:
//!
//! ```text
//! fixed    "| ? ? ? | ? ? ? "
//! text     "| 5 3 . | . 7 . "   ->   "53..7."
//! ```
//!
//! Numbers of two digits would move the cells about, so each is first *narrowed* to its letter.

use fearless_simd::{prelude::*, u8x16};

use crate::board::Board;
use crate::files::read::spelling::Spelling;

const WINDOW: usize = 16;

/// About this many cells are read at a time, so that they stay in the fastest cache.
const RUN: usize = 4 << 10;

pub struct TextTemplate {
    windows: Vec<Gather>,
    blank: u8,
    /// The length of a record's text, in bytes and in lines.
    length: usize,
    pub lines: u64,
    /// Which of those lines has the first cell, from 1.
    pub first_line: u64,
    /// If numbers are narrowed, the latest record's text after that.
    narrowed: Option<Vec<u8>>,
    /// For the latest run of records: their characters, their cells, and where each one's text ends.
    gathered: Vec<u8>,
    cells: Vec<u8>,
    ends: Vec<usize>,
}

#[derive(Default)]
struct Gather {
    /// The bytes that must match, and a mask of their places.
    fixed: [u8; WINDOW],
    mask: [u8; WINDOW],
    /// Where the window's cells are, and how many cells come before the window.
    places: [u8; WINDOW],
    before: usize,
}

impl TextTemplate {
    /// The template of some whole lines that were read as `board`, if each cell is one character or a number.
    /// If the rows have shown a kind of `blank`, later records must use the same.
    pub fn new(text: &[u8], board: &Board, blank: Option<u8>, spelling: &Spelling) -> Option<Self> {
        Self::of_characters(text, board, blank, spelling).or_else(|| {
            let mut narrowed = vec![];
            narrow(Some(text).filter(|_| spelling.size.side() > 9)?, usize::MAX, &mut narrowed);
            let stencil = Self::of_characters(&narrowed, board, blank, spelling)?;
            Some(Self { narrowed: Some(narrowed), ..stencil })
        })
    }

    fn of_characters(
        text: &[u8],
        board: &Board,
        blank: Option<u8>,
        spelling: &Spelling,
    ) -> Option<Self> {
        let own = if text.contains(&b'0') { b'0' } else { b'.' };
        let blank = Some(own).filter(|&own| blank.is_none_or(|blank| blank == own))?;
        let is_cell = |&byte: &u8| spelling.plain_cells(&[byte], blank, &mut [0]);
        let characters = Vec::from_iter(text.iter().copied().filter(is_cell));
        let has_label = text.iter().any(|byte| byte.is_ascii_alphabetic() && !is_cell(byte));
        if has_label || !text.ends_with(b"\n") || spelling.packed(&characters).ok()? != *board {
            return None;
        }
        let mut before = 0;
        let window = |bytes: &[u8]| {
            let mut window = Gather { before, ..Gather::default() };
            for (at, byte) in bytes.iter().enumerate() {
                if is_cell(byte) {
                    window.places[before - window.before] = at as u8;
                    before += 1;
                } else {
                    (window.fixed[at], window.mask[at]) = (*byte, u8::MAX);
                }
            }
            window
        };
        let lines_in = |text: &[u8]| text.iter().filter(|&&byte| byte == b'\n').count() as u64;
        Some(Self {
            windows: text.chunks(WINDOW).map(window).collect(),
            blank,
            length: text.len(),
            lines: lines_in(text),
            first_line: lines_in(&text[..text.iter().position(is_cell)?]) + 1,
            narrowed: None,
            ends: vec![],
            gathered: vec![0; RUN + WINDOW],
            cells: vec![0; RUN],
        })
    }

    /// The cells of the records at the start of `text` that are like the first, up to `most` of them,
    /// and the length of their text.
    #[inline(always)]
    pub fn read<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        most: usize,
        spelling: &Spelling,
    ) -> (&[u8], usize) {
        let (side, each) = (spelling.size.side(), spelling.size.cells());
        self.ends.clear();
        let mut end = 0;
        for start in (0..most.min(RUN / each)).map(|at| at * each) {
            let (record, length) = match &mut self.narrowed {
                None => (&text[end..], self.length),
                Some(narrowed) => {
                    let widest = &text[end..text.len().min(end + self.length + each)];
                    let length = narrow(widest, self.length, narrowed);
                    narrowed.extend([0; WINDOW]);
                    (&narrowed[..], length)
                }
            };
            if !gather(simd, &self.windows, record, &mut self.gathered[start..]) {
                break;
            }
            end += length;
            self.ends.push(end);
        }
        let count = self.ends.len();
        let (characters, cells) = (&self.gathered[..count * each], &mut self.cells[..count * each]);
        let are_all_plain = spelling.plain_cells(characters, self.blank, cells);
        let mut records = characters.chunks_exact(each).zip(cells.chunks_exact_mut(each));
        let first_unlike = records.position(|(characters, cells)| {
            // The first row of a block may number the columns, and only later lines can tell.
            let may_be_header = self.lines > 2 && cells[..side].is_sorted_by(|a, b| a + 1 == *b);
            may_be_header || !(are_all_plain || spelling.plain_cells(characters, self.blank, cells))
        });
        let count = first_unlike.unwrap_or(count);
        (&self.cells[..count * each], self.ends[..count].last().copied().unwrap_or(0))
    }
}

/// Copies the characters of one record's cells, and returns whether all else is as it should be.
#[inline(always)]
fn gather<S: Simd>(simd: S, windows: &[Gather], text: &[u8], gathered: &mut [u8]) -> bool {
    let Some(text) = text.as_chunks().0.get(..windows.len()) else { return false };
    let mut differences = u8x16::splat(simd, 0);
    for (window, &bytes) in windows.iter().zip(text) {
        let bytes = u8x16::load_array(simd, bytes);
        differences |=
            (bytes & u8x16::load_array(simd, window.mask)) ^ u8x16::load_array(simd, window.fixed);
        let characters = bytes.swizzle_dyn(u8x16::load_array(simd, window.places));
        characters.store_slice(&mut gathered[window.before..][..WINDOW]);
    }
    differences.simd_eq(0).all_true()
}

/// Copies up to `length` bytes to `out`, with a letter for each number from 10 to 25. Other runs of digits
/// give a letter that is no cell. Returns how much of the text it has taken.
#[inline(always)]
fn narrow(text: &[u8], length: usize, out: &mut Vec<u8>) -> usize {
    const DROPPED: u8 = u8::MAX;
    let mark = |&[before, own, after]: &[u8; 3]| {
        let number = (own & 15) * 10 + (after & 15);
        let letter = if (10..=25).contains(&number) { b'A' - 10 + number } else { b'Z' };
        match [before, own, after].map(|byte| byte.is_ascii_digit()) {
            [false, true, true] => letter,
            [true, true, true] => b'Z',
            [true, true, false] => DROPPED,
            _ => own.min(DROPPED - 1),
        }
    };
    out.clear();
    out.extend([b" ", text, b" "].concat().array_windows().map(mark));
    let (bytes, mut kept, mut taken) = (&mut out[..], 0, 0);
    while taken < bytes.len() && kept < length {
        let byte = bytes[taken];
        bytes[kept] = byte;
        (kept, taken) = (kept + usize::from(byte != DROPPED), taken + 1);
    }
    out.truncate(kept);
    taken
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::board::Size;
    use crate::files::read::text::Loose;
    use crate::testing::{levels, rng};

    #[test]
    fn at_every_vector_level_a_record_is_read_as_the_parser_reads_it_or_left_to_that() {
        let (mut rng, mut verdicts) = (rng(4), [0; 2]);
        for size in [4, 9, 12, 16, 25].map(|side| Size::new(side).unwrap()).repeat(200) {
            let (side, spelling) = (size.side(), Spelling::new(size, None));
            let gap = [" ", ", "][rng.below(2)];
            let mut block = || {
                let mut row = |_| {
                    Vec::from_iter((0..side).map(|_| rng.below(side + 1).to_string())).join(gap)
                        + "\n"
                };
                (String::from_iter((0..side).map(&mut row)) + "\n").into_bytes()
            };
            let parse =
                |text: &[u8]| Loose::records_in(text, &spelling, 2).ok()?.into_boards().next();
            let (first, mut text) = (block(), block());
            let Some(record) = parse(&first) else { continue };
            let mut stencil = TextTemplate::new(&first, &record.puzzle, None, &spelling).unwrap();
            let at = rng.below(text.len());
            text.splice(
                at..at + rng.below(2),
                ["", "0", "1", "2", "7", ".", " ", "A", "é"][rng.below(9)].bytes(),
            );
            let expected = parse(&text);
            let padded = [&text[..], &[b'#'; WINDOW]].concat();
            for level in levels() {
                let (cells, length) =
                    dispatch!(level, simd => stencil.read(simd, &padded, 9, &spelling));
                verdicts[usize::from(length > 0)] += 1;
                if length > 0 {
                    assert_eq!(Some(cells), expected.as_ref().map(|it| it.puzzle.cells()));
                    assert_eq!(length, text.len());
                }
            }
        }
        assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
    }
}
