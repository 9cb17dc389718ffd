//! JSON: one value at a time, whether it is a line or a whole document.

mod document;
mod item;
mod list;
mod object;

pub use document::Document;

use super::cells::LONGEST_ID;
use super::error::{ParseError, Parsed};
use super::lines::{LONGEST_LINE, Lines};
use super::loose::{Kind, classify};
use super::options::Options;
use super::strict::{self, StrictLine};
use super::words::words;

/// How far the first cell or key of a value is sought, and how much of its line is looked at.
const LOOKAHEAD: usize = 4 << 10;
const JUDGED: usize = 2 << 10;

/// Whether the next line starts a JSON value that needs the parser.
///
/// Brackets around one row or one board a line are left to the reader of loose text, which
/// also takes them in the syntax of Python, NumPy and C.
pub fn is_next(lines: &mut Lines, options: &Options) -> Result<bool, ParseError> {
    let first = lines.peek(|_| true)?.iter().find(|byte| !b" \t".contains(byte));
    if !matches!(first, Some(b'[' | b'{')) {
        return Ok(false);
    }
    let start_of = |text: &[u8]| text.iter().position(|byte| !b"[{ \t\r\n".contains(byte));
    let end_of = |text: &[u8]| memchr::memchr2(b'\n', b'\r', text);
    let has_line = |text: &[u8]| start_of(text).and_then(|start| end_of(&text[start..])).is_some();
    let text = lines.peek(|text| text.len() > LOOKAHEAD || has_line(text))?;
    let Some(start) = start_of(text) else { return Ok(text.len() > LOOKAHEAD) };
    let (brackets, content) = text.split_at(start);
    let content = &content[..content.len().min(JUDGED)];
    let line = &content[..end_of(content).unwrap_or(content.len())];
    if brackets.contains(&b'{') {
        return Ok(line[0] == b'"' && line.contains(&b':'));
    }
    let mut before_string = line.iter().take_while(|&&byte| byte != b'"');
    let is_json = line[0] == b'"'
        || (line.contains(&b',')
            && before_string.all(|byte| b"0123456789-+.eE,[]{ \tnul".contains(byte)));
    // Lists of strings in a list may be the rows of a table.
    let is_in_row = line[0] == b'"'
        && line.len() > options.size().cells()
        && brackets.trim_ascii()[1..].contains(&b'[')
        && brackets.contains(&b'\n');
    Ok(is_json && (line.len() == JUDGED || is_in_row || !holds_one_row_or_board(line, options)))
}

/// For a reader that keeps going: tries the next line by itself, if it is one of JSON Lines, and
/// takes it if it fails. Otherwise the parser would go on into the lines after it.
pub fn try_line(lines: &mut Lines, follows_json: bool, options: &Options) -> Parsed {
    if !options.keeps_going {
        return Ok(());
    }
    let line = lines.peek_line()?.to_vec();
    let is_object =
        line.strip_prefix(b"{").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\""));
    if !is_object || line.len() > LONGEST_LINE || matches!(line.trim_ascii_end(), [.., b'[' | b'{'])
    {
        return Ok(());
    }
    let next_of =
        |text: &[u8]| text[line.len()..].iter().copied().find(|byte| !b"\r\n".contains(byte));
    let ends_here =
        match next_of(lines.peek(|text| next_of(text).is_some() || text.len() > 2 * LONGEST_LINE)?)
        {
            Some(b'{') => true,
            Some(b' ' | b'\t' | b'"' | b',' | b'[' | b']' | b'}') => false,
            _ => follows_json,
        };
    let mut alone = Lines::of(&line, lines.number());
    let mut document = Document::default();
    let mut read_alone = || -> Parsed {
        while ends_here && !document.is_read {
            document.read(&mut alone, options)?;
            document.ready.try_for_each(|row| row?.into_record(options).map(drop))?;
        }
        Ok(())
    };
    read_alone().or_else(|error| lines.read().and(Err(error.of_row())))
}

fn holds_one_row_or_board(line: &[u8], options: &Options) -> bool {
    if let Some(spelling) = &options.spelling {
        return match strict::classify(line, spelling) {
            Ok(StrictLine::Records(records)) => {
                matches!(&records[..], [only] if only.has_no_solution_field())
                    && !line.contains(&b'{')
            }
            kind => matches!(kind, Ok(StrictLine::Row(_))),
        };
    }
    match classify(line, false) {
        Ok(Kind::Record(record)) => {
            let boards = words(line).filter(|word| word.len() > LONGEST_ID).count();
            record.has_no_solution_field() && !line.contains(&b'{') && boards < 2
        }
        kind => matches!(kind, Ok(Kind::Row(_) | Kind::RuleOrRow(_) | Kind::EmptyFields)),
    }
}

/// After a value may come a comma, another value or a comment. A comment must not hide a value,
/// as it does if `cat` joins a file that has no last line end to one that starts with `#`.
pub fn check_rest_of_line(lines: &mut Lines) -> Parsed {
    if matches!(lines.buffered(), [b'\n' | b'\r', ..]) {
        return Ok(());
    }
    let line = lines.number() + 1;
    match lines.peek_line()?.trim_ascii_start() {
        [b',' | b'{' | b'[', ..] => Ok(()),
        rest if memchr::memmem::find(rest, b"{\"").is_some() => {
            Err(ParseError::at(line, "a second JSON value follows on this line, after other text")
                .quoting(rest))
        }
        _ => Ok(()),
    }
}
