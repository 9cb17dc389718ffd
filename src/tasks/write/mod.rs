//! Whole files: jobs go through the pipeline, and their records into a sink.

mod answers;
mod conversions;
mod explanations;
mod jobs;
mod listing;
mod runs;
mod scores;
mod solver;
mod writing;

use std::fmt;
use std::io::Write;

use crate::base::pipeline::{Meter, Workers};
use crate::files::encode::{Amend, Encoder, Layout};
use crate::files::output::Output;
use writing::{Batch, Ledger, Writing};

type OnNote<'a> = Box<dyn FnMut(u64, &str) + 'a>;

/// Writes one whole file, in any [`Layout`], to any [`Write`].
///
/// Workers make and format the records, and the calling thread writes them in order. Memory
/// does not grow with the file. To replace a file safely, write to an
/// [`Output`].
///
/// ```
/// use sudoku_gen::{Field, Format, Layout, Puzzle, Workers, Writer};
///
/// let layout = Layout::new(Format::Jsonl).columns([Field::Clues, Field::Remark]);
/// let mut out = Vec::new();
/// let tally = Writer::new(&mut out, layout, &Workers::default())
///     .write_solutions(vec![Puzzle::default()])?;
/// assert_eq!(out, b"{\"clues\":0,\"remark\":\"multiple\"}\n");
/// assert_eq!((tally.records, tally.faults), (1, 0));
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
///
/// # Errors
///
/// Every method fails if the layout does not suit it, the input is damaged, writing fails, or
/// the workers are cancelled. In a text format, the answers before damaged input are written.
pub struct Writer<'a, W> {
    out: W,
    amend: Option<Amend<W>>,
    layout: Layout,
    workers: &'a Workers,
    on_note: OnNote<'a>,
}

/// What was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// How many records were made, or how many of the input's were answered.
    pub records: u64,
    /// How many of those have no answer, as a puzzle with no solution has none.
    pub faults: u64,
    /// How many lines of the input were [passed over](crate::Reader::passed_over).
    pub passed_over: u64,
    /// The size of the output.
    pub bytes: u64,
}

impl<'a, W: Write> Writer<'a, W> {
    /// A writer that has written nothing yet.
    pub fn new(out: W, layout: impl Into<Layout>, workers: &'a Workers) -> Self {
        Self { out, amend: None, layout: layout.into(), workers, on_note: Box::new(|_, _| {}) }
    }

    /// Hands each remark that the layout has no place for to `note`, with its line of the
    /// input. "Multiple solutions" is one, when the format is an array.
    #[must_use]
    pub fn on_note(self, note: impl FnMut(u64, &str) + 'a) -> Self {
        Self { on_note: Box::new(note), ..self }
    }

    /// Prepares a file of `count` records, if that is known. `origin` says in JSON how they are
    /// made.
    fn start<'b>(
        self,
        encoder: &'b Encoder,
        meter: &'b Meter,
        count: Option<u128>,
        origin: Option<String>,
    ) -> Writing<'b, W>
    where
        'a: 'b,
    {
        let ledger = Ledger { meter, tally: Tally::default(), on_note: self.on_note };
        Writing {
            out: self.out,
            amend: self.amend,
            encoder,
            workers: self.workers,
            count,
            origin,
            ledger,
        }
    }
}

impl Output {
    /// A [`Writer`] to this output. Unlike [`Writer::new`], it can go back to the header of a file,
    /// so an array of unknown length need not pass through a temporary folder.
    pub fn writer<'a>(
        &mut self,
        layout: impl Into<Layout>,
        workers: &'a Workers,
    ) -> Writer<'a, &mut Self> {
        let amend: Amend<&mut Self> = |output, header| output.amend(header);
        Writer { amend: self.can_amend().then_some(amend), ..Writer::new(self, layout, workers) }
    }
}

impl<W> fmt::Debug for Writer<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("layout", &self.layout).finish_non_exhaustive()
    }
}
