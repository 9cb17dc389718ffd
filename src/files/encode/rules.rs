//! The rules of a variant in a table and in words, and the layouts that would lose them.

use super::{Column, Field, Format, Layout};
use crate::base::error::{Error, Result};
use crate::base::option_names::option;
use crate::board::{Rules, Variant};
use crate::files::kept::KeptRow;

/// How each [`statement`] starts.
pub const RULES_START: &str = "This is a ";

/// A variant's rules in words, up to its cages or regions. Prompts are promised, and the reader looks for these words.
pub fn statement(variant: Variant) -> &'static str {
    match variant {
        Variant::Killer => {
            "This is a killer sudoku: the digits of each cage differ, and add up to its sum. \
             A cage is written as its sum and its cells, each with its row and its column:"
        }
        Variant::Jigsaw => {
            "This is a jigsaw sudoku: it has regions in place of boxes. A letter gives each cell's region, row by row:"
        }
        Variant::Diagonal => {
            "This is a diagonal sudoku: each of the two main diagonals must hold every digit once too."
        }
    }
}

impl Rules {
    /// The statement with the cages or the regions. If `in_rows`, regions have a line for each row.
    pub(super) fn in_words(&self, in_rows: bool) -> String {
        let mut data = self.to_string();
        if in_rows && self.variant() == Variant::Jigsaw {
            let side = self.size().side();
            (1..side).rev().for_each(|row| data.insert(row * side, '\n'));
        }
        let gap = if data.is_empty() { "" } else { "\n" };
        format!("{}{gap}{data}", statement(self.variant()))
    }

    /// The text of the column `variant`, `cages` or `regions`, unless that is empty.
    pub(super) fn column(&self, field: Field) -> Option<String> {
        match field {
            Field::Variant => Some(self.variant().to_string()),
            _ => (field == Field::of_variant(self.variant())).then(|| self.to_string()),
        }
    }
}

impl Field {
    /// The column without which a puzzle of this variant would pass for plain sudoku.
    pub(crate) fn of_variant(variant: Variant) -> Self {
        match variant {
            Variant::Killer => Self::Cages,
            Variant::Jigsaw => Self::Regions,
            Variant::Diagonal => Self::Variant,
        }
    }

    /// The field of rules that a column of this name holds.
    pub(crate) fn of_rules(name: &str) -> Option<Self> {
        use Field::{Cages, Regions, Variant};
        let all = [
            ("cages", Cages),
            ("killer_cages", Cages),
            ("killercage", Cages),
            ("regions", Regions),
            ("variant", Variant),
        ];
        all.into_iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, field)| field)
    }
}

impl Layout {
    /// Puts columns of rules beside the puzzle, if a [variant](Self::variants) has been read.
    pub(super) fn add_rule_columns(&mut self, are_usual: bool) {
        let puzzle = self.columns.iter().position(|column| column.board() == Some(Field::Puzzle));
        let Some(at) = puzzle.filter(|_| self.format.is_table() && !self.variants.is_empty())
        else {
            return;
        };
        if are_usual {
            // A later record may be of another variant.
            self.columns.splice(at + 1..at + 1, [Field::Cages.into(), Field::Regions.into()]);
            self.columns.insert(at, Field::Variant.into());
        } else if self.keeps_all {
            let needed = self.variants.iter().map(|&variant| Field::of_variant(variant));
            let lacking = Vec::from_iter(needed.filter(|&field| !self.has_rules_in(field)));
            self.columns.extend(lacking.into_iter().map(Column::from));
        }
    }

    /// Whether a column holds this field, under a name that the reader knows.
    fn has_rules_in(&self, field: Field) -> bool {
        let holds = |it: &Column| {
            Field::of_rules(&it.name) == Some(field) && it.field().is_none_or(|own| own == field)
        };
        self.columns.iter().any(holds)
    }

    /// Refuses to write a puzzle of this variant without its rules, or with an SE. `kept` is what its row has kept.
    pub(crate) fn check_variant(&self, variant: Variant, kept: &[u8]) -> Result<()> {
        if let Some(field) = self.shown().find(|field| field.needs_se()) {
            return Err(variant.lacks(format_args!("the column {field}")));
        }
        let (field, format, row) = (Field::of_variant(variant), self.format, KeptRow::new(kept));
        let is_late = || {
            let mut names =
                self.late_entries(&row).map(|entry| String::from_utf8_lossy(entry.name));
            names.any(|name| Field::of_rules(&name) == Some(field))
        };
        let (culprit, advice) = match format.is_table() {
            false if format == Format::Html || !self.shows(Field::Puzzle) => return Ok(()),
            false => (format.to_string(), "write csv, jsonl, json, parquet or html".into()),
            _ if !self.holds(Field::Puzzle) => return Ok(()),
            _ if self.no_header => ("csv without a header".into(), "keep the header".into()),
            _ if self.has_rules_in(field) || is_late() => return Ok(()),
            _ => (
                "these columns".into(),
                format!("add {field} to {}, under that name", option("columns")),
            ),
        };
        Err(Error::Impossible(format!(
            "{culprit} would lose the rules of a {variant} sudoku; {advice}"
        )))
    }
}
