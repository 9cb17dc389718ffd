//! The functions that answer with boards or numbers.

use numpy::PyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sudoku_gen::{Board, Grid, Puzzle, Size, Solved, batch};

use crate::arguments::{
    Argument, FROM_ONE, Keywords, Shape, seed_or_fresh, whole, whole_or, wrong_type,
};
use crate::arrays::{self, Room};
use crate::boards::Boards;
use crate::calls::{Threads, blame, exception, map_each};

type Returned<'py> = PyResult<Bound<'py, PyAny>>;

/// Counting up to this many solutions is too quick to be worth a thread.
const FEW_SOLUTIONS: u64 = 1_000;

/// Making up to this many copies of one board is also too quick to be worth a thread.
const FEW_COPIES: usize = 256;

/// A solution of each puzzle. If it has several, this is one of them.
///
/// A puzzle with no solution gives `None`, or in a batch a board of zeros.
///
/// Here and in the other functions, `variant`, `cages` and `regions` give the rules of a variant: as `Puzzles` returns
/// them, or as a table's columns have them.
///
/// >>> x, y = sg.Puzzles(seed=1)[:100]
/// >>> bool((sg.solve(x) == y).all())
/// True
/// >>> sg.solve("11" + "." * 79) is None
/// True
#[pyfunction]
#[pyo3(signature = (puzzles, *, size = None, r#box = None, threads = None, **rules))]
pub fn solve<'py>(
    puzzles: &Bound<'py, PyAny>,
    size: Argument<'_, 'py>,
    r#box: Argument<'_, 'py>,
    threads: Argument<'_, 'py>,
    rules: Option<&Keywords<'py>>,
) -> Returned<'py> {
    let py = puzzles.py();
    let threads = Threads::new(threads)?;
    let boards = Boards::new(puzzles, Shape::new(size, r#box)?, rules)?;
    let solved = match boards.quick_one() {
        Some(puzzle) => vec![py.detach(|| puzzle.solve())],
        None => threads.run(py, |workers| batch::solve(&boards.all, workers))?,
    };
    if boards.is_single {
        let solution = any_solution(&solved[0]).map(|grid| arrays::single(py, grid));
        return solution.transpose()?.into_bound_py_any(py);
    }
    let none = Board::empty(boards.size);
    let solutions = solved.iter().map(|solved| any_solution(solved).unwrap_or(&none).cells());
    arrays::batch(py, boards.size, py.detach(|| Vec::from_iter(solutions).concat()))
}

fn any_solution(solved: &Solved<Board>) -> Option<&Board> {
    match solved {
        Solved::Unique(grid) | Solved::Multiple(grid) => Some(grid),
        Solved::None => None,
    }
}

/// The number of solutions of each puzzle, or `limit` if it has at least that many.
///
/// The limit is a million unless another is given.
///
/// >>> sg.count_solutions(["11" + "." * 79, "." * 81], limit=5).tolist()
/// [0, 5]
#[pyfunction]
#[pyo3(signature = (puzzles, limit = None, *, size = None, r#box = None, threads = None, **rules))]
pub fn count_solutions<'py>(
    puzzles: &Bound<'py, PyAny>,
    limit: Argument<'_, 'py>,
    size: Argument<'_, 'py>,
    r#box: Argument<'_, 'py>,
    threads: Argument<'_, 'py>,
    rules: Option<&Keywords<'py>>,
) -> Returned<'py> {
    let py = puzzles.py();
    let threads = Threads::new(threads)?;
    let boards = Boards::new(puzzles, Shape::new(size, r#box)?, rules)?;
    let limit = whole_or(limit, "limit", FROM_ONE, 1_000_000)?;
    if let Some(puzzle) = boards.quick_one() {
        let count = py.detach(|| puzzle.count_solutions(limit.min(FEW_SOLUTIONS)));
        if count < FEW_SOLUTIONS {
            return count.into_bound_py_any(py);
        }
    }
    let counts = threads.run(py, |workers| batch::count_solutions(&boards.all, limit, workers))?;
    match boards.is_single {
        true => counts[0].into_bound_py_any(py),
        false => Ok(PyArray1::from_iter(py, counts.into_iter().map(u64::cast_signed)).into_any()),
    }
}

/// The minlex form of each board: the least of all its equivalents, with blanks lowest.
///
/// >>> str(sg.canonical("7" + "." * 80))[-3:]
/// '..1'
#[pyfunction]
#[pyo3(signature = (boards, *, threads = None))]
pub fn canonical<'py>(boards: &Bound<'py, PyAny>, threads: Argument<'_, 'py>) -> Returned<'py> {
    let py = boards.py();
    let threads = Threads::new(threads)?;
    let boards = Boards::without_box(boards)?;
    if let Some(puzzle) = boards.quick_one().and_then(|board| Puzzle::try_from(board).ok()) {
        return arrays::single(py, &py.detach(|| puzzle.canonical()).into());
    }
    let forms = threads.run(py, |workers| batch::canonical(&boards.all, workers))?;
    arrays::batch(py, boards.size, Vec::from_iter(forms.iter().map(Board::cells)).concat())
}

/// A batch with `copies` random equivalents of each board in turn.
///
/// With `solutions` it is a pair of batches, moved alike, and a wrong solution is an error. A seed gives
/// what it gives to `sudoku convert --augment`; without one, the copies are fresh.
///
/// >>> x, y = sg.Puzzles(seed=1)[:10]
/// >>> x, y = sg.augment(x, 8, solutions=y, seed=1)
/// >>> x.shape, bool((sg.solve(x) == y).all())
/// ((80, 9, 9), True)
#[pyfunction]
#[pyo3(signature = (
    boards, copies = None, *, solutions = None, seed = None, size = None, r#box = None, threads = None
))]
pub fn augment<'py>(
    boards: &Bound<'py, PyAny>,
    copies: Argument<'_, 'py>,
    solutions: Argument<'_, 'py>,
    seed: Argument<'_, 'py>,
    size: Argument<'_, 'py>,
    r#box: Argument<'_, 'py>,
    threads: Argument<'_, 'py>,
) -> Returned<'py> {
    let py = boards.py();
    let threads = Threads::new(threads)?;
    let boards = Boards::new(boards, Shape::new(size, r#box)?, None)?;
    let size = boards.size;
    let copies: usize = whole_or(copies, "copies", FROM_ONE, 1)?;
    let seed = seed_or_fresh(py, seed)?;
    let solutions = solutions.map(|given| boards.solutions(given)).transpose()?;
    solutions.iter().try_for_each(|solutions| check_solutions(&boards.all, solutions))?;
    let moved = |boards: &[Board]| -> Returned<'py> {
        if let ([board], ..=FEW_COPIES) = (boards, copies) {
            let mut cells = Vec::with_capacity(copies * size.cells());
            for copy in 0..copies as u64 {
                cells.extend(board.equivalent(seed, 0, copy).map_err(exception)?.cells());
            }
            return arrays::batch(py, size, cells);
        }
        let array = arrays::empty(py, size, boards.len().saturating_mul(copies))?;
        let mut room = Room::new(&array, size)?;
        let cells = room.cells()?;
        threads
            .run(py, |workers| batch::augment(boards, seed, cells, workers))
            .map(|()| array.clone())
    };
    match solutions {
        Some(solutions) => (moved(&boards.all)?, moved(&solutions)?).into_bound_py_any(py),
        None => moved(&boards.all),
    }
}

/// Refuses a wrong solution. A board of zeros stands for "no solution", and so is not wrong.
fn check_solutions(puzzles: &[Board], solutions: &[Board]) -> PyResult<()> {
    let is_wrong = |(puzzle, given): (&Board, &Board)| !given.solves(puzzle) && given.clues() > 0;
    let Some(at) = puzzles.iter().zip(solutions).position(is_wrong) else { return Ok(()) };
    Err(PyValueError::new_err(format!(
        "record {at}: the given solution does not solve this puzzle; keep only the valid pairs, \
        which sg.score(boards, solutions)[\"solved\"] marks"
    )))
}

/// The number of each solved grid. A batch gives a list, since no array holds such numbers.
///
/// >>> sg.rank(sg.unrank([0, 10**21]))
/// [0, 1000000000000000000000]
#[pyfunction]
#[pyo3(signature = (grids, *, threads = None))]
pub fn rank<'py>(grids: &Bound<'py, PyAny>, threads: Argument<'_, 'py>) -> Returned<'py> {
    let py = grids.py();
    let threads = Threads::new(threads)?;
    let boards = Boards::without_box(grids)?;
    if boards.size != Size::CLASSIC {
        return Err(PyValueError::new_err(format!(
            "rank is only for 9 x 9, not for {}",
            boards.size
        )));
    }
    let grid_of = |board| Puzzle::try_from(board).and_then(Grid::try_from).map_err(exception);
    if boards.is_single {
        return grid_of(&boards.all[0])?.rank().into_bound_py_any(py);
    }
    let grids = map_each(py, &boards.all, |at, board| {
        grid_of(board).map_err(|error| blame(py, format_args!("record {at}"), error))
    })?;
    let ranks = threads.run(py, |workers| batch::rank(&grids, workers))?;
    map_each(py, ranks, |_, rank| rank.into_bound_py_any(py))?.into_bound_py_any(py)
}

/// The grid that has each number, from 0 to 6670903752021072936959.
///
/// >>> str(sg.unrank(0))[:18]
/// '123456789456789123'
#[pyfunction]
#[pyo3(signature = (ranks, *, threads = None))]
pub fn unrank<'py>(ranks: &Bound<'py, PyAny>, threads: Argument<'_, 'py>) -> Returned<'py> {
    let py = ranks.py();
    let threads = Threads::new(threads)?;
    let number = |rank: &Bound<'_, PyAny>| whole::<u128>(rank, "a rank", 0..=Grid::COUNT - 1);
    let items = match ranks.try_iter() {
        Ok(_) if ranks.extract::<&str>().is_ok() || ranks.extract::<&[u8]>().is_ok() => {
            return Err(wrong_type(ranks, "a rank", "a whole number"));
        }
        Ok(items) => items,
        Err(_) => {
            return arrays::single(py, &Grid::unrank(number(ranks)?).map_err(exception)?.into());
        }
    };
    let ranks = map_each(py, items, |at, item| {
        number(&item?).map_err(|error| blame(py, format_args!("record {at}"), error))
    })?;
    let grids = threads.run(py, |workers| batch::unrank(&ranks, workers))?;
    arrays::batch(
        py,
        Size::CLASSIC,
        Vec::from_iter(grids.into_iter().map(<[u8; 81]>::from)).into_flattened(),
    )
}
