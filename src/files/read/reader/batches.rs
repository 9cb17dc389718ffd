//! Taking a reader's records from its source, a batch at a time.

use super::{Reader, State};
use crate::files::read::doubts::Doubts;
use crate::files::read::error::{Parsed, ReadError};
use crate::files::read::open::{Opened, open};
use crate::files::read::record::Records;
use crate::files::read::rows::RowRecords;
use crate::files::read::source::Source;
use crate::files::read::text::Loose;
use crate::files::read::unwrap::Input;

/// Until a record has been read, this many bad rows are taken to mean that the form is mistaken.
const MOST_BAD_ROWS_AT_START: usize = 256;

/// A doubt about the box or the symbols stands if this many further records support it.
const RECORDS_FOR_A_DOUBT: usize = 256;

impl Reader {
    /// About how many records the file has, judged by what has been read.
    pub(crate) fn expected(&self) -> Option<u64> {
        match &self.state {
            State::Reading(source) => source.expected(),
            _ => None,
        }
    }

    /// The next records. Batches start small, so that a short file is still shared between
    /// workers, and grow to about `largest`. They end early rather than wait for a pipe.
    pub(crate) fn next_batch(&mut self, largest: usize) -> Option<Result<Records, ReadError>> {
        let wanted = self.batch_size.min(self.size.scale_count(largest));
        self.batch_size = wanted + wanted.div_ceil(4);
        let mut records = Records::with_capacity(self.size, wanted);
        for row in self.ready.by_ref().take(wanted) {
            match row {
                Ok(record) => records.push(record),
                Err(error) => records.set_aside(error),
            }
        }
        let outcome =
            self.fill(&mut records, wanted).and_then(|()| self.check_doubts(&mut records));
        let outcome =
            outcome.and_then(|()| self.options.variant.map_or(Ok(()), |it| records.declare(it)));
        records.unreadable.iter_mut().for_each(|(_, error)| error.file.clone_from(&self.name));
        match outcome {
            Ok(()) => (records.rows() > 0).then_some(Ok(records)),
            Err(error) => {
                self.state = State::Ended;
                Some(Err(error.in_file(&self.name)))
            }
        }
    }

    /// While the boards support a doubt, it reads on to make sure.
    fn check_doubts(&mut self, records: &mut Records) -> Parsed {
        let enough = records.len() + RECORDS_FOR_A_DOUBT;
        let mut seen = 0;
        while !records.is_empty() {
            let new = || Doubts::new(self.size, &self.options, self.head.lacks_zeros);
            let doubts = self.doubts.get_or_insert_with(new);
            for record in records.iter().skip(seen) {
                if doubts.are_settled() {
                    break;
                }
                let boards = [record.puzzle].into_iter().chain(record.solution);
                boards.for_each(|board| doubts.add(record.puzzle.with_cells(board.cells)));
            }
            let Some(objection) = doubts.objection() else { break };
            seen = records.len();
            self.fill(records, records.rows() + 1)?;
            if records.len() == seen || seen >= enough {
                return Err(ReadError::of_file(objection));
            }
        }
        Ok(())
    }

    /// Reads until `records` has `wanted` rows, or the source pauses. An error waits for the next batch,
    /// unless this one is empty.
    fn fill(&mut self, records: &mut Records, wanted: usize) -> Parsed {
        let before = records.rows();
        while records.rows() < wanted || !self.has_records && records.is_empty() {
            self.state = match std::mem::replace(&mut self.state, State::Ended) {
                State::Unstarted(start) => State::Reading(start(&self.options)),
                State::Unread(input) => {
                    self.start(input).map_or_else(State::Damaged, State::Reading)
                }
                State::Reading(source) => self.read_on(source, records, wanted),
                State::Damaged(error) if records.rows() == 0 => return Err(error),
                last => {
                    self.state = last;
                    break;
                }
            };
            if let State::Reading(source) = &mut self.state
                && self.has_records
                && records.rows() > before
                && source.should_pause()
            {
                break;
            }
        }
        Ok(())
    }

    fn start(&mut self, input: Input) -> Parsed<Box<dyn Source>> {
        let mut options = self.options.clone();
        match open(input, &mut options, &mut self.head)? {
            Opened::Rows(rows) => Ok(Box::new(RowRecords::new(rows, options)?)),
            Opened::Loose(lines) => match options.required().next() {
                Some(name) => Err(ReadError::of_file(format!("no column is named {name:?}"))),
                None => Ok(Box::new(Loose::new(lines, options.clone()))),
            },
        }
    }

    fn read_on(
        &mut self,
        mut source: Box<dyn Source>,
        records: &mut Records,
        wanted: usize,
    ) -> State {
        let outcome = source.read(records, wanted.saturating_sub(records.rows()).max(1));
        self.passed_over = source.passed_over();
        if let Some(size) = records.size() {
            (self.has_records, self.size) = (true, size);
        }
        let state = match outcome {
            Ok(true) => State::Reading(source),
            Ok(false) if self.has_records => State::Ended,
            Ok(false) => State::Damaged(ReadError::of_file("no grids or puzzles found")),
            // A folder cannot go on after an error in one of its files.
            Err(error) if !error.file.is_empty() => {
                State::Damaged(ReadError { is_of_row: false, ..error })
            }
            Err(error) if error.is_of_row && self.options.keeps_going => {
                records.set_aside(error);
                State::Reading(source)
            }
            Err(error) => State::Damaged(error),
        };
        let has_failed =
            matches!(state, State::Damaged(_)) || records.rows() >= MOST_BAD_ROWS_AT_START;
        if has_failed && !self.has_records && records.rows() > 0 {
            let (_, first) = std::mem::take(records).unreadable.swap_remove(0);
            return State::Damaged(ReadError { is_of_row: false, ..first });
        }
        state
    }
}
