//! Files on Unix.

use std::fs::{self, File, Metadata, OpenOptions, Permissions};
use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, IntoRawFd};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::Path;

use rustix::fs::{Access, access, statvfs};
use rustix::io::Errno;
use rustix::process::{Resource, geteuid, getrlimit};

use super::checks::{folder_of, refuse};

/// Standard output without its line buffer.
pub fn stdout() -> io::Result<File> {
    io::stdout().as_fd().try_clone_to_owned().map(File::from).inspect(widen_pipe)
}

/// A pipe holds 64 KiB unless it is told otherwise, and its two ends then mostly wait for each other.
fn widen_pipe(_file: &File) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(_file, 512 << 10);
}

/// Whether the path names an open descriptor, as `/dev/stdout` does. The file behind a descriptor belongs to
/// whoever opened it, so it must not be replaced.
pub fn is_stream_name(path: &Path) -> bool {
    let folder = fs::canonicalize(folder_of(path));
    folder.is_ok_and(|folder| {
        folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
    })
}

pub fn open_stream(path: &Path) -> io::Result<File> {
    // Opening it again would give it a position of its own, and fails for a socket.
    let stdout = stdout()?;
    if is_same_file(&stdout.metadata()?, &fs::metadata(path)?) {
        return Ok(stdout);
    }
    OpenOptions::new().append(true).open(path).inspect(widen_pipe)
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

/// Gives a new file the owner and the permissions of the old one. Nobody gets more access than before.
pub fn inherit(file: &File, _path: &Path, old_path: &Path) -> io::Result<()> {
    const SET_USER: u32 = 0o4000;
    const SET_GROUP: u32 = 0o2000;
    let old = match fs::metadata(old_path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        old => old?,
    };
    // Only root may change a file's owner, and only a member of a group may give a file to that group.
    let _ = fchown(file, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(file, None, Some(old.gid())));
    #[cfg(target_os = "linux")]
    copy_acls(file, old_path)?;

    let new = file.metadata()?;
    let mut mode = old.mode();
    if new.uid() != old.uid() {
        mode &= !SET_USER;
    }
    if new.gid() != old.gid() {
        // The new group was among the others, so it loses what those lack.
        let others_lack = !mode & 0o007;
        mode &= !(SET_GROUP | others_lack << 3);
    }
    match file.set_permissions(Permissions::from_mode(mode)) {
        // Some file systems have one fixed mode for all files.
        Err(_) if new.mode() == old.mode() => Ok(()),
        outcome => outcome,
    }
}

/// Copies the access list. If the old file has none, the new file loses any list that it inherited from its
/// folder.
#[cfg(target_os = "linux")]
fn copy_acls(file: &File, old: &Path) -> io::Result<()> {
    use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr};
    const LARGEST_ATTRIBUTE: usize = 64 << 10;
    for name in ["system.posix_acl_access", "system.nfs4_acl"] {
        let mut list = Vec::with_capacity(LARGEST_ATTRIBUTE);
        match getxattr(old, name, rustix::buffer::spare_capacity(&mut list)) {
            Ok(_) => fsetxattr(file, name, &list, XattrFlags::empty())?,
            Err(Errno::NODATA) => drop(fremovexattr(file, name)),
            Err(Errno::OPNOTSUPP | Errno::NOSYS) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}

/// Refuses a file that no rename can replace, or that this user may not change.
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    const STICKY: u32 = 0o1000;
    const INSTEAD: &str = "choose another name, or write into it through standard output";
    if access(path, Access::WRITE_OK).is_err() {
        return refuse(ErrorKind::PermissionDenied, "it is read-only");
    }
    let file = fs::metadata(path)?;
    let folder = fs::metadata(folder_of(path))?;
    let user = geteuid();
    if folder.mode() & STICKY != 0
        && !user.is_root()
        && ![file.uid(), folder.uid()].contains(&user.as_raw())
    {
        let cause = format!(
            "it is another user's file in a sticky folder, and so cannot be replaced; {INSTEAD}"
        );
        return refuse(ErrorKind::PermissionDenied, cause);
    }
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, StatxAttributes, StatxFlags, statx};
        let found = statx(CWD, path, AtFlags::empty(), StatxFlags::empty());
        let attributes = found.map_or(StatxAttributes::empty(), |status| status.stx_attributes);
        if attributes.contains(StatxAttributes::MOUNT_ROOT) {
            let cause = format!(
                "it is a mount point, and so cannot be replaced; mount its folder, {INSTEAD}"
            );
            return refuse(ErrorKind::ResourceBusy, cause);
        }
        if attributes.contains(StatxAttributes::APPEND) {
            return refuse(ErrorKind::PermissionDenied, "it is append-only");
        }
    }
    Ok(())
}

/// Whether `path` is this open file itself, and not a link to it.
pub fn is_at(file: &File, path: &Path) -> bool {
    matches!((file.metadata(), fs::symlink_metadata(path)), (Ok(a), Ok(b)) if is_same_file(&a, &b))
}

pub fn is_same(file: &File, other: &File) -> bool {
    matches!((file.metadata(), other.metadata()), (Ok(a), Ok(b)) if is_same_file(&a, &b))
}

fn is_same_file(a: &Metadata, b: &Metadata) -> bool {
    (a.dev(), a.ino()) == (b.dev(), b.ino())
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// Flushes fully, or else plainly: macOS refuses a full flush on SMB.
pub fn sync(file: &File) -> io::Result<()> {
    #[cfg(not(target_vendor = "apple"))]
    use rustix::fs::fdatasync as plain_sync;
    #[cfg(target_vendor = "apple")]
    use rustix::fs::fsync as plain_sync;
    match file.sync_all() {
        Err(error) if is_unsupported(&error) => Ok(plain_sync(file)?),
        outcome => outcome,
    }
}

pub fn sync_if_supported(file: &File) -> io::Result<()> {
    sync(file).or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Makes the names in a folder durable, where the system has a way to.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder).map_or(Ok(()), |folder| sync_if_supported(&folder))
}

fn is_unsupported(error: &io::Error) -> bool {
    let refusals = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::NOTTY, Errno::NOSYS];
    Errno::from_io_error(error).is_some_and(|errno| refusals.contains(&errno))
}

#[expect(unsafe_code, reason = "dropping a file hides the error of closing it")]
pub fn close(file: File) -> io::Result<()> {
    // SAFETY: `into_raw_fd` gives up the descriptor, so nothing else closes or uses it.
    if unsafe { libc::close(file.into_raw_fd()) } == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}

pub fn free_space(folder: &Path) -> Option<u128> {
    let disk = statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    let blocks = if geteuid().is_root() { disk.f_bfree } else { disk.f_bavail };
    Some(u128::from(blocks) * u128::from(disk.f_frsize))
}

pub fn size_limit() -> Option<u128> {
    getrlimit(Resource::Fsize).current.map(u128::from)
}

/// Reserves the space, so that a full disk shows now. This also turns off the flush that ext4 would otherwise
/// make when the file replaces another, so the caller must decide whether to flush.
#[cfg(target_os = "linux")]
pub fn preallocate(file: &File, size: u64) -> io::Result<()> {
    match rustix::fs::fallocate(file, rustix::fs::FallocateFlags::empty(), 0, size) {
        Err(error @ (Errno::NOSPC | Errno::DQUOT | Errno::FBIG)) => Err(error.into()),
        _ => Ok(()),
    }
}

#[cfg(not(target_os = "linux"))]
pub fn preallocate(_: &File, _: u64) -> io::Result<()> {
    Ok(())
}
