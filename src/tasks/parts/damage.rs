//! Whether a part is whole.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::PartFile;
use super::checksum::Checksum;
use crate::files::encode::Encoder;

/// What is wrong with the length of a part.
pub fn wrong_length(part: &PartFile, encoder: &Encoder) -> io::Result<Option<String>> {
    let path = &part.path;
    let count = part.count();
    let bytes = u128::from(path.metadata()?.len());
    let (found, expected, unit) = match (Checksum::read(&part.checksum), encoder.file_size(count)) {
        (Some(checksum), _) => (bytes, checksum.bytes.into(), "bytes"),
        (None, (size, true)) => (bytes, size, "bytes"),
        (None, _) if encoder.has_row_groups() => (parquet_rows(path)?, count, "readable records"),
        (None, _) => {
            let found = match encoder.layout().compression {
                // A file that has been cut fails to unpack.
                Some(compression) => lines(compression.unpack(File::open(path)?)?).unwrap_or(0),
                None => lines(File::open(path)?)?,
            };
            (found, encoder.lines(count), "whole lines")
        }
    };
    let length = if found < expected { "short" } else { "long" };
    Ok((found != expected).then(|| format!("{length}: {found} {unit} instead of {expected}")))
}

fn lines(text: impl Read) -> io::Result<u128> {
    let mut file = BufReader::with_capacity(128 << 10, text);
    let mut count = 0;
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
    Ok(crate::files::read::parquet_rows(&File::open(path)?).unwrap_or(0).into())
}

#[cfg(not(feature = "parquet"))]
fn parquet_rows(_: &Path) -> io::Result<u128> {
    Err(io::ErrorKind::Unsupported.into())
}
