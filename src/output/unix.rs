//! Files on Unix.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;

use rustix::fs::{Access, access, statvfs};
use rustix::process::{Resource, geteuid, getrlimit};

/// Standard output without its line buffer.
pub fn stdout() -> io::Result<File> {
    io::stdout().as_fd().try_clone_to_owned().map(File::from)
}

/// Whether the path names an open descriptor, as `/dev/stdout` leads to. The file behind one
/// belongs to whoever opened it, so it must not be replaced.
pub fn is_stream_name(path: &Path) -> bool {
    let folder = fs::canonicalize(super::folder_of(path));
    folder.is_ok_and(|it| {
        it == Path::new("/dev/fd") || (it.starts_with("/proc") && it.ends_with("fd"))
    })
}

pub fn open_stream(path: &Path) -> io::Result<File> {
    // Opening it again would give it a position of its own, and fails for a socket.
    let stdout = stdout()?;
    if is_same_file(&stdout.metadata()?, &fs::metadata(path)?) {
        return Ok(stdout);
    }
    OpenOptions::new().append(true).open(path)
}

/// A private file is for one that will inherit its permissions. Any other follows the umask.
pub fn create_new(path: &Path, is_private: bool) -> io::Result<File> {
    OpenOptions::new()
        .write(true)
        .create_new(true)
        .mode(if is_private { 0o600 } else { 0o666 })
        .open(path)
}

pub fn open_to_lock(path: &Path) -> io::Result<File> {
    // NFS grants an exclusive lock only on a file that is open for writing.
    let open = |write| {
        OpenOptions::new()
            .read(true)
            .write(write)
            .custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK)
            .open(path)
    };
    open(true).or_else(|_| open(false))
}

pub fn inherit(file: &File, old: &Metadata) -> io::Result<()> {
    // Only root may give a file away, and only a member may choose its group.
    let _ = fchown(file, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(file, None, Some(old.gid())));
    match file.set_permissions(old.permissions()) {
        // Some file systems have one fixed mode for all files.
        Err(_) if file.metadata()?.mode() == old.mode() => Ok(()),
        outcome => outcome,
    }
}

pub fn may_write(path: &Path) -> bool {
    access(path, Access::WRITE_OK).is_ok()
}

pub fn is_same_file(a: &Metadata, b: &Metadata) -> bool {
    (a.dev(), a.ino()) == (b.dev(), b.ino())
}

pub fn free_space(folder: &Path) -> Option<u128> {
    let disk = statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    let blocks = if geteuid().is_root() { disk.f_bfree } else { disk.f_bavail };
    Some(u128::from(blocks) * u128::from(disk.f_frsize))
}

pub fn size_limit() -> Option<u128> {
    getrlimit(Resource::Fsize).current.map(u128::from)
}

/// Reserves the space, so that a full disk shows now. It also spares ext4 the flush that it
/// would otherwise make when the file replaces another.
#[cfg(target_os = "linux")]
pub fn preallocate(file: &File, size: u64) -> io::Result<()> {
    use rustix::io::Errno;
    match rustix::fs::fallocate(file, rustix::fs::FallocateFlags::empty(), 0, size) {
        Err(error @ (Errno::NOSPC | Errno::DQUOT | Errno::FBIG)) => Err(error.into()),
        _ => Ok(()),
    }
}

#[cfg(not(target_os = "linux"))]
pub fn preallocate(_: &File, _: u64) -> io::Result<()> {
    Ok(())
}
