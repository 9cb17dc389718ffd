//! Zip archives: the arrays of an `.npz`, or one file of any form.

use std::io::{self, BufReader};

use zip::ZipArchive;

use crate::files::read::error::{Parsed, ReadError};
use crate::files::read::lines::Stream;
use crate::files::read::options::Options;
use crate::files::read::unwrap::{Input, TORCH_FILE, check_expansion, spool};

/// The directory of an archive is held in memory, so it must be short.
const MOST_FILES: usize = 1_000;

pub enum Unzipped {
    File(Input),
    /// Each with its name.
    Arrays(Vec<(String, Stream)>),
}

pub fn open(input: Input, options: &Options) -> Parsed<Unzipped> {
    let (layers, file) = (input.layers, input.into_file()?);
    let size = file.metadata()?.len();
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    let refuse = |what: &str| Err(ReadError::of_file(what));
    if archive.len() > MOST_FILES {
        return refuse(&format!("has more files than the limit of {MOST_FILES}; unpack it first"));
    }
    let (mut files, mut unpacked) = (vec![], 0u64);
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(file.name_raw()).into_owned();
        if !file.is_dir() && !name.starts_with("__MACOSX/") {
            unpacked = unpacked.saturating_add(file.size());
            files.push((index, name));
        }
    }
    check_expansion(size, unpacked)?;
    let mut unpack = |index| spool(&mut archive.by_index(index).map_err(damaged)?).map_err(damaged);
    match &files[..] {
        [(index, name)] if !options.chooses(name.trim_end_matches(".npy")) => {
            Input::inner(layers, false, unpack(*index)?).map(Unzipped::File)
        }
        all if all.iter().all(|(_, name)| name.ends_with(".npy")) => {
            let array = |(index, name): &(usize, String)| {
                Ok((name.trim_end_matches(".npy").into(), Box::new(unpack(*index)?) as Stream))
            };
            all.iter().map(array).collect::<Parsed<_>>().map(Unzipped::Arrays)
        }
        all if all.iter().any(|(_, name)| name.ends_with("/data.pkl")) => {
            refuse(&format!("is {TORCH_FILE}"))
        }
        _ => refuse("is a zip archive of several files, as .xlsx is; unpack it, or save it as CSV"),
    }
}

fn damaged(cause: impl Into<io::Error>) -> ReadError {
    ReadError::of_file(format!("cannot unpack the zip archive: {}", cause.into()))
}
