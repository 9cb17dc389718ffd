//! Reading a folder of parts, or one of its splits, as one input. A bad part is an error.

use std::path::{Path, PathBuf};

use super::file::CHECKSUMS;
use super::{Folder, Found, MANIFEST, PartFile, Parts, card, is_part};
use crate::base::error::{Error, ReadError, Result};
use crate::board::solves;
use crate::files::read::{Options, Origin, ParseError, Reader, Record, Records, Source};
use crate::tasks::hrm::{HrmFolder, IDENTIFIERS};

impl Reader {
    /// Reads a file, a folder of [`Parts`] or in [HRM's format](crate::Format::Hrm), or
    /// one of its splits.
    ///
    /// In a folder, a record's line is its number among all, from 1. A part that is missing, short,
    /// changed, swapped or foreign is an error. So is iterating over a folder of several splits; open
    /// each of its [`split_paths`](crate::Parts::split_paths).
    ///
    /// # Errors
    ///
    /// If it cannot be opened.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let path = path.as_ref();
        if let Some(reader) = Self::open_file(path)? {
            return Ok(reader);
        }
        let mut reader = Self::open_folder(path)?;
        reader.origin.owned = paths_of_dataset(path, &reader.origin);
        Ok(reader)
    }

    fn open_folder(path: &Path) -> Result<Self, ReadError> {
        let name = path.display().to_string();
        if let Some(hrm) = HrmFolder::find(path) {
            return hrm.into_reader(&name);
        }
        let mut source = PartSource::new(path).map_err(|error| error.in_file(&name))?;
        let files = source.folder.files.iter().map(|file| file.path.clone()).collect();
        let origin = Origin { splits: source.folder.splits(), files, ..Origin::default() };
        let start = move |options: &Options| -> Box<dyn Source> {
            source.options = options.clone();
            Box::new(source)
        };
        Ok(Self::of_folder(&name, origin, Box::new(start)))
    }

    /// A reader for each of its splits, with its options. With fewer than two, that is itself.
    pub(crate) fn into_splits(self) -> Vec<Result<Self, ReadError>> {
        let open = |(_, path): &(_, PathBuf)| {
            let mut split = Self::open(path)?;
            split.options = self.options.clone();
            Ok(split)
        };
        match self.origin.splits.len() {
            0 | 1 => vec![Ok(self)],
            _ => self.origin.splits.iter().map(open).collect(),
        }
    }
}

/// See [`Origin::owned`].
fn paths_of_dataset(folder: &Path, origin: &Origin) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(folder.canonicalize());
    let is_split = origin.splits.iter().any(|(_, split)| split == folder);
    if let Some(top) = paths.first().filter(|_| is_split).and_then(|split| split.parent()) {
        let beside = [MANIFEST, card::NAME, CHECKSUMS, IDENTIFIERS].map(|name| top.join(name));
        paths.extend(Parts::split_paths(top).into_iter().chain(beside));
    }
    paths
}

struct PartSource {
    folder: Folder,
    options: Options,
    unread: std::vec::IntoIter<PartFile>,
    current: Option<OpenPart>,
    count: u128,
    taken: u64,
}

struct OpenPart {
    part: PartFile,
    reader: Reader,
    found: Found,
    has_checksum: bool,
}

impl PartSource {
    /// Makes at once the checks that need no reading.
    fn new(folder: &Path) -> Result<Self, ParseError> {
        let folder = Folder::open(folder).map_err(|error| {
            ParseError::of_file("is a directory, but no folder of parts").and(error)
        })?;
        let files = folder.files.clone();
        if let Some(missing) = files.iter().find(|file| !file.path.exists()) {
            return Err(bad_part(&missing.path, "missing"));
        }
        if let Some(stray) =
            folder.strays()?.iter().find(|path| path.file_name().is_some_and(is_part))
        {
            return Err(bad_part(stray, "not a part of this run"));
        }
        let count = files.iter().map(|file| file.count()).sum();
        let options = Options::default();
        Ok(Self { folder, options, unread: files.into_iter(), current: None, count, taken: 0 })
    }

    fn open(&self, part: &PartFile) -> Result<Reader, ParseError> {
        if let Some(reason) = part.damage(&self.folder.encoder)? {
            return Err(bad_part(&part.path, &reason));
        }
        let layout = self.folder.encoder.layout();
        let size = self.options.agree_with(layout.size)?;
        let mut reader = part.open(layout)?;
        reader.options.largest_block = self.options.largest_block;
        if self.options.required().next().is_some() {
            let options = self.options.with_size(size, layout.symbols);
            reader.options =
                Options { holds_answers: false, keeps_going: false, knows_box: true, ..options };
        }
        reader.options.on_other_column = self.options.on_other_column.clone();
        Ok(reader)
    }
}

impl Source for PartSource {
    fn read(&mut self, records: &mut Records, wanted: usize) -> Result<bool, ParseError> {
        let Some(OpenPart { part, reader, found, has_checksum }) = &mut self.current else {
            let Some(part) = self.unread.next() else { return Ok(false) };
            let reader = self.open(&part)?;
            self.current = Some(OpenPart {
                has_checksum: part.has_checksum(),
                part,
                reader,
                found: Found::default(),
            });
            return Ok(true);
        };
        if let Some(batch) = reader.next_batch(wanted).transpose()? {
            let (first_line, first_position) = (self.taken + 1, part.positions.start + found.count);
            let family_size =
                self.folder.parts.as_ref().and_then(|parts| parts.run().recipe().family);
            let family = |at| {
                u32::try_from((first_position + u128::from(at)) / u128::from(family_size?)).ok()
            };
            let size = self.folder.encoder.layout().size;
            let is_wrong =
                |it: Record<&[u8]>| it.solution.is_some_and(|grid| !solves(size, grid, it.puzzle));
            if !*has_checksum && self.folder.parts.is_some() && batch.iter().any(is_wrong) {
                return Err(bad_part(&part.path, "a solution is not that of its puzzle"));
            }
            found.add(&batch);
            self.taken += batch.len() as u64;
            records.append_renumbered(batch, |at| (first_line + at, family(at)));
            return Ok(true);
        }
        // A checksum has vouched for the records, and making one again can take minutes.
        let reason = match *has_checksum {
            true => part.wrong_count(found),
            false => self.folder.mismatch(part, found)?,
        };
        if let Some(reason) = reason {
            return Err(bad_part(&part.path, &reason));
        }
        self.current = None;
        Ok(true)
    }

    fn expected(&self) -> Option<u64> {
        self.count.try_into().ok()
    }

    fn has_columns(&self) -> bool {
        self.folder.encoder.layout().format.is_table()
    }
}

fn bad_part(path: &Path, reason: &str) -> ParseError {
    let error = ParseError::of_file(format!("bad part ({reason})"));
    error.in_file(&path.display().to_string()).into()
}

impl From<Error> for ParseError {
    fn from(error: Error) -> Self {
        match error {
            Error::Read(error) => error.into(),
            error => Self::of_file(error),
        }
    }
}
