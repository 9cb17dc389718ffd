//! One zstd frame, made the quick way where that is as small.
//!
//! Random digits hold no repeated strings, so the search for them takes most of zstd's time and
//! finds nothing. Other text is full of them. A sample decides which kind it is.

use std::io::{self, Write};

use zstd::bulk::Compressor;
use zstd::zstd_safe::{CParameter, MAGICNUMBER, ParamSwitch};

use crate::base::error::Result;

/// The bytes that are packed both ways.
const SAMPLE: usize = 12 << 10;

/// The search is left out unless it saves more than one part in this many.
const LEAST_SAVING: usize = 100;

/// A level so low that it looks for hardly any repeats.
const NO_SEARCH: i32 = -1_000;

/// Low levels would otherwise store the bytes as they are, and not in short codes.
const SHORT_CODES: CParameter = CParameter::LiteralCompressionMode(ParamSwitch::Enable);

/// A file's repeats reach back 2 to the power of this. A reader must hold that many bytes.
const WINDOW_LOG: u8 = 18;

/// The bytes of a file that one thread packs at a time. zstd allows no fewer.
const JOB: u32 = 512 << 10;

/// A frame for a block that is in memory. `level` is for one that is worth searching.
pub fn pack(block: &[u8], level: i32) -> io::Result<Vec<u8>> {
    pack_at(block, level_for(block, level)?)
}

fn pack_at(block: &[u8], level: i32) -> io::Result<Vec<u8>> {
    let mut zstd = Compressor::new(level)?;
    zstd.include_checksum(true)?;
    zstd.set_parameter(SHORT_CODES)?;
    zstd.compress(block)
}

fn level_for(block: &[u8], level: i32) -> io::Result<i32> {
    let Some(sample) = block.get(..SAMPLE) else { return Ok(level) };
    let searched = pack_at(sample, level)?.len();
    let is_worth_it = pack_at(sample, NO_SEARCH)?.len() > searched + searched / LEAST_SAVING;
    Ok(if is_worth_it { level } else { NO_SEARCH })
}

/// The start of a file's frame (RFC 8878), with the length of its text if that is given. zstd's own
/// header has no room for a length that is known only at the end.
pub fn header(length: Option<u64>) -> Vec<u8> {
    const HAS_CHECKSUM: u8 = 0b100;
    const HAS_LONG_LENGTH: u8 = 0b1100_0000;
    let flags = HAS_CHECKSUM | if length.is_some() { HAS_LONG_LENGTH } else { 0 };
    let window = (WINDOW_LOG - 10) << 3;
    let start = MAGICNUMBER.to_le_bytes().into_iter().chain([flags, window]);
    start.chain(length.into_iter().flat_map(u64::to_le_bytes)).collect()
}

/// Writes what follows the [`header`], on zstd's own threads, and returns the length of the text. The
/// number of threads does not change the bytes. The text before an error is written too.
pub fn write_body(
    blocks: impl Iterator<Item = Result<Vec<u8>>>,
    threads: usize,
    out: impl Write,
) -> Result<u64> {
    let mut blocks = blocks.peekable();
    let first = blocks.peek().and_then(|block| block.as_deref().ok()).unwrap_or_default();
    let level = level_for(first, zstd::DEFAULT_COMPRESSION_LEVEL)?;
    let mut zstd = zstd::Encoder::new(Skipping { left: header(None).len(), out }, level)?;
    for parameter in [
        SHORT_CODES,
        CParameter::ChecksumFlag(true),
        CParameter::ContentSizeFlag(false),
        CParameter::WindowLog(WINDOW_LOG.into()),
        // Its threads get a job only while we write to it, so a few more keep the cores busy.
        CParameter::NbWorkers((threads + threads / 2).max(1) as u32),
        CParameter::JobSize(JOB),
        // Each job starts afresh.
        CParameter::OverlapSizeLog(1),
    ] {
        zstd.set_parameter(parameter)?;
    }
    let mut length = 0;
    for block in blocks {
        let block = block.inspect_err(|_| drop(zstd.flush()))?;
        zstd.write_all(&block)?;
        length += block.len() as u64;
    }
    zstd.finish()?;
    Ok(length)
}

/// A writer that drops its first bytes.
struct Skipping<W> {
    left: usize,
    out: W,
}

impl<W: Write> Write for Skipping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let skipped = self.left.min(bytes.len());
        self.left -= skipped;
        if skipped > 0 { Ok(skipped) } else { self.out.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
#[test]
fn a_block_is_about_as_small_as_at_the_usual_level_or_smaller() {
    use crate::{Field, Format, Grids, Layout, Puzzles, Run, Workers, Writer};

    let grids = Run::grids(&Grids::new(1), 0..1_500).unwrap();
    let puzzles = Run::puzzles(&Puzzles::new(1), 0..1_500).unwrap();
    let table = |columns: [Field; 3]| Layout::new(Format::Csv).columns(columns);
    for (run, layout, most_percent) in [
        (&grids, Format::Line.into(), 95),
        (&puzzles, Format::Line.into(), 85),
        (&puzzles, Format::Csv.into(), 102),
        (&grids, Format::Text.into(), 100),
        (&puzzles, Format::Jsonl.into(), 100),
        (&puzzles, table([Field::Index, Field::Clues, Field::Difficulty]), 100),
    ] {
        let mut text = vec![];
        Writer::new(&mut text, layout.clone(), &Workers::default()).write_run(run).unwrap();
        let (ours, usual) = (pack(&text, 3).unwrap(), zstd::bulk::compress(&text, 3).unwrap());
        let checksum = 4;
        assert!(100 * (ours.len() - checksum) <= most_percent * usual.len(), "{layout:?}");
        assert!(zstd::decode_all(&ours[..]).unwrap() == text);
    }
}
