//! The writer's side of a format: header, chunks and footer.

use std::fs::File;
use std::io::{self, Seek, Write};

use super::aligned::Aligned;
use super::{Chunk, Counted, Destination, Encoder, Format, html};
use crate::base::error::Result;
use crate::base::spill::temporary_file;

pub struct Sink<'a, 'out> {
    encoder: &'a Encoder,
    out: Counted<'out>,
    body: Body,
    records: u128,
    /// True if the header holds a count that is not known yet.
    must_amend: bool,
}

enum Body {
    /// Chunks go out as they are, after a header that waits for the first of them.
    Direct(Aligned),
    /// The header needs the count and cannot be amended, so chunks wait in a temporary file.
    Spooled(File),
    Page(html::Page),
    #[cfg(feature = "parquet")]
    Parquet(Box<super::parquet::FileWriter>),
}

impl<'a, 'out> Sink<'a, 'out> {
    /// Starts a file of `count` records, if that is known. `origin` says in JSON how they are
    /// made, for a format that has a place for it.
    #[cfg_attr(not(feature = "parquet"), expect(unused_variables))]
    pub fn new(
        encoder: &'a Encoder,
        out: Destination<'out>,
        count: Option<u128>,
        origin: Option<String>,
    ) -> io::Result<Self> {
        let out = Counted::new(out);
        let must_amend =
            out.can_amend() && count.is_none() && encoder.layout().format == Format::Npy;
        let body = match (encoder.layout().format, count) {
            #[cfg(feature = "parquet")]
            (Format::Parquet, _) => {
                Body::Parquet(super::parquet::FileWriter::new(encoder.layout(), origin)?.into())
            }
            (Format::Html, _) => Body::Page(html::Page::new(encoder.layout())),
            (Format::Npy, None) if !must_amend => Body::Spooled(temporary_file()?),
            _ => Body::Direct(Aligned::new(encoder.header(count.unwrap_or(0)))),
        };
        Ok(Self { encoder, out, body, records: 0, must_amend })
    }

    pub fn write(&mut self, chunk: &mut Chunk) -> Result<()> {
        if self.encoder.layout().format == Format::Json && self.records == 0 && chunk.records > 0 {
            // See `table::item`.
            chunk.bytes[0] = b'[';
        }
        self.records += u128::from(chunk.records);
        match &mut self.body {
            Body::Direct(aligned) => aligned.write(&mut chunk.bytes, &mut self.out)?,
            Body::Spooled(file) => file.write_all(&chunk.bytes)?,
            Body::Page(page) => page.add(chunk)?,
            #[cfg(feature = "parquet")]
            Body::Parquet(writer) => writer.write(chunk, &mut self.out)?,
        }
        Ok(())
    }

    /// Writes what has been held back.
    pub fn flush(&mut self) -> io::Result<()> {
        match &mut self.body {
            Body::Direct(aligned) if !self.must_amend => {
                aligned.flush(&mut self.out).and_then(|()| self.out.flush())
            }
            _ => Ok(()),
        }
    }

    /// Empties a [`Destination::Buffer`].
    pub fn take_buffer(&mut self) -> Vec<u8> {
        if let Destination::Buffer(bytes) = &mut self.out.to {
            std::mem::take(bytes)
        } else {
            vec![]
        }
    }

    /// Ends the file, and returns its size. Call it once.
    pub fn finish(&mut self) -> io::Result<u64> {
        match &mut self.body {
            Body::Direct(aligned) => {
                aligned.flush(&mut self.out)?;
                self.out.write_all(&self.encoder.footer(self.records))?;
            }
            Body::Spooled(file) => {
                self.out.write_all(&self.encoder.header(self.records))?;
                file.rewind()?;
                io::copy(file, &mut self.out)?;
            }
            Body::Page(page) => page.write(&mut self.out)?,
            #[cfg(feature = "parquet")]
            Body::Parquet(writer) => writer.finish(&mut self.out)?,
        }
        if self.must_amend {
            self.out.amend(&self.encoder.header(self.records))?;
        }
        self.out.flush().map(|()| self.out.bytes)
    }
}
