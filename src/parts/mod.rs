//! One run in many files, which any number of processes can fill.
//!
//! A part appears only when it is complete and flushed, so the folder is the only state.

mod manifest;

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result, context};
use crate::format::{Encoder, Layout};
use crate::output::{IfBusy, Output, cannot_write, check_room, is_busy};
use crate::pipeline::Workers;
use crate::run::Run;
use crate::write::Tally;
use manifest::Manifest;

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
            Some(manifest) => Ok(Self { folder, manifest }),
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
    /// As for [`Parts::is_written`] and [`Run::save`]. Finished parts stay.
    pub fn write(&self, workers: &Workers) -> Result<Tally> {
        self.write_missing(1..=self.count(), IfBusy::Wait, workers)
    }

    /// Writes one part, unless it is there.
    ///
    /// # Errors
    ///
    /// As for [`Parts::write`], or if another process is writing it.
    pub fn write_part(&self, part: u32, workers: &Workers) -> Result<Tally> {
        self.write_missing(part..=part, IfBusy::Fail, workers)
    }

    /// The records of one part.
    pub(crate) fn part(&self, part: u32) -> Result<Run> {
        self.run().part(part, self.count())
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
        if Manifest::read(folder)?.is_none() {
            if has_parts {
                return Err(Error::Impossible(format!(
                    "{name} has parts but no manifest.json; use a new folder"
                )));
            }
            fs::create_dir_all(folder)
                .map_err(|error| context(format_args!("cannot create the folder {name}"), error))?;
            manifest.publish(folder)?;
        }
        Self::open(folder)
    }

    fn encoder(&self) -> Result<Encoder> {
        self.run().encoder(&self.manifest.layout)
    }

    fn has(&self, part: u32, encoder: &Encoder) -> Result<bool> {
        let (path, (size, is_exact)) =
            (self.path(part), encoder.file_size(self.part(part)?.count()));
        match fs::metadata(&path).map(|file| u128::from(file.len())) {
            Ok(found) if found == 0 || found < size || (is_exact && found > size) => {
                Err(Error::Invalid(format!(
                    "{} has been damaged: its {found} bytes are not a whole part; remove it and run again",
                    path.display()
                )))
            }
            found => Ok(found.is_ok()),
        }
    }

    fn write_missing(
        &self,
        wanted: impl Iterator<Item = u32>,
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
            let path = self.path(part);
            let output = Output::open(&path, if_busy)?.sync(true);
            // Another process may have finished it since the folder was looked at.
            if !path.exists() {
                let written = self.part(part)?.save_metered(output, &encoder, workers, &meter)?;
                tally.records += written.records;
                tally.bytes += written.bytes;
            }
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
}

/// The files of a folder that are named like parts, in order.
fn list_parts(folder: &Path) -> Result<Vec<PathBuf>> {
    let cannot_list = |error| context(format_args!("cannot list {}", folder.display()), error);
    let mut paths = vec![];
    for entry in fs::read_dir(folder).map_err(cannot_list)? {
        let entry = entry.map_err(cannot_list)?;
        if let Some([b'0'..=b'9', ..]) = entry.file_name().as_encoded_bytes().strip_prefix(b"part-")
        {
            paths.push(entry.path());
        }
    }
    paths.sort_unstable();
    Ok(paths)
}
