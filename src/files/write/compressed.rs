//! Compressed text, made on all cores.
//!
//! A file is one gzip member or one zstd frame, since many readers silently stop after the first.

use std::io::Write;
use std::iter;

use flate2::Crc;
use flate2::write::DeflateEncoder;

use super::stages::{ChunkJobs, fill_new_chunk, regrouped, report};
use super::{Tally, Writer};
use crate::base::error::{Error, Result};
use crate::base::pipeline::{Cancel, Meter, Pipeline};
use crate::files::encode::{Compression, Counted, Destination, Encoder, Sink};

/// Bytes of text in a block.
const BLOCK: usize = 256 << 10;

/// On digits, higher levels take several times as long and save a few percent.
const GZIP_LEVEL: u32 = 3;

/// Deflate, with no name, no time and an unknown system (RFC 1952).
const GZIP_HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];

impl Writer<'_> {
    pub(super) fn write_compressed(
        mut self,
        compression: Compression,
        encoder: &Encoder,
        meter: &Meter,
        jobs: ChunkJobs<'_, '_>,
    ) -> Result<Tally> {
        // This sink writes the plain text into a buffer. It is `None` once that text has ended.
        let mut open_sink =
            Some(Sink::new(encoder, Destination::Buffer(vec![]), self.count, self.origin)?);
        let mut tally = Tally::default();
        let mut out = Counted::new(self.out);
        self.workers.pipeline(|pipeline| {
            let mut chunks = pipeline.map(jobs, fill_new_chunk);
            let texts = iter::from_fn(|| {
                let sink = open_sink.as_mut()?;
                let Some(chunk) = chunks.next() else {
                    let footer = sink.finish().map(|_| sink.take_buffer());
                    open_sink = None;
                    return Some(footer.map_err(Error::from));
                };
                Some(chunk.and_then(|mut chunk| {
                    sink.write(&mut chunk)?;
                    sink.flush()?;
                    report(&mut chunk, &mut tally, meter, &mut self.on_note)?;
                    Ok(sink.take_buffer())
                }))
            });
            let blocks = regrouped(texts, BLOCK, |_, more| more.len());
            match compression {
                Compression::Gzip => write_gzip(pipeline, blocks, &mut out),
                #[cfg(feature = "zstd")]
                Compression::Zstd => {
                    use crate::files::encode::zstd_frame::{header, write_body};
                    // Readers that unpack in one call need the length in the header.
                    let known = self.count.and_then(|count| encoder.text_length(count));
                    let must_amend = known.is_none() && out.can_amend();
                    out.write_all(&header(known.or(must_amend.then_some(0))))?;
                    let length = write_body(blocks, self.workers.threads(), &mut out)?;
                    if must_amend {
                        out.amend(&header(Some(length)))?;
                    }
                    Ok(())
                }
                #[cfg(not(feature = "zstd"))]
                Compression::Zstd => unreachable!("the layout has been checked"),
            }
        })?;
        out.flush()?;
        Ok(Tally { bytes: out.bytes, ..tally })
    }
}

/// Workers deflate each block by itself. A flush ends it on a whole byte, so the blocks can be joined.
fn write_gzip(
    pipeline: &Pipeline<'_, '_>,
    blocks: impl Iterator<Item = Result<Vec<u8>>>,
    out: &mut impl Write,
) -> Result<()> {
    let encoder = || DeflateEncoder::new(vec![], flate2::Compression::new(GZIP_LEVEL));
    let deflate = move |text: Vec<u8>, _: &Cancel| {
        let (mut crc, mut encoder) = (Crc::new(), encoder());
        crc.update(&text);
        encoder.write_all(&text)?;
        Ok((encoder.flush_finish()?, crc))
    };
    let mut whole = Crc::new();
    out.write_all(&GZIP_HEADER)?;
    for block in pipeline.map(blocks, deflate) {
        let (bytes, crc) = block?;
        whole.combine(&crc);
        out.write_all(&bytes)?;
    }
    out.write_all(&encoder().finish()?)?;
    Ok(out.write_all(&[whole.sum(), whole.amount()].map(u32::to_le_bytes).concat())?)
}
