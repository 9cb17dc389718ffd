//! What the user of a reader asks of it, and what the names of columns mean.

use std::sync::Arc;

use super::error::ParseError;
use super::normalise::normalise;
use super::spelling::Spelling;
use super::words::{bare, is_among};
use crate::board::{Size, Symbols};

/// Where a table has several of these, the earlier counts.
const PUZZLE_NAMES: [&str; 6] = ["puzzle", "puzzles", "quiz", "quizzes", "question", "questions"];
const SOLUTION_NAMES: [&str; 4] = ["solution", "solutions", "answer", "answers"];

/// The column in which our tables give a box that is not the usual one.
pub const BOX_COLUMN: &[u8] = b"box";

/// The column in which our tables give the family of one of the hardest puzzles.
pub const FAMILY_COLUMN: &str = "family";

/// A column whose name ends in one of these words holds what a solver or a model said.
const REPLY_WORDS: &str = "prediction predicted pred output response completion answer ans guess \
    reply generation generated attempt logit";

/// So does one that starts with one of the first, and ends in one of the second.
pub const OWNERS: &str = "model predicted my pred llm";
const BOARD_WORDS: &str = "solution grid board";

#[derive(Clone, Default)]
pub struct Options {
    /// The most bytes of a Parquet page or a zstd window, which must be held whole.
    pub largest_block: u64,
    /// Hand each puzzle over at once, without waiting to see whether its solution follows.
    pub ignores_solutions: bool,
    /// Strings are replies, and a row without a board is no error.
    pub holds_answers: bool,
    /// Set a bad row aside, where the next can be found for sure.
    pub keeps_going: bool,
    /// If set, flat arrays hold HRM's tokens or logits, and rows past this many are padding.
    pub token_rows: Option<u64>,
    pub puzzle: ColumnName,
    pub solution: ColumnName,
    pub answer: Option<String>,
    pub on_other_column: Option<OnOtherColumn>,
    /// The box has been stated, so boards that break it are no reason to doubt it.
    pub knows_box: bool,
    /// These three are set together, by [`Options::with_size`].
    pub given_size: Option<Size>,
    pub symbols: Option<Symbols>,
    /// `None` for 9 x 9 with its usual digits.
    pub spelling: Option<Arc<Spelling>>,
}

/// Is given the name of a column that no record takes, and one of its values if that is plain text.
pub type OnOtherColumn = Arc<dyn Fn(&[u8], Option<&[u8]>) + Send + Sync>;

/// Which column has a role.
#[derive(Clone, Default)]
pub enum ColumnName {
    /// One with a usual name, or else one whose boards look right.
    #[default]
    Usual,
    /// This one, which must be there.
    Required(String),
    /// This one, if it is there.
    Optional(String),
    /// The usual names mean nothing.
    Unnamed,
}

/// What a name or a label says that a board is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Unnamed,
    Puzzle,
    Solution,
}

impl Role {
    /// The role of a usual name, and its rank among those of that role.
    pub fn of_name(name: &[u8]) -> (Self, usize) {
        let is_usual = |usual: &&str| usual.len() == name.len() && is_named(name, usual);
        let rank = |names: &[&str]| names.iter().position(is_usual);
        let puzzle = rank(&PUZZLE_NAMES).map(|rank| (Self::Puzzle, rank));
        puzzle.or_else(|| Some((Self::Solution, rank(&SOLUTION_NAMES)?))).unwrap_or_default()
    }
}

impl Options {
    pub fn size(&self) -> Size {
        self.given_size.unwrap_or_default()
    }

    #[must_use]
    pub fn with_size(&self, size: Size, symbols: Option<Symbols>) -> Self {
        let is_usual = size.is_classic() && symbols.is_none();
        let spelling = (!is_usual).then(|| Spelling::new(size, symbols).into());
        Self { given_size: Some(size), symbols, spelling, ..self.clone() }
    }

    /// Takes the size that a file states, unless the user has given another. A size alone leaves
    /// the box open.
    pub fn agree_with(&self, stated: Size) -> Result<Size, ParseError> {
        let differs = |given: &Size| {
            given.side() != stated.side() || (!given.has_usual_box() && *given != stated)
        };
        match self.given_size.filter(differs) {
            Some(given) => Err(ParseError::of_file(format!("is {stated}, not {given}"))),
            None => Ok(stated),
        }
    }

    /// The role of a column. Of several with one role, that of the lowest rank counts.
    pub fn role_of(&self, name: &[u8]) -> (Role, usize) {
        let columns = [(Role::Puzzle, &self.puzzle), (Role::Solution, &self.solution)];
        let chosen = columns.into_iter().filter_map(|(role, column)| match column {
            ColumnName::Required(chosen) | ColumnName::Optional(chosen)
                if is_chosen(name, chosen) =>
            {
                Some((role, usize::from(name != chosen.as_bytes())))
            }
            _ => None,
        });
        if let Some(best) = chosen.min_by_key(|&(_, rank)| rank) {
            return best;
        }
        match (Role::of_name(name), &self.puzzle, &self.solution) {
            (usual @ (Role::Puzzle, _), ColumnName::Usual, _)
            | (usual @ (Role::Solution, _), _, ColumnName::Usual) => usual,
            _ => (Role::Unnamed, 0),
        }
    }

    /// Whether a name suggests that its column has the answers to score.
    pub fn suggests_answers(&self, name: &str) -> bool {
        let words = words_of(name);
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return false };
        let is_flag = is_among(first, "is has valid num");
        (is_among(last, REPLY_WORDS) && !is_flag)
            || (is_among(first, OWNERS) && is_among(last, BOARD_WORDS))
            || self.answer.as_ref().is_some_and(|chosen| is_chosen(name.as_bytes(), chosen))
    }

    /// Tells of a value that no record takes. An empty one is no loss.
    pub fn pass_over(&self, column: &[u8], text: Option<&[u8]>) {
        if let Some(watch) = self.on_other_column.as_ref().filter(|_| text != Some(b"")) {
            watch(column, text);
        }
    }

    pub fn has_chosen_names(&self) -> bool {
        !matches!((&self.puzzle, &self.solution), (ColumnName::Usual, ColumnName::Usual))
    }

    /// Whether the user has asked for a column by this name.
    pub fn chooses(&self, name: &str) -> bool {
        let mut chosen = self.required().chain(&self.answer);
        chosen.any(|chosen| is_named(name.as_bytes(), chosen))
    }

    /// The names of the columns that must be there.
    pub fn required(&self) -> impl Iterator<Item = &String> {
        [&self.puzzle, &self.solution].into_iter().filter_map(|column| match column {
            ColumnName::Required(name) => Some(name),
            _ => None,
        })
    }
}

impl ColumnName {
    pub fn make_optional(&mut self) {
        if let Self::Required(name) = self {
            *self = Self::Optional(std::mem::take(name));
        }
    }
}

/// A family is a whole number. pandas writes one as `3.0` if others are missing.
pub fn family_in(text: &str) -> Option<u32> {
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}

fn is_named(name: &[u8], wanted: &str) -> bool {
    name.eq_ignore_ascii_case(wanted.as_bytes())
}

/// A nested value is named by its keys with dots between, and the last key alone will do. A CSV
/// header has lost its marks and padding, so the chosen name may too.
pub fn is_chosen(name: &[u8], chosen: &str) -> bool {
    is_named(name, chosen)
        || name.rsplit(|&byte| byte == b'.').next().is_some_and(|key| is_named(key, chosen))
        || name == bare(&normalise(chosen.as_bytes()))
}

/// The words of a name, in lower case and in the singular.
pub fn words_of(name: &str) -> Vec<String> {
    let words =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let singular = |word: String| {
        word.strip_suffix('s').filter(|_| word.len() > 3).map(String::from).unwrap_or(word)
    };
    words.map(str::to_lowercase).map(singular).collect()
}
