//! What a record holds, and the columns that show it.

use std::str::FromStr;

use crate::board::{Cells, count_clues};
use crate::error::{Error, Result};
use crate::grade::Grade;

/// One record, whichever command made it.
#[derive(Clone, Copy)]
pub struct Row {
    pub index: u64,
    pub puzzle: Cells,
    pub solution: Option<Cells>,
    pub grade: Option<Grade>,
    /// `multiple`, `none` or nothing.
    pub remark: &'static str,
}

pub enum Value<'a> {
    Cells(&'a Cells),
    /// A word that needs no quoting or escaping.
    Word(&'static str),
    Number(u64),
    Missing,
}

impl Row {
    pub fn new(puzzle: Cells, solution: Option<Cells>) -> Self {
        Self { index: 0, puzzle, solution, grade: None, remark: "" }
    }

    pub fn of_grid(cells: &Cells) -> Self {
        Self::new(*cells, Some(*cells))
    }

    pub fn value(&self, field: Field) -> Value<'_> {
        match field {
            Field::Index => Value::Number(self.index),
            Field::Source => Value::Word("sudoku-gen"),
            Field::Puzzle => Value::Cells(&self.puzzle),
            Field::Solution => self.solution.as_ref().map_or(Value::Missing, Value::Cells),
            Field::Clues => Value::Number(count_clues(&self.puzzle) as u64),
            Field::Difficulty => {
                self.grade.map_or(Value::Missing, |g| Value::Word(g.difficulty().into()))
            }
            Field::Rating => {
                self.grade.map_or(Value::Missing, |g| Value::Number(g.rating().into()))
            }
            Field::Remark => Value::Word(self.remark),
        }
    }

    pub fn cells(&self, field: Field) -> Option<&Cells> {
        match self.value(field) {
            Value::Cells(cells) => Some(cells),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Field {
    Index,
    Source,
    Puzzle,
    Solution,
    Clues,
    Difficulty,
    Rating,
    Remark,
}

impl Field {
    /// The usual columns of a file of puzzles.
    pub const USUAL: [Self; 4] = [Self::Puzzle, Self::Solution, Self::Clues, Self::Difficulty];

    pub fn name(self) -> &'static str {
        ["index", "source", "puzzle", "solution", "clues", "difficulty", "rating", "remark"]
            [self as usize]
    }

    pub fn is_cells(self) -> bool {
        matches!(self, Self::Puzzle | Self::Solution)
    }
}

/// A field under a name. It parses from `field` or `name=field`.
#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub field: Field,
}

impl From<Field> for Column {
    fn from(field: Field) -> Self {
        Self { name: field.name().into(), field }
    }
}

impl FromStr for Column {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let find = |text| crate::names::find::<Field>(text);
        match text.rsplit_once('=') {
            None => find(text).map(Self::from),
            Some(("", _)) => Err(Error::Invalid("the name before `=` is empty".into())),
            Some((name, field)) => Ok(Self { name: name.into(), field: find(field)? }),
        }
    }
}
