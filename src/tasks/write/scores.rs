//! A table of how well each answer solves its puzzle.

use std::io::Write;
use std::sync::{Mutex, PoisonError};

use super::Writer;
use super::jobs::{Jobs, puzzles_only};
use super::solver::Solver;
use crate::base::error::{Error, ReadError, Result};
use crate::board::Puzzle;
use crate::classic::grade::Grade;
use crate::files::encode::{Encoder, Field, Row};
use crate::files::read::{Answers, Reader};
use crate::tasks::job_size::GRADES_PER_JOB;
use crate::tasks::score::Scorecard;

impl<W: Write> Writer<'_, W> {
    /// [Scores](Puzzle::score) answer n against puzzle n, and returns the sums. For those alone,
    /// write to [`std::io::sink`].
    ///
    /// The table usually has the columns `index`, `puzzle`, `answer`, `difficulty`, `solved` and
    /// `cell_accuracy`. An answer that is missing, short or unreadable is wrong, and no error.
    /// Different numbers of puzzles and answers are an error.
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
        let encoder = self.scores_encoder()?;
        let (layout, meter) = (encoder.layout(), self.workers.meter(None));
        let puzzles = puzzles.into_iter().map(|input| input.map(puzzles_only));
        let size = Solver::job_size(layout).min(GRADES_PER_JOB);
        let mut jobs = Jobs::new(puzzles, size, &meter, self.workers);
        let mut pairing = Pairing { answers: Answers::new(answers.into()), count: 0 };
        let jobs = std::iter::from_fn(|| pairing.next(&mut jobs).transpose());

        let (card, shows_grade) = (Mutex::new(Scorecard::default()), layout.shows_grade());
        self.start(&encoder, &meter, None, None).rows(jobs, |(first, pairs), batch, cancel| {
            let (mut solver, mut scores) = (Solver::new(layout, cancel), vec![]);
            for (index, (puzzle, answer)) in (first..).zip(pairs) {
                let (row, score) = (solver.row(index, &puzzle)?, puzzle.score(&answer));
                let grade = if shows_grade { row.grade } else { puzzle.grade() };
                let solution = (answer.clues() > 0).then_some(answer.0);
                let shown = Some((score.solved == 1, score.cell_accuracy()));
                encoder.push(&Row { solution, score: shown, ..row }, &mut batch.chunk);
                scores.push((grade.map(Grade::difficulty), score, solution.is_none()));
            }
            batch.finished = scores.len() as u64;
            let mut card = card.lock().unwrap_or_else(PoisonError::into_inner);
            for (difficulty, score, is_unreadable) in scores {
                card.all += score;
                *card.by_difficulty.entry(difficulty).or_default() += score;
                card.unreadable += u64::from(is_unreadable);
            }
            Ok(())
        })?;
        Ok(card.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn scores_encoder(&self) -> Result<Encoder> {
        use Field::*;
        let layout =
            self.layout.or_fields(&[Index, Puzzle, Answer, Difficulty, Solved, CellAccuracy]);
        let cause = match layout.format {
            format if !format.is_table() => {
                format!("scores need the format csv, jsonl or parquet, not {format}")
            }
            _ if layout.shows(Solution) => "scores have the column answer, but no solution".into(),
            _ => return Encoder::for_scores(layout),
        };
        Err(Error::Impossible(cause))
    }
}

/// Puzzles with their answers, and the index of the first.
type Pairs = (u64, Vec<(Puzzle, Puzzle)>);

struct Pairing {
    answers: Answers,
    count: u64,
}

impl Pairing {
    fn next(&mut self, puzzles: &mut Jobs<'_>) -> Result<Option<Pairs>> {
        let Some((first, records)) = puzzles.next().transpose()? else {
            return match self.answers.count_rest()? {
                0 => Ok(None),
                more => Err(self.mismatch(self.count, self.count + more)),
            };
        };
        let mut pairs = Vec::with_capacity(records.len());
        for record in &records {
            let Some(answer) = self.answers.next().transpose()? else {
                let all = first + records.len() as u64;
                let all =
                    puzzles.try_fold(all, |all, job| job.map(|it| all + it.1.len() as u64))?;
                return Err(self.mismatch(all, self.count));
            };
            pairs.push((record.puzzle, answer));
            self.count += 1;
        }
        Ok(Some((first, pairs)))
    }

    fn mismatch(&self, puzzles: u64, answers: u64) -> Error {
        Error::Invalid(format!(
            "the puzzles number {puzzles}, but the answers in {} number {answers}; \
            each puzzle needs one, if only an empty line",
            self.answers.name()
        ))
    }
}
