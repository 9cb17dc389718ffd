//! Files on Windows.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsHandle;
use std::path::Path;
use std::ptr::null_mut;
use std::time::Duration;

use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Security::{DACL_SECURITY_INFORMATION, GetFileSecurityW, SetFileSecurityW};
use windows_sys::Win32::Storage::FileSystem::{
    DELETE, FILE_FLAG_OPEN_REPARSE_POINT, GetDiskFreeSpaceExW,
};

use super::checks::refuse;
pub use crate::base::paths::is_windows_stream as is_stream_name;

/// Standard output without its line buffer.
pub fn stdout() -> io::Result<File> {
    io::stdout().as_handle().try_clone_to_owned().map(File::from)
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

/// Gives a new file the access list of the old one, if the file system has access lists.
#[expect(unsafe_code, reason = "the standard library has no access lists")]
pub fn inherit(_file: &File, path: &Path, old_path: &Path) -> io::Result<()> {
    // A list has at most 64 KiB, after a short header.
    const ROOM: u32 = 65 << 10;
    let mut descriptor = vec![0u64; ROOM as usize / 8];
    let mut needed = 0;
    let descriptor = descriptor.as_mut_ptr().cast();
    let new = wide(path);
    let old = wide(old_path);
    // SAFETY: the names end in a zero, and the aligned buffer has the size that is given. It is
    // used as a descriptor only if the first call has filled it.
    let has_failed = unsafe {
        GetFileSecurityW(old.as_ptr(), DACL_SECURITY_INFORMATION, descriptor, ROOM, &raw mut needed)
            != 0
            && SetFileSecurityW(new.as_ptr(), DACL_SECURITY_INFORMATION, descriptor) == 0
    };
    // A share may forbid changing lists, and then its folder's list holds for every file.
    match has_failed.then(io::Error::last_os_error) {
        Some(error)
            if !matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::Unsupported) =>
        {
            Err(error)
        }
        _ => Ok(()),
    }
}

/// Replacing a file takes the right to delete it, which most programs deny while they have it open.
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    match OpenOptions::new().access_mode(DELETE).open(path) {
        Err(error) if is_code(&error, ERROR_SHARING_VIOLATION) => {
            refuse(ErrorKind::ResourceBusy, "it is open in another program; close it there")
        }
        outcome => outcome.map(drop),
    }
}

/// Whether `path` is this open file itself, and not a link to it.
pub fn is_at(file: &File, path: &Path) -> bool {
    let there =
        OpenOptions::new().access_mode(0).custom_flags(FILE_FLAG_OPEN_REPARSE_POINT).open(path);
    there.is_ok_and(|other| is_same(file, &other))
}

pub fn is_same(file: &File, other: &File) -> bool {
    let id = |file: &File| {
        winapi_util::file::information(file)
            .map(|info| (info.volume_serial_number(), info.file_index()))
    };
    let (Ok((volume, index)), Ok((other_volume, other_index))) = (id(file), id(other)) else {
        return false;
    };
    // Wine gives volume 0 for a file that was renamed while it was open.
    index == other_index && (volume == other_volume || volume == 0)
}

/// Tries for two seconds, since virus scanners and indexers hold new files for a moment.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    for _ in 0..40 {
        match fs::rename(from, to) {
            Err(error)
                if is_code(&error, ERROR_SHARING_VIOLATION)
                    || is_code(&error, ERROR_ACCESS_DENIED) =>
            {
                std::thread::sleep(Duration::from_millis(50));
            }
            outcome => return outcome,
        }
    }
    fs::rename(from, to)
}

pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

pub use sync as sync_if_supported;

/// A folder cannot be flushed here.
pub fn sync_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Closing a handle tells of no lost write here.
pub fn close(_: File) -> io::Result<()> {
    Ok(())
}

#[expect(unsafe_code, reason = "the standard library cannot tell the free space")]
pub fn free_space(folder: &Path) -> Option<u128> {
    let folder = wide(&folder.join(""));
    let mut free = 0;
    // SAFETY: the name ends in a zero, `free` is valid to write, and the rest may be null.
    let is_known =
        unsafe { GetDiskFreeSpaceExW(folder.as_ptr(), &raw mut free, null_mut(), null_mut()) } != 0;
    is_known.then_some(free.into())
}

pub fn size_limit() -> Option<u128> {
    None
}

/// Reserves the space, so that a full disk shows now.
pub fn preallocate(file: &File, size: u64) -> io::Result<()> {
    file.set_len(size)
}

/// A name for the system. Its canonical form may be longer than 260 characters.
fn wide(path: &Path) -> Vec<u16> {
    fs::canonicalize(path).as_deref().unwrap_or(path).as_os_str().encode_wide().chain([0]).collect()
}

fn is_code(error: &io::Error, code: u32) -> bool {
    error.raw_os_error() == Some(code.cast_signed())
}
