//! `convert`.

use std::path::{Path, PathBuf};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use sudoku_gen::clients::Target;
use sudoku_gen::results::Note;
use sudoku_gen::{Conversion, Format, Output, Splits};

use super::inputs::{self, Given, ReadOptions};
use super::writing::{layout_for, spelled};
use crate::arguments::{
    self, Argument, FROM_ONE, Keywords, LONGEST_SIDE, named, names, seed_or_fresh, whole,
    wrong_type,
};
use crate::calls::{Threads, about_file};
use crate::rules::check_are_shared;
use crate::steps::from_json;

/// How many notes are returned.
const LISTED: usize = 20;

/// Writes boards, files and folders again as `output`: cleaned, sorted, split or augmented.
///
/// The keywords are the flags of `sudoku convert`, and the result is its `--json` summary, with the first
/// `notes`. `splits` has shares in percent, such as `{"train": 90, "test": 10}`. If `output` is an input, the
/// old file is kept as the summary's `backup`. If an input is a folder of several splits, or with
/// `format="hrm"`, `output` is a new folder with the same splits.
///
/// >>> x, _ = sg.Puzzles(seed=1)[:100]
/// >>> done = sg.convert(x, x[:5], ["." * 81], output="clean.csv", valid=True, dedupe="class")
/// >>> done["invalid"], done["duplicates"], done["written"]
/// (1, 5, 100)
#[pyfunction]
#[pyo3(signature = (
    *inputs, output, keep_going = false, valid = false, difficulty = None, se = None, dedupe = None,
    exclude = None, exclude_by = None, sort = None, splits = None, augment = None, clues = None,
    canonical = false, seed = None, memory = None, format = None, columns = None, blank = None,
    line_ending = "lf", board = "line", no_header = false, prompt = None, think = None, title = None,
    compression = None, sync = false, puzzle_column = None, solution_column = None,
    size = None, r#box = None, symbols = None, threads = None, **rules
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub fn convert<'py>(
    inputs: &Bound<'py, PyTuple>,
    output: PathBuf,
    keep_going: bool,
    valid: bool,
    difficulty: Argument<'_, 'py>,
    se: Argument<'_, 'py>,
    dedupe: Option<&str>,
    exclude: Option<Bound<'py, PyAny>>,
    exclude_by: Option<&str>,
    sort: Option<&str>,
    splits: Option<&Bound<'py, PyDict>>,
    augment: Argument<'_, 'py>,
    clues: Argument<'_, 'py>,
    canonical: bool,
    seed: Argument<'_, 'py>,
    memory: Argument<'_, 'py>,
    format: Option<&str>,
    columns: Argument<'_, 'py>,
    blank: Option<&str>,
    line_ending: &str,
    board: &str,
    no_header: bool,
    prompt: Option<&str>,
    think: Option<&str>,
    title: Option<&str>,
    compression: Option<&str>,
    sync: bool,
    puzzle_column: Option<String>,
    solution_column: Option<String>,
    size: Argument<'_, 'py>,
    r#box: Argument<'_, 'py>,
    symbols: Option<&str>,
    threads: Argument<'_, 'py>,
    rules: Option<&Keywords<'py>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = inputs.py();
    let options =
        ReadOptions::new([puzzle_column, solution_column], [size, r#box], symbols, rules)?;
    let inputs = Given::all(inputs, None, options.shape, rules)?;
    let has_splits =
        splits.is_some() || Splits::are_kept(inputs.iter().filter_map(Given::path), &output);
    let layout = layout_for(&output, format, compression, has_splits.then_some(Format::Parquet))?;
    let layout = spelled(layout.symbols(options.symbols), columns, blank, [line_ending, board])?;
    let layout =
        layout.no_header(no_header).prompt(prompt).think(arguments::think(think)?).title(title);
    if inputs.is_empty() {
        return Err(PyValueError::new_err("there is nothing to convert"));
    }
    exclude.iter().try_for_each(|_| check_are_shared(rules))?;
    let excluded = Given::all(exclude, None, options.shape, rules)?;
    let shares = splits.map(shares).transpose()?.unwrap_or_default();
    let mut steps = Conversion::default();
    steps.keep_going = keep_going;
    steps.valid = valid;
    steps.difficulty = names(difficulty, "difficulty")?;
    steps.se = se.map(arguments::se).transpose()?;
    steps.dedupe = dedupe.map(|kind| named(kind, "dedupe")).transpose()?;
    steps.exclude_by = exclude_by.map(|kind| named(kind, "exclude_by")).transpose()?;
    steps.sort = sort.map(|key| named(key, "sort")).transpose()?;
    steps.augment = augment.map(|copies| whole(copies, "augment", FROM_ONE)).transpose()?;
    steps.clues = clues.map(|clues| arguments::clues(clues, LONGEST_SIDE)).transpose()?;
    steps.canonical = canonical;
    steps.seed = seed_or_fresh(py, seed)?;
    steps.memory = inputs::memory(memory)?;

    let mut notes = vec![];
    let mut target = Target::default();
    let done = Threads::new(threads)?.run(py, |workers| {
        let [inputs, excluded] =
            [inputs, excluded].map(|all| all.into_iter().map(|input| input.open(&options)));
        let watch = |note: &Note| notes.extend((notes.len() < LISTED).then(|| note.to_string()));
        if has_splits || layout.format() == Format::Hrm {
            let splits = Splits::new(&output, shares, layout, workers)?;
            return steps.write_splits(inputs, excluded, splits.watch_notes(watch));
        }
        let mut output = Output::create(&output)?.sync(sync);
        target = output.target();
        let done =
            steps.write(inputs, excluded, output.writer(layout, workers).watch_notes(watch))?;
        output.commit().map(|()| done)
    });
    let summary = from_json(py, serde_json::to_string(&done.map_err(about_file(py, &output))?))?;
    summary.set_item("backup", target.backup().map(Path::as_os_str))?;
    summary.set_item("notes", notes).map(|()| summary)
}

fn shares(splits: &Bound<'_, PyDict>) -> PyResult<Vec<(String, f64)>> {
    let share = |(name, share): (Bound<'_, PyAny>, Bound<'_, PyAny>)| {
        Ok((
            name.extract()?,
            share.extract().map_err(|_| wrong_type(&share, "a split's share", "a number"))?,
        ))
    };
    splits.iter().map(share).collect()
}
