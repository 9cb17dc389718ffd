//! What the members of a JSON object add up to: a chat message, or rows of a table.

use super::item::{Item, ways_to_write};
use crate::files::read::error::{ParseError, Parsed};
use crate::files::read::members::Members;
use crate::files::read::options::{FAMILY_COLUMN, Options, Role, family_in};
use crate::files::read::pile::Pile;
use crate::files::read::reply::is_models_role;
use crate::files::read::row::NamedValue;
use crate::files::read::value::Value;

/// More digits than this are a board that was cut short, unless their key says that they are an id.
const LONGEST_NUMBER: usize = 40;

#[derive(Default)]
pub struct Object {
    /// The key before the next value, and its role.
    pub key: Option<String>,
    pub role: Role,
    members: Members,
    /// The first damage under each role.
    error: [Option<ParseError>; 3],
    /// The key of a solution that is null or empty.
    empty_solution: Option<String>,
    /// If it has the `role` of a chat message, whether that is the model's.
    is_models: Option<bool>,
    has_content: bool,
    family: Option<u32>,
}

impl Object {
    /// `text` is that of a string or a number.
    pub fn push(&mut self, item: Item, text: Option<&str>, line: u64, options: &Options) -> Parsed {
        let key = self.key.as_deref().unwrap_or_default();
        if self.role == Role::Unnamed
            && !item.has_rows()
            && !matches!(item, Item::Plain(Value::Empty))
        {
            options.pass_over(key.as_bytes(), text.map(str::as_bytes));
        }
        if let ("role", Some(role)) = (key, text) {
            self.is_models = is_models_role(role.as_bytes());
        }
        if key == FAMILY_COLUMN {
            self.family = text.and_then(family_in);
        }
        self.has_content |= key == "content";
        let error = match (item, self.role) {
            (Item::Message(content, _), _) => return self.push(*content, None, line, options),
            (item, _) if item.has_rows() || options.holds_answers => {
                let is_single = !matches!(item, Item::Rows(_));
                return self.members.add(key, item.into_rows(line, options)?, is_single, options);
            }
            (Item::Damaged(error), _) => error,
            (Item::Plain(Value::Digits(digits)), _)
                if digits.len() > LONGEST_NUMBER && !key.to_ascii_lowercase().ends_with("id") =>
            {
                ParseError::at(line, format!("{} cells instead of 81", digits.len()))
            }
            (_, Role::Unnamed) => return Ok(()),
            (Item::Plain(Value::Empty), Role::Solution) => {
                self.empty_solution = self.key.clone();
                return Ok(());
            }
            // A count, such as `"puzzles": 3`.
            (Item::Plain(Value::Cell(_) | Value::Other), _) if key.ends_with('s') => return Ok(()),
            _ => ParseError::at(line, format!("{key:?} must be {}", ways_to_write(options.size()))),
        };
        self.error[self.role as usize].get_or_insert(error);
        Ok(())
    }

    pub fn finish(
        self,
        is_row: bool,
        options: &Options,
        passed_over: &mut u64,
    ) -> Result<Item, ParseError> {
        let Self { members, error: [unnamed, puzzle, solution], .. } = self;
        let is_models = self.is_models.filter(|_| self.has_content);
        let is_missing = |role| members.named(role).is_none();
        let error = puzzle
            .filter(|_| is_missing(Role::Puzzle))
            .or(solution.filter(|_| is_missing(Role::Solution)))
            .or(unnamed.filter(|_| !members.is_one_record() && !members.is_table()));
        if let Some(error) = error {
            return Ok(Item::Damaged(error));
        }
        let mut pile = match options.holds_answers {
            true => members.into_answers(is_row || is_models.is_some(), options)?,
            false => members.into_records(options, passed_over)?,
        };
        if let [row] = &mut pile.held[..] {
            row.family = self.family.or(row.family);
        }
        let item = match (&mut pile.held[..], self.empty_solution) {
            ([], _) => Item::Plain(Value::Other),
            ([row], _) if options.holds_answers && is_models.is_some() => {
                // The content may be a list of parts, each with its text.
                let content = row
                    .fields
                    .drain(..)
                    .find(|field| matches!(&*field.name, "content" | "content.text"));
                Item::Plain(content.map_or(Value::Other, |field| field.value))
            }
            ([row], Some(name)) if row.fields.len() == 1 => {
                row.fields.push(NamedValue {
                    name: name.into(),
                    role: Role::Solution,
                    value: Value::Empty,
                });
                Item::Rows(Pile::of(pile.held.remove(0)))
            }
            _ => Item::Rows(pile),
        };
        Ok(match is_models {
            Some(is_models) => Item::Message(item.into(), is_models),
            None => item,
        })
    }
}
