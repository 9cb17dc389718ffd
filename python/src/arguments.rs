//! Options as Python gives them. Each error names its argument.

use std::ops::{Bound as End, RangeInclusive};
use std::str::FromStr;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyDict, PyList, PyRange, PyRangeMethods, PyString, PyTuple};
use sudoku_gen::options::{Symbols, Think};
use sudoku_gen::results::Se;
use sudoku_gen::{Error, Reader, Size, Variant};

/// An argument that may be left out, or be `None`.
pub type Argument<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// The keywords that a function does not name itself.
pub type Keywords<'py> = Bound<'py, PyDict>;

pub fn wrong_type(value: &Bound<'_, PyAny>, name: &str, wanted: &str) -> PyErr {
    let found = value.get_type().name().map(|name| name.to_string()).unwrap_or_default();
    PyTypeError::new_err(format!("{name} must be {wanted}, not {found}"))
}

pub fn wrong_value(name: &str) -> impl Fn(Error) -> PyErr {
    move |error| PyValueError::new_err(format!("{name}: {error}"))
}

pub fn whole<T: TryFrom<u128>>(
    value: &Bound<'_, PyAny>,
    name: &str,
    range: RangeInclusive<u128>,
) -> PyResult<T> {
    let number = value.extract::<u128>();
    let is_no_number =
        number.as_ref().is_err_and(|error| error.is_instance_of::<PyTypeError>(value.py()));
    if is_no_number || value.is_instance_of::<PyBool>() {
        return Err(wrong_type(value, name, "a whole number"));
    }
    number
        .ok()
        .filter(|number| range.contains(number))
        .and_then(|number| number.try_into().ok())
        .ok_or_else(|| {
            let (least, most) = range.into_inner();
            PyValueError::new_err(format!("{name} must be from {least} to {most}, not {value}"))
        })
}

pub fn whole_or<T: TryFrom<u128>>(
    value: Argument<'_, '_>,
    name: &str,
    range: RangeInclusive<u128>,
    usual: T,
) -> PyResult<T> {
    value.map_or(Ok(usual), |value| whole(value, name, range))
}

pub const LONGEST_SIDE: usize = 25;

pub const FROM_ONE: RangeInclusive<u128> = 1..=u64::MAX as u128;

/// A fresh seed has 53 bits, so that no reader of JSON rounds it.
pub fn seed_or_fresh(py: Python<'_>, seed: Argument<'_, '_>) -> PyResult<u64> {
    static RANDBITS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    match seed {
        Some(seed) => whole(seed, "seed", 0..=u64::MAX.into()),
        None => RANDBITS.import(py, "secrets", "randbits")?.call1((53,))?.extract(),
    }
}

/// What the keywords `size`, `box` and `variant` say.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub size: Option<Size>,
    /// True if the box was given. Otherwise the usual box is only assumed.
    pub has_box: bool,
    pub variant: Option<Variant>,
}

impl Shape {
    pub fn new(side: Argument<'_, '_>, boxed: Argument<'_, '_>) -> PyResult<Self> {
        Ok(Self { size: size(side, boxed)?, has_box: boxed.is_some(), variant: None })
    }

    /// Takes the keyword `variant` for files, if that is a name.
    pub fn with_variant(self, keywords: Option<&Keywords<'_>>) -> PyResult<Self> {
        let value = keywords.map(|all| all.get_item("variant")).transpose()?.flatten();
        let name = value.and_then(|value| value.extract::<String>().ok());
        Ok(Self { variant: name.map(|name| named(&name, "variant")).transpose()?, ..self })
    }

    pub fn tell(self, reader: Reader) -> Reader {
        let reader = self.variant.into_iter().fold(reader, Reader::variant);
        self.size
            .into_iter()
            .fold(reader, if self.has_box { Reader::size_and_box } else { Reader::size })
    }
}

/// The size that `size` and `box` give, if either does.
pub fn size(size: Argument<'_, '_>, boxed: Argument<'_, '_>) -> PyResult<Option<Size>> {
    let of_side = |side: &Bound<'_, PyAny>| match side.extract::<&str>() {
        Ok(text) => named(text, "size"),
        Err(_) => {
            Size::new(whole(side, "size", 4..=LONGEST_SIDE as u128)?).map_err(wrong_value("size"))
        }
    };
    match (size.map(of_side).transpose()?, boxed.map(of_box).transpose()?) {
        (Some(size), Some(boxed)) => size.with_box(boxed).map(Some).map_err(wrong_value("box")),
        (size, boxed) => Ok(size.or(boxed)),
    }
}

/// Parses a box from `"2x6"` or `(2, 6)`.
pub fn of_box(value: &Bound<'_, PyAny>) -> PyResult<Size> {
    let size = match (value.extract::<&str>(), value.extract::<[usize; 2]>()) {
        (Ok(text), _) => Size::parse_box(text),
        (_, Ok([rows, columns])) => Size::of_box(rows, columns),
        _ => return Err(wrong_type(value, "box", r#"such as "2x6" or (2, 6)"#)),
    };
    size.map_err(wrong_value("box"))
}

pub fn symbols(text: Option<&str>) -> PyResult<Option<Symbols>> {
    text.map(|text| named(text, "symbols")).transpose()
}

/// A digit up to `side`, or `"any"`.
pub fn first_digit(value: Argument<'_, '_>, side: usize) -> PyResult<Option<u8>> {
    let digit = value.filter(|digit| digit.extract::<&str>().ok() != Some("any"));
    digit.map(|digit| whole(digit, "first_digit", 1..=side as u128)).transpose()
}

pub fn named<T: FromStr<Err = Error>>(text: &str, name: &str) -> PyResult<T> {
    text.parse().map_err(wrong_value(name))
}

/// Names in a list, or in a string with commas between.
pub fn names<T: FromStr<Err = Error>>(value: Argument<'_, '_>, name: &str) -> PyResult<Vec<T>> {
    let Some(value) = value else { return Ok(vec![]) };
    let texts = match value.cast::<PyString>() {
        Ok(text) => text.to_str()?.split(',').map(String::from).collect(),
        Err(_) => value
            .extract::<Vec<String>>()
            .map_err(|_| wrong_type(value, name, "a name or a list of names"))?,
    };
    texts.iter().map(|text| named(text, name)).collect()
}

/// Numbers of clues on a board of up to this side.
pub fn clues(value: &Bound<'_, PyAny>, side: usize) -> PyResult<RangeInclusive<usize>> {
    let [least, most] =
        ends(value, "clues")?.map(|end| whole(&end, "clues", 0..=(side * side) as u128));
    Ok(least?..=most?)
}

/// A range of ratings. An end that is `None` is open.
pub fn se(value: &Bound<'_, PyAny>) -> PyResult<RangeInclusive<Se>> {
    let [least, most] = ends(value, "se")?.map(|end| {
        let rating: Option<f64> = end.extract().map_err(|_| wrong_type(&end, "se", "a number"))?;
        // A `float32` of 7.2 is a little less than that, but prints as 7.2.
        let as_printed = |rating| end.to_string().parse().unwrap_or(rating);
        PyResult::Ok(rating.map(as_printed).map_or(End::Unbounded, End::Included))
    });
    Se::within((least?, most?)).map_err(wrong_value("se"))
}

/// The least and the most, both included: from one value, a pair or a `range`.
fn ends<'py>(value: &Bound<'py, PyAny>, name: &str) -> PyResult<[Bound<'py, PyAny>; 2]> {
    let wrong = || wrong_type(value, name, "a number, or a pair (least, most)");
    if let Ok(range) = value.cast::<PyRange>() {
        let is_plain = range.step().is_ok_and(|step| step == 1) && value.is_truthy()?;
        let refusal = || PyValueError::new_err(format!("{name}: {value} is empty or has gaps"));
        return if is_plain {
            Ok([value.get_item(0)?, value.get_item(-1)?])
        } else {
            Err(refusal())
        };
    }
    if value.is_instance_of::<PyTuple>() || value.is_instance_of::<PyList>() {
        return value.extract().map_err(|_| wrong());
    }
    if value.is_instance_of::<PyString>() {
        Err(wrong())
    } else {
        Ok([value.clone(), value.clone()])
    }
}

pub fn think(name: Option<&str>) -> PyResult<Option<Think>> {
    name.map(|name| named(name, "think")).transpose()
}
