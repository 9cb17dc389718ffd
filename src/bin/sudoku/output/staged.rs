//! A file written beside its target, and renamed over it when complete.
//!
//! The temporary name is fixed, and its file is locked while a run writes. So a second run
//! finds it and stops, and a file that nobody has locked was left by a killed run and can go.
//! It is always created anew and never opened for writing, so a planted link leads nowhere.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};

use super::{folder_of, platform};

/// Each retry follows another run's step, so this many are plenty.
const MOST_RACES: usize = 1_000;

/// With the dot and the suffix, this stays within the usual limit of 255 bytes.
const LONGEST_STEM: usize = 200;

/// The temporary file that a signal should remove. Whoever creates or renames it holds this.
static UNFINISHED: Mutex<Option<PathBuf>> = Mutex::new(None);

fn unfinished() -> MutexGuard<'static, Option<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the unfinished file, and lets no other appear while `die` runs.
fn clean_up_and(die: &dyn Fn()) {
    let unfinished = unfinished();
    if let Some(path) = &*unfinished {
        let _ = fs::remove_file(path);
    }
    die();
}

#[derive(Clone, Copy, PartialEq)]
pub enum IfBusy {
    Fail,
    Wait,
}

#[derive(Debug, thiserror::Error)]
#[error("another run is writing it")]
pub struct Busy;

pub struct Staged {
    temporary: PathBuf,
    target: PathBuf,
}

impl Staged {
    pub fn create(target: PathBuf, if_busy: IfBusy) -> Result<(File, Self)> {
        platform::on_fatal_signal(clean_up_and).context("cannot start a thread")?;
        let temporary = temporary_name(&target);
        let old = fs::metadata(&target).ok();
        for _ in 0..MOST_RACES {
            let mut unfinished = unfinished();
            match platform::create_new(&temporary, old.is_some()) {
                // Before the lock is ours, another run may take the file for a leftover.
                Ok(file) if lock(&file) && is_at(&file, &temporary) => {
                    *unfinished = Some(temporary.clone());
                    drop(unfinished);
                    let staged = Self { temporary, target };
                    if let Some(old) = &old {
                        platform::inherit(&file, old)?;
                    }
                    return Ok((file, staged));
                }
                Ok(_) => {}
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    drop(unfinished);
                    clear_leftover(&temporary, if_busy)?;
                }
                Err(error) => {
                    return Err(error).context(format!(
                        "cannot create a file in {}",
                        folder_of(&target).display()
                    ));
                }
            }
        }
        Err(Busy.into())
    }

    pub fn folder(&self) -> &Path {
        folder_of(&self.target)
    }

    pub fn commit(self, file: &File, sync: bool) -> io::Result<()> {
        let mut unfinished = unfinished();
        if !is_at(file, &self.temporary) {
            *unfinished = None;
            return Err(io::Error::other("its temporary file was removed during the run"));
        }
        fs::rename(&self.temporary, &self.target)?;
        *unfinished = None;
        drop(unfinished);
        if sync { sync_folder(self.folder()) } else { Ok(()) }
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        if let Some(path) = unfinished().take() {
            let _ = fs::remove_file(path);
        }
    }
}

/// Makes the names in a folder durable, where the system has a way to.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    match File::open(folder).map(|folder| folder.sync_all()) {
        Ok(Err(error)) if cfg!(unix) && error.kind() != ErrorKind::InvalidInput => Err(error),
        _ => Ok(()),
    }
}

fn temporary_name(target: &Path) -> PathBuf {
    let name = target.file_name().unwrap_or_default();
    let mut temporary = std::ffi::OsString::from(".");
    if name.len() <= LONGEST_STEM {
        temporary.push(name);
    } else {
        let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        temporary.push(format!("{:016x}", name.as_encoded_bytes().iter().fold(0, step)));
    }
    temporary.push(".sudoku-tmp");
    target.with_file_name(temporary)
}

/// False only if another run holds the lock. Some file systems have no locks; there the check
/// before the rename still keeps two runs from mixing.
fn lock(file: &File) -> bool {
    !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

fn is_at(file: &File, path: &Path) -> bool {
    matches!((file.metadata(), fs::symlink_metadata(path)), (Ok(a), Ok(b)) if platform::is_same_file(&a, &b))
}

fn clear_leftover(path: &Path, if_busy: IfBusy) -> Result<()> {
    let clear = || {
        if !fs::symlink_metadata(path)?.is_file() {
            return fs::remove_file(path).map(|()| true);
        }
        let file = platform::open_to_lock(path)?;
        if !lock(&file) {
            return if if_busy == IfBusy::Wait { file.lock().map(|()| true) } else { Ok(false) };
        }
        if is_at(&file, path) { fs::remove_file(path).map(|()| true) } else { Ok(true) }
    };
    match clear() {
        Ok(true) => Ok(()),
        Ok(false) => Err(Busy.into()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error).context(format!("cannot clear {}", path.display())),
    }
}
