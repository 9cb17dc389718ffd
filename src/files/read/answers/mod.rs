//! The public reader of answers. They are rows like any others, but a bad one is merely unreadable.

mod choice;
mod pairing;
mod samples;

use std::collections::VecDeque;
use std::fmt;

use super::error::{Parsed, fail};
use super::options::Options;
use super::reader::Reader;
use super::rows::{InputRow, Picker, RowSource, Rows, Speaker, Value, board_in};
use crate::base::error::ReadError;
use crate::board::{Board, Size, is_complete, is_solved};
use crate::files::kept::TableHeader;
use choice::Survey;
use pairing::Memory;
use samples::Sampler;

/// The column is chosen by about this many rows, and the rest must bear the choice out.
const SAMPLE: usize = 1_024;

/// How many rows are read at a time.
const CHUNK: usize = 64;

const DIGITS_FOR_TOKENS: &str = "this is a solved grid in plain digits, but flat answers to HRM's \
    folder are tokens, with an offset of 1; add 1, or give each answer a square shape";

const NOT_PADDING: &str =
    "the extra rows are not padding, so save the model's `inputs` beside them in an .npz";

/// The answers of a solver or a model, with a row of them for each line, row or item of a file. An answer that is
/// missing or has no board is `None`. `docs/input.md` says which column and which board count.
///
/// As an iterator it gives the rows in the file's order. [`Answers::answer_to`] pairs them with puzzles.
///
/// ```
/// use sudoku_gen::{Grid, Reader};
///
/// let grid = Grid::default();
/// let csv = format!("solution,mine\n{grid},timeout\n{grid},It is **{grid}**.\n");
/// let mut answers = Reader::new("results.csv", std::io::Cursor::new(csv)).answers()?;
/// assert_eq!(answers.column(), Some("mine"));
/// let boards = answers.by_ref().map(|row| Ok(row?.boards)).collect::<Result<Vec<_>, sudoku_gen::Error>>()?;
/// assert_eq!(boards, [[None], [Some(grid.into())]]);
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
pub struct Answers {
    file: String,
    source: Box<dyn RowSource>,
    rule: Rule,
    /// The rows that chose the column, until they are taken.
    sample: VecDeque<Rows>,
    ready: VecDeque<AnswerRow>,
    memory: Memory,
    /// True if the puzzles are from the same file.
    is_own_file: bool,
    taken: u64,
    /// Past this many rows of tokens, the rest may be padding.
    token_rows: Option<u64>,
}

/// How a row gives its answer.
struct Rule {
    /// The column of the answers. It is empty if the rows have no names.
    column: String,
    /// If the column was chosen by elimination, what the others held.
    survey: Option<Survey>,
    picker: Picker,
}

/// The answers that one row gives.
#[derive(Default)]
pub struct AnswerRow {
    /// One answer, or one for each sample of a list.
    pub boards: Vec<Option<Board>>,
    /// The puzzle that stands beside the answers.
    pub puzzle: Option<Board>,
    /// The index of its puzzle, once it has been paired.
    pub index: u64,
    pub(crate) line: u64,
    pub(crate) kept: Vec<u8>,
    /// How many rows come before it.
    place: u64,
    is_empty_line: bool,
    /// The answer's tokens, if it comes from an array of HRM's that has no `inputs`.
    tokens: Option<Vec<u8>>,
}

impl Reader {
    /// Says which puzzles the [answers](Reader::answers) are to. If those are from
    /// [HRM's folder](crate::Format::Hrm), an array with a flat row for each board holds that model's
    /// tokens or logits, and may have rows of padding.
    /// [`stream::score`](crate::stream::score) does this itself.
    #[doc(hidden)]
    pub fn answering<'a>(mut self, puzzles: impl IntoIterator<Item = &'a Self>) -> Self {
        self.options.token_rows = puzzles.into_iter().map(|input| input.origin.token_rows).sum();
        self
    }

    /// Reads the input as [`Answers`].
    ///
    /// # Errors
    ///
    /// If it cannot be read, or it is not clear which column has the answers.
    #[doc(hidden)]
    pub fn answers(self) -> Result<Answers, ReadError> {
        let file = self.name().to_owned();
        Answers::new(self, &file).map_err(|error| error.in_file(&file))
    }
}

impl Answers {
    fn new(reader: Reader, file: &str) -> Parsed<Self> {
        let (mut source, options) = reader.into_rows()?;
        let spelling = options.spelling();
        let (mut survey, mut sample) = (Survey::default(), VecDeque::new());
        while sample.len() < SAMPLE / CHUNK
            && let Some(mut rows) = source.next_rows(CHUNK)?
        {
            rows(&mut |row| row.map(|row| survey.add(&row, &spelling)).or(Ok(())))?;
            sample.push_back(rows);
        }
        let (column, is_sure) = survey.choose(&options)?;
        let (file, token_rows, is_own_file) =
            (file.into(), options.token_rows, options.is_read_twice);
        let picker = Picker::new(spelling, &Options { answer: Some(column.clone()), ..options });
        let rule = Rule { column, survey: (!is_sure).then_some(survey), picker };
        let (ready, memory) = Default::default();
        Ok(Self { file, source, rule, sample, ready, memory, is_own_file, taken: 0, token_rows })
    }

    /// The name of the column that they are from, if the file has columns.
    pub fn column(&self) -> Option<&str> {
        Some(&*self.rule.column).filter(|name| !name.is_empty())
    }

    pub(crate) fn file(&self) -> &str {
        &self.file
    }

    pub(crate) fn header(&self) -> TableHeader {
        self.source.header()
    }

    fn next_answer(&mut self) -> Result<Option<AnswerRow>, ReadError> {
        let next = self.next_row().and_then(|next| match next {
            Some(AnswerRow { tokens: Some(first), .. }) if Some(self.taken) == self.token_rows => {
                self.check_padding(first).map(|()| None)
            }
            next => Ok(next.map(|row| AnswerRow { place: self.taken, ..row })),
        });
        self.taken += 1;
        next.map_err(|error| error.in_file(&self.file))
    }

    /// A model gives the same output for each row of padding. A program may also fill a row with one token.
    fn check_padding(&mut self, first: Vec<u8>) -> Parsed {
        let (mut count, mut outputs, mut next) = (0, vec![], Some(first));
        while let Some(tokens) = next {
            let is_filled = tokens.iter().all(|&token| token == tokens[0]);
            if !is_filled && outputs.len() < 2 && !outputs.contains(&tokens) {
                outputs.push(tokens);
            }
            (count, next) = (count + 1, self.next_row()?.and_then(|answer| answer.tokens));
        }
        let (puzzles, size) = (self.taken, self.rule.picker.spelling.size);
        let is_answer = |tokens: &Vec<u8>| {
            is_grid(&Vec::from_iter(tokens.iter().map(|it| it.saturating_sub(1))), size)
        };
        if outputs.len() < 2 && !(count == 1 && outputs.iter().any(is_answer)) {
            return Ok(());
        }
        let cause = format!("there are {puzzles} puzzles, but {} rows", puzzles + count);
        Err(ReadError::of_file(cause).and(NOT_PADDING))
    }

    fn next_row(&mut self) -> Parsed<Option<AnswerRow>> {
        while self.ready.is_empty() {
            let sampled = self.sample.pop_front();
            let next = if sampled.is_some() { sampled } else { self.source.next_rows(CHUNK)? };
            let Some(mut rows) = next else { break };
            rows(&mut |row| match row {
                Err(error) if error.is_of_row => {
                    let line = error.line.unwrap_or(0);
                    self.ready.push_back(AnswerRow {
                        boards: vec![None],
                        line,
                        ..AnswerRow::default()
                    });
                    Ok(())
                }
                row => self.rule.answer_in(&row?).map(|answer| self.ready.extend(answer)),
            })?;
        }
        Ok(self.ready.pop_front())
    }
}

impl Rule {
    /// The answer in a row, or `None` for a row of HRM's padding.
    fn answer_in(&self, row: &InputRow<'_>) -> Parsed<Option<AnswerRow>> {
        let spelling = &self.picker.spelling;
        let mut answer =
            AnswerRow { is_empty_line: row.is_empty(), line: row.line, ..AnswerRow::default() };
        let sampler = |column, path| Sampler { column, path, spelling, line: row.line };
        let mut inner = vec![];
        for (name, value) in &row.fields {
            // Where other rows have a list of one object, this row may have a longer list.
            let path = self.column.strip_prefix(&**name).and_then(|rest| rest.strip_prefix('.'));
            // And where other rows have a longer list, this row may have a list of one object.
            let is_inner =
                name.strip_prefix(&self.column).is_some_and(|rest| rest.starts_with('.'));
            let is_answer = *name == self.column || name.is_empty() || path.is_some();
            let is_unseen = self.survey.as_ref().is_some_and(|it| !it.has_boards_in(name));
            let found = (!is_answer && !is_inner && is_unseen)
                .then(|| board_in(value, spelling, Speaker::Solver));
            inner.extend(is_inner.then(|| (name[self.column.len() + 1..].into(), value.clone())));
            match (value, found.flatten()) {
                (Value::Tokens(all), _) if name == "inputs" && all.iter().all(|&it| it == 0) => {
                    return Ok(None);
                }
                (Value::Tokens(all), _) if is_answer && is_grid(all, spelling.size) => {
                    return fail(row.line, DIGITS_FOR_TOKENS);
                }
                _ if is_answer => {
                    answer.boards.clear();
                    sampler(name, path.unwrap_or_default()).add(value, &mut answer.boards)?;
                }
                (_, Some(found)) if is_complete(found.board.cells()) => {
                    let error =
                        ReadError::at(row.line, "another column could have the answers too");
                    return Err(error.asking_for("answer", [&*self.column, name].into_iter()));
                }
                _ => {}
            }
            if let (Value::Tokens(tokens), true) = (value, is_answer) {
                answer.tokens = Some(tokens.clone());
            }
        }
        if answer.boards.is_empty() {
            sampler(&self.column, "").add(&Value::Object(inner), &mut answer.boards)?;
        }
        row.keep(&self.picker.options, [None; 2], None, &mut answer.kept);
        let has_puzzle = row.fields.len() > 1
            || row.has_cages()
            || row.fields.iter().any(|it| it.1.chat().is_some());
        let puzzle = has_puzzle.then(|| self.picker.givens_in(row).ok()?.1).flatten();
        // A puzzle whose rules are missing can still be found by its digits.
        let ruled = |puzzle: &Board| puzzle.with_rules(Some(self.picker.rules_in(row).ok()??)).ok();
        answer.puzzle = puzzle.as_ref().and_then(ruled).or(puzzle);
        answer.tokens.take_if(|_| answer.puzzle.is_some());
        Ok(Some(answer))
    }
}

fn is_grid(cells: &[u8], size: Size) -> bool {
    Board::new(size, cells).is_ok() && is_solved(size, cells)
}

impl Iterator for Answers {
    type Item = Result<AnswerRow, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_answer().transpose()
    }
}

impl fmt::Debug for Answers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answers").field("file", &self.file).finish_non_exhaustive()
    }
}
