//! The seeded sequence behind a `Grids` or a `Puzzles` of Python, which does the indexing.

use std::ops::Range;
use std::str::FromStr;

use pyo3::prelude::*;
use sudoku_gen::{Board, Error, Puzzles, Recipe, Sequence, Size};

use crate::arguments::{self, Argument, named, names, seed_or_fresh, whole, whole_or, wrong_type};
use crate::arrays::{self, Room};
use crate::calls::{Threads, exception, map_each};
use crate::rules;

#[pyclass(frozen, module = "sudoku_gen._native")]
pub struct Source {
    pub sequence: Sequence,
    pub threads: Threads,
    /// True for grids of 9 x 9, of which one is made sooner than a thread starts.
    is_quick: bool,
    #[pyo3(get)]
    start: u128,
    #[pyo3(get)]
    stop: u128,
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

    fn optional_switch(&self, name: &str) -> PyResult<Option<bool>> {
        self.typed(name, "True, False or None")
    }

    /// `usual` with the options that grids and puzzles share.
    fn recipe(&self, usual: fn(u64) -> Recipe) -> PyResult<Recipe> {
        let mut recipe = usual(seed_or_fresh(self.0.py(), self.get("seed")?.as_ref())?);
        let size = arguments::size(self.get("size")?.as_ref(), self.get("box")?.as_ref())?;
        recipe.size = size.unwrap_or_default();
        let digit = self.get("first_digit")?;
        if digit.as_ref().and_then(|digit| digit.extract().ok()) != Some("usual") {
            recipe.first_digit =
                Some(arguments::first_digit(digit.as_ref(), recipe.size.side())?.into());
        }
        Ok(recipe)
    }

    fn source(&self, sequence: Sequence, capacity: u128, is_quick: bool) -> PyResult<Source> {
        let start = whole_or(self.get("skip")?.as_ref(), "skip", 0..=capacity - 1, 0)?;
        let left = capacity - start;
        let count = whole_or(self.get("count")?.as_ref(), "count", 0..=left, left)?;
        let threads = Threads::new(self.get("threads")?.as_ref())?;
        Ok(Source { sequence, threads, is_quick, start, stop: start + count })
    }
}

#[pymethods]
impl Source {
    #[staticmethod]
    fn grids(options: &Bound<'_, PyAny>) -> PyResult<Self> {
        let options = Attributes(options);
        let mut recipe = options.recipe(Recipe::grids)?;
        recipe.uniform = options.optional_switch("uniform")?;
        let sequence = Sequence::of(&recipe).map_err(exception)?;
        let capacity = sequence.capacity();
        options.source(sequence, capacity, recipe.size == Size::CLASSIC)
    }

    #[staticmethod]
    fn puzzles(options: &Bound<'_, PyAny>) -> PyResult<Self> {
        let options = Attributes(options);
        let mut recipe = options.recipe(Recipe::puzzles)?;
        let side = recipe.size.side();
        recipe.variant = options.get("variant")?.map(|_| options.name("variant")).transpose()?;
        recipe.clues = options.get("clues")?.map(|it| arguments::clues(&it, side)).transpose()?;
        recipe.difficulty = names(options.get("difficulty")?.as_ref(), "difficulty")?;
        recipe.se = options.get("se")?.as_ref().map(arguments::se).transpose()?;
        recipe.technique = names(options.get("technique")?.as_ref(), "technique")?;
        recipe.symmetry = options.name("symmetry")?;
        recipe.balance = options.switch("balance")?;
        recipe.hardest = options.switch("hardest")?;
        recipe.family = options
            .get("family")?
            .map(|it| whole(&it, "family", 0..=u32::MAX.into()))
            .transpose()?;
        recipe.solutions = options.name("solutions")?;
        recipe.search = options.optional_switch("search")?;
        recipe.share_solutions = options.switch("share_solutions")?;
        recipe.effort = options.typed("effort", "a number")?;
        let sequence = Sequence::of(&recipe).map_err(exception)?;
        // At 9 x 9 a count may go past the capacity, where only the puzzles beyond it are refused.
        let is_open = options.get("count")?.is_some()
            && recipe.size == Size::CLASSIC
            && recipe.variant.is_none();
        let capacity = if is_open { Puzzles::new(0).capacity() } else { sequence.capacity() };
        options.source(sequence, capacity, false)
    }

    #[getter]
    fn seed(&self) -> u64 {
        self.sequence.recipe().seed
    }

    #[getter]
    fn first_digit(&self) -> Option<u8> {
        self.sequence.recipe().first_digit?.digit()
    }

    #[getter]
    fn side(&self) -> usize {
        self.size().side()
    }

    /// The puzzles of a variant, their solutions, and any cages or regions. `runs` are as for `fill`.
    fn variants<'py>(
        &self,
        py: Python<'py>,
        runs: Vec<(u128, usize)>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let positions =
            map_each(py, joined(runs).into_iter().flatten(), |_, position| Ok(position))?;
        let (puzzles, solutions): (Vec<_>, Vec<_>) = self
            .threads
            .run(py, |workers| self.sequence.get_all(&positions, workers))?
            .into_iter()
            .unzip();
        let cells = |all: &[Board]| {
            arrays::batch(py, self.size(), all.iter().flat_map(Board::cells).copied().collect())
        };
        let rules = rules::to_array(
            py,
            self.size(),
            self.sequence.recipe().variant,
            puzzles.iter().filter_map(Board::rules),
        )?;
        Ok([cells(&puzzles)?, cells(&solutions)?].into_iter().chain(rules).collect())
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
        let ranges = joined(runs);
        let mut room = Room::new(boards, self.size())?;
        let cells = room.cells()?;
        let mut solutions = solutions.map(|array| Room::new(array, self.size())).transpose()?;
        let solutions = solutions.as_mut().map_or(Ok(&mut [][..]), Room::cells)?;
        if let [range] = &ranges[..]
            && self.is_quick
            && cells.len() == self.size().cells()
        {
            let (grid, _) = self.sequence.get(range.start).map_err(exception)?;
            cells.copy_from_slice(grid.cells());
            return Ok(());
        }
        self.threads.run(boards.py(), |workers| {
            self.sequence.fill_cells(&ranges, cells, solutions, workers)
        })
    }
}

impl Source {
    pub fn positions(&self) -> Range<u128> {
        self.start..self.stop
    }

    pub fn size(&self) -> Size {
        self.sequence.recipe().size
    }
}

/// Makes one range of the runs that follow each other.
fn joined(runs: Vec<(u128, usize)>) -> Vec<Range<u128>> {
    let range = |(start, count): (u128, usize)| start..start.saturating_add(count as u128);
    let mut ranges = Vec::from_iter(runs.into_iter().map(range));
    ranges.dedup_by(|next, last| {
        let follows = next.start == last.end;
        if follows {
            last.end = next.end;
        }
        follows
    });
    ranges
}
