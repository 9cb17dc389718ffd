//! The public reader, which opens an input and hands its records over in batches.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::answer_text::AnswerText;
use super::archive::{self, Unzipped};
use super::error::ParseError;
use super::lines::Lines;
use super::loose::is_gap;
use super::npy::{Array, ArrayHeader};
use super::opensudoku::Games;
use super::options::{ColumnName, Options};
use super::record::Record;
use super::row::InputRow;
use super::source::{Opened, RowSource, Source};
use super::text::Text;
use super::unwrap::{Content, Input};
use crate::base::error::ReadError;

/// The records of a file of grids or puzzles, in any form that `docs/input.md` lists.
///
/// The form is found from the content, and the file is streamed. All records before a damaged
/// one come before the error, and nothing comes after it. Records that are already in memory
/// convert into a reader from a `Vec`.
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
    /// The file being read, if it is one.
    pub(crate) file: Option<File>,
    pub(crate) options: Options,
    pub(crate) is_live: bool,
    passed_over: u64,
    state: State,
    /// Records that were read, but not yet handed over.
    ready: std::vec::IntoIter<Record>,
    has_records: bool,
    batch_size: usize,
}

type StartSource = Box<dyn FnOnce(&Options) -> Box<dyn Source> + Send>;

enum State {
    Unstarted(StartSource),
    Unread(Input),
    Reading(Box<dyn Source>),
    Damaged(ParseError),
    Ended,
}

impl State {
    fn of(opened: Result<Opened, ParseError>) -> Self {
        match opened {
            Ok(Opened::Records(source)) => Self::Reading(source),
            Ok(Opened::Rows(rows)) => Self::Reading(Box::new(rows)),
            Err(error) => Self::Damaged(error),
        }
    }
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
        reader.map(Some).map_err(|error| ParseError::from(error).in_file(&name))
    }

    /// Reads the source that `start` makes, once the options are known.
    pub(crate) fn of_source(name: &str, start: StartSource) -> Self {
        Self::in_state(name, State::Unstarted(start))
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

    /// Takes their solutions from the one of this name, which must be there.
    pub fn solution_column(mut self, name: impl Into<String>) -> Self {
        self.options.solution = ColumnName::Required(name.into());
        self
    }

    /// Takes the [answers](Reader::answers) from the one of this name, which must be there.
    pub fn answer_column(mut self, name: impl Into<String>) -> Self {
        self.options.answer = Some(name.into());
        self
    }

    pub(crate) fn with_optional_columns(mut self) -> Self {
        self.options.puzzle.make_optional();
        self.options.solution.make_optional();
        self
    }

    /// How many lines have been passed over so far, such as titles. Comments, gaps, rules and
    /// headers do not count.
    pub fn passed_over(&self) -> u64 {
        self.passed_over
    }

    /// What errors call the input.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Reads a text that holds something other than boards, such as ranks. Gives the number
    /// and the trimmed text of each line, in whichever encoding, but for gaps and comments.
    ///
    /// # Errors
    ///
    /// If the input is not text, or records have been taken from it.
    pub fn lines(
        self,
    ) -> Result<impl Iterator<Item = Result<(u64, String), ReadError>> + Send, ReadError> {
        let content = match self.state {
            State::Unread(input) => input.unwrap(self.options.largest_block),
            _ => Err(ParseError::of_file("it is being read as records, not as lines")),
        };
        let lines = content.and_then(|content| match content {
            Content::Text { stream, .. } => Ok(Lines::new(stream)),
            _ => Err(ParseError::of_file("is not plain text")),
        });
        let mut lines = Some(lines.map_err(|error| error.in_file(&self.name))?);
        Ok(std::iter::from_fn(move || {
            loop {
                match lines.as_mut()?.read().transpose()? {
                    Ok(line) if is_gap(line.text) => {}
                    Ok(line) => {
                        let text = String::from_utf8_lossy(line.text.trim_ascii());
                        return Some(Ok((line.number, text.into_owned())));
                    }
                    Err(error) => {
                        lines = None;
                        return Some(Err(error.in_file(&self.name)));
                    }
                }
            }
        }))
    }

    fn of_file(name: &str, stream: impl Read + Send + 'static, file: File) -> io::Result<Self> {
        let state = State::Unread(Input::with_file(stream, file.try_clone()?));
        Ok(Self { file: Some(file), ..Self::in_state(name, state) })
    }

    fn in_state(name: &str, state: State) -> Self {
        Self {
            name: name.into(),
            file: None,
            options: Options { largest_block: 1 << 30, ..Options::default() },
            is_live: matches!(&state, State::Unread(input) if input.is_live()),
            passed_over: 0,
            state,
            ready: Vec::new().into_iter(),
            has_records: false,
            batch_size: 1,
        }
    }

    /// The rows of a format that has them, or else a row for each record.
    pub(super) fn into_rows(
        mut self,
    ) -> Box<dyn Iterator<Item = Result<InputRow, ReadError>> + Send> {
        self.state = match self.state {
            State::Unread(input) => match open(input, &self.options) {
                Ok(Opened::Rows(RowSource { rows, .. })) => {
                    return Box::new(
                        rows.map(move |row| row.map_err(|error| error.in_file(&self.name))),
                    );
                }
                opened => State::of(opened),
            },
            state => state,
        };
        let options = self.options.clone();
        Box::new(self.map(move |record| Ok(InputRow::of_record(record?, &options))))
    }

    /// About how many records the file has, judged by what has been read.
    pub(crate) fn expected(&self) -> Option<u64> {
        match &self.state {
            State::Reading(source) => source.expected(),
            _ => None,
        }
    }

    /// The next records. Batches start small, so that a short file is still shared between
    /// workers, and grow to about `largest`. They end early rather than wait for a pipe.
    pub(crate) fn next_batch(&mut self, largest: usize) -> Option<Result<Vec<Record>, ReadError>> {
        let wanted = self.batch_size.min(largest);
        self.batch_size = wanted + wanted.div_ceil(4);
        let mut records = Vec::with_capacity(wanted);
        records.extend(self.ready.by_ref().take(wanted));
        while records.len() < wanted {
            if let (true, State::Reading(source)) =
                (self.is_live && !records.is_empty(), &mut self.state)
                && source.may_wait()
            {
                break;
            }
            self.state = match std::mem::replace(&mut self.state, State::Ended) {
                State::Unstarted(start) => State::Reading(start(&self.options)),
                State::Unread(input) => State::of(open(input, &self.options)),
                State::Reading(source) => self.read_on(source, &mut records, wanted),
                State::Damaged(error) if records.is_empty() => {
                    return Some(Err(error.in_file(&self.name)));
                }
                last => {
                    self.state = last;
                    break;
                }
            };
        }
        (!records.is_empty()).then_some(Ok(records))
    }

    fn read_on(
        &mut self,
        mut source: Box<dyn Source>,
        records: &mut Vec<Record>,
        wanted: usize,
    ) -> State {
        let missing = wanted - records.len();
        let outcome = source.read(records, missing);
        if let Some(name) =
            self.options.required().next().filter(|_| !records.is_empty() && !source.has_columns())
        {
            records.clear();
            return State::Damaged(ParseError::of_file(format!("no column is named {name:?}")));
        }
        self.passed_over = source.passed_over();
        self.has_records |= !records.is_empty();
        match outcome {
            Ok(true) => State::Reading(source),
            Ok(false) if self.has_records => State::Ended,
            Ok(false) => State::Damaged(ParseError::of_file("no grids or puzzles found")),
            Err(error) => State::Damaged(error),
        }
    }
}

fn open(input: Input, options: &Options) -> Result<Opened, ParseError> {
    let source: Box<dyn Source> = match input.unwrap(options.largest_block)? {
        Content::Text { stream, .. } if options.holds_answers => {
            let rows = Box::new(AnswerText::new(stream, options.clone())?);
            return Ok(Opened::Rows(RowSource {
                rows,
                count: None,
                passed_over: 0,
                options: options.clone(),
            }));
        }
        Content::Text { stream, size } => Box::new(Text::new(stream, size, options.clone())),
        Content::OpenSudoku(stream) => Box::new(Games::new(stream)),
        Content::Npy(mut stream) => {
            Box::new(Array::new(ArrayHeader::read(&mut stream)?, stream, options)?)
        }
        Content::Zip(input) => match archive::open(input, options)? {
            Unzipped::File(input) => return open(input, options),
            Unzipped::Arrays(rows) => return Ok(Opened::Rows(rows)),
        },
        #[cfg(feature = "parquet")]
        Content::Parquet(input) => {
            return super::parquet::open(input.into_file()?, options).map(Opened::Rows);
        }
        #[cfg(not(feature = "parquet"))]
        Content::Parquet(_input) => {
            return Err(ParseError::of_file("is Parquet, which this build has no support for"));
        }
    };
    Ok(Opened::Records(source))
}

impl Iterator for Reader {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        const BATCH: usize = 256;
        if self.ready.len() == 0 {
            match self.next_batch(BATCH)? {
                Ok(records) => self.ready = records.into_iter(),
                Err(error) => return Some(Err(error)),
            }
        }
        self.ready.next().map(Ok)
    }
}

/// The reader is called `records`. Each record's line is its place in the list, from 1.
impl<T: Into<Record>> From<Vec<T>> for Reader {
    fn from(records: Vec<T>) -> Self {
        let number = |(line, record): (u64, T)| Record { line, ..record.into() };
        let ready = Vec::from_iter((1..).zip(records).map(number)).into_iter();
        Self { ready, ..Self::in_state("records", State::Ended) }
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("name", &self.name).finish_non_exhaustive()
    }
}
