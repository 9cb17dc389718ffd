//! Reading puzzles and their answers in step.

use std::collections::VecDeque;

use crate::base::error::{Error, Result};
use crate::board::Board;
use crate::files::encode::Layout;
use crate::files::kept::{ColumnSurvey, Keeping, TableHeader};
use crate::files::read::{AnswerRow, Answers, Record, Records};
use crate::tasks::inputs::{InputJobs, add_to_sample};
use crate::tasks::job_size;

#[derive(Default)]
pub struct ScoreJob {
    /// A record for each row of answers, with its puzzle and the kept columns of both rows.
    pub records: Records,
    /// For each record, the index of its puzzle and its answers.
    pub answers: Vec<(u64, Vec<Option<Board>>)>,
    /// How many rows of the puzzles it finishes.
    pub finished: u64,
}

pub struct ScoreJobs<'a> {
    puzzles: InputJobs<'a>,
    answers: Answers,
    /// How many puzzles have their row of answers.
    paired: u64,
    /// The jobs that were read to learn the columns.
    ahead: VecDeque<ScoreJob>,
    header: TableHeader,
}

impl<'a> ScoreJobs<'a> {
    pub fn new(puzzles: InputJobs<'a>, answers: Answers) -> Self {
        let header = answers.header();
        Self { puzzles, answers, paired: 0, ahead: VecDeque::new(), header }
    }

    /// The columns that the first rows have kept.
    pub fn sample(&mut self, layout: &Layout, keeping: &Keeping) -> Result<ColumnSurvey> {
        let (mut survey, mut needs_more) = (layout.new_survey(), *keeping != Keeping::Nothing);
        self.puzzles.always_waits = true;
        while needs_more && let Some(job) = self.read_job()? {
            needs_more = add_to_sample(&mut survey, &job.records, layout, keeping)?;
            self.ahead.push_back(job);
        }
        self.puzzles.always_waits = false;
        Ok(survey)
    }

    fn read_job(&mut self) -> Result<Option<ScoreJob>> {
        let mut job = ScoreJob::default();
        let Some(puzzles) = self.puzzles.next().transpose()? else {
            job.records.kept.header = self.header.clone();
            while job.records.len() < job_size::GRADES
                && let Some(mut row) = self.answers.further_answer()?
            {
                job.push(row.puzzle.take().expect("it repeats a puzzle"), row);
            }
            return match self.answers.spare() {
                _ if !job.records.is_empty() => Ok(Some(job)),
                0 => Ok(None),
                spare => Err(self.mismatch(self.paired, self.paired + spare)),
            };
        };
        self.header.add(&puzzles.records.kept.header);
        (job.records.kept.header, job.finished) =
            (self.header.clone(), puzzles.records.len() as u64);
        for (at, record) in puzzles.records.iter().enumerate() {
            let puzzle = record.puzzle.to_board();
            let Some(row) = self.answers.answer_to(&puzzle, puzzles.records.kept.get(at))? else {
                let mut count = puzzles.first + job.finished;
                for later in &mut self.puzzles {
                    count += later?.records.len() as u64;
                }
                return Err(self.mismatch(count, self.paired));
            };
            job.push(puzzle, row);
            self.paired += 1;
        }
        Ok(Some(job))
    }

    fn mismatch(&self, puzzles: u64, answers: u64) -> Error {
        Error::Invalid(format!(
            "there are {puzzles} puzzles, but {answers} answers in {}; \
            each puzzle needs an answer, even if that is an empty line",
            self.answers.file()
        ))
    }
}

impl Iterator for ScoreJobs<'_> {
    type Item = Result<ScoreJob>;

    fn next(&mut self) -> Option<Self::Item> {
        self.ahead.pop_front().map(Ok).or_else(|| self.read_job().transpose())
    }
}

impl ScoreJob {
    fn push(&mut self, puzzle: Board, AnswerRow { index, boards, line, kept, .. }: AnswerRow) {
        self.records.push(Record { line, ..puzzle.into() });
        self.records.kept.set(self.answers.len(), |bytes| bytes.extend(kept));
        self.answers.push((index, boards));
    }
}
