//! What a worker makes of each record of a conversion.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::Changes;
use super::clues::add_clues;
use super::converter::Start;
use super::jobs::CopyJob;
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::{Board, count_clues, is_complete, solves};
use crate::classic::symmetry::{Arrangement, Minlex, random_arrangement};
use crate::files::encode::{Chunk, Encoder, Field, Format, NoteKind, Remark, Row, Shown};
use crate::files::read::{ParseError, Record};
use crate::tasks::facts::Examiner;
use crate::tasks::rows::{RowMaker, report_flaw};

const TOO_FEW_COLUMNS: &str = "this record holds more than the first, which set the columns; \
    to keep it all, choose the columns puzzle and solution";

const NOT_A_GRID: &str = "this is a puzzle, but the first record is a solved grid, so the only column \
    is solution; add --columns puzzle,solution";

/// The columns of whole numbers that a row can leave empty.
pub const NUMBERS: [Field; 3] = [Field::Rating, Field::SolutionCount, Field::Family];

/// Totals that all workers add to.
#[derive(Default)]
pub struct Counts {
    pub written: AtomicU64,
    pub too_many_clues: AtomicU64,
    /// For each of [`NUMBERS`].
    pub lacks_number: [AtomicBool; NUMBERS.len()],
}

/// Writes the copies of one job.
pub struct Copier<'a> {
    changes: &'a Changes,
    encoder: &'a Encoder,
    expects_grids: bool,
    rows: RowMaker<'a>,
    minlex: Minlex,
    /// Equivalent puzzles have the same grade and SE, so copies can usually take their original's.
    /// That fails if clues are added, and for the order of filling and a completion, which move
    /// with the cells.
    solves_each_copy: bool,
}

/// What becomes of a record's clues.
#[derive(Clone, Copy, PartialEq)]
enum Clues {
    Kept,
    Added,
    /// It has more than were asked for, and keeps them.
    TooMany,
    /// None can be added, for this reason.
    Refused(&'static str),
}

impl<'a> Copier<'a> {
    pub fn new(changes: &'a Changes, start: &'a Start, cancel: &'a Cancel) -> Self {
        let encoder = &start.encoder;
        let layout = encoder.layout();
        let moves_cells = changes.augment.is_some() || changes.is_canonical;
        Self {
            changes,
            encoder,
            expects_grids: start.expects_grids,
            rows: RowMaker::new(layout, cancel),
            minlex: Minlex::default(),
            solves_each_copy: (changes.clues.is_some() && layout.needs_uniqueness())
                || (moves_cells && layout.shows_moves()),
        }
    }

    pub fn write(mut self, job: &CopyJob, chunk: &mut Chunk, counts: &Counts) -> Result<()> {
        let layout = self.encoder.layout();
        let shows_solution = layout.shows(Field::Solution);
        let shows_completion = layout.shows(Field::Completion);
        let can_lack_solution = layout.can_lack_solution();
        let numbers = NUMBERS.into_iter().zip(&counts.lacks_number);
        let numbers = Vec::from_iter(numbers.filter(|&(field, _)| layout.shows(field)));
        let mut written = 0;
        for (kept_before, at) in (job.kept_before..).zip(job.records.clone()) {
            let index = job.group.indices[at];
            let record = job.group.records.get(at);
            if let Err(error) = self.check_label(record) {
                chunk.error = Some(error.in_file(job.group.file_of(at)).into());
                break;
            }
            let mut original = match (&self.changes.clues, &record.solution) {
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
                if clues == Clues::TooMany {
                    counts.too_many_clues.fetch_add(1, Relaxed);
                }
                if let (Clues::Refused(cause), false) = (clues, is_left_out) {
                    let text = format!("{cause}, so no clues are added");
                    chunk.note(NoteKind::NoCluesAdded, record.line, text);
                    chunk.faults += 1;
                } else if shows_completion
                    || (shows_solution && (record.has_no_solution_field() || is_left_out))
                {
                    report_flaw(layout, &original, record.line, chunk);
                }
                if job.fuller == Some(at) {
                    chunk.note(NoteKind::TooFewColumns, record.line, TOO_FEW_COLUMNS);
                }
                for note in &mut chunk.notes[earlier_notes..] {
                    note.text = format!("{}:{}: {}", job.group.file_of(at), note.line, note.text);
                }
            }
            if is_left_out {
                continue;
            }
            original.family = record.family;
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
                    (clues == Clues::Added).then_some(position),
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
    fn check_label(&self, record: Record<&[u8]>) -> Result<(), ParseError> {
        if self.expects_grids && !is_complete(record.puzzle) {
            return Err(ParseError::at(record.line, NOT_A_GRID));
        }
        self.rows.check_given(record)
    }

    /// The board that decided a record's split, if its copies must be kept there.
    fn dealt_board(&self, record: Record<&[u8]>) -> Result<Option<Board>> {
        if self.changes.deal.is_none() {
            return Ok(None);
        }
        let size = self.encoder.layout().size;
        let solution =
            Examiner::new(size, self.rows.engine.cancel).facts(record).known_solution()?;
        Ok(solution.or_else(|| Some(Board::of(size, record.puzzle))))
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
        if let Some((_, seed)) = self.changes.augment
            && let Some(copy) = copy.checked_sub(self.changes.keeps_original.into())
        {
            let index = row.index;
            let deal = self.changes.deal.as_ref().zip(dealt);
            let seed =
                deal.map_or(seed, |(deal, board)| deal.seed_of_copy(board, seed, index, copy));
            match row.puzzle.classic() {
                // One draw serves both boards.
                Some(_) => rearrange(row, &random_arrangement(seed, index, copy)),
                None => {
                    boards_of(row).for_each(|board| *board = board.equivalent(seed, index, copy))
                }
            }
        }
        if let (Some(clues), Some(solution), Some(position)) =
            (&self.changes.clues, &row.solution, position)
        {
            add_clues(row.puzzle.cells_mut(), solution.cells(), clues, position);
        }
        if let Some(cells) = row.puzzle.classic().filter(|_| self.changes.is_canonical) {
            let arrangement = self.minlex.arrangement(cells);
            rearrange(row, &arrangement);
        }
        if self.solves_each_copy {
            let solved = self.rows.solved(row.index, row.puzzle.cells())?;
            *row = Row { solution: row.solution.take(), family: row.family, ..solved };
        }
        Ok(())
    }

    fn clues_for(&self, record: Record<&[u8]>, row: &Row) -> Clues {
        let Some((wanted, _)) = &self.changes.clues else { return Clues::Kept };
        match (record.solution, row.remark) {
            _ if count_clues(record.puzzle) > *wanted.end() => Clues::TooMany,
            (Some(given), _) if solves(row.puzzle.size(), given, record.puzzle) => Clues::Added,
            (Some(_), _) => Clues::Refused("the given solution is wrong"),
            (None, Remark::Silent) => Clues::Added,
            // Which solution the solver finds may change between releases, and so would the clues.
            (None, Remark::Multiple) => Clues::Refused("multiple solutions"),
            (None, Remark::None) => Clues::Refused("no solution"),
        }
    }
}

fn boards_of(row: &mut Row) -> impl Iterator<Item = &mut Board> {
    [&mut row.puzzle].into_iter().chain(&mut row.solution)
}

/// The row must be 9 x 9.
fn rearrange(row: &mut Row, arrangement: &Arrangement) {
    for board in boards_of(row) {
        if let Some(cells) = board.classic() {
            *board = Board::of_classic(arrangement.apply(cells));
        }
    }
}
