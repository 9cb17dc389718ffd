//! Where records go. A regular file is replaced whole or not at all; the rest is streamed to.

mod layout;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;
mod staged;

pub use layout::extension_of;
pub use platform::{is_same_file, survive_size_limit};
pub use staged::{Busy, IfBusy, sync_folder};

use std::fmt;
use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indicatif::DecimalBytes;
use staged::Staged;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub enum Target {
    Stdout,
    Path(PathBuf),
}

impl Target {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        if path.as_os_str() == "-" { Self::Stdout } else { Self::Path(path) }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Stdout => None,
            Self::Path(path) => Some(path),
        }
    }

    pub fn is_terminal(&self) -> bool {
        self.path().is_none_or(|path| path == Path::new("/dev/stdout"))
            && io::stdout().is_terminal()
    }

    /// Names this target in an error of writing, and leaves other errors as they are.
    pub fn blame(&self, error: impl Into<sudoku_gen::Error>) -> anyhow::Error {
        match error.into() {
            sudoku_gen::Error::Io(error) => anyhow::Error::new(error).context(self.cannot_write()),
            other => other.into(),
        }
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {self}")
    }

    /// Opens the target for at least `size` bytes, or for exactly that many if `is_exact`.
    pub fn open(&self, (size, is_exact): (u128, bool), if_busy: IfBusy) -> Result<Output> {
        let open = || {
            let Self::Path(path) = self else {
                return Ok(Output::stream(platform::stdout()?));
            };
            let Some(path) = file_to_replace(path)? else {
                return Ok(Output::stream(platform::open_stream(path)?));
            };
            let (file, staged) = Staged::create(path, if_busy)?;
            check_room(staged.folder(), size, size)?;
            if is_exact {
                platform::preallocate(&file, size as u64)?;
            }
            anyhow::Ok(Output { staged: Some(staged), file, bytes: 0 })
        };
        open().with_context(|| self.cannot_write())
    }

    /// Writes all of `bytes`.
    pub fn put(&self, bytes: &[u8]) -> Result<()> {
        let mut output = self.open((0, false), IfBusy::Fail)?;
        output
            .write_all(bytes)
            .and_then(|()| output.commit(false))
            .map(drop)
            .map_err(|error| self.blame(error))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdout => f.write_str("standard output"),
            Self::Path(path) => path.display().fmt(f),
        }
    }
}

/// Refuses at once what would fail later: `total` bytes, in files of up to `largest`.
pub fn check_room(folder: &Path, total: u128, largest: u128) -> Result<()> {
    let size = |bytes: u128| DecimalBytes(bytes.try_into().unwrap_or(u64::MAX));
    if let Some(limit) = platform::size_limit().filter(|&limit| limit < largest) {
        bail!("it needs {}, but the file-size limit is {}", size(largest), size(limit));
    }
    if let Some(free) = platform::free_space(folder).filter(|&free| free < total) {
        bail!("not enough space: it needs {}, but the disk has {} free", size(total), size(free));
    }
    ensure!(largest <= i64::MAX as u128, "no file can have {largest} bytes");
    Ok(())
}

/// The regular file, old or new, that `path` leads to; or `None` for something to stream to.
fn file_to_replace(path: &Path) -> Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let text = path.as_os_str().as_encoded_bytes();
        let ends_like_folder =
            text.last().is_some_and(|&last| std::path::is_separator(last.into()));
        ensure!(!path.is_dir(), "it is a directory");
        ensure!(
            !ends_like_folder && path.file_name().is_some(),
            "it names a directory, not a file"
        );
        if platform::is_stream_name(&path) {
            return Ok(None);
        }
        match fs::symlink_metadata(&path) {
            Ok(link) if link.is_symlink() => path = folder_of(&path).join(fs::read_link(&path)?),
            Ok(other) if !other.is_file() => return Ok(None),
            Ok(file) => {
                ensure!(
                    !file.permissions().readonly() && platform::may_write(&path),
                    "it is read-only"
                );
                return Ok(Some(path));
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let folder = folder_of(&path);
                ensure!(folder.is_dir(), "the folder {} does not exist", folder.display());
                return Ok(Some(path));
            }
            Err(error) => return Err(error.into()),
        }
    }
    bail!("too many levels of symbolic links")
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// An open target. Dropped without [`Output::commit`], it leaves an old file as it was.
pub struct Output {
    /// Declared first, so that it is removed while `file` still holds its lock.
    staged: Option<Staged>,
    file: File,
    bytes: u64,
}

impl Output {
    fn stream(file: File) -> Self {
        Self { staged: None, file, bytes: 0 }
    }

    /// Puts the file in place, and returns its size.
    pub fn commit(mut self, sync: bool) -> io::Result<u64> {
        if sync && self.file.metadata()?.is_file() {
            self.file.sync_all()?;
        }
        if let Some(staged) = self.staged.take() {
            staged.commit(&self.file, sync)?;
        }
        Ok(self.bytes)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).inspect(|&written| self.bytes += written as u64)
    }

    fn write_vectored(&mut self, slices: &[io::IoSlice<'_>]) -> io::Result<usize> {
        self.file.write_vectored(slices).inspect(|&written| self.bytes += written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
