//! A file of all solutions of each puzzle.
//!
//! A puzzle may have any number, so a job cannot be a puzzle. The search happens as jobs are
//! drawn, and a job is a few thousand solutions to encode.

use std::collections::VecDeque;
use std::io::Write;

use rayon::prelude::*;

use super::jobs::{Jobs, Numbered, puzzles_only};
use super::{Batch, Tally, Writer};
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::Cells;
use crate::classic::solve::Enumeration;
use crate::files::encode::{Encoder, Format, Layout, Remark, Row};
use crate::files::read::{Reader, Record};
use crate::tasks::job_size::COUNTS_PER_JOB;

const SOLUTIONS_PER_JOB: usize = 4_096;

impl<W: Write> Writer<'_, W> {
    /// Like [`Writer::write_solutions`], but lists up to `limit` solutions of each puzzle. In
    /// [`Format::Line`], an empty line separates the puzzles.
    pub fn write_all_solutions(self, input: impl Into<Reader>, limit: u64) -> Result<Tally> {
        let (encoder, meter) = (self.solutions_encoder()?, self.workers.meter(None));
        let pool = self.workers.pool()?;
        let mut batches =
            Jobs::new([Ok(puzzles_only(input))], COUNTS_PER_JOB, &meter, self.workers);
        let mut listings = VecDeque::new();
        let jobs = std::iter::from_fn(|| {
            if listings.is_empty() {
                match batches.next()? {
                    Ok(records) => {
                        listings = pool.install(|| Listing::start_all(records, encoder.layout()))
                    }
                    Err(error) => return Some(Err(error)),
                }
            }
            Some(Ok(pool.install(|| next_pages(&mut listings, limit))))
        });
        let tally =
            self.start(&encoder, &meter, None, None).rows(jobs, |pages, batch, cancel| {
                pages.iter().try_for_each(|page| page.push(&encoder, limit, batch, cancel))
            })?;
        Ok(Tally { passed_over: batches.passed_over(), ..tally })
    }
}

fn next_pages(listings: &mut VecDeque<Listing>, limit: u64) -> Vec<Page> {
    let (mut pages, mut size) = (vec![], 0);
    while size < SOLUTIONS_PER_JOB
        && let Some(listing) = listings.front_mut()
    {
        let page = listing.next_page(limit);
        if page.ending.is_some() {
            listings.pop_front();
        }
        size += page.solutions.len();
        pages.push(page);
    }
    pages
}

/// One puzzle's solutions, as far as they have been listed.
struct Listing {
    /// What its rows share, unless it has just one solution.
    row: Row,
    line: u64,
    enumeration: Enumeration,
    ready: VecDeque<Cells>,
    listed: u64,
}

/// Some solutions of one puzzle.
struct Page {
    /// What its rows share, unless it has just one solution.
    row: Row,
    line: u64,
    solutions: Vec<Cells>,
    is_first: bool,
    ending: Option<Ending>,
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    NoMore,
    AtLimit,
}

impl Listing {
    /// Seeks the first solutions of many puzzles side by side. Most have no others.
    fn start_all((first, records): Numbered, layout: &Layout) -> VecDeque<Self> {
        let start = |(at, record): (usize, Record)| {
            let mut enumeration = Enumeration::new(&record.puzzle.0);
            let ready = enumeration.wave_of_grids().into();
            let row = Row::flawed(first + at as u64, record.puzzle.0, None, layout);
            Self { row, line: record.line, enumeration, ready, listed: 0 }
        };
        records.into_par_iter().enumerate().map(start).collect()
    }

    fn next_page(&mut self, limit: u64) -> Page {
        let size = (limit - self.listed).min(self.ready.len().min(SOLUTIONS_PER_JOB) as u64);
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
        Page { row: self.row, line: self.line, solutions, is_first, ending }
    }
}

impl Page {
    fn push(
        &self,
        encoder: &Encoder,
        limit: u64,
        batch: &mut Batch,
        cancel: &Cancel,
    ) -> Result<()> {
        let (layout, line, Row { index, puzzle, .. }) = (encoder.layout(), self.line, self.row);
        if self.is_first && index > 0 && layout.format == Format::Line {
            encoder.push_line("", &mut batch.chunk);
        }
        let is_whole = self.is_first && self.ending == Some(Ending::NoMore);
        let row = match self.solutions[..] {
            [only] if is_whole => Row::judged(index, puzzle, only, layout, cancel)?,
            _ => Row { remark: Remark::Silent, ..self.row },
        };
        for &solution in &self.solutions {
            encoder.push(&Row { solution: Some(solution), ..row }, &mut batch.chunk);
        }
        if is_whole && self.solutions.is_empty() {
            batch.push_remarked(encoder, &Row { remark: Remark::None, ..row }, line);
        }
        if self.ending == Some(Ending::AtLimit) {
            batch.notes.push((line, format!("{limit}+ solutions; raise the limit to list more")));
        }
        batch.finished += u64::from(self.ending.is_some());
        Ok(())
    }
}
