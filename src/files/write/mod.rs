//! The one writer. A task gives it jobs, and a function that turns a job into a [`Chunk`] on a
//! worker. It writes the chunks in order, and passes on their progress and notes.
//!
//! Its public methods, such as [`Writer::write_run`], are defined by the tasks.
//!
//! [`Chunk`]: super::encode::Chunk

mod compressed;
mod destination;
mod stages;

pub use destination::Destination;

use std::fmt;
use std::io::Write;

use super::encode::{Amend, Layout, Note};
use super::output::{Output, Target};
use crate::base::pipeline::Workers;

pub type OnNote<'a> = Box<dyn FnMut(&Note) + 'a>;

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
    pub(crate) target: Target,
    pub(crate) layout: Layout,
    pub(crate) workers: &'a Workers,
    on_note: OnNote<'a>,
    /// How many records the file will have, if that is known in advance.
    count: Option<u128>,
    /// How they are made, in JSON, for a format that has a place for that.
    origin: Option<String>,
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
        Self {
            out,
            amend: None,
            target: Target::default(),
            layout: layout.into(),
            workers,
            on_note: Box::new(|_| {}),
            count: None,
            origin: None,
        }
    }

    /// Hands `watch` each remark on a record that the layout has no place for.
    ///
    /// ```
    /// use sudoku_gen::{Format, NoteKind, Puzzle, Workers, Writer};
    ///
    /// let mut notes = Vec::new();
    /// Writer::new(std::io::sink(), Format::Npy, &Workers::default())
    ///     .watch_notes(|note| notes.push((note.line, note.kind)))
    ///     .write_solutions(vec![Puzzle::default(), Puzzle::try_from([1; 81])?])?;
    /// assert_eq!(notes, [(1, NoteKind::MultipleSolutions), (2, NoteKind::LeftOut)]);
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    #[must_use]
    pub fn watch_notes(self, watch: impl FnMut(&Note) + 'a) -> Self {
        Self { on_note: Box::new(watch), ..self }
    }

    /// Like [`Writer::watch_notes`], with only the line and the text of each note.
    #[must_use]
    pub fn on_note(self, mut watch: impl FnMut(u64, &str) + 'a) -> Self {
        self.watch_notes(move |note| watch(note.line, &note.text))
    }

    /// Announces that the file will hold `count` records, made as the JSON of `origin` says.
    pub(crate) fn with_origin(self, count: u128, origin: String) -> Self {
        Self { count: Some(count), origin: Some(origin), ..self }
    }

    /// Takes away what watches the notes, for a task that has some of its own.
    pub(crate) fn take_watcher(&mut self) -> OnNote<'a> {
        std::mem::replace(&mut self.on_note, Box::new(|_| {}))
    }

    /// Lets it go back to the header of its output.
    pub(crate) fn amending(self, amend: Amend<W>) -> Self {
        Self { amend: Some(amend), ..self }
    }

    pub(crate) fn with_workers(self, workers: &'a Workers) -> Self {
        Self { workers, ..self }
    }
}

impl Output {
    /// A [`Writer`] to this output. Unlike [`Writer::new`], it [protects](Target::protect) its inputs.
    /// It can also go back to the header of a file, to enter a length that was unknown.
    pub fn writer<'a>(
        &mut self,
        layout: impl Into<Layout>,
        workers: &'a Workers,
    ) -> Writer<'a, &mut Self> {
        let amend: Amend<&mut Self> = |output, header| output.amend(header);
        let amend = self.can_amend().then_some(amend);
        Writer { amend, target: self.target(), ..Writer::new(self, layout, workers) }
    }
}

impl<W> fmt::Debug for Writer<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("layout", &self.layout).finish_non_exhaustive()
    }
}
