//! NumPy arrays: grids or puzzles, or pairs of puzzle and solution.

mod dtype;
mod fortran;

use std::io::{self, BufReader, ErrorKind, Read};

use super::error::{ParseError, fail};
use super::options::Options;
use super::record::Record;
use super::source::Source;
use super::unwrap::spool;
use dtype::Dtype;
use fortran::Fortran;

pub struct ArrayHeader {
    descr: String,
    is_fortran: bool,
    shape: Vec<u64>,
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
        })
    }

    /// Whether it is shaped like boards, and is not a mask or a list of other values.
    pub fn has_boards(&self) -> bool {
        let is_long_string = Dtype::parse(&self.descr).is_some_and(Dtype::is_long_string);
        self.records(is_long_string).is_some() && !self.descr.ends_with("b1") && self.shape != [81]
    }

    /// The number of records, and the boards in each.
    fn records(&self, is_long_string: bool) -> Option<(u64, usize)> {
        // An axis of length 1, such as the channel of an image, changes nothing.
        let later = self.shape.iter().skip(1).filter(|&&size| size != 1);
        let sizes: Vec<_> = self.shape.first().into_iter().chain(later).copied().collect();
        match (is_long_string, &sizes[..]) {
            (false, [9, 9] | [81]) | (true, []) => Some((1, 1)),
            (false, &([count, 9, 9] | [count, 81])) | (true, &[count]) => Some((count, 1)),
            (false, &([count, 2, 9, 9] | [count, 2, 81] | [count, 162])) | (true, &[count, 2]) => {
                Some((count, 2))
            }
            _ => None,
        }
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
    count: u64,
    taken: u64,
    board_size: usize,
    /// The bytes of one record.
    raw: Vec<u8>,
    /// If so, a board that cannot be read is one of blanks.
    holds_answers: bool,
}

impl<R: Read> Array<R> {
    pub fn new(header: ArrayHeader, mut stream: R, options: &Options) -> Result<Self, ParseError> {
        let dtype = Dtype::parse(&header.descr).ok_or_else(|| {
            ParseError::of_file(format!(
                "the array's type is {:?}; save it with astype(numpy.uint8)",
                header.descr
            ))
        })?;
        let (count, boards) = header.records(dtype.is_long_string()).ok_or_else(|| {
            ParseError::of_file(format!(
                "the shape {:?} is not (N, 9, 9) or (N, 2, 9, 9); reshape it",
                header.shape
            ))
        })?;
        let board_size = dtype.size * if dtype.is_long_string() { 1 } else { 81 };
        let raw = vec![0; boards * board_size];
        let turn =
            || Fortran::new(spool(&mut stream)?, &header.shape, count, raw.len(), dtype.size);
        let fortran = header.is_fortran.then(turn).transpose()?;
        let stream = BufReader::with_capacity(128 << 10, stream);
        let holds_answers = options.holds_answers;
        Ok(Self { stream, fortran, dtype, count, taken: 0, board_size, raw, holds_answers })
    }

    pub fn next_record(&mut self) -> Result<Option<Record>, ParseError> {
        let line = self.taken + 1;
        let count = self.count;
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

        let board = |bytes| match self.dtype.board(bytes, self.holds_answers) {
            Err(_) if self.holds_answers => Ok([0; 81]),
            board => board.map_err(|cause| ParseError::at(line, cause)),
        };
        let (puzzle, solution) = self.raw.split_at(self.board_size);
        let solution = (!solution.is_empty()).then(|| board(solution));
        Ok(Some(Record::new(board(puzzle)?, solution.transpose()?, line)))
    }
}

impl<R: Read + Send> Source for Array<R> {
    fn read(&mut self, out: &mut Vec<Record>, _: usize) -> Result<bool, ParseError> {
        Ok(self.next_record()?.map(|record| out.push(record)).is_some())
    }

    fn expected(&self) -> Option<u64> {
        Some(self.count)
    }
}
