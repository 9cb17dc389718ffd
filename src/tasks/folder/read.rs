//! Reading a folder of parts, or one of its splits, as one input. A bad part is an error.

use std::path::{Path, PathBuf};

use super::file::{PartFile, ReadSoFar};
use super::hrm::IDENTIFIERS;
use super::listing::{Folder, Listing};
use super::names::{CARD, CHECKSUMS, MANIFEST, is_part};
use crate::base::error::{ReadError, Result};
use crate::board::BoardRef;
use crate::files::kept::Keeping;
use crate::files::read::{Options, Origin, Reader, Record, Records, Source};

impl Reader {
    /// Reads a file, a folder of [`Parts`](crate::Parts) or [`Splits`](crate::Splits), [HRM's
    /// folder](crate::Format::Hrm), or one split of a folder.
    ///
    /// In a folder, a record's line is its number among all records, from 1. A part that is missing, short,
    /// changed, swapped or foreign is an error. So is iterating over a folder of several splits; take each of its
    /// [splits](Reader::splits) instead.
    ///
    /// # Errors
    ///
    /// If the path cannot be opened.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let path = path.as_ref();
        if let Some(reader) = Self::open_file(path)? {
            return Ok(reader);
        }
        let mut reader = Self::open_folder(path)?;
        reader.path = Some(path.into());
        Ok(reader)
    }

    /// Two readers of this input, each with its options. A pipe is copied to a temporary file first.
    #[doc(hidden)]
    pub fn twice(mut self) -> Result<[Self; 2], ReadError> {
        let copy = self.path.is_none().then(|| self.copy_of_stream()).transpose();
        let copy = copy.map_err(|error| error.in_file(self.name()))?;
        let path = copy.as_ref().map(|copy| copy.path()).or(self.path.as_deref());
        let open =
            || Self::open(path.expect("there is a copy or a path")).map(|it| self.lend_to(it));
        Ok([open()?, open()?])
    }

    fn open_folder(path: &Path) -> Result<Self, ReadError> {
        let name = path.display().to_string();
        let not_ours = |error| {
            ReadError::of_file("is a directory, but no folder of parts").and(error).in_file(&name)
        };
        let folder = Folder::open(path).map_err(not_ours)?;
        let splits = folder.splits();
        let origin = Origin { owned: paths_of_dataset(path, &splits), splits, ..Origin::default() };
        let listing = match folder {
            Folder::Hrm(hrm) => return hrm.into_reader(&name, origin),
            Folder::Listed(listing) => listing,
        };
        check_all_parts_are_there(&listing).map_err(|error| error.in_file(&name))?;
        let files = listing.files.iter().map(|file| file.path.clone()).collect();
        let start = move |options: &Options| -> Box<dyn Source> {
            let (options, count) = (options.clone(), listing.count().try_into().ok());
            Box::new(PartSource { listing, options, opened: 0, current: None, taken: 0, count })
        };
        Ok(Self::of_folder(&name, Origin { files, ..origin }, Box::new(start)))
    }

    /// A reader for each split of a folder, with the options of this one. Any other input gives itself.
    pub fn splits(self) -> Vec<Result<Self, ReadError>> {
        let open = |(_, path): &(_, PathBuf)| {
            let mut split = Self::open(path)?;
            split.options = self.options.clone();
            Ok(split)
        };
        match self.origin.splits.iter().all(|(_, path)| path == Path::new(self.name())) {
            true => vec![Ok(self)],
            false => self.origin.splits.iter().map(open).collect(),
        }
    }

    pub(crate) fn splits_of_all(
        inputs: impl IntoIterator<Item = Result<Self, ReadError>>,
    ) -> impl Iterator<Item = Result<Self, ReadError>> {
        inputs
            .into_iter()
            .flat_map(|input| input.map_or_else(|error| vec![Err(error)], Self::splits))
    }
}

/// See [`Origin::owned`].
fn paths_of_dataset(folder: &Path, splits: &[(String, PathBuf)]) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(folder.canonicalize());
    let is_split = splits.iter().any(|(_, split)| split == folder);
    if let Some(top) = paths.first().filter(|_| is_split).and_then(|split| split.parent()) {
        let beside = [MANIFEST, CARD, CHECKSUMS, IDENTIFIERS].map(|name| top.join(name));
        let siblings = Folder::open(top).map(|dataset| dataset.splits()).unwrap_or_default();
        paths.extend(siblings.into_iter().map(|(_, split)| split).chain(beside));
    }
    paths
}

fn check_all_parts_are_there(listing: &Listing) -> Result<(), ReadError> {
    if let Some(missing) = listing.files.iter().find(|file| !file.path.exists()) {
        return Err(bad_part(&missing.path, "missing"));
    }
    let stray = listing.strays()?.into_iter().find(|path| is_part(path));
    stray.map_or(Ok(()), |stray| Err(bad_part(&stray, "not a part of this run")))
}

struct PartSource {
    listing: Box<Listing>,
    options: Options,
    /// How many parts have been opened.
    opened: usize,
    current: Option<OpenPart>,
    /// How many records have been taken.
    taken: u64,
    count: Option<u64>,
}

struct OpenPart {
    reader: Reader,
    read: ReadSoFar,
    has_checksum: bool,
}

impl PartSource {
    fn open(&self, part: &PartFile) -> Result<Reader, ReadError> {
        if let Some(reason) = part.damage(&self.listing.encoder)? {
            return Err(bad_part(&part.path, &reason));
        }
        let layout = self.listing.encoder.layout();
        let size = self.options.agree_with(layout.size)?;
        let mut reader = part.open(layout)?;
        reader.options.largest_block = self.options.largest_block;
        if self.options.required().next().is_some() {
            let options = self.options.with_size(size, layout.symbols);
            reader.options = Options { keeps_going: false, knows_box: true, ..options };
        }
        reader.options.workers = self.options.workers.clone();
        reader.options.other_columns = self.options.other_columns.clone();
        // Without a header, the columns would get numbers in place of the names that the manifest has.
        reader.options.keeps =
            if layout.no_header { Keeping::Nothing } else { self.options.keeps.clone() };
        Ok(reader)
    }
}

impl Source for PartSource {
    fn read(&mut self, records: &mut Records, wanted: usize) -> Result<bool, ReadError> {
        let Some(OpenPart { reader, read, has_checksum }) = &mut self.current else {
            let Some(part) = self.listing.files.get(self.opened) else { return Ok(false) };
            let (reader, has_checksum) = (self.open(part)?, part.has_checksum());
            self.current = Some(OpenPart { reader, read: ReadSoFar::default(), has_checksum });
            self.opened += 1;
            return Ok(true);
        };
        let Listing { files, run, .. } = &*self.listing;
        let part = &files[self.opened - 1];
        if let Some(mut batch) = reader.next_batch(wanted).transpose()? {
            let is_wrong = |it: Record<BoardRef<'_>>| {
                it.solution.is_some_and(|grid| !it.puzzle.is_solved_by(grid.cells))
            };
            if !*has_checksum && run.is_some() && batch.iter().any(is_wrong) {
                return Err(bad_part(&part.path, "a solution is not that of its puzzle"));
            }
            let family_size = run.as_ref().and_then(|run| run.recipe().family).map(u128::from);
            for ((line, family), position) in
                batch.labels().zip(part.positions.start + read.count..)
            {
                self.taken += 1;
                *line = self.taken;
                *family =
                    family_size.and_then(|size| u32::try_from(position / size).ok()).or(*family);
            }
            read.add(&batch);
            records.append(batch);
            return Ok(true);
        }
        // A checksum has vouched for the records, and making one again can take minutes.
        let reason = if *has_checksum {
            part.wrong_count(read)
        } else {
            self.listing.mismatch(part, read)?
        };
        if let Some(reason) = reason {
            return Err(bad_part(&part.path, &reason));
        }
        self.current = None;
        Ok(true)
    }

    fn expected(&self) -> Option<u64> {
        self.count
    }
}

fn bad_part(path: &Path, reason: &str) -> ReadError {
    let error = ReadError::of_file(format!("bad part ({reason})"));
    error.in_file(&path.display().to_string())
}
