//! What must wait until all inputs have been read: the records, and the indices of those to drop.

use std::io::{self, Read, Seek};
use std::sync::Arc;

use crate::base::spill::{Spill, SpillReader, read_array};
use crate::board::{Board, Size};
use crate::files::read::{Record, Records};
use crate::tasks::engine::as_classic;
use crate::tasks::inputs::InputJob;
use crate::tasks::repeats::Entry;

/// A puzzle is stored with a number: its line above two flags.
const FLAG_BITS: u32 = 2;

/// Records in order, with the input that each is from.
pub struct StoredRecords {
    spill: Spill,
    /// Each input's name, and its number of records.
    files: Vec<(Arc<str>, u64)>,
    size: Size,
}

impl StoredRecords {
    pub fn new(memory: u64) -> Self {
        Self { spill: Spill::new(memory), files: vec![], size: Size::CLASSIC }
    }

    pub fn extend(&mut self, InputJob { file, records, .. }: &InputJob) -> io::Result<()> {
        self.size = records.size().unwrap_or(self.size);
        match self.files.last_mut() {
            Some((last, count)) if last == file => *count += records.len() as u64,
            _ => self.files.push((file.clone(), records.len() as u64)),
        }
        records.iter().try_for_each(|record| store(record, &mut self.spill))
    }

    /// Reads them back, in jobs of up to `length` at 9 x 9.
    pub fn into_jobs(
        self,
        length: usize,
    ) -> io::Result<impl Iterator<Item = io::Result<InputJob>>> {
        let size = self.size;
        let length = size.scale_count(length);
        let mut stored = self.spill.into_reader()?;
        let counts = self.files.into_iter().flat_map(move |(file, count)| {
            (0..count)
                .step_by(length)
                .map(move |at| (file.clone(), (count - at).min(length as u64)))
        });
        let mut next_index = 0;
        Ok(counts.map(move |(file, count)| {
            let mut records = Records::with_capacity(length);
            for _ in 0..count {
                records.push(load(size, &mut stored)?);
            }
            let first = next_index;
            next_index += count;
            Ok(InputJob { file, first, records })
        }))
    }
}

fn store(record: Record<&[u8]>, spill: &mut Spill) -> io::Result<()> {
    let flags = u64::from(record.solution.is_some()) | u64::from(record.lacks_solution) << 1;
    store_board(record.puzzle, record.line << FLAG_BITS | flags, spill)?;
    record.solution.map_or(Ok(()), |solution| store_board(solution, 0, spill))
}

#[inline]
fn load(size: Size, stored: &mut SpillReader) -> io::Result<Record<Board>> {
    let (puzzle, number) = load_board(size, stored)?;
    let [has_solution, lacks_solution] = [1, 2].map(|flag| number & flag != 0);
    let solution = if has_solution { Some(load_board(size, stored)?.0) } else { None };
    Ok(Record { puzzle, solution, line: number >> FLAG_BITS, lacks_solution })
}

/// 9 x 9 goes as an entry, which has two cells in a byte.
fn store_board(cells: &[u8], number: u64, spill: &mut Spill) -> io::Result<()> {
    match as_classic(cells) {
        Some(cells) => spill.write(&Entry::new(cells, number).0),
        None => spill.write(cells).and_then(|()| spill.write(&number.to_le_bytes())),
    }
}

#[inline]
fn load_board(size: Size, stored: &mut SpillReader) -> io::Result<(Board, u64)> {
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
