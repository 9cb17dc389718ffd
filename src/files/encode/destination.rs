//! Where a sink's bytes go.

use std::io::{self, IoSlice, Write};

/// A file whose first bytes can be overwritten, to enter a length that was not known at the start.
pub trait Amend: Write {
    fn amend(&mut self, header: &[u8]) -> io::Result<()>;
}

pub enum Destination<'a> {
    Stream(Box<dyn Write + 'a>),
    File(Box<dyn Amend + 'a>),
    /// For text that is still to be compressed.
    Buffer(Vec<u8>),
}

/// A destination that counts its bytes.
pub struct Counted<'a> {
    pub to: Destination<'a>,
    pub bytes: u64,
}

impl<'a> Counted<'a> {
    pub fn new(to: Destination<'a>) -> Self {
        Self { to, bytes: 0 }
    }

    pub fn can_amend(&self) -> bool {
        matches!(self.to, Destination::File(_))
    }

    pub fn amend(&mut self, header: &[u8]) -> io::Result<()> {
        match &mut self.to {
            Destination::File(file) => file.amend(header),
            _ => Err(io::ErrorKind::Unsupported.into()),
        }
    }

    fn stream(&mut self) -> &mut dyn Write {
        match &mut self.to {
            Destination::Stream(stream) => stream,
            Destination::File(file) => file,
            Destination::Buffer(bytes) => bytes,
        }
    }
}

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream().write(bytes).inspect(|&written| self.bytes += written as u64)
    }

    fn write_vectored(&mut self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        self.stream().write_vectored(slices).inspect(|&written| self.bytes += written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream().flush()
    }
}
