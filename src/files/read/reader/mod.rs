//! The public reader: opening an input, and saying how to read it.

mod batches;

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::doubts::Doubts;
use super::error::Parsed;
use super::forms::replies;
use super::open::{Head, Opened, open};
use super::options::{ColumnName, Options};
use super::record::{Record, Records};
use super::rows::RowSource;
use super::source::{Origin, Source, Supplied};
use super::text::is_comment;
use super::unwrap::{Content, Input};
use crate::base::error::ReadError;
use crate::base::pipeline::Workers;
use crate::base::spill::cannot_spill;
use crate::board::{Board, Puzzle, Size, Symbols, Variant};
use crate::files::encode::Column;

/// How many records an iterator reads at a time.
const BATCH: usize = 256;

/// The records of a file of grids or puzzles, in any form that `docs/input.md` lists.
///
/// The form is found from the content, and the file is streamed. All records before a damaged
/// one come before the error, and nothing comes after it. Records that are already in memory
/// convert into a reader from a `Vec`. As an iterator it gives only plain 9 x 9, and [`Reader::boards`]
/// gives any size or variant.
///
/// ```
/// use std::io::Cursor;
/// use sudoku_gen::{Puzzles, Reader};
///
/// let (puzzle, solution) = Puzzles::new(1).get(0)?;
/// let csv = format!("id,answer,quiz\n7,{solution},{puzzle}\n");
/// for record in Reader::new("set.csv", Cursor::new(csv)) {
///     let record = record?;
///     assert_eq!((record.puzzle, record.solution), (puzzle, Some(solution.into())));
///     assert_eq!(record.line, 2);
/// }
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
pub struct Reader {
    name: String,
    /// The file being read, if the input is a file.
    pub(crate) file: Option<File>,
    /// Where the input can be opened again, if it is a regular file or a folder.
    pub(crate) path: Option<PathBuf>,
    pub(crate) options: Options,
    pub(crate) is_live: bool,
    pub(crate) origin: Origin,
    head: Head,
    passed_over: u64,
    state: State,
    /// Records that were read, but not yet handed over.
    ready: std::vec::IntoIter<Result<Record<Board>, ReadError>>,
    has_records: bool,
    /// The size of the records so far.
    size: Size,
    batch_size: usize,
    /// It is set once there is a record.
    doubts: Option<Doubts>,
}

type StartSource = Box<dyn FnOnce(&Options) -> Box<dyn Source> + Send>;

enum State {
    Unstarted(StartSource),
    Unread(Input),
    Reading(Box<dyn Source>),
    Damaged(ReadError),
    Ended,
}

impl Reader {
    /// Reads a stream. Errors call it `name`.
    pub fn new(name: &str, stream: impl Read + Send + 'static) -> Self {
        Self::in_state(name, State::Unread(Input::new(stream)))
    }

    /// [`Reader::open`] for a file. It gives `None` for a folder.
    pub(crate) fn open_file(path: &Path) -> Result<Option<Self>, ReadError> {
        let name = path.display().to_string();
        // Open first: on Windows, even reading the metadata of a named pipe uses up its connection.
        let file = File::open(path);
        let is_folder = match &file {
            Ok(file) => file.metadata().is_ok_and(|metadata| metadata.is_dir()),
            Err(_) => path.is_dir(),
        };
        if is_folder {
            return Ok(None);
        }
        let reader = file.and_then(|file| Self::of_file(&name, file.try_clone()?, file));
        let reader = reader.map_err(|error| ReadError::from(error).in_file(&name))?;
        Ok(Some(Self { path: (!reader.is_live).then(|| path.into()), ..reader }))
    }

    /// Reads the source that `start` makes, once the options are known.
    pub(crate) fn of_folder(name: &str, origin: Origin, start: StartSource) -> Self {
        Self { origin, ..Self::in_state(name, State::Unstarted(start)) }
    }

    /// Reads standard input.
    pub fn stdin() -> Self {
        const NAME: &str = "standard input";
        #[cfg(unix)]
        let file = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
        #[cfg(windows)]
        let file = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
        let reader = file.and_then(|file| Self::of_file(NAME, io::stdin(), file.into()));
        reader.unwrap_or_else(|_| Self::new(NAME, io::stdin()))
    }

    /// Takes the puzzles from the column, key or array of this name, which must be there.
    pub fn puzzle_column(mut self, name: impl Into<String>) -> Self {
        self.options.puzzle = ColumnName::Required(name.into());
        self
    }

    /// Takes the solutions from the column of this name, which must be there.
    pub fn solution_column(mut self, name: impl Into<String>) -> Self {
        self.options.solution = ColumnName::Required(name.into());
        self
    }

    /// Takes the answers to [score](crate::stream::score) from the column of this name, which must be there.
    pub fn answer_column(mut self, name: impl Into<String>) -> Self {
        self.options.answer = Some(name.into());
        self
    }

    /// Groups the [scores](crate::results::Scorecard::by) of these answers by a column that stands beside them or
    /// beside their puzzles, or else by a [field](crate::Field).
    pub fn by(mut self, column: impl Into<Column>) -> Self {
        self.options.by = Some(column.into());
        self
    }

    /// Says that the puzzles are to be scored, so that replies may stand beside them. Solutions are then
    /// not read, and it is an error if no column has boards with blanks.
    #[doc(hidden)]
    pub fn for_scoring(mut self) -> Self {
        (self.options.is_for_scoring, self.options.ignores_solutions) = (true, true);
        // The key may stand only beside the answers.
        self.options.solution.make_optional();
        self
    }

    /// Says what size the boards have. Text without columns needs this unless it is 9 x 9; other
    /// inputs show their size. If this has the usual box, a box that the input gives counts, and it is an
    /// error if the boards break the usual box but all fit another.
    pub fn size(mut self, size: Size) -> Self {
        self.options = self.options.with_size(size, self.options.symbols);
        self
    }

    /// Like [`Reader::size`], but states the box too. Boards that break it are then simply invalid.
    pub fn size_and_box(mut self, size: Size) -> Self {
        self.options.knows_box = true;
        self.size(size)
    }

    /// Says which characters stand for the digits, and so what size the boards have.
    pub fn symbols(mut self, symbols: Symbols) -> Self {
        let size = self.options.given_size.unwrap_or(symbols.size());
        self.options = self.options.with_size(size, Some(symbols));
        self
    }

    /// Says that every record is of this variant. Only diagonal sudoku needs that, in a file without
    /// the column `variant`.
    pub fn variant(mut self, variant: Variant) -> Self {
        self.options.variant = Some(variant);
        self
    }

    /// Refuses a folder of several splits. Read as one input, it would mix a training set with a test set.
    #[doc(hidden)]
    pub fn check_one_split(&self) -> Result<(), ReadError> {
        let paths =
            Vec::from_iter(self.origin.splits.iter().map(|(_, path)| path.display().to_string()));
        if paths.len() < 2 {
            return Ok(());
        }
        let error = ReadError::of_file(format!("has {} splits, which would be mixed", paths.len()));
        Err(error
            .and(format_args!("name each split that you want: {}", paths.join(" ")))
            .in_file(&self.name))
    }

    /// Refuses an output that would change the dataset that this reads.
    pub(crate) fn check_outside(&self, output: &Path) -> Result<(), ReadError> {
        if !self.origin.owns(output) {
            return Ok(());
        }
        let cause =
            format!("the output {} is inside this input; write elsewhere", output.display());
        Err(ReadError::of_file(cause).in_file(&self.name))
    }

    /// The records, at whichever size they have.
    pub fn boards(self) -> impl Iterator<Item = Result<Record<Board>, ReadError>> + Send {
        let refusal = self.check_one_split().err();
        let records = refusal.is_none().then(|| self.boards_of_all_splits());
        records.into_iter().flatten().chain(refusal.map(Err))
    }

    fn boards_of_all_splits(
        mut self,
    ) -> impl Iterator<Item = Result<Record<Board>, ReadError>> + Send {
        std::iter::from_fn(move || self.next_batch(BATCH)).flat_map(|batch| {
            let (records, error) = match batch {
                Ok(records) => (records, None),
                Err(error) => (Records::default(), Some(Err(error))),
            };
            records.into_rows().chain(error)
        })
    }

    /// Goes on after a bad row, if the next record can be found for sure. Iterating then gives an error that is
    /// [of the row](ReadError::is_of_row), and [`grade`](crate::stream::grade) counts a fault. The tasks whose
    /// output would fall out of step with the input, such as solving, ignore this.
    ///
    /// ```
    /// use sudoku_gen::{Grid, Reader};
    ///
    /// let csv = format!("id,puzzle\n1,{0}\n2,n/a\n3,{0}\n", Grid::default());
    /// let rows = Reader::new("set.csv", std::io::Cursor::new(csv)).keep_going(true);
    /// assert_eq!(Vec::from_iter(rows.map(|row| row.is_ok())), [true, false, true]);
    /// ```
    pub fn keep_going(mut self, keep_going: bool) -> Self {
        self.options.keeps_going = keep_going;
        self
    }

    /// Has these workers parse the rows.
    pub(crate) fn on(mut self, workers: &Workers) -> Self {
        self.options.workers = (workers.threads() > 1).then(|| workers.clone());
        self
    }

    pub(crate) fn with_optional_columns(mut self) -> Self {
        self.options.make_columns_optional();
        self
    }

    /// How many lines have been passed over so far, such as titles. Comments, gaps, rules and
    /// headers do not count.
    pub fn passed_over(&self) -> u64 {
        self.head.titles + self.passed_over
    }

    /// What errors call the input.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Reads a text that holds something other than boards, such as ranks. Gives the number and the trimmed
    /// text of each line, except empty lines and comments.
    ///
    /// # Errors
    ///
    /// If the input is not text, or records have been taken from it.
    #[doc(hidden)]
    pub fn lines(
        self,
    ) -> Result<impl Iterator<Item = Result<(u64, String), ReadError>> + Send, ReadError> {
        let content = match self.state {
            State::Unread(input) => {
                input.unwrap(&self.options).map_err(|it| it.in_file(&self.name))?
            }
            _ => return Err(ReadError::of_file("is being read as records").in_file(&self.name)),
        };
        let Content::Text(lines) = content else {
            return Err(ReadError::of_file("is not plain text").in_file(&self.name));
        };
        let (mut lines, spelling) = (Some(lines), self.options.spelling());
        let all = std::iter::from_fn(move || {
            let read = lines.as_mut()?.read().transpose()?;
            let read =
                read.map(|(line, text)| (line, String::from_utf8_lossy(text).trim().to_owned()));
            lines.take_if(|_| read.is_err());
            Some(read.map_err(|error| error.in_file(&self.name)))
        });
        let is_gap = move |text: &str| text.is_empty() || is_comment(text.as_bytes(), &spelling);
        Ok(all.filter(move |line| !line.as_ref().is_ok_and(|(_, text)| is_gap(text))))
    }

    /// A copy of the input in a temporary file, for an input that cannot be opened again.
    pub(crate) fn copy_of_stream(&mut self) -> Parsed<NamedTempFile> {
        let State::Unread(input) = &mut self.state else {
            return Err(ReadError::of_file("has no columns that could hold puzzles and answers"));
        };
        let mut copy = NamedTempFile::new().map_err(cannot_spill)?;
        io::copy(&mut input.stream, &mut copy)?;
        Ok(copy)
    }

    /// `other`, which must read the same bytes, with the name and the options of this reader.
    pub(crate) fn lend_to(&self, other: Self) -> Self {
        Self {
            name: self.name.clone(),
            options: Options { is_read_twice: true, ..self.options.clone() },
            ..other
        }
    }

    fn of_file(name: &str, stream: impl Read + Send + 'static, file: File) -> io::Result<Self> {
        let state = State::Unread(Input::with_file(stream, file.try_clone()?));
        Ok(Self { file: Some(file), ..Self::in_state(name, state) })
    }

    fn in_state(name: &str, state: State) -> Self {
        Self {
            name: name.into(),
            file: None,
            path: None,
            options: Options { largest_block: 1 << 30, ..Options::default() },
            is_live: matches!(&state, State::Unread(input) if input.is_live),
            origin: Origin::default(),
            head: Head::default(),
            passed_over: 0,
            state,
            ready: Vec::new().into_iter(),
            has_records: false,
            size: Size::CLASSIC,
            batch_size: 1,
            doubts: None,
        }
    }

    /// The rows that hold a file's answers, and the options with the size that it states. A folder or a
    /// list has a row for each record.
    pub(super) fn into_rows(mut self) -> Parsed<(Box<dyn RowSource>, Options)> {
        let sized = self.options.with_size(self.options.size(), self.options.symbols);
        let mut options = Options { is_for_answers: true, ..sized };
        options.make_columns_optional();
        let rows = match self.state {
            State::Unread(input) => match open(input, &mut options, &mut self.head)? {
                Opened::Rows(rows) => rows,
                Opened::Loose(lines) => replies::rows(lines, options.spelling())?,
            },
            _ => {
                options.symbols = None;
                replies::of_records(Box::new(self.boards_of_all_splits()), options.spelling())
            }
        };
        Ok((rows, options))
    }
}

impl Iterator for Reader {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.len() == 0 {
            if let (State::Unstarted(_), Err(error)) = (&self.state, self.check_one_split()) {
                self.state = State::Ended;
                return Some(Err(error));
            }
            match self.next_batch(BATCH)? {
                Ok(records) if self.size.is_classic() && records.variants().next().is_none() => {
                    self.ready = Vec::from_iter(records.into_rows()).into_iter();
                }
                Ok(records) => {
                    self.state = State::Ended;
                    let kind = records
                        .variants()
                        .next()
                        .map_or(self.size.to_string(), |it| format!("{it} sudoku"));
                    let cause = format!("is {kind}, which needs `Reader::boards`");
                    return Some(Err(ReadError::of_file(cause).in_file(&self.name)));
                }
                Err(error) => return Some(Err(error)),
            }
        }
        let puzzle = |board: Board| Puzzle(*board.classic().expect("only 9 x 9 is ready"));
        Some(self.ready.next()?.map(|record| record.map(puzzle)))
    }
}

/// A reader of boards, of pairs of a puzzle and its solution, or of records. It is called `records`, and
/// each record's line is its place in the list, from 1. All boards must have one size.
impl<T: Into<Record<Board>> + Send + 'static> From<Vec<T>> for Reader {
    fn from(records: Vec<T>) -> Self {
        let count = records.len() as u64;
        let source = Supplied::new(records.into_iter().map(|record| Ok(record.into())), count);
        let mut reader = Self::in_state("records", State::Reading(Box::new(source)));
        reader.options.knows_box = true;
        Self { has_records: true, ..reader }
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("name", &self.name).finish_non_exhaustive()
    }
}
