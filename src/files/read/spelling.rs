//! How cells are spelled at another size than 9 x 9, or with other symbols.
//!
//! A *spelled cell* is a digit, or else the character of its kind of blank. The kinds are kept until
//! a board is whole, since a board with two of them has most likely been misread.

use super::cells::is_missing;
use super::words::words;
use crate::board::{BLANKS, Board, LONGEST_SIDE, Size, Symbols, character_of};

/// The spelled cell of a field that has nothing in it.
pub const EMPTY_FIELD: u8 = b' ';

/// A damaged board has at most one stray in this many characters, or else only a few kinds.
const CHARACTERS_PER_STRAY: usize = 8;
const FEW_STRAYS: usize = 3;

pub struct Spelling {
    pub size: Size,
    has_symbols: bool,
    /// For each character, its spelled cell or 0.
    table: [u8; 256],
}

impl Spelling {
    pub fn new(size: Size, symbols: Option<Symbols>) -> Self {
        let usual = Vec::from_iter((1..=size.side() as u8).map(character_of));
        let characters = symbols.as_ref().map_or(&usual[..], Symbols::characters);
        let mut table = [0; 256];
        BLANKS.bytes().chain(*b"?$").for_each(|blank| table[usize::from(blank)] = blank);
        // The other case comes first, so that a symbol of that case overrides it.
        for case in [u8::to_ascii_lowercase, u8::to_ascii_uppercase, u8::clone] {
            for (digit, symbol) in (1..).zip(characters) {
                let character = case(symbol);
                if character == *symbol || !BLANKS.contains(char::from(character)) {
                    table[usize::from(character)] = digit;
                }
            }
        }
        Self { size, has_symbols: symbols.is_some(), table }
    }

    pub fn character(&self, character: u8) -> Option<u8> {
        Some(self.table[usize::from(character)]).filter(|&spelled| spelled != 0)
    }

    /// The spelled cell that has a word to itself, such as `G`, `16`, `07`, `7.0`, `-1` or `None`.
    pub fn word(&self, word: &[u8]) -> Option<u8> {
        let digit = match word {
            [character] => return self.character(*character),
            b"-1" | b"-1.0" => return Some(b'-'),
            _ if self.has_symbols => None,
            [tens @ b'0'..=b'9', ones @ b'0'..=b'9']
            | [tens @ b'0'..=b'9', ones @ b'0'..=b'9', b'.']
            | [tens @ b'0'..=b'9', ones @ b'0'..=b'9', b'.', b'0'] => {
                Some(10 * (tens - b'0') + (ones - b'0'))
            }
            [ones @ b'0'..=b'9', b'.'] | [ones @ b'0'..=b'9', b'.', b'0'] => Some(ones - b'0'),
            _ => None,
        };
        match digit {
            Some(0) => Some(b'0'),
            Some(digit) => (usize::from(digit) <= self.size.side()).then_some(digit),
            None => (self.is_doubled_blank(word) || is_missing(word)).then_some(b'.'),
        }
    }

    /// Such as `..` or `xx`, which are as wide as a number of two digits.
    fn is_doubled_blank(&self, word: &[u8]) -> bool {
        let is_blank = |character| self.character(character).map(cell_of_spelled) == Some(0);
        matches!(*word, [one, other] if one == other && is_blank(one))
    }

    /// The spelled cells of a word that has a character for each.
    pub fn characters(&self, word: &[u8]) -> Result<Vec<u8>, String> {
        let spelled = Vec::from_iter(word.iter().map(|&byte| self.table[usize::from(byte)]));
        let Some(at) = memchr::memchr(0, &spelled) else { return Ok(spelled) };
        let stray = String::from_utf8_lossy(&word[at..]).chars().next().unwrap_or('?');
        Err(format!("stray character {stray:?} at cell {}; {}", at + 1, self.rule()))
    }

    /// The board that is one word.
    pub fn packed(&self, word: &[u8]) -> Result<Board, String> {
        match word.len() == self.size.cells() {
            true => self.board(self.characters(word)?),
            false => Err(format!("{} cells instead of {}", word.len(), self.size.cells())),
        }
    }

    /// The board of as many spelled cells as it has.
    pub fn board(&self, mut spelled: Vec<u8>) -> Result<Board, String> {
        let kind = spelled.iter().copied().max().unwrap_or(0);
        let is_other_kind = |&cell: &u8| cell_of_spelled(cell) == 0 && cell != kind;
        // With no early exit, this compiles to vector code.
        if spelled.iter().fold(false, |any, cell| any | is_other_kind(cell)) {
            let other = spelled.iter().copied().find(is_other_kind).unwrap_or(kind);
            let [one, other] = [kind, other].map(|blank| match blank {
                EMPTY_FIELD => "an empty field".into(),
                blank => format!("{:?}", char::from(blank)),
            });
            return Err(format!(
                "this board has both {one} and {other} for a blank; if one is a digit, give the symbols"
            ));
        }
        spelled.iter_mut().for_each(|cell| *cell = cell_of_spelled(*cell));
        Ok(Board::of(self.size, &spelled))
    }

    /// Whether a text is a board, or was one before it was damaged.
    pub fn looks_like_board(&self, text: &[u8]) -> bool {
        let cells = self.size.cells();
        let all = || words(text).flatten().copied();
        let length = all().count();
        if 2 * length < cells {
            return false;
        }
        let is_sure = |&byte: &u8| self.character(byte).is_some() && !self.is_like_prose(byte);
        let mut strays = Vec::from_iter(all().filter(|byte| !is_sure(byte)));
        let count = strays.len();
        strays.sort_unstable();
        strays.dedup();
        count * CHARACTERS_PER_STRAY <= length
            || (length == cells && count < length && strays.len() <= FEW_STRAYS)
    }

    /// Small letters are read as cells, but they are no sign of a board.
    pub fn is_like_prose(&self, character: u8) -> bool {
        character.is_ascii_lowercase() && character != b'x' && !self.has_symbols
    }

    /// What a cell may be, in words.
    pub fn rule(&self) -> String {
        let side = self.size.side();
        match self.has_symbols {
            true => "a cell is one of the symbols, or a blank".into(),
            false if side <= 9 => {
                format!("a cell is 1 to {side} or a blank, unless symbols are given")
            }
            false => format!(
                "a cell is 1 to {side}, A to {} or a blank, unless symbols are given",
                char::from(character_of(side as u8))
            ),
        }
    }
}

#[inline]
pub fn cell_of_spelled(spelled: u8) -> u8 {
    if usize::from(spelled) > LONGEST_SIDE { 0 } else { spelled }
}

/// The board that a word is, at whichever size it fits.
pub fn board_of_any_size(word: &[u8]) -> Option<Board> {
    Spelling::new(Size::with_cells(word.len())?, None).packed(word).ok()
}
