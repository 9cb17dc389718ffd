//! One run in many files, which any number of processes can fill.
//!
//! A part appears only when it is complete and flushed, so the folder is the only state.

mod card;
mod checksum;
mod command;
mod converted;
mod damage;
mod file;
mod folder;
mod found;
mod manifest;
mod read;
mod write;

pub use converted::{Claims, NewFolder, WriteSplit};
pub use file::PartFile;
pub use folder::Folder;
pub use found::Found;
pub use manifest::NAME as MANIFEST;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::base::error::{Error, Result, context};
use crate::board::Board;
use crate::files::encode::{Encoder, Field, Layout};
use crate::tasks::hrm::HrmFolder;
use crate::tasks::run::Run;
use manifest::Manifest;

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
    /// True if this process wrote the manifest.
    is_new: bool,
    /// The only split that counts, if it was opened by itself, and the path that was given for it.
    split: Option<(String, PathBuf)>,
    /// The first record of each part, made only if one starts wrongly.
    firsts: OnceLock<Vec<((Board, Board), PathBuf)>>,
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
        Self::join(folder.as_ref(), run, &layout.into(), count, Some(run.seed()))
    }

    /// Like [`Parts::create`], but a folder that has been started keeps its own seed. So
    /// processes that each draw a fresh seed agree on one.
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
        match Manifest::read(&folder)? {
            Some(manifest) => {
                Ok(Self { folder, manifest, is_new: false, split: None, firsts: OnceLock::new() })
            }
            None => Err(Error::Invalid(format!("{} has no manifest.json", folder.display()))),
        }
    }

    /// Opens a folder, or one of its splits, for reading.
    fn open_with_split(path: &Path) -> Result<Self> {
        let as_split = || {
            let full = fs::canonicalize(path).ok()?;
            let parts = Self::open(full.parent()?).ok()?;
            let name = full.file_name()?.to_str()?;
            parts
                .run()
                .split(name)
                .is_some()
                .then(|| Self { split: Some((name.into(), path.into())), ..parts })
        };
        Self::open(path).or_else(|error| as_split().ok_or(error))
    }

    /// The run that the folder holds.
    pub fn run(&self) -> &Run {
        &self.manifest.run
    }

    /// The number of parts.
    pub fn count(&self) -> u32 {
        self.manifest.parts
    }

    /// Where a part is or will be. Parts are counted from 1. With splits, it is in the first.
    pub fn path(&self, part: u32) -> PathBuf {
        self.path_in(self.run().counts().next().map_or("", |(name, _)| name), part)
    }

    /// The files of a folder of parts or of [`Splits`](crate::Splits), HRM's too, or of one of its
    /// splits, in the order of their records.
    ///
    /// # Errors
    ///
    /// As for [`Parts::open`]. The files themselves may be missing.
    pub fn paths(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        if let Some(hrm) = HrmFolder::find(folder.as_ref()) {
            return Ok(hrm.arrays().collect());
        }
        Ok(Folder::open(folder.as_ref())?.files.into_iter().map(|file| file.path).collect())
    }

    /// The folder of each split, in order. For anything that has no splits, such as a file or one split
    /// itself, it is that path alone.
    pub fn split_paths(path: impl AsRef<Path>) -> Vec<PathBuf> {
        let path = path.as_ref();
        let files = Self::paths(path).unwrap_or_default();
        let mut splits =
            Vec::from_iter(files.iter().filter_map(|file| Some(file.parent()?.to_owned())));
        splits.dedup();
        if splits.is_empty() { vec![path.into()] } else { splits }
    }

    /// Whether a part is in the folder.
    ///
    /// # Errors
    ///
    /// If the run has no such part, or the file has been damaged.
    pub fn is_written(&self, part: u32) -> Result<bool> {
        self.run().check_part(part, self.count())?;
        let encoder = self.encoder()?;
        self.files(part..=part).try_fold(true, |all, file| Ok(file.is_written(&encoder)? && all))
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.manifest.layout
    }

    /// The files that a loader would take for parts.
    fn listed_files(&self) -> Result<Vec<PathBuf>> {
        match &self.split {
            Some((_, folder)) => list_visible(folder),
            None => list_parts(&self.folder, self.run()),
        }
    }

    /// Without a `seed`, the folder's own counts.
    fn join(
        folder: &Path,
        run: &Run,
        layout: &Layout,
        count: u32,
        seed: Option<u64>,
    ) -> Result<Self> {
        let parts = Self::start(folder, run, layout, count)?;
        let run = run.continuing(parts.run(), seed.unwrap_or(parts.run().seed()))?;
        let mut completed = Layout { is_stored: true, ..run.complete(layout) };
        if !layout.shows(Field::Box) && !parts.layout().shows(Field::Box) {
            // Not every table of an earlier release gained this column.
            completed.columns.retain(|column| column.field != Field::Box);
        }
        let wanted = Manifest::new(&run, &completed, count)?;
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
        let has_parts = is_folder.is_some() && !list_parts(folder, run)?.is_empty();
        let has_card = run.has_splits() && folder.join(card::NAME).exists();
        let mut is_new = false;
        if Manifest::read(folder)?.is_none() {
            run.check_reach()?;
            let manifest = Manifest::new(run, layout, count)?;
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

    pub(crate) fn encoder(&self) -> Result<Encoder> {
        self.run().encoder(&self.manifest.layout)
    }
}

/// The folder's files that are named like parts, and all visible files of its splits, sorted.
fn list_parts(folder: &Path, run: &Run) -> Result<Vec<PathBuf>> {
    let mut paths = list(folder)?;
    paths.retain(|path| path.file_name().is_some_and(is_part));
    for split in split_folders(folder, run).filter(|split| split.exists()) {
        paths.extend(list_visible(&split)?);
    }
    paths.sort_unstable();
    Ok(paths)
}

fn list_visible(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
    let mut paths = list(folder)?;
    paths.retain(|path| !path.file_name().is_some_and(is_hidden));
    paths.sort_unstable();
    Ok(paths)
}

fn split_folders(folder: &Path, run: &Run) -> impl Iterator<Item = PathBuf> {
    run.counts().map(|(name, _)| folder.join(name))
}

fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    Ok(paths.map_err(|error| context(format_args!("cannot list {}", folder.display()), error))?)
}

fn is_part(name: &OsStr) -> bool {
    matches!(name.as_encoded_bytes().strip_prefix(b"part-"), Some([b'0'..=b'9', ..]))
}
