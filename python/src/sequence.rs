//! The seeded sequence behind a `Grids` or a `Puzzles` of Python, which does the indexing.

use std::ops::{Bound as End, Range};

use pyo3::prelude::*;
use sudoku_gen::{Error, Grids, Puzzles, Run, Solutions};

use crate::arguments::{
    self, Argument, ends, named, names, seed_or_fresh, whole, whole_or, wrong_type, wrong_value,
};
use crate::arrays::{Cells, Room};
use crate::calls::{Threads, exception};

#[pyclass(frozen, module = "sudoku_gen._native")]
pub struct Source {
    kind: Records,
    pub threads: Threads,
    #[pyo3(get)]
    seed: u64,
    #[pyo3(get)]
    start: u128,
    #[pyo3(get)]
    stop: u128,
}

enum Records {
    Grids(Grids),
    Puzzles(Box<Puzzles>, Solutions),
}

/// The attributes of the Python object. One that is `None` is left out.
struct Attributes<'a, 'py>(&'a Bound<'py, PyAny>);

impl<'py> Attributes<'_, 'py> {
    fn get(&self, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        Ok(Some(self.0.getattr(name)?).filter(|value| !value.is_none()))
    }

    fn typed<T: FromPyObjectOwned<'py>>(&self, name: &str, wanted: &str) -> PyResult<T> {
        let value = self.0.getattr(name)?;
        value.extract().map_err(|_| wrong_type(&value, name, wanted))
    }

    fn switch(&self, name: &str) -> PyResult<bool> {
        self.typed(name, "True or False")
    }

    fn first_digit(&self) -> PyResult<Option<u8>> {
        arguments::first_digit(self.get("first_digit")?.as_ref())
    }

    fn seed(&self) -> PyResult<u64> {
        seed_or_fresh(self.0.py(), self.get("seed")?.as_ref())
    }

    fn source(&self, kind: Records, seed: u64, capacity: u128) -> PyResult<Source> {
        let start = whole_or(self.get("skip")?.as_ref(), "skip", 0..=capacity - 1, 0)?;
        let left = capacity - start;
        let count = whole_or(self.get("count")?.as_ref(), "count", 0..=left, left)?;
        let threads = Threads::new(self.get("threads")?.as_ref())?;
        Ok(Source { kind, threads, seed, start, stop: start + count })
    }
}

#[pymethods]
impl Source {
    #[staticmethod]
    fn grids(options: &Bound<'_, PyAny>) -> PyResult<Self> {
        let options = Attributes(options);
        let seed = options.seed()?;
        let grids = Grids::new(seed).uniform(options.switch("uniform")?);
        let grids = grids.first_digit(options.first_digit()?).map_err(exception)?;
        options.source(Records::Grids(grids.clone()), seed, grids.capacity())
    }

    #[staticmethod]
    fn puzzles(options: &Bound<'_, PyAny>) -> PyResult<Self> {
        let options = Attributes(options);
        let seed = options.seed()?;
        let solutions = named(&options.typed::<String>("solutions", "a name")?, "solutions")?;
        let mut puzzles = Puzzles::new(seed)
            .difficulties(names(options.get("difficulty")?.as_ref(), "difficulty")?)
            .techniques(names(options.get("technique")?.as_ref(), "technique")?)
            .balance(options.switch("balance")?)
            .search(options.switch("search")?)
            .hardest(options.switch("hardest")?)
            .solutions(solutions)
            .first_digit(options.first_digit()?)
            .map_err(exception)?
            .effort(options.typed("effort", "a number")?)
            .map_err(exception)?
            .symmetry(named(&options.typed::<String>("symmetry", "a name")?, "symmetry")?)
            .map_err(exception)?;
        if let Some(size) = options.get("family")? {
            puzzles = puzzles.family(whole(&size, "family", 1..=10_000)?).map_err(exception)?;
        }
        if let Some(clues) = options.get("clues")? {
            let [least, most] = ends(&clues, "clues")?.map(|end| whole(&end, "clues", 0..=81));
            puzzles = puzzles.clues(least?..=most?).map_err(wrong_value("clues"))?;
        }
        if let Some(ratings) = options.get("se")? {
            let [least, most] = ends(&ratings, "se")?.map(|end| end_of_ratings(&end));
            puzzles = puzzles.se((least?, most?)).map_err(wrong_value("se"))?;
        }
        // A count may go past the capacity, where only the puzzles beyond it are refused.
        let has_count = options.get("count")?.is_some();
        let capacity = if has_count { Puzzles::new(seed).capacity() } else { puzzles.capacity() };
        options.source(Records::Puzzles(puzzles.into(), solutions), seed, capacity)
    }

    /// Fills an array, and for puzzles another with their solutions. Each of `runs` is a position,
    /// and how many records are taken from there on.
    #[pyo3(signature = (runs, boards, solutions = None))]
    fn fill(
        &self,
        runs: Vec<(u128, usize)>,
        boards: &Bound<'_, PyAny>,
        solutions: Argument<'_, '_>,
    ) -> PyResult<()> {
        let py = boards.py();
        let mut room = Room::new(boards)?;
        let runs = joined(runs);
        let mut solutions = solutions.map(Room::new).transpose()?;
        let solutions = solutions.as_mut().map_or(Ok(&mut [][..]), Room::boards)?;
        match (&self.kind, room.boards()?) {
            (Records::Grids(grids), [board]) if runs.len() == 1 => {
                fill_one(grids, runs[0].0, board).map_err(exception)
            }
            (Records::Grids(grids), mut rest) => self.threads.run(py, |workers| {
                runs.iter().try_for_each(|&(start, count)| {
                    match rest.split_off_mut(..count).unwrap_or_default() {
                        [board] if !workers.is_cancelled() => fill_one(grids, start, board),
                        boards => grids.fill(start, boards, workers),
                    }
                })
            }),
            (Records::Puzzles(puzzles, kind), boards) => self.threads.run(py, |workers| {
                let positions = runs.iter().flat_map(|&(start, count)| (start..).take(count));
                puzzles.fill_at(positions, boards, solutions, workers)?;
                // The library gives the grid that each was made from, which solves nothing.
                if *kind == Solutions::None {
                    solutions.fill([0; 81]);
                }
                Ok(())
            }),
        }
    }
}

impl Source {
    pub fn positions(&self) -> Range<u128> {
        self.start..self.stop
    }

    pub fn run(&self, positions: Range<u128>) -> PyResult<Run> {
        let run = match &self.kind {
            Records::Grids(grids) => Run::grids(grids, positions),
            Records::Puzzles(puzzles, _) => Run::puzzles(puzzles, positions),
        };
        run.map_err(exception)
    }
}

fn end_of_ratings(end: &Bound<'_, PyAny>) -> PyResult<End<f64>> {
    let rating: Option<f64> = end.extract().map_err(|_| wrong_type(end, "se", "a number"))?;
    // A `float32` of 7.2 is a little less than that, but prints as 7.2.
    let as_printed = |rating| end.to_string().parse().unwrap_or(rating);
    Ok(rating.map(as_printed).map_or(End::Unbounded, End::Included))
}

/// One grid is made sooner than a worker wakes.
fn fill_one(grids: &Grids, position: u128, board: &mut Cells) -> Result<(), Error> {
    let grid = grids
        .get(position)
        .ok_or_else(|| Error::Impossible(format!("there is no grid {position}")));
    grid.map(|grid| *board = grid.into())
}

/// Makes one run of those that follow each other.
fn joined(mut runs: Vec<(u128, usize)>) -> Vec<(u128, usize)> {
    runs.dedup_by(|next, last| {
        let follows = next.0.checked_sub(last.0) == Some(last.1 as u128);
        last.1 += if follows { next.1 } else { 0 };
        follows
    });
    runs
}
