//! The columns of a layout, and the fields that they can show.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use crate::base::error::{Error, Result};
use crate::base::names;

/// Something that a column can show. Each is computed only if it is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Field {
    /// The position in the seed's sequence, or the record's place in the input, from 0.
    Index,
    /// The word `sudoku-gen`.
    Source,
    /// The puzzle's cells.
    Puzzle,
    /// The cells of its solution, or of one of them. Empty if it has none.
    Solution,
    /// How many cells the puzzle gives.
    Clues,
    /// Its [`Difficulty`](crate::Difficulty). Empty unless it has exactly one solution.
    Difficulty,
    /// Its [grade](crate::Grade::rating), from 1 to 15. Empty unless it has exactly one solution.
    Rating,
    /// `multiple` or `none` unless it has exactly one solution.
    Remark,
    /// Its [SE](crate::Rated::se). Empty unless it has exactly one solution.
    Se,
    /// The [technique](crate::Rated::technique) of its hardest step. Empty likewise.
    Technique,
    /// Its blank cells [in the order of filling](crate::Rated::order), as `r4c7 r1c2`. Empty likewise.
    Order,
    /// How many solutions it has. Empty if that is more than a million.
    SolutionCount,
    /// Only for [scores](crate::Writer::write_scores): the answer. Empty if it was unreadable.
    Answer,
    /// Only for scores: whether the answer solves the puzzle.
    Solved,
    /// Only for scores: the [share of blanks](crate::Score::cell_accuracy) filled rightly.
    CellAccuracy,
    /// Only for a run of the [hardest](crate::Puzzles::hardest) puzzles: the number of the
    /// [family](crate::Puzzles::family), from 0.
    Family,
    /// The rows and columns of a box, as `2x6`. A table gains it if that is not the usual box of the
    /// [size](crate::Size), so that it can be read back.
    Box,
    /// The puzzle inside a [request to solve it](crate::Layout::prompt).
    Prompt,
    /// A right reply to that: at 9 x 9 the [steps](crate::Puzzle::explain) in `<think>`, and then a
    /// solution in `<answer>`. Empty if there is no solution, and without steps if there are several.
    Completion,
}

/// The records that have fields of their own.
#[derive(Clone, Copy, PartialEq, Display)]
pub enum Speciality {
    #[strum(to_string = "scores")]
    Scores,
    #[strum(to_string = "puzzles that are being made with hardest")]
    Hardest,
}

/// The types of a table's values, under the names that Arrow gives them.
#[derive(Clone, Copy, Display)]
#[strum(serialize_all = "lowercase")]
pub enum ValueType {
    String,
    Int64,
    Float64,
    Bool,
}

impl Field {
    pub(super) fn is_board(self) -> bool {
        matches!(self, Self::Puzzle | Self::Solution)
    }

    /// Whether it holds a board, alone or among words.
    pub(super) fn has_cells(self) -> bool {
        self.is_board() || matches!(self, Self::Answer | Self::Prompt | Self::Completion)
    }

    /// Whether it needs the puzzle to be solved step by step.
    pub(crate) fn needs_steps(self) -> bool {
        matches!(self, Self::Se | Self::Technique | Self::Order)
    }

    pub(super) fn speciality(self) -> Option<Speciality> {
        match self {
            Self::Answer | Self::Solved | Self::CellAccuracy => Some(Speciality::Scores),
            Self::Family => Some(Speciality::Hardest),
            _ => None,
        }
    }

    pub(crate) fn value_type(self) -> ValueType {
        match self {
            Self::Index | Self::Clues | Self::Rating | Self::SolutionCount | Self::Family => {
                ValueType::Int64
            }
            Self::Se | Self::CellAccuracy => ValueType::Float64,
            Self::Solved => ValueType::Bool,
            _ => ValueType::String,
        }
    }
}

impl FromStr for Field {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        names::find(text)
    }
}

/// A field under a name. It parses from `field` or `name=field`.
///
/// ```
/// use sudoku_gen::{Column, Field};
///
/// assert_eq!("answer=solution".parse::<Column>()?, Column::named("answer", Field::Solution));
/// assert_eq!("clues".parse::<Column>()?, Field::Clues.into());
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Column {
    pub(crate) name: String,
    pub(crate) field: Field,
}

impl Column {
    /// The name may be any text. It is quoted as the format needs.
    pub fn named(name: impl Into<String>, field: Field) -> Self {
        Self { name: name.into(), field }
    }
}

impl From<Field> for Column {
    fn from(field: Field) -> Self {
        Self::named(field.to_string(), field)
    }
}

impl FromStr for Column {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.rsplit_once('=') {
            None => names::find::<Field>(text).map(Self::from),
            Some(("", _)) => Err(Error::Invalid("the name before `=` is empty".into())),
            Some((name, field)) => Ok(Self::named(name, names::find(field)?)),
        }
    }
}

impl TryFrom<String> for Column {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Column> for String {
    fn from(Column { name, field }: Column) -> Self {
        format!("{name}={field}")
    }
}
