//! The records of a source of rows. The first board settles the size, and the workers parse the rest.

use std::cell::LazyCell;
use std::collections::VecDeque;
use std::sync::Arc;

use super::boards::spelling_of;
use super::keep::places_of_bare_boards;
use super::pick::{Picker, box_in};
use super::source::{RowSource, Rows};
use super::value::InputRow;
use crate::files::read::error::{Parsed, ReadError};
use crate::files::read::names::{BOX_COLUMN, Role};
use crate::files::read::options::Options;
use crate::files::read::record::Records;
use crate::files::read::source::Source;
use crate::files::read::spelling::Spelling;

/// The first board must lie within this many rows.
const SAMPLE: usize = 256;

/// Fewer rows than this are not worth a trip to a worker.
const FEWEST_FOR_A_WORKER: usize = 64;

pub struct RowRecords {
    source: Box<dyn RowSource>,
    picker: Arc<Picker>,
    options: Options,
    /// For each chunk that has been read, a function that parses it or waits for the worker that parses it.
    ahead: VecDeque<Box<dyn FnOnce() -> Parsed<Batch> + Send>>,
}

#[derive(Default)]
struct Batch {
    records: Records,
    /// The columns that have values, and that the records do not take.
    others: Vec<String>,
    /// What ended the batch early.
    error: Option<ReadError>,
}

impl RowRecords {
    /// Reads no further than the first board, since the sender of a pipe may be waiting for an answer.
    pub fn new(mut source: Box<dyn RowSource>, options: Options) -> Parsed<Self> {
        let (mut sample, mut picker, spellings) = (vec![], None, options.spellings());
        while picker.is_none() && sample.len() < SAMPLE {
            let Some(mut rows) = source.next_rows(1)? else { break };
            rows(&mut |row| {
                picker = row
                    .ok()
                    .map(|row| picker_for(&row, &spellings, &options))
                    .transpose()?
                    .flatten();
                Ok(())
            })?;
            sample.push(rows);
        }
        let picker = picker.unwrap_or_else(|| Picker::new(options.spelling(), &options)).into();
        let mut records = Self { source, picker, options, ahead: VecDeque::new() };
        sample.into_iter().for_each(|rows| records.enqueue(rows, 1));
        Ok(records)
    }

    fn enqueue(&mut self, mut rows: Rows, count: usize) {
        let Options { keeps_going, ref other_columns, ref workers, .. } = self.options;
        let (picker, is_watched) = (self.picker.clone(), other_columns.is_some());
        let header = self.source.header();
        let parse = move || {
            let mut records = Records::with_capacity(picker.spelling.size, count);
            records.kept.header = header;
            let mut batch = Batch { records, ..Batch::default() };
            let outcome = rows(&mut |row| {
                let added = row.and_then(|row| batch.add(&row, &picker, is_watched));
                match added {
                    Err(error) if error.is_of_row && keeps_going => batch.records.set_aside(error),
                    added => added?,
                }
                Ok(())
            });
            Batch { error: outcome.err(), ..batch }
        };
        self.ahead.push_back(match workers.as_ref().filter(|_| count >= FEWEST_FOR_A_WORKER) {
            Some(workers) => {
                let wait = workers.spawn(parse);
                Box::new(|| wait().map_err(ReadError::of_file))
            }
            None => Box::new(move || Ok(parse())),
        });
    }
}

/// The picker that suits a row, or `None` if the row has no board at any of these spellings.
fn picker_for(
    row: &InputRow<'_>,
    spellings: &[Spelling],
    options: &Options,
) -> Parsed<Option<Picker>> {
    let sized = row.fields.iter().filter_map(|(name, value)| {
        Some((options.expects_boards_in(name), spelling_of(value, spellings)?.size))
    });
    // An id may pass for a small board, so a named board counts first, and then the largest.
    let of_boards =
        sized.max_by_key(|(is_named, size)| (*is_named, size.side())).map(|(_, size)| size);
    let of_cages = || row.size_of_cages().map(|least| options.given_size.unwrap_or(least));
    let Some(size) = of_boards.or_else(of_cages) else { return Ok(None) };
    let stated =
        row.fields.iter().find(|(name, _)| name == BOX_COLUMN).and_then(|it| box_in(&it.1));
    let stated = stated.filter(|stated| stated.side() == size.side());
    let size = stated.map_or(Ok(size), |stated| options.agree_with(stated))?;
    let mut picker = Picker::new(Spelling::new(size, options.symbols), options);
    picker.remember(row);
    Ok(Some(picker))
}

impl Batch {
    #[inline]
    fn add(&mut self, row: &InputRow<'_>, picker: &Picker, is_watched: bool) -> Parsed {
        if row.is_empty() {
            return Ok(());
        }
        let places = match picker.add_if_plain(row, &mut self.records) {
            // The usual row has nothing but its boards.
            Some(places)
                if places.iter().flatten().count() == row.fields.len()
                    && picker.options.keeps.skips_bare_boards() =>
            {
                return Ok(());
            }
            Some(places) => places,
            None => {
                let (record, mut places) = picker.record(row).map_err(ReadError::of_row)?;
                if record.lacks_solution {
                    places[1] = picker.named(row, Role::Solution)?;
                }
                self.records.push(record);
                places
            }
        };
        let (keeping, spelling) = (&picker.options.keeps, &picker.spelling);
        let boards = LazyCell::new(|| places_of_bare_boards(row, places, spelling));
        let has_kept = row.has_any_of(keeping, || *boards);
        if has_kept {
            let keep = |out: &mut _| row.keep(&picker.options, *boards, places[1], out);
            self.records.kept.set(self.records.len() - 1, keep);
        }
        for (at, (name, value)) in row.fields.iter().enumerate().filter(|_| is_watched) {
            let is_kept = places.contains(&Some(at))
                || has_kept && keeping.includes(name)
                || name == BOX_COLUMN
                || value.is_empty();
            if !is_kept && !self.others.iter().any(|known| known == name) {
                self.others.push(name.to_string());
            }
        }
        Ok(())
    }
}

impl Source for RowRecords {
    fn read(&mut self, out: &mut Records, wanted: usize) -> Parsed<bool> {
        let depth = self.options.workers.as_ref().map_or(1, |workers| workers.threads() + 1);
        while self.ahead.is_empty() || self.ahead.len() < depth && !self.source.would_wait() {
            match self.source.next_rows(wanted) {
                Ok(Some(rows)) => self.enqueue(rows, wanted),
                Ok(None) => break,
                Err(error) => self.ahead.push_back(Box::new(|| Err(error))),
            }
        }
        let Some(batch) = self.ahead.pop_front().map(|parse| parse()).transpose()? else {
            return Ok(false);
        };
        out.append(batch.records);
        batch.others.iter().for_each(|name| self.options.pass_over(name));
        batch.error.map_or(Ok(true), Err)
    }

    fn expected(&self) -> Option<u64> {
        self.source.expected()
    }

    fn should_pause(&self) -> bool {
        true
    }
}
