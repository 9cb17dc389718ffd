//! Lines that are not records, and whether each can safely be passed over.
//!
//! A note is welcome before the first record and around blocks. Among one-line records it may be
//! what is left of one, so there it must be like a title that the first record had, or follow
//! every record.

use super::classify::{Remains, wrong_length};
use super::label::Label;
use crate::files::read::cells::{is_missing, is_spreadsheet_error, looks_like_board};
use crate::files::read::error::{ParseError, Parsed, excerpt, fail};
use crate::files::read::options::Role;
use crate::files::read::spelling::board_of_any_size;
use crate::files::read::words::{between_delimiters, number_of, words};

/// More cells than this are a damaged row rather than a number.
const LONGEST_NUMBER: usize = 4;

/// This many notes that could be rows, with no record between, are a block.
const ROWS_OF_A_BLOCK: usize = 5;

/// The most kinds of note that a record may have.
const MOST_KINDS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Line,
    Block,
}

#[derive(Clone)]
struct PassedLine {
    line: u64,
    excerpt: String,
    /// What notes of one kind share: the text without digits, up to a `:` or `=`.
    kind: String,
    has_value: bool,
    remains: Remains,
}

impl PassedLine {
    fn new(text: &[u8], remains: Remains, line: u64) -> Self {
        let excerpt = excerpt(text);
        let name = excerpt.split([':', '=']).next().unwrap_or_default();
        let kind = name.replace(|character: char| character.is_ascii_digit(), "");
        Self { line, has_value: name.len() + 1 < excerpt.len(), excerpt, kind, remains }
    }

    fn error(&self, prose: &str) -> ParseError {
        let cause = match self.remains {
            Remains::Cells(cells) => wrong_length(cells),
            _ => prose.into(),
        };
        ParseError::at(self.line, cause).quoting(self.excerpt.as_bytes())
    }

    fn not_a_record(&self) -> ParseError {
        self.error("this is not a record, and a comment would start with #")
    }
}

#[derive(Default)]
pub struct Notes {
    pub passed_over: u64,
    /// The number on the first line, and that line.
    count: Option<(u64, u64)>,
    /// The notes before the first record.
    titles: Vec<PassedLine>,
    /// The notes that followed the first record, once the second has come.
    usual: Option<Vec<PassedLine>>,
    /// Since the last record: the notes that are not titles or labels, the latest of any kind,
    /// and those that could be rows.
    recent: Vec<PassedLine>,
    latest: Option<PassedLine>,
    rows: Vec<PassedLine>,
    pub last_form: Option<Form>,
    /// How many rows have been set aside as unreadable.
    pub lost: u64,
}

impl Notes {
    /// The form of record, if any, for which the fast path may bypass these checks.
    pub fn steady_form(&self) -> Option<Form> {
        let has_none = self.usual.as_ref().is_some_and(Vec::is_empty) && self.recent.is_empty();
        self.last_form.filter(|&form| self.latest.is_none() && (form == Form::Block || has_none))
    }

    pub fn has_records(&self) -> bool {
        self.last_form.is_some()
    }

    pub fn note(&mut self, text: &[u8], remains: Remains, label: Label, line: u64) -> Parsed {
        // A spreadsheet pads every row to the same number of fields.
        let end = text.iter().rposition(|byte| !b",; \t".contains(byte)).map_or(0, |at| at + 1);
        let text = text[..end].trim_ascii_start();
        let note = PassedLine::new(text, remains, line);
        let number = number_of(text);
        if text.eq_ignore_ascii_case(b"[State]") {
            return Err(
                note.error("what follows is a game in progress, not a puzzle, and must go too")
            );
        }
        if let Some(board) = words(text).filter(|word| word.len() > 81).find_map(board_of_any_size)
        {
            return Err(note.error(&format!("this is a board of {}, not 9 x 9", board.size())));
        }
        if remains != Remains::None {
            self.rows.push(note.clone());
            if self.rows.len() == ROWS_OF_A_BLOCK {
                let cause =
                    "this starts a block with unknown characters; blanks are . 0 _ x * - $ or ?";
                return Err(self.rows[0].error(cause));
            }
        }

        if self.last_form.is_none() && self.latest.is_none() && number.is_some() {
            self.count = number.zip(Some(line));
            self.latest = Some(note);
            return Ok(());
        }
        if matches!(remains, Remains::Cells(cells) if cells > LONGEST_NUMBER) {
            return Err(note.not_a_record());
        }
        if self.count.is_some_and(|(count, _)| count < 2 && number == Some(count + 1)) {
            // The numbers 1, 2 and so on are titles, not a count.
            self.count = None;
            self.titles.push(note.clone());
            self.passed_over += 1;
        }
        self.passed_over += 1;
        if self.last_form.is_none() {
            self.titles.drain(..self.titles.len().saturating_sub(MOST_KINDS));
            self.titles.push(note.clone());
        } else if (!label.is_bare || note.has_value)
            && !has_kind(&self.titles, &note)
            && self.recent.len() <= MOST_KINDS
        {
            self.recent.push(note.clone());
        }
        self.latest = Some(note);
        Ok(())
    }

    /// Refuses at once a note that the records so far give no reason for. Otherwise that waits for
    /// the next record, which would be lost with it.
    pub fn refuse_stray(&self, text: &[u8], remains: Remains, line: u64) -> Parsed {
        let note = PassedLine::new(text, remains, line);
        let may_follow_all = match &self.usual {
            Some(usual) => !usual.is_empty(),
            None => note.has_value && remains == Remains::None,
        };
        let is_expected =
            may_follow_all || has_kind(&self.titles, &note) || Label::of(text).is_bare;
        if is_expected { Ok(()) } else { Err(note.not_a_record()) }
    }

    /// The notes above a header are titles, whatever they look like.
    pub fn header(&mut self) {
        self.recent.clear();
        self.rows.clear();
        self.latest = None;
        if self.last_form.is_none() {
            self.titles.clear();
        }
    }

    /// At each row of a block, and at each one-line record unless it solves the one before.
    pub fn record(&mut self, form: Form) -> Parsed {
        self.solution();
        let recent = std::mem::take(&mut self.recent);
        match (self.last_form.replace(form), form) {
            (None, Form::Line) => self.check_titles(),
            (Some(Form::Line), Form::Line) => match &self.usual {
                Some(usual) => check_same(usual, &recent),
                None => check_same(&recent, &recent).map(|()| self.usual = Some(recent)),
            },
            _ => Ok(()),
        }
    }

    /// Refuses a title that is like the first record, with a missing value for a board.
    pub fn check_against_first(&self, record: &[u8]) -> Parsed {
        let is_lost_record = |title: &&PassedLine| {
            let mut fields =
                between_delimiters(title.excerpt.as_bytes()).zip(between_delimiters(record));
            fields.any(|(own, other)| {
                (is_missing(own) || is_spreadsheet_error(own)) && looks_like_board(other)
            })
        };
        let lost = self.titles.iter().filter(|_| !self.has_records()).find(is_lost_record);
        lost.map_or(Ok(()), |title| Err(title.not_a_record()))
    }

    /// At a solution, whose notes count with those of its puzzle.
    pub fn solution(&mut self) {
        self.latest = None;
        self.rows.clear();
    }

    /// `counts` are the numbers that a count on the first line may be.
    pub fn end(&self, counts: [u64; 2]) -> Parsed {
        let Some(form) = self.last_form else {
            let error = ParseError::of_file("no grids or puzzles found");
            return Err(match self.titles.first().or(self.latest.as_ref()) {
                Some(PassedLine { line, excerpt, .. }) => error.and(format_args!(
                    "line {line} reads {excerpt:?}, but a puzzle is 81 cells on a line, or 9 lines of 9, with . or 0 for a blank"
                )),
                None => error,
            });
        };
        match &self.latest {
            Some(latest) if self.titles.last().is_some_and(|title| title.kind == latest.kind) => {
                return fail(latest.line, "the file ends after this title, without its record");
            }
            Some(latest @ PassedLine { remains: Remains::Cells(_), .. }) if form == Form::Block => {
                return Err(latest.not_a_record());
            }
            Some(latest) if form == Form::Line && !has_kind(&self.recent, latest) => {
                return Err(latest.not_a_record());
            }
            _ => {}
        }
        match (form, &self.usual) {
            (Form::Block, _) => {}
            (Form::Line, Some(usual)) => check_same(usual, &self.recent)?,
            // One record shows no pattern of notes, so each must look like a note by itself.
            (Form::Line, None) => self
                .recent
                .iter()
                .find(|note| !note.has_value)
                .map_or(Ok(()), |note| Err(note.not_a_record()))?,
        }
        match self.count {
            Some((count, line)) if !counts.contains(&count.saturating_sub(self.lost)) => fail(
                line,
                format!("this line promises {count} records, but the file has {}", counts[0]),
            ),
            _ => Ok(()),
        }
    }

    /// Before one-line records, a short line of digits is a truncated record. So is the line that
    /// follows a header.
    fn check_titles(&mut self) -> Parsed {
        let is_header =
            |note: &PassedLine| match Role::of_name(note.excerpt.trim_matches('"').as_bytes()).0 {
                Role::Puzzle => !note.excerpt.contains(char::is_uppercase),
                role => role == Role::Solution,
            };
        match &self.titles[..] {
            [.., truncated @ PassedLine { remains: Remains::Cells(_), .. }] => {
                Err(truncated.not_a_record())
            }
            [.., header] if is_header(header) => {
                self.passed_over -= 1;
                Ok(())
            }
            titles => titles
                .windows(2)
                .find(|pair| is_header(&pair[0]))
                .map_or(Ok(()), |pair| Err(pair[1].not_a_record())),
        }
    }
}

fn has_kind(notes: &[PassedLine], note: &PassedLine) -> bool {
    notes.iter().any(|other| other.kind == note.kind)
}

/// Blames the first note that one record has and another has not. Where both have as many, their
/// words may differ, but nothing that could be cells may.
fn check_same(usual: &[PassedLine], recent: &[PassedLine]) -> Parsed {
    let is_as_many = usual.len() == recent.len() && recent.len() <= MOST_KINDS;
    let stands_out = |note: &&PassedLine, others| {
        !has_kind(others, note) && (!is_as_many || note.remains != Remains::None)
    };
    let extra = usual
        .iter()
        .find(|note| stands_out(note, recent))
        .or(recent.iter().find(|note| stands_out(note, usual)));
    let extra = extra.or(recent.get(usual.len().min(MOST_KINDS))).or(usual.get(recent.len()));
    extra.map_or(Ok(()), |note| Err(note.not_a_record()))
}
