//! The columns of a layout, and the fields that they can show.

use std::hash::{Hash, Hasher};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use crate::base::error::{Error, Result};
use crate::base::names;
use crate::base::names::parse_by_name;
use crate::files::kept::ValueShape;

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
    /// The cells of the solution, or of one solution if there are several. Empty if the puzzle has none.
    Solution,
    /// How many cells the puzzle gives.
    Clues,
    /// The puzzle's [`Difficulty`](crate::Difficulty). Empty unless it has exactly one solution.
    Difficulty,
    /// The puzzle's [grade](crate::results::Grade::rating), from 1 to 15. Empty unless it has exactly one
    /// solution.
    Rating,
    /// `multiple` or `none` unless it has exactly one solution.
    Remark,
    /// The puzzle's [SE](crate::results::Rated::se). Empty unless it has exactly one solution.
    Se,
    /// The [technique](crate::results::Rated::technique) of the hardest step. Empty unless the puzzle has
    /// exactly one solution.
    Technique,
    /// The blank cells in the order in which the [steps](crate::Board::explain) fill them, as `r4c7 r1c2`. Empty
    /// unless the puzzle has exactly one solution.
    Order,
    /// How many solutions the puzzle has. Empty if it has more than a million.
    SolutionCount,
    /// Only for [scores](crate::stream::score): the answer. Empty if it was unreadable.
    Answer,
    /// Only for scores: whether the answer solves the puzzle.
    Solved,
    /// Only for scores: the [share of blanks](crate::results::Score::cell_accuracy) filled rightly.
    CellAccuracy,
    /// Only for a run of the [hardest](crate::Puzzles::hardest) puzzles: the number of the
    /// [family](crate::Puzzles::family), from 0.
    Family,
    /// The rows and columns of a box, as `2x6`. A table gains it if that is not the usual box of the
    /// [size](crate::Size), so that it can be read back.
    Box,
    /// The puzzle inside a [request to solve it](crate::Layout::prompt).
    Prompt,
    /// A right reply to that: [reasoning](crate::Layout::think) in `<think>`, and then a solution in `<answer>`.
    /// Empty if there is no solution.
    Completion,
    /// The prompt and the completion as a chat: a list of two messages, each with `role` and `content`. CSV cannot
    /// hold it.
    Messages,
    /// The [trace](crate::Board::trace) of a depth-first search, as `r4c7?5 r4c8=2 r4c7!5`. Empty if there is no
    /// solution.
    Trace,
    /// How many guesses that trace makes.
    Guesses,
    /// The puzzle's [`Variant`](crate::Variant). Empty for plain sudoku.
    Variant,
    /// A killer's [cages](crate::Cage), with spaces between them.
    Cages,
    /// A jigsaw's regions: a letter for each cell, from A, in the order of first appearance.
    Regions,
}

/// The records that have fields of their own.
#[derive(Clone, Copy, PartialEq, Display)]
pub enum Speciality {
    #[strum(to_string = "scores")]
    Scores,
    #[strum(to_string = "the hardest puzzles")]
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
    /// A list of messages, each with a role and a content.
    List,
}

impl Field {
    pub(super) fn is_board(self) -> bool {
        matches!(self, Self::Puzzle | Self::Solution)
    }

    /// Whether it holds a board, alone or among words.
    pub(super) fn has_cells(self) -> bool {
        self.is_board()
            || matches!(self, Self::Answer | Self::Prompt | Self::Completion | Self::Messages)
    }

    /// Whether it comes from the SE scale, which is only for 9 x 9.
    pub(crate) fn needs_se(self) -> bool {
        matches!(self, Self::Se | Self::Technique)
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
            Self::Index | Self::Clues | Self::Rating | Self::Guesses => ValueType::Int64,
            Self::SolutionCount | Self::Family => ValueType::Int64,
            Self::Messages => ValueType::List,
            Self::Se | Self::CellAccuracy => ValueType::Float64,
            Self::Solved => ValueType::Bool,
            _ => ValueType::String,
        }
    }
}

parse_by_name!(Field);

/// A field under a name, or a column of the input. It parses from these forms:
///
/// | Form | Meaning |
/// |---|---|
/// | `name=field` | Our field, under this name |
/// | `field` | Our field. In a [conversion](crate::Conversion::write), it is the input's column of this name if there is one |
/// | `name` | The input's column. A nested value has dots between its keys |
/// | `*` | All columns of the input |
///
/// ```
/// use sudoku_gen::options::Column;
/// use sudoku_gen::Field;
///
/// assert_eq!("answer=solution".parse::<Column>()?, Column::named("answer", Field::Solution));
/// assert_eq!("clues".parse::<Column>()?, Field::Clues.into());
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Column {
    pub(crate) name: String,
    pub(super) source: ColumnSource,
}

/// Where the values of a column come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum ColumnSource {
    Field(Field),
    Kept(Kept),
    /// A bare name, with the field of that name if there is one. This and the next are settled before writing.
    Name(Option<Field>),
    Every,
}

/// A column of the input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Kept {
    /// The board that it holds, if it holds nothing else.
    pub board: Option<Field>,
    pub shape: ValueShape,
}

/// In a manifest, this stands in place of the field for a column of the input, before any board that it holds.
const KEPT: &str = "input ";

impl Column {
    /// The name may be any text. It is quoted as the format needs.
    pub fn named(name: impl Into<String>, field: Field) -> Self {
        Self { name: name.into(), source: ColumnSource::Field(field) }
    }

    /// The field that it shows, unless it is the input's.
    #[inline]
    pub(crate) fn field(&self) -> Option<Field> {
        match self.source {
            ColumnSource::Field(field) => Some(field),
            ColumnSource::Name(field) => field,
            ColumnSource::Kept(_) | ColumnSource::Every => None,
        }
    }

    /// The record's board that it holds, whether that is spelled by us or as in the input.
    pub(crate) fn board(&self) -> Option<Field> {
        match &self.source {
            ColumnSource::Kept(kept) => kept.board,
            _ => self.field().filter(|field| field.is_board()),
        }
    }
}

impl Hash for Column {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl From<Field> for Column {
    fn from(field: Field) -> Self {
        Self { name: field.to_string(), source: ColumnSource::Name(Some(field)) }
    }
}

impl FromStr for Column {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = String::from(text.trim());
        match text.rsplit_once('=') {
            None if name == "*" => Ok(Self { name, source: ColumnSource::Every }),
            None => Ok(names::find::<Field>(text)
                .map_or(Self { name, source: ColumnSource::Name(None) }, Self::from)),
            Some(("", _)) => Err(Error::Invalid("the name before `=` is empty".into())),
            Some((name, field)) => Ok(Self::named(name, names::find(field)?)),
        }
    }
}

impl TryFrom<String> for Column {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        match text.rsplit_once('=').and_then(|(name, it)| Some((name, it.strip_prefix(KEPT)?))) {
            Some((name, board)) => {
                let kept = Kept { board: board.parse().ok(), ..Kept::default() };
                Ok(Self { name: name.into(), source: ColumnSource::Kept(kept) })
            }
            None => text.parse(),
        }
    }
}

impl From<Column> for String {
    fn from(column: Column) -> Self {
        match (column.field(), column.board(), column.name) {
            (Some(field), _, name) => format!("{name}={field}"),
            (None, Some(board), name) => format!("{name}={KEPT}{board}"),
            (None, None, name) if matches!(column.source, ColumnSource::Kept(_)) => {
                format!("{name}={KEPT}column")
            }
            (None, None, name) => name,
        }
    }
}
