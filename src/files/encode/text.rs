//! The three plain text formats.

use super::Layout;
use crate::board::{Board, LONGEST_SIDE};

/// The bytes of a word, with its space and some padding.
const WORD: usize = 4;

/// The word of each cell in `text` and `pretty`: a number, unless it is a blank or a symbol.
pub struct Words {
    /// Each has a space after it, and its length with that in its last byte. There is room for any
    /// five bits, so that no index needs a check.
    words: [[u8; WORD]; 32],
    widest: usize,
}

impl Words {
    pub fn new(layout: &Layout) -> Self {
        let mut words = [[0; WORD]; 32];
        for cell in 0..=layout.size.side() as u8 {
            words[usize::from(cell)] = match cell {
                10.. if layout.symbols.is_none() => [b'0' + cell / 10, b'0' + cell % 10, b' ', 3],
                _ => [layout.character(cell), b' ', 0, 2],
            };
        }
        Self { words, widest: usize::from(words[layout.size.side()][WORD - 1]) - 1 }
    }

    /// Whether some are longer than others.
    pub fn are_uneven(&self) -> bool {
        self.widest > 1
    }

    #[inline]
    fn of(&self, cell: u8) -> ([u8; WORD], usize) {
        let word = self.words[usize::from(cell % 32)];
        (word, usize::from(word[WORD - 1]))
    }
}

pub fn spaced(layout: &Layout, words: &Words, cells: &[u8], out: &mut Vec<u8>) {
    // Each word is stored whole, and the next overwrites its padding.
    let mut line = [0; 128];
    const { assert!(LONGEST_SIDE * WORD <= 128) };
    for row in cells.chunks(layout.size.side()) {
        let mut end = 0;
        for &cell in row {
            let (word, length) = words.of(cell);
            line[end..end + WORD].copy_from_slice(&word);
            end += length;
        }
        out.extend_from_slice(&line[..end - 1]);
        layout.end_line(out);
    }
    layout.end_line(out);
}

pub fn ruled(layout: &Layout, words: &Words, cells: &[u8], out: &mut Vec<u8>) {
    let size = layout.size;
    let rule = |out: &mut Vec<u8>| {
        for _ in 0..size.box_rows() {
            out.push(b'+');
            out.resize(out.len() + size.box_columns() * (words.widest + 1) + 1, b'-');
        }
        out.push(b'+');
        layout.end_line(out);
    };
    for band in cells.chunks(size.side() * size.box_rows()) {
        rule(out);
        for row in band.chunks(size.side()) {
            for in_box in row.chunks(size.box_columns()) {
                out.extend(b"| ");
                for (word, length) in in_box.iter().map(|&cell| words.of(cell)) {
                    out.extend((length <= words.widest).then_some(b' '));
                    out.extend(word);
                    out.truncate(out.len() - WORD + length);
                }
            }
            out.push(b'|');
            layout.end_line(out);
        }
    }
    rule(out);
    layout.end_line(out);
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
