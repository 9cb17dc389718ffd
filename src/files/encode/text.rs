//! The three plain text formats.

use super::Layout;
use crate::board::{Board, Cells};

/// The bytes of two words, with their spaces and some padding.
const PAIR: usize = 8;

/// With this much, a store at any offset that fits a byte needs no check.
const ROOM_FOR_LINE: usize = 256 + PAIR;

/// Its word is empty.
const NO_CELL: u8 = 31;

/// The word of a cell in `text` and `pretty`: a number, unless it is a blank or a symbol. One
/// character has a space before it.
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
    /// For each two cells, their words with a space after each, and that length in the last byte.
    /// There is room for any five bits, so that no index needs a check.
    pairs: Box<[[[u8; PAIR]; 32]; 32]>,
    widest: usize,
}

impl Spaced {
    pub fn new(layout: &Layout) -> Self {
        let cells = || 0..=layout.size.side() as u8;
        let mut pairs = Box::new([[[0; PAIR]; 32]; 32]);
        for (first, second) in cells().flat_map(|a| cells().chain([NO_CELL]).map(move |b| (a, b))) {
            let pair = &mut pairs[usize::from(first)][usize::from(second)];
            let mut length = 0;
            for cell in [first, second].into_iter().filter(|&cell| cell != NO_CELL) {
                for &character in word_of(layout, cell).trim_ascii_start().iter().chain(b" ") {
                    pair[length] = character;
                    length += 1;
                }
            }
            pair[PAIR - 1] = length as u8;
        }
        Self { pairs, widest: widest_word(layout) }
    }

    pub fn append(&self, layout: &Layout, board: &Board, out: &mut Vec<u8>) {
        match (board.classic(), layout.symbols) {
            (Some(cells), None) => append_classic(layout, cells, out),
            _ => self.append_pairs(layout, board.cells(), out),
        }
        layout.end_line(out);
    }

    fn append_pairs(&self, layout: &Layout, cells: &[u8], out: &mut Vec<u8>) {
        let side = layout.size.side();
        let line_end = layout.line_end();
        let mut start = out.len();
        out.resize(start + cells.len() * (self.widest + 1) + side + ROOM_FOR_LINE, 0);
        for row in cells.chunks(side) {
            let line = &mut out[start..][..ROOM_FOR_LINE];
            let mut length = 0u8;
            // A pair is stored whole, and the next overwrites its padding.
            let mut store = |first: u8, second: u8| {
                let pair = self.pairs[usize::from(first % 32)][usize::from(second % 32)];
                line[length.into()..][..PAIR].copy_from_slice(&pair);
                length += pair[PAIR - 1];
            };
            let (pairs, odd) = row.as_chunks();
            pairs.iter().for_each(|&[first, second]| store(first, second));
            odd.iter().for_each(|&last| store(last, NO_CELL));
            // The line's end replaces the last space.
            line[usize::from(length) - 1] = line_end[0];
            line[usize::from(length)] = b'\n';
            start += usize::from(length) - 1 + line_end.len();
        }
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
    /// Where each cell's two bytes go. Where all words are narrow, the first is the space before it.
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
    use crate::{Format, LineEnding};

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
