//! A stable sort of more rows than memory holds.
//!
//! A *lot* is a set of rows. A lot that fits in memory is sorted there. A larger one is dealt into
//! smaller lots, each for a stretch of its keys. This suits random keys, and keys with few values.

use std::{io, iter, mem};

use super::error::Result;
use super::pipeline::Cancel;
use super::spill::Spill;

/// Each stored row starts with its key and its length.
const HEAD: usize = size_of::<u64>() + size_of::<u32>();

/// A lot is dealt into at most this many, and each needs a buffer of at least this size.
const MOST_LOTS: usize = 64;
const LEAST_BUFFER: usize = 16 << 10;

/// A larger buffer would only miss the cache.
const LARGEST_BUFFER: usize = 256 << 10;

/// Rows of bytes, each with a key. Add all of them, and then take them in order.
pub struct Sorter {
    /// The most bytes that are sorted at once.
    room: usize,
    /// The lot with the least keys is last.
    lots: Vec<Lot>,
    /// The rows that are being taken, and the key and the start of each that is left.
    rows: Vec<u8>,
    order: std::vec::IntoIter<(u64, usize)>,
}

#[derive(Default)]
struct Lot {
    stored: Spill,
    /// How many bytes have been read back.
    taken: u64,
    /// The least and the greatest key.
    keys: Option<(u64, u64)>,
}

impl Sorter {
    /// It keeps within `memory` if no row is shorter than `shortest_row`.
    pub fn new(shortest_row: usize, memory: u64) -> Self {
        let width = HEAD + shortest_row;
        let each = width + size_of::<(u64, usize)>();
        let room = (usize::try_from(memory).unwrap_or(usize::MAX) / each).max(1) * width;
        Self { room, lots: vec![Lot::default()], rows: vec![], order: vec![].into_iter() }
    }

    #[inline]
    pub fn add(&mut self, key: u64, row: &[u8]) -> io::Result<()> {
        self.lots[0].add(key, row, self.room)
    }

    /// The next row, with its key.
    #[inline]
    pub fn take(&mut self, cancel: &Cancel) -> Result<Option<(u64, &[u8])>> {
        if self.order.len() == 0 {
            self.sort_more(cancel)?;
        }
        Ok(self.order.next().and_then(|(_, start)| row_at(&self.rows, start)))
    }

    fn sort_more(&mut self, cancel: &Cancel) -> Result<()> {
        self.order = vec![].into_iter();
        while self.order.len() == 0
            && let Some(mut lot) = self.lots.pop()
        {
            match lot.keys.filter(|(least, most)| least < most && lot.left() > self.room as u64) {
                Some(keys) => self.deal(lot, keys, cancel)?,
                None => {
                    // Rows that all have one key are in order already, and so are read in small pieces.
                    let is_in_order = lot.keys.is_some_and(|(least, most)| least == most);
                    let most = if is_in_order { self.room.min(LARGEST_BUFFER) } else { self.room };
                    let mut order = lot.read_back(&mut self.rows, most)?;
                    // One wide comparison needs no branch, unlike that of a pair.
                    order.sort_unstable_by_key(|&(key, start)| {
                        u128::from(key) << 64 | start as u128
                    });
                    self.order = order.into_iter();
                    self.lots.extend((lot.left() > 0).then_some(lot));
                }
            }
        }
        Ok(())
    }

    fn deal(&mut self, mut lot: Lot, (least, most): (u64, u64), cancel: &Cancel) -> Result<()> {
        // Each lot costs a file, so make few. But if the keys have few values, give each value its own.
        let has_few_keys = most - least < MOST_LOTS as u64;
        let needed = if has_few_keys { u64::MAX } else { 2 * lot.left() / self.room as u64 + 2 };
        let count = needed.min((self.room / LEAST_BUFFER).clamp(2, MOST_LOTS) as u64) as usize;
        let stretch = (most - least) / count as u64 + 1;
        let buffer = (self.room / 2 / count).min(LARGEST_BUFFER);
        let mut lots = Vec::from_iter((0..count).map(|_| Lot::default()));
        self.rows = vec![];
        while lot.left() > 0 {
            cancel.check()?;
            let starts = lot.read_back(&mut self.rows, buffer + HEAD)?;
            for (key, row) in starts.iter().filter_map(|&(_, start)| row_at(&self.rows, start)) {
                lots[((key - least) / stretch) as usize].add(key, row, buffer)?;
            }
        }
        for mut lot in lots.into_iter().rev().filter(|lot| lot.left() > 0) {
            lot.stored.evict()?;
            self.lots.push(lot);
        }
        Ok(())
    }
}

impl Lot {
    #[inline]
    fn add(&mut self, key: u64, row: &[u8], room: usize) -> io::Result<()> {
        // Once there is a file, all rows will go through it, and a large buffer would gain nothing.
        let room = if self.stored.has_file() { room.min(LARGEST_BUFFER) } else { room };
        let bytes = self.stored.room_for(HEAD + row.len(), room)?;
        bytes.extend(key.to_le_bytes());
        bytes.extend((row.len() as u32).to_le_bytes());
        bytes.extend(row);
        let (least, most) = self.keys.unwrap_or((key, key));
        self.keys = Some((least.min(key), most.max(key)));
        Ok(())
    }

    /// How many bytes have not been read back.
    fn left(&self) -> u64 {
        self.stored.len().saturating_sub(self.taken)
    }

    /// Overwrites `rows` with about `most` bytes of the next rows, and returns the key and the start of each.
    fn read_back(&mut self, rows: &mut Vec<u8>, most: usize) -> io::Result<Vec<(u64, usize)>> {
        match self.stored.has_file() {
            true => self.stored.read(self.taken, most, rows)?,
            false => *rows = mem::take(&mut self.stored.recent),
        }
        let mut end = 0;
        let starts = Vec::from_iter(iter::from_fn(|| {
            let (start, (key, row)) = (end, row_at(rows, end)?);
            end += HEAD + row.len();
            Some((key, start))
        }));
        self.taken += end as u64;
        // The next row may be longer than `most`.
        if starts.is_empty() && self.left() > 0 {
            self.read_back(rows, 2 * most)
        } else {
            Ok(starts)
        }
    }
}

/// The key and the bytes of the row that is stored at `start`, unless it is cut off.
#[inline]
fn row_at(rows: &[u8], start: usize) -> Option<(u64, &[u8])> {
    let (key, rest) = rows[start..].split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    Some((u64::from_le_bytes(*key), rest.get(..u32::from_le_bytes(*length) as usize)?))
}

#[cfg(test)]
#[test]
fn any_memory_gives_the_order_of_a_stable_sort() {
    let mut rng = crate::testing::rng(22);
    let kinds: [fn(u64) -> u64; 4] = [
        |draw| draw << 32,
        |draw| draw % 5,
        |draw| ((draw % 3) << 62) | (draw % 7),
        |draw| u64::MAX * (draw % 2),
    ];
    for (key, count) in kinds.into_iter().flat_map(|key| [(key, 0), (key, 3_000u16)]) {
        // A few rows are longer than the least memory.
        let row = |at: u16| {
            at.to_le_bytes().repeat(if at % 500 == 7 { 900 } else { 1 + at as usize % 3 })
        };
        let mut rows =
            Vec::from_iter((0..count).map(|at| (key(rng.below(1 << 31) as u64), row(at))));
        let mut sorters = [1_000, 60_000, 1 << 30].map(|memory| Sorter::new(2, memory));
        for sorter in &mut sorters {
            rows.iter().for_each(|(key, row)| sorter.add(*key, row).unwrap());
        }
        rows.sort_by_key(|row| row.0);
        for sorter in &mut sorters {
            for (key, row) in &rows {
                assert_eq!(sorter.take(&Cancel::default()).unwrap(), Some((*key, &row[..])));
            }
            assert_eq!(sorter.take(&Cancel::default()).unwrap(), None);
        }
    }
}
