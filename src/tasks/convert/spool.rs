//! What must wait until all inputs have been read: the records, and the indices of those to drop.

use std::io::{self, Seek};
use std::sync::Arc;

use crate::base::spill::{Spill, SpillReader, read_array};
use crate::files::read::Record;
use crate::tasks::inputs::InputJob;
use crate::tasks::repeats::Entry;

/// A puzzle is stored as an entry, whose place is its line above two flags.
const FLAG_BITS: u32 = 2;

/// Records in order, with the input that each is from.
pub struct StoredRecords {
    spill: Spill,
    /// Each input's name, and its number of records.
    files: Vec<(Arc<str>, u64)>,
}

impl StoredRecords {
    pub fn new(memory: u64) -> Self {
        Self { spill: Spill::new(memory), files: vec![] }
    }

    pub fn extend(&mut self, InputJob { file, records, .. }: &InputJob) -> io::Result<()> {
        match self.files.last_mut() {
            Some((last, count)) if last == file => *count += records.len() as u64,
            _ => self.files.push((file.clone(), records.len() as u64)),
        }
        records.iter().try_for_each(|record| store(record, &mut self.spill))
    }

    /// Reads them back, up to `size` at a time.
    pub fn into_jobs(self, size: usize) -> io::Result<impl Iterator<Item = io::Result<InputJob>>> {
        let mut stored = self.spill.into_reader()?;
        let sizes = self.files.into_iter().flat_map(move |(file, count)| {
            (0..count).step_by(size).map(move |at| (file.clone(), (count - at).min(size as u64)))
        });
        let mut next_index = 0;
        Ok(sizes.map(move |(file, count)| {
            let mut records = Vec::with_capacity(size);
            for _ in 0..count {
                records.push(load(&mut stored)?);
            }
            let first = next_index;
            next_index += count;
            Ok(InputJob { file, first, records })
        }))
    }
}

fn store(record: &Record, spill: &mut Spill) -> io::Result<()> {
    let flags = u64::from(record.solution.is_some()) | u64::from(record.lacks_solution) << 1;
    spill.write(&Entry::new(&record.puzzle.0, record.line << FLAG_BITS | flags).0)?;
    record.solution.map_or(Ok(()), |solution| spill.write(&Entry::new(&solution.0, 0).0))
}

fn load(stored: &mut SpillReader) -> io::Result<Record> {
    let puzzle = Entry(read_array(stored)?);
    let [has_solution, lacks_solution] = [1, 2].map(|flag| puzzle.place() & flag != 0);
    let solution = has_solution.then(|| read_array(stored)).transpose()?;
    let solution = solution.map(|bytes| Entry(bytes).cells());
    let line = puzzle.place() >> FLAG_BITS;
    Ok(Record { lacks_solution, ..Record::new(puzzle.cells(), solution, line) })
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
