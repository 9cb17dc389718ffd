//! Runs of records in exactly our own `text` and `line` formats, a whole record at a time.
//!
//! Anything else, a record cut by the end of the buffer included, is left to the general path.

use fearless_simd::{Level, dispatch, prelude::*, u8x32};

use super::notes::Form;
use crate::board::{Cells, Puzzle};
use crate::files::read::lines::Lines;
use crate::files::read::record::Record;

/// What follows each cell in the `text` format.
const GAPS: [u8; 81] = {
    let mut gaps = [b' '; 81];
    let mut row = 0;
    while row < 9 {
        gaps[9 * row + 8] = b'\n';
        row += 1;
    }
    gaps
};

/// Three vectors cover 81 cells. The last overlaps, so that it ends with the grid.
const WINDOWS: [usize; 3] = [0, 32, 49];

/// Appends up to `wanted` records from the bytes at hand.
pub fn read(level: Level, lines: &mut Lines, form: Form, records: &mut Vec<Record>, wanted: usize) {
    let lines_each = if form == Form::Block { 10 } else { 1 };
    let first_line = lines.number() + 1;
    let before = records.len();
    let bytes = lines.buffered();
    let mut rest = bytes;
    dispatch!(level, simd => {
        for line in (first_line..).step_by(lines_each).take(wanted) {
            records.push(Record::new([0; 81], None, line));
            let Some(Record { puzzle: Puzzle(cells), .. }) = records.last_mut() else { break };
            let size = match form {
                Form::Block => block(simd, rest, cells),
                Form::Line => one_line(simd, rest, cells),
            };
            let Some(size) = size else {
                records.pop();
                break;
            };
            rest = &rest[size..];
        }
    });
    let used = bytes.len() - rest.len();
    lines.consume(used, ((records.len() - before) * lines_each) as u64);
}

#[inline(always)]
fn one_line<S: Simd>(simd: S, bytes: &[u8], cells: &mut Cells) -> Option<usize> {
    let (text, rest) = bytes.split_first_chunk::<81>()?;
    let size = match rest {
        [b'\n', ..] => 82,
        [b'\r', b'\n', ..] => 83,
        _ => return None,
    };
    let mut is_plain = true;
    for at in WINDOWS {
        is_plain &=
            store_cells(u8x32::from_slice(simd, &text[at..at + 32]), &mut cells[at..at + 32]);
    }
    is_plain.then_some(size)
}

#[inline(always)]
fn block<S: Simd>(simd: S, bytes: &[u8], cells: &mut Cells) -> Option<usize> {
    if bytes.get(17) != Some(&b'\r') {
        return spaced(simd, bytes.first_chunk()?, cells).then_some(163);
    }
    let (rows, last) = bytes.first_chunk::<173>()?.as_chunks::<19>();
    let mut with_lf = [b'\n'; 163];
    let mut is_crlf = last == b"\r\n";
    for (short, long) in with_lf.as_chunks_mut::<18>().0.iter_mut().zip(rows) {
        short[..17].copy_from_slice(&long[..17]);
        is_crlf &= long.ends_with(b"\r\n");
    }
    (is_crlf && spaced(simd, &with_lf, cells)).then_some(173)
}

#[inline(always)]
fn spaced<S: Simd>(simd: S, text: &[u8; 163], cells: &mut Cells) -> bool {
    let mut is_plain = text[162] == b'\n';
    for at in WINDOWS {
        let (low, high) = text[2 * at..2 * at + 64].split_at(32);
        let (characters, gaps) =
            u8x32::from_slice(simd, low).deinterleave(u8x32::from_slice(simd, high));
        is_plain &= gaps.simd_eq(u8x32::from_slice(simd, &GAPS[at..at + 32])).all_true();
        is_plain &= store_cells(characters, &mut cells[at..at + 32]);
    }
    is_plain
}

/// Returns whether all characters were digits or dots.
#[inline(always)]
fn store_cells<S: Simd>(characters: u8x32<S>, cells: &mut [u8]) -> bool {
    let values = characters.simd_eq(b'.').select(characters ^ b'.', characters ^ b'0');
    values.store_slice(cells);
    values.simd_le(9).all_true()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{levels, rng, thinned};

    /// The plain twin: the cells of a record, if writing them gives exactly this text.
    fn plain(text: &[u8], write: impl Fn(&[u8]) -> Vec<u8>) -> Option<Cells> {
        let shown: Vec<u8> =
            text.iter().copied().filter(|byte| b".0123456789".contains(byte)).collect();
        let cells: Cells = shown.as_slice().try_into().ok()?;
        (write(&shown) == text).then(|| cells.map(|byte| byte.saturating_sub(b'0')))
    }

    #[test]
    fn every_vector_level_takes_exactly_the_records_that_the_plain_code_takes() {
        let mut rng = rng(19);
        let mut verdicts = [0; 2];
        for (case, grid) in crate::Grids::new(1).iter().take(4_000).enumerate() {
            let is_block = case % 2 == 0;
            let end = [&b"\n"[..], b"\r\n"][case / 2 % 2];
            let write = |shown: &[u8]| {
                let spaced = |row: &[u8]| row.chunks(1).collect::<Vec<_>>().join(&b' ');
                let rows = shown.chunks(9).flat_map(|row| [spaced(row), end.into()].concat());
                [if is_block { rows.collect() } else { shown.to_vec() }, end.into()].concat()
            };
            let mut text = write(Puzzle(thinned(&grid.0, 40, &mut rng)).to_string().as_bytes());
            let at = rng.below(text.len() - end.len());
            text[at] = b"07.- \r/:\xb1"[rng.below(9)];
            let expected = plain(&text, write);
            verdicts[usize::from(expected.is_some())] += 1;
            for level in levels() {
                let mut cells = [0; 81];
                let size = dispatch!(level, simd => match is_block {
                    true => block(simd, &text, &mut cells),
                    false => one_line(simd, &text, &mut cells),
                });
                assert_eq!(
                    size.map(|size| (size, cells)),
                    expected.map(|cells| (text.len(), cells))
                );
            }
        }
        assert!(verdicts.iter().all(|&count| count > 500), "{verdicts:?}");
    }
}
