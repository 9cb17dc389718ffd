//! Records that must wait for others, in bounded memory.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use super::Record;
use super::fields::Role;
use crate::base::error::context;

/// Beyond this many, records go to a temporary file.
const HELD: usize = 64;

/// Two boards, the line, the role and two flags.
const STORED_SIZE: usize = 81 + 81 + 8 + 3;

/// A record, and what its name said that it is.
pub type Found = (Record, Role);

#[derive(Default)]
pub struct Pile {
    /// The first records.
    pub held: Vec<Found>,
    rest: Option<BufWriter<File>>,
    pub count: u64,
    /// How many are a board with blanks alone, and how many a complete board alone.
    pub puzzles: u64,
    pub grids: u64,
}

impl Pile {
    pub fn of(record: Record) -> Self {
        let mut pile = Self::default();
        pile.tally(&record);
        pile.held = vec![(record, Role::Unnamed)];
        pile
    }

    pub fn push(&mut self, found: Found) -> io::Result<()> {
        self.tally(&found.0);
        if self.held.len() < HELD {
            self.held.push(found);
            return Ok(());
        }
        let rest = match &mut self.rest {
            Some(rest) => rest,
            none => none.insert(BufWriter::new(temporary_file()?)),
        };
        rest.write_all(&store(&found)).map_err(cannot_spill)
    }

    pub fn append(&mut self, other: Self) -> io::Result<()> {
        if self.count == 0 {
            *self = other;
            return Ok(());
        }
        other.drain()?.try_for_each(|found| self.push(found?))
    }

    pub fn drain(self) -> io::Result<Drain> {
        let stored = self.count - self.held.len() as u64;
        let rewind = |rest: BufWriter<File>| {
            let mut file = rest.into_inner()?;
            file.rewind().map(|()| BufReader::new(file))
        };
        let rest = self.rest.map(rewind).transpose().map_err(cannot_spill)?;
        Ok(Drain { held: self.held.into_iter(), rest, stored })
    }

    fn tally(&mut self, record: &Record) {
        self.count += 1;
        if record.is_alone() {
            *if record.is_grid() { &mut self.grids } else { &mut self.puzzles } += 1;
        }
    }
}

/// The records of a pile, in order.
#[derive(Default)]
pub struct Drain {
    held: std::vec::IntoIter<Found>,
    rest: Option<BufReader<File>>,
    stored: u64,
}

impl Drain {
    pub fn is_empty(&self) -> bool {
        self.held.len() == 0 && self.stored == 0
    }
}

impl Iterator for Drain {
    type Item = io::Result<Found>;

    fn next(&mut self) -> Option<Self::Item> {
        self.held.next().map(Ok).or_else(|| {
            self.stored = self.stored.checked_sub(1)?;
            let mut bytes = [0; STORED_SIZE];
            Some(self.rest.as_mut()?.read_exact(&mut bytes).map(|()| load(&bytes)))
        })
    }
}

fn store((record, role): &Found) -> [u8; STORED_SIZE] {
    let mut bytes = [0; STORED_SIZE];
    bytes[..81].copy_from_slice(&record.puzzle.0);
    bytes[81..162].copy_from_slice(&record.solution.unwrap_or_default().0);
    bytes[162..170].copy_from_slice(&record.line.to_le_bytes());
    bytes[170..].copy_from_slice(&[
        *role as u8,
        record.solution.is_some().into(),
        record.lacks_solution.into(),
    ]);
    bytes
}

fn load(bytes: &[u8; STORED_SIZE]) -> Found {
    let (boards, [line @ .., role, has_solution, lacks_solution]) =
        (bytes.as_chunks().0, part::<11>(bytes, 162));
    let record =
        Record::new(boards[0], (has_solution == 1).then_some(boards[1]), u64::from_le_bytes(line));
    let role = [Role::Unnamed, Role::Puzzle, Role::Solution][usize::from(role)];
    (Record { lacks_solution: lacks_solution == 1, ..record }, role)
}

fn part<const N: usize>(bytes: &[u8], start: usize) -> [u8; N] {
    std::array::from_fn(|at| bytes[start + at])
}

pub fn temporary_file() -> io::Result<File> {
    tempfile::tempfile().map_err(cannot_spill)
}

fn cannot_spill(error: io::Error) -> io::Error {
    context(format_args!("cannot use TMPDIR, which is {}", std::env::temp_dir().display()), error)
}
