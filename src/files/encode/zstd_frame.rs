//! Writing one zstd frame. The search for repeats is left out where it would not make the frame smaller.
//!
//! Random digits hold no repeated strings, so searching for repeats takes most of zstd's time and finds
//! nothing. Other text is full of repeats. A sample of the text decides which case applies.

use std::io::{self, Write};

use zstd::bulk::Compressor;
use zstd::zstd_safe::{CParameter, MAGICNUMBER, ParamSwitch};

use crate::base::error::Result;

/// The bytes that are packed in each way.
const SAMPLE: usize = 12 << 10;

/// A slower search must save more than one part in this many.
const LEAST_SAVING: usize = 100;

/// How hard zstd looks for repeats.
type Search = &'static [CParameter];

/// A level so low that it looks for hardly any repeats.
const NO_SEARCH: Search = &[CParameter::CompressionLevel(-1_000)];

const FILE_SEARCH: Search = &[CParameter::CompressionLevel(zstd::DEFAULT_COMPRESSION_LEVEL)];

const ALWAYS: [CParameter; 2] = [
    CParameter::ChecksumFlag(true),
    // Low levels would otherwise store the bytes as they are, and not in short codes.
    CParameter::LiteralCompressionMode(ParamSwitch::Enable),
];

/// A file's repeats reach back 2 to the power of this. A reader must hold that many bytes.
const WINDOW_LOG: u8 = 18;

/// How many bytes of a file one thread packs at a time. This is the least that zstd allows.
const JOB: u32 = 512 << 10;

/// Packs each page of one Parquet column into a frame, with the search that suits the first page.
#[cfg(feature = "parquet")]
pub struct PagePacker {
    quicker: &'static [Search],
    chosen: Option<Search>,
}

#[cfg(feature = "parquet")]
impl PagePacker {
    /// Remembers only the last few boards. That finds the length before each value of a page, in half
    /// the time of the usual search.
    const NEAR_SEARCH: Search =
        &[CParameter::CompressionLevel(1), CParameter::HashLog(10), CParameter::MinMatch(7)];
    const USUAL_SEARCH: Search = &[CParameter::CompressionLevel(1)];

    pub fn new(holds_boards: bool) -> Self {
        // Words repeat from further back than a sample shows.
        let quicker: &[Search] =
            if holds_boards { &[NO_SEARCH, Self::NEAR_SEARCH] } else { &[NO_SEARCH] };
        Self { quicker, chosen: None }
    }

    pub fn pack(&mut self, page: &[u8]) -> io::Result<Vec<u8>> {
        let search = self
            .chosen
            .map_or_else(|| quickest_search(page, self.quicker, Self::USUAL_SEARCH), Ok)?;
        packer(self.chosen.insert(search))?.compress(page)
    }
}

fn packer(search: Search) -> io::Result<Compressor<'static>> {
    let mut zstd = Compressor::default();
    search.iter().chain(&ALWAYS).try_for_each(|&parameter| zstd.set_parameter(parameter))?;
    Ok(zstd)
}

/// The first of the `quicker` searches that packs a sample nearly as well as the `usual` one.
fn quickest_search(block: &[u8], quicker: &[Search], usual: Search) -> io::Result<Search> {
    let Some(sample) = block.get(..SAMPLE) else { return Ok(usual) };
    let packed_size = |search| io::Result::Ok(packer(search)?.compress(sample)?.len());
    let usual_size = packed_size(usual)?;
    for &search in quicker {
        if packed_size(search)? <= usual_size + usual_size / LEAST_SAVING {
            return Ok(search);
        }
    }
    Ok(usual)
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
    let search = quickest_search(first, &[NO_SEARCH], FILE_SEARCH)?;
    let mut zstd = zstd::Encoder::new(Skipping { left: header(None).len(), out }, 0)?;
    for &parameter in search.iter().chain(&ALWAYS).chain(&[
        CParameter::ContentSizeFlag(false),
        CParameter::WindowLog(WINDOW_LOG.into()),
        // zstd's threads get a job only while we write to it, so a few extra threads keep the cores busy.
        CParameter::NbWorkers((threads + threads / 2).max(1) as u32),
        CParameter::JobSize(JOB),
        // Each job starts afresh.
        CParameter::OverlapSizeLog(1),
    ]) {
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

    let grids = Run::new(&Grids::new(1), 0..1_500).unwrap();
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
        run.write(Writer::new(&mut text, layout.clone(), &Workers::default())).unwrap();
        let search = quickest_search(&text, &[NO_SEARCH], FILE_SEARCH).unwrap();
        let ours = packer(search).unwrap().compress(&text).unwrap();
        let usual = zstd::bulk::compress(&text, 3).unwrap();
        let checksum = 4;
        assert!(100 * (ours.len() - checksum) <= most_percent * usual.len(), "{layout:?}");
        assert!(zstd::decode_all(&ours[..]).unwrap() == text);
    }
}
