//! `sudoku solve FILE` and `sudoku -s FILE`.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use sudoku_gen::internal::{
    Cells, Enumeration, Field, Layout, Record, Row, Search, Workers, count_solutions,
};
use sudoku_gen::{Error, Format, Solved};

use super::answers::{Answerer, Answers};
use crate::Outcome;
use crate::args::{FileArgs, OutputArgs, SolveArgs};
use crate::output::extension_of;

const DEFAULT_LIMIT: u64 = 1_000_000;

/// Puzzles in a job: about a millisecond of easy ones.
const BATCH: usize = 1_024;

/// Puzzles whose first solutions are sought side by side, when all are wanted.
const SMALL_BATCH: usize = 64;

pub fn classic(file: &Path, mut args: OutputArgs) -> Result<Outcome> {
    let layout = layout(&args, Format::Text)?;
    args.output.get_or_insert_with(|| format!("sudoku.{}", extension_of(layout.format)).into());
    let answerer = Answerer::new(file, "puzzles", &args, layout)?;
    one_each(&answerer).map(|outcome| answerer.finish(outcome))
}

pub fn run(args: &SolveArgs) -> Result<Outcome> {
    let FileArgs { file, output } = &args.input;
    let layout = layout(output, Format::Line)?;
    ensure!(
        !args.count || layout.format == Format::Line,
        "--count writes plain lines, not {}",
        layout.format
    );
    let answerer = Answerer::new(file, "puzzles", output, layout)?;
    let limit = args.limit.unwrap_or(DEFAULT_LIMIT);
    let outcome = match args {
        SolveArgs { count: true, .. } => count(&answerer, limit),
        SolveArgs { all: true, .. } => all(&answerer, limit),
        _ => one_each(&answerer),
    };
    outcome.map(|outcome| answerer.finish(outcome))
}

fn layout(args: &OutputArgs, plain: Format) -> Result<Layout> {
    let mut layout = args.layout(plain, plain, &[Field::Solution])?;
    if layout.is_table() {
        layout.columns = [Field::Puzzle, Field::Solution, Field::Remark].map(Into::into).into();
    }
    Ok(layout)
}

/// Solutions and remarks, before they are encoded.
#[derive(Default)]
struct Listing {
    rows: Vec<Row>,
    notes: Vec<(u64, String)>,
    answered: u64,
    has_faults: bool,
}

impl Listing {
    fn push(
        &mut self,
        layout: &Layout,
        record: &Record,
        solution: Option<Cells>,
        remark: &'static str,
    ) {
        let has_place = layout.is_table() || layout.format == Format::Line;
        if has_place || solution.is_some() {
            self.rows.push(Row { remark, ..Row::new(record.cells, solution) });
        }
        if !has_place && !remark.is_empty() {
            let note = if solution.is_some() {
                "multiple solutions; one is written"
            } else {
                "none: no solution, so it is left out"
            };
            self.notes.push((record.line, note.into()));
        }
        self.has_faults |= solution.is_none();
    }

    fn encode(self, answerer: &Answerer<'_>, answers: &mut Answers) -> Result<(), Error> {
        (answers.notes, answers.answered, answers.has_faults) =
            (self.notes, self.answered, self.has_faults);
        answerer.encoder.encode(self.rows.iter().copied(), &mut answers.chunk)
    }
}

fn one_each(answerer: &Answerer<'_>) -> Result<Outcome> {
    let (name, batches) = answerer.read(BATCH)?;
    answerer.run(&name, batches, |records, answers, _| {
        let mut search = Search::default();
        let mut listing = Listing { answered: records.len() as u64, ..Listing::default() };
        listing.rows.reserve(records.len());
        for record in &records {
            let (solution, remark) = match search.solve(&record.cells) {
                Solved::Unique(grid) => (Some(*grid.cells()), ""),
                Solved::Multiple(grid) => (Some(*grid.cells()), "multiple"),
                Solved::None => (None, "none"),
            };
            listing.push(answerer.encoder.layout(), record, solution, remark);
        }
        listing.encode(answerer, answers)
    })
}

fn count(answerer: &Answerer<'_>, limit: u64) -> Result<Outcome> {
    let (name, batches) = answerer.read(SMALL_BATCH)?;
    answerer.run(&name, batches, |records, answers, cancel| {
        answers.answered = records.len() as u64;
        let text = &mut answers.chunk.bytes;
        text.clear();
        for record in records.iter().take_while(|_| !cancel.is_set()) {
            let count = count_solutions(&record.cells, limit, || cancel.is_set());
            match count {
                Some(count) => write!(text, "{count}")?,
                None => write!(text, "{limit}+")?,
            }
            text.extend(answerer.encoder.layout().line_end());
            answers.has_faults |= count == Some(0);
        }
        Ok(())
    })
}

/// A puzzle's solutions have no bound in size, so here a job is a few of them to encode, and
/// the search happens as jobs are drawn.
fn all(answerer: &Answerer<'_>, limit: u64) -> Result<Outcome> {
    let (name, mut batches) = answerer.read(SMALL_BATCH)?;
    let (workers, layout) = (&answerer.workers, answerer.encoder.layout());
    let mut started = Vec::<Solutions>::new().into_iter().peekable();
    let mut is_first = true;
    let jobs = std::iter::from_fn(|| {
        if started.peek().is_none() {
            let start = |records: Vec<_>| {
                workers.install(|| records.into_par_iter().map(Solutions::new).collect::<Vec<_>>())
            };
            match batches.next()?.map(start) {
                Ok(puzzles) => started = puzzles.into_iter().peekable(),
                Err(error) => return Some(Err(error)),
            }
        }
        let mut listing = Listing::default();
        while listing.rows.len() < 4 * BATCH
            && let Some(solutions) = started.peek_mut()
        {
            if solutions.listed == 0
                && !std::mem::take(&mut is_first)
                && layout.format == Format::Line
            {
                // An empty line parts the puzzles.
                listing.rows.push(Row::new([0; 81], None));
            }
            if !solutions.list_next(workers, layout, limit, &mut listing) {
                started.next();
                listing.answered += 1;
            }
        }
        Some(Ok(listing))
    });
    answerer.run(&name, jobs, |listing, answers, _| listing.encode(answerer, answers))
}

/// One puzzle's solutions, as far as they have been listed.
struct Solutions {
    record: Record,
    enumeration: Enumeration,
    ready: std::vec::IntoIter<Cells>,
    listed: u64,
}

impl Solutions {
    fn new(record: Record) -> Self {
        let mut enumeration = Enumeration::new(&record.cells);
        let ready = enumeration.wave(|board| board.cells()).unwrap_or_default().into_iter();
        Self { record, enumeration, ready, listed: 0 }
    }

    /// Lists one more solution, or else closes the list and returns false.
    fn list_next(
        &mut self,
        workers: &Workers,
        layout: &Layout,
        limit: u64,
        listing: &mut Listing,
    ) -> bool {
        while self.ready.len() == 0 && !self.enumeration.is_done() {
            let wave = workers.install(|| self.enumeration.wave(|board| board.cells()));
            self.ready = wave.unwrap_or_default().into_iter();
        }
        match self.ready.next() {
            None if self.listed == 0 => listing.push(layout, &self.record, None, "none"),
            None => {}
            Some(_) if self.listed == limit => {
                listing.notes.push((
                    self.record.line,
                    format!("{limit}+ solutions; raise --limit to list more"),
                ));
            }
            solution => {
                listing.push(layout, &self.record, solution, "");
                self.listed += 1;
                return true;
            }
        }
        false
    }
}
