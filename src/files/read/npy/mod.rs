//! NumPy arrays: grids or puzzles, or pairs of puzzle and solution.

mod dtype;
mod fortran;
mod tokens;

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::Path;

use super::error::{ParseError, fail};
use super::options::Options;
use super::record::{Record, Records};
use super::source::Source;
use super::unwrap::spool;
use crate::board::{Board, Size};
use dtype::Dtype;
use fortran::Fortran;
use tokens::Coding;

pub struct ArrayHeader {
    descr: String,
    is_fortran: bool,
    shape: Vec<u64>,
    /// We give an unusual box in a comment after the dictionary.
    boxed: Option<Size>,
}

impl ArrayHeader {
    pub fn read(stream: &mut impl Read) -> Result<Self, ParseError> {
        let text = read_dictionary(stream).ok();
        text.as_deref()
            .and_then(Self::parse)
            .ok_or_else(|| ParseError::of_file("the NumPy header is damaged"))
    }

    fn parse(dictionary: &str) -> Option<Self> {
        let value = |key: &str, end: char| Some(dictionary.split_once(key)?.1.split_once(end)?.0);
        // Python 2 wrote an L after long numbers.
        let sizes = value("'shape':(", ')')?.split_terminator(',');
        Some(Self {
            descr: value("'descr':'", '\'').unwrap_or("records").into(),
            is_fortran: dictionary.split_once("'fortran_order':")?.1.starts_with("True"),
            shape: sizes
                .map(|size| size.trim_end_matches('L').parse().ok())
                .collect::<Option<_>>()?,
            boxed: dictionary.split_once("}#box").and_then(|(_, text)| Size::parse_box(text).ok()),
        })
    }

    /// The options with the size that the header shows, if it shows one.
    pub fn settle_size(&self, options: &Options) -> Result<Options, ParseError> {
        // The shape (16, 16) is one large board rather than 16 small ones.
        let mut likeliest = [options.size()].into_iter().chain(Size::all().rev());
        match self.boxed.or_else(|| likeliest.find(|&size| self.records(size).is_some())) {
            Some(size) => Ok(options.with_size(options.agree_with(size)?, options.symbols)),
            None => Ok(options.clone()),
        }
    }

    /// Whether it is shaped like boards, and is not a mask or a list of other values.
    pub fn has_boards(&self, options: &Options) -> bool {
        let size = options.size();
        (self.records(size).is_some() || self.coding(options) == Coding::Logits)
            && !self.descr.ends_with("b1")
            && self.shape != [size.cells() as u64]
    }

    fn coding(&self, options: &Options) -> Coding {
        options.token_rows.map_or(Coding::Digits, |_| Coding::of_shape(&self.shape, options.size()))
    }

    /// The number of records, and the boards in each.
    fn records(&self, size: Size) -> Option<(u64, usize)> {
        // An axis of length 1, such as the channel of an image, changes nothing.
        let later = self.shape.iter().skip(1).filter(|&&length| length != 1);
        let axes = Vec::from_iter(self.shape.first().into_iter().chain(later).copied());
        let (side, cells) = (size.side() as u64, size.cells() as u64);
        let is_long_string =
            Dtype::parse(&self.descr).is_some_and(|dtype| dtype.is_long_string(size));
        let is_board = |axes: &[u64]| match is_long_string {
            true => axes.is_empty(),
            false => axes == [side, side] || axes == [cells],
        };
        match axes[..] {
            ref all if is_board(all) => Some((1, 1)),
            [count, ref rest @ ..] if is_board(rest) => Some((count, 1)),
            [count, 2, ref rest @ ..] if is_board(rest) => Some((count, 2)),
            [count, both] if both == 2 * cells && !is_long_string => Some((count, 2)),
            _ => None,
        }
    }
}

/// How many rows of tokens the array in a file has.
pub fn array_rows(path: &Path, size: Size) -> Result<u64, ParseError> {
    let ArrayHeader { shape, .. } = ArrayHeader::read(&mut File::open(path)?)?;
    match Coding::of_shape(&shape, size) {
        Coding::Tokens => Ok(shape[0]),
        _ => Err(ParseError::of_file(format!("the shape {shape:?} is not (N, {})", size.cells()))),
    }
}

/// The header's dictionary, without spaces and with one kind of quote.
fn read_dictionary(stream: &mut impl Read) -> io::Result<String> {
    let mut magic = [0; 8];
    let mut length = [0; 4];
    stream.read_exact(&mut magic)?;
    stream.read_exact(&mut length[..if magic[6] == 1 { 2 } else { 4 }])?;
    let mut header = vec![0; u32::from_le_bytes(length).min(1 << 16) as usize];
    stream.read_exact(&mut header)?;
    Ok(String::from_utf8_lossy(&header).replace(char::is_whitespace, "").replace('"', "'"))
}

pub struct Array<R> {
    stream: BufReader<R>,
    fortran: Option<Fortran>,
    dtype: Dtype,
    coding: Coding,
    count: u64,
    taken: u64,
    board_size: usize,
    /// The bytes of one record.
    raw: Vec<u8>,
    options: Options,
}

impl<R: Read> Array<R> {
    pub fn new(header: ArrayHeader, mut stream: R, options: &Options) -> Result<Self, ParseError> {
        let dtype = Dtype::parse(&header.descr).ok_or_else(|| {
            ParseError::of_file(format!(
                "the array's type is {:?}; save it with astype(numpy.uint8)",
                header.descr
            ))
        })?;
        let size = options.size();
        let side = size.side();
        let coding = header.coding(options);
        let (count, boards) = match coding {
            Coding::Logits => Some((header.shape[0], 1)),
            _ => header.records(size),
        }
        .ok_or_else(|| {
            let shape = &header.shape;
            let remedy = match Coding::of_shape(shape, size) {
                Coding::Logits => tokens::LOGITS_ELSEWHERE,
                _ => "reshape it",
            };
            ParseError::of_file(format!(
                "the shape {shape:?} is not (N, {side}, {side}) or (N, 2, {side}, {side}); {remedy}",
            ))
        })?;
        let elements = match coding {
            Coding::Logits => size.cells() * size.tokens(),
            Coding::Digits if dtype.is_long_string(size) => 1,
            _ => size.cells(),
        };
        let board_size = dtype.size * elements;
        let raw = vec![0; boards * board_size];
        let turn =
            || Fortran::new(spool(&mut stream)?, &header.shape, count, raw.len(), dtype.size);
        let fortran = header.is_fortran.then(turn).transpose()?;
        let stream = BufReader::with_capacity(128 << 10, stream);
        let options = options.clone();
        Ok(Self { stream, fortran, dtype, coding, count, taken: 0, board_size, raw, options })
    }

    pub fn next_record(&mut self) -> Result<Option<Record<Board>>, ParseError> {
        let line = self.taken + 1;
        let count = self.count;
        let is_padding =
            self.coding != Coding::Digits && Some(self.taken) == self.options.token_rows;
        if is_padding && self.taken < count {
            return Ok(None);
        }
        if self.taken == count {
            return match self.stream.read(&mut [0])? {
                0 => Ok(None),
                _ => fail(line, format!("data after the {count} records of the array's shape")),
            };
        }
        let read = match &mut self.fortran {
            Some(fortran) => fortran.read(self.taken, &mut self.raw),
            None => self.stream.read_exact(&mut self.raw),
        };
        read.map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => {
                ParseError::at(line, format!("the array is cut off; its shape has {count} records"))
            }
            _ => error.into(),
        })?;
        self.taken = line;

        let board = |bytes| self.board(bytes, line);
        let (puzzle, solution) = self.raw.split_at(self.board_size);
        let puzzle = board(puzzle)?;
        let solution = (!solution.is_empty()).then(|| board(solution)).transpose()?;
        Ok(Some(Record { puzzle, solution, line, lacks_solution: false, family: None }))
    }

    fn board(&self, bytes: &[u8], line: u64) -> Result<Board, ParseError> {
        let Self { dtype, coding, options, .. } = self;
        let board = coding.board(*dtype, bytes, options);
        // A mistaken coding is no fault of one row, and would spoil the others unseen.
        if let Some(doubt) = coding.doubt(*dtype, bytes, board.as_ref().ok(), options) {
            return fail(line, doubt);
        }
        match board {
            Err(_) if options.holds_answers => Ok(Board::empty(options.size())),
            board => board.map_err(|cause| ParseError::at(line, cause).of_row()),
        }
    }
}

impl<R: Read + Send> Source for Array<R> {
    fn read(&mut self, out: &mut Records, _: usize) -> Result<bool, ParseError> {
        Ok(self.next_record()?.map(|record| out.push(record)).is_some())
    }

    fn expected(&self) -> Option<u64> {
        Some(self.count)
    }
}
