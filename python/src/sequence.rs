//! The seeded sequence behind a `Grids` or a `Puzzles` of Python, which does the indexing.

use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sudoku_gen::{Error, Grids, Puzzles, Run, Size, SizedGrids, SizedPuzzles, Solutions};

use crate::arguments::{
    self, Argument, named, names, seed_or_fresh, whole, whole_or, wrong_type, wrong_value,
};
use crate::arrays::{Cells, Room};
use crate::calls::{Threads, exception};

#[pyclass(frozen, module = "sudoku_gen._native")]
pub struct Source {
    kind: Seeded,
    pub size: Size,
    pub threads: Threads,
    #[pyo3(get)]
    seed: u64,
    #[pyo3(get)]
    start: u128,
    #[pyo3(get)]
    stop: u128,
}

enum Seeded {
    Grids(Grids),
    Puzzles(Box<Puzzles>, Solutions),
    SizedGrids(SizedGrids),
    SizedPuzzles(SizedPuzzles),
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

    fn name<T: FromStr<Err = Error>>(&self, name: &str) -> PyResult<T> {
        named(&self.typed::<String>(name, "a name")?, name)
    }

    fn size(&self) -> PyResult<Size> {
        Ok(arguments::size(self.get("size")?.as_ref(), self.get("box")?.as_ref())?
            .unwrap_or_default())
    }

    fn first_digit(&self) -> PyResult<Option<u8>> {
        arguments::first_digit(self.get("first_digit")?.as_ref(), self.size()?.side())
    }

    fn clues(&self) -> PyResult<Option<RangeInclusive<usize>>> {
        self.get("clues")?.map(|clues| arguments::clues(&clues, self.size()?.side())).transpose()
    }

    fn seed(&self) -> PyResult<u64> {
        seed_or_fresh(self.0.py(), self.get("seed")?.as_ref())
    }

    fn sized_puzzles(&self, seed: u64) -> PyResult<SizedPuzzles> {
        let size = self.size()?;
        let only_classic = [
            ("se", self.get("se")?.is_some()),
            ("technique", self.get("technique")?.is_some()),
            ("hardest", self.switch("hardest")?),
            ("family", self.get("family")?.is_some()),
            ("search", self.switch("search")?),
            ("solutions", self.name::<Solutions>("solutions")? != Solutions::One),
        ];
        if let Some((name, _)) = only_classic.iter().find(|(_, is_given)| *is_given) {
            return Err(PyValueError::new_err(format!("{name} is only for 9 x 9, not for {size}")));
        }
        let puzzles = SizedPuzzles::new(seed, size)
            .map_err(exception)?
            .difficulties(names(self.get("difficulty")?.as_ref(), "difficulty")?)
            .balance(self.switch("balance")?)
            .first_digit(self.first_digit()?)
            .map_err(exception)?
            .effort(self.typed("effort", "a number")?)
            .map_err(exception)?
            .symmetry(self.name("symmetry")?)
            .map_err(exception)?;
        self.clues()?
            .into_iter()
            .try_fold(puzzles, SizedPuzzles::clues)
            .map_err(wrong_value("clues"))
    }

    fn source(&self, kind: Seeded, seed: u64, capacity: u128) -> PyResult<Source> {
        let start = whole_or(self.get("skip")?.as_ref(), "skip", 0..=capacity - 1, 0)?;
        let left = capacity - start;
        let count = whole_or(self.get("count")?.as_ref(), "count", 0..=left, left)?;
        let threads = Threads::new(self.get("threads")?.as_ref())?;
        Ok(Source { kind, size: self.size()?, threads, seed, start, stop: start + count })
    }
}

#[pymethods]
impl Source {
    #[staticmethod]
    fn grids(options: &Bound<'_, PyAny>) -> PyResult<Self> {
        let options = Attributes(options);
        let seed = options.seed()?;
        let (size, digit) = (options.size()?, options.first_digit()?);
        let uniform = options.switch("uniform")?;
        if size == Size::CLASSIC {
            let grids = Grids::new(seed).uniform(uniform).first_digit(digit).map_err(exception)?;
            return options.source(Seeded::Grids(grids.clone()), seed, grids.capacity());
        }
        let grids = SizedGrids::new(seed, size).and_then(|grids| grids.first_digit(digit));
        let grids = grids.map_err(exception)?.uniform(uniform);
        options.source(Seeded::SizedGrids(grids.clone()), seed, grids.capacity())
    }

    #[staticmethod]
    fn puzzles(options: &Bound<'_, PyAny>) -> PyResult<Self> {
        let options = Attributes(options);
        let seed = options.seed()?;
        if options.size()? != Size::CLASSIC {
            let puzzles = options.sized_puzzles(seed)?;
            return options.source(Seeded::SizedPuzzles(puzzles.clone()), seed, puzzles.capacity());
        }
        let solutions = options.name("solutions")?;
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
            .symmetry(options.name("symmetry")?)
            .map_err(exception)?;
        if let Some(size) = options.get("family")? {
            puzzles = puzzles.family(whole(&size, "family", 1..=10_000)?).map_err(exception)?;
        }
        if let Some(clues) = options.clues()? {
            puzzles = puzzles.clues(clues).map_err(wrong_value("clues"))?;
        }
        if let Some(ratings) = options.get("se")? {
            puzzles = puzzles.se(arguments::se(&ratings)?).map_err(wrong_value("se"))?;
        }
        // A count may go past the capacity, where only the puzzles beyond it are refused.
        let has_count = options.get("count")?.is_some();
        let capacity = if has_count { Puzzles::new(seed).capacity() } else { puzzles.capacity() };
        options.source(Seeded::Puzzles(puzzles.into(), solutions), seed, capacity)
    }

    #[getter]
    fn side(&self) -> usize {
        self.size.side()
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
        let runs = joined(runs);
        let positions = runs.iter().flat_map(|&(start, count)| (start..).take(count));
        let mut room = Room::new(boards, self.size)?;
        let mut cells = room.cells()?;
        let mut solutions = solutions.map(|array| Room::new(array, self.size)).transpose()?;
        let solutions = solutions.as_mut().map_or(Ok(&mut [][..]), Room::cells)?;
        if let (Seeded::Grids(grids), [(position, 1)]) = (&self.kind, &runs[..])
            && let Ok(board) = cells.try_into()
        {
            return fill_one(grids, *position, board).map_err(exception);
        }
        let mut next_cells = |count: usize| {
            cells.split_off_mut(..count.saturating_mul(self.size.cells())).unwrap_or_default()
        };
        self.threads.run(py, |workers| match &self.kind {
            Seeded::Grids(grids) => runs.iter().try_for_each(|&(start, count)| {
                match next_cells(count).as_chunks_mut().0 {
                    [board] if !workers.is_cancelled() => fill_one(grids, start, board),
                    boards => grids.fill(start, boards, workers),
                }
            }),
            Seeded::SizedGrids(grids) => runs
                .iter()
                .try_for_each(|&(start, count)| grids.fill(start, next_cells(count), workers)),
            Seeded::Puzzles(puzzles, kind) => {
                let boards: &mut [Cells] = next_cells(positions.clone().count()).as_chunks_mut().0;
                puzzles.fill_at::<_, Cells>(
                    positions,
                    boards,
                    solutions.as_chunks_mut().0,
                    workers,
                )?;
                // The library gives the grid that each was made from, which solves nothing.
                if *kind == Solutions::None {
                    solutions.fill(0);
                }
                Ok(())
            }
            Seeded::SizedPuzzles(puzzles) => {
                let positions = Vec::from_iter(positions);
                puzzles.fill_at(&positions, next_cells(positions.len()), solutions, workers)
            }
        })
    }
}

impl Source {
    pub fn positions(&self) -> Range<u128> {
        self.start..self.stop
    }

    pub fn run(&self, positions: Range<u128>) -> PyResult<Run> {
        let run = match &self.kind {
            Seeded::Grids(grids) => Run::grids(grids, positions),
            Seeded::Puzzles(puzzles, _) => Run::puzzles(puzzles, positions),
            Seeded::SizedGrids(grids) => Run::sized_grids(grids, positions),
            Seeded::SizedPuzzles(puzzles) => Run::sized_puzzles(puzzles, positions),
        };
        run.map_err(exception)
    }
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
