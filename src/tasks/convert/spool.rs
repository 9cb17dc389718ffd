//! What must wait until all inputs have been read: the records, and the indices of those to drop.

use std::io::{self, Read, Seek};
use std::sync::Arc;

use bytemuck::Pod;

use super::jobs::KeptRecords;
use crate::base::spill::{Spill, SpillReader, read_array};
use crate::board::{Board, Size};
use crate::files::read::{Record, Records};
use crate::tasks::engine::as_classic;
use crate::tasks::repeats::Entry;

/// A puzzle is stored with a number: its line above three flags.
const FLAG_BITS: u32 = 3;

/// The names of the inputs, so that a stored record needs only a number.
#[derive(Default)]
pub struct FileNames(Vec<Arc<str>>);

impl FileNames {
    /// Inputs come one after another, so only the last can be this one.
    pub fn number_of(&mut self, name: &Arc<str>) -> u32 {
        if self.0.last() != Some(name) {
            self.0.push(name.clone());
        }
        self.0.len() as u32 - 1
    }

    pub fn name_of(&self, number: u32) -> &Arc<str> {
        &self.0[number as usize]
    }
}

/// Groups of records, each from one input, in order.
pub struct StoredRecords {
    spill: Spill,
    groups: u64,
    files: FileNames,
    size: Size,
    bytes: Vec<u8>,
}

impl StoredRecords {
    pub fn new(memory: u64) -> Self {
        Self {
            spill: Spill::new(memory),
            groups: 0,
            files: FileNames::default(),
            size: Size::CLASSIC,
            bytes: vec![],
        }
    }

    pub fn add(&mut self, group: &KeptRecords) -> io::Result<()> {
        let Some(size) = group.records.size() else { return Ok(()) };
        self.size = size;
        self.groups += 1;
        // Indices without gaps are told by the first.
        let count = group.indices.len();
        let has_gaps = group.indices[count - 1] - group.indices[0] >= count as u64;
        let indices = &group.indices[..if has_gaps { count } else { 1 }];
        let file = self.files.number_of(group.file_of(0));
        let header = [file, count as u32, indices.len() as u32, group.keys.len() as u32];
        self.bytes.clear();
        self.bytes.extend(bytemuck::bytes_of(&header));
        self.bytes.extend(bytemuck::cast_slice::<u64, u8>(indices));
        self.bytes.extend(bytemuck::cast_slice::<_, u8>(&group.keys));
        group.records.iter().for_each(|record| store(record, &mut self.bytes));
        self.spill.write(&self.bytes)
    }

    pub fn into_groups(self) -> io::Result<impl Iterator<Item = io::Result<KeptRecords>>> {
        let Self { spill, groups, files, size, .. } = self;
        let mut stored = spill.into_reader()?;
        Ok((0..groups).map(move |_| {
            let [file, count, listed, keys]: [u32; 4] =
                bytemuck::cast(read_array::<16>(&mut stored)?);
            let mut indices: Vec<u64> = load_numbers(listed, &mut stored)?;
            indices.extend((indices[0] + 1..).take((count - listed) as usize));
            let keys = load_numbers(keys, &mut stored)?;
            let mut records = Records::with_capacity(count as usize);
            for _ in 0..count {
                records.push(load(size, &mut stored)?);
            }
            let files = vec![files.name_of(file).clone()];
            Ok(KeptRecords { files, split: 0, records, indices, keys, rows: count.into() })
        }))
    }
}

fn load_numbers<T: Pod>(count: u32, stored: &mut SpillReader) -> io::Result<Vec<T>> {
    let mut numbers = vec![T::zeroed(); count as usize];
    stored.read_exact(bytemuck::cast_slice_mut(&mut numbers)).map(|()| numbers)
}

/// Appends one board for the puzzle, one for any solution, and one that only carries any family.
#[inline]
pub fn store(record: Record<&[u8]>, bytes: &mut Vec<u8>) {
    let flags = u64::from(record.solution.is_some())
        | u64::from(record.lacks_solution) << 1
        | u64::from(record.family.is_some()) << 2;
    store_board(record.puzzle, record.line << FLAG_BITS | flags, bytes);
    record.solution.into_iter().for_each(|solution| store_board(solution, 0, bytes));
    record.family.into_iter().for_each(|family| store_board(record.puzzle, family.into(), bytes));
}

#[inline]
pub fn load(size: Size, stored: &mut impl Read) -> io::Result<Record<Board>> {
    let (puzzle, number) = load_board(size, stored)?;
    let [has_solution, lacks_solution, has_family] = [1, 2, 4].map(|flag| number & flag != 0);
    let solution = if has_solution { Some(load_board(size, stored)?.0) } else { None };
    let family = if has_family { Some(load_board(size, stored)?.1 as u32) } else { None };
    Ok(Record { puzzle, solution, line: number >> FLAG_BITS, lacks_solution, family })
}

pub fn width_of_board(size: Size) -> usize {
    if size.is_classic() { size_of::<Entry>() } else { size.cells() + size_of::<u64>() }
}

/// 9 x 9 goes as an entry, which has two cells in a byte.
#[inline]
fn store_board(cells: &[u8], number: u64, bytes: &mut Vec<u8>) {
    match as_classic(cells) {
        Some(cells) => bytes.extend(Entry::new(cells, number).0),
        None => bytes.extend(cells.iter().copied().chain(number.to_le_bytes())),
    }
}

#[inline]
fn load_board(size: Size, stored: &mut impl Read) -> io::Result<(Board, u64)> {
    if size.is_classic() {
        let entry = Entry(read_array(stored)?);
        return Ok((Board::of_classic(entry.cells()), entry.place()));
    }
    let mut board = Board::empty(size);
    stored.read_exact(board.cells_mut())?;
    Ok((board, u64::from_le_bytes(read_array(stored)?)))
}

/// A set of numbers that are added in any order.
pub struct StoredNumbers {
    spill: Spill,
    count: u64,
}

impl StoredNumbers {
    pub fn new(memory: u64) -> Self {
        Self { spill: Spill::new(memory), count: 0 }
    }

    pub fn add(&mut self, number: u64) -> io::Result<()> {
        self.count += 1;
        self.spill.write(&number.to_le_bytes())
    }

    /// All the numbers must be below `end`. The sieve's window takes up to `memory` bytes.
    pub fn into_sieve(self, end: u64, memory: u64) -> io::Result<Sieve> {
        let window = vec![0; memory.min(end / 8 + 1).max(1) as usize];
        Ok(Sieve { stored: self.spill.into_reader()?, count: self.count, window, start: None })
    }
}

/// [`StoredNumbers`], ready for look-ups in ascending order. It keeps a bit for each number in a
/// window, and reads all the stored numbers again whenever the window moves.
pub struct Sieve {
    stored: SpillReader,
    count: u64,
    window: Vec<u8>,
    /// The number that the window's first bit stands for.
    start: Option<u64>,
}

impl Sieve {
    pub fn contains(&mut self, number: u64) -> io::Result<bool> {
        let width = 8 * self.window.len() as u64;
        let start = number - number % width;
        if self.start.replace(start) != Some(start) {
            self.window.fill(0);
            self.stored.rewind()?;
            for _ in 0..self.count {
                let bit = u64::from_le_bytes(read_array(&mut self.stored)?).wrapping_sub(start);
                if bit < width {
                    self.window[(bit / 8) as usize] |= 1 << (bit % 8);
                }
            }
        }
        Ok(self.window[((number - start) / 8) as usize] >> (number % 8) & 1 == 1)
    }
}

#[cfg(test)]
#[test]
fn a_sieve_of_any_size_holds_what_was_added() {
    let mut rng = crate::testing::rng(21);
    let added = Vec::from_iter((0..300).map(|_| rng.below(1_000) as u64));
    for memory in [0, 6, 100, 1 << 20] {
        let mut numbers = StoredNumbers::new(memory);
        added.iter().for_each(|&number| numbers.add(number).unwrap());
        let mut sieve = numbers.into_sieve(1_000, memory).unwrap();
        assert!(
            (0..1_000).all(|number| sieve.contains(number).unwrap() == added.contains(&number))
        );
    }
}
