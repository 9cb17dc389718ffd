//! One top-level JSON value, streamed into rows.

use json_event_parser::{JsonEvent, LowLevelJsonParser, LowLevelJsonParserResult};

use super::item::Item;
use super::list::List;
use super::object::Object;
use crate::files::read::error::{ParseError, Parsed, fail};
use crate::files::read::lines::{LONGEST_LINE, Lines};
use crate::files::read::options::{Options, Role};
use crate::files::read::pile::{Drain, Pile};
use crate::files::read::value::Value;

const DEEPEST: usize = 32;

/// Python writes these numbers, which JSON lacks. Like `true`, an infinity is no cell.
const NOT_FINITE: [(&str, &str); 3] =
    [("NaN", "null"), ("Infinity", "true"), ("-Infinity", "true")];

/// No puzzle has fewer clues.
const FEWEST_CLUES: u64 = 17;

#[derive(Default)]
pub struct Document {
    parser: LowLevelJsonParser,
    open: Vec<Container>,
    /// Among answers, whether it is one of them, and not a table of them.
    is_row: bool,
    /// How many members of objects have been single cells.
    scattered_cells: u64,
    /// The rows that are known so far, and have not been taken.
    pub ready: Drain,
    pub is_read: bool,
    pub passed_over: u64,
}

struct Container {
    content: Holding,
    line: u64,
    scattered_before: u64,
}

enum Holding {
    List(List),
    Object(Object),
}

impl Document {
    /// One that stands for one answer.
    pub fn of_row() -> Self {
        Self { is_row: true, ..Self::default() }
    }

    /// Reads on until some rows are ready, or to the end of the value.
    pub fn read(&mut self, lines: &mut Lines, options: &Options) -> Parsed {
        while self.ready.is_empty() && !self.is_read {
            let is_ending = lines.is_exhausted();
            let mut line = lines.number() + 1;
            let text = lines.buffered();
            let LowLevelJsonParserResult { event, consumed_bytes } =
                self.parser.parse_next(text, is_ending);
            let (used, rest) = text.split_at(consumed_bytes);
            let newlines = used.iter().filter(|&&byte| byte == b'\n').count() as u64;
            line += newlines;
            let is_too_long = rest.len() > LONGEST_LINE;
            let taken = event.map(|event| event.map(|event| self.take(event, line, options)));
            lines.consume(0, newlines);
            match taken {
                Some(Ok(taken)) => taken.map(|()| lines.consume(consumed_bytes, 0))?,
                // People leave these in, and they hide nothing.
                Some(Err(error)) if error.message().starts_with("Trailing comma") => {
                    lines.consume(consumed_bytes, 0);
                }
                Some(Err(error)) => {
                    let token = mended_token(lines, consumed_bytes)?;
                    let parse = |token| self.parser.parse_next(token, true).event;
                    let Some(Ok(event)) = token.as_ref().map(String::as_bytes).and_then(parse)
                    else {
                        let cause =
                            format!("the JSON is cut off or damaged here ({})", error.message());
                        return Err(ParseError::at(line, cause).and("mend it, or save it again"));
                    };
                    self.take(event, line, options)?;
                }
                None if is_ending => return fail(line, "the JSON is cut off"),
                None if is_too_long => {
                    return fail(line, "a JSON string is longer than the limit of 1 MiB");
                }
                None => {
                    lines.consume(consumed_bytes, 0);
                    lines.refill()?;
                }
            }
        }
        Ok(())
    }

    fn take(&mut self, event: JsonEvent<'_>, mut line: u64, options: &Options) -> Parsed {
        let item = match (&event, self.open.last_mut().map(|open| &mut open.content)) {
            (JsonEvent::StartArray, _) => return self.start(Holding::List(List::default()), line),
            (JsonEvent::StartObject, _) => {
                return self.start(Holding::Object(Object::default()), line);
            }
            (JsonEvent::ObjectKey(key), content) => {
                content.into_iter().for_each(|content| content.set_key(key, options));
                return Ok(());
            }
            (JsonEvent::EndArray | JsonEvent::EndObject, _) => {
                let Some(container) = self.open.pop() else { return Ok(()) };
                line = container.line;
                self.finish(container, options)?
            }
            (_, Some(Holding::Object(object))) => {
                let item = Item::of_scalar(&event, object.role, line, options);
                self.scattered_cells += u64::from(matches!(item, Item::Plain(Value::Cell(_))));
                item
            }
            _ => Item::of_scalar(&event, Role::Unnamed, line, options),
        };
        let is_outermost = self.open.len() == 1 && !self.is_row;
        let rows = match self.open.last_mut().map(|open| &mut open.content) {
            None => {
                self.is_read = true;
                item.into_rows(line, options)?
            }
            Some(Holding::Object(object)) => {
                let text = match &event {
                    JsonEvent::String(text) | JsonEvent::Number(text) => Some(&**text),
                    _ => None,
                };
                return object.push(item, text, line, options);
            }
            Some(Holding::List(list)) => {
                let is_object = event == JsonEvent::EndObject;
                let item = match options.keeps_going && (is_outermost || is_object) {
                    true => item.with_damage_as_row(is_outermost && is_object, line),
                    false => item,
                };
                list.push(item, line, options)?;
                // The items of the outermost list need not wait for its end.
                if is_outermost { list.take_settled(options)? } else { return Ok(()) }
            }
        };
        self.ready = rows.drain()?;
        Ok(())
    }

    fn start(&mut self, content: Holding, line: u64) -> Parsed {
        if self.open.len() == DEEPEST {
            return fail(line, format!("the JSON nests deeper than the limit of {DEEPEST}"));
        }
        self.open.push(Container { content, line, scattered_before: self.scattered_cells });
        Ok(())
    }

    fn finish(&mut self, container: Container, options: &Options) -> Result<Item, ParseError> {
        let Container { content, line, scattered_before } = container;
        let is_list = |open: &Container| matches!(open.content, Holding::List(_));
        let item = match content {
            Holding::List(list) => {
                let may_be_row =
                    self.open.last().map_or(self.is_row || !options.holds_answers, is_list);
                list.finish(may_be_row, line, options)?
            }
            Holding::Object(object) => {
                let is_row = self.is_row || self.open.iter().any(is_list);
                object.finish(is_row, options, &mut self.passed_over)?
            }
        };
        // A puzzle whose cells are members of objects would vanish, and its solution pass as a grid.
        let scattered = self.scattered_cells - scattered_before;
        let is_only_grids = |pile: &Pile| {
            pile.count > 0
                && pile.grids == pile.count
                && pile.held[0].fields[0].role != Role::Puzzle
        };
        Ok(match item {
            Item::Rows(pile)
                if is_only_grids(&pile)
                    && scattered >= FEWEST_CLUES * pile.count
                    && !options.holds_answers =>
            {
                let error = ParseError::at(
                    line,
                    "the puzzle beside this grid seems to have an object or a key for each cell",
                );
                Item::Damaged(error.and(format_args!(
                    "store it as {} numbers, or name the grid as the puzzle column",
                    options.size().cells()
                )))
            }
            item => item,
        })
    }
}

impl Holding {
    fn set_key(&mut self, key: &str, options: &Options) {
        let Self::Object(object) = self else { return };
        object.role = options.role_of(key.as_bytes()).0;
        if object.key.is_none() && key.parse::<u64>().is_ok() && !options.chooses(key) {
            *self = Self::List(List::keyed());
        } else {
            key.clone_into(object.key.get_or_insert_default());
        }
    }
}

/// Takes a token that the parser refused, if Python writes such, and returns one to stand for it.
/// The parser has read `length` bytes, up to the end of a string or into a word.
fn mended_token(lines: &mut Lines, length: usize) -> Result<Option<String>, ParseError> {
    let used = &lines.buffered()[..length];
    let start = used.iter().take_while(|byte| b",: \t\r\n".contains(byte)).count();
    if let [b'"', .., b'"'] = used[start..] {
        // Surrogates and bytes of other encodings become other letters, since neither is a cell.
        let text =
            String::from_utf8_lossy(&used[start..]).replace("\\ud", "\\u4").replace("\\uD", "\\u4");
        let is_mended = text.as_bytes() != &used[start..];
        lines.consume(length, 0);
        return Ok(is_mended.then_some(text));
    }
    lines.consume(start, 0);
    let text = lines.peek(|text| {
        text.iter().any(|byte| b",]}\r\n".contains(byte)) || text.len() > "-Infinity".len()
    })?;
    let found = NOT_FINITE.iter().find(|(word, _)| text.starts_with(word.as_bytes()));
    Ok(found.map(|&(word, token)| {
        lines.consume(word.len(), 0);
        token.into()
    }))
}
