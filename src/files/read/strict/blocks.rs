//! What a line means, given the lines before it.

use std::sync::Arc;

use super::classify::StrictLine;
use crate::board::{Board, Size};
use crate::files::read::error::{ParseError, Parsed, excerpt, fail};
use crate::files::read::loose::Label;
use crate::files::read::options::Role;
use crate::files::read::record::Record;
use crate::files::read::spelling::{EMPTY_FIELD, Spelling, cell_of_spelled};

pub struct StrictParser {
    pub spelling: Arc<Spelling>,
    /// The records that are finished, and have not been taken.
    pub ready: Vec<Record<Board>>,
    pub boards: u64,
    pub passed_over: u64,
    /// The boxes that the latest rule showed.
    pub drawn: Option<Size>,
    /// Hand each puzzle on at once, and drop the solution that follows it.
    pub is_eager: bool,
    /// A puzzle that a labelled solution may yet follow.
    waiting: Option<Record<Board>>,
    is_solution_next: bool,
    /// A solution has stood apart from its puzzle.
    has_pairs: bool,
    /// The first title and its line.
    first_title: Option<(u64, String)>,

    /// The spelled cells of the open block, and the first line of the latest.
    block: Vec<u8>,
    start: u64,
    /// How many rows it had at its first gap. Later gaps must be as far apart.
    paragraph: Option<usize>,
    /// A line of empty fields came before it, which may be its first row.
    follows_empty_fields: bool,
}

impl StrictParser {
    pub fn new(spelling: Arc<Spelling>) -> Self {
        Self {
            spelling,
            ready: vec![],
            boards: 0,
            passed_over: 0,
            drawn: None,
            is_eager: false,
            waiting: None,
            is_solution_next: false,
            has_pairs: false,
            first_title: None,
            block: vec![],
            start: 0,
            paragraph: None,
            follows_empty_fields: false,
        }
    }

    pub fn is_inside_block(&self) -> bool {
        !self.block.is_empty()
    }

    /// Whether each line is a whole record, as far as is known at this one.
    pub fn is_among_lines(&self, text: &[u8]) -> bool {
        let has_blocks = self.start > 0;
        !has_blocks && !self.has_pairs && (self.boards > 0 || self.spelling.looks_like_board(text))
    }

    pub fn line(&mut self, kind: StrictLine, text: &[u8], line: u64) -> Parsed {
        match kind {
            StrictLine::Gap => self.gap(),
            StrictLine::Rule(drawn) => {
                self.drawn = drawn.or(self.drawn);
                Ok(())
            }
            StrictLine::Row(row) if self.is_rule_of_dashes(&row) => Ok(()),
            StrictLine::Row(row) => self.row(row, line),
            StrictLine::Records(records) => {
                self.check_no_block()?;
                self.is_solution_next |= Label::of(text).role == Role::Solution;
                records.into_iter().for_each(|record| self.add(Record { line, ..record }));
                Ok(())
            }
            StrictLine::Numbers(count)
                if self.is_inside_block() || (count > 1 && self.boards > 0) =>
            {
                fail(line, format!("a row has {} cells, but this line has {count}", self.side()))
            }
            StrictLine::Numbers(_) | StrictLine::Title => {
                self.check_no_block().map_err(|error| {
                    error.and(format_args!("line {line} is not a row")).quoting(text)
                })?;
                self.is_solution_next = Label::of(text).role == Role::Solution;
                self.first_title.get_or_insert_with(|| (line, excerpt(text)));
                self.passed_over += 1;
                Ok(())
            }
        }
    }

    /// Takes a whole record, which ends the wait for a solution.
    pub fn add(&mut self, record: Record<Board>) {
        self.boards += 1;
        let is_solution =
            std::mem::take(&mut self.is_solution_next) && record.has_no_solution_field();
        if let Some(puzzle) = self.waiting.as_mut().filter(|_| is_solution) {
            puzzle.solution = Some(record.puzzle);
            self.has_pairs = true;
            return self.release();
        }
        self.release();
        let may_get_solution = record.has_no_solution_field() && record.puzzle.cells().contains(&0);
        if may_get_solution && self.is_eager {
            self.ready.push(record.clone());
        }
        match may_get_solution {
            true => self.waiting = Some(record),
            false => self.ready.push(record),
        }
    }

    /// Hands on the waiting puzzle.
    pub fn release(&mut self) {
        self.ready.extend(self.waiting.take().filter(|_| !self.is_eager));
    }

    pub fn end(&mut self) -> Parsed {
        self.release();
        self.check_no_block()?;
        match self.first_title.as_ref().filter(|_| self.boards == 0) {
            Some((line, title)) => Err(ParseError::of_file(format!(
                "no grids or puzzles of {} found; line {line} reads {title:?}",
                self.spelling.size
            ))),
            None => Ok(()),
        }
    }

    pub fn check_no_block(&self) -> Parsed {
        let (rows, side) = (self.rows(), self.side());
        match rows {
            0 => Ok(()),
            _ => fail(self.start, format!("this block has {rows} rows instead of {side}")),
        }
    }

    fn side(&self) -> usize {
        self.spelling.size.side()
    }

    fn rows(&self) -> usize {
        self.block.len() / self.side()
    }

    /// Gaps may cut a block into equal parts, such as its bands.
    fn gap(&mut self) -> Parsed {
        let rows = self.rows();
        if rows == 0 {
            return Ok(());
        }
        let paragraph = *self.paragraph.get_or_insert(rows);
        let is_regular = self.side().is_multiple_of(paragraph) && rows.is_multiple_of(paragraph);
        if is_regular { Ok(()) } else { self.check_no_block() }
    }

    /// A dash for each cell is an empty row, unless the block has shown another kind of blank.
    fn is_rule_of_dashes(&self, row: &[u8]) -> bool {
        let is_other_blank = |&cell: &u8| cell_of_spelled(cell) == 0 && cell != b'-';
        row.iter().all(|&cell| cell == b'-') && self.block.iter().any(is_other_blank)
    }

    fn row(&mut self, row: Vec<u8>, line: u64) -> Parsed {
        if self.block.is_empty() {
            if row.iter().all(|&cell| cell == EMPTY_FIELD) {
                self.follows_empty_fields = true;
                return Ok(());
            }
            self.start = line;
        }
        self.block.extend(row);
        if self.rows() < self.side() {
            return Ok(());
        }
        let block = std::mem::take(&mut self.block);
        self.paragraph = None;
        if std::mem::take(&mut self.follows_empty_fields) && block.contains(&EMPTY_FIELD) {
            let cause =
                "the empty fields above this block may be its first row; write 0 for a blank";
            return fail(self.start, cause);
        }
        let board =
            self.spelling.board(block).map_err(|cause| ParseError::at(self.start, cause))?;
        self.add(Record { line: self.start, ..board.into() });
        Ok(())
    }
}
