//! A record as an encoder gets it: with every value already worked out.

use std::sync::Arc;

use strum::IntoStaticStr;

use super::kept::objection;
use super::{Column, Field, Format};
use crate::board::Board;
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
    pub reasoning: Option<Arc<Reasoning>>,
    /// The packed values of the input's own columns.
    pub kept: Option<Arc<[u8]>>,
}

/// How a puzzle is solved, in words. Only the parts that the layout shows are there.
pub struct Reasoning {
    pub order: Option<String>,
    pub trace: Option<String>,
    pub guesses: Option<u64>,
    /// What a completion has in its think tags. It may be empty.
    pub thoughts: String,
    /// The answer of a completion. We have worked it out, since the input's solution may be wrong.
    pub answer: Option<Board>,
}

/// A solved grid needs no reasoning, and is its own answer.
static REASONING_OF_GRIDS: Reasoning = Reasoning {
    order: Some(String::new()),
    trace: Some(String::new()),
    guesses: Some(0),
    thoughts: String::new(),
    answer: None,
};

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
    /// A prompt and its completion.
    Chat([Text<'a>; 2]),
    /// Text that needs no quoting or escaping.
    Word(&'a str),
    /// The same, made for this row.
    MadeWord(String),
    Number(u64),
    Decimal(f64),
    Truth(bool),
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
            reasoning: None,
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
            Shown::Text(text) | Shown::Chat([text, _]) => {
                let (Text::Board(board) | Text::Prompt(board) | Text::Completion(_, board)) = text;
                board.to_string()
            }
            Shown::MadeWord(word) => word,
            Shown::Word("") | Shown::Missing => return None,
            Shown::Word(word) => word.into(),
            Shown::Number(number) => number.to_string(),
            Shown::Decimal(number) => format!("{number:?}"),
            Shown::Truth(truth) => truth.to_string(),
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
            Field::Messages => {
                self.completion().map(|reply| Shown::Chat([Text::Prompt(&self.puzzle), reply]))
            }
            Field::Clues => Some(Shown::Number(self.puzzle.clues() as u64)),
            Field::Box => Some(Shown::MadeWord(self.puzzle.size().box_text())),
            Field::Variant | Field::Cages | Field::Regions => {
                self.puzzle.rules().and_then(|rules| rules.column(field)).map(Shown::MadeWord)
            }
            Field::Difficulty => self.grade.map(|grade| Shown::Word(grade.difficulty().into())),
            Field::Rating => self.grade.map(|grade| Shown::Number(grade.rating().into())),
            Field::Remark => Some(Shown::Word(self.remark.into())),
            Field::SolutionCount => self.solution_count.map(Shown::Number),
            Field::Se => self.rated.map(|rated| Shown::Decimal(rated.se().into())),
            Field::Technique => {
                self.rated.and_then(|rated| Some(Shown::Word(rated.technique()?.into())))
            }
            Field::Order => self.reasoning().and_then(|it| it.order.as_deref()).map(Shown::Word),
            Field::Trace => self.reasoning().and_then(|it| it.trace.as_deref()).map(Shown::Word),
            Field::Guesses => self.reasoning().and_then(|it| it.guesses).map(Shown::Number),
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

    fn reasoning(&self) -> Option<&Reasoning> {
        let is_grid = self.rated == Some(Rated::OF_GRIDS);
        self.reasoning.as_deref().or(is_grid.then_some(&REASONING_OF_GRIDS))
    }

    fn completion(&self) -> Option<Text<'_>> {
        let Reasoning { thoughts, answer, .. } = self.reasoning()?;
        Some(Text::Completion(thoughts, answer.as_ref().or(self.solution.as_ref())?))
    }
}
