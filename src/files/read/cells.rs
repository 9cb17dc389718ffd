//! Cells as people spell them, and what a word must look like to be taken for a board.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use crate::board::{Cells, Size, cell_of, count_clues, parse_cells};

/// A run of cells this long is not a time or a rank, which has at most 22 digits.
pub const LONG_RUN: usize = 23;

/// The length of a SHA-256 in hexadecimal.
pub const LONGEST_ID: usize = 64;

/// The lengths of a board that has lost or gained a few cells.
pub const ABOUT_A_BOARD: RangeInclusive<usize> = 76..=86;

/// A word of about that length is a damaged board if it has this many cells. With only a few kinds
/// of stray character, which may be its blanks, a few cells will do.
pub const MANY_CELLS: usize = 50;
const FEW_CELLS: usize = 10;
pub const FEW_STRAYS: usize = 3;

pub const PENCIL_MARKS: &str =
    "these are pencil marks; give only the clues, with . or 0 for a blank";

/// What programs write for a missing value.
const MISSING: [&str; 7] = ["nan", "na", "n/a", "<na>", "null", "none", "nil"];

pub fn is_missing(word: &[u8]) -> bool {
    MISSING.iter().any(|missing| word.eq_ignore_ascii_case(missing.as_bytes()))
}

pub fn is_spreadsheet_error(word: &[u8]) -> bool {
    const ERRORS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#NUM!", "#NAME?", "#DIV/0!", "#NULL!"];
    ERRORS.iter().any(|error| word == error.as_bytes())
}

/// These also mark what is lost or unknown, so they are blanks only where no other kind is.
pub fn is_doubtful_blank(character: u8) -> bool {
    matches!(character, b'?' | b'$')
}

pub fn is_cell(character: u8) -> bool {
    cell_of(character).is_some() || is_doubtful_blank(character)
}

pub fn is_digit_or_dot(character: &u8) -> bool {
    matches!(character, b'0'..=b'9' | b'.')
}

pub fn cell_of_number(number: f64, size: Size) -> Option<u8> {
    let is_blank = number.is_nan() || number == -1.0;
    if is_blank {
        Some(0)
    } else {
        Some(number as u8)
            .filter(|&cell| usize::from(cell) <= size.side() && f64::from(cell) == number)
    }
}

/// The character of a cell that has a word to itself, such as `7`, `7.0`, `-1` or `None`.
pub fn spelled_cell(word: &[u8]) -> Option<u8> {
    match word {
        [character] => is_cell(*character).then_some(*character),
        _ if is_missing(word) => Some(b'.'),
        // Not `007` or `.00`, which are three cells.
        [b'0'..=b'9', b'.' | b'e' | b'E', ..] | [b'-', b'1'] | [b'-', b'1', b'.', ..] => {
            cell_of_number(str::from_utf8(word).ok()?.parse().ok()?, Size::CLASSIC)
                .map(|cell| b'0' + cell)
        }
        _ => None,
    }
}

/// Spells cells as [`cell_of`] knows them. HoDoKu puts a `+` before the digits of the player.
pub fn plain_spelling(characters: &[u8]) -> Cow<'_, [u8]> {
    if !characters.iter().any(|&character| character == b'+' || is_doubtful_blank(character)) {
        return characters.into();
    }
    let has_blanks = characters.iter().any(|&character| cell_of(character) == Some(0));
    let respell = |(at, &character): (usize, &u8)| match character {
        b'+' if matches!(characters.get(at + 1), Some(b'1'..=b'9')) && has_blanks => None,
        _ if is_doubtful_blank(character) && !has_blanks => Some(b'.'),
        _ => Some(character),
    };
    characters.iter().enumerate().filter_map(respell).collect()
}

/// The 81 cells of a word, or what is wrong with it.
pub fn parse_board(word: &[u8]) -> Result<Cells, String> {
    parse_cells(word).or_else(|_| match is_rounded_number(word) {
        true => Err(format!(
            "{} is a number that a spreadsheet made of the cells; import the column as text",
            String::from_utf8_lossy(word)
        )),
        false if word.len() == 9 * 81 => Err(PENCIL_MARKS.into()),
        false => parse_cells(&plain_spelling(word)),
    })
}

/// Whether a word is a board, or was one before it was damaged.
pub fn looks_like_board(word: &[u8]) -> bool {
    if is_rounded_number(word) {
        return true;
    }
    if word.len() < LONG_RUN {
        return false;
    }
    let word = plain_spelling(word);
    let length = length_of(&word);
    let digits = word.iter().filter(|character| is_digit_or_dot(character)).count();
    let mut strays: Vec<_> = characters(&word).filter(|&character| !is_cell(character)).collect();
    // A hexadecimal id may have few letters by chance.
    let tolerated = if length > LONGEST_ID { length / 8 } else { 0 };
    if strays.len() <= tolerated {
        return digits > 0 || length == 81;
    }
    // Of the right length, with blanks of an unknown kind or with many cells.
    strays.sort_unstable();
    strays.dedup();
    let is_hexadecimal = word.iter().all(u8::is_ascii_hexdigit);
    ABOUT_A_BOARD.contains(&length)
        && digits >= FEW_CELLS
        && (strays.len() <= FEW_STRAYS || (digits >= MANY_CELLS && !is_hexadecimal))
}

/// Whether a board is a grid, or could be one that has lost a few cells.
pub fn is_nearly_grid(board: &[u8]) -> bool {
    const FEWEST_CLUES_OF_81: usize = 70;
    81 * count_clues(board) >= FEWEST_CLUES_OF_81 * board.len()
}

/// Whether it is ones and zeros that say which cells are given.
pub fn is_mask(board: &[u8]) -> bool {
    board.iter().all(|&cell| cell <= 1) && count_clues(board) > board.len().isqrt()
}

/// The first byte of each character of UTF-8.
fn characters(text: &[u8]) -> impl Iterator<Item = u8> {
    text.iter().copied().filter(|byte| !matches!(byte, 0x80..=0xbf))
}

pub fn length_of(text: &[u8]) -> usize {
    characters(text).count()
}

/// Such as `4.3E+80`.
fn is_rounded_number(word: &[u8]) -> bool {
    let [mantissa @ .., b'e' | b'E', b'+', b'2'..=b'9', b'0'..=b'9'] = word else {
        return false;
    };
    !mantissa.is_empty() && mantissa.iter().all(|byte| is_digit_or_dot(byte) || *byte == b',')
}
