//! Whether a part is whole.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use super::receipt::Receipt;
use crate::format::Encoder;

/// What is wrong with the length of a part that should have `count` records.
pub fn wrong_length(part: &Path, count: u128, encoder: &Encoder) -> io::Result<Option<String>> {
    let bytes = u128::from(part.metadata()?.len());
    let (found, expected, unit) = match (Receipt::read(part), encoder.file_size(count)) {
        (Some(receipt), _) => (bytes, receipt.bytes.into(), "bytes"),
        (None, (size, true)) => (bytes, size, "bytes"),
        (None, _) if encoder.has_row_groups() => (parquet_rows(part)?, count, "readable records"),
        (None, _) => (lines(part)?, count + encoder.header_lines(), "whole lines"),
    };
    let length = if found < expected { "short" } else { "long" };
    Ok((found != expected).then(|| format!("{length}: {found} {unit} instead of {expected}")))
}

pub fn has_wrong_checksum(part: &Path) -> io::Result<bool> {
    Receipt::read(part).map_or(Ok(false), |stored| Ok(Receipt::of_file(part)? != stored))
}

fn lines(path: &Path) -> io::Result<u128> {
    let (mut file, mut count) = (BufReader::with_capacity(128 << 10, File::open(path)?), 0);
    loop {
        let bytes = file.fill_buf()?;
        let size = bytes.len();
        if size == 0 {
            return Ok(count);
        }
        count += memchr::memchr_iter(b'\n', bytes).count() as u128;
        file.consume(size);
    }
}

/// A file that has been cut has lost its index, and so all its rows.
#[cfg(feature = "parquet")]
fn parquet_rows(path: &Path) -> io::Result<u128> {
    Ok(crate::read::parquet_rows(&File::open(path)?).unwrap_or(0).into())
}

#[cfg(not(feature = "parquet"))]
fn parquet_rows(_: &Path) -> io::Result<u128> {
    Err(io::ErrorKind::Unsupported.into())
}
