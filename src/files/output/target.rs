//! What becomes of the old file that an output replaces.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::checks::folder_of;
use super::{cannot_write, check_room, platform};
use crate::base::error::{ReadError, context};
use crate::files::read::Reader;

/// The place that an [`Output`](super::Output) writes to. It outlives the output, and so can tell
/// where the old file went.
///
/// ```
/// use sudoku_gen::{Format, Output, Reader, Workers, stream};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("mine.txt");
///
/// std::fs::write(&path, ".".repeat(81))?;
/// let mut output = Output::create(&path)?;
/// let target = output.target();
/// stream::solve(Reader::open(&path)?, output.writer(Format::Line, &Workers::default()))?;
/// output.commit()?;
/// assert_eq!(target.backup(), Some(&*folder.path().join("mine.txt.bak")));
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Target(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    /// The file that is made or replaced: in full with links followed, and as it was given.
    paths: Option<[PathBuf; 2]>,
    /// The regular file that is streamed into, as after `>>` in a shell.
    stream: Option<File>,
    is_input: AtomicBool,
    has_faults: AtomicBool,
    /// True if the name is a default, and no task has yet found that the old file starts like its own output.
    may_be_foreign: AtomicBool,
    backup: OnceLock<PathBuf>,
}

impl Target {
    pub(super) fn of_file(full: &Path, given: PathBuf) -> Self {
        Self(Shared { paths: Some([full.into(), given]), ..Shared::default() }.into())
    }

    pub(super) fn of_stream(file: &File) -> io::Result<Self> {
        // A second handle would keep a pipe open.
        let is_regular = file.metadata().is_ok_and(|metadata| metadata.is_file());
        let stream = is_regular.then(|| file.try_clone()).transpose()?;
        Ok(Self(Shared { stream, ..Shared::default() }.into()))
    }

    /// Where the old file has been kept, once the output is committed.
    pub fn backup(&self) -> Option<&Path> {
        self.0.backup.get().map(PathBuf::as_path)
    }

    /// Keeps `input` from harm, and returns whether it is the file to be replaced. That file is then kept as
    /// `NAME.bak`, or as `NAME.bak.1` and so on if that name is taken.
    ///
    /// The writer from [`Output::writer`](super::Output::writer) does this for each input as it reaches it.
    ///
    /// # Errors
    ///
    /// If the target lies inside the folder that `input` reads, or is appended to a file that it reads.
    pub fn protect(&self, input: &Reader) -> Result<bool, ReadError> {
        if self.feeds(input) {
            let error = ReadError::of_file("the input is also the output; use -o");
            return Err(error.in_file(input.name()));
        }
        self.0.paths.iter().try_for_each(|[_, given]| input.check_outside(given))?;
        let replaces = self.replaces(input);
        self.0.is_input.fetch_or(replaces, Relaxed);
        Ok(replaces)
    }

    fn replaces(&self, input: &Reader) -> bool {
        self.path().zip(input.file.as_ref()).is_some_and(|(path, file)| platform::is_at(file, path))
    }

    fn feeds(&self, input: &Reader) -> bool {
        self.0.stream.as_ref().is_some_and(|stream| {
            input.file.as_ref().is_some_and(|file| platform::is_same(file, stream))
                || input.origin.files.iter().any(|part| platform::is_at(stream, part))
        })
    }

    /// Notes records that could not be read or answered, and so are missing from the output.
    pub(crate) fn count_faults(&self, faults: u64) {
        self.0.has_faults.fetch_or(faults > 0, Relaxed);
    }

    pub(super) fn is_input_with_faults(&self) -> bool {
        self.0.is_input.load(Relaxed) && self.0.has_faults.load(Relaxed)
    }

    /// The full path of the file, or `None` for a stream.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.0.paths.as_ref().map(|[full, _]| &**full)
    }

    /// Refuses a file of `bytes` that cannot fit.
    pub(crate) fn check_room(&self, bytes: u128) -> io::Result<()> {
        let Some([full, given]) = &self.0.paths else { return Ok(()) };
        check_room(folder_of(full), bytes, bytes)
            .map_err(|error| cannot_write(given.display(), error))
    }

    pub(crate) fn may_be_foreign(&self) -> bool {
        self.0.may_be_foreign.load(Relaxed)
    }

    pub(crate) fn set_foreign(&self, may_be_foreign: bool) {
        self.0.may_be_foreign.store(may_be_foreign, Relaxed);
    }

    /// Renames `new` to the target, after moving aside an old file that must be kept.
    pub(super) fn replace_with(&self, new: &Path) -> io::Result<()> {
        let Some([full, given]) = &self.0.paths else { return Ok(()) };
        let is_kept = self.0.is_input.load(Relaxed) || self.may_be_foreign();
        if !is_kept || !full.exists() {
            return platform::rename(new, full);
        }
        let suffix = reserve_backup(full)?;
        let backup = full.with_added_extension(&suffix);
        platform::rename(full, &backup).inspect_err(|_| drop(fs::remove_file(&backup)))?;
        platform::rename(new, full).inspect_err(|_| drop(platform::rename(&backup, full)))?;
        let shown = if given.is_symlink() { backup } else { given.with_added_extension(suffix) };
        self.0.backup.get_or_init(|| shown);
        Ok(())
    }
}

/// Creates an empty file under the first free name for a backup, and returns that name's suffix.
fn reserve_backup(path: &Path) -> io::Result<String> {
    let mut suffix = String::from("bak");
    for number in 1u64.. {
        match File::create_new(path.with_added_extension(&suffix)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                suffix = format!("bak.{number}");
            }
            Err(error) => return Err(context("cannot keep a backup", error)),
            Ok(_) => break,
        }
    }
    Ok(suffix)
}
