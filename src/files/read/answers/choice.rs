//! Which column has a model's answers, by what the first rows of each hold.
//!
//! A wrong choice would score the answer key. So a column is chosen only if its name plainly says so,
//! or if nothing else could be the reply. Otherwise the user must say.

use crate::board::{BoardRef, is_complete};
use crate::files::read::error::{Parsed, ReadError};
use crate::files::read::names::{self, Role};
use crate::files::read::options::Options;
use crate::files::read::rows::{InputRow, Speaker, Value, board_in, is_mask};
use crate::files::read::spelling::Spelling;

/// Some files have a key of its own for each record.
const MOST_COLUMNS: usize = 256;

#[derive(Default)]
pub struct Survey(Vec<SurveyedColumn>);

/// What has been seen in one column. Each flag is true if it holds for some value of the column.
#[derive(Default)]
struct SurveyedColumn {
    name: String,
    has_boards: bool,
    has_grids: bool,
    /// A value that is neither empty nor a solved grid.
    has_flaws: bool,
    /// Whether some value could be a model's reply, and whether some value could not, such as a number.
    has_text: bool,
    has_other_values: bool,
}

impl Survey {
    pub fn add(&mut self, row: &InputRow<'_>, spelling: &Spelling) {
        let rules = row.rules(spelling.size).ok().flatten();
        let is_grid = |cells: &[u8]| {
            BoardRef { size: spelling.size, cells, rules: rules.as_ref() }.is_solved()
        };
        for (name, value) in &row.fields {
            if !self.has(name, |_| true) && self.0.len() < MOST_COLUMNS {
                self.0.push(SurveyedColumn { name: name.to_string(), ..SurveyedColumn::default() });
            }
            let Some(column) = self.0.iter_mut().find(|it| it.name == *name) else { continue };
            let found = board_in(value, spelling, Speaker::Solver).filter(|it| !is_mask(&it.board));
            let cells = found.as_ref().map(|found| found.board.cells());
            column.has_boards |= found.is_some();
            column.has_grids |= cells.is_some_and(is_complete);
            column.has_flaws |= !value.is_empty() && !cells.is_some_and(is_grid);
            column.has_text |= is_text(value);
            column.has_other_values |= !is_text(value) && !value.is_empty();
        }
    }

    pub fn has_boards_in(&self, name: &str) -> bool {
        self.has(name, |column| column.has_boards)
    }

    fn has(&self, name: &str, is_so: fn(&SurveyedColumn) -> bool) -> bool {
        self.0.iter().any(|column| column.name == name && is_so(column))
    }

    /// The name of the column with the answers, and whether that is certain because the user or the name
    /// itself said so. The name is empty if no column could have the answers.
    pub fn choose(&self, options: &Options) -> Parsed<(String, bool)> {
        let ask = |cause: String, among: &[&SurveyedColumn]| {
            Err(ReadError::of_file(cause).asking_for("answer", among.iter().map(|it| &*it.name)))
        };
        let all = Vec::from_iter(&self.0);
        if let Some(name) = &options.answer {
            let is_meant = |it: &&SurveyedColumn| {
                names::is_chosen(&it.name, name) || it.name.starts_with(&format!("{name}."))
            };
            // The items of a list have no columns of their own.
            let is_within = |it: &SurveyedColumn| name.starts_with(&format!("{}.", it.name));
            return match self
                .0
                .iter()
                .filter(is_meant)
                .min_by_key(|it| (it.name != *name, !it.has_boards))
            {
                Some(column) => Ok((column.name.clone(), true)),
                None if self.0.iter().any(is_within) => Ok((name.clone(), true)),
                None => ask(format!("no column is named {name:?}"), &all),
            };
        }
        let plain = Vec::from_iter(
            self.0.iter().filter(|it| names::is_reply(&it.name) && it.could_be_reply()),
        );
        let is_plain = !plain.is_empty();
        match if is_plain { plain } else { self.by_elimination(options) }[..] {
            [only] => Ok((only.name.clone(), is_plain)),
            [] if all.len() > 1 => ask("no column seems to have the answers".into(), &all),
            [] => Ok((all.first().map(|only| only.name.clone()).unwrap_or_default(), false)),
            ref several => ask("several columns could have the answers".into(), several),
        }
    }

    /// The columns that could be the reply, once all that cannot are set aside.
    fn by_elimination(&self, options: &Options) -> Vec<&SurveyedColumn> {
        let is_asked = |it: &SurveyedColumn| {
            options.has_role(&it.name, Role::Puzzle) || names::is_prompt(&it.name)
        };
        let is_known = |column: &SurveyedColumn| {
            let is_key =
                options.solution.chosen().is_some_and(|key| names::is_chosen(&column.name, key));
            is_key
                || names::is_key(&column.name)
                || names::is_description(&column.name) && !column.has_boards
        };
        let mut left = Vec::from_iter(
            self.0.iter().filter(|it| it.could_be_reply() && !is_asked(it) && !is_known(it)),
        );
        // A column that has only puzzles is taken to hold each row's own puzzle. If that is wrong, pairing
        // the answers fails later.
        let puzzles = left.iter().position(|column| column.has_boards && !column.has_grids);
        if let Some(at) = puzzles.filter(|_| left.len() > 1 && !self.0.iter().any(is_asked)) {
            left.remove(at);
        }
        // A key has no wrong grids, so if just one column has wrong grids, that column is the model's. A key
        // may be damaged, though, so a column that is named like a key counts only if the others are named so
        // too.
        match Vec::from_iter(left.iter().filter(|column| column.has_grids && column.has_flaws))[..]
        {
            [&only]
                if !names::may_be_key(&only.name)
                    || left.iter().all(|it| it.has_grids && names::may_be_key(&it.name)) =>
            {
                vec![only]
            }
            _ => left,
        }
    }
}

impl SurveyedColumn {
    /// A column with no values at all may have missing replies.
    fn could_be_reply(&self) -> bool {
        self.has_boards || !self.name.is_empty() && (self.has_text || !self.has_other_values)
    }
}

fn is_text(value: &Value<'_>) -> bool {
    const LONGEST_NUMBER: usize = 24;
    match value {
        Value::Text(text) => {
            let is_bool = [&b"true"[..], b"false"].iter().any(|it| text.eq_ignore_ascii_case(it));
            !(value.is_empty()
                || is_bool
                || text.len() < LONGEST_NUMBER && value.number().is_some())
        }
        Value::List(items) => items.iter().any(is_text),
        Value::Object(fields) => fields.iter().any(|(_, value)| is_text(value)),
        _ => false,
    }
}
