//! Records that must wait for others, in bounded memory.

use std::io;

use super::Record;
use super::fields::Role;
use crate::base::spill::{Spill, SpillReader, read_array};

/// Beyond this many, records go to a temporary file.
const HELD: usize = 64;

/// A record, and what its name said that it is.
pub type NamedRecord = (Record, Role);

#[derive(Default)]
pub struct Pile {
    /// The first records.
    pub held: Vec<NamedRecord>,
    rest: Option<Spill>,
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

    pub fn push(&mut self, found: NamedRecord) -> io::Result<()> {
        self.tally(&found.0);
        if self.held.len() < HELD {
            self.held.push(found);
            return Ok(());
        }
        let (record, role) = found;
        let rest = self.rest.get_or_insert_with(|| Spill::new(0));
        rest.write(&[role as u8])?;
        record.store(rest)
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
        let rest = self.rest.map(Spill::into_reader).transpose()?;
        Ok(Drain { held: self.held.into_iter(), rest, stored })
    }

    fn tally(&mut self, record: &Record) {
        self.count += 1;
        if record.has_no_solution_field() {
            *if record.is_grid() { &mut self.grids } else { &mut self.puzzles } += 1;
        }
    }
}

/// The records of a pile, in order.
#[derive(Default)]
pub struct Drain {
    held: std::vec::IntoIter<NamedRecord>,
    rest: Option<SpillReader>,
    stored: u64,
}

impl Drain {
    pub fn is_empty(&self) -> bool {
        self.held.len() == 0 && self.stored == 0
    }
}

impl Iterator for Drain {
    type Item = io::Result<NamedRecord>;

    fn next(&mut self) -> Option<Self::Item> {
        self.held.next().map(Ok).or_else(|| {
            self.stored = self.stored.checked_sub(1)?;
            Some(load(self.rest.as_mut()?))
        })
    }
}

fn load(stored: &mut SpillReader) -> io::Result<NamedRecord> {
    let [role] = read_array(stored)?;
    let role = [Role::Unnamed, Role::Puzzle, Role::Solution][usize::from(role)];
    Ok((Record::load(stored)?, role))
}
