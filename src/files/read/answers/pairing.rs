//! Finding the answers to each puzzle.

use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, RandomState};

use super::{AnswerRow, Answers};
use crate::base::error::ReadError;
use crate::board::{Board, Rules};
use crate::files::kept::{KeptEntry, KeptRow};

/// What pairing must remember.
#[derive(Default)]
pub struct Memory {
    /// How many puzzles have been asked for.
    asked: u64,
    /// Rows that came before their turn, by their puzzles.
    early: HashMap<Board, VecDeque<AnswerRow>>,
    /// The same in their order, once all puzzles have been asked for.
    late: Option<std::vec::IntoIter<AnswerRow>>,
    /// For each puzzle that a row has named, by two hashes of it as that row has it.
    known: HashMap<[u64; 2], KnownPuzzle>,
    hashers: [RandomState; 2],
    /// How many rows answer no puzzle, and how many empty lines have followed the last of them.
    spare: u64,
    empty_lines: u64,
}

struct KnownPuzzle {
    index: u64,
    /// What its own row has kept.
    kept: Box<[u8]>,
    rules: Option<Rules>,
}

impl Memory {
    fn key_of(&self, puzzle: &Board) -> [u64; 2] {
        self.hashers.each_ref().map(|hasher| hasher.hash_one(puzzle.view().identity()))
    }
}

impl Answers {
    /// The row that answers the next puzzle, or `None` if the file has no more. `kept` is what the puzzle's own
    /// row has kept.
    ///
    /// If the answers stand beside their puzzles, they may come in any order. Otherwise this is the next row.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or its remaining answers are all to other puzzles.
    pub fn answer_to(
        &mut self,
        puzzle: &Board,
        kept: &[u8],
    ) -> Result<Option<AnswerRow>, ReadError> {
        let Some(row) = self.first_answer_to(puzzle)? else { return Ok(None) };
        let index = self.memory.asked;
        self.memory.asked += 1;
        // All killers without given digits look alike, unless the row has their cages.
        let is_telling = |named: &&Board| named.clues() > 0 || named.rules() == puzzle.rules();
        if let Some(named) =
            row.puzzle.as_ref().filter(|named| !self.is_own_file && is_telling(named))
        {
            let known = || KnownPuzzle { index, kept: kept.into(), rules: puzzle.rules().cloned() };
            self.memory.known.entry(self.memory.key_of(named)).or_insert_with(known);
        }
        Ok(Some(row.joined_to(index, kept)))
    }

    fn first_answer_to(&mut self, puzzle: &Board) -> Result<Option<AnswerRow>, ReadError> {
        // A row may give the puzzle without its rules.
        let plain = puzzle.rules().and_then(|_| puzzle.with_rules(None).ok());
        if let Some((named, mut waiting)) =
            plain.iter().chain([puzzle]).find_map(|it| self.memory.early.remove_entry(it))
        {
            let row = waiting.pop_front();
            self.memory.early.extend((!waiting.is_empty()).then_some((named, waiting)));
            return Ok(row);
        }
        let is_same = |named: &Board| {
            named.cells() == puzzle.cells()
                && named.rules().is_none_or(|it| Some(it) == puzzle.rules())
        };
        while let Some(row) = self.next_answer()? {
            match row.puzzle.clone() {
                Some(other) if !is_same(&other) => {
                    self.memory.early.entry(other).or_default().push_back(row);
                }
                None if self.is_own_file && row.is_empty_line => {}
                None if self.is_own_file => {
                    let cause = "this row does not have both a puzzle and an answer; \
                        if the answers are in a file of their own, name that file too";
                    return Err(ReadError::at(row.line, cause).in_file(&self.file));
                }
                _ => return Ok(Some(row)),
            }
        }
        let cause = format!("has answers to other puzzles, but no answer to {puzzle}");
        let is_exhausted = self.memory.early.is_empty();
        is_exhausted.then_some(None).ok_or_else(|| ReadError::of_file(cause).in_file(&self.file))
    }

    /// Once each puzzle has had its row, the next further row that repeats one of the puzzles.
    ///
    /// # Errors
    ///
    /// If the file cannot be read.
    pub fn further_answer(&mut self) -> Result<Option<AnswerRow>, ReadError> {
        loop {
            let Memory { late, early, .. } = &mut self.memory;
            let late = late.get_or_insert_with(|| {
                let mut rows = Vec::from_iter(early.drain().flat_map(|(_, rows)| rows));
                rows.sort_by_key(|row| row.place);
                rows.into_iter()
            });
            let Some(row) = late.next().map_or_else(|| self.next_answer(), |row| Ok(Some(row)))?
            else {
                return Ok(None);
            };
            let memory = &mut self.memory;
            match row.puzzle.as_ref().and_then(|it| memory.known.get(&memory.key_of(it))) {
                Some(KnownPuzzle { index, kept, rules }) => {
                    let puzzle = row
                        .puzzle
                        .as_ref()
                        .map(|named| named.with_rules(rules.clone()))
                        .transpose()?;
                    return Ok(Some(AnswerRow { puzzle, ..row }.joined_to(*index, kept)));
                }
                None if row.is_empty_line => memory.empty_lines += 1,
                None => memory.spare += 1 + std::mem::take(&mut memory.empty_lines),
            }
        }
    }

    /// How many rows [`Self::further_answer`] has found that answer no puzzle. Empty lines at the end do not count.
    pub fn spare(&self) -> u64 {
        self.memory.spare
    }
}

impl AnswerRow {
    /// Puts the columns of the puzzle's row first. If both rows have a column, the answer's value counts.
    fn joined_to(self, index: u64, kept: &[u8]) -> Self {
        if kept.is_empty() {
            return Self { index, ..self };
        }
        let (mut own, mut joined) = (KeptRow::new(&self.kept).entries, vec![]);
        for entry in KeptRow::new(kept).entries {
            let same = own.iter().position(|it| it.name == entry.name).map(|at| own.remove(at));
            KeptEntry { value: same.map_or(entry.value, |same| same.value), ..entry }
                .pack(&mut joined);
        }
        own.iter().for_each(|entry| entry.pack(&mut joined));
        Self { index, kept: joined, ..self }
    }
}
