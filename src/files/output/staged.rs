//! A file written beside its target, and renamed over it when complete.
//!
//! The file has the target's usual temporary name, and is locked while a run writes it. So a second run finds
//! the lock and stops, while a file that nobody has locked was left by a killed run and can be removed. The
//! file is always created anew, so a link that someone has planted there is never followed.
//!
//! Locks only save work. Where they are absent, or unseen by other machines, a run still
//! publishes and removes no file but its own, because it [claims](claim) it first.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::checks::folder_of;
use super::temporary::{
    claim, is_temporary, private_name, rename_if_absent, sweep_stale, usual_name,
};
use super::{Target, Undo, platform};
use crate::base::error::context;

/// Each retry follows another run's step, so this many are plenty.
const MOST_RACES: usize = 1_000;

#[derive(Clone, Copy, PartialEq)]
pub enum IfBusy {
    Fail,
    Wait,
}

pub fn is_busy(error: &io::Error) -> bool {
    error.kind() == ErrorKind::WouldBlock
}

#[derive(Debug)]
pub struct Staged {
    undo: Undo,
    /// A second handle, which keeps the lock after the writer's is closed.
    file: Arc<File>,
    temporary: PathBuf,
    target: PathBuf,
}

/// What became of a file that had the usual name.
enum Leftover {
    Gone,
    InUse,
    /// The leftover cannot be opened, locked or removed, so it may be in use.
    Stays,
}

impl Staged {
    pub fn create(target: &Path, if_busy: IfBusy) -> io::Result<(File, Self)> {
        let usual = usual_name(target);
        for _ in 0..MOST_RACES {
            match Self::create_as(&usual, target) {
                // Before the lock is ours, another run may take the file for a leftover.
                Ok((file, staged)) => {
                    if !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
                        && platform::is_at(&file, &usual)
                    {
                        return Ok((file, staged));
                    }
                }
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                Err(_) => match clear_leftover(&usual, if_busy) {
                    Leftover::Gone => {}
                    Leftover::InUse => break,
                    Leftover::Stays => {
                        sweep_stale(target);
                        return Self::create_private(target);
                    }
                },
            }
        }
        Err(io::Error::new(ErrorKind::WouldBlock, "another run is writing it"))
    }

    pub fn create_private(target: &Path) -> io::Result<(File, Self)> {
        Self::create_as(&private_name(target), target)
    }

    fn create_as(temporary: &Path, target: &Path) -> io::Result<(File, Self)> {
        let folder = folder_of(target).display();
        // The program may change its working folder before the file is committed.
        let (temporary, target) = (std::path::absolute(temporary)?, std::path::absolute(target)?);
        let has_old = target.exists();
        let (file, undo) = Undo::start(|| {
            let file = Arc::new(platform::create_new(&temporary, has_old)?);
            let ours = file.clone();
            let path = temporary.clone();
            Ok((file, move || drop(remove(&ours, &path))))
        })
        .map_err(|error| context(format_args!("cannot create a file in {folder}"), error))?;
        if has_old {
            platform::inherit(&file, &temporary, &target)
                .map_err(|error| context("cannot keep its permissions", error))?;
        }
        Ok((file.try_clone()?, Self { undo, file, temporary, target }))
    }

    pub fn target(&self) -> &Path {
        &self.target
    }

    pub fn commit(self, target: &Target, sync: bool) -> io::Result<()> {
        self.undo.finish(|| {
            let Some(ours) = claim(&self.temporary, |path| platform::is_at(&self.file, path))?
            else {
                let cause = "its temporary file was removed, perhaps by another run";
                return Err(io::Error::new(ErrorKind::WouldBlock, cause));
            };
            target.replace_with(&ours).inspect_err(|_| drop(fs::remove_file(&ours)))
        })?;
        if sync { platform::sync_folder(folder_of(&self.target)) } else { Ok(()) }
    }

    /// Puts a file with a private name in place, unless the target exists. Returns whether it did.
    pub fn commit_if_absent(self) -> io::Result<bool> {
        let is_new = self.undo.finish(|| rename_if_absent(&self.temporary, &self.target))?;
        platform::sync_folder(folder_of(&self.target)).map(|()| is_new)
    }
}

/// Removes a folder's temporary files, except those that a run has locked.
pub fn sweep_unlocked(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_temporary(&entry.file_name()) {
            clear_leftover(&entry.path(), IfBusy::Fail);
        }
    }
}

/// Removes `path` if it is this file.
fn remove(file: &File, path: &Path) -> io::Result<()> {
    claim(path, |path| platform::is_at(file, path))?.map_or(Ok(()), fs::remove_file)
}

fn clear_leftover(path: &Path, if_busy: IfBusy) -> Leftover {
    let clear = || {
        if !fs::symlink_metadata(path)?.is_file() {
            return fs::remove_file(path).map(|()| Leftover::Gone);
        }
        let file = platform::open_to_lock(path)?;
        match file.try_lock() {
            Ok(()) => remove(&file, path).map(|()| Leftover::Gone),
            Err(TryLockError::WouldBlock) if if_busy == IfBusy::Wait => {
                file.lock().map(|()| Leftover::Gone)
            }
            Err(TryLockError::WouldBlock) => Ok(Leftover::InUse),
            Err(TryLockError::Error(_)) => Ok(Leftover::Stays),
        }
    };
    clear().unwrap_or_else(|error| {
        if error.kind() == ErrorKind::NotFound { Leftover::Gone } else { Leftover::Stays }
    })
}
