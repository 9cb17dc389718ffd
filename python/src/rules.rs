//! The keywords `variant`, `cages` and `regions`, and rules as arrays.

use numpy::{PyArray1, PyArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyFloat, PyString};
use sudoku_gen::{Board, Rules, Size, Variant};

use crate::arguments::Keywords;
use crate::calls::{blame, exception, map_each};

const NAMES: [&str; 3] = ["variant", "cages", "regions"];

/// Refuses any keyword but those of the rules, as Python would.
pub fn check_names(keywords: Option<&Keywords<'_>>) -> PyResult<()> {
    let mut names = keywords.into_iter().flat_map(|all| all.keys()).map(|name| name.to_string());
    let unknown = names.find(|name| !NAMES.contains(&&**name));
    unknown.map_or(Ok(()), |name| {
        Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'")))
    })
}

/// Refuses the keywords that can only be those of one batch. A file has its own cages and regions.
pub fn check_are_shared(keywords: Option<&Keywords<'_>>) -> PyResult<()> {
    check_names(keywords)?;
    let is_shared = |name: &str, value: &Bound<'_, PyAny>| {
        value.is_none() || name == "variant" && value.is_instance_of::<PyString>()
    };
    match keywords.into_iter().flatten().find(|(name, value)| !is_shared(&name.to_string(), value))
    {
        Some((name, _)) => {
            Err(PyValueError::new_err(format!("{name} can go only with a single batch of boards")))
        }
        None => Ok(()),
    }
}

/// The keywords that give rules, each with a text for every board.
pub struct RuleColumns(Vec<(String, Vec<String>)>);

impl RuleColumns {
    /// For a batch, a keyword has a value for each of the `count` boards, or is one string for all.
    pub fn new(keywords: Option<&Keywords<'_>>, count: usize, is_batch: bool) -> PyResult<Self> {
        let mut columns = vec![];
        for (name, value) in keywords.into_iter().flatten() {
            let name = name.to_string();
            if !Rules::is_column(&name) || value.is_none() {
                continue;
            }
            let texts = match is_batch && !value.is_instance_of::<PyString>() {
                true => map_each(value.py(), value.try_iter()?, |_, item| text_of(&item?))?,
                false => vec![text_of(&value)?; count],
            };
            if texts.len() != count {
                return Err(PyValueError::new_err(format!(
                    "there are {count} puzzles, but {name} has {} items",
                    texts.len()
                )));
            }
            columns.push((name, texts));
        }
        Ok(Self(columns))
    }

    pub fn row(&self, at: usize) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(move |(name, texts)| (&**name, &*texts[at]))
    }
}

/// Gives the boards the rules among these keywords. A board that is `left_out` stays as it is.
pub fn give(
    boards: &mut [Board],
    is_batch: bool,
    keywords: Option<&Keywords<'_>>,
    left_out: &[bool],
) -> PyResult<()> {
    let Some(py) = keywords.map(Bound::py) else { return Ok(()) };
    let columns = RuleColumns::new(keywords, boards.len(), is_batch)?;
    let ruled = boards
        .iter_mut()
        .enumerate()
        .filter(|(at, _)| !columns.0.is_empty() && left_out.get(*at) != Some(&true));
    let give_one = |_, (at, board): (usize, &mut Board)| {
        let rules = Rules::of_columns(board.size(), columns.row(at));
        let ruled = rules.and_then(|rules| board.with_rules(rules)).map_err(exception);
        ruled
            .map(|ruled| *board = ruled)
            .map_err(|error| blame(py, format_args!("record {at}"), error))
    };
    map_each(py, ruled, give_one).map(drop)
}

/// A value as a table would hold it. pandas has NaN for a missing one.
fn text_of(value: &Bound<'_, PyAny>) -> PyResult<String> {
    let py = value.py();
    if value.is_none() || value.is_instance_of::<PyFloat>() && value.ne(value)? {
        return Ok(String::new());
    }
    value.extract().or_else(|_| {
        let as_list = py.import("operator")?.call_method1("methodcaller", ("tolist",))?;
        let options = [("default", as_list)].into_py_dict(py)?;
        let json = py.import("json")?.call_method("dumps", (value,), Some(&options));
        json.map_err(|_| PyTypeError::new_err("rules must be text, lists or arrays"))?.extract()
    })
}

/// The cages or the regions of boards of one variant, as a batch. It is `None` if they have neither.
pub fn to_array<'a, 'py>(
    py: Python<'py>,
    size: Size,
    variant: Option<Variant>,
    all: impl Iterator<Item = &'a Rules>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let (side, cells) = (size.side(), all.flat_map(|rules| rules.by_cell().iter().copied()));
    let (bytes, last): (Vec<u8>, &[usize]) = match variant {
        Some(Variant::Killer) => (cells.flatten().collect(), &[2]),
        Some(Variant::Jigsaw) => (cells.map(|[number, _]| number - 1).collect(), &[]),
        _ => return Ok(None),
    };
    let shape =
        [&[bytes.len() / size.cells() / last.iter().product::<usize>(), side, side], last].concat();
    Ok(Some(PyArray1::from_vec(py, bytes).reshape(shape)?.into_any()))
}
