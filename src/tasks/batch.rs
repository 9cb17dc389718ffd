//! Tasks for slices of boards in memory, on all cores.
//!
//! Each function answers a slice in its order, and fails if the workers are cancelled. The boards may differ in
//! size, except where a function says otherwise.
//!
//! ```
//! use sudoku_gen::{Size, SizedPuzzles, Solved, Workers, batch};
//!
//! let workers = Workers::default();
//! for side in [9, 16] {
//!     let (puzzle, solution) = SizedPuzzles::new(1, Size::new(side)?)?.get(0)?;
//!     let puzzles = [puzzle];
//!     assert_eq!(batch::solve(&puzzles, &workers)?, [Solved::Unique(solution)]);
//!     assert_eq!(batch::grade(&puzzles, &workers)?, [puzzles[0].grade()]);
//! }
//! # Ok::<(), sudoku_gen::Error>(())
//! ```

use super::engine::Engine;
use super::facts::Facts;
use super::job_size;
use super::rows::RowMaker;
use super::score::{Score, score_of};
use super::sequence::Made;
use super::steps::{StepLimit, moves_of, steps_of};
use crate::base::error::{Error, Result};
use crate::base::pipeline::Workers;
use crate::board::{Board, Grid, Puzzle, Size, Solved};
use crate::classic::grade::Grade;
use crate::classic::rank::{rank_all, unrank_all};
use crate::classic::rate::steps::Step;
use crate::classic::rate::{Rated, Se};
use crate::files::encode::{Encoder, Field, Layout};
use crate::files::read::Record;
use crate::general::trace::Trace;

/// [`Board::solve`] for each puzzle.
pub fn solve(puzzles: &[Board], workers: &Workers) -> Result<Vec<Solved<Board>>> {
    map(puzzles, job_size::SOLUTIONS, workers, |engine, puzzle, _| engine.solve(puzzle.view()))
}

/// [`Board::count_solutions`] for each puzzle. A 9 x 9 puzzle with many solutions uses all cores.
pub fn count_solutions(puzzles: &[Board], limit: u64, workers: &Workers) -> Result<Vec<u64>> {
    map(puzzles, job_size::COUNTS, workers, |engine, puzzle, _| {
        engine.count_with_help(puzzle.view(), limit)
    })
}

/// [`Board::grade`] for each puzzle.
pub fn grade(puzzles: &[Board], workers: &Workers) -> Result<Vec<Option<Grade>>> {
    map(puzzles, job_size::GRADES, workers, |engine, puzzle, _| {
        Facts::of_board(engine, puzzle).grade()
    })
}

/// [`Board::score`] for each puzzle and its answer. It is an error if their numbers differ.
pub fn score(puzzles: &[Board], answers: &[Board], workers: &Workers) -> Result<Vec<Score>> {
    if puzzles.len() != answers.len() {
        let (puzzles, answers) = (puzzles.len(), answers.len());
        return Err(Error::Invalid(format!("there are {puzzles} puzzles, but {answers} answers")));
    }
    map(puzzles, job_size::SOLUTIONS, workers, |engine, puzzle, at| {
        score_of(engine, puzzle.view(), &answers[at])
    })
}

/// [`Puzzle::rate`] for each puzzle. They must be plain 9 x 9.
pub fn rate(puzzles: &[Board], workers: &Workers) -> Result<Vec<Option<Rated>>> {
    map(puzzles, job_size::SE_RATINGS, workers, |engine, puzzle, _| {
        puzzle.view().only_classic("rate")?;
        Facts::of_board(engine, puzzle).rated(Se::MAX)
    })
}

/// [`Board::explain`] for each puzzle, as far as `limit` allows.
pub fn explain(
    puzzles: &[Board],
    limit: StepLimit,
    workers: &Workers,
) -> Result<Vec<Option<Vec<Step>>>> {
    map(puzzles, job_size::SE_RATINGS, workers, |engine, puzzle, _| steps_of(engine, puzzle, limit))
}

/// [`Board::moves`] for each puzzle.
pub fn moves(puzzles: &[Board], workers: &Workers) -> Result<Vec<Option<Vec<[u8; 4]>>>> {
    map(puzzles, job_size::SE_RATINGS, workers, |engine, puzzle, _| moves_of(engine, puzzle))
}

/// [`Board::trace`] for each puzzle.
pub fn trace(puzzles: &[Board], workers: &Workers) -> Result<Vec<Option<Trace>>> {
    map(puzzles, job_size::TRACES, workers, |engine, puzzle, at| {
        engine.trace(puzzle.view(), Some(at as u64))
    })
}

/// The [prompt](Field::Prompt) of each puzzle, as a table with this layout would hold it. The puzzles must have one
/// size.
///
/// ```
/// use sudoku_gen::{Board, Format, Layout, Size, Workers, batch, options::Think};
///
/// let puzzles = [Board::parse("..23 2341 1432 3214", Some(Size::new(4)?))?];
/// let (layout, workers) = (Layout::new(Format::Jsonl), Workers::default());
/// let prompts = batch::prompt(&puzzles, &layout.clone().prompt(Some("Solve {puzzle}")), &workers)?;
/// assert_eq!(prompts, ["Solve ..23234114323214"]);
///
/// let completions = batch::completion(&puzzles, &layout.think(Some(Think::Trace)), &workers)?;
/// let completion = "<think>\nr1c1=4 r1c2=1\n</think>\n<answer>\n4123234114323214\n</answer>";
/// assert_eq!(completions, [Some(completion.into())]);
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
pub fn prompt(puzzles: &[Board], layout: &Layout, workers: &Workers) -> Result<Vec<String>> {
    let layout = layout.clone().think(None);
    Ok(column(Field::Prompt, puzzles, layout, workers)?.into_iter().flatten().collect())
}

/// Like [`prompt`], but for the [completion](Field::Completion). A puzzle with no solution has none.
pub fn completion(
    puzzles: &[Board],
    layout: &Layout,
    workers: &Workers,
) -> Result<Vec<Option<String>>> {
    column(Field::Completion, puzzles, layout.clone().prompt(None), workers)
}

fn column(
    field: Field,
    puzzles: &[Board],
    layout: Layout,
    workers: &Workers,
) -> Result<Vec<Option<String>>> {
    let size = one_size(puzzles)?.unwrap_or(layout.at_likely_size().size);
    let encoder = Encoder::new(layout.columns([field]).at_size(size))?;
    let largest_job = size.scale_count(job_size::for_rows(encoder.layout()));
    let length = job_size::for_slice(puzzles.len(), largest_job, workers);
    workers.map_chunks(puzzles, length, |puzzles, first, cancel| {
        let mut rows = RowMaker::new(encoder.layout(), cancel);
        let spell = |(puzzle, index): (&Board, u64)| {
            let row = rows.as_given(index, Record::of(puzzle.view(), None, 0))?;
            Ok(encoder.spell(&row, field))
        };
        puzzles.iter().zip(first as u64..).map(spell).collect()
    })
}

/// [`Puzzle::canonical`] for each board. They must be plain 9 x 9.
pub fn canonical(boards: &[Board], workers: &Workers) -> Result<Vec<Board>> {
    map(boards, job_size::MINLEX_FORMS, workers, |engine, board, _| {
        board.view().only_classic("canonical")?;
        Ok(engine.minlex_form(board.view()).expect("the board is 9 x 9"))
    })
}

/// Fills `cells` with equally many [equivalents](Board::equivalent) of each board in turn. The boards must be
/// plain sudoku of one size.
pub fn augment(boards: &[Board], seed: u64, cells: &mut [u8], workers: &Workers) -> Result<()> {
    // A refusal must leave `cells` as they were.
    boards.iter().try_for_each(|board| board.view().only_plain("augmenting"))?;
    let size = one_size(boards)?.unwrap_or_default();
    if !cells.len().is_multiple_of(boards.len() * size.cells()) {
        let (cells, boards) = (cells.len(), boards.len());
        return Err(Error::Invalid(format!(
            "{cells} cells do not hold equally many copies of {boards} boards"
        )));
    }
    let total = cells.len() / size.cells();
    let each = total / boards.len().max(1);
    let length = job_size::for_slice(total, size.scale_count(job_size::COPIES), workers);
    let jobs = (0..).step_by(length).zip(cells.chunks_mut(length * size.cells()));
    workers.for_each(total, jobs, |(first, cells), _| {
        for (at, copy) in (first..).zip(cells.chunks_mut(size.cells())) {
            let (index, number) = (at / each, at % each);
            copy.copy_from_slice(
                boards[index].equivalent(seed, index as u64, number as u64)?.cells(),
            );
        }
        Ok(cells.len() / size.cells())
    })
}

/// [`Grid::rank`] for each grid.
pub fn rank(grids: &[Grid], workers: &Workers) -> Result<Vec<u128>> {
    let length = job_size::for_slice(grids.len(), job_size::RANKS, workers);
    workers.map_chunks(grids, length, |grids, _, _| Ok(rank_all(grids)))
}

/// [`Grid::unrank`] for each rank.
pub fn unrank(ranks: &[u128], workers: &Workers) -> Result<Vec<Grid>> {
    let length = job_size::for_slice(ranks.len(), job_size::RANKS, workers);
    workers.map_chunks(ranks, length, |ranks, _, _| {
        Ok(unrank_all(ranks)?.into_iter().map(Grid).collect())
    })
}

impl Workers {
    /// [`batch::solve`](solve) for puzzles that are known to be 9 x 9.
    pub fn solve(&self, puzzles: &[Puzzle]) -> Result<Vec<Solved>> {
        let boards = Vec::from_iter(puzzles.iter().copied().map(Board::from));
        Ok(solve(&boards, self)?.into_iter().map(|solved| solved.map(Grid::from_made)).collect())
    }
}

/// The size of the boards, if there are any. It is an error if they differ.
fn one_size(boards: &[Board]) -> Result<Option<Size>> {
    let size = boards.first().map(Board::size);
    match boards.iter().all(|board| Some(board.size()) == size) {
        true => Ok(size),
        false => Err(Error::Invalid("the boards differ in size".into())),
    }
}

/// Has the workers call `answer` for each board, with an engine and with the board's index.
fn map<Answer: Send + 'static>(
    boards: &[Board],
    largest_job: usize,
    workers: &Workers,
    answer: impl Fn(&mut Engine<'_>, &Board, usize) -> Result<Answer> + Send + Sync,
) -> Result<Vec<Answer>> {
    let largest_job = boards.first().map_or(1, |board| board.size().scale_count(largest_job));
    let length = job_size::for_slice(boards.len(), largest_job, workers);
    workers.map_chunks(boards, length, |boards, first, cancel| {
        let mut engine = Engine::new(cancel);
        boards.iter().zip(first..).map(|(board, at)| answer(&mut engine, board, at)).collect()
    })
}
