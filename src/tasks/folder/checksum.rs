//! The length and the checksum of each part, stored when it is finished.
//!
//! Each part has a file of its own, so processes need not agree on anything. It is written just
//! before the part appears. A part without one is checked only by its length.

use std::fs::{self, File};
use std::io::{self, BufReader, IoSlice, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::pipeline::Workers;
use crate::files::encode::{Amend, Destination, Layout};
use crate::files::output::{Output, cannot_write};
use crate::files::write::Writer;

/// The length and the CRC-32 of a part. Its JSON is a stored format.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Checksum {
    pub bytes: u64,
    pub crc32: u32,
}

impl Checksum {
    pub fn read(path: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(path).ok()?).ok()
    }

    pub fn of_file(part: &Path) -> io::Result<Self> {
        let mut summed = Summed::new(io::sink());
        io::copy(&mut BufReader::with_capacity(128 << 10, File::open(part)?), &mut summed)?;
        Ok(summed.checksum())
    }

    /// Stores the checksum without flushing it to the disk. If a crash loses it, the part simply has no checksum.
    pub fn write(self, path: &Path) -> Result<()> {
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .map_err(|error| cannot_write(path.display(), error))?;
        let mut output = Output::create(path)?;
        output.write_all(
            format!("{}\n", serde_json::to_string(&self).map_err(io::Error::from)?).as_bytes(),
        )?;
        output.commit()
    }
}

/// The longest header that is ever amended.
const LONGEST_HEADER: usize = 128;

/// A writer that computes the checksum of all that it passes on.
pub struct Summed<W> {
    inner: W,
    bytes: u64,
    /// The first bytes may still change, so they are summed last.
    head: Vec<u8>,
    rest: crc32fast::Hasher,
}

impl<W> Summed<W> {
    pub fn new(inner: W) -> Self {
        Self { inner, bytes: 0, head: vec![], rest: crc32fast::Hasher::new() }
    }

    pub fn checksum(self) -> Checksum {
        let mut whole = crc32fast::Hasher::new();
        whole.update(&self.head);
        whole.combine(&self.rest);
        Checksum { bytes: self.bytes, crc32: whole.finalize() }
    }
}

impl Summed<&mut Output> {
    pub fn writer<'a>(&'a mut self, layout: &Layout, workers: &'a Workers) -> Writer<'a> {
        Writer::to(Destination::File(Box::new(self)), layout.clone(), workers)
    }
}

impl Amend for &mut Summed<&mut Output> {
    fn amend(&mut self, header: &[u8]) -> io::Result<()> {
        self.head[..header.len()].copy_from_slice(header);
        self.inner.overwrite_start(header)
    }
}

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_vectored(&[IoSlice::new(bytes)])
    }

    fn write_vectored(&mut self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        let written = self.inner.write_vectored(slices)?;
        let mut left = written;
        for slice in slices {
            let taken = &slice[..left.min(slice.len())];
            let (head, rest) = taken.split_at(taken.len().min(LONGEST_HEADER - self.head.len()));
            self.head.extend(head);
            self.rest.update(rest);
            left -= taken.len();
        }
        self.bytes += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
