//! All boards in a model's reply.
//!
//! Words of prose cut a line into *runs* of cells. A run is a row or a board if it has just that
//! many. Rows make a board unless a line of prose stands between them.

use crate::board::Board;
use crate::files::read::spelling::{Spelling, cell_of_spelled};

pub fn boards(text: &[u8], spelling: &Spelling) -> Vec<Board> {
    let size = spelling.size;
    let mut boards = vec![];
    let mut end_block = |cells: &mut Vec<u8>| {
        if cells.len().is_multiple_of(size.cells()) {
            boards.extend(cells.chunks(size.cells()).map(|cells| Board::of(size, cells)));
        }
        cells.clear();
    };
    let mut rows = vec![];
    for line in text.split(|&byte| byte == b'\n') {
        let mut is_prose = line.iter().any(u8::is_ascii_alphanumeric);
        // These marks end a label, such as the number of a row.
        for mut run in
            line.split(|byte| b":)=".contains(byte)).flat_map(|part| runs(part, spelling))
        {
            if run.len() == size.side() {
                rows.append(&mut run);
                is_prose = false;
            } else if run.len() >= size.cells() {
                end_block(&mut rows);
                end_block(&mut run);
            }
        }
        if is_prose {
            end_block(&mut rows);
        }
    }
    end_block(&mut rows);
    boards
}

fn runs(text: &[u8], spelling: &Spelling) -> Vec<Vec<u8>> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-".contains(byte);
    let is_stroke = |word: &[u8]| word.iter().all(|&byte| byte == b'-');
    let mut runs = vec![];
    let mut run = vec![];
    for word in text.split(|byte| !is_in_word(byte)).filter(|word| !is_stroke(word)) {
        // A number with a full stop starts an item of a list, or else ends a sentence.
        let is_item =
            run.is_empty() && matches!(word, [b'0'..=b'9', b'.'] | [b'1' | b'2', _, b'.']);
        let before_stop = || cells_of(word.strip_suffix(b".")?, spelling);
        match cells_of(word, spelling).or_else(before_stop).filter(|_| !is_item) {
            Some(cells) => run.extend(cells.into_iter().map(cell_of_spelled)),
            None if run.is_empty() => {}
            None => runs.push(std::mem::take(&mut run)),
        }
    }
    runs.push(run);
    runs
}

/// A word is one cell, or those of a box's width, a row or a board.
fn cells_of(word: &[u8], spelling: &Spelling) -> Option<Vec<u8>> {
    let size = spelling.size;
    if word.len() < size.cells() && word.iter().any(|&byte| spelling.is_like_prose(byte)) {
        return None;
    }
    let is_group = [size.box_columns(), size.side(), size.cells()].contains(&word.len());
    let group = || is_group.then(|| spelling.characters(word).ok())?;
    spelling.word(word).map(|cell| vec![cell]).or_else(group)
}
