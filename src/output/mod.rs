//! Where records go. A regular file is replaced whole or not at all; the rest is streamed to.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;
mod staged;

pub use staged::{IfBusy, is_busy, sync_folder};

use std::fs::{self, File};
use std::io::{self, ErrorKind, IoSlice, Write};
use std::path::{Path, PathBuf};

use indicatif::DecimalBytes;

use crate::error::{Result, context};
use crate::read::Reader;
use staged::Staged;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A file that is replaced whole or not at all.
///
/// Bytes go to a temporary file beside the target, and [`Output::commit`] puts it in place.
/// Dropped before that, it leaves an old file as it was. A pipe or a device is streamed to.
/// Every error names the target.
///
/// ```
/// use std::io::Write;
/// use sudoku_gen::Output;
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("notes.txt");
///
/// std::fs::write(&path, "old")?;
/// let mut output = Output::create(&path)?;
/// output.write_all(b"new")?;
/// assert_eq!(std::fs::read(&path)?, b"old");
/// output.commit()?;
/// assert_eq!(std::fs::read(&path)?, b"new");
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Debug)]
pub struct Output {
    /// Declared first, so that it is removed while `file` still holds its lock.
    staged: Option<Staged>,
    file: File,
    name: String,
    must_sync: bool,
}

impl Output {
    /// Starts a file at `path`. A link is followed, and an old file's permissions are kept.
    ///
    /// # Errors
    ///
    /// If the target is a folder or read-only, or another `Output` is writing it.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::open(path.as_ref(), IfBusy::Fail)?)
    }

    /// Streams to standard output, without its line buffer.
    ///
    /// # Errors
    ///
    /// If standard output is closed.
    pub fn stdout() -> Result<Self> {
        Ok(Self::new("standard output".into(), platform::stdout().map(|file| (file, None)))?)
    }

    pub(crate) fn open(path: &Path, if_busy: IfBusy) -> io::Result<Self> {
        let opened = file_to_replace(path).and_then(|regular| match regular {
            Some(path) => Staged::create(path, if_busy).map(|(file, staged)| (file, Some(staged))),
            None => platform::open_stream(path).map(|file| (file, None)),
        });
        Self::new(path.display().to_string(), opened)
    }

    fn new(name: String, opened: io::Result<(File, Option<Staged>)>) -> io::Result<Self> {
        let (file, staged) = opened.map_err(|error| cannot_write(&name, error))?;
        Ok(Self { staged, file, name, must_sync: false })
    }

    /// Has [`Output::commit`] flush the file to the disk, so that it survives a loss of power.
    #[must_use]
    pub fn sync(self, sync: bool) -> Self {
        Self { must_sync: sync, ..self }
    }

    /// Whether committing would replace the file that `input` reads.
    pub fn replaces(&self, input: &Reader) -> bool {
        let old = self.staged.as_ref().and_then(|staged| staged.target().metadata().ok());
        let input = input.file.as_ref().and_then(|file| file.metadata().ok());
        matches!((old, input), (Some(old), Some(input)) if platform::is_same_file(&old, &input))
    }

    /// Puts the file in place.
    ///
    /// # Errors
    ///
    /// If that fails. An old file then stays as it was.
    pub fn commit(mut self) -> Result<()> {
        let mut commit = || {
            if self.must_sync && self.file.metadata()?.is_file() {
                self.file.sync_all()?;
            }
            self.staged.take().map_or(Ok(()), |staged| staged.commit(&self.file, self.must_sync))
        };
        Ok(commit().map_err(|error| cannot_write(&self.name, error))?)
    }

    /// For a program that a signal is about to end: removes the temporary file of every
    /// unfinished output, and lets none be started or committed while `exit` runs.
    pub fn abandon_all(exit: impl FnOnce()) {
        staged::abandon_all(exit);
    }

    /// Makes sure of room for at least `size` bytes, or for exactly that many.
    pub(crate) fn reserve(&mut self, size: u128, is_exact: bool) -> io::Result<()> {
        let Some(staged) = &self.staged else { return Ok(()) };
        check_room(folder_of(staged.target()), size, size)
            .and_then(|()| {
                if is_exact { platform::preallocate(&self.file, size as u64) } else { Ok(()) }
            })
            .map_err(|error| cannot_write(&self.name, error))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|error| cannot_write(&self.name, error))
    }

    fn write_vectored(&mut self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        self.file.write_vectored(slices).map_err(|error| cannot_write(&self.name, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn cannot_write(name: impl std::fmt::Display, error: io::Error) -> io::Error {
    context(format_args!("cannot write {name}"), error)
}

fn refuse<T>(kind: ErrorKind, cause: impl Into<String>) -> io::Result<T> {
    Err(io::Error::new(kind, cause.into()))
}

/// Refuses at once what would fail later: `total` bytes, in files of up to `largest`.
pub fn check_room(folder: &Path, total: u128, largest: u128) -> io::Result<()> {
    let size = |bytes: u128| DecimalBytes(bytes.try_into().unwrap_or(u64::MAX));
    if let Some(limit) = platform::size_limit().filter(|&limit| limit < largest) {
        let cause =
            format!("it needs {}, but the file-size limit is {}", size(largest), size(limit));
        return refuse(ErrorKind::FileTooLarge, cause);
    }
    if let Some(free) = platform::free_space(folder).filter(|&free| free < total) {
        let (total, free) = (size(total), size(free));
        let cause = format!("not enough space: it needs {total}, but the disk has {free} free");
        return refuse(ErrorKind::StorageFull, cause);
    }
    if largest > i64::MAX as u128 {
        return refuse(ErrorKind::FileTooLarge, format!("no file can have {largest} bytes"));
    }
    Ok(())
}

/// The regular file, old or new, that `path` leads to; or `None` for something to stream to.
fn file_to_replace(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if platform::is_stream_name(&path) {
            return Ok(None);
        }
        if path.is_dir() {
            return refuse(ErrorKind::IsADirectory, "it is a directory");
        }
        let last = path.as_os_str().as_encoded_bytes().last();
        if last.is_some_and(|&last| std::path::is_separator(last.into()))
            || path.file_name().is_none()
        {
            return refuse(ErrorKind::IsADirectory, "it names a directory, not a file");
        }
        let folder = folder_of(&path);
        match fs::symlink_metadata(&path) {
            Ok(link) if link.is_symlink() => path = folder.join(fs::read_link(&path)?),
            Ok(other) if !other.is_file() => return Ok(None),
            Ok(file) if file.permissions().readonly() || !platform::may_write(&path) => {
                return refuse(ErrorKind::PermissionDenied, "it is read-only");
            }
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            Err(error) if !folder.is_dir() => {
                return refuse(
                    error.kind(),
                    format!("the folder {} does not exist", folder.display()),
                );
            }
            _ => return Ok(Some(path)),
        }
    }
    refuse(ErrorKind::InvalidInput, "too many levels of symbolic links")
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
