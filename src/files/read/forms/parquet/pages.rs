//! A limit on the size of pages. The `parquet` crate unpacks a page whole, however large.

use std::fs::File;
use std::io::{BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytes::Bytes;
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{ChunkReader, Length};

/// The pages of one column in one row group. Each header is checked as the crate comes to it.
pub struct Pages {
    file: Arc<File>,
    limit: u64,
    next_header: AtomicU64,
}

impl Pages {
    pub fn new(file: Arc<File>, start: u64, limit: u64) -> Self {
        Self { file, limit, next_header: start.into() }
    }
}

impl Length for Pages {
    fn len(&self) -> u64 {
        self.file.len()
    }
}

impl ChunkReader for Pages {
    type T = BufReader<File>;

    fn get_read(&self, start: u64) -> Result<Self::T> {
        if start == self.next_header.load(Relaxed) {
            check_size("page", PageSize::at(&self.file, start)?.bytes, self.limit)?;
        }
        self.file.get_read(start)
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        self.next_header.store(start.saturating_add(length as u64), Relaxed);
        self.file.get_bytes(start, length)
    }
}

pub fn check_size(what: &str, bytes: u64, limit: u64) -> Result<()> {
    if bytes <= limit {
        return Ok(());
    }
    let advice = format!("allow more memory, or save the file with smaller {what}s");
    let cause = format!("a Parquet {what} of {bytes} bytes is past the limit of {limit}; {advice}");
    Err(ParquetError::External(Box::new(TooLarge(cause))))
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct TooLarge(String);

pub struct PageSize {
    /// Packed or unpacked, whichever is more.
    pub bytes: u64,
    pub values: u64,
}

impl PageSize {
    /// A header is a Thrift struct that starts with the type, the two sizes and perhaps a
    /// checksum. Then comes a struct that starts with the number of values.
    pub fn at(file: &File, start: u64) -> Result<Self> {
        const NEXT_INTEGER: u8 = 0x15;
        let mut header = vec![];
        file.get_read(start)?.take(64).read_to_end(&mut header)?;
        let mut bytes = header.into_iter();
        let mut numbers = vec![];
        while bytes.next() == Some(NEXT_INTEGER) {
            numbers.push(zigzag(&mut bytes));
        }
        let values = if bytes.next() == Some(NEXT_INTEGER) { zigzag(&mut bytes) } else { 0 };
        match numbers[..] {
            [_, unpacked, packed, ..] => Ok(Self { bytes: unpacked.max(packed), values }),
            _ => Err(ParquetError::General("a page has no header".into())),
        }
    }
}

/// The size of a number that has seven bits a byte, and its sign in the lowest.
fn zigzag(bytes: &mut impl Iterator<Item = u8>) -> u64 {
    let mut number = 0;
    for (shift, byte) in (0..64).step_by(7).zip(bytes) {
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            break;
        }
    }
    number >> 1
}
