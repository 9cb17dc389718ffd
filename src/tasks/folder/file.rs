//! One file of a folder: where it is, what it holds, and whether it is whole.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::checksum::Checksum;
use super::names::{checksum_path, part_path};
use crate::base::error::{Error, Result, context};
use crate::files::encode::{Encoder, Field, Format, Layout};
use crate::files::read::{ColumnName, Reader, Records};

/// One part of one split.
#[derive(Clone)]
pub struct PartFile {
    /// Empty if the folder has no splits.
    pub split: String,
    pub path: PathBuf,
    pub checksum: PathBuf,
    /// The positions of its records in the run.
    pub positions: Range<u128>,
}

/// What reading a part has shown so far.
#[derive(Default)]
pub struct ReadSoFar {
    pub count: u128,
    /// The [identities](crate::board::BoardRef::identity) of its first and its last record.
    pub first: Vec<u8>,
    pub last: Vec<u8>,
}

impl ReadSoFar {
    pub fn add(&mut self, records: &Records) {
        if let Some(last) = records.iter().next_back() {
            self.last = last.puzzle.identity().into();
            if self.count == 0 {
                self.first = records.get(0).puzzle.identity().into();
            }
        }
        self.count += records.len() as u128;
    }
}

impl PartFile {
    pub fn new(
        top: &Path,
        split: &str,
        part: u32,
        layout: &Layout,
        positions: Range<u128>,
    ) -> Self {
        let (path, checksum) =
            (top.join(part_path(split, part, layout)), top.join(checksum_path(split, part)));
        Self { split: split.into(), path, checksum, positions }
    }

    pub fn count(&self) -> u128 {
        self.positions.end - self.positions.start
    }

    /// A reader that is told the size, and which columns have the boards, whatever their names suggest.
    pub fn open(&self, layout: &Layout) -> Result<Reader> {
        let mut reader = Reader::open(&self.path)?;
        reader.options = reader.options.with_size(layout.size, layout.symbols);
        reader.options.knows_box = true;
        if layout.format.is_table() {
            let place_of =
                |field| layout.columns.iter().position(|column| column.board() == Some(field));
            let shown = [Field::Puzzle, Field::Solution].into_iter().filter_map(place_of);
            let mut names = shown.map(|at| match layout.no_header {
                true => ColumnName::Unnamed,
                false => ColumnName::Required(layout.columns[at].name.clone()),
            });
            // Solutions alone are read as grids.
            reader.options.puzzle = names.next().unwrap_or(ColumnName::Unnamed);
            reader.options.solution = names.next().unwrap_or(ColumnName::Unnamed);
        }
        Ok(reader)
    }

    pub fn has_checksum(&self) -> bool {
        Checksum::read(&self.checksum).is_some()
    }

    /// Whether the part is there. A part of the wrong length is an error.
    pub fn is_written(&self, encoder: &Encoder) -> Result<bool> {
        match self.wrong_length(encoder) {
            Ok(None) => Ok(true),
            Ok(Some(reason)) => Err(Error::Invalid(format!(
                "{} has been damaged ({reason}); remove it and run again",
                self.path.display()
            ))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            Err(error) => Err(self.cannot_read(error)),
        }
    }

    /// What is wrong with its length or its checksum.
    pub fn damage(&self, encoder: &Encoder) -> Result<Option<String>> {
        let examine = || match (self.wrong_length(encoder)?, Checksum::read(&self.checksum)) {
            (None, Some(stored)) if stored != Checksum::of_file(&self.path)? => {
                Ok(Some("its checksum is not the one it was written with".into()))
            }
            (reason, _) => Ok(reason),
        };
        examine().map_err(|error| self.cannot_read(error))
    }

    /// What is wrong with the number of records that were read.
    pub fn wrong_count(&self, read: &ReadSoFar) -> Option<String> {
        wrong_amount(read.count, self.count(), "records")
    }

    fn wrong_length(&self, encoder: &Encoder) -> io::Result<Option<String>> {
        let path = &self.path;
        let count = self.count();
        let bytes = u128::from(path.metadata()?.len());
        let (found, expected, unit) =
            match (Checksum::read(&self.checksum), encoder.file_size(count)) {
                (Some(checksum), _) => (bytes, checksum.bytes.into(), "bytes"),
                (None, (size, true)) => (bytes, size, "bytes"),
                (None, _) if encoder.has_row_groups() => {
                    (parquet_rows(path)?, count, "readable records")
                }
                // A kept value may have any number of lines. The records are counted when they are read.
                (None, _) if encoder.layout().has_kept_columns() => return Ok(None),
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
        Ok(wrong_amount(found, expected, unit))
    }

    fn cannot_read(&self, error: io::Error) -> Error {
        context(format_args!("cannot read {}", self.path.display()), error).into()
    }
}

fn wrong_amount(found: u128, expected: u128, unit: &str) -> Option<String> {
    let length = if found < expected { "short" } else { "long" };
    (found != expected).then(|| format!("{length}: {found} {unit} instead of {expected}"))
}

/// Counts line ends. In CSV, a line end between quotes is part of a value, and does not count.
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
