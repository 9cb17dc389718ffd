//! Scoring a file of answers, with a row for each.

use std::iter;
use std::sync::{Mutex, PoisonError};

use super::card::{Marked, Scorecard, Totals};
use super::jobs::ScoreJobs;
use super::score_of;
use crate::base::error::{Error, ReadError, Result};
use crate::board::Board;
use crate::classic::grade::Grade;
use crate::files::encode::{
    Column, Encoder, Field, Format, Layout, Remark, ScoredAnswer, Speciality, Treatment,
};
use crate::files::read::Reader;
use crate::files::write::Writer;
use crate::tasks::inputs::InputJobs;
use crate::tasks::job_size;
use crate::tasks::rows::RowMaker;

/// [Scores](Board::score) a file of answers, writes a row for each, and returns the sums. For the sums alone,
/// write to [`std::io::sink`].
///
/// Answer n belongs to puzzle n, unless each answer stands beside its own puzzle. A puzzle may have several
/// answers: as a list in its row, or in rows that repeat it. [`Reader::by`] groups the sums.
///
/// The table usually has the columns `index`, `puzzle`, `answer`, `difficulty`, `solved` and
/// `cell_accuracy`. An answer that is missing, short or unreadable is wrong, and no error.
/// Different numbers of puzzles and answers are an error. The answers are read at the size of the
/// puzzles, and may be tokens or logits if the puzzles are from HRM's folder.
///
/// ```
/// use std::io::{Cursor, sink};
/// use sudoku_gen::{Format, Puzzles, Reader, Workers, Writer, stream};
///
/// let (puzzle, solution) = Puzzles::new(1).get(0)?;
/// let answers = Reader::new("answers", Cursor::new(format!("timeout\n{solution}\n")));
/// let (puzzles, workers) = ([Ok(vec![puzzle; 2].into())], Workers::default());
/// let scores = stream::score(puzzles, answers, Writer::new(sink(), Format::Csv, &workers))?;
/// assert_eq!((scores.all.solved, scores.all.cell_accuracy()), (1, 0.5));
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
pub fn score(
    puzzles: impl IntoIterator<Item = Result<Reader, ReadError>>,
    answers: impl Into<Reader>,
    writer: Writer<'_>,
) -> Result<Scorecard> {
    let meter = writer.workers.meter(None);
    // Only HRM's folders must be opened before their turn, to count their rows.
    let mut puzzles = puzzles.into_iter().peekable();
    let is_hrm = |input: &Result<Reader, _>| {
        input.as_ref().is_ok_and(|input| input.origin.token_rows.is_some())
    };
    let folders = Vec::from_iter(iter::from_fn(|| puzzles.next_if(is_hrm)));
    let mut answers = answers.into();
    let target = writer.target.clone();
    target.protect(&answers)?;
    if !folders.is_empty() && puzzles.peek().is_none() {
        answers = answers.answering(folders.iter().flatten());
    }
    let by = Layout::new(Format::Jsonl).columns(answers.options.by.clone());
    let keeping = writer.layout.keeping(Treatment::Score).and(by.keeping(Treatment::Group));
    answers.options.keeps = keeping.clone();
    let answer_column = answers.options.answer.clone();
    let puzzles = folders.into_iter().chain(puzzles).map(|input| {
        let mut input = input?.for_scoring().keep_going(false);
        target.protect(&input)?;
        input.options.answer.clone_from(&answer_column);
        input.options.keeps = keeping.clone();
        Ok(input)
    });
    // The scorecard needs each puzzle's grade, even if no column shows it.
    let job_size = job_size::for_rows(&writer.layout).min(job_size::GRADES);
    let mut puzzles = InputJobs::new(puzzles, job_size, &meter, writer.workers);
    let likely = scores_encoder(&writer.layout.provisional(Treatment::Score))?;
    let size = puzzles.size()?.unwrap_or(likely.layout().size);
    let answers = answers.size(size).answers()?;
    let (file, totals) =
        (answers.file().to_owned(), Mutex::new(Totals::new(answers.column().map(String::from))));
    let variants = puzzles.variants(&writer.layout, &writer.layout.new_survey());
    let mut jobs = ScoreJobs::new(puzzles, answers);

    let both = writer.layout.clone().columns([&writer.layout.columns[..], &by.columns].concat());
    let survey = jobs.sample(&both, &keeping)?;
    let encoder = scores_encoder(&Layout { variants, ..writer.layout.at_size(size) }.settled(
        &survey,
        Treatment::Score,
        &[Field::Puzzle.into()],
    )?)?;
    let by = by.at_size(size).settled(&survey, Treatment::Group, &[])?;
    let by = by
        .columns
        .first()
        .map(|column| Encoder::allowing(by.clone(), Some(Speciality::Scores)).map(|_| column))
        .transpose()?;
    let needed = encoder.layout().with_field(by.and_then(Column::field));

    let cancel = writer.workers.cancel_signal();
    writer.write_rows(&encoder, &meter, jobs, |job, chunk, cancel| {
        let (mut rows, mut marked) = (RowMaker::new(&needed, cancel), vec![]);
        for (at, (index, answers)) in job.answers.into_iter().enumerate() {
            let puzzle = job.records.get(at).puzzle;
            let mut row = rows.solved(index, puzzle)?;
            row.kept = rows.kept(&job.records, at).map_err(|error| error.in_file(&file))?;
            let is_unique = row.remark == Remark::Silent;
            let grade = row.grade.or_else(|| is_unique.then(|| rows.engine.grade(puzzle)));
            for board in answers {
                let score = score_of(
                    &mut rows.engine,
                    puzzle,
                    board.as_ref().unwrap_or(&Board::empty(size)),
                )?;
                let (is_readable, is_solved) = (board.is_some(), score.solved == 1);
                row.answer = Some(Box::new(ScoredAnswer {
                    board,
                    is_solved,
                    cell_accuracy: score.cell_accuracy(),
                }));
                encoder.push(&row, chunk);
                let (difficulty, group) =
                    (grade.map(Grade::difficulty), by.map(|column| row.text(column)));
                marked.push(Marked { puzzle, difficulty, group, score, is_readable });
            }
        }
        chunk.finished = job.finished;
        let mut totals = totals.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(marked.into_iter().try_for_each(|answer| totals.add(answer))?)
    })?;
    totals.into_inner().unwrap_or_else(PoisonError::into_inner).finish(&cancel)
}

/// Like [`score`], for a file of results in which each answer stands beside its puzzle.
///
/// ```
/// use std::io::{Cursor, sink};
/// use sudoku_gen::{Format, Puzzles, Reader, Workers, Writer, options::Column, stream};
///
/// let (puzzle, solution) = Puzzles::new(1).get(0)?;
/// let csv = format!("model,puzzle,reply\na,{puzzle},{solution}\na,{puzzle},timeout\nb,{puzzle},timeout\n");
/// let results = Reader::new("results.csv", Cursor::new(csv)).by("model".parse::<Column>()?);
/// let scores = stream::score_file(results, Writer::new(sink(), Format::Csv, &Workers::default()))?;
/// assert_eq!((scores.all.puzzles, scores.all.answers), (1, 3));
/// assert_eq!(scores.by[&Some("a".into())].pass_at_k, [(1, 0.5), (2, 1.0)].into());
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
pub fn score_file(results: Reader, writer: Writer<'_>) -> Result<Scorecard> {
    writer.target.protect(&results)?;
    let [puzzles, answers] = results.twice()?;
    score([Ok(puzzles)], answers, writer)
}

impl Writer<'_> {
    /// [`stream::score`](score) with this writer.
    pub fn write_scores(
        self,
        puzzles: impl IntoIterator<Item = Result<Reader, ReadError>>,
        answers: impl Into<Reader>,
    ) -> Result<Scorecard> {
        score(puzzles, answers, self)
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
