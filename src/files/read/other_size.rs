//! An input that fails as 9 x 9 before its first record may have another size.
//!
//! Its start is read again at each size. If columns hold the boards, the size that fits is sure
//! enough to go on with. Loose text is only named, since 16 lines of 16 cells may be one board or 16.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::error::ParseError;
use super::lines::Stream;
use super::open::open_records;
use super::options::Options;
use super::record::Records;
use super::row::is_about;
use super::source::Source;
use super::unwrap::Input;
use crate::board::{Size, Symbols, first_clash};

/// The first record must lie within this many bytes.
const START: usize = 512 << 10;

/// The common ones besides ours, of which a size takes the start.
const OTHER_ALPHABETS: [&str; 2] = ["0123456789ABCDEFGHIJKLMNO", "ABCDEFGHIJKLMNOPQRSTUVWXY"];

/// A way back to the start of an input.
pub enum Restart {
    File(File),
    Stream(Recorded),
}

/// A stream that keeps what has been read of it, until that is too much.
#[derive(Clone)]
pub struct Recorded(Arc<Mutex<(Stream, Option<Vec<u8>>)>>);

impl Recorded {
    fn lock(&self) -> MutexGuard<'_, (Stream, Option<Vec<u8>>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Read for Recorded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (stream, start) = &mut *self.lock();
        let size = stream.read(buffer)?;
        start.take_if(|start| start.len() > START);
        start.iter_mut().for_each(|start| start.extend(&buffer[..size]));
        Ok(size)
    }
}

impl Restart {
    /// Also returns the input, to be read as before.
    pub fn of(input: Input) -> (Self, Input) {
        if let Some(Ok(file)) = input.regular_file.as_ref().map(File::try_clone) {
            return (Self::File(file), input);
        }
        let recorded = Recorded(Arc::new(Mutex::new((input.stream, Some(vec![])))));
        (Self::Stream(recorded.clone()), Input { stream: Box::new(recorded), ..input })
    }

    /// The input at the size that it has, or else the error to give. That is `error` if no size fits.
    pub fn at_other_size(
        &self,
        error: ParseError,
        options: &Options,
    ) -> Result<Box<dyn Source>, ParseError> {
        let others = || Size::all().rev().filter(|size| !size.is_classic());
        let fitting = others().filter_map(|size| self.try_size(size, None, &error, options));
        match fitting.min_by_key(|trial| trial.has_clash) {
            Some(Trial { size, has_columns: true, .. }) => {
                open_records(self.input(true)?, &options.with_size(size, None))
            }
            Some(Trial { size, .. }) => Err(error.and(seems_to_be(size)).unquoted()),
            None => match others().find_map(|size| self.hint_of_symbols(size, &error, options)) {
                Some(hint) => Err(error.and(hint).unquoted()),
                None => Err(error),
            },
        }
    }

    /// Symbols are only ever suggested, since their order cannot be seen.
    fn hint_of_symbols(&self, size: Size, at_9: &ParseError, options: &Options) -> Option<String> {
        let fits = |symbols: &&str| {
            let trial = self.try_size(size, symbols.parse().ok(), at_9, options);
            trial.is_some_and(|trial| !trial.has_clash)
        };
        let symbols = OTHER_ALPHABETS.iter().map(|all| &all[..size.side()]).find(fits)?;
        Some(format!("{} --symbols {symbols}", seems_to_be(size)))
    }

    fn try_size(
        &self,
        size: Size,
        symbols: Option<Symbols>,
        at_9: &ParseError,
        options: &Options,
    ) -> Option<Trial> {
        let options = Options { on_other_column: None, ..options.with_size(size, symbols) };
        let mut source = open_records(self.input(false).ok()?, &options).ok()?;
        let mut records = Records::default();
        let mut outcome = Ok(true);
        let goes_on = |error: &ParseError| error.is_of_row && options.keeps_going;
        while outcome.as_ref().map_or_else(goes_on, |&has_more| has_more) && records.is_empty() {
            outcome = source.read(&mut records, 1);
        }
        // A damaged solution should be named as such, and not its puzzle as the wrong size.
        let has_got_further = |error: ParseError| {
            is_about("solution", &error.cause) && is_about("puzzle", &at_9.cause)
        };
        if records.is_empty() && outcome.is_err_and(has_got_further) {
            return Some(Trial { size, has_clash: false, has_columns: source.has_columns() });
        }
        let has_clash = first_clash(records.size()?, records.get(0).puzzle).is_some();
        (records.size()?.side() == size.side()).then(|| Trial {
            size,
            has_clash,
            has_columns: source.has_columns(),
        })
    }

    /// The input from its start. Unless it `is_whole`, it is cut short, and never waits for a pipe.
    fn input(&self, is_whole: bool) -> io::Result<Input> {
        let most = if is_whole { u64::MAX } else { START as u64 };
        match self {
            Self::File(file) => {
                let mut file = file.try_clone()?;
                file.rewind()?;
                Ok(Input::with_file(file.try_clone()?.take(most), file))
            }
            Self::Stream(recorded) => {
                let start =
                    Cursor::new(recorded.lock().1.clone().ok_or(io::ErrorKind::Unsupported)?);
                Ok(Input::new(start.chain(recorded.clone().take(if is_whole { most } else { 0 }))))
            }
        }
    }
}

struct Trial {
    size: Size,
    /// Of the first record. Several small boards in a row read as a large one with clashes.
    has_clash: bool,
    has_columns: bool,
}

fn seems_to_be(size: Size) -> String {
    format!("the file seems to be {size}, which needs --size {}", size.side())
}
