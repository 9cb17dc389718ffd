//! Temporary storage for data that must wait and may not fit in memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use super::error::context;

/// Bytes that are all written first, and then read back. Whenever they outgrow their room in memory,
/// they move to a temporary file.
#[derive(Default)]
pub struct Spill {
    /// The older bytes, and how many they are.
    file: Option<File>,
    in_file: u64,
    /// The newer bytes. Without a file, these are all of them.
    pub recent: Vec<u8>,
}

impl Spill {
    /// The buffer to append `length` bytes to. It is emptied into the file first if it would outgrow `room`.
    #[inline]
    pub fn room_for(&mut self, length: usize, room: usize) -> io::Result<&mut Vec<u8>> {
        if self.recent.len() + length > room {
            self.write_recent()?;
            self.recent.shrink_to(room);
        }
        Ok(&mut self.recent)
    }

    /// How many bytes have been written.
    pub fn len(&self) -> u64 {
        self.in_file + self.recent.len() as u64
    }

    pub fn has_file(&self) -> bool {
        self.file.is_some()
    }

    /// Moves all bytes to the file, and frees the memory.
    pub fn evict(&mut self) -> io::Result<()> {
        self.write_recent().map(|()| self.recent = vec![])
    }

    /// Overwrites `bytes` with up to `most` bytes from `start` on.
    pub fn read(&mut self, start: u64, most: usize, bytes: &mut Vec<u8>) -> io::Result<()> {
        if self.has_file() && !self.recent.is_empty() {
            self.evict()?;
        }
        bytes.resize((self.len() - start).min(most as u64) as usize, 0);
        match &mut self.file {
            Some(file) => file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(bytes)),
            None => (&self.recent[start as usize..]).read_exact(bytes),
        }
    }

    fn write_recent(&mut self) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(temporary_file()?),
        };
        file.write_all(&self.recent).map_err(cannot_spill)?;
        self.in_file += self.recent.len() as u64;
        self.recent.clear();
        Ok(())
    }
}

/// A file without a name, for a caller that does its own buffering.
pub fn temporary_file() -> io::Result<File> {
    tempfile::tempfile().map_err(cannot_spill)
}

pub fn cannot_spill(error: io::Error) -> io::Error {
    let folder = std::env::temp_dir();
    context(format_args!("cannot spill to TMPDIR, which is {}", folder.display()), error)
}
