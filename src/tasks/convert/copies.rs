//! What a worker makes of each record of a conversion.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::clues::add_clues;
use super::contents::Outset;
use super::conversion::Conversion;
use super::deal::Deal;
use super::group::InputNames;
use super::jobs::CopyJob;
use crate::base::error::{ReadError, Result};
use crate::base::option_names::option_with;
use crate::base::pipeline::Cancel;
use crate::board::{Board, BoardRef, count_clues, is_complete};
use crate::files::encode::{Chunk, Encoder, Field, Format, NoteKind, Remark, Row, Shown};
use crate::files::read::Record;
use crate::tasks::engine::make_equivalent;
use crate::tasks::facts::Facts;
use crate::tasks::rows::{RowMaker, report_flaw};

const TOO_FEW_COLUMNS: &str = "this record holds more than the first, which set the columns; \
    to keep it all, choose the columns puzzle and solution";

const NOT_A_GRID: &str = "this is a puzzle, but the first record is a solved grid, so the only column \
    is solution; add";

/// The columns of whole numbers that a row can leave empty.
pub const NUMBERS: [Field; 4] =
    [Field::Rating, Field::Guesses, Field::SolutionCount, Field::Family];

/// How the records of one file are changed.
#[derive(Clone)]
pub struct Changes {
    pub steps: Conversion,
    /// True if each record itself comes before its equivalents.
    pub keeps_original: bool,
    /// The deal that each copy must agree with, at the sizes where equivalent solutions lie in different splits.
    pub deal: Option<Deal>,
}

impl Changes {
    pub fn new(steps: &Conversion) -> Self {
        Self { steps: steps.clone(), keeps_original: false, deal: None }
    }

    /// How many rows each record becomes.
    pub fn copies(&self) -> u64 {
        self.steps.augment.map_or(1, |copies| copies.saturating_add(self.keeps_original.into()))
    }

    /// A size that the file of this many augmented records cannot be below. Without augmenting it is 0.
    pub fn least_size(&self, records: u64, encoder: &Encoder) -> u128 {
        let rows = u128::from(records) * u128::from(self.copies());
        self.steps.augment.map_or(0, |_| encoder.least_size_of_copies(rows))
    }
}

/// Totals that all workers add to.
#[derive(Default)]
pub struct Counts {
    pub written: AtomicU64,
    pub too_many_clues: AtomicU64,
    /// For each of [`NUMBERS`], whether some row has left it empty.
    pub lacks_number: [AtomicBool; NUMBERS.len()],
}

/// Writes the copies of one job.
pub struct Copier<'a> {
    changes: &'a Changes,
    encoder: &'a Encoder,
    expects_grids: bool,
    rows: RowMaker<'a>,
    /// Equivalent puzzles have the same grade and SE, so copies can usually take their original's.
    /// That fails if clues are added, and for steps and traces, which depend on where the cells lie.
    solves_each_copy: bool,
}

/// What becomes of a record's clues.
#[derive(Clone, Copy, PartialEq)]
enum ClueChange {
    Kept,
    Added,
    /// The record has more clues than were asked for, and keeps them.
    TooMany,
    /// No clue can be added, for this reason.
    Refused(&'static str),
}

impl<'a> Copier<'a> {
    pub fn new(changes: &'a Changes, outset: &'a Outset, cancel: &'a Cancel) -> Self {
        let encoder = &outset.encoder;
        let layout = encoder.layout();
        let moves_cells = changes.steps.augment.is_some() || changes.steps.canonical;
        Self {
            changes,
            encoder,
            expects_grids: outset.expects_grids,
            rows: RowMaker::new(layout, cancel),
            solves_each_copy: (changes.steps.clues.is_some() && layout.needs_uniqueness())
                || (moves_cells && layout.needs_reasoning()),
        }
    }

    pub fn write(
        mut self,
        job: &CopyJob,
        inputs: &InputNames,
        chunk: &mut Chunk,
        counts: &Counts,
    ) -> Result<()> {
        let layout = self.encoder.layout();
        let shows_solution = layout.shows(Field::Solution);
        let shows_completion = layout.shows_completion();
        let can_lack_solution = layout.can_lack_solution();
        let numbers = NUMBERS.into_iter().zip(&counts.lacks_number);
        let numbers = Vec::from_iter(numbers.filter(|&(field, _)| layout.shows(field)));
        let mut written = 0;
        for (kept_before, at) in (job.kept_before..).zip(job.records.clone()) {
            let index = job.group.indices[at];
            let record = job.group.records.get(at);
            let kept = match self
                .check_label(record, job.group.records.kept.get(at))
                .and_then(|()| self.rows.kept(&job.group.records, at))
            {
                Ok(kept) => kept,
                Err(error) => {
                    chunk.error = Some(error.in_file(&inputs.name_at(index)).into());
                    break;
                }
            };
            let mut original = match (&self.changes.steps.clues, &record.solution) {
                (Some(_), None) => self.rows.solved(index, record.puzzle)?,
                _ => self.rows.as_given(index, record)?,
            };
            let clues = self.clues_for(record, &original);
            if layout.format == Format::Line && !shows_solution {
                original.remark = Remark::Silent;
            }
            let is_left_out = original.solution.is_none() && !can_lack_solution;
            // A record with many copies spans several jobs. Only the first reports on it.
            if job.copies.start == 0 {
                let earlier_notes = chunk.notes.len();
                if clues == ClueChange::TooMany {
                    counts.too_many_clues.fetch_add(1, Relaxed);
                }
                if let (ClueChange::Refused(cause), false) = (clues, is_left_out) {
                    let text = format!("{cause}, so no clues are added");
                    chunk.note(NoteKind::NoCluesAdded, record.line, text);
                    chunk.faults += 1;
                } else if shows_completion
                    || (shows_solution && (record.has_no_solution_field() || is_left_out))
                {
                    report_flaw(layout, &original, record.line, chunk);
                }
                if job.fuller == Some(at) && !layout.holds(Field::Solution) {
                    chunk.note(NoteKind::TooFewColumns, record.line, TOO_FEW_COLUMNS);
                }
                if chunk.notes.len() > earlier_notes {
                    chunk.name_notes(&inputs.name_at(index));
                }
            }
            if is_left_out {
                continue;
            }
            (original.family, original.kept) = (record.family, kept);
            let dealt = self.dealt_board(record)?;
            for copy in job.copies.clone() {
                // Rows are large, so the last copy is made in place.
                let is_last = copy + 1 == job.copies.end;
                let row = if is_last { &mut original } else { &mut original.clone() };
                let position = kept_before.wrapping_mul(self.changes.copies()).wrapping_add(copy);
                self.change(
                    row,
                    copy,
                    dealt.as_ref(),
                    (clues == ClueChange::Added).then_some(position),
                )?;
                // A printed book numbers its puzzles without gaps or repeats.
                row.index = if layout.format == Format::Html { position } else { index };
                for (_, lacks) in
                    numbers.iter().filter(|it| matches!(row.value(it.0), Shown::Missing))
                {
                    lacks.store(true, Relaxed);
                }
                self.encoder.push(row, chunk);
                written += 1;
            }
        }
        counts.written.fetch_add(written, Relaxed);
        chunk.finished = job.finished;
        Ok(())
    }

    /// Refuses a record that would put something wrong under the name of a solution.
    fn check_label(&self, record: Record<BoardRef<'_>>, kept: &[u8]) -> Result<(), ReadError> {
        if self.expects_grids && !is_complete(record.puzzle.cells) {
            return Err(ReadError::at(
                record.line,
                format_args!("{NOT_A_GRID} {}", option_with("columns", "puzzle,solution")),
            ));
        }
        self.rows.check_given(record, kept)
    }

    /// The board that decided a record's split, if its copies must be kept there.
    fn dealt_board(&mut self, record: Record<BoardRef<'_>>) -> Result<Option<Board>> {
        if self.changes.deal.is_none() {
            return Ok(None);
        }
        let solution = Facts::new(&mut self.rows.engine, record).known_solution()?;
        Ok(solution.or_else(|| Some(record.puzzle.to_board())))
    }

    /// Turns the original into one copy. If it is to get clues, `position` is its place in the
    /// output.
    fn change(
        &mut self,
        row: &mut Row,
        copy: u64,
        dealt: Option<&Board>,
        position: Option<u64>,
    ) -> Result<()> {
        let Conversion { augment, clues, canonical, seed, .. } = &self.changes.steps;
        if augment.is_some()
            && let Some(copy) = copy.checked_sub(self.changes.keeps_original.into())
        {
            let index = row.index;
            let deal = self.changes.deal.as_ref().zip(dealt);
            let seed = deal
                .map_or(Ok(*seed), |(deal, board)| deal.seed_of_copy(board, *seed, index, copy))?;
            make_equivalent(&mut row.puzzle, row.solution.as_mut(), [seed, index, copy]);
        }
        if let (Some(clues), Some(solution), Some(position)) = (clues, &row.solution, position) {
            add_clues(row.puzzle.cells_mut(), solution.cells(), clues, *seed, position);
        }
        if *canonical {
            self.rows.engine.make_canonical(&mut row.puzzle, row.solution.as_mut());
        }
        if self.solves_each_copy {
            let solved = self.rows.solved(row.index, row.puzzle.view())?;
            let (solution, kept) = (row.solution.take(), row.kept.take());
            *row = Row { solution, kept, family: row.family, ..solved };
        }
        Ok(())
    }

    fn clues_for(&self, record: Record<BoardRef<'_>>, row: &Row) -> ClueChange {
        let Some(wanted) = &self.changes.steps.clues else { return ClueChange::Kept };
        match (record.solution, row.remark) {
            _ if count_clues(record.puzzle.cells) > *wanted.end() => ClueChange::TooMany,
            (Some(given), _) if record.puzzle.is_solved_by(given.cells) => ClueChange::Added,
            (Some(_), _) => ClueChange::Refused("the given solution is wrong"),
            (None, Remark::Silent) => ClueChange::Added,
            // Which solution the solver finds may change between releases, and so would the clues.
            (None, Remark::Multiple) => ClueChange::Refused("multiple solutions"),
            (None, Remark::None) => ClueChange::Refused("no solution"),
        }
    }
}
