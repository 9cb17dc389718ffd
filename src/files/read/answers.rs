//! The rule that finds a model's answers among the columns of a file.
//!
//! The choice is made once for the whole file. If it were made for each row, a row in which the
//! model gave up would be scored by the answer key beside it.

use std::collections::VecDeque;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::cells::{is_mask, is_nearly_grid};
use super::error::ParseError;
use super::members::MOST_COLUMNS;
use super::options::{OWNERS, Options, Role, is_chosen, words_of};
use super::reader::Reader;
use super::row::InputRow;
use super::words::is_among;
use crate::base::error::ReadError;
use crate::board::Puzzle;

/// The column is chosen by this many rows, and the rest must bear the choice out.
const SAMPLE: usize = 1_024;

/// A column with one of these words in its name is an answer key; or is no answer at all.
const KEY_WORDS: &str = "target label ideal expected truth true gold correct reference key";
const PROMPT_WORDS: &str = "prompt input instruction reasoning thinking";

/// The usual names of answers, best first. After an owner, as in `model_answer`, all outrank the rest.
/// Alone, the last four may name an answer key too.
const USUAL: [&str; 8] =
    ["prediction", "predicted", "pred", "response", "output", "completion", "answer", "solution"];

/// The answers of a solver or a model, one for each line, row or item of a file. One that is
/// missing or has no board is `None`. `docs/input.md` says which column and which board count.
///
/// ```
/// use sudoku_gen::{Grid, Reader};
///
/// let grid = Grid::default();
/// let csv = format!("solution,mine\n{grid},timeout\n{grid},It is **{grid}**.\n");
/// let mut answers = Reader::new("results.csv", std::io::Cursor::new(csv)).answers()?;
/// assert_eq!(answers.column(), Some("mine"));
/// assert_eq!(answers.by_ref().collect::<Result<Vec<_>, _>>()?, [None, Some(grid.into())]);
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
pub struct Answers {
    file: String,
    options: Options,
    rows: Box<dyn Iterator<Item = Result<InputRow, ReadError>> + Send>,
    sample: VecDeque<InputRow>,
    columns: Vec<Survey>,
    chosen: Option<usize>,
    taken: u64,
}

/// What a column has held so far.
#[derive(Default)]
struct Survey {
    name: Arc<str>,
    role: Role,
    has_boards: bool,
    has_grids: bool,
    /// Of its boards and their rows, to tell whether two columns are the same.
    hash: DefaultHasher,
}

impl Reader {
    /// Reads the input as [`Answers`].
    ///
    /// # Errors
    ///
    /// If it cannot be read, or it is not clear which column has the answers.
    pub fn answers(mut self) -> Result<Answers, ReadError> {
        self = self.with_optional_columns();
        self.options.holds_answers = true;
        let (file, options) = (self.name().into(), self.options.clone());
        let (sample, columns) = Default::default();
        let mut answers = Answers {
            file,
            options,
            rows: self.into_rows(),
            sample,
            columns,
            chosen: None,
            taken: 0,
        };
        while answers.sample.len() < SAMPLE
            && let Some(row) = answers.next_row()?
        {
            answers.sample.push_back(row);
        }
        answers.chosen = answers.choose()?;
        Ok(answers)
    }
}

impl Answers {
    /// The name of the column that they are from, if the file has columns.
    pub fn column(&self) -> Option<&str> {
        self.chosen.map(|at| &*self.columns[at].name)
    }

    pub(crate) fn file(&self) -> &str {
        &self.file
    }

    /// Takes those that are left, and counts them. Empty lines at the end do not count.
    pub fn count_rest(&mut self) -> Result<u64, ReadError> {
        let mut count = 0;
        for number in 1.. {
            match self.next_in_order()? {
                Some(row) if row.fields.is_empty() => {}
                Some(_) => count = number,
                None => break,
            }
        }
        Ok(count)
    }

    fn next_row(&mut self) -> Result<Option<InputRow>, ReadError> {
        let Some(row) = self.rows.next().transpose()? else { return Ok(None) };
        self.taken += 1;
        for field in row.fields.iter().filter(|field| !field.name.is_empty()) {
            let found = self.columns.iter().position(|column| column.name == field.name);
            if found.is_none() && self.columns.len() < MOST_COLUMNS {
                self.columns.push(Survey {
                    name: field.name.clone(),
                    role: field.role,
                    ..Survey::default()
                });
            }
            let column = self
                .columns
                .iter_mut()
                .skip(found.unwrap_or(0))
                .find(|column| column.name == field.name);
            if let (Some(column), Some(board)) =
                (column, field.value.board().filter(|board| !is_mask(board)))
            {
                column.has_boards = true;
                column.has_grids |= is_nearly_grid(board);
                (self.taken, board).hash(&mut column.hash);
            }
        }
        Ok(Some(row))
    }

    fn next_in_order(&mut self) -> Result<Option<InputRow>, ReadError> {
        if let Some(row) =
            self.sample.pop_front().map_or_else(|| self.next_row(), |row| Ok(Some(row)))?
        {
            return Ok(Some(row));
        }
        match (self.chosen, self.choose()?) {
            (early, Some(late))
                if early.is_none_or(|early| !self.columns[early].is_like(&self.columns[late])) =>
            {
                Err(self.doubt(
                    "the first rows and the rest disagree on which column has the answers",
                    early.into_iter().chain([late]),
                ))
            }
            _ => Ok(None),
        }
    }

    fn choose(&self) -> Result<Option<usize>, ReadError> {
        let columns = &self.columns;
        let all = || 0..columns.len();
        if let Some(name) = &self.options.answer {
            let named = all().filter(|&at| {
                is_chosen(columns[at].name.as_bytes(), name)
                    || columns[at].name.starts_with(&format!("{name}."))
            });
            let best =
                named.min_by_key(|&at| (*columns[at].name != **name, !columns[at].has_boards));
            return best
                .map(Some)
                .ok_or_else(|| self.doubt(&format!("no column is named {name:?}"), all()));
        }
        let is_reply = |at: &usize| self.options.suggests_answers(&columns[*at].name);
        let is_key =
            |at: &usize| columns[*at].role == Role::Solution || columns[*at].has_word(KEY_WORDS);
        let has_boards = |at: &usize| columns[*at].has_boards;
        let puzzle = all().filter(has_boards).find(|&at| columns[at].role == Role::Puzzle);
        let puzzle = puzzle.or(all()
            .filter(has_boards)
            .find(|at| !columns[*at].has_grids && !is_reply(at) && !is_key(at)));
        let is_puzzle = |at: &usize| {
            let is_copy = puzzle.is_some_and(|puzzle| columns[puzzle].is_like(&columns[*at]));
            columns[*at].role == Role::Puzzle
                || columns[*at].has_word(PROMPT_WORDS)
                || (is_copy && !is_reply(at))
        };
        let mut others = Vec::from_iter(all().filter(|at| !is_key(at) && !is_puzzle(at)));
        others.sort_by_key(|at| (columns[*at].rank(), !is_reply(at)));
        let (mut found, failed): (Vec<_>, Vec<_>) = others.into_iter().partition(has_boards);
        let failed = failed.into_iter().find(is_reply);
        // Beside replies that have no board, a column with an unknown name may be the key.
        if failed.is_some() && !all().any(|at| is_key(&at) && has_boards(&at)) {
            found.retain(is_reply);
        }
        let Some(&best) = found.first() else {
            let key = all().filter(is_key).min_by_key(|at| (!has_boards(at), columns[*at].rank()));
            return Ok(failed.or(key).or(all().find(has_boards)));
        };
        // A usual name settles it, unless another name that we do not rank claims the answers too.
        let is_rival = |at: &usize| {
            !columns[best].is_sure() || (is_reply(at) && columns[*at].rank() == usize::MAX)
        };
        match found.iter().any(|at| is_rival(at) && !columns[*at].is_like(&columns[best])) {
            true => Err(self.doubt("several columns could have the answers", found.into_iter())),
            false => Ok(Some(best)),
        }
    }

    fn doubt(&self, cause: &str, columns: impl Iterator<Item = usize>) -> ReadError {
        let names = Vec::from_iter(columns.map(|at| format!("{:?}", self.columns[at].name)));
        let advice = match names.is_empty() {
            true => "the file has no named columns".into(),
            false => format!("give one of {} as the answer column", names.join(", ")),
        };
        ParseError::of_file(cause).and(advice).in_file(&self.file)
    }
}

impl Survey {
    fn is_like(&self, other: &Self) -> bool {
        self.hash.finish() == other.hash.finish()
    }

    fn has_word(&self, list: &str) -> bool {
        let key = self.name.rsplit('.').next().unwrap_or_default();
        words_of(key).iter().any(|word| is_among(word, list))
    }

    /// Its place among the [`USUAL`] names, or the highest number if it has none of them.
    fn rank(&self) -> usize {
        let place = |word: &String| USUAL.iter().position(|usual| usual == word);
        let rank = match &words_of(self.name.rsplit('.').next().unwrap_or_default())[..] {
            [owner, word] if is_among(owner, OWNERS) => place(word),
            [word] => place(word).map(|place| USUAL.len() + place),
            _ => None,
        };
        rank.unwrap_or(usize::MAX)
    }

    fn is_sure(&self) -> bool {
        self.rank() < 2 * USUAL.len() - 4
    }
}

impl Iterator for Answers {
    type Item = Result<Option<Puzzle>, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_in_order().transpose()?.map(|row| {
            let is_bare = row.fields.len() == 1;
            let mut fields = row.fields.iter();
            let field = fields.find(|field| {
                Some(&*field.name) == self.column() || (is_bare && field.name.is_empty())
            });
            field?.value.board().copied().map(Puzzle).filter(|board| board.clues() > 0)
        }))
    }
}

impl fmt::Debug for Answers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answers").field("file", &self.file).finish_non_exhaustive()
    }
}
