//! Where records go. A regular file is replaced whole or not at all; the rest is streamed to.

mod checks;
mod folder;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;
mod staged;
mod target;
mod temporary;
mod undo;

pub use checks::check_room;
pub use folder::StagedFolder;
pub use staged::{IfBusy, is_busy, sweep_unlocked};
pub use target::Target;
pub use temporary::{claim, is_temporary};
pub use undo::Undo;

use std::fs::File;
use std::io::{self, IoSlice, IsTerminal, Seek, SeekFrom, Write};
use std::path::Path;

use crate::base::error::{Error, Result, context};
use checks::file_to_replace;
use staged::Staged;

/// A file that is replaced whole or not at all.
///
/// Bytes go to a temporary file beside the target, and [`Output::commit`] puts it in place.
/// Dropped before that, it leaves an old file as it was. A pipe or a device is streamed to.
/// Every error names the target.
///
/// A file is flushed to the disk before it replaces another. If it replaces an input of its
/// [writer](Output::writer), that input is kept as `NAME.bak`.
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
    staged: Option<Staged>,
    file: File,
    name: String,
    target: Target,
    flush: Flush,
    /// A console of Windows takes UTF-16, which the standard library converts to.
    is_console: bool,
}

/// When a file is flushed to the disk.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Flush {
    Never,
    /// Without this, a loss of power could take both the old file and the new one.
    BeforeReplacing,
    /// The file and its name are both flushed, so that they survive a loss of power.
    Always,
}

impl Output {
    /// Starts a file at `path`. A link is followed, and an old file's permissions are kept.
    ///
    /// # Errors
    ///
    /// If the target cannot be replaced, or another `Output` is writing it.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::open(path.as_ref(), IfBusy::Fail)?)
    }

    /// Streams to standard output, without its line buffer.
    ///
    /// # Errors
    ///
    /// If standard output is closed.
    pub fn stdout() -> Result<Self> {
        let name = "standard output";
        let output = platform::stdout().and_then(|file| Self::of_stream(name.into(), file));
        let output = output.map_err(|error| cannot_write(name, error))?;
        Ok(Self { is_console: cfg!(windows) && output.file.is_terminal(), ..output })
    }

    pub(crate) fn open(path: &Path, if_busy: IfBusy) -> io::Result<Self> {
        let name = path.display().to_string();
        let open = || {
            let Some(regular) = file_to_replace(path)? else {
                return Self::of_stream(name.clone(), platform::open_stream(path)?);
            };
            let (file, staged) = Staged::create(&regular, if_busy)?;
            let target = Target::of_file(staged.target(), path.into());
            Ok(Self::new(name.clone(), file, Some(staged), target))
        };
        open().map_err(|error| cannot_write(&name, error))
    }

    /// Puts a small file in place whole and durably, unless the path is taken. Returns whether it did. If
    /// many processes try at once, exactly one succeeds.
    pub(crate) fn publish(path: &Path, bytes: &[u8]) -> io::Result<bool> {
        let publish = || {
            let (mut file, staged) = Staged::create_private(path)?;
            file.write_all(bytes)?;
            platform::sync(&file)?;
            platform::close(file)?;
            staged.commit_if_absent()
        };
        match publish() {
            // Another process has finished first, and has swept our temporary file away.
            Err(error) if error.kind() == io::ErrorKind::NotFound && path.exists() => Ok(false),
            outcome => outcome.map_err(|error| cannot_write(path.display(), error)),
        }
    }

    fn of_stream(name: String, file: File) -> io::Result<Self> {
        Target::of_stream(&file).map(|target| Self::new(name, file, None, target))
    }

    fn new(name: String, file: File, staged: Option<Staged>, target: Target) -> Self {
        Self { staged, file, name, target, flush: Flush::BeforeReplacing, is_console: false }
    }

    /// Has [`Output::commit`] flush even a new file to the disk, so that it survives a loss of power.
    #[must_use]
    pub fn sync(self, sync: bool) -> Self {
        Self { flush: if sync { Flush::Always } else { Flush::BeforeReplacing }, ..self }
    }

    /// Says that the user did not choose the name, and so may have a file of their own there. An old file
    /// is then kept as a [backup](Target::backup), unless it starts like the new one.
    #[doc(hidden)]
    #[must_use]
    pub fn default_name(self, is_default: bool) -> Self {
        self.target.set_foreign(is_default);
        self
    }

    /// The place that it writes to.
    #[doc(hidden)]
    pub fn target(&self) -> Target {
        self.target.clone()
    }

    /// Puts the file in place.
    ///
    /// # Errors
    ///
    /// If that fails, or with [`Error::InputKept`] if the file would replace an input that has faults. The old
    /// file then stays as it was.
    pub fn commit(self) -> Result<()> {
        let Self { staged, file, name, target, flush, .. } = self;
        if target.is_input_with_faults() {
            return Err(Error::InputKept(name));
        }
        let commit = || {
            if flush == Flush::Always && file.metadata().is_ok_and(|metadata| metadata.is_file()) {
                platform::sync(&file)?;
            } else if flush == Flush::BeforeReplacing && target.path().is_some_and(Path::exists) {
                platform::sync_if_supported(&file)?;
            }
            // On a network, this can be the first to tell of a write that was lost.
            platform::close(file)?;
            staged.map_or(Ok(()), |staged| staged.commit(&target, flush == Flush::Always))
        };
        Ok(commit().map_err(|error| cannot_write(name, error))?)
    }

    /// For a program that a signal is about to end: removes the temporary file of every
    /// unfinished output, and lets none be started or committed while `exit` runs.
    #[doc(hidden)]
    pub fn abandon_all(exit: impl FnOnce()) {
        undo::abandon_all(exit);
    }

    /// Makes sure of room for at least `size` bytes, or for exactly that many.
    pub(crate) fn reserve(&mut self, (size, is_exact): (u128, bool)) -> io::Result<()> {
        self.target.check_room(size)?;
        if !is_exact || self.staged.is_none() {
            return Ok(());
        }
        platform::preallocate(&self.file, size as u64)
            .map_err(|error| cannot_write(&self.name, error))
    }

    /// Leaves out the flush. This suits an old file that is quicker to make again than to protect.
    pub(crate) fn skip_flush(&mut self) {
        if self.flush == Flush::BeforeReplacing {
            self.flush = Flush::Never;
        }
    }

    /// Whether this is a regular file that is still empty, so that its header can be overwritten later.
    pub(crate) fn can_amend(&self) -> bool {
        self.staged.is_some() && (&self.file).stream_position().is_ok_and(|at| at == 0)
    }

    pub(crate) fn overwrite_start(&mut self, start: &[u8]) -> io::Result<()> {
        let mut amend = || {
            self.file.rewind()?;
            self.file.write_all(start)?;
            self.file.seek(SeekFrom::End(0)).map(drop)
        };
        amend().map_err(|error| cannot_write(&self.name, error))
    }

    fn with_stream<T>(
        &mut self,
        act: impl FnOnce(&mut dyn Write) -> io::Result<T>,
    ) -> io::Result<T> {
        let outcome = if self.is_console { act(&mut io::stdout()) } else { act(&mut self.file) };
        outcome.map_err(|error| cannot_write(&self.name, error))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with_stream(|stream| stream.write(bytes))
    }

    fn write_vectored(&mut self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        self.with_stream(|stream| stream.write_vectored(slices))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with_stream(|stream| stream.flush())
    }
}

pub fn cannot_write(name: impl std::fmt::Display, error: io::Error) -> io::Error {
    context(format_args!("cannot write {name}"), error)
}
