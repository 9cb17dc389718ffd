//! Looking at a path that a user gave, before it is opened.

use std::path::Path;

/// Whether the path names a device of Windows, such as `NUL`, or a named pipe there. Even a look at such a pipe, as by
/// [`Path::exists`], would use up its connection. So only the name is judged.
pub fn is_windows_stream(path: &Path) -> bool {
    cfg!(windows)
        && std::path::absolute(path).is_ok_and(|path| {
            let path = path.to_string_lossy().to_ascii_lowercase();
            let parts = Vec::from_iter(path.split('\\'));
            matches!(parts[..], ["", "", ".", _] | ["", "", _, "pipe", _, ..])
        })
}

/// [`Path::is_dir`] for a path that may be a named pipe.
pub fn is_folder(path: &Path) -> bool {
    !is_windows_stream(path) && path.is_dir()
}
