//! `write`.

use std::path::{Path, PathBuf};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sudoku_gen::options::Column;
use sudoku_gen::results::{Note, NoteKind, ReadError};
use sudoku_gen::{Conversion, Error, Format, Grid, Layout, LayoutChoice, Output, Parts, Run};

use super::inputs::records;
use crate::arguments::{self, Argument, Keywords, Shape, named, names, whole, wrong_value};
use crate::calls::{Threads, about_file, exception};
use crate::rules::check_names;
use crate::sequence::Source;

/// Writes boards, or a `Grids` or `Puzzles` with a count. Returns the number of records written.
///
/// An old file is replaced whole or not at all. The extension gives the format and compression,
/// and the keywords are the command's flags. A sequence can also go into a folder: as `parts`, or as
/// `splits` such as `{"train": 900, "test": 100}`, which need no count. A wrong solution is an error,
/// unless `valid` drops the records that `verify` would fault.
///
/// >>> x, y = sg.Puzzles(seed=1)[:100]
/// >>> sg.write("mine.parquet", x, y, columns="question=puzzle,answer=solution,rating")
/// 100
/// >>> sg.write("data", sg.Puzzles(seed=1), splits={"train": 90, "test": 10})
/// 100
#[pyfunction]
#[pyo3(signature = (
    path, boards, solutions = None, *, format = None, columns = None, blank = ".", line_ending = "lf",
    board = "line", no_header = false, prompt = None, think = None, title = None, compression = None, splits = None,
    parts = None, valid = false, sync = false, size = None, r#box = None, symbols = None, threads = None, **rules
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub fn write<'py>(
    path: PathBuf,
    boards: &Bound<'py, PyAny>,
    solutions: Argument<'_, 'py>,
    format: Option<&str>,
    columns: Argument<'_, 'py>,
    blank: &str,
    line_ending: &str,
    board: &str,
    no_header: bool,
    prompt: Option<&str>,
    think: Option<&str>,
    title: Option<&str>,
    compression: Option<&str>,
    splits: Option<&Bound<'py, PyDict>>,
    parts: Argument<'_, 'py>,
    valid: bool,
    sync: bool,
    size: Argument<'_, 'py>,
    r#box: Argument<'_, 'py>,
    symbols: Option<&str>,
    threads: Argument<'_, 'py>,
    rules: Option<&Keywords<'py>>,
) -> PyResult<u64> {
    let py = boards.py();
    let shape = Shape::new(size, r#box)?;
    let usual = splits.map(|_| Format::Parquet);
    let layout =
        layout_for(&path, format, compression, usual)?.symbols(arguments::symbols(symbols)?);
    let layout = spelled(layout, columns, Some(blank), [line_ending, board])?;
    let layout =
        layout.no_header(no_header).prompt(prompt).think(arguments::think(think)?).title(title);
    let parts =
        parts.map(|parts| whole(parts, "parts", 1..=99_999)).transpose()?.or(splits.map(|_| 1));

    let Some(source) = boards.getattr_opt("_source")? else {
        if parts.is_some() {
            return Err(PyValueError::new_err(
                "only a Grids or a Puzzles can be cut into splits or parts",
            ));
        }
        let records = records(boards, solutions, shape, rules)?;
        let written = Threads::new(threads)?.run(py, |workers| {
            let mut output = Output::create(&path)?.sync(sync);
            let mut unsolvable = None;
            let watch = |note: &Note| {
                if note.kind == NoteKind::LeftOut {
                    unsolvable.get_or_insert(note.line - 1);
                }
            };
            let writer = output.writer(layout, workers).watch_notes(watch);
            let mut conversion = Conversion::default();
            conversion.valid = valid;
            let done = conversion.write([Ok(records)], [], writer);
            let done = done.map_err(|error| match error {
                Error::Read(ReadError { line: Some(line), cause, .. }) => {
                    Error::Invalid(format!("record {}: {cause}", line - 1))
                }
                error => error,
            })?;
            match unsolvable {
                Some(at) => {
                    Err(Error::Invalid(format!("record {at}: it has no solution to write")))
                }
                None => output.commit().map(|()| done.written),
            }
        });
        return written.map_err(about_file(py, &path));
    };

    let source = source.cast::<Source>()?.get();
    check_names(rules)?;
    if solutions.is_some() || rules.is_some() {
        return Err(PyValueError::new_err("a sequence has its own solutions and rules"));
    }
    if let Some(size) = shape.size.filter(|&size| size != source.size()) {
        return Err(PyValueError::new_err(format!(
            "the sequence is {}, not {size}",
            source.size()
        )));
    }
    let split = |(name, count): (Bound<'_, PyAny>, Bound<'_, PyAny>)| {
        Ok((name.extract::<String>()?, whole::<u128>(&count, "a split's count", 1..=Grid::COUNT)?))
    };
    let splits = splits.into_iter().flatten().map(split).collect::<PyResult<Vec<_>>>()?;
    let mut positions = source.positions();
    if boards.getattr("count")?.is_none() {
        if splits.is_empty() {
            return Err(PyValueError::new_err("the sequence is endless; give it a count"));
        }
        positions.end = positions.start + splits.iter().map(|(_, count)| count).sum::<u128>();
    }
    let run = Run::new(&source.sequence, positions).and_then(|run| run.splits(splits));
    let run = run.map_err(exception)?;
    let threads = if threads.is_some() { Threads::new(threads)? } else { source.threads };
    let tally = threads.run(py, |workers| match parts {
        Some(parts) => Parts::create(&path, &run, layout, parts)?.write(workers),
        None => run.save(Output::create(&path)?.sync(sync), layout, workers),
    });
    Ok(tally.map_err(about_file(py, &path))?.records)
}

pub fn spelled(
    layout: Layout,
    columns: Argument<'_, '_>,
    blank: Option<&str>,
    [line_ending, board]: [&str; 2],
) -> PyResult<Layout> {
    let layout =
        layout.board(named(board, "board")?).line_ending(named(line_ending, "line_ending")?);
    let blank = blank.map(|blank| blank.parse().unwrap_or_default());
    blank
        .into_iter()
        .try_fold(layout, Layout::blank)
        .map_err(wrong_value("blank"))?
        .only_columns(names::<Column>(columns, "columns")?)
        .map_err(wrong_value("columns"))
}

/// What the keywords leave open, the extension decides.
pub fn layout_for(
    path: &Path,
    format: Option<&str>,
    compression: Option<&str>,
    usual: Option<Format>,
) -> PyResult<Layout> {
    let mut choice = LayoutChoice::default();
    choice.format = format.map(|name| named(name, "format")).transpose()?;
    choice.compression = compression.map(|name| named(name, "compression")).transpose()?;
    choice.usual = usual;
    choice.for_path(path).map_err(exception)
}
