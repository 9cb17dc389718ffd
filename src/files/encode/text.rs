//! The three plain text formats.

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32};

use super::Layout;
use crate::board::{Board, Cells, LONGEST_SIDE};

/// A vector has room for a row, and for the words of a group with their spaces.
const LANES: usize = 32;

/// This many cells are spelled at once.
const GROUP: usize = 8;

/// For each set of wide words in a group, the shuffle that makes its text. It picks from two
/// characters for each cell, which are followed by spaces.
static SHUFFLES: [[u8; LANES]; 1 << GROUP] = {
    let mut shuffles = [[2 * GROUP as u8; LANES]; 1 << GROUP];
    let mut wide = 0;
    while wide < shuffles.len() {
        let (mut cell, mut at) = (0, 0);
        while cell < GROUP {
            shuffles[wide][at] = 2 * cell as u8;
            at += wide >> cell & 1;
            shuffles[wide][at] = 2 * cell as u8 + 1;
            (cell, at) = (cell + 1, at + 2);
        }
        wide += 1;
    }
    shuffles
};

/// The word of a cell in `text` and `pretty`: a number, a blank or a symbol. A word of one character is
/// padded with a space in front.
#[inline]
fn word_of(layout: &Layout, cell: u8) -> [u8; 2] {
    match cell {
        10.. if layout.symbols.is_none() => [b'0' + cell / 10, b'0' + cell % 10],
        _ => [b' ', layout.character(cell)],
    }
}

/// The most characters in a word.
pub fn widest_word(layout: &Layout) -> usize {
    word_of(layout, layout.size.side() as u8).trim_ascii_start().len()
}

/// The format `text`.
pub struct Spaced {
    level: Level,
    /// For each cell, the two characters of its word.
    tens: [u8; LANES],
    ones: [u8; LANES],
}

impl Spaced {
    pub fn new(layout: &Layout) -> Self {
        let word = |cell: usize| word_of(layout, cell.min(layout.size.side()) as u8);
        let [tens, ones] = [0, 1].map(|at| std::array::from_fn(|cell| word(cell)[at]));
        Self { level: Level::new(), tens, ones }
    }

    pub fn append(&self, layout: &Layout, board: &Board, out: &mut Vec<u8>) {
        match (board.classic(), layout.symbols) {
            (Some(cells), None) => append_classic(layout, cells, out),
            _ => self.append_rows(layout, board.cells(), out),
        }
        layout.end_line(out);
    }

    fn append_rows(&self, layout: &Layout, cells: &[u8], out: &mut Vec<u8>) {
        let side = layout.size.side();
        let line_end = layout.line_end();
        // Whole vectors are loaded and stored, so the last row needs room after it.
        let mut padded = [0; LONGEST_SIDE * LONGEST_SIDE + LANES];
        padded[..cells.len()].copy_from_slice(cells);
        let mut start = out.len();
        out.resize(start + 3 * cells.len() + side + LANES, 0);
        dispatch!(self.level, simd => {
            let space = u8x16::splat(simd, b' ');
            for row in 0..side {
                let cells = u8x32::from_slice(simd, &padded[row * side..][..LANES]);
                let tens = u8x32::load_array(simd, self.tens).swizzle_dyn(cells);
                let ones = u8x32::load_array(simd, self.ones).swizzle_dyn(cells);
                let wide = !tens.simd_eq(b' ').to_bitmask();
                let length_of = |cells: usize| 2 * cells + (wide % (1 << cells)).count_ones() as usize;
                let (early, late) = tens.interleave(ones);
                let ((a, b), (c, d)) = (early.split(), late.split());
                for (first, words) in (0..side).step_by(GROUP).zip([a, b, c, d]) {
                    let shuffle = u8x32::load_array_ref(simd, &SHUFFLES[usize::from((wide >> first) as u8)]);
                    let text = words.combine(space).swizzle_dyn(shuffle);
                    text.store_slice(&mut out[start + length_of(first)..][..LANES]);
                }
                // The line's end replaces the last space.
                start += length_of(side) - 1;
                out[start..][..2].copy_from_slice(&[line_end[0], b'\n']);
                start += line_end.len();
            }
        });
        out.truncate(start);
    }
}

/// With known lengths and no table, this is vector code.
fn append_classic(layout: &Layout, cells: &Cells, out: &mut Vec<u8>) {
    let blank = layout.character(0);
    let mut words = [[b' '; 2]; 81];
    for (word, &cell) in words.iter_mut().zip(cells) {
        *word = [if cell == 0 { blank } else { b'0' + cell }, b' '];
    }
    for [line @ .., _last_space] in words.as_flattened().as_chunks::<{ 2 * 9 }>().0 {
        out.extend_from_slice(line);
        layout.end_line(out);
    }
}

/// The format `pretty`.
pub struct Ruled {
    /// A board with its rules, and spaces for its cells.
    frame: Vec<u8>,
    /// Where each cell's two bytes go. If all words have one character, the first byte is the space before
    /// the word.
    places: Vec<usize>,
    words: Vec<[u8; 2]>,
}

impl Ruled {
    pub fn new(layout: &Layout) -> Self {
        let size = layout.size;
        let pitch = widest_word(layout) + 1;
        let mut frame = vec![];
        let mut places = vec![];
        let rule = |frame: &mut Vec<u8>| {
            let stretch = format!("+{}", "-".repeat(size.box_columns() * pitch + 1));
            frame.extend(stretch.repeat(size.box_rows()).bytes().chain(*b"+"));
            layout.end_line(frame);
        };
        for row in 0..size.side() {
            if row.is_multiple_of(size.box_rows()) {
                rule(&mut frame);
            }
            for _stack in 0..size.box_rows() {
                frame.push(b'|');
                for _ in 0..size.box_columns() {
                    frame.resize(frame.len() + pitch, b' ');
                    places.push(frame.len() - 2);
                }
                frame.push(b' ');
            }
            frame.push(b'|');
            layout.end_line(&mut frame);
        }
        rule(&mut frame);
        layout.end_line(&mut frame);
        let words = (0..=size.side() as u8).map(|cell| word_of(layout, cell)).collect();
        Self { frame, places, words }
    }

    pub fn append(&self, cells: &[u8], out: &mut Vec<u8>) {
        let start = out.len();
        out.extend_from_slice(&self.frame);
        let board = &mut out[start..];
        for (&place, &cell) in self.places.iter().zip(cells) {
            board[place..][..2].copy_from_slice(&self.words[usize::from(cell)]);
        }
    }
}

pub fn line(layout: &Layout, board: Option<&Board>, remark: &str, out: &mut Vec<u8>) {
    if let Some(board) = board {
        layout.push_characters(board, out);
        if !remark.is_empty() {
            out.push(b' ');
        }
    }
    out.extend_from_slice(remark.as_bytes());
    layout.end_line(out);
}

#[cfg(test)]
#[test]
fn the_tables_write_what_plain_formatting_does() {
    use crate::Format;
    use crate::options::LineEnding;

    for size in crate::testing::all_sizes() {
        let mut rng = crate::testing::rng(1);
        let cells = Vec::from_iter((0..size.cells()).map(|_| rng.below(size.side() + 1) as u8));
        let word = |&cell: &u8| if cell == 0 { ".".into() } else { cell.to_string() };
        let row = |row: &[u8]| Vec::from_iter(row.iter().map(word)).join(" ") + "\r\n";
        let plain = String::from_iter(cells.chunks(size.side()).map(row)) + "\r\n";

        let layout = Layout { size, ..Layout::new(Format::Text).line_ending(LineEnding::Crlf) };
        let [mut spaced, mut ruled] = [vec![], vec![]];
        Spaced::new(&layout).append(&layout, &Board::of(size, &cells), &mut spaced);
        assert_eq!(spaced, plain.as_bytes());
        Ruled::new(&layout).append(&cells, &mut ruled);
        let ruled = String::from_utf8(ruled).unwrap();
        assert!(ruled.replace(['+', '-', '|'], "").split_whitespace().eq(plain.split_whitespace()));
        assert!(ruled.trim_end().lines().all(|line| Some(line.len()) == ruled.find('\r')));
    }
}
