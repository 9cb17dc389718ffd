//! A stable sort of more rows than memory holds.
//!
//! A *lot* of rows that fits in memory is sorted there. One that does not is dealt into smaller lots,
//! each for a stretch of its keys. That suits keys that are random, and keys with few values.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use super::error::Result;
use super::pipeline::Cancel;
use super::spill::{cannot_spill, temporary_file};

const KEY: usize = size_of::<u64>();

/// A lot is dealt into at most this many, and each needs a buffer of at least this size.
const MOST_LOTS: usize = 64;
const LEAST_BUFFER: usize = 16 << 10;

/// Rows of one width, each with a key. All are added, and then all are taken.
pub struct Sorter {
    /// Of a row with its key.
    width: usize,
    /// The bytes of the most rows that are sorted at once.
    room: usize,
    /// The lot with the least keys is last.
    lots: Vec<Lot>,
    /// The rows that are being taken, and the keys and numbers of those that are left.
    rows: Vec<u8>,
    order: std::vec::IntoIter<(u64, usize)>,
}

#[derive(Default)]
struct Lot {
    /// The older rows.
    spilled: Option<File>,
    recent: Vec<u8>,
    /// How many bytes have not been read back.
    bytes: u64,
    /// The least and the greatest.
    keys: Option<(u64, u64)>,
    is_being_read: bool,
}

impl Sorter {
    pub fn new(row_width: usize, memory: u64) -> Self {
        let width = KEY + row_width;
        let each = width + size_of::<(u64, usize)>();
        let room = (usize::try_from(memory).unwrap_or(usize::MAX) / each).max(1) * width;
        Self { width, room, lots: vec![Lot::default()], rows: vec![], order: vec![].into_iter() }
    }

    pub fn add(&mut self, key: u64, row: &[u8]) -> io::Result<()> {
        debug_assert_eq!(KEY + row.len(), self.width);
        self.lots[0].add(key, row, self.room)
    }

    /// The next row, with its key.
    pub fn take(&mut self, cancel: &Cancel) -> Result<Option<(u64, &[u8])>> {
        while self.order.len() == 0 {
            let Some(mut lot) = self.lots.pop() else { return Ok(None) };
            match lot.keys.filter(|(least, most)| least < most && lot.bytes > self.room as u64) {
                Some(keys) => self.deal(lot, keys, cancel)?,
                None => {
                    lot.read_back(&mut self.rows, self.room)?;
                    self.sort_rows();
                    self.lots.extend((lot.bytes > 0).then_some(lot));
                }
            }
        }
        let row = |(key, at): (u64, usize)| (key, &self.rows[at * self.width..][KEY..self.width]);
        Ok(self.order.next().map(row))
    }

    fn sort_rows(&mut self) {
        self.order = vec![].into_iter();
        let mut order = Vec::from_iter(self.rows.chunks(self.width).map(key_of).zip(0..));
        order.sort_unstable();
        self.order = order.into_iter();
    }

    fn deal(&mut self, mut lot: Lot, (least, most): (u64, u64), cancel: &Cancel) -> Result<()> {
        // Each lot costs a file. Keys that are close together should each get one, though.
        let needed = if most - least < MOST_LOTS as u64 {
            u64::MAX
        } else {
            2 * lot.bytes / self.room as u64 + 2
        };
        let count = needed.min((self.room / LEAST_BUFFER).clamp(2, MOST_LOTS) as u64) as usize;
        let stretch = (most - least) / count as u64 + 1;
        let buffer = (self.room / 2 / count).min(16 * LEAST_BUFFER);
        let mut lots = Vec::from_iter((0..count).map(|_| Lot::default()));
        self.rows = vec![];
        while lot.bytes > 0 {
            cancel.check()?;
            lot.read_back(&mut self.rows, (buffer / self.width + 1) * self.width)?;
            for row in self.rows.chunks(self.width) {
                let key = key_of(row);
                lots[((key - least) / stretch) as usize].add(key, &row[KEY..], buffer)?;
            }
        }
        for mut lot in lots.into_iter().rev().filter(|lot| lot.bytes > 0) {
            lot.spill()?;
            self.lots.push(Lot { recent: vec![], ..lot });
        }
        Ok(())
    }
}

impl Lot {
    fn add(&mut self, key: u64, row: &[u8], room: usize) -> io::Result<()> {
        if self.recent.len() + KEY + row.len() > room {
            self.spill()?;
        }
        self.recent.extend(key.to_le_bytes());
        self.recent.extend(row);
        self.bytes += (KEY + row.len()) as u64;
        let (least, most) = self.keys.unwrap_or((key, key));
        self.keys = Some((least.min(key), most.max(key)));
        Ok(())
    }

    fn spill(&mut self) -> io::Result<()> {
        let file = match &mut self.spilled {
            Some(file) => file,
            none => none.insert(temporary_file()?),
        };
        file.write_all(&self.recent).map_err(cannot_spill)?;
        self.recent.clear();
        Ok(())
    }

    /// Overwrites `rows` with up to `most` bytes of its next rows, or with all if none has spilled.
    fn read_back(&mut self, rows: &mut Vec<u8>, most: usize) -> io::Result<()> {
        if self.spilled.is_some() && !std::mem::replace(&mut self.is_being_read, true) {
            self.spill()?;
            self.recent = vec![];
            self.spilled.iter_mut().try_for_each(File::rewind)?;
        }
        match &mut self.spilled {
            Some(file) => {
                rows.resize(self.bytes.min(most as u64) as usize, 0);
                file.read_exact(rows)?;
            }
            None => *rows = std::mem::take(&mut self.recent),
        }
        self.bytes -= rows.len() as u64;
        Ok(())
    }
}

fn key_of(row: &[u8]) -> u64 {
    u64::from_le_bytes(row.as_chunks().0[0])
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
        let mut rows =
            Vec::from_iter((0..count).map(|at| (key(rng.below(1 << 31) as u64), at.to_le_bytes())));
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
