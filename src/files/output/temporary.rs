//! The names of temporary files, and taking hold of a file that others may touch.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::checks::folder_of;
use super::platform;

const SUFFIX: &str = ".sudoku-tmp";

/// The most bytes of the target's name that go into a temporary name. With the prefix and the suffix, that
/// stays within the usual limit of 255 bytes.
const LONGEST_STEM: usize = 180;

/// A temporary file that has not changed for this long belongs to no live run.
const STALE: Duration = Duration::from_secs(24 * 60 * 60);

/// The name that every run to this target tries first.
pub fn usual_name(target: &Path) -> PathBuf {
    let mut name = stem(target);
    name.push(SUFFIX);
    target.with_file_name(name)
}

/// A name that no other process uses.
pub fn private_name(target: &Path) -> PathBuf {
    let mut name = stem(target);
    name.push(format!(".{:016x}{SUFFIX}", RandomState::new().hash_one(std::process::id())));
    target.with_file_name(name)
}

pub fn is_temporary(name: &OsStr) -> bool {
    name.as_encoded_bytes().ends_with(SUFFIX.as_bytes())
}

fn stem(target: &Path) -> OsString {
    let name = target.file_name().unwrap_or_default();
    let mut stem = OsString::from(".");
    if name.len() <= LONGEST_STEM {
        stem.push(name);
    } else {
        stem.push(format!("{:08x}", crc32fast::hash(name.as_encoded_bytes())));
    }
    stem
}

/// Moves the file at `path` to a private name, if it `is_right`.
///
/// Another process could swap the file between a check and the next step. So the check is made
/// again under the new name, where nobody can, and a wrong file is put back.
pub fn claim(path: &Path, is_right: impl Fn(&Path) -> bool) -> io::Result<Option<PathBuf>> {
    let private = private_name(&path.with_file_name("claimed"));
    if !is_right(path) {
        return Ok(None);
    }
    match platform::rename(path, &private) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
        Ok(()) if is_right(&private) => Ok(Some(private)),
        Ok(()) => rename_if_absent(&private, path).map(|_| None),
    }
}

/// Renames a file unless the new name is taken, and returns whether it did. If the name is taken, the file is
/// removed.
pub fn rename_if_absent(from: &Path, to: &Path) -> io::Result<bool> {
    match tempfile::TempPath::try_from_path(from)?.persist_noclobber(to) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
        outcome => Ok(outcome.is_ok()),
    }
}

/// Removes this target's temporary files that have long been left alone.
pub fn sweep_stale(target: &Path) {
    let stem = stem(target);
    for entry in fs::read_dir(folder_of(target)).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_ours =
            name.as_encoded_bytes().starts_with(stem.as_encoded_bytes()) && is_temporary(&name);
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if is_ours && age().is_some_and(|age| age > STALE) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
