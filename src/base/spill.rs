//! Temporary storage for what must wait and may not fit in memory.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use tempfile::SpooledTempFile;

use super::error::context;

const BUFFER: usize = 64 << 10;

/// Bytes that are written once, and then read back from the start. They stay in memory up to a
/// limit, and move to a temporary file beyond it.
pub struct Spill(BufWriter<SpooledTempFile>);

pub type SpillReader = BufReader<SpooledTempFile>;

impl Spill {
    pub fn new(memory: u64) -> Self {
        let file = SpooledTempFile::new(memory.try_into().unwrap_or(usize::MAX));
        Self(BufWriter::with_capacity(BUFFER, file))
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes).map_err(cannot_spill)
    }

    pub fn into_reader(self) -> io::Result<SpillReader> {
        let mut file = self.0.into_inner().map_err(|error| cannot_spill(error.into_error()))?;
        file.rewind()?;
        Ok(BufReader::with_capacity(BUFFER, file))
    }
}

pub fn read_array<const N: usize>(stored: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    stored.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// A file without a name, for a caller that does its own buffering.
pub fn temporary_file() -> io::Result<File> {
    tempfile::tempfile().map_err(cannot_spill)
}

pub fn cannot_spill(error: io::Error) -> io::Error {
    let folder = std::env::temp_dir();
    context(format_args!("cannot spill to TMPDIR, which is {}", folder.display()), error)
}
