//! How cells are spelled at one size, and with one set of symbols.
//!
//! A *spelled cell* is a digit, or else the character of its kind of blank. The kinds are kept until
//! a board is whole, since two kinds in one board can show that it has been misread.

use crate::base::option_names::{option, option_with};
use crate::board::{BLANKS, Board, LONGEST_SIDE, Size, Symbols, character_of};

/// The spelled cell of a field that has nothing in it.
pub const EMPTY_FIELD: u8 = b',';

/// The spelled cell of an empty place between the bars of a drawing.
pub const SPACE: u8 = b' ';

/// These blanks can also mark a cell that was lost, so they must be a board's only kind.
const DOUBTFUL_BLANKS: [u8; 4] = [b'?', b'$', EMPTY_FIELD, SPACE];

/// What programs write for a missing value.
const MISSING: [&str; 7] = ["nan", "na", "n/a", "<na>", "null", "none", "nil"];

/// The error values that spreadsheets write.
const ERRORS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#NUM!", "#NAME?", "#DIV/0!", "#NULL!"];

pub fn is_missing(word: &[u8]) -> bool {
    MISSING.iter().chain(&ERRORS).any(|missing| word.eq_ignore_ascii_case(missing.as_bytes()))
}

#[inline]
pub fn is_blank(spelled: u8) -> bool {
    usize::from(spelled) > LONGEST_SIDE
}

#[derive(Clone)]
pub struct Spelling {
    pub size: Size,
    pub symbols: Option<Symbols>,
    /// For each character, its spelled cell, or 0 if it is no cell.
    table: [u8; 256],
}

impl Spelling {
    pub fn new(size: Size, symbols: Option<Symbols>) -> Self {
        let mut table = [0; 256];
        BLANKS.bytes().chain(*b"?$").for_each(|blank| table[usize::from(blank)] = blank);
        let symbol_of = |digit| symbol_of(digit, symbols);
        let digits = 1..=size.side() as u8;
        for digit in digits.clone().filter(|&digit| symbol_of(digit).is_ascii_alphabetic()) {
            let other_case = &mut table[usize::from(symbol_of(digit) ^ b' ')];
            *other_case = if *other_case == 0 { digit } else { *other_case };
        }
        digits.for_each(|digit| table[usize::from(symbol_of(digit))] = digit);
        Self { size, symbols, table }
    }

    #[inline]
    pub fn character(&self, character: u8) -> Option<u8> {
        Some(self.table[usize::from(character)]).filter(|&spelled| spelled != 0)
    }

    /// Whether a character is a cell that is unlikely in prose. Small letters are cells, but are
    /// no sign of a board.
    #[inline]
    pub fn is_sure(&self, character: u8) -> bool {
        let is_symbol = || self.symbols.is_some_and(|all| all.characters().contains(&character));
        self.character(character).is_some()
            && (!character.is_ascii_lowercase() || character == b'x' || is_symbol())
    }

    /// The spelled cell that has a word to itself, such as `G`, `16`, `07`, `7.0`, `-1` or `None`.
    #[inline]
    pub fn word(&self, word: &[u8]) -> Option<u8> {
        match *word {
            [character] => self.character(character),
            [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => {
                self.whole_number(10 * (tens - b'0') + (ones - b'0'))
            }
            _ => self.longer_word(word),
        }
    }

    fn longer_word(&self, word: &[u8]) -> Option<u8> {
        match *word {
            // Not `007` or `.00`, which are three cells.
            [b'0'..=b'9', b'.' | b'e' | b'E', ..]
            | [b'1' | b'2', b'0'..=b'9', b'.', ..]
            | [b'-', b'1']
            | [b'-', b'1', b'.', ..] => self.number(str::from_utf8(word).ok()?.parse().ok()?),
            // A doubled blank such as `..` is as wide as a number of two digits.
            [one, other] if one == other && self.size.side() > 9 => {
                self.character(one).filter(|&spelled| is_blank(spelled))
            }
            _ => (word.first() != Some(&b'#') && is_missing(word)).then_some(b'.'),
        }
    }

    /// The spelled cell of a number. Both -1 and NaN are blanks.
    #[inline]
    pub fn number(&self, number: f64) -> Option<u8> {
        if number == -1.0 || number.is_nan() {
            return Some(b'.');
        }
        self.whole_number(Some(number as u8).filter(|&whole| f64::from(whole) == number)?)
    }

    /// If the first symbol is 0, then numbers count from 0 too.
    #[inline]
    fn whole_number(&self, number: u8) -> Option<u8> {
        match number.saturating_add((self.table[usize::from(b'0')] == 1).into()) {
            0 => Some(b'0'),
            digit => (usize::from(digit) <= self.size.side()).then_some(digit),
        }
    }

    /// The spelled cells of a word that has a character for each.
    pub fn characters(&self, word: &[u8]) -> Result<Vec<u8>, String> {
        let spelled = Vec::from_iter(word.iter().map(|&byte| self.table[usize::from(byte)]));
        let Some(at) = memchr::memchr(0, &spelled) else { return Ok(spelled) };
        let rest = String::from_utf8_lossy(&word[at..]);
        let stray = rest.chars().next().unwrap_or('?');
        Err(format!("stray character {stray:?} at cell {}; {}", at + 1, self.rule(&rest)))
    }

    /// The board of a word that has our own digits, and one of the two commonest blanks.
    #[inline]
    pub fn plain_board(&self, word: &[u8]) -> Option<Board> {
        let mut board = Board::empty(Some(self.size).filter(|size| size.cells() == word.len())?);
        let is_plain = |blank| self.plain_cells(word, blank, board.cells_mut());
        [b'.', b'0'].into_iter().any(is_plain).then_some(board)
    }

    /// The board that is one word, or what is wrong with the word.
    pub fn packed(&self, word: &[u8]) -> Result<Board, String> {
        // HoDoKu puts a `+` before each digit that the player has entered.
        let is_mark = |at: usize| word[at] == b'+' && matches!(word.get(at + 1), Some(b'1'..=b'9'));
        let kept = (0..word.len()).filter(|&at| word.len() <= self.size.cells() || !is_mark(at));
        let spelled = self.characters(&Vec::from_iter(kept.map(|at| word[at])))?;
        match spelled.len() == self.size.cells() {
            true => self.board(&spelled),
            false => Err(format!("{} cells instead of {}", spelled.len(), self.size.cells())),
        }
    }

    /// Fills `cells`, and returns whether each character was `blank` or one of our own digits.
    /// With no early exit, this compiles to vector code.
    #[inline(always)]
    pub fn plain_cells(&self, characters: &[u8], blank: u8, cells: &mut [u8]) -> bool {
        let side = self.size.side() as u8;
        let mut has_stray = 0;
        for (cell, &character) in cells.iter_mut().zip(characters) {
            let is_letter = character >= b'A';
            let digit = character.wrapping_sub(if is_letter { b'A' - 10 } else { b'0' });
            let is_digit = (digit.wrapping_sub(1) < side) & (is_letter | (digit <= 9));
            has_stray |= u8::from(!is_digit & (character != blank));
            *cell = if is_digit { digit } else { 0 };
        }
        has_stray == 0 && self.symbols.is_none()
    }

    /// The board that these spelled cells make, unless its blanks show that it was misread.
    pub fn board(&self, spelled: &[u8]) -> Result<Board, String> {
        let highest = spelled.iter().copied().max().unwrap_or(0);
        let has_two_kinds =
            spelled.iter().fold(false, |any, &cell| any | (is_blank(cell) & (cell != highest)));
        if has_two_kinds {
            self.check_mixed_blanks(spelled)?;
        }
        Ok(self.board_as_it_is(spelled))
    }

    /// A character for each of some spelled cells.
    pub fn as_word(&self, spelled: &[u8]) -> Vec<u8> {
        spelled
            .iter()
            .map(|&it| if is_blank(it) { b'.' } else { symbol_of(it, self.symbols) })
            .collect()
    }

    pub fn board_as_it_is(&self, spelled: &[u8]) -> Board {
        let mut board = Board::of(self.size, spelled);
        board.cells_mut().iter_mut().for_each(|cell| *cell *= u8::from(!is_blank(*cell)));
        board
    }

    fn check_mixed_blanks(&self, spelled: &[u8]) -> Result<(), String> {
        let side = self.size.side();
        if spelled.contains(&b'0') && !spelled.contains(&(side as u8)) {
            return Err(format!(
                "this board has 0 beside another blank, and no {side}; if 0 is a digit, give {}",
                option_with("symbols", symbols_from_zero(self.size))
            ));
        }
        let Some(&doubtful) = DOUBTFUL_BLANKS.iter().find(|blank| spelled.contains(blank)) else {
            return Ok(());
        };
        let name = match doubtful {
            EMPTY_FIELD | SPACE => "an empty place".into(),
            _ => format!("{:?}", char::from(doubtful)),
        };
        Err(format!("this board has {name} beside another kind of blank, so a cell may be lost"))
    }

    /// What a cell may be, in words, for the user who wrote `stray`.
    pub fn rule(&self, stray: &str) -> String {
        let symbols = option("symbols");
        match self.size.side() {
            _ if stray.starts_with(char::REPLACEMENT_CHARACTER) => "save the file as UTF-8".into(),
            _ if self.symbols.is_some() => "a cell is one of the symbols, or a blank".into(),
            side @ ..=9 => format!("a cell is 1 to {side} or a blank, unless {symbols} is given"),
            side => format!(
                "a cell is 1 to {side}, A to {} or a blank, unless {symbols} is given",
                char::from(character_of(side as u8))
            ),
        }
    }
}

fn symbol_of(digit: u8, symbols: Option<Symbols>) -> u8 {
    symbols.map_or(character_of(digit), |symbols| symbols.characters()[usize::from(digit - 1)])
}

/// The symbols of programs that count from 0, such as `012345678`.
pub fn symbols_from_zero(size: Size) -> &'static str {
    &"0123456789ABCDEFGHIJKLMNO"[..size.side()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_path_reads_each_character_as_the_table_does() {
        for (size, character) in
            Size::all().flat_map(|size| (0..=u8::MAX).map(move |it| (size, it)))
        {
            let spelling = Spelling::new(size, None);
            let word = vec![character; size.cells()];
            let is_plain =
                character.is_ascii_digit() || character.is_ascii_uppercase() && character != b'X';
            let expected = spelling.packed(&word).ok().filter(|_| is_plain || character == b'.');
            assert_eq!(spelling.plain_board(&word), expected, "{character} at {size}");
        }
    }
}
