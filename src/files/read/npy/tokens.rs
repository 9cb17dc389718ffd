//! Arrays as HRM's models take and give them. A *token* is a cell plus 1, and 0 is padding.

use super::dtype::Dtype;
use crate::board::{Board, Size, is_solved};
use crate::files::read::options::Options;

pub const LOGITS_ELSEWHERE: &str = "if these are HRM's logits, score them against its folder, \
    or take their argmax and subtract the offset of 1";

const TOKENS_ELSEWHERE: &str = "the cells seem to have an offset of 1, as HRM's tokens do; \
    subtract 1, or give HRM's folder as the puzzles, and any answers in its flat shape";

const DIGITS_FOR_TOKENS: &str = "this is a solved grid in plain digits, but flat answers to HRM's \
    folder are tokens, with an offset of 1; add 1, or give each answer a square shape";

/// What the numbers of an array stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Coding {
    Digits,
    Tokens,
    /// A score for each token of each cell. The highest counts.
    Logits,
}

impl Coding {
    /// What an array of this shape holds, if it goes with HRM's folder.
    pub fn of_shape(shape: &[u64], size: Size) -> Self {
        match shape.get(1..).unwrap_or_default() {
            &[cells] if cells == size.cells() as u64 => Self::Tokens,
            rest if rest == [size.cells() as u64, size.tokens() as u64] => Self::Logits,
            _ => Self::Digits,
        }
    }

    pub fn board(self, dtype: Dtype, bytes: &[u8], options: &Options) -> Result<Board, String> {
        if self == Self::Digits {
            return dtype.board(bytes, options);
        }
        let size = options.size();
        let last = size.tokens() - 1;
        let mut board = Board::empty(size);
        let elements = bytes.chunks_exact(bytes.len() / size.cells());
        for (cell, bytes) in board.cells_mut().iter_mut().zip(elements) {
            let token = match self {
                Self::Logits => place_of_highest(dtype.numbers(bytes)),
                _ => dtype.whole(bytes).filter(|&token| token <= last),
            };
            // A model may answer a cell with padding, which is as wrong as a blank.
            let token = token.filter(|&token| token > 0 || options.holds_answers);
            let token = token.ok_or_else(|| format!("a token is not from 1 to {last}"))?;
            *cell = token.saturating_sub(1) as u8;
        }
        Ok(board)
    }

    /// Says so if a board shows that the array has another coding. `board` is what it was read as.
    pub fn doubt(
        self,
        dtype: Dtype,
        bytes: &[u8],
        board: Option<&Board>,
        options: &Options,
    ) -> Option<&'static str> {
        let size = options.size();
        let numbers = || bytes.chunks_exact(dtype.size).map(|element| dtype.whole(element));
        match (self, board) {
            (Self::Digits, None) => {
                let numbers: Vec<_> = numbers().collect::<Option<_>>()?;
                let is_shifted =
                    *numbers.iter().min()? > 0 && *numbers.iter().max()? == size.side() + 1;
                // A grid with one stray number has about as many ones as it has rows.
                let ones = numbers.iter().filter(|&&number| number == 1).count();
                (is_shifted && !(1..=size.side()).contains(&ones)).then_some(TOKENS_ELSEWHERE)
            }
            (Self::Tokens, Some(board)) if options.holds_answers => {
                let digits = Vec::from_iter(board.cells().iter().map(|cell| cell + 1));
                let fits =
                    numbers().all(|number| number.is_some_and(|n| (1..=size.side()).contains(&n)));
                (fits && is_solved(size, &digits)).then_some(DIGITS_FOR_TOKENS)
            }
            _ => None,
        }
    }
}

/// That of the first, if several are equal. It is `None` if one is not a number.
fn place_of_highest(scores: impl Iterator<Item = Option<f64>>) -> Option<usize> {
    let mut best = (0, f64::NEG_INFINITY);
    for (at, score) in scores.enumerate() {
        let score = score.filter(|score| !score.is_nan())?;
        if score > best.1 {
            best = (at, score);
        }
    }
    Some(best.0)
}
