//! One zstd frame, made the quick way where that is as small.
//!
//! Random digits hold no repeated strings, so the search for them takes most of zstd's time and
//! finds nothing. Other text is full of them. A sample of each block decides which kind it is.

use std::io;

use zstd::bulk::Compressor;
use zstd::zstd_safe::{CParameter, ParamSwitch};

/// The bytes that are packed both ways.
const SAMPLE: usize = 12 << 10;

/// The search is left out unless it saves more than one part in this many.
const LEAST_SAVING: usize = 100;

/// A level so low that it looks for hardly any repeats.
const NO_SEARCH: i32 = -1_000;

/// `level` is for a block that is worth searching.
pub fn pack(block: &[u8], level: i32) -> io::Result<Vec<u8>> {
    let mut zstd = Compressor::new(level)?;
    zstd.include_checksum(true)?;
    // Low levels would otherwise store the bytes as they are, and not in short codes.
    zstd.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
    let mut at_level = |level, bytes| {
        zstd.set_compression_level(level)?;
        zstd.compress(bytes)
    };
    let Some(sample) = block.get(..SAMPLE) else { return at_level(level, block) };
    let searched = at_level(level, sample)?.len();
    let unsearched = at_level(NO_SEARCH, sample)?.len();
    let is_worth_it = unsearched > searched + searched / LEAST_SAVING;
    at_level(if is_worth_it { level } else { NO_SEARCH }, block)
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
