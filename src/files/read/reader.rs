//! The public reader, which opens an input and hands its records over in batches.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::error::ParseError;
use super::lines::Lines;
use super::loose::is_gap;
use super::open::{open, open_records};
use super::options::{ColumnName, Options};
use super::other_size::Restart;
use super::record::{Record, Records};
use super::row::InputRow;
use super::source::{InMemory, Opened, Origin, RowSource, Source};
use super::unwrap::{Content, Input};
use crate::base::error::ReadError;
use crate::board::{Board, BoxDoubt, Size, Symbols};

/// How many records an iterator reads at a time.
const BATCH: usize = 256;

/// Until a record has been read, this many bad rows are taken to mean that the form is mistaken.
const MOST_BAD_ROWS_AT_START: usize = 256;

/// If this many further records fit another box than the usual one, which one has broken, it is theirs.
const RECORDS_FOR_A_BOX: usize = 256;

/// The records of a file of grids or puzzles, in any form that `docs/input.md` lists.
///
/// The form is found from the content, and the file is streamed. All records before a damaged
/// one come before the error, and nothing comes after it. Records that are already in memory
/// convert into a reader from a `Vec`. As an iterator it gives only 9 x 9, and [`Reader::boards`]
/// gives any size.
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
    pub(crate) origin: Origin,
    passed_over: u64,
    state: State,
    /// Records that were read, but not yet handed over.
    ready: std::vec::IntoIter<Record>,
    has_records: bool,
    /// Until the first record, unless the size is given.
    restart: Option<Restart>,
    /// That of the records so far.
    size: Size,
    batch_size: usize,
    /// From the first record on.
    box_doubt: Option<BoxDoubt>,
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
    fn of(source: Result<Box<dyn Source>, ParseError>) -> Self {
        source.map_or_else(Self::Damaged, Self::Reading)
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

    /// Refuses a folder of several splits. Read as one input, it would mix a training set with a test set.
    pub fn check_one_split(&self) -> Result<(), ReadError> {
        let paths =
            Vec::from_iter(self.origin.splits.iter().map(|(_, path)| path.display().to_string()));
        if paths.len() < 2 {
            return Ok(());
        }
        let error =
            ParseError::of_file(format!("has {} splits, which would be mixed", paths.len()));
        Err(error
            .and(format_args!("name each that you want: {}", paths.join(" ")))
            .in_file(&self.name))
    }

    /// Refuses an output that would change the dataset that this reads.
    pub(crate) fn check_outside(&self, output: &Path) -> Result<(), ReadError> {
        if !self.origin.owns(output) {
            return Ok(());
        }
        let cause =
            format!("the output {} is inside this input; write elsewhere", output.display());
        Err(ParseError::of_file(cause).in_file(&self.name))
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
            records.into_boards().map(Ok).chain(error)
        })
    }

    /// A reader of records in memory, like that from a `Vec` of 9 x 9. A board that differs in size
    /// from the first is an error.
    pub fn of_boards(records: Vec<Record<Board>>) -> Self {
        let size = records.first().map(|first| first.puzzle.size());
        let source = InMemory { records: (1..).zip(records), size };
        let mut reader = Self::in_state("records", State::Reading(Box::new(source)));
        reader.options.knows_box = true;
        Self { has_records: true, ..reader }
    }

    /// Has [`Self::next_batch`] set bad rows aside.
    pub(crate) fn keep_going(mut self, keep_going: bool) -> Self {
        self.options.keeps_going = keep_going;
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
            State::Unread(input) => input.unwrap(&self.options),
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
            origin: Origin::default(),
            passed_over: 0,
            state,
            ready: Vec::new().into_iter(),
            has_records: false,
            restart: None,
            size: Size::CLASSIC,
            batch_size: 1,
            box_doubt: None,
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
                opened => State::of(opened.map(Opened::into_source)),
            },
            state => state,
        };
        let options = self.options.clone();
        Box::new(
            self.boards_of_all_splits()
                .map(move |record| Ok(InputRow::of_record(record?, &options))),
        )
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
    pub(crate) fn next_batch(&mut self, largest: usize) -> Option<Result<Records, ReadError>> {
        let wanted = self.batch_size.min(self.size.scale_count(largest));
        self.batch_size = wanted + wanted.div_ceil(4);
        let mut records = Records::with_capacity(if self.size.is_classic() { wanted } else { 0 });
        records.classic.extend(self.ready.by_ref().take(wanted));
        let outcome = self.fill(&mut records, wanted).and_then(|()| self.check_box(&mut records));
        match outcome {
            Ok(()) => (records.rows() > 0).then_some(Ok(records)),
            Err(error) => {
                self.state = State::Ended;
                Some(Err(error.in_file(&self.name)))
            }
        }
    }

    /// While the boards break the usual box but all fit another, it reads on to make sure.
    fn check_box(&mut self, records: &mut Records) -> Result<(), ParseError> {
        if self.size.is_classic() || self.options.knows_box || self.options.holds_answers {
            return Ok(());
        }
        let enough = records.len() + RECORDS_FOR_A_BOX;
        let mut seen = 0;
        loop {
            let doubt = self.box_doubt.get_or_insert_with(|| BoxDoubt::new(self.size));
            for record in records.iter().skip(seen) {
                [record.puzzle].into_iter().chain(record.solution).for_each(|it| doubt.add(it));
            }
            let Some(objection) = doubt.objection() else { return Ok(()) };
            seen = records.len();
            self.fill(records, records.rows() + 1)?;
            if records.len() == seen || seen >= enough {
                return Err(ParseError::of_file(objection));
            }
        }
    }

    /// Reads until `records` has `wanted` rows. An error waits for the next batch, unless this one is empty.
    fn fill(&mut self, records: &mut Records, wanted: usize) -> Result<(), ParseError> {
        while records.rows() < wanted || !self.has_records && records.is_empty() {
            if let (true, State::Reading(source)) =
                (self.is_live && !records.is_empty(), &mut self.state)
                && source.may_wait()
            {
                break;
            }
            self.state = match std::mem::replace(&mut self.state, State::Ended) {
                State::Unstarted(start) => State::Reading(start(&self.options)),
                State::Unread(input) => self.start(input),
                State::Reading(source) => self.read_on(source, records, wanted),
                State::Damaged(error) if records.rows() == 0 => match self.restart.take() {
                    Some(restart) => State::of(restart.at_other_size(error, &self.options)),
                    None => return Err(error),
                },
                last => {
                    self.state = last;
                    break;
                }
            };
        }
        Ok(())
    }

    fn start(&mut self, mut input: Input) -> State {
        if self.options.given_size.is_none() {
            let (restart, recorded) = Restart::of(input);
            self.restart = Some(restart);
            input = recorded;
        }
        State::of(open_records(input, &self.options))
    }

    fn read_on(
        &mut self,
        mut source: Box<dyn Source>,
        records: &mut Records,
        wanted: usize,
    ) -> State {
        let missing = wanted.saturating_sub(records.rows()).max(1);
        let outcome = source.read(records, missing);
        if let Some(name) =
            self.options.required().next().filter(|_| !records.is_empty() && !source.has_columns())
        {
            *records = Records::default();
            return State::Damaged(ParseError::of_file(format!("no column is named {name:?}")));
        }
        self.passed_over = source.passed_over();
        if let Some(size) = records.size() {
            self.has_records = true;
            self.restart = None;
            self.size = size;
        }
        let state = match outcome {
            Ok(true) => State::Reading(source),
            Ok(false) if self.has_records => State::Ended,
            Ok(false) => State::Damaged(ParseError::of_file("no grids or puzzles found")),
            Err(error) if error.is_of_row && self.options.keeps_going => {
                records.unreadable.push((records.len(), error.in_file(&self.name)));
                State::Reading(source)
            }
            Err(error) => State::Damaged(error),
        };
        let has_failed =
            matches!(state, State::Damaged(_)) || records.rows() == MOST_BAD_ROWS_AT_START;
        if has_failed && !self.has_records && records.rows() > 0 {
            let (_, first) = std::mem::take(records).unreadable.swap_remove(0);
            return State::Damaged(first.into());
        }
        state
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
                Ok(records) if self.size.is_classic() => self.ready = records.classic.into_iter(),
                Ok(_) => {
                    self.state = State::Ended;
                    let cause = format!("is {}, which needs `Reader::boards`", self.size);
                    return Some(Err(ParseError::of_file(cause).in_file(&self.name)));
                }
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
