//! NumPy arrays of integers: grids or puzzles, or pairs of puzzle and solution.

use std::io::{BufReader, ErrorKind, Read};

use super::sniff::Stream;
use super::{Damage, Record, Source};

pub struct Array {
    stream: BufReader<Stream>,
    count: u64,
    taken: u64,
    /// The bytes of one little-endian value.
    width: usize,
    /// The bytes of one record.
    raw: Vec<u8>,
}

impl Array {
    pub fn new(stream: Stream) -> Result<Self, Damage> {
        let mut stream = BufReader::with_capacity(128 << 10, stream);
        let header =
            read_header(&mut stream).map_err(|_| Damage::of_file("the NumPy header is damaged"))?;
        let value = |key: &str, end: char| {
            let (_, rest) = header.split_once(key)?;
            rest.split_once(end).map(|(value, _)| value)
        };
        let width = match value("'descr':'", '\'').map(str::as_bytes) {
            Some([b'|' | b'<', b'u' | b'i', width @ (b'1' | b'2' | b'4' | b'8')]) => {
                usize::from(width - b'0')
            }
            _ => {
                return Err(Damage::of_file(
                    "the array must hold little-endian integers, such as uint8",
                ));
            }
        };
        if !header.contains("'fortran_order':False") {
            return Err(Damage::of_file(
                "the array must be in C order; use numpy.ascontiguousarray",
            ));
        }
        let shape = value("'shape':(", ')').unwrap_or("");
        let sizes: Result<Vec<u64>, _> = shape.split_terminator(',').map(str::parse).collect();
        let (count, boards) = match sizes.unwrap_or_default()[..] {
            [9, 9] | [81] => (1, 1),
            [count, 9, 9] | [count, 81] => (count, 1),
            [count, 2, 9, 9] | [count, 2, 81] => (count, 2),
            _ => {
                return Err(Damage::of_file(format!(
                    "the shape ({shape}) is not (N, 9, 9) or (N, 2, 9, 9)"
                )));
            }
        };
        Ok(Self { stream, count, taken: 0, width, raw: vec![0; boards * 81 * width] })
    }
}

/// The header's dictionary, without spaces.
fn read_header(stream: &mut impl Read) -> std::io::Result<String> {
    let (mut magic, mut length) = ([0; 8], [0; 4]);
    stream.read_exact(&mut magic)?;
    stream.read_exact(&mut length[..if magic[6] == 1 { 2 } else { 4 }])?;
    let mut header = vec![0; u32::from_le_bytes(length).min(1 << 16) as usize];
    stream.read_exact(&mut header)?;
    Ok(String::from_utf8_lossy(&header).replace(' ', ""))
}

impl Source for Array {
    fn read(&mut self, out: &mut Vec<Record>, _: usize) -> Result<bool, Damage> {
        let (line, count) = (self.taken + 1, self.count);
        if self.taken == count {
            return match self.stream.read(&mut [0])? {
                0 => Ok(false),
                _ => Err(Damage::at(
                    line,
                    format!("data after the {count} records of the array's shape"),
                )),
            };
        }
        self.stream.read_exact(&mut self.raw).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => {
                Damage::at(line, format!("the array is cut off; its shape has {count} records"))
            }
            _ => error.into(),
        })?;
        self.taken = line;

        let mut boards = self.raw.chunks_exact(81 * self.width).map(|raw| {
            let cells: [u8; 81] = raw.try_into().unwrap_or_else(|_| {
                std::array::from_fn(|cell| match &raw[cell * self.width..][..self.width] {
                    [low, high @ ..] if high.iter().all(|&byte| byte == 0) => *low,
                    _ => u8::MAX,
                })
            });
            match cells.iter().max() {
                Some(..=9) => Ok(cells),
                _ => Err(Damage::at(line, "a cell holds a value outside 0 to 9")),
            }
        });
        let (cells, solution) = (boards.next().transpose()?, boards.next().transpose()?);
        out.extend(cells.map(|cells| Record::new(cells, solution, line)));
        Ok(true)
    }

    fn expected(&self) -> Option<u64> {
        Some(self.count)
    }
}
