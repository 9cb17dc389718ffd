//! Zip archives: the arrays of an `.npz`, or one file of any form.

use std::io::{self, BufReader};

use zip::ZipArchive;

use super::fields::Role;
use super::members::Members;
use super::npy::{Array, Header};
use super::pile::{Drain, Pile};
use super::unwrap::{Input, check_expansion, spool};
use super::{Options, ParseError, Record, Source, source_of};

/// The directory of an archive is held in memory, so it must be short.
const MOST_FILES: usize = 1_000;

pub fn open(input: Input, options: Options) -> Result<Box<dyn Source>, ParseError> {
    let layers = input.layers();
    let file = input.into_file()?;
    let size = file.metadata()?.len();
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    if archive.len() > MOST_FILES {
        return Err(ParseError::of_file(format!(
            "has more files than the limit of {MOST_FILES}; unpack it first"
        )));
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

    if let [(index, _)] = files[..] {
        let file = spool(&mut archive.by_index(index).map_err(damaged)?).map_err(damaged)?;
        return source_of(Input::inner(layers, file)?, options);
    }
    if !files.iter().all(|(_, name)| name.ends_with(".npy")) {
        return Err(ParseError::of_file(
            "is a zip archive of several files, as .xlsx is; unpack it, or save it as CSV",
        ));
    }
    let mut members = Members::default();
    let mut passed_over = 0;
    for (index, name) in &files {
        let name = name.trim_end_matches(".npy");
        let pile = read_array(name, archive.by_index(*index).map_err(damaged)?);
        members.add(
            name,
            pile.map_err(|error| error.and(format_args!("in the array {name:?}")))?,
            false,
        )?;
    }
    let pile = members.finish(&mut passed_over)?;
    Ok(Box::new(Npz { count: pile.count, records: pile.drain()?, taken: 0, passed_over }))
}

fn damaged(cause: impl Into<io::Error>) -> ParseError {
    ParseError::of_file(format!("cannot unpack the zip archive: {}", cause.into()))
}

/// An array of another shape, such as ratings, has no records.
fn read_array(name: &str, mut stream: impl io::Read) -> Result<Pile, ParseError> {
    let header = Header::read(&mut stream)?;
    let mut pile = Pile::default();
    if header.has_boards() || Role::of_name(name.as_bytes()) != Role::Unnamed {
        let mut array = Array::new(header, stream)?;
        while let Some(record) = array.next_record()? {
            pile.push((record, Role::Unnamed))?;
        }
    }
    Ok(pile)
}

struct Npz {
    records: Drain,
    count: u64,
    taken: u64,
    passed_over: u64,
}

impl Source for Npz {
    fn read(&mut self, out: &mut Vec<Record>, _: usize) -> Result<bool, ParseError> {
        let Some((record, _)) = self.records.next().transpose()? else { return Ok(false) };
        self.taken += 1;
        out.push(Record { line: self.taken, ..record });
        Ok(true)
    }

    fn expected(&self) -> Option<u64> {
        Some(self.count)
    }

    fn passed_over(&self) -> u64 {
        self.passed_over
    }
}
