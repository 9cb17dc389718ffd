//! One run in many files, which any number of processes can fill.
//!
//! A part appears only when it is complete and flushed, so the folder is the only state.

mod damage;
mod manifest;
mod receipt;

use std::ffi::OsStr;
use std::fs;
use std::io::ErrorKind;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result, context};
use crate::format::{Encoder, Layout};
use crate::output::{IfBusy, Output, Undo, cannot_write, check_room, is_busy, is_temporary};
use crate::pipeline::{Meter, Workers};
use crate::run::Run;
use crate::write::{Tally, Writer};
use manifest::Manifest;
use receipt::Summed;

/// A folder that holds one [`Run`] as numbered files, and a manifest that describes it.
///
/// Each part is a valid file by itself, and their records in order are those of the run. Any
/// number of processes can fill one folder, and writing again makes only what is missing.
///
/// ```
/// use sudoku_gen::{Format, Grids, Parts, Run, Workers};
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path().join("set");
///
/// let (run, workers) = (Run::grids(&Grids::new(1), 0..1_000)?, Workers::default());
/// Parts::create(&folder, &run, Format::Npy, 4)?.write_part(2, &workers)?;
///
/// let parts = Parts::open(&folder)?; // later, or elsewhere
/// assert_eq!(parts.write(&workers)?.records, 750);
/// assert!(parts.path(4).ends_with("part-00004.npy") && parts.is_written(4)?);
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Parts {
    folder: PathBuf,
    manifest: Manifest,
    /// This process wrote the manifest.
    is_new: bool,
}

impl Parts {
    /// Starts a folder for `count` parts, or joins one that holds this same run.
    ///
    /// # Errors
    ///
    /// If the folder holds anything else, or as for [`Run::part`].
    pub fn create(
        folder: impl AsRef<Path>,
        run: &Run,
        layout: impl Into<Layout>,
        count: u32,
    ) -> Result<Self> {
        let wanted = Manifest::new(run, &layout.into(), count)?;
        let parts = Self::start(folder.as_ref(), &wanted)?;
        parts.manifest.check(&wanted, &parts.folder).map(|()| parts)
    }

    /// Like [`Parts::create`], but a folder that has been started keeps its own seed. So
    /// processes that each draw a fresh seed agree on one.
    pub fn create_with_any_seed(
        folder: impl AsRef<Path>,
        run: &Run,
        layout: impl Into<Layout>,
        count: u32,
    ) -> Result<Self> {
        let mut wanted = Manifest::new(run, &layout.into(), count)?;
        let parts = Self::start(folder.as_ref(), &wanted)?;
        wanted.run = run.with_seed(parts.run().seed())?;
        parts.manifest.check(&wanted, &parts.folder).map(|()| parts)
    }

    /// Opens a folder that has been started.
    ///
    /// # Errors
    ///
    /// If it has no manifest, or one that cannot be used.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref().to_owned();
        match Manifest::read(&folder)? {
            Some(manifest) => Ok(Self { folder, manifest, is_new: false }),
            None => Err(Error::Invalid(format!("{} has no manifest.json", folder.display()))),
        }
    }

    /// The run that the folder holds.
    pub fn run(&self) -> &Run {
        &self.manifest.run
    }

    /// The number of parts.
    pub fn count(&self) -> u32 {
        self.manifest.parts
    }

    /// Where a part is or will be. Parts are counted from 1.
    pub fn path(&self, part: u32) -> PathBuf {
        self.folder.join(format!("part-{part:05}.{}", self.manifest.layout.format.extension()))
    }

    /// Whether a part is in the folder.
    ///
    /// # Errors
    ///
    /// If the run has no such part, or the file has been damaged.
    pub fn is_written(&self, part: u32) -> Result<bool> {
        self.has(part, &self.encoder()?)
    }

    /// Writes every missing part. Those that another process is writing are left to it, and
    /// waited for at the end.
    ///
    /// # Errors
    ///
    /// As for [`Parts::is_written`] and [`Run::save`]. Finished parts stay. If there is none, a
    /// folder that was just started is left without its manifest, free for another run.
    pub fn write(&self, workers: &Workers) -> Result<Tally> {
        self.write_or_withdraw(1..=self.count(), IfBusy::Wait, workers)
    }

    /// Writes one part, unless it is there.
    ///
    /// # Errors
    ///
    /// As for [`Parts::write`], or if another process is writing it.
    pub fn write_part(&self, part: u32, workers: &Workers) -> Result<Tally> {
        self.write_or_withdraw(part..=part, IfBusy::Fail, workers)
    }

    /// The records of one part.
    pub(crate) fn part(&self, part: u32) -> Result<Run> {
        self.run().part(part, self.count())
    }

    /// What is wrong with a part's length or its checksum.
    pub(crate) fn damage(&self, part: u32) -> Result<Option<String>> {
        let (path, count, encoder) = (self.path(part), self.part(part)?.count(), self.encoder()?);
        let examine = || match damage::wrong_length(&path, count, &encoder)? {
            None if damage::has_wrong_checksum(&path)? => {
                Ok(Some("its checksum is not the one it was written with".into()))
            }
            reason => Ok(reason),
        };
        examine()
            .map_err(|error| context(format_args!("cannot read {}", path.display()), error).into())
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.manifest.layout
    }

    /// The files that are named like parts, but are none of this run's.
    pub(crate) fn strays(&self) -> Result<Vec<PathBuf>> {
        let ours: Vec<_> = (1..=self.count()).map(|part| self.path(part)).collect();
        let mut found = list_parts(&self.folder)?;
        found.retain(|path| ours.binary_search(path).is_err());
        Ok(found)
    }

    /// Gives the folder this manifest, unless it has one.
    fn start(folder: &Path, manifest: &Manifest) -> Result<Self> {
        let name = folder.display();
        // One look, since another process may create the folder between two.
        let is_folder = fs::metadata(folder).ok().map(|found| found.is_dir());
        if is_folder == Some(false) {
            return Err(Error::Impossible(format!(
                "cannot write {name}: a run in parts needs a folder, and this is a file"
            )));
        }
        // Parts are listed first, because a manifest is always there before its parts are.
        let has_parts = is_folder.is_some() && !list_parts(folder)?.is_empty();
        let mut is_new = false;
        if Manifest::read(folder)?.is_none() {
            if has_parts {
                return Err(Error::Impossible(format!(
                    "{name} has parts but no manifest.json; use a new folder"
                )));
            }
            fs::create_dir_all(folder)
                .map_err(|error| context(format_args!("cannot create the folder {name}"), error))?;
            is_new = manifest.publish(folder)?;
        }
        Ok(Self { is_new, ..Self::open(folder)? })
    }

    fn encoder(&self) -> Result<Encoder> {
        self.run().encoder(&self.manifest.layout)
    }

    fn has(&self, part: u32, encoder: &Encoder) -> Result<bool> {
        let (path, count) = (self.path(part), self.part(part)?.count());
        match damage::wrong_length(&path, count, encoder) {
            Ok(None) => Ok(true),
            Ok(Some(reason)) => Err(Error::Invalid(format!(
                "{} has been damaged ({reason}); remove it and run again",
                path.display()
            ))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            Err(error) => {
                Err(context(format_args!("cannot read {}", path.display()), error).into())
            }
        }
    }

    /// A manifest with no part must not block a corrected request. So if this fails, it goes:
    /// where we made it, and where the run can never be finished.
    fn write_or_withdraw(
        &self,
        wanted: RangeInclusive<u32>,
        if_busy: IfBusy,
        workers: &Workers,
    ) -> Result<Tally> {
        let (folder, is_new) = (std::path::absolute(&self.folder)?, self.is_new);
        let ((), undo) = Undo::start(|| {
            Ok(((), move || {
                if is_new {
                    withdraw(&folder)
                }
            }))
        })?;
        let outcome = self.write_missing(wanted, if_busy, workers);
        match &outcome {
            Ok(_) => undo.finish(|| Ok(()))?,
            Err(Error::GaveUp(_)) => withdraw(&self.folder),
            Err(_) => {}
        }
        outcome
    }

    fn write_missing(
        &self,
        wanted: RangeInclusive<u32>,
        if_busy: IfBusy,
        workers: &Workers,
    ) -> Result<Tally> {
        let (encoder, mut missing) = (self.encoder()?, vec![]);
        for part in wanted {
            if !self.has(part, &encoder)? {
                missing.push((part, self.part(part)?.count()));
            }
        }
        let sizes = missing.iter().map(|&(_, count)| encoder.file_size(count).0);
        check_room(&self.folder, sizes.clone().sum(), sizes.max().unwrap_or(0))
            .map_err(|error| cannot_write(self.folder.display(), error))?;

        let meter = workers.meter(Some(missing.iter().map(|&(_, count)| count).sum()));
        let mut tally = Tally::default();
        let mut write = |part, if_busy| {
            let written = self.write_one(part, if_busy, &encoder, workers, &meter)?;
            tally.records += written.records;
            tally.bytes += written.bytes;
            Ok(())
        };
        let mut busy = vec![];
        for (part, _) in missing {
            match write(part, IfBusy::Fail) {
                Err(Error::Io(error)) if is_busy(&error) && if_busy == IfBusy::Wait => {
                    busy.push(part)
                }
                outcome => outcome?,
            }
        }
        // The processes that have these may yet die, so success is certain only after them.
        busy.into_iter().try_for_each(|part| write(part, IfBusy::Wait))?;
        Ok(tally)
    }

    fn write_one(
        &self,
        part: u32,
        if_busy: IfBusy,
        encoder: &Encoder,
        workers: &Workers,
        meter: &Meter,
    ) -> Result<Tally> {
        let (path, run) = (self.path(part), self.part(part)?);
        let mut output = Output::open(&path, if_busy)?.sync(true);
        // Another process may have finished it since the folder was looked at.
        if path.exists() {
            return Ok(Tally::default());
        }
        output.reserve(encoder.file_size(run.count()))?;
        let mut summed = Summed::new(&mut output);
        let tally = Writer::new(&mut summed, encoder.layout(), workers)
            .write_metered(&run, encoder, meter)?;

        // A process that failed may have withdrawn the manifest before this part was begun.
        if Manifest::read(&self.folder)?.is_none() {
            self.manifest.publish(&self.folder)?;
        }
        Self::open(&self.folder)?.manifest.check(&self.manifest, &self.folder)?;
        summed.receipt().write(&path)?;
        output.commit().map(|()| tally)
    }
}

/// Removes the manifest of a folder that has no part, and in which none is being written.
fn withdraw(folder: &Path) {
    Manifest::withdraw(folder, |manifest| {
        let is_in_use = |path: &PathBuf| {
            path != manifest && path.file_name().is_some_and(|it| is_part(it) || is_temporary(it))
        };
        list(folder).is_ok_and(|paths| !paths.iter().any(is_in_use))
    });
}

/// The files of a folder that are named like parts, in order.
fn list_parts(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = list(folder)?;
    paths.retain(|path| path.file_name().is_some_and(is_part));
    paths.sort_unstable();
    Ok(paths)
}

fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    Ok(paths.map_err(|error| context(format_args!("cannot list {}", folder.display()), error))?)
}

fn is_part(name: &OsStr) -> bool {
    matches!(name.as_encoded_bytes().strip_prefix(b"part-"), Some([b'0'..=b'9', ..]))
}
