//! One run in many files, which any number of processes can fill.
//!
//! A part appears only when it is complete and flushed, so the folder is the only state.

use std::fs;
use std::path::{Path, PathBuf};

use super::manifest::{RunManifest, has_no_manifest};
use super::names::{CARD, list_parts, part_path};
use crate::base::error::{Error, Result, context};
use crate::files::encode::{Encoder, Field, Layout};
use crate::tasks::run::Run;

/// A folder that holds one [`Run`] as numbered files, and a manifest that describes it.
///
/// Each part is a valid file by itself, and their records in order are those of the run. Any
/// number of processes can fill one folder, and writing again makes only what is missing.
///
/// If the run has [splits](Run::splits), each is a subfolder with that many parts, and
/// `README.md` is a dataset card. A part is then one file in each split.
///
/// ```
/// use sudoku_gen::{Format, Grids, Parts, Run, Workers};
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path().join("set");
///
/// let (run, workers) = (Run::new(&Grids::new(1), 0..1_000)?, Workers::default());
/// Parts::create(&folder, &run, Format::Npy, 4)?.write_part(2, &workers)?;
///
/// let parts = Parts::open(&folder)?; // later, or elsewhere
/// assert_eq!(parts.write(&workers)?.records, 750);
/// assert!(parts.path(4).ends_with("part-00004.npy") && parts.is_written(4)?);
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Parts {
    pub(super) folder: PathBuf,
    pub(super) manifest: RunManifest,
    /// True if this process wrote the manifest.
    pub(super) is_new: bool,
}

impl Parts {
    /// Starts a folder for `count` parts, or joins one that holds this same run. Where the run leaves a
    /// choice to its default, such as the method, the folder's own choice counts.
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
        Self::join(folder.as_ref(), run, &layout.into(), count, Some(run.recipe().seed))
    }

    /// Like [`Parts::create`], but a folder that has been started keeps its own seed. So
    /// processes that each draw a fresh seed agree on one.
    #[doc(hidden)]
    pub fn create_with_any_seed(
        folder: impl AsRef<Path>,
        run: &Run,
        layout: impl Into<Layout>,
        count: u32,
    ) -> Result<Self> {
        Self::join(folder.as_ref(), run, &layout.into(), count, None)
    }

    /// Opens a folder that has been started.
    ///
    /// # Errors
    ///
    /// If it has no manifest, or one that cannot be used.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref().to_owned();
        let manifest = RunManifest::read(&folder)?.ok_or_else(|| has_no_manifest(&folder))?;
        Ok(Self { folder, manifest, is_new: false })
    }

    /// The run that the folder holds.
    pub fn run(&self) -> &Run {
        &self.manifest.run
    }

    /// The number of parts.
    pub fn count(&self) -> u32 {
        self.manifest.parts
    }

    /// Where a part is or will be. Parts are counted from 1. With splits, this is its file in the first split.
    pub fn path(&self, part: u32) -> PathBuf {
        let split = self.run().counts().next().map_or("", |(name, _)| name);
        self.folder.join(part_path(split, part, &self.manifest.layout))
    }

    /// Whether a part is in the folder.
    ///
    /// # Errors
    ///
    /// If the run has no such part, or the file has been damaged.
    pub fn is_written(&self, part: u32) -> Result<bool> {
        self.run().check_part(part, self.count())?;
        let encoder = self.encoder()?;
        self.manifest
            .files(&self.folder, part..=part)
            .try_fold(true, |all, file| Ok(file.is_written(&encoder)? && all))
    }

    /// Starts the folder, or checks that it holds this run. Without a `seed`, the folder's own seed is used.
    fn join(
        folder: &Path,
        run: &Run,
        layout: &Layout,
        count: u32,
        seed: Option<u64>,
    ) -> Result<Self> {
        let parts = Self::start(folder, run, layout, count)?;
        let run = run.continuing(parts.run(), seed.unwrap_or(parts.run().recipe().seed))?;
        let mut completed = Layout { is_stored: true, ..run.complete(layout) };
        if layout.think.is_none() && completed.shows_completion() {
            completed.think = parts.manifest.layout.think;
        }
        if !layout.shows(Field::Box) && !parts.manifest.layout.shows(Field::Box) {
            // Not every table of an earlier release gained this column.
            completed.columns.retain(|column| column.field() != Some(Field::Box));
        }
        let wanted = RunManifest::new(&run, &completed, count)?;
        parts.manifest.check(&wanted, folder)?;
        Ok(Self { manifest: wanted, ..parts })
    }

    /// Gives the folder a manifest, unless it has one.
    fn start(folder: &Path, run: &Run, layout: &Layout, count: u32) -> Result<Self> {
        let name = folder.display();
        // Ask only once: between two calls, another process might create the folder.
        let is_folder = fs::metadata(folder).ok().map(|found| found.is_dir());
        if is_folder == Some(false) {
            return Err(Error::Impossible(format!(
                "cannot write {name}: a run in parts needs a folder, and this is a file"
            )));
        }
        // Look for these before the manifest. Another process writes its manifest first, so parts
        // that we see here, followed by no manifest, cannot be its parts.
        let has_parts =
            is_folder.is_some() && !list_parts(Some(folder), run.split_folders(folder))?.is_empty();
        let has_card = run.has_splits() && folder.join(CARD).exists();
        let mut is_new = false;
        if RunManifest::read(folder)?.is_none() {
            run.check_reach()?;
            let manifest = RunManifest::new(run, layout, count)?;
            if has_parts || has_card {
                let found = if has_parts { "parts" } else { "a README.md" };
                return Err(Error::Impossible(format!(
                    "{name} has {found} but no manifest.json; use a new folder"
                )));
            }
            fs::create_dir_all(folder)
                .map_err(|error| context(format_args!("cannot create the folder {name}"), error))?;
            is_new = manifest.publish(folder)?;
        }
        Ok(Self { is_new, ..Self::open(folder)? })
    }

    pub(super) fn encoder(&self) -> Result<Encoder> {
        self.run().encoder(&self.manifest.layout)
    }
}
