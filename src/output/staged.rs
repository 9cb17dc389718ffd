//! A file written beside its target, and renamed over it when complete.
//!
//! The temporary name is fixed, and its file is locked while a run writes. So a second run
//! finds it and stops, and a file that nobody has locked was left by a killed run and can go.
//! It is always created anew and never opened for writing, so a planted link leads nowhere.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{folder_of, platform};
use crate::error::context;

/// Each retry follows another run's step, so this many are plenty.
const MOST_RACES: usize = 1_000;

/// With the dot and the suffix, this stays within the usual limit of 255 bytes.
const LONGEST_STEM: usize = 200;

/// The temporary files that a signal should remove. Whoever creates or renames one holds this.
static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn abandon_all(exit: impl FnOnce()) {
    let mut unfinished = unfinished();
    for path in std::mem::take(&mut *unfinished) {
        let _ = fs::remove_file(path);
    }
    exit();
}

#[derive(Clone, Copy, PartialEq)]
pub enum IfBusy {
    Fail,
    Wait,
}

fn busy() -> io::Error {
    io::Error::new(ErrorKind::WouldBlock, "another run is writing it")
}

pub fn is_busy(error: &io::Error) -> bool {
    error.kind() == ErrorKind::WouldBlock
}

#[derive(Debug)]
pub struct Staged {
    temporary: PathBuf,
    target: PathBuf,
    is_ours: bool,
}

impl Staged {
    pub fn create(target: PathBuf, if_busy: IfBusy) -> io::Result<(File, Self)> {
        // The program may change its working folder before the file is committed.
        let target = std::path::absolute(target)?;
        let temporary = temporary_name(&target);
        let old = fs::metadata(&target).ok();
        for _ in 0..MOST_RACES {
            let mut unfinished = unfinished();
            match platform::create_new(&temporary, old.is_some()) {
                // Before the lock is ours, another run may take the file for a leftover.
                Ok(file) if lock(&file) && is_at(&file, &temporary) => {
                    unfinished.insert(temporary.clone());
                    drop(unfinished);
                    let staged = Self { temporary, target, is_ours: true };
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
                    let folder = folder_of(&target).display();
                    return Err(context(format_args!("cannot create a file in {folder}"), error));
                }
            }
        }
        Err(busy())
    }

    pub fn target(&self) -> &Path {
        &self.target
    }

    pub fn commit(mut self, file: &File, sync: bool) -> io::Result<()> {
        let mut unfinished = unfinished();
        if !is_at(file, &self.temporary) {
            self.is_ours = false;
            return Err(io::Error::other("its temporary file was removed during the run"));
        }
        fs::rename(&self.temporary, &self.target)?;
        self.is_ours = false;
        unfinished.remove(&self.temporary);
        drop(unfinished);
        if sync { sync_folder(folder_of(&self.target)) } else { Ok(()) }
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        if self.is_ours && unfinished().remove(&self.temporary) {
            let _ = fs::remove_file(&self.temporary);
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

fn clear_leftover(path: &Path, if_busy: IfBusy) -> io::Result<()> {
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
        Ok(false) => Err(busy()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => Err(context(format_args!("cannot clear {}", path.display()), error)),
    }
}
