//! What a record holds, and the columns that show it.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use super::Layout;
use crate::base::error::{Error, Result};
use crate::base::names;
use crate::base::pipeline::Cancel;
use crate::board::{Cells, Puzzle, count_clues};
use crate::classic::grade::Grade;
use crate::classic::rate::Rated;
use crate::classic::solve::MOST_COUNTED;

/// One record, whichever command made it.
#[derive(Clone, Copy)]
pub struct Row {
    pub index: u64,
    pub puzzle: Cells,
    /// Among scores, this is the answer.
    pub solution: Option<Cells>,
    pub grade: Option<Grade>,
    pub rated: Option<Rated>,
    pub remark: Remark,
    pub solution_count: Option<u64>,
    /// Among scores: whether the answer solves it, and the share of blanks that are right.
    pub score: Option<(bool, f64)>,
}

/// What is said of a puzzle's number of solutions.
#[derive(Clone, Copy, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Remark {
    #[strum(serialize = "")]
    Silent,
    Multiple,
    None,
}

pub enum Shown<'a> {
    Cells(&'a Cells),
    /// A word that needs no quoting or escaping.
    Word(&'static str),
    Number(u64),
    Decimal(f64),
    Truth(bool),
    /// Cells, written as words with spaces between.
    Order(&'a Rated),
    Missing,
}

impl Row {
    pub fn new(index: u64, puzzle: Cells, solution: Option<Cells>) -> Self {
        Self {
            index,
            puzzle,
            solution,
            grade: None,
            rated: None,
            remark: Remark::Silent,
            solution_count: Some(1),
            score: None,
        }
    }

    pub fn of_grid(index: u64, cells: &Cells) -> Self {
        let (grade, rated) = (Some(Grade::OF_GRIDS), Some(Rated::OF_GRIDS));
        Self { grade, rated, ..Self::new(index, *cells, Some(*cells)) }
    }

    /// For a puzzle with this one solution. It is graded and rated only if the layout shows that.
    pub fn judged(
        index: u64,
        puzzle: Cells,
        solution: Cells,
        layout: &Layout,
        cancel: &Cancel,
    ) -> Result<Self> {
        let grade = layout.shows_grade().then(|| Grade::of(&puzzle));
        let rated = layout.shows_steps().then(|| Rated::of(&puzzle, &solution, cancel));
        Ok(Self { grade, rated: rated.transpose()?, ..Self::new(index, puzzle, Some(solution)) })
    }

    /// For a puzzle that has no solution, or several of which this is one.
    pub fn flawed(index: u64, puzzle: Cells, solution: Option<Cells>, layout: &Layout) -> Self {
        let remark = if solution.is_some() { Remark::Multiple } else { Remark::None };
        let count = || Puzzle(puzzle).count_solutions(MOST_COUNTED + 1);
        let solution_count =
            layout.shows(Field::SolutionCount).then(count).filter(|&it| it <= MOST_COUNTED);
        Self { remark, solution_count, ..Self::new(index, puzzle, solution) }
    }

    pub fn value(&self, field: Field) -> Shown<'_> {
        match field {
            Field::Index => Shown::Number(self.index),
            Field::Source => Shown::Word("sudoku-gen"),
            Field::Puzzle => Shown::Cells(&self.puzzle),
            Field::Solution | Field::Answer => {
                self.solution.as_ref().map_or(Shown::Missing, Shown::Cells)
            }
            Field::Clues => Shown::Number(count_clues(&self.puzzle) as u64),
            Field::Difficulty => {
                self.grade.map_or(Shown::Missing, |g| Shown::Word(g.difficulty().into()))
            }
            Field::Rating => {
                self.grade.map_or(Shown::Missing, |g| Shown::Number(g.rating().into()))
            }
            Field::Remark => Shown::Word(self.remark.into()),
            Field::SolutionCount => self.solution_count.map_or(Shown::Missing, Shown::Number),
            Field::Se => self.rated.map_or(Shown::Missing, |it| Shown::Decimal(it.se().into())),
            Field::Technique => {
                let technique = self.rated.and_then(|it| it.technique());
                technique.map_or(Shown::Missing, |it| Shown::Word(it.into()))
            }
            Field::Order => self.rated.as_ref().map_or(Shown::Missing, Shown::Order),
            Field::Solved => self.score.map_or(Shown::Missing, |it| Shown::Truth(it.0)),
            Field::CellAccuracy => self.score.map_or(Shown::Missing, |it| Shown::Decimal(it.1)),
        }
    }

    pub fn cells(&self, field: Field) -> Option<&Cells> {
        match self.value(field) {
            Shown::Cells(cells) => Some(cells),
            _ => None,
        }
    }
}

/// Something that a column can show. Each is computed only if it is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Field {
    /// The position in the seed's sequence, or the record's place in the input, from 0.
    Index,
    /// The word `sudoku-gen`.
    Source,
    /// The puzzle's 81 cells.
    Puzzle,
    /// The 81 cells of its solution, or of one of them. Empty if it has none.
    Solution,
    /// How many cells the puzzle gives.
    Clues,
    /// Its [`Difficulty`](crate::Difficulty). Empty unless it has exactly one solution.
    Difficulty,
    /// Its [rating](crate::Grade::rating). Empty unless it has exactly one solution.
    Rating,
    /// `multiple` or `none` unless it has exactly one solution.
    Remark,
    /// Its [rating on the SE scale](Rated::se). Empty unless it has exactly one solution.
    Se,
    /// The [technique](Rated::technique) of its hardest step. Empty likewise.
    Technique,
    /// Its blank cells [in the order of filling](Rated::order), as `r4c7 r1c2`. Empty likewise.
    Order,
    /// How many solutions it has. Empty if that is more than a million.
    SolutionCount,
    /// Only for [scores](crate::Writer::write_scores): the answer. Empty if it was unreadable.
    Answer,
    /// Only for scores: whether the answer solves the puzzle.
    Solved,
    /// Only for scores: the [share of blanks](crate::Score::cell_accuracy) filled rightly.
    CellAccuracy,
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

    pub(super) fn is_of_answer(self) -> bool {
        matches!(self, Self::Answer | Self::Solved | Self::CellAccuracy)
    }

    pub(crate) fn value_type(self) -> ValueType {
        match self {
            Self::Index | Self::Clues | Self::Rating | Self::SolutionCount => ValueType::Int64,
            Self::Se | Self::CellAccuracy => ValueType::Float64,
            Self::Solved => ValueType::Bool,
            _ => ValueType::String,
        }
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

/// The text of [`Field::Order`].
pub fn order_text(rated: &Rated) -> Vec<u8> {
    let words = rated.order().map(|cell| [b' ', b'r', b'0' + cell.row, b'c', b'0' + cell.column]);
    words.flatten().skip(1).collect()
}
