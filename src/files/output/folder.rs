//! A new folder that is filled under a temporary name, and appears whole or not at all.
//!
//! An empty folder that exists is filled from within. So it keeps its owner and its mode, and may
//! be a mount point or a shell's working folder.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::checks::{folder_of, refuse};
use super::temporary::{is_temporary, private_name};
use super::{Undo, cannot_write, check_room, platform};

pub struct StagedFolder {
    undo: Undo,
    temporary: PathBuf,
    target: PathBuf,
    name: String,
}

impl StagedFolder {
    /// The target must be missing or empty, since a folder may hold anything of its owner's.
    pub fn create(path: &Path) -> io::Result<Self> {
        let name = path.display().to_string();
        let create = || {
            let target = std::path::absolute(path)?;
            let temporary = match check_empty(&target) {
                Ok(()) => private_name(&target.join("new")),
                Err(error) if error.kind() == ErrorKind::NotFound => private_name(&target),
                Err(error) => return Err(error),
            };
            let ours = temporary.clone();
            let ((), undo) = Undo::start(|| {
                fs::create_dir_all(&temporary)
                    .map(|()| ((), move || drop(fs::remove_dir_all(ours))))
            })?;
            Ok(Self { undo, temporary, target, name: name.clone() })
        };
        create().map_err(|error| cannot_write(&name, error))
    }

    /// The path for a file in this folder. Its parent folder is created.
    pub fn file(&self, relative: impl AsRef<Path>) -> io::Result<PathBuf> {
        let path = self.temporary.join(relative);
        fs::create_dir_all(folder_of(&path)).map_err(|error| cannot_write(&self.name, error))?;
        Ok(path)
    }

    /// Refuses files of these sizes if they cannot fit.
    pub fn check_room(&self, sizes: impl Iterator<Item = u128> + Clone) -> io::Result<()> {
        let total = sizes.clone().fold(0, u128::saturating_add);
        check_room(&self.temporary, total, sizes.max().unwrap_or(0))
            .map_err(|error| cannot_write(&self.name, error))
    }

    /// Puts the folder in place. If the target folder exists already, the file named `last` appears after all
    /// others.
    pub fn commit(self, last: &str) -> io::Result<()> {
        let Self { undo, temporary, target, name } = self;
        let parent = folder_of(&temporary);
        let put_in_place = || match parent == target {
            true => move_up(&temporary, last),
            false => fs::rename(&temporary, &target),
        };
        let committed = undo.finish(put_in_place).and_then(|()| platform::sync_folder(parent));
        committed.map_err(|error| cannot_write(name, error))
    }
}

fn check_empty(folder: &Path) -> io::Result<()> {
    // A new ext4 disk has `lost+found` at its top.
    let is_content = |name: &std::ffi::OsStr| !is_temporary(name) && name != "lost+found";
    match fs::read_dir(folder)?.flatten().any(|entry| is_content(&entry.file_name())) {
        true => refuse(ErrorKind::AlreadyExists, "it is not empty; remove it, or use a new folder"),
        false => Ok(()),
    }
}

/// Moves all that `folder` holds into its parent, or else nothing.
fn move_up(folder: &Path, last: &str) -> io::Result<()> {
    let parent = folder_of(folder);
    check_empty(parent)?;
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    // Folders go first. Renaming one fails if another run has just put its own there.
    names.sort_by_key(|name| (name == last, folder.join(name).is_file(), name.clone()));
    for (moved, name) in names.iter().enumerate() {
        fs::rename(folder.join(name), parent.join(name)).inspect_err(|_| {
            for name in &names[..moved] {
                let _ = fs::rename(parent.join(name), folder.join(name));
            }
        })?;
    }
    fs::remove_dir(folder)
}
