//! A new folder that is filled under a temporary name, and appears whole or not at all.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::checks::folder_of;
use super::temporary::private_name;
use super::{Undo, cannot_write, platform};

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
            let is_taken = match fs::read_dir(path) {
                Ok(mut entries) => entries.next().is_some(),
                Err(error) if error.kind() == ErrorKind::NotFound => false,
                Err(error) => return Err(error),
            };
            if is_taken {
                let cause = "it is not empty; remove it, or use a new folder";
                return Err(io::Error::new(ErrorKind::AlreadyExists, cause));
            }
            // A link to a folder stays a link.
            let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            let temporary = private_name(&target);
            let ours = temporary.clone();
            let ((), undo) = Undo::start(|| {
                fs::create_dir_all(&temporary)
                    .map(|()| ((), move || drop(fs::remove_dir_all(ours))))
            })?;
            Ok(Self { undo, temporary, target, name: name.clone() })
        };
        create().map_err(|error| cannot_write(&name, error))
    }

    /// The path of a file in it, whose own folder is made.
    pub fn file(&self, relative: impl AsRef<Path>) -> io::Result<PathBuf> {
        let path = self.temporary.join(relative);
        fs::create_dir_all(folder_of(&path)).map_err(|error| cannot_write(&self.name, error))?;
        Ok(path)
    }

    pub fn commit(self) -> io::Result<()> {
        let Self { undo, temporary, target, name } = self;
        let rename = || {
            // This fails unless it is still empty, and then so does the renaming.
            let _ = fs::remove_dir(&target);
            fs::rename(&temporary, &target)
        };
        let committed =
            undo.finish(rename).and_then(|()| platform::sync_folder(folder_of(&target)));
        committed.map_err(|error| cannot_write(name, error))
    }
}
