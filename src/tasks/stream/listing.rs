//! Listing all solutions of each puzzle.
//!
//! A puzzle may have any number of solutions, so one puzzle cannot be one job. Instead, the search
//! runs while the jobs are being made, and a job is a few thousand solutions to encode.

use std::collections::VecDeque;
use std::iter;

use rayon::prelude::*;

use super::solutions_encoder;
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::Board;
use crate::files::encode::{Chunk, Encoder, Format, Layout, NoteKind, Remark, Row};
use crate::files::read::Reader;
use crate::files::write::{Tally, Writer};
use crate::tasks::engine::SolutionSearch;
use crate::tasks::inputs::{InputJob, InputJobs, puzzles_for};
use crate::tasks::job_size::{self, LISTED_SOLUTIONS};
use crate::tasks::rows::{RowMaker, push_and_report};

/// Like [`solve`](super::solve), but lists up to `limit` solutions of each puzzle. In
/// [`Format::Line`], an empty line separates the puzzles.
pub fn list_solutions(input: impl Into<Reader>, limit: u64, writer: Writer<'_>) -> Result<Tally> {
    let meter = writer.workers.meter(None);
    let pool = writer.workers.pool()?;
    let input = puzzles_for(input, &writer.layout).keep_going(false);
    let file = input.name().to_owned();
    writer.target.protect(&input)?;
    let mut puzzles = InputJobs::new([Ok(input)], job_size::COUNTS, &meter, writer.workers);
    let encoder = puzzles.encoder(&writer.layout, &solutions_encoder)?;
    let layout = encoder.layout();
    let cancel = writer.workers.cancel_signal();
    let size = layout.size.scale_count(LISTED_SOLUTIONS);
    let mut listings = VecDeque::new();
    let jobs = iter::from_fn(|| {
        if listings.is_empty() {
            let start = |job| pool.install(|| SolutionList::start_all(&job, layout, &cancel));
            listings = match puzzles.next()?.and_then(start) {
                Ok(started) => started,
                Err(error) => return Some(Err(error)),
            };
        }
        Some(pool.install(|| next_job(&mut listings, limit, size, &cancel)))
    });
    let tally = writer.write_rows(&encoder, &meter, jobs, |portions, chunk, cancel| {
        let rows = RowMaker::new(layout, cancel);
        portions.into_iter().try_for_each(|portion| portion.push(&encoder, &rows, limit, chunk))?;
        chunk.name_notes(&file);
        Ok(())
    })?;
    Ok(Tally { passed_over: puzzles.passed_over(), ..tally })
}

/// Takes about `size` solutions from the first listings, and removes those that are finished.
fn next_job(
    listings: &mut VecDeque<SolutionList>,
    limit: u64,
    size: usize,
    cancel: &Cancel,
) -> Result<Vec<Portion>> {
    let mut portions = vec![];
    let mut taken = 0;
    while taken < size
        && let Some(listing) = listings.front_mut()
    {
        let portion = listing.next_portion(limit, size, cancel)?;
        if portion.ending.is_some() {
            listings.pop_front();
        }
        taken += portion.solutions.len();
        portions.push(portion);
    }
    Ok(portions)
}

/// The search for one puzzle's solutions.
struct SolutionList {
    /// The row to show each solution in, if the puzzle turns out to have several or none.
    row: Row,
    line: u64,
    search: SolutionSearch,
    /// Solutions that are found, but not yet listed.
    ready: VecDeque<Board>,
    listed: u64,
}

/// Some consecutive solutions of one puzzle.
struct Portion {
    /// As in its [`SolutionList`].
    row: Row,
    line: u64,
    solutions: Vec<Board>,
    is_first: bool,
    /// Why no portion follows, if none does.
    ending: Option<Ending>,
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    NoMore,
    AtLimit,
}

impl SolutionList {
    /// Finds the first solutions of many puzzles in parallel. Most puzzles have no others.
    fn start_all(job: &InputJob, layout: &Layout, cancel: &Cancel) -> Result<VecDeque<Self>> {
        let start = |at: usize| {
            let record = job.records.get(at);
            let rows = RowMaker::new(layout, cancel);
            let mut search = rows.engine.search(record.puzzle);
            let ready = search.next_few(cancel)?.into();
            let mut row = rows.flawed(job.first + at as u64, record.puzzle.to_board(), None)?;
            row.kept = rows.kept(&job.records, at).map_err(|error| error.in_file(&job.file))?;
            Ok(Self { row, line: record.line, search, ready, listed: 0 })
        };
        (0..job.records.len()).into_par_iter().map(start).collect()
    }

    fn next_portion(&mut self, limit: u64, most: usize, cancel: &Cancel) -> Result<Portion> {
        let size = (limit - self.listed).min(self.ready.len().min(most) as u64);
        let solutions = self.ready.drain(..size as usize).collect();
        let is_first = self.listed == 0;
        self.listed += size;
        if self.ready.is_empty() {
            self.ready = self.search.next_few(cancel)?.into();
        }
        let ending = match self.ready.is_empty() {
            true => Some(Ending::NoMore),
            false => (self.listed == limit).then_some(Ending::AtLimit),
        };
        Ok(Portion { row: self.row.clone(), line: self.line, solutions, is_first, ending })
    }
}

impl Portion {
    fn push(
        self,
        encoder: &Encoder,
        rows: &RowMaker<'_>,
        limit: u64,
        chunk: &mut Chunk,
    ) -> Result<()> {
        let mut row = self.row;
        if self.is_first && row.index > 0 && encoder.layout().format == Format::Line {
            encoder.push_line("", chunk);
        }
        let has_all = self.is_first && self.ending == Some(Ending::NoMore);
        match &self.solutions[..] {
            [] if has_all => push_and_report(encoder, &row, self.line, chunk),
            [only] if has_all => {
                let unique = rows.unique(row.index, row.puzzle, only.clone())?;
                encoder.push(&Row { kept: row.kept, ..unique }, chunk)
            }
            _ => {
                row.remark = Remark::Silent;
                chunk.multiple += u64::from(self.is_first);
                for solution in self.solutions {
                    row.solution = Some(solution);
                    encoder.push(&row, chunk);
                }
            }
        }
        if self.ending == Some(Ending::AtLimit) {
            let text = format!("{limit}+ solutions; raise the limit to list more");
            chunk.note(NoteKind::LimitReached, self.line, text);
        }
        chunk.finished += u64::from(self.ending.is_some());
        Ok(())
    }
}
