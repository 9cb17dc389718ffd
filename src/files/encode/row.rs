//! A record as an encoder gets it: with every value already worked out.

use std::sync::Arc;

use strum::IntoStaticStr;

use super::kept::objection;
use super::{Column, Field, Format};
use crate::board::{Board, Size};
use crate::classic::grade::Grade;
use crate::classic::rate::Rated;
use crate::files::kept::{KeptRow, KeptValue, Role};

/// One record, whichever task made it. Values that the layout does not show may be left empty.
#[derive(Clone)]
pub struct Row {
    pub index: u64,
    pub puzzle: Board,
    pub solution: Option<Board>,
    pub grade: Option<Grade>,
    pub rated: Option<Rated>,
    pub remark: Remark,
    pub solution_count: Option<u64>,
    pub family: Option<u32>,
    /// Boxed, because only scores have one.
    pub answer: Option<Box<ScoredAnswer>>,
    pub completion: Option<Arc<Completion>>,
    /// The packed values of the input's own columns.
    pub kept: Option<Arc<[u8]>>,
}

/// A model answer to a puzzle.
pub struct Completion {
    /// The steps as numbered lines. It may be empty.
    pub steps: String,
    /// A solution that we have worked out, since the input's solution may be wrong.
    pub solution: Board,
}

/// What a solver or a model answered, and how good that is.
#[derive(Clone)]
pub struct ScoredAnswer {
    /// `None` if it was unreadable.
    pub board: Option<Board>,
    pub is_solved: bool,
    pub cell_accuracy: f64,
}

/// What a row says about its puzzle's number of solutions.
#[derive(Clone, Copy, PartialEq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Remark {
    #[strum(serialize = "")]
    Silent,
    Multiple,
    None,
}

/// The value of one column in one row.
pub enum Shown<'a> {
    Text(Text<'a>),
    Box(Size),
    /// A word that needs no quoting or escaping.
    Word(&'static str),
    Number(u64),
    Decimal(f64),
    Truth(bool),
    /// The order of filling, which [`order_text`] spells.
    Order(&'a Rated),
    Missing,
}

/// A value that a [`Speller`](super::strings::Speller) spells.
#[derive(Clone, Copy)]
pub enum Text<'a> {
    Board(&'a Board),
    Prompt(&'a Board),
    Completion(&'a str, &'a Board),
}

impl Row {
    pub fn new(index: u64, puzzle: Board, solution: Option<Board>) -> Self {
        Self {
            index,
            puzzle,
            solution,
            grade: None,
            rated: None,
            remark: Remark::Silent,
            solution_count: Some(1),
            family: None,
            answer: None,
            completion: None,
            kept: None,
        }
    }

    /// A solved grid is its own solution, and all grids have the same grade and SE.
    pub fn of_grid(index: u64, grid: Board) -> Self {
        Self {
            grade: Some(Grade::OF_GRIDS),
            rated: Some(Rated::OF_GRIDS),
            ..Self::new(index, grid.clone(), Some(grid))
        }
    }

    /// The input's value for a column of the input. It is `None` if the row lacks the column, or if the value is a
    /// board that must get our own spelling.
    pub(super) fn kept_value<'k>(
        column: &Column,
        kept: &'k KeptRow<'_>,
        format: Format,
    ) -> Option<KeptValue<'k>> {
        let role = column
            .board()
            .map(|it| if it == Field::Puzzle { Role::Puzzle } else { Role::Solution });
        kept.get(&column.name, role).filter(|it| role.is_none() || objection(it, format).is_none())
    }

    /// The value of a column in words, or `None` if it has none.
    pub fn text(&self, column: &Column) -> Option<String> {
        let Some(field) = column.field() else {
            let kept = KeptRow::new(self.kept.as_deref()?);
            return kept
                .get(&column.name, None)
                .filter(|it| !it.is_empty())
                .map(|it| it.text().into());
        };
        Some(match self.value(field) {
            Shown::Text(Text::Board(board) | Text::Prompt(board) | Text::Completion(_, board)) => {
                board.to_string()
            }
            Shown::Box(size) => size.box_text(),
            Shown::Word("") | Shown::Missing => return None,
            Shown::Word(word) => word.into(),
            Shown::Number(number) => number.to_string(),
            Shown::Decimal(number) => format!("{number:?}"),
            Shown::Truth(truth) => truth.to_string(),
            Shown::Order(rated) => String::from_utf8_lossy(&order_text(rated)).into(),
        })
    }

    pub fn value(&self, field: Field) -> Shown<'_> {
        let answer = self.answer.as_deref();
        let cells = |board| Shown::Text(Text::Board(board));
        let value = match field {
            Field::Index => Some(Shown::Number(self.index)),
            Field::Source => Some(Shown::Word("sudoku-gen")),
            Field::Puzzle => Some(cells(&self.puzzle)),
            Field::Solution => self.solution.as_ref().map(cells),
            Field::Prompt => Some(Shown::Text(Text::Prompt(&self.puzzle))),
            Field::Completion => self.completion().map(Shown::Text),
            Field::Clues => Some(Shown::Number(self.puzzle.clues() as u64)),
            Field::Box => Some(Shown::Box(self.puzzle.size())),
            Field::Difficulty => self.grade.map(|grade| Shown::Word(grade.difficulty().into())),
            Field::Rating => self.grade.map(|grade| Shown::Number(grade.rating().into())),
            Field::Remark => Some(Shown::Word(self.remark.into())),
            Field::SolutionCount => self.solution_count.map(Shown::Number),
            Field::Se => self.rated.map(|rated| Shown::Decimal(rated.se().into())),
            Field::Technique => {
                self.rated.and_then(|rated| Some(Shown::Word(rated.technique()?.into())))
            }
            Field::Order => self.rated.as_ref().map(Shown::Order),
            Field::Family => self.family.map(|family| Shown::Number(family.into())),
            Field::Answer => answer.and_then(|answer| answer.board.as_ref()).map(cells),
            Field::Solved => answer.map(|answer| Shown::Truth(answer.is_solved)),
            Field::CellAccuracy => answer.map(|answer| Shown::Decimal(answer.cell_accuracy)),
        };
        value.unwrap_or(Shown::Missing)
    }

    pub fn board(&self, field: Field) -> Option<&Board> {
        match self.value(field) {
            Shown::Text(Text::Board(board)) => Some(board),
            _ => None,
        }
    }

    fn completion(&self) -> Option<Text<'_>> {
        match (self.completion.as_deref(), &self.solution) {
            (Some(Completion { steps, solution }), _) => Some(Text::Completion(steps, solution)),
            (None, Some(grid)) if self.rated == Some(Rated::OF_GRIDS) => {
                Some(Text::Completion("", grid))
            }
            (None, _) => None,
        }
    }
}

/// The text of [`Field::Order`], such as `r4c7 r1c2`.
pub fn order_text(rated: &Rated) -> Vec<u8> {
    let words = rated.order().map(|cell| [b' ', b'r', b'0' + cell.row, b'c', b'0' + cell.column]);
    words.flatten().skip(1).collect()
}
