//! Telling a damaged board from other text, and saying what is wrong with the board.

use super::words::{DELIMITERS, count_digits, length_of, words};
use crate::board::Size;
use crate::files::read::spelling::Spelling;

/// A word of up to this length, that of a SHA-256 in hexadecimal, may be an id.
pub const LONGEST_ID: usize = 64;

/// About how many cells a text has, or had before it was damaged. Words of prose do not count.
pub fn count_cells(text: &[u8], spelling: &Spelling) -> usize {
    let cells = spelling.size.cells();
    let count = |word: &[u8]| {
        let sure = word.iter().filter(|&&byte| spelling.is_sure(byte)).count();
        let has_digit = word.iter().any(u8::is_ascii_digit);
        let is_hash = word.iter().all(u8::is_ascii_hexdigit) && word.len() <= LONGEST_ID;
        // A word of about a board's length may have blanks of an unknown kind.
        let most_strays =
            if length_of(word).abs_diff(cells) <= cells / 8 { 5 * sure } else { sure };
        match length_of(word) {
            _ if spelling.word(word).is_some() => 1,
            _ if is_rounded_number(word, spelling.size) => cells,
            length if length == sure && !word.starts_with(b"--") => length,
            length @ 12.. if has_digit && !is_hash && length - sure <= most_strays => length,
            _ => 0,
        }
    };
    words(text).map(count).sum()
}

/// Whether a line, which has these words, has the shape of a row though it cannot be read as one.
pub fn is_like_row(line: &[u8], all: &[&[u8]], spelling: &Spelling) -> bool {
    let (side, length, digits) =
        (spelling.size.side(), length_of(&all.concat()), count_digits(line));
    let count_marks = |marks: &[u8]| line.iter().filter(|byte| marks.contains(byte)).count();
    let are_short = |longest| all.iter().all(|word| length_of(word) <= longest);
    let singles = all.iter().filter(|it| length_of(it) == 1 || spelling.word(it).is_some()).count();
    let is_in_groups = all.iter().all(|word| length_of(word) == length_of(all[0]))
        || all.len() > 2
            && are_short(4)
            && all.iter().filter(|it| count_digits(it) > 0).count() > 1;
    let has_shape = count_marks(b"|") > 1
        || 2 * count_marks(&DELIMITERS) >= side && are_short(2)
        || length.abs_diff(side) <= 1 && is_in_groups
        || all.len() == side && 2 * digits > length;
    2 * singles >= side || has_shape && (digits > 0 || line.contains(&b'.'))
}

/// Why a word is not a board.
pub fn why_no_board(word: &[u8], spelling: &Spelling) -> String {
    let (size, text) = (spelling.size, String::from_utf8_lossy(word));
    let own = Size::with_cells(word.len()).filter(|own| own.side() != size.side());
    let cause = spelling.packed(word).err().unwrap_or_default();
    if is_rounded_number(word, size) {
        format!(
            "{text} is a number that a spreadsheet made of the cells; import the column as text"
        )
    } else if word.len() == size.side() * size.cells() {
        "these are pencil marks; give only the clues, with . or 0 for a blank".into()
    } else if let Some(own) = own.filter(|&own| Spelling::new(own, None).packed(word).is_ok()) {
        format!("this board is {own}, not {size}, and all boards of a file must have one size")
    } else if size.side() == 4 && word.len() < 16 && word.iter().all(u8::is_ascii_digit) {
        // A spreadsheet keeps only 15 digits of a number, so only the smallest boards survive being stored as
        // numbers.
        format!("{cause}; if a spreadsheet dropped the leading zeros, import the column as text")
    } else if 4 * word.len() < size.cells() {
        format!("expected a board, found {text:?}")
    } else {
        cause
    }
}

/// Why a line is not a row or a board, though it is little but cells.
pub fn why_no_cells(line: &[u8], spelling: &Spelling) -> String {
    let (side, cells) = (spelling.size.side(), spelling.size.cells());
    let all = Vec::from_iter(words(line));
    let is_long = |word: &&&[u8]| {
        let is_small_board =
            all.len() == 1 && Size::with_cells(word.len()).is_some() && word.len() != side;
        (is_small_board || 2 * count_cells(word, spelling) > cells)
            && spelling.packed(word).is_err()
    };
    if let Some(word) = all.iter().find(is_long) {
        return why_no_board(word, spelling);
    }
    let strays = Vec::from_iter(all.iter().filter(|word| spelling.word(word).is_none()));
    let is_list = |word: &&&[u8]| word.is_sorted_by(|a, b| a < b) && word[0] > b'0';
    let count = if 2 * strays.len() < all.len() { all.len() } else { length_of(&all.concat()) };
    match strays[..] {
        [_, _, ..] if all.len() == 9 && strays.iter().all(is_list) => {
            why_no_board(&[0; 729], spelling)
        }
        _ if count != side && count != cells => {
            format!("a row has {side} cells and a board {cells}, but this line has {count}")
        }
        [word, ..] if count == all.len() => {
            let word = String::from_utf8_lossy(word);
            format!("{word:?} is no cell; {}", spelling.rule(&word))
        }
        _ => spelling
            .characters(&all.concat())
            .err()
            .unwrap_or("its cells are in uneven groups".into()),
    }
}

/// Whether a word is a number such as `4.3E+80`, with about as many digits as a board has cells.
fn is_rounded_number(word: &[u8], size: Size) -> bool {
    let Some(at) = word.iter().position(|byte| b"eE".contains(byte)) else { return false };
    let exponent = str::from_utf8(&word[at + 1..]).ok().and_then(|digits| digits.parse().ok());
    word[..at].iter().all(|byte| b"0123456789.,".contains(byte))
        && word[at + 1..].starts_with(b"+")
        && exponent.is_some_and(|exponent| (size.cells() / 2..size.cells()).contains(&exponent))
}
