//! *Notes*, which are lines of other text, and whether each can safely be passed over.
//!
//! A note is welcome before the first record and around blocks. Among one-line records it may stand
//! where a record was lost, so there as many must stand between any two records.

use super::words::number_of;
use crate::board::Size;
use crate::files::read::error::{Parsed, ReadError, excerpt, fail};

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Line,
    Block,
}

#[derive(Default)]
pub struct Notes {
    pub passed_over: u64,
    /// The shape of the latest record.
    pub shape: Option<Shape>,
    /// The line and the text of the first note, and of the first after a one-line record.
    first: Option<(u64, String)>,
    first_between: Option<(u64, String)>,
    /// The text of the latest note, and of the last before the first record, without their digits.
    latest: (u64, String),
    title: Option<String>,
    /// How many notes came before the first record, between the first two, and since the latest.
    leading: u64,
    usual: Option<u64>,
    recent: u64,
    /// The lines of the recent notes that are shaped like rows.
    like_rows: Vec<u64>,
}

impl Notes {
    /// Whether records that have no notes may follow, without a check.
    pub fn are_settled(&self) -> bool {
        self.shape == Some(Shape::Block) || self.usual == Some(0)
    }

    /// If the reader `keeps_going`, a doubtful note is refused at once, so that only its line is lost.
    pub fn note(&mut self, text: &[u8], line: u64, keeps_going: bool) -> Parsed {
        if text.trim_ascii().eq_ignore_ascii_case(b"[State]") {
            return fail(line, "what follows is a game in progress, and must be removed too");
        }
        if self.shape == Some(Shape::Line) {
            let is_remark = text.contains(&b':') || text.contains(&b'=') || self.leading > 0;
            if self.usual.map_or(keeps_going && !is_remark, |usual| self.recent == usual) {
                return Err(no_record(&(line, excerpt(text))));
            }
            self.first_between.get_or_insert_with(|| (line, excerpt(text)));
        }
        self.first.get_or_insert_with(|| (line, excerpt(text)));
        self.latest = (line, excerpt(text).replace(|it: char| it.is_ascii_digit(), ""));
        (self.recent, self.passed_over) = (self.recent + 1, self.passed_over + 1);
        Ok(())
    }

    /// Enough notes together that are shaped like rows are a block.
    pub fn check_for_block(&mut self, like_row: Option<u64>, size: Size) -> Parsed {
        self.like_rows.extend(like_row);
        let cause = "this starts a block with unknown characters; blanks are . 0 _ x * - $ or ?";
        if self.like_rows.len() > size.side() / 2 { fail(self.like_rows[0], cause) } else { Ok(()) }
    }

    /// At each block, and at each one-line record that is no solution.
    pub fn record(&mut self, shape: Shape) -> Parsed {
        let recent = std::mem::take(&mut self.recent);
        self.like_rows.clear();
        match (self.shape.replace(shape), shape) {
            (None, _) => {
                (self.leading, self.title) = (recent, (recent > 0).then(|| self.latest.1.clone()))
            }
            (Some(Shape::Line), Shape::Line) if *self.usual.get_or_insert(recent) > recent => {
                return self.first_between.iter().try_for_each(|note| Err(no_record(note)));
            }
            _ => {}
        }
        Ok(())
    }

    /// At the end of the file. A count on its first line may be any of `counts`.
    pub fn end(&self, size: Size, counts: [u64; 2]) -> Parsed {
        let (Some((line, text)), side, cells) = (&self.first, size.side(), size.cells()) else {
            return Ok(());
        };
        let Some(shape) = self.shape else {
            let rule = format!("a puzzle is {cells} cells on a line, or {side} lines of {side}");
            let cause =
                format!("no grids or puzzles found; line {line} reads {text:?}, but {rule}");
            return Err(ReadError::of_file(cause));
        };
        if self.recent > 0 && self.title.as_ref() == Some(&self.latest.1) {
            return fail(self.latest.0, "the file ends after this title, without its record");
        }
        // The notes between records are titles like the first record's, or remarks like the last's.
        if let Some(note) = self.first_between.as_ref().filter(|_| shape == Shape::Line) {
            let usual =
                self.usual.unwrap_or(if note.1.contains([':', '=']) { 0 } else { u64::MAX });
            if usual > self.leading + self.recent {
                return Err(no_record(note));
            }
        }
        // Above a block, a number may give its side or that of its box.
        let sides = [side, size.box_rows()].map(|side| side as u64);
        let is_count = |number: &u64| {
            self.passed_over == 1 && !(shape == Shape::Block && sides.contains(number))
        };
        match number_of(text.trim_end_matches([',', ';']).as_bytes()).filter(is_count) {
            Some(count) if !counts.contains(&count) || self.leading == 0 => fail(
                *line,
                format!("this line promises {count} records, but the file has {}", counts[0]),
            ),
            _ => Ok(()),
        }
    }
}

fn no_record((line, text): &(u64, String)) -> ReadError {
    let cause = "this is not a record; if it is a comment, start it with #";
    ReadError::at(*line, cause).quoting(text.as_bytes())
}
