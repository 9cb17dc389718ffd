//! Checks that are made before any work, because the output would otherwise fail at the very end.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use indicatif::DecimalBytes;

use super::platform;

/// The most symbolic links that are followed, which is also Linux's limit.
const MOST_LINKS: usize = 40;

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
pub fn file_to_replace(path: &Path) -> io::Result<Option<PathBuf>> {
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
            Ok(file) if file.permissions().readonly() => {
                return refuse(ErrorKind::PermissionDenied, "it is read-only");
            }
            Ok(_) => return platform::check_replaceable(&path).map(|()| Some(path)),
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            Err(error) if !folder.is_dir() => {
                return refuse(
                    error.kind(),
                    format!("the folder {} does not exist", folder.display()),
                );
            }
            Err(_) => return Ok(Some(path)),
        }
    }
    refuse(ErrorKind::InvalidInput, "too many levels of symbolic links")
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn refuse<T>(kind: ErrorKind, cause: impl Into<String>) -> io::Result<T> {
    Err(io::Error::new(kind, cause.into()))
}
