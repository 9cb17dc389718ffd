//! The one writer. A task gives it jobs, and a function that turns a job into a [`Chunk`] on a
//! worker. It writes the chunks in order, and passes on their progress and notes.
//!
//! [`Chunk`]: super::encode::Chunk

mod compressed;
mod stages;

use std::fmt;
use std::io::Write;

use super::encode::{Amend, Destination, Layout, Note};
use super::output::{Output, Target};
use crate::base::pipeline::Workers;

pub type OnNote<'a> = Box<dyn FnMut(&Note) + 'a>;

/// Where a task writes one whole file: any [`Write`], in any [`Layout`].
///
/// Give it to [`Run::write`](crate::Run::write), to [`Conversion::write`](crate::Conversion::write), or to a
/// function of [`stream`](crate::stream). Workers make and format the records, and the calling thread writes
/// them in order. Memory does not grow with the file. To replace a file safely, use [`Output::writer`].
///
/// ```
/// use sudoku_gen::{Field, Format, Layout, Puzzle, Workers, Writer, stream};
///
/// let layout = Layout::new(Format::Jsonl).columns([Field::Clues, Field::Remark]);
/// let mut out = Vec::new();
/// let workers = Workers::default();
/// let tally = stream::solve(vec![Puzzle::default()], Writer::new(&mut out, layout, &workers))?;
/// assert_eq!(out, b"{\"clues\":0,\"remark\":\"multiple\"}\n");
/// assert_eq!((tally.records, tally.faults), (1, 0));
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
///
/// # Errors
///
/// A task fails if the layout does not suit it, the input is damaged, writing fails, or
/// the workers are cancelled. In a text format, the answers before damaged input are written.
pub struct Writer<'a> {
    out: Destination<'a>,
    pub(crate) target: Target,
    pub(crate) layout: Layout,
    pub(crate) workers: &'a Workers,
    on_note: OnNote<'a>,
    /// How many records the file will have, if that is known in advance.
    count: Option<u128>,
    /// The run that makes the records, as JSON. Parquet stores it.
    origin: Option<String>,
}

/// What was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// How many records were made, or how many of the input's were answered.
    pub records: u64,
    /// How many records have no answer, such as a puzzle with no solution.
    pub faults: u64,
    /// How many of the puzzles that were solved have several solutions.
    pub multiple: u64,
    /// How many lines of the input were [passed over](crate::Reader::passed_over).
    pub passed_over: u64,
    /// The size of the output.
    pub bytes: u64,
}

impl<'a> Writer<'a> {
    /// A writer that has written nothing yet.
    pub fn new(out: impl Write + 'a, layout: impl Into<Layout>, workers: &'a Workers) -> Self {
        Self::to(Destination::Stream(Box::new(out)), layout.into(), workers)
    }

    pub(crate) fn to(out: Destination<'a>, layout: Layout, workers: &'a Workers) -> Self {
        let (target, on_note) = (Target::default(), Box::new(|_: &Note| {}));
        Self { out, target, layout, workers, on_note, count: None, origin: None }
    }

    /// Calls `watch` with each remark on a record that the layout has no place for.
    ///
    /// ```
    /// use sudoku_gen::{Format, Puzzle, Workers, Writer, stream};
    ///
    /// let (mut notes, workers) = (Vec::new(), Workers::default());
    /// let writer = Writer::new(std::io::sink(), Format::Npy, &workers);
    /// stream::solve(vec![Puzzle::default()], writer.watch_notes(|note| notes.push(note.to_string())))?;
    /// assert_eq!(notes, ["records:1: multiple solutions; one is written"]);
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    #[must_use]
    pub fn watch_notes(self, watch: impl FnMut(&Note) + 'a) -> Self {
        Self { on_note: Box::new(watch), ..self }
    }

    /// Announces that the file will hold `count` records, made as the JSON of `origin` says.
    pub(crate) fn with_origin(self, count: u128, origin: String) -> Self {
        Self { count: Some(count), origin: Some(origin), ..self }
    }

    /// Takes the function that watches the notes, for a task that has notes of its own.
    pub(crate) fn take_watcher(&mut self) -> OnNote<'a> {
        std::mem::replace(&mut self.on_note, Box::new(|_| {}))
    }
}

impl Output {
    /// A [`Writer`] to this output. Unlike [`Writer::new`], it keeps an input that it replaces as a backup.
    pub fn writer<'a>(&'a mut self, layout: impl Into<Layout>, workers: &'a Workers) -> Writer<'a> {
        let target = self.target();
        let out = match self.can_amend() {
            true => Destination::File(Box::new(self)),
            false => Destination::Stream(Box::new(self)),
        };
        Writer { target, ..Writer::to(out, layout.into(), workers) }
    }
}

impl Amend for &mut Output {
    fn amend(&mut self, header: &[u8]) -> std::io::Result<()> {
        self.overwrite_start(header)
    }
}

impl fmt::Debug for Writer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("layout", &self.layout).finish_non_exhaustive()
    }
}
