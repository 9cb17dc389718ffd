//! Rows that must wait for others, in bounded memory.

use std::io::{self, Read};

use super::options::Role;
use super::row::{InputRow, NamedValue};
use super::value::Value;
use crate::base::spill::{Spill, SpillReader, read_array};
use crate::board::{Board, Size, is_complete};

/// Beyond this many, rows go to a temporary file.
const HELD: usize = 64;

#[derive(Default)]
pub struct Pile {
    /// The first rows.
    pub held: Vec<InputRow>,
    rest: Option<Box<Spill>>,
    pub count: u64,
    /// How many are a board with blanks alone, and how many a complete board alone.
    pub puzzles: u64,
    pub grids: u64,
    pub has_boards: bool,
}

impl Pile {
    pub fn of(row: InputRow) -> Self {
        let mut pile = Self::default();
        pile.tally(&row);
        pile.held = vec![row];
        pile
    }

    pub fn push(&mut self, row: InputRow) -> io::Result<()> {
        self.tally(&row);
        if self.held.len() < HELD {
            self.held.push(row);
            return Ok(());
        }
        store(&row, self.rest.get_or_insert_with(|| Spill::new(0).into()))
    }

    pub fn append(&mut self, other: Self) -> io::Result<()> {
        if self.count == 0 {
            *self = other;
            return Ok(());
        }
        other.drain()?.try_for_each(|row| self.push(row?))
    }

    pub fn drain(self) -> io::Result<Drain> {
        let stored = self.count - self.held.len() as u64;
        let rest = self.rest.map(|spill| spill.into_reader().map(Box::new)).transpose()?;
        Ok(Drain { held: self.held.into_iter(), rest, stored })
    }

    fn tally(&mut self, row: &InputRow) {
        self.count += 1;
        self.has_boards |= row.boards().next().is_some();
        if let Some(board) = row.only_board() {
            *if is_complete(board.cells()) { &mut self.grids } else { &mut self.puzzles } += 1;
        }
    }
}

/// The rows of a pile, in order.
#[derive(Default)]
pub struct Drain {
    held: std::vec::IntoIter<InputRow>,
    rest: Option<Box<SpillReader>>,
    stored: u64,
}

impl Drain {
    pub fn is_empty(&self) -> bool {
        self.held.len() == 0 && self.stored == 0
    }
}

impl Iterator for Drain {
    type Item = io::Result<InputRow>;

    fn next(&mut self) -> Option<Self::Item> {
        self.held.next().map(Ok).or_else(|| {
            self.stored = self.stored.checked_sub(1)?;
            Some(load(self.rest.as_mut()?))
        })
    }
}

/// By now only boards matter, so any other value is stored as empty.
fn store(row: &InputRow, spill: &mut Spill) -> io::Result<()> {
    spill.write(&row.line.to_le_bytes())?;
    spill.write(&row.family.map_or(u64::MAX, u64::from).to_le_bytes())?;
    spill.write(&(row.fields.len() as u32).to_le_bytes())?;
    row.fields.iter().try_for_each(|NamedValue { name, role, value }| {
        let size = value.board().map(Board::size);
        let [rows, columns] = size.map_or([0; 2], |size| [size.box_rows(), size.box_columns()]);
        spill.write(&[*role as u8, rows as u8, columns as u8])?;
        spill.write(&(name.len() as u32).to_le_bytes())?;
        spill.write(name.as_bytes())?;
        value.board().map_or(Ok(()), |board| spill.write(board.cells()))
    })
}

fn load(stored: &mut SpillReader) -> io::Result<InputRow> {
    let line = u64::from_le_bytes(read_array(stored)?);
    let family = u64::from_le_bytes(read_array(stored)?).try_into().ok();
    let fields = (0..u32::from_le_bytes(read_array(stored)?)).map(|_| {
        let [role, rows, columns] = read_array(stored)?;
        let role = [Role::Unnamed, Role::Puzzle, Role::Solution][usize::from(role)];
        let mut name = vec![0; u32::from_le_bytes(read_array(stored)?) as usize];
        stored.read_exact(&mut name)?;
        let mut value = Value::Empty;
        if rows > 0 {
            let size = Size::of_box(rows.into(), columns.into()).map_err(io::Error::other)?;
            let mut board = Board::empty(size);
            stored.read_exact(board.cells_mut())?;
            value = Value::Board(board);
        }
        Ok(NamedValue { name: String::from_utf8_lossy(&name).into(), role, value })
    });
    Ok(InputRow { line, family, fields: fields.collect::<io::Result<_>>()? })
}
