//! The public reader of answers.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use super::error::ParseError;
use super::options::Options;
use super::reader::Reader;
use super::row::InputRow;
use super::survey::Survey;
use crate::base::error::ReadError;
use crate::board::{Board, Puzzle};

/// The column is chosen by this many rows, and the rest must bear the choice out.
const SAMPLE: usize = 1_024;

/// The answers of a solver or a model, one for each line, row or item of a file. One that is
/// missing or has no board is `None`. `docs/input.md` says which column and which board count.
///
/// ```
/// use sudoku_gen::{Grid, Reader};
///
/// let grid = Grid::default();
/// let csv = format!("solution,mine\n{grid},timeout\n{grid},It is **{grid}**.\n");
/// let mut answers = Reader::new("results.csv", std::io::Cursor::new(csv)).answers()?;
/// assert_eq!(answers.column(), Some("mine"));
/// assert_eq!(answers.by_ref().collect::<Result<Vec<_>, _>>()?, [None, Some(grid.into())]);
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
pub struct Answers {
    file: String,
    options: Options,
    rows: Box<dyn Iterator<Item = Result<InputRow, ReadError>> + Send>,
    sample: VecDeque<InputRow>,
    /// Until the file ends.
    survey: Option<Survey>,
    column: Option<Arc<str>>,
}

impl Reader {
    /// Says which puzzles the [answers](Reader::answers) are to. If those are from
    /// [HRM's folder](crate::Format::Hrm), an array with a flat row for each board holds that model's
    /// tokens or logits, and its rows past the last puzzle are padding.
    /// [`Writer::write_scores`](crate::Writer::write_scores) does this itself.
    pub fn answering<'a>(mut self, puzzles: impl IntoIterator<Item = &'a Self>) -> Self {
        self.options.token_rows = puzzles.into_iter().map(|input| input.origin.token_rows).sum();
        self
    }

    /// Reads the input as [`Answers`].
    ///
    /// # Errors
    ///
    /// If it cannot be read, or it is not clear which column has the answers.
    pub fn answers(mut self) -> Result<Answers, ReadError> {
        self = self.with_optional_columns();
        self.options.holds_answers = true;
        let file = self.name().to_owned();
        let options = self.options.clone();
        let mut rows = self.into_rows();
        let sample: VecDeque<_> = rows.by_ref().take(SAMPLE).collect::<Result<_, _>>()?;
        let mut survey = Survey::default();
        sample.iter().for_each(|row| survey.add(row, &options));
        let column = survey.choose(&options).map_err(|error| error.in_file(&file))?;
        Ok(Answers { file, options, rows, sample, survey: Some(survey), column })
    }
}

impl Answers {
    /// The name of the column that they are from, if the file has columns.
    pub fn column(&self) -> Option<&str> {
        self.column.as_deref()
    }

    pub(crate) fn file(&self) -> &str {
        &self.file
    }

    /// Takes those that are left, and counts them. Empty lines at the end do not count.
    pub fn count_rest(&mut self) -> Result<u64, ReadError> {
        let mut count = 0;
        for number in 1.. {
            match self.next_row()? {
                Some(row) if row.fields.is_empty() => {}
                Some(_) => count = number,
                None => break,
            }
        }
        Ok(count)
    }

    /// The next answer at any [size](Reader::size). As an iterator, this gives only 9 x 9.
    pub fn next_board(&mut self) -> Option<Result<Option<Board>, ReadError>> {
        Some(self.next_row().transpose()?.map(|row| self.answer_in(&row)))
    }

    fn next_row(&mut self) -> Result<Option<InputRow>, ReadError> {
        if let Some(row) = self.sample.pop_front() {
            return Ok(Some(row));
        }
        let Some(row) = self.rows.next().transpose()? else {
            // A doubt is reported once.
            let survey = self.survey.take();
            let verdict = survey.map_or(Ok(()), |all| all.confirm(self.column(), &self.options));
            return verdict.map(|()| None).map_err(|error| error.in_file(&self.file));
        };
        self.survey.iter_mut().for_each(|survey| survey.add(&row, &self.options));
        Ok(Some(row))
    }

    fn answer_in(&self, row: &InputRow) -> Option<Board> {
        let field = match &row.fields[..] {
            [only] if only.name.is_empty() => only,
            fields => fields.iter().find(|field| Some(&*field.name) == self.column())?,
        };
        field.value.answer()
    }
}

impl Iterator for Answers {
    type Item = Result<Option<Puzzle>, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_board()?.and_then(|answer| {
            let classic = answer.as_ref().map(Puzzle::try_from).transpose();
            classic.map_err(|cause| ParseError::of_file(cause).in_file(&self.file))
        }))
    }
}

impl fmt::Debug for Answers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answers").field("file", &self.file).finish_non_exhaustive()
    }
}
