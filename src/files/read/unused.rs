//! Telling of the fields of a line that its record does not take, if anybody has asked for them.

use super::cells::is_cell;
use super::find::value_in;
use super::options::{Options, Role};
use super::record::Record;
use super::words::{DELIMITERS, split, words};
use crate::board::Board;

#[derive(Default)]
pub struct Unused {
    names: Vec<Vec<u8>>,
}

impl Unused {
    pub fn named(names: &[&[u8]]) -> Self {
        Self { names: names.iter().map(|name| name.to_vec()).collect() }
    }

    /// The last note above the records may be a header with names that we do not know.
    pub fn name_by_title(&mut self, title: &[u8]) {
        *self = Self::named(&fields_of(title));
    }

    /// For a row under a header. `is_taken` says which columns need no look.
    pub fn in_row(
        &self,
        fields: &[&[u8]],
        is_taken: impl Fn(usize) -> bool,
        record: &Record<Board>,
        options: &Options,
    ) {
        if options.on_other_column.is_none() {
            return;
        }
        for (at, field) in fields.iter().enumerate() {
            if !is_taken(at) && !is_part_of(record, field, options) {
                match self.names.get(at).filter(|name| !name.is_empty()) {
                    Some(name) => options.pass_over(name, Some(field)),
                    None => options
                        .pass_over(itoa::Buffer::new().format(at + 1).as_bytes(), Some(field)),
                }
            }
        }
    }

    /// For a row under no header. A label such as `puzzle:` is no loss.
    pub fn in_fields(&self, fields: &[&[u8]], record: &Record<Board>, options: &Options) {
        let unnamed = Self::default();
        let this = if self.names.len() == fields.len() { self } else { &unnamed };
        this.in_row(fields, |at| Role::of_name(fields[at]).0 != Role::Unnamed, record, options);
    }

    pub fn in_loose_line(&self, line: &[u8], record: &Record<Board>, options: &Options) {
        let fields = fields_of(line);
        let is_cells = |field: &&[u8]| field.iter().all(|&byte| is_cell(byte));
        if fields.iter().any(|field| is_part_of(record, field, options)) {
            self.in_fields(&fields, record, options);
        } else if !(fields.len().is_multiple_of(9) && fields.iter().all(is_cells)) {
            // Each cell or row has a field, and an id or a label stands before them.
            self.in_fields(&fields[..fields.len().min(1)], record, options);
        }
    }
}

fn is_part_of(record: &Record<Board>, field: &[u8], options: &Options) -> bool {
    let is_its_board =
        |board: &Board| *board == record.puzzle || record.solution.as_ref() == Some(board);
    field.len() >= options.size().cells()
        && value_in(field, Role::Unnamed, options).board().is_some_and(is_its_board)
}

fn fields_of(line: &[u8]) -> Vec<&[u8]> {
    match DELIMITERS.into_iter().find(|delimiter| line.contains(delimiter)) {
        Some(delimiter) if !line.contains(&b'[') => split(line, delimiter).collect(),
        _ => words(line).collect(),
    }
}
