//! The one form of a text, as its first lines show it.

use super::error::{Parsed, ReadError};
use super::forms::csv::{Splitter, Table};
use super::forms::json::is_json;
use super::lines::{LONGEST_LINE, Lines};
use super::names::rule_field;
use super::options::Options;
use super::rows::{Cutter, Value, are_cell_columns, is_damaged, spelling_of};
use super::spelling::{Spelling, is_missing};
use super::text::{DELIMITERS, LineKind, bare, classify, normalise};
use crate::files::encode::Field;

/// A text that shows no form in this many lines of prose has no columns.
const MOST_TITLES: u64 = 64;

pub enum Form {
    /// Boards on lines or in blocks.
    Loose,
    Json,
    Table(Table),
}

/// How a text starts.
pub struct Start {
    pub form: Form,
    /// How many lines come before the first row, and how many of them are titles.
    skipped: u64,
    pub titles: u64,
}

const LOOSE: Start = Start { form: Form::Loose, skipped: 0, titles: 0 };

/// Finds the form, and takes the lines that come before the first row. It reads no further than it must,
/// since the sender of a pipe may be waiting for an answer.
pub fn start_of(lines: &mut Lines, options: &Options) -> Parsed<Start> {
    let spellings = options.spellings();
    let judge = |text: &[u8], is_whole| judge(text, is_whole, options, &spellings);
    let text = lines.peek(|text| text.len() > LONGEST_LINE || judge(text, false).is_some())?;
    if text[..text.len().min(512)].contains(&0) {
        let cause = "is binary, or UTF-16 without a byte-order mark; save it as text in UTF-8";
        return Err(ReadError::of_file(cause));
    }
    let start = judge(text, false).or_else(|| judge(text, true)).unwrap_or(LOOSE);
    (0..start.skipped).try_for_each(|_| lines.read().map(drop)).map(|()| start)
}

/// The form of a text, or `None` if more text is needed to tell. `is_whole` says that the text is the whole
/// file.
fn judge(text: &[u8], is_whole: bool, options: &Options, spellings: &[Spelling]) -> Option<Start> {
    let ended = text.iter().rposition(|byte| b"\r\n".contains(byte)).map_or(0, |at| at + 1);
    let mut lines = Lines::of(if is_whole { text } else { &text[..ended] });
    let mut header: Option<DelimiterGuess> = None;
    let mut titles = 0;
    while titles < MOST_TITLES {
        let (skipped, rest) = (lines.number(), &text[lines.offset() as usize..]);
        let first = rest.iter().find(|byte| !b" \t".contains(byte))?;
        if (*first == b'{' || *first == b'[' && titles == 0) && is_json(rest)? {
            return Some(Start { form: Form::Json, skipped, titles });
        }
        let rest = &lines.buffered().to_vec();
        let line = normalise(lines.read().ok()??.1).into_owned();
        let kind = classify(&line, &spellings[0], false);
        if matches!(kind, Ok(LineKind::Gap)) {
            continue;
        }
        let row = DelimiterGuess::widest(rest, header.as_ref(), skipped, titles)
            .or_else(|| is_whole.then(DelimiterGuess::default))?;
        let has_board = row.has_board(spellings);
        if matches!(kind, Ok(LineKind::InputRow(_) | LineKind::Header)) && !has_board {
            return Some(LOOSE);
        }
        let names_boards = !has_board && row.names_boards(options);
        let is_below = |header: &DelimiterGuess| {
            let has_same_columns =
                header.fields.len() == row.fields.len() && (row.fields.len() > 1 || row.is_quoted);
            !names_boards && (header.names_boards(options) || has_board && has_same_columns)
        };
        if let Some(header) = header.as_ref().filter(|header| is_below(header)) {
            return Some(header.start_table(true));
        }
        // Prose has commas too, so without a header the board must be quoted, or be a whole field.
        let is_bare = |field: &Vec<u8>| spellings[0].packed(bare(field)).is_ok();
        let is_wide = row.fields.iter().filter(|field| !field.is_empty()).count() > 1;
        if has_board && is_wide && titles == 0 && (row.is_quoted || row.fields.iter().any(is_bare))
        {
            return Some(row.start_table(false));
        }
        if !names_boards && !matches!(kind, Ok(LineKind::Note { .. } | LineKind::Rule(_))) {
            return Some(LOOSE);
        }
        titles += 1;
        header = if names_boards || row.has_names() { Some(row) } else { header };
    }
    Some(LOOSE)
}

/// A row of the head, as it is with one delimiter.
#[derive(Default)]
struct DelimiterGuess {
    delimiter: u8,
    text: Vec<u8>,
    fields: Vec<Vec<u8>>,
    is_quoted: bool,
    /// The lines of the file that this row covers, from 0, and how many titles come before it.
    lines: std::ops::Range<u64>,
    titles: u64,
}

impl DelimiterGuess {
    /// The first row of a text, with the delimiter of `header` or else the one that gives most fields.
    /// It is `None` if a quote does not close.
    fn widest(text: &[u8], header: Option<&Self>, before: u64, titles: u64) -> Option<Self> {
        let mut runs_out = false;
        let with = |delimiter| {
            let (mut lines, mut row, mut splitter) =
                (Lines::of(text), vec![], Splitter::new(delimiter));
            let cut = splitter.cut(&mut lines, &mut row);
            cut.inspect_err(|_| runs_out |= lines.buffered().is_empty()).ok()?;
            let fields = Vec::from_iter(splitter.split(&row).into_iter().map(Vec::from));
            let is_quoted =
                fields.concat().len() + fields.len() <= row.len() && !row.starts_with(b"[");
            Some(Self {
                delimiter,
                fields,
                is_quoted,
                text: row,
                lines: before..before + lines.number(),
                titles,
            })
        };
        let all = Vec::from_iter(DELIMITERS.into_iter().rev().filter_map(with));
        if runs_out && memchr::memchr_iter(b'"', text).count() % 2 == 1 {
            return None;
        }
        let fits = |row: &Self| {
            header.is_some_and(|it| {
                it.delimiter == row.delimiter && it.fields.len() == row.fields.len().max(2)
            })
        };
        all.into_iter().max_by_key(|row| (fits(row), row.fields.len()))
    }

    fn has_board(&self, spellings: &[Spelling]) -> bool {
        let mut values = self.fields.iter().map(|field| Value::Text(field.into()));
        values.any(|it| spelling_of(&it, spellings).is_some() || is_damaged(&it, &spellings[0]))
    }

    fn names(&self) -> Vec<String> {
        let name_of =
            |field: &Vec<u8>| String::from_utf8_lossy(bare(&normalise(field))).into_owned();
        self.fields.iter().map(name_of).collect()
    }

    /// Whether this row is a header whose names say where the boards are. A single name is a label, unless it
    /// is spelled as in our own files.
    fn names_boards(&self, options: &Options) -> bool {
        let names = self.names();
        let is_label = |name: &String| {
            names.len() == 1 && name.contains(|it: char| !it.is_lowercase() && it != '_')
        };
        let is_known = |name: &String| {
            options.expects_boards_in(name) && !name.contains(':')
                || rule_field(name) == Some(Field::Cages)
        };
        names.iter().any(|name| options.chooses(name) || is_known(name) && !is_label(name))
            || are_cell_columns(names.iter().map(String::as_str)).is_some()
                && names.iter().filter_map(|name| name.parse::<u32>().ok()).is_sorted()
    }

    /// Whether its fields could be names. pandas leaves the first empty, and other programs the last.
    fn has_names(&self) -> bool {
        let names = self.names();
        let names = names.strip_prefix(&[String::new()]).unwrap_or(&names);
        let names = names.strip_suffix(&[String::new()]).unwrap_or(names);
        let is_name = |name: &String| {
            name.starts_with(|it: char| !it.is_ascii_digit()) && !is_missing(name.as_bytes())
        };
        !names.is_empty() && names.iter().all(is_name)
    }

    fn start_table(&self, is_header: bool) -> Start {
        let name_at = |(at, name): (usize, String)| match (is_header, name.is_empty()) {
            (true, true) => format!("Unnamed: {at}"),
            (true, false) => name,
            (false, _) => (at + 1).to_string(),
        };
        let names = self.names().into_iter().enumerate().map(name_at).collect();
        let header = is_header.then(|| self.text[..].into());
        let form = Form::Table(Table { splitter: Splitter::new(self.delimiter), names, header });
        Start {
            form,
            skipped: if is_header { self.lines.end } else { self.lines.start },
            titles: self.titles,
        }
    }
}
