//! What waits until all inputs have been read: in memory at first, and then in temporary files.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::sync::Arc;

use tempfile::SpooledTempFile;

use crate::files::read::Record;
use crate::tasks::repeats::cannot_spill;

/// Some records of one input, and their indices.
#[derive(Default)]
pub struct Group {
    pub file: Arc<str>,
    pub records: Vec<Record>,
    pub indices: Vec<u64>,
}

struct Spool(BufWriter<SpooledTempFile>);

impl Spool {
    fn new(memory: u64) -> Self {
        let file = SpooledTempFile::new(memory.try_into().unwrap_or(usize::MAX));
        Self(BufWriter::with_capacity(64 << 10, file))
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes).map_err(cannot_spill)
    }

    fn into_reader(self) -> io::Result<BufReader<SpooledTempFile>> {
        let mut file = self.0.into_inner().map_err(|error| cannot_spill(error.into_error()))?;
        file.rewind().map(|()| BufReader::with_capacity(64 << 10, file))
    }
}

fn read<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}

/// Records, to be read back in order.
pub struct Records {
    spool: Spool,
    /// Each input's name, and its number of records.
    files: Vec<(Arc<str>, u64)>,
}

impl Records {
    pub fn new(memory: u64) -> Self {
        Self { spool: Spool::new(memory), files: vec![] }
    }

    pub fn extend(&mut self, file: &Arc<str>, records: &[Record]) -> io::Result<()> {
        match self.files.last_mut() {
            Some((last, count)) if last == file => *count += records.len() as u64,
            _ => self.files.push((file.clone(), records.len() as u64)),
        }
        records.iter().try_for_each(|record| {
            self.spool.write(&[record.solution.is_some().into(), record.lacks_solution.into()])?;
            self.spool.write(&record.line.to_le_bytes())?;
            self.spool.write(&record.puzzle.0)?;
            record.solution.map_or(Ok(()), |solution| self.spool.write(&solution.0))
        })
    }

    pub fn into_groups(self, size: usize) -> io::Result<impl Iterator<Item = io::Result<Group>>> {
        let (mut stored, mut index) = (self.spool.into_reader()?, 0);
        let sizes = self.files.into_iter().flat_map(move |(file, count)| {
            (0..count).step_by(size).map(move |at| (file.clone(), (count - at).min(size as u64)))
        });
        Ok(sizes.map(move |(file, count)| {
            let mut records = Vec::with_capacity(size);
            for _ in 0..count {
                let [has_solution, lacks_solution] = read(&mut stored)?.map(|flag| flag == 1);
                let (line, puzzle) = (u64::from_le_bytes(read(&mut stored)?), read(&mut stored)?);
                let solution = has_solution.then(|| read(&mut stored)).transpose()?;
                records.push(Record { lacks_solution, ..Record::new(puzzle, solution, line) });
            }
            index += count;
            Ok(Group { file, records, indices: (index - count..index).collect() })
        }))
    }
}

/// A set of numbers that are added in any order.
pub struct Numbers {
    spool: Spool,
    count: u64,
    memory: u64,
}

impl Numbers {
    pub fn new(memory: u64) -> Self {
        Self { spool: Spool::new(memory / 2), count: 0, memory: memory / 2 }
    }

    pub fn add(&mut self, number: u64) -> io::Result<()> {
        self.count += 1;
        self.spool.write(&number.to_le_bytes())
    }

    /// All the numbers are below `end`.
    pub fn into_sieve(self, end: u64) -> io::Result<Sieve> {
        let window = vec![0; self.memory.min(end / 8 + 1).max(1) as usize];
        Ok(Sieve { stored: self.spool.into_reader()?, count: self.count, window, start: None })
    }
}

/// Such a set, to be asked in ascending order. It holds a window of the numbers as bits, and
/// reads them all again for each window.
pub struct Sieve {
    stored: BufReader<SpooledTempFile>,
    count: u64,
    window: Vec<u8>,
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
                let bit = u64::from_le_bytes(read(&mut self.stored)?).wrapping_sub(start);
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
        let mut numbers = Numbers::new(memory);
        added.iter().for_each(|&number| numbers.add(number).unwrap());
        let mut sieve = numbers.into_sieve(1_000).unwrap();
        assert!((0..1_000).all(|it| sieve.contains(it).unwrap() == added.contains(&it)));
    }
}
