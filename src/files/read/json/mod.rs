//! JSON: one value at a time, whether it is a line or a whole document.

mod containers;

use json_event_parser::{JsonEvent, LowLevelJsonParser};

use super::lines::{LONGEST_LINE, Lines};
use super::pile::{Drain, Pile};
use super::text::holds_one_row_or_board;
use super::{ParseError, Parsed};
use containers::{Container, Item};

const DEEPEST: usize = 32;

/// How far past its brackets the first cell or key of a value is sought.
const LOOKAHEAD: usize = 1 << 10;

/// Whether the next line starts a JSON value that needs the parser.
///
/// Brackets around one row or one board a line are left to the reader of loose text, which
/// also takes them in the syntax of Python, NumPy and C.
pub fn is_next(lines: &mut Lines) -> Result<bool, ParseError> {
    let is_bracket = |byte: &u8| b"[{ \t\r\n".contains(byte);
    if !matches!(lines.peek(|_| true)?.trim_ascii_start().first(), Some(b'[' | b'{')) {
        return Ok(false);
    }
    let start_of = |text: &[u8]| text.iter().position(|byte| !is_bracket(byte));
    let text = lines.peek(|text| {
        start_of(text).is_some_and(|start| memchr::memchr2(b'\n', b'\r', &text[start..]).is_some())
            || text.len() > LOOKAHEAD * 4
    })?;
    let Some(start) = start_of(text) else { return Ok(text.len() > LOOKAHEAD) };
    let (brackets, content) = text.split_at(start);
    if !matches!(brackets.iter().find(|byte| !b" \t".contains(byte)), Some(b'[' | b'{')) {
        return Ok(false);
    }
    let line = &content[..memchr::memchr2(b'\n', b'\r', content).unwrap_or(content.len())];
    let is_cut = line.len() > LOOKAHEAD * 2;
    let line = &line[..line.len().min(LOOKAHEAD * 2)];
    if brackets.contains(&b'{') {
        return Ok(line[0] == b'"' && line.contains(&b':'));
    }
    let is_json = line[0] == b'"'
        || (line.contains(&b',')
            && line
                .iter()
                .take_while(|&&byte| byte != b'"')
                .all(|byte| b"0123456789-+.eE,[]{ \tnul".contains(byte)));
    Ok(is_json && (is_cut || !holds_one_row_or_board(line)))
}

/// One top-level value, as far as it has been read.
pub struct Document {
    parser: LowLevelJsonParser,
    open: Vec<Container>,
    /// The records that are known so far, and have not been taken.
    pub ready: Drain,
    pub is_read: bool,
    pub passed_over: u64,
}

impl Document {
    pub fn new() -> Self {
        Self {
            parser: LowLevelJsonParser::new(),
            open: vec![],
            ready: Drain::default(),
            is_read: false,
            passed_over: 0,
        }
    }

    /// Reads on until some records are ready, or to the end of the value.
    pub fn read(&mut self, lines: &mut Lines) -> Parsed {
        while self.ready.is_empty() && !self.is_read {
            let is_ending = lines.is_exhausted();
            let before = lines.number() + 1;
            let text = lines.buffered_utf8();
            let parsed = self.parser.parse_next(text, is_ending);
            let consumed = parsed.consumed_bytes;
            let (used, rest) = text.split_at(consumed);
            let newlines = used.iter().filter(|&&byte| byte == b'\n').count() as u64;
            let line = before + newlines;
            let is_starved = parsed.event.is_none();
            match parsed.event {
                Some(Ok(event)) => self.take(event, line)?,
                // People leave these in, and they hide nothing.
                Some(Err(error)) if error.message().starts_with("Trailing comma") => {}
                Some(Err(error)) => {
                    let cause =
                        format!("the JSON is cut off or damaged here ({})", error.message());
                    return Err(ParseError::at(line, cause).and("mend it, or save it again"));
                }
                None if is_ending => return Err(ParseError::at(line, "the JSON is cut off")),
                None if rest.len() > LONGEST_LINE => {
                    return Err(ParseError::at(
                        line,
                        "a JSON string is longer than the limit of 1 MiB",
                    ));
                }
                None => {}
            }
            lines.consume(consumed, newlines);
            if is_starved {
                lines.refill()?;
            }
        }
        Ok(())
    }

    fn take(&mut self, event: JsonEvent<'_>, line: u64) -> Parsed {
        let (item, line) = match event {
            JsonEvent::StartArray | JsonEvent::StartObject if self.open.len() == DEEPEST => {
                return Err(ParseError::at(
                    line,
                    format!("the JSON nests deeper than the limit of {DEEPEST}"),
                ));
            }
            JsonEvent::StartArray | JsonEvent::StartObject => {
                let may_be_row = self.open.last().is_none_or(Container::is_list);
                self.open.push(Container::new(event == JsonEvent::StartArray, may_be_row, line));
                return Ok(());
            }
            JsonEvent::ObjectKey(key) => {
                self.open.last_mut().into_iter().for_each(|object| object.set_key(&key));
                return Ok(());
            }
            JsonEvent::EndArray | JsonEvent::EndObject => {
                let Some(container) = self.open.pop() else { return Ok(()) };
                let line = container.line;
                (container.finish(&mut self.passed_over)?, line)
            }
            scalar => (
                Item::of_scalar(
                    &scalar,
                    self.open.last().is_some_and(Container::expects_board),
                    line,
                ),
                line,
            ),
        };
        let records = match &mut self.open[..] {
            [] => {
                self.is_read = true;
                item.into_records(line)?
            }
            // The items of the outermost list need not wait for its end.
            [root] => root.push(item, line).and_then(|()| root.take_settled())?,
            [.., parent] => parent.push(item, line).map(|()| Pile::default())?,
        };
        self.ready = records.drain()?;
        Ok(())
    }
}
