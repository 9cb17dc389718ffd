//! What the user of a reader asks of it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::error::{Parsed, ReadError};
use super::names::{Role, is_chosen, is_reply, is_usual};
use super::spelling::Spelling;
use crate::base::pipeline::Workers;
use crate::board::{Size, Symbols, Variant};
use crate::files::encode::Column;
use crate::files::kept::Keeping;

#[derive(Clone, Default)]
pub struct Options {
    /// The most bytes of a Parquet page or a zstd window, which must be held whole.
    pub largest_block: u64,
    /// Hand each puzzle over at once, without waiting to see whether its solution follows.
    pub ignores_solutions: bool,
    /// The puzzles are to be scored. So the file may hold replies, and a grid is no puzzle.
    pub is_for_scoring: bool,
    /// The input is read for its answers, so any column may be needed.
    pub is_for_answers: bool,
    /// The puzzles are read from the same input as the answers, so each answer must stand beside its puzzle.
    pub is_read_twice: bool,
    /// Set a bad row aside, where the next can be found for sure.
    pub keeps_going: bool,
    /// If set, flat arrays hold HRM's tokens or logits for this many puzzles.
    pub token_rows: Option<u64>,
    pub puzzle: ColumnName,
    pub solution: ColumnName,
    pub answer: Option<String>,
    /// The columns whose values are kept beside the records.
    pub keeps: Keeping,
    /// The column that scores are grouped by.
    pub by: Option<Column>,
    /// If set, it collects the names of the columns that have values, and that no record takes.
    pub other_columns: Option<OtherColumns>,
    /// The box has been stated, so boards that break it are no reason to doubt it.
    pub knows_box: bool,
    pub given_size: Option<Size>,
    pub symbols: Option<Symbols>,
    /// The variant that every record must be of.
    pub variant: Option<Variant>,
    /// The threads that parse rows. If there are none, the reader's caller parses them.
    pub workers: Option<Workers>,
}

#[derive(Clone, Default)]
pub struct OtherColumns(Arc<Mutex<Vec<String>>>);

impl OtherColumns {
    /// Some files have a key of its own for each record.
    const MOST: usize = 32;

    pub fn names(&self) -> MutexGuard<'_, Vec<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, name: &str) {
        let mut names = self.names();
        if names.len() < Self::MOST && !names.iter().any(|known| known == name) {
            names.push(name.into());
        }
    }
}

/// Which column has a role.
#[derive(Clone, Default, PartialEq)]
pub enum ColumnName {
    /// The column with a usual name, or else the only column whose boards look right.
    #[default]
    Usual,
    /// The column of this name, which must be there.
    Required(String),
    /// The column of this name, if it is there.
    Optional(String),
    /// The usual names mean nothing.
    Unnamed,
}

impl Options {
    pub fn size(&self) -> Size {
        self.given_size.unwrap_or_default()
    }

    pub fn spelling(&self) -> Spelling {
        Spelling::new(self.size(), self.symbols)
    }

    /// The spellings that the input may have, the likeliest first.
    pub fn spellings(&self) -> Vec<Spelling> {
        match self.given_size {
            Some(_) => vec![self.spelling()],
            None => {
                let others = Size::all().rev().filter(|size| !size.is_classic());
                [Size::CLASSIC]
                    .into_iter()
                    .chain(others)
                    .map(|it| Spelling::new(it, None))
                    .collect()
            }
        }
    }

    #[must_use]
    pub fn with_size(&self, size: Size, symbols: Option<Symbols>) -> Self {
        Self { given_size: Some(size), symbols, ..self.clone() }
    }

    /// Takes the size that a file states, unless the user has given another. A size alone leaves
    /// the box open.
    pub fn agree_with(&self, stated: Size) -> Parsed<Size> {
        let differs = |given: &Size| {
            given.side() != stated.side() || (!given.has_usual_box() && *given != stated)
        };
        match self.given_size.filter(differs) {
            Some(given) => Err(ReadError::of_file(format!("is {stated}, not {given}"))),
            None => Ok(stated),
        }
    }

    pub fn column(&self, role: Role) -> &ColumnName {
        if role == Role::Puzzle { &self.puzzle } else { &self.solution }
    }

    /// How well a name fits a role, from 0, if a flag or a usual name gives it that role.
    #[inline]
    pub fn rank_of(&self, name: &str, role: Role) -> Option<usize> {
        match self.column(role) {
            ColumnName::Usual => role.rank_of(name).filter(|_| !self.chooses(name)),
            column => Some(usize::from(name != column.chosen().filter(|it| is_chosen(name, it))?)),
        }
    }

    pub fn has_role(&self, name: &str, role: Role) -> bool {
        self.rank_of(name, role).is_some()
    }

    /// Whether the user has asked for a column of this name.
    #[inline]
    pub fn chooses(&self, name: &str) -> bool {
        let chosen = [self.puzzle.chosen(), self.solution.chosen(), self.answer.as_deref()];
        chosen.into_iter().flatten().any(|chosen| is_chosen(name, chosen))
    }

    /// Whether a name says that its column has boards.
    pub fn expects_boards_in(&self, name: &str) -> bool {
        is_usual(name) || self.chooses(name) || is_reply(name)
    }

    /// Tells of a column that has values, and that no record takes.
    pub fn pass_over(&self, column: &str) {
        self.other_columns.iter().for_each(|others| others.add(column));
    }

    pub fn make_columns_optional(&mut self) {
        self.puzzle.make_optional();
        self.solution.make_optional();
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
    pub fn chosen(&self) -> Option<&str> {
        match self {
            Self::Required(name) | Self::Optional(name) => Some(name),
            Self::Usual | Self::Unnamed => None,
        }
    }

    pub fn make_optional(&mut self) {
        if let Self::Required(name) = self {
            *self = Self::Optional(std::mem::take(name));
        }
    }
}
