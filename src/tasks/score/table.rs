//! Scoring a file of answers, with a row for each.

use std::io::Write;
use std::iter;
use std::sync::{Mutex, PoisonError};

use super::{Scorecard, score};
use crate::base::error::{Error, ReadError, Result};
use crate::board::{Board, Size};
use crate::classic::grade::Grade;
use crate::files::encode::{Encoder, Field, Layout, Remark, ScoredAnswer, Speciality};
use crate::files::read::{Answers, Reader};
use crate::files::write::Writer;
use crate::tasks::inputs::{InputJob, InputJobs, puzzles_only};
use crate::tasks::job_size;
use crate::tasks::rows::RowMaker;

impl<W: Write> Writer<'_, W> {
    /// [Scores](crate::Puzzle::score) answer n against puzzle n, and returns the sums. For those alone,
    /// write to [`std::io::sink`].
    ///
    /// The table usually has the columns `index`, `puzzle`, `answer`, `difficulty`, `solved` and
    /// `cell_accuracy`. An answer that is missing, short or unreadable is wrong, and no error.
    /// Different numbers of puzzles and answers are an error. The answers are read at the size of the
    /// puzzles, and may be [tokens or logits](Reader::answering) if those are from HRM's folder.
    ///
    /// ```
    /// use std::io::{Cursor, sink};
    /// use sudoku_gen::{Format, Puzzles, Reader, Workers, Writer};
    ///
    /// let (puzzle, solution) = Puzzles::new(1).get(0)?;
    /// let answers = Reader::new("answers", Cursor::new(format!("timeout\n{solution}\n")));
    /// let scores = Writer::new(sink(), Format::Csv, &Workers::default())
    ///     .write_scores([Ok(vec![puzzle; 2].into())], answers)?;
    /// assert_eq!((scores.all.solved, scores.all.cell_accuracy()), (1, 0.5));
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn write_scores(
        self,
        puzzles: impl IntoIterator<Item = Result<Reader, ReadError>>,
        answers: impl Into<Reader>,
    ) -> Result<Scorecard> {
        let meter = self.workers.meter(None);
        // Only HRM's folders must be opened before their turn, to count their rows.
        let mut puzzles = puzzles.into_iter().peekable();
        let is_hrm = |input: &Result<Reader, _>| {
            input.as_ref().is_ok_and(|input| input.origin.token_rows.is_some())
        };
        let folders = Vec::from_iter(iter::from_fn(|| puzzles.next_if(is_hrm)));
        let mut answers = answers.into();
        let target = self.target.clone();
        target.protect(&answers)?;
        if !folders.is_empty() && puzzles.peek().is_none() {
            answers = answers.answering(folders.iter().flatten());
        }
        let puzzles = folders.into_iter().chain(puzzles).map(|input| {
            let mut input = puzzles_only(input?);
            target.protect(&input)?;
            // The key may stand only beside the answers.
            input.options.solution.make_optional();
            Ok(input)
        });
        // The scorecard needs each puzzle's grade, even if no column shows it.
        let job_size = job_size::for_rows(&self.layout).min(job_size::GRADES);
        let mut puzzles = InputJobs::new(puzzles, job_size, &meter, self.workers);
        let encoder = puzzles.encoder(&self.layout, &scores_encoder)?;
        let layout = encoder.layout();
        let answers = answers.size(layout.size).answers()?;
        let answer_column = answers.column().map(String::from);
        let mut pairing = Pairing { puzzles, answers, size: layout.size, paired: 0 };
        let jobs = iter::from_fn(|| pairing.next_job().transpose());

        let card = Mutex::new(Scorecard { answer_column, ..Scorecard::default() });
        self.write_rows(&encoder, &meter, jobs, |job, chunk, cancel| {
            let mut rows = RowMaker::new(layout, cancel);
            let mut scores = vec![];
            for ((index, record), answer) in job.puzzles.indexed().zip(job.answers) {
                let score = score(&mut rows.engine, record.puzzle, &answer)?;
                let is_readable = answer.clues() > 0;
                let mut row = rows.solved(index, record.puzzle)?;
                row.answer = Some(Box::new(ScoredAnswer {
                    board: is_readable.then_some(answer),
                    is_solved: score.solved == 1,
                    cell_accuracy: score.cell_accuracy(),
                }));
                encoder.push(&row, chunk);
                let is_unique = row.remark == Remark::Silent;
                let grade =
                    row.grade.or_else(|| is_unique.then(|| rows.engine.grade(record.puzzle)));
                scores.push((grade.map(Grade::difficulty), score, is_readable));
            }
            chunk.finished = scores.len() as u64;
            let mut card = card.lock().unwrap_or_else(PoisonError::into_inner);
            for (difficulty, score, is_readable) in scores {
                card.all += score;
                *card.by_difficulty.entry(difficulty).or_default() += score;
                card.unreadable += u64::from(!is_readable);
            }
            Ok(())
        })?;
        Ok(card.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

fn scores_encoder(layout: &Layout) -> Result<Encoder> {
    use Field::*;
    let layout = layout.or_fields(&[Index, Puzzle, Answer, Difficulty, Solved, CellAccuracy]);
    layout.format.only_table("scores")?;
    if layout.shows(Solution) {
        return Err(Error::Impossible("scores have the column answer, but no solution".into()));
    }
    Encoder::allowing(layout, Some(Speciality::Scores))
}

struct ScoreJob {
    puzzles: InputJob,
    /// One for each. An unreadable one is all blanks.
    answers: Vec<Board>,
}

/// Reads puzzles and answers in step.
struct Pairing<'a> {
    puzzles: InputJobs<'a>,
    answers: Answers,
    size: Size,
    paired: u64,
}

impl Pairing<'_> {
    fn next_job(&mut self) -> Result<Option<ScoreJob>> {
        let Some(job) = self.puzzles.next().transpose()? else {
            return match self.answers.count_rest()? {
                0 => Ok(None),
                extra => Err(self.mismatch(self.paired, self.paired + extra)),
            };
        };
        let mut answers = Vec::with_capacity(job.records.len());
        for _ in 0..job.records.len() {
            let Some(answer) = self.answers.next_board().transpose()? else {
                let mut puzzles = job.first + job.records.len() as u64;
                for later in &mut self.puzzles {
                    puzzles += later?.records.len() as u64;
                }
                return Err(self.mismatch(puzzles, self.paired));
            };
            answers.push(answer.unwrap_or_else(|| Board::empty(self.size)));
            self.paired += 1;
        }
        Ok(Some(ScoreJob { puzzles: job, answers }))
    }

    fn mismatch(&self, puzzles: u64, answers: u64) -> Error {
        Error::Invalid(format!(
            "the puzzles number {puzzles}, but the answers in {} number {answers}; \
            each puzzle needs one, if only an empty line",
            self.answers.file()
        ))
    }
}
