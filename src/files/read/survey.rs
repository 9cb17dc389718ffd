//! The rule that finds a model's answers among the columns of a file.
//!
//! The choice is made once for the whole file. If it were made for each row, a row in which the
//! model gave up would be scored by the answer key beside it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::cells::{is_mask, is_nearly_grid};
use super::error::ParseError;
use super::members::MOST_COLUMNS;
use super::options::{OWNERS, Options, Role, is_chosen, words_of};
use super::row::{InputRow, NamedValue};
use super::words::is_among;
use crate::board::Board;

/// A column with one of these words in its name is an answer key; or is no answer at all.
const KEY_WORDS: &str = "target label ideal expected truth true gold correct reference key";
const PROMPT_WORDS: &str = "prompt input instruction reasoning thinking";

/// The usual names of answers, best first. After an owner, as in `model_answer`, all outrank the rest.
const USUAL: [&str; 8] =
    ["prediction", "predicted", "pred", "response", "output", "completion", "answer", "solution"];

/// From this rank on, as for a plain `output`, a name may be that of an answer key too.
const FIRST_UNSURE: usize = USUAL.len() + 4;
const UNRANKED: usize = usize::MAX;

/// What the columns have held so far.
#[derive(Default)]
pub struct Survey {
    columns: Vec<SurveyedColumn>,
    rows: u64,
}

#[derive(Default)]
struct SurveyedColumn {
    name: Arc<str>,
    rank: usize,
    is_key: bool,
    is_puzzle: bool,
    is_prompt: bool,
    is_reply: bool,
    has_boards: bool,
    has_grids: bool,
    /// Of its boards and their rows, to tell whether two columns are the same.
    hash: DefaultHasher,
}

impl SurveyedColumn {
    fn new(NamedValue { name, role, .. }: &NamedValue, options: &Options) -> Self {
        let words = words_of(name.rsplit('.').next().unwrap_or_default());
        let has_word = |list| words.iter().any(|word| is_among(word, list));
        let place = |word| USUAL.iter().position(|usual| usual == word);
        let rank = match &words[..] {
            [owner, word] if is_among(owner, OWNERS) => place(word),
            [word] => place(word).map(|place| USUAL.len() + place),
            _ => None,
        };
        Self {
            name: name.clone(),
            rank: rank.unwrap_or(UNRANKED),
            is_key: *role == Role::Solution || has_word(KEY_WORDS),
            is_puzzle: *role == Role::Puzzle,
            is_prompt: has_word(PROMPT_WORDS),
            is_reply: options.suggests_answers(name),
            ..Self::default()
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        self.hash.finish() == other.hash.finish()
    }
}

impl Survey {
    pub fn add(&mut self, row: &InputRow, options: &Options) {
        self.rows += 1;
        for field in row.fields.iter().filter(|field| !field.name.is_empty()) {
            let at = self.place_of(&field.name).unwrap_or(self.columns.len());
            if at == self.columns.len() && at < MOST_COLUMNS {
                self.columns.push(SurveyedColumn::new(field, options));
            }
            let board = field.value.board().map(Board::cells).filter(|board| !is_mask(board));
            if let (Some(column), Some(board)) = (self.columns.get_mut(at), board) {
                column.has_boards = true;
                column.has_grids |= is_nearly_grid(board);
                (self.rows, board).hash(&mut column.hash);
            }
        }
    }

    /// The name of the column that has the answers, by the rows so far.
    pub fn choose(&self, options: &Options) -> Result<Option<Arc<str>>, ParseError> {
        let chosen = match &options.answer {
            Some(name) => Some(self.named(name)?),
            None => self.likeliest()?,
        };
        Ok(chosen.map(|column| column.name.clone()))
    }

    /// Refuses an `early` choice that the later rows do not bear out.
    pub fn confirm(&self, early: Option<&str>, options: &Options) -> Result<(), ParseError> {
        let column = |name: Option<&str>| Some(&self.columns[self.place_of(name?)?]);
        let Some(late) = column(self.choose(options)?.as_deref()) else { return Ok(()) };
        if column(early).is_some_and(|early| early.is_like(late)) {
            return Ok(());
        }
        let cause = "the first rows and the rest disagree on which column has the answers";
        Err(doubt(cause, column(early).into_iter().chain([late])))
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| *column.name == *name)
    }

    /// The column of this name, or else one inside it.
    fn named(&self, name: &str) -> Result<&SurveyedColumn, ParseError> {
        let outer = format!("{name}.");
        let fits = |own: &str| is_chosen(own.as_bytes(), name) || own.starts_with(&outer);
        let fitting = self.columns.iter().filter(|column| fits(&column.name));
        let best = fitting.min_by_key(|column| (*column.name != *name, !column.has_boards));
        best.ok_or_else(|| doubt(&format!("no column is named {name:?}"), &self.columns))
    }

    fn likeliest(&self) -> Result<Option<&SurveyedColumn>, ParseError> {
        let all = || self.columns.iter();
        let with_boards = || all().filter(|column| column.has_boards);
        let looks_like_puzzle =
            |column: &&SurveyedColumn| !(column.has_grids || column.is_reply || column.is_key);
        let puzzle = with_boards().find(|column| column.is_puzzle);
        let puzzle = puzzle.or(with_boards().find(looks_like_puzzle));
        let is_given = |column: &SurveyedColumn| {
            let is_copy = !column.is_reply && puzzle.is_some_and(|puzzle| puzzle.is_like(column));
            column.is_key || column.is_puzzle || column.is_prompt || is_copy
        };
        let mut found = Vec::from_iter(all().filter(|column| !is_given(column)));
        found.sort_by_key(|column| (column.rank, !column.is_reply));
        let failed = found.iter().copied().find(|column| column.is_reply && !column.has_boards);
        // Beside replies that have no board, a column with an unknown name may be the key.
        let may_hide_key = failed.is_some() && !with_boards().any(|column| column.is_key);
        found.retain(|column| column.has_boards && (column.is_reply || !may_hide_key));

        let Some(&best) = found.first() else {
            let keys = all().filter(|column| column.is_key);
            let key = keys.min_by_key(|column| (!column.has_boards, column.rank));
            return Ok(failed.or(key).or(with_boards().next()));
        };
        // A sure name settles it, unless a name that we do not rank claims the answers too.
        let is_rival = |column: &SurveyedColumn| {
            best.rank >= FIRST_UNSURE || (column.is_reply && column.rank == UNRANKED)
        };
        if found.iter().any(|column| is_rival(column) && !column.is_like(best)) {
            return Err(doubt("several columns could have the answers", found));
        }
        Ok(Some(best))
    }
}

fn doubt<'a>(cause: &str, columns: impl IntoIterator<Item = &'a SurveyedColumn>) -> ParseError {
    let names = Vec::from_iter(columns.into_iter().map(|column| format!("{:?}", column.name)));
    ParseError::of_file(cause).and(match names.is_empty() {
        true => "the file has no named columns".into(),
        false => format!("give one of {} as the answer column", names.join(", ")),
    })
}
