//! Whether a part is whole.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::PartFile;
use super::checksum::Checksum;
use crate::files::encode::{Encoder, Format};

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
            let lines = |text: &mut dyn Read| count_lines(text, encoder.layout().format);
            let found = match encoder.layout().compression {
                // A file that has been cut fails to unpack.
                Some(compression) => {
                    lines(&mut compression.unpack(File::open(path)?)?).unwrap_or(0)
                }
                None => lines(&mut File::open(path)?)?,
            };
            let expected = encoder.lines(count, |mut text| lines(&mut text).unwrap_or(0));
            (found, expected, "whole lines")
        }
    };
    let length = if found < expected { "short" } else { "long" };
    Ok((found != expected).then(|| format!("{length}: {found} {unit} instead of {expected}")))
}

/// In CSV, a line end between quotes is part of a value, and does not count.
fn count_lines(text: &mut dyn Read, format: Format) -> io::Result<u128> {
    let quote = if format == Format::Csv { b'"' } else { b'\n' };
    let mut file = BufReader::with_capacity(128 << 10, text);
    let mut is_quoted = false;
    let mut count = 0;
    loop {
        let bytes = file.fill_buf()?;
        let size = bytes.len();
        if size == 0 {
            return Ok(count);
        }
        for at in memchr::memchr2_iter(b'\n', quote, bytes) {
            match bytes[at] {
                b'\n' => count += u128::from(!is_quoted),
                _ => is_quoted = !is_quoted,
            }
        }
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
