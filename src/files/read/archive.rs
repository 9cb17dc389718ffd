//! Zip archives: the arrays of an `.npz`, or one file of any form.

use std::io::{self, BufReader};

use zip::ZipArchive;

use super::error::ParseError;
use super::members::Members;
use super::npy::{Array, ArrayHeader};
use super::options::{Options, Role};
use super::pile::Pile;
use super::row::InputRow;
use super::source::RowSource;
use super::unwrap::{Input, check_expansion, spool};

/// The directory of an archive is held in memory, so it must be short.
const MOST_FILES: usize = 1_000;

pub enum Unzipped {
    File(Input),
    Arrays(RowSource),
}

pub fn open(input: Input, options: &Options) -> Result<Unzipped, ParseError> {
    let layers = input.layers;
    let file = input.into_file()?;
    let size = file.metadata()?.len();
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    if archive.len() > MOST_FILES {
        let cause = format!("has more files than the limit of {MOST_FILES}; unpack it first");
        return Err(ParseError::of_file(cause));
    }
    let mut files = vec![];
    let mut unpacked = 0u64;
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(file.name_raw()).into_owned();
        if !file.is_dir() && !name.starts_with("__MACOSX/") {
            unpacked = unpacked.saturating_add(file.size());
            files.push((index, name));
        }
    }
    check_expansion(size, unpacked)?;

    if let [(index, name)] = &files[..]
        && !options.chooses(name.trim_end_matches(".npy"))
    {
        let file = spool(&mut archive.by_index(*index).map_err(damaged)?).map_err(damaged)?;
        return Input::inner(layers, file).map(Unzipped::File);
    }
    if !files.iter().all(|(_, name)| name.ends_with(".npy")) {
        let cause = "is a zip archive of several files, as .xlsx is; unpack it, or save it as CSV";
        return Err(ParseError::of_file(cause));
    }
    let mut members = Members::default();
    for (index, name) in &files {
        let name = name.trim_end_matches(".npy");
        let pile = read_array(name, archive.by_index(*index).map_err(damaged)?, options);
        let pile = pile.map_err(|error| error.and(format_args!("in the array {name:?}")))?;
        members.add(name, pile, false, options)?;
    }
    let mut passed_over = 0;
    let pile = match options.holds_answers {
        true => members.into_answers(false, options)?,
        false => members.into_records(options, &mut passed_over)?,
    };
    let count = Some(pile.count);
    let rows = Box::new((1..).zip(pile.drain()?).map(|(line, row)| Ok(InputRow { line, ..row? })));
    Ok(Unzipped::Arrays(RowSource { rows, count, passed_over, options: options.clone() }))
}

fn damaged(cause: impl Into<io::Error>) -> ParseError {
    ParseError::of_file(format!("cannot unpack the zip archive: {}", cause.into()))
}

/// An array of another shape, such as ratings, has no rows, unless its name says that it should.
fn read_array(
    name: &str,
    mut stream: impl io::Read,
    options: &Options,
) -> Result<Pile, ParseError> {
    let header = ArrayHeader::read(&mut stream)?;
    let is_named = options.role_of(name.as_bytes()).0 != Role::Unnamed
        || (options.holds_answers && options.suggests_answers(name));
    let mut pile = Pile::default();
    if header.has_boards(options) || is_named {
        let mut array = Array::new(header, stream, options)?;
        while let Some(record) = array.next_record()? {
            pile.push(InputRow::of_record(record, options))?;
        }
    } else {
        options.pass_over(name.as_bytes(), None);
    }
    Ok(pile)
}
