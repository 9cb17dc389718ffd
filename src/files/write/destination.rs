//! A writer's output, with its type hidden.

use std::io::{self, IoSlice, Write};

use super::Writer;
use crate::files::encode::Amend;

pub trait Destination: Write {
    fn amend(&mut self, header: &[u8]) -> io::Result<()>;
}

impl<W: Write> Writer<'_, W> {
    /// Lends `body` this writer, with the type of its output hidden.
    pub(crate) fn erased<T>(self, body: impl FnOnce(Writer<'_, &mut dyn Destination>) -> T) -> T {
        let Self { out, amend, target, layout, workers, on_note, count, origin } = self;
        let out: &mut dyn Destination = &mut Amendable { out, amend };
        let pass_on: Amend<&mut dyn Destination> = |out, header| out.amend(header);
        body(Writer {
            out,
            amend: amend.and(Some(pass_on)),
            target,
            layout,
            workers,
            on_note,
            count,
            origin,
        })
    }
}

struct Amendable<W> {
    out: W,
    amend: Option<Amend<W>>,
}

impl<W: Write> Destination for Amendable<W> {
    fn amend(&mut self, header: &[u8]) -> io::Result<()> {
        self.amend.ok_or(io::ErrorKind::Unsupported)?(&mut self.out, header)
    }
}

impl<W: Write> Write for Amendable<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn write_vectored(&mut self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        self.out.write_vectored(slices)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
