//! Listing all solutions of each puzzle.
//!
//! A puzzle may have any number of solutions, so one puzzle cannot be one job. Instead, the search
//! runs while the jobs are being made, and a job is a few thousand solutions to encode.

use std::collections::VecDeque;
use std::io::Write;
use std::iter;

use rayon::prelude::*;

use super::solutions_encoder;
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::Cells;
use crate::classic::solve::Enumeration;
use crate::files::encode::{Chunk, Encoder, Format, Layout, NoteKind, Remark, Row};
use crate::files::read::{Reader, Record};
use crate::files::write::{Tally, Writer};
use crate::tasks::inputs::{InputJob, InputJobs, puzzles_only};
use crate::tasks::job_size::{self, LISTED_SOLUTIONS};
use crate::tasks::rows::{flawed_row, push_and_report, unique_row};

impl<W: Write> Writer<'_, W> {
    /// Like [`Writer::write_solutions`], but lists up to `limit` solutions of each puzzle. In
    /// [`Format::Line`], an empty line separates the puzzles.
    pub fn write_all_solutions(self, input: impl Into<Reader>, limit: u64) -> Result<Tally> {
        let encoder = solutions_encoder(&self.layout)?;
        let meter = self.workers.meter(None);
        let pool = self.workers.pool()?;
        let input = [Ok(puzzles_only(input))];
        let mut puzzles = InputJobs::new(input, job_size::COUNTS, &meter, self.workers);
        let mut listings = VecDeque::new();
        let jobs = iter::from_fn(|| {
            if listings.is_empty() {
                listings = match puzzles.next()? {
                    Ok(job) => pool.install(|| Listing::start_all(job, encoder.layout())),
                    Err(error) => return Some(Err(error)),
                };
            }
            Some(Ok(pool.install(|| next_job(&mut listings, limit))))
        });
        let tally = self.write_rows(&encoder, &meter, jobs, |portions, chunk, cancel| {
            portions.iter().try_for_each(|portion| portion.push(&encoder, limit, chunk, cancel))
        })?;
        Ok(Tally { passed_over: puzzles.passed_over(), ..tally })
    }
}

/// Takes solutions from the first listings, and removes those that are finished.
fn next_job(listings: &mut VecDeque<Listing>, limit: u64) -> Vec<Portion> {
    let mut portions = vec![];
    let mut size = 0;
    while size < LISTED_SOLUTIONS
        && let Some(listing) = listings.front_mut()
    {
        let portion = listing.next_portion(limit);
        if portion.ending.is_some() {
            listings.pop_front();
        }
        size += portion.solutions.len();
        portions.push(portion);
    }
    portions
}

/// The search for one puzzle's solutions.
struct Listing {
    /// The row to show each solution in, if the puzzle turns out to have several or none.
    row: Row,
    line: u64,
    enumeration: Enumeration,
    /// Solutions that are found, but not yet listed.
    ready: VecDeque<Cells>,
    listed: u64,
}

/// Some consecutive solutions of one puzzle.
struct Portion {
    /// As in its [`Listing`].
    row: Row,
    line: u64,
    solutions: Vec<Cells>,
    is_first: bool,
    /// Why no portion follows, if none does.
    ending: Option<Ending>,
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    NoMore,
    AtLimit,
}

impl Listing {
    /// Finds the first solutions of many puzzles in parallel. Most puzzles have no others.
    fn start_all(job: InputJob, layout: &Layout) -> VecDeque<Self> {
        let start = |(at, record): (usize, Record)| {
            let mut enumeration = Enumeration::new(&record.puzzle.0);
            let ready = enumeration.wave_of_grids().into();
            let row = flawed_row(job.first + at as u64, record.puzzle.0, None, layout);
            Self { row, line: record.line, enumeration, ready, listed: 0 }
        };
        job.records.into_par_iter().enumerate().map(start).collect()
    }

    fn next_portion(&mut self, limit: u64) -> Portion {
        let size = (limit - self.listed).min(self.ready.len().min(LISTED_SOLUTIONS) as u64);
        let solutions = self.ready.drain(..size as usize).collect();
        let is_first = self.listed == 0;
        self.listed += size;
        while self.ready.is_empty() && !self.enumeration.is_done() {
            self.ready = self.enumeration.wave_of_grids().into();
        }
        let ending = match self.ready.is_empty() {
            true => Some(Ending::NoMore),
            false => (self.listed == limit).then_some(Ending::AtLimit),
        };
        Portion { row: self.row.clone(), line: self.line, solutions, is_first, ending }
    }
}

impl Portion {
    fn push(
        &self,
        encoder: &Encoder,
        limit: u64,
        chunk: &mut Chunk,
        cancel: &Cancel,
    ) -> Result<()> {
        let layout = encoder.layout();
        let Row { index, puzzle, .. } = self.row;
        if self.is_first && index > 0 && layout.format == Format::Line {
            encoder.push_line("", chunk);
        }
        let has_all = self.is_first && self.ending == Some(Ending::NoMore);
        match self.solutions[..] {
            [] if has_all => push_and_report(encoder, &self.row, self.line, chunk),
            [only] if has_all => {
                encoder.push(&unique_row(index, puzzle, only, layout, cancel)?, chunk);
            }
            ref solutions => {
                let mut row = Row { remark: Remark::Silent, ..self.row.clone() };
                for &solution in solutions {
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
