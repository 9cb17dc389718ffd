//! The kept values of rows, packed into bytes.

use std::cell::Cell;
use std::ops::Range;

use strum::FromRepr;

use super::value::{KeptValue, Kind};

/// What a board is to its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, FromRepr)]
#[repr(u8)]
pub enum Role {
    Puzzle = 1,
    Solution,
}

/// A value under the name of its column.
pub struct KeptEntry<'a> {
    pub name: &'a [u8],
    /// If the value is nothing but one of the record's boards, which.
    pub role: Option<Role>,
    /// True if the record's solution was read from the value, which may also hold words around it.
    pub gives_solution: bool,
    pub value: KeptValue<'a>,
}

/// An entry is packed as its kind, its role, whether it gives the solution, the lengths of its name and
/// its value, and then those two.
const HEAD: usize = 3 + 2 * size_of::<u32>();

impl<'a> KeptEntry<'a> {
    pub fn pack(&self, out: &mut Vec<u8>) {
        let parts = [self.name, &self.value.bytes];
        let role = self.role.map_or(0, |role| role as u8);
        out.extend([self.value.kind as u8, role, self.gives_solution.into()]);
        parts.iter().for_each(|part| out.extend((part.len() as u32).to_le_bytes()));
        parts.iter().for_each(|part| out.extend_from_slice(part));
    }

    fn unpack(bytes: &mut &'a [u8]) -> Option<Self> {
        let head = bytes.split_off(..HEAD)?;
        let lengths: [u32; 2] = bytemuck::pod_read_unaligned(&head[3..]);
        let [name, value] = lengths.map(|length| bytes.split_off(..length as usize));
        let value = KeptValue::new(Kind::from_repr(head[0])?, value?);
        Some(Self {
            name: name?,
            role: Role::from_repr(head[1]),
            gives_solution: head[2] != 0,
            value,
        })
    }
}

/// The entries of one row.
pub struct KeptRow<'a> {
    pub entries: Vec<KeptEntry<'a>>,
    /// Where the next search starts. Columns are mostly wanted in their order.
    next: Cell<usize>,
}

impl<'a> KeptRow<'a> {
    #[inline]
    pub fn new(mut bytes: &'a [u8]) -> Self {
        let mut entries = vec![];
        while !bytes.is_empty() {
            entries.push(KeptEntry::unpack(&mut bytes).expect("whole entries were packed"));
        }
        Self { entries, next: Cell::new(0) }
    }

    /// The value with this role, or else with this name, which may be that of a nested value.
    pub fn get(&self, name: &str, role: Option<Role>) -> Option<KeptValue<'_>> {
        let in_turn = || (self.next.get()..self.entries.len()).chain(0..self.next.get());
        let by_role = role.and_then(|_| in_turn().find(|&at| self.entries[at].role == role));
        let found =
            by_role.or_else(|| in_turn().find(|&at| self.entries[at].name == name.as_bytes()));
        if let Some(at) = found {
            self.next.set(at + 1);
            return Some(self.entries[at].value.borrowed());
        }
        self.entries.iter().find_map(|entry| {
            let path = name.strip_prefix(str::from_utf8(entry.name).ok()?)?.strip_prefix('.')?;
            entry.value.member_at(path)
        })
    }
}

/// What a table says of its columns before any row.
#[derive(Clone, Default)]
pub struct TableHeader {
    /// True if any row may bring new columns, as in JSON.
    pub is_ragged: bool,
    #[cfg(feature = "parquet")]
    pub types: Option<std::sync::Arc<[parquet::schema::types::TypePtr]>>,
}

impl TableHeader {
    pub fn new(is_ragged: bool) -> Self {
        Self {
            is_ragged,
            #[cfg(feature = "parquet")]
            types: None,
        }
    }

    /// Makes it the header of rows that also have the columns of another table.
    pub fn add(&mut self, other: &Self) {
        self.is_ragged |= other.is_ragged;
        #[cfg(feature = "parquet")]
        if self.types.is_none() {
            self.types.clone_from(&other.types);
        }
    }
}

/// The packed rows of a batch of records. It takes no memory if none has kept anything.
#[derive(Default)]
pub struct KeptRows {
    pub header: TableHeader,
    bytes: Vec<u8>,
    /// For each record, up to the last that has kept something.
    spans: Vec<Range<usize>>,
}

impl KeptRows {
    #[inline]
    pub fn get(&self, at: usize) -> &[u8] {
        self.spans.get(at).map_or(&[], |span| &self.bytes[span.clone()])
    }

    /// Gives a record the entries that `pack` appends. No later record may have any yet.
    pub fn set(&mut self, at: usize, pack: impl FnOnce(&mut Vec<u8>)) {
        let start = self.bytes.len();
        pack(&mut self.bytes);
        self.spans.resize(at, 0..0);
        self.spans.push(start..self.bytes.len());
    }

    /// Adds the rows of a batch that follows `before` records.
    pub fn append(&mut self, before: usize, more: Self) {
        if before == 0 {
            return *self = more;
        }
        for at in 0..more.spans.len() {
            self.set(before + at, |bytes| bytes.extend(more.get(at)));
        }
    }

    /// Keeps the rows whose verdict is true.
    pub fn retain(&mut self, verdicts: &[bool]) {
        let mut verdicts = verdicts.iter();
        self.spans.retain(|_| verdicts.next() == Some(&true));
    }
}
