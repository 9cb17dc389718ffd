//! Files on Windows, with what the standard library offers there.
//!
//! There is no check of free space, and no clean-up on Ctrl-C: the old file stays whole, and
//! the next run clears the temporary one.

use std::fs::{File, Metadata, OpenOptions};
use std::io;
use std::os::windows::io::AsHandle;
use std::path::Path;

/// Standard output without its line buffer.
pub fn stdout() -> io::Result<File> {
    io::stdout().as_handle().try_clone_to_owned().map(File::from)
}

/// Whether the path names a device or a pipe, such as `NUL`.
pub fn is_stream_name(path: &Path) -> bool {
    std::path::absolute(path)
        .is_ok_and(|path| path.as_os_str().as_encoded_bytes().starts_with(br"\\.\"))
}

pub fn open_stream(path: &Path) -> io::Result<File> {
    OpenOptions::new().write(true).open(path)
}

pub fn create_new(path: &Path, _is_private: bool) -> io::Result<File> {
    File::create_new(path)
}

pub fn open_to_lock(path: &Path) -> io::Result<File> {
    File::open(path)
}

pub fn inherit(file: &File, old: &Metadata) -> io::Result<()> {
    file.set_permissions(old.permissions())
}

/// The read-only attribute, which the caller checks, is all that can be known beforehand.
pub fn may_write(_: &Path) -> bool {
    true
}

/// File ids are not available, so the time of creation stands in for one.
pub fn is_same_file(a: &Metadata, b: &Metadata) -> bool {
    a.created().ok() == b.created().ok()
}

pub fn free_space(_: &Path) -> Option<u128> {
    None
}

pub fn size_limit() -> Option<u128> {
    None
}

/// Reserves the space, so that a full disk shows now.
pub fn preallocate(file: &File, size: u64) -> io::Result<()> {
    file.set_len(size)
}
