//! Calling the library: without the GIL, open to Ctrl-C, and safe after a fork.

use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, mem, process, thread};

use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use sudoku_gen::{Error, Workers};

use crate::arguments::{Argument, whole_or};

/// How often a long call looks for signals.
const PATIENCE: Duration = Duration::from_millis(50);

/// More sets of workers than this are not kept for later calls.
const MOST_IDLE: usize = 4;

/// Workers that no call is using, each with the process that started its threads. A call has its
/// own, so that cancelling it stops no other.
static IDLE: Mutex<Vec<(u32, Workers)>> = Mutex::new(vec![]);

/// A fork holds the GIL too, so it never copies this lock while it is taken.
fn idle(_: Python<'_>) -> MutexGuard<'static, Vec<(u32, Workers)>> {
    let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
    // Threads do not survive a fork, and dropping their pool could wait for a lock that one held.
    idle.extract_if(.., |(owner, _)| *owner != process::id()).for_each(mem::forget);
    idle
}

/// How many threads a call may use. 0 is one for each core.
#[derive(Clone, Copy)]
pub struct Threads(usize);

impl Threads {
    pub fn new(threads: Argument<'_, '_>) -> PyResult<Self> {
        whole_or(threads, "threads", 1..=u32::MAX.into(), 0).map(Self)
    }

    /// Does `work` on another thread, while this one looks for signals.
    pub fn run<T: Send>(
        self,
        py: Python<'_>,
        work: impl FnOnce(&Workers) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let new = Workers::new(self.0);
        let used =
            idle(py).extract_if(.., |(_, workers)| workers.threads() == new.threads()).next();
        let workers = used.map_or(new, |(_, workers)| workers);
        let outcome = py.detach(|| watch(&workers, work));
        workers.resume();
        let mut idle = idle(py);
        idle.insert(0, (process::id(), workers));
        idle.truncate(MOST_IDLE);
        outcome
    }
}

fn watch<T: Send>(
    workers: &Workers,
    work: impl FnOnce(&Workers) -> Result<T, Error> + Send,
) -> PyResult<T> {
    thread::scope(|scope| {
        let (working, ended) = channel::<()>();
        let worker = thread::Builder::new().spawn_scoped(scope, move || {
            let _until_it_ends = working;
            work(workers)
        })?;
        let mut signals = Ok(());
        while signals.is_ok() && ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
            // Python may be ending, while this is one of its daemon threads.
            signals = Python::try_attach(|py| py.check_signals())
                .unwrap_or(Ok(()))
                .inspect_err(|_| workers.cancel());
        }
        let outcome = worker.join().map_err(|_| PyRuntimeError::new_err("internal error"));
        signals.and(outcome)?.map_err(exception)
    })
}

pub fn exception(error: Error) -> PyErr {
    match error {
        Error::Io(error) => os_error(error),
        Error::Read(_)
        | Error::Invalid(_)
        | Error::Impossible(_)
        | Error::GaveUp(_)
        | Error::InputKept(_) => PyValueError::new_err(error.to_string()),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}

/// The library's errors keep their kind but not their number, so that is looked up again.
fn os_error(error: io::Error) -> PyErr {
    use io::ErrorKind::*;
    let name = match error.kind() {
        NotFound => "ENOENT",
        PermissionDenied => "EACCES",
        AlreadyExists => "EEXIST",
        WouldBlock => "EAGAIN",
        NotADirectory => "ENOTDIR",
        IsADirectory => "EISDIR",
        ReadOnlyFilesystem => "EROFS",
        StorageFull => "ENOSPC",
        QuotaExceeded => "EDQUOT",
        FileTooLarge => "EFBIG",
        InvalidFilename => "ENAMETOOLONG",
        InvalidInput => "EINVAL",
        BrokenPipe => "EPIPE",
        OutOfMemory => return error.into(),
        _ => "EIO",
    };
    let number = Python::try_attach(|py| py.import("errno")?.getattr(name)?.extract::<i32>());
    PyOSError::new_err((number.and_then(Result::ok), error.to_string()))
}

/// The same kind of error, with a place before its message.
pub fn blame(py: Python<'_>, place: impl std::fmt::Display, error: PyErr) -> PyErr {
    let message = format!("{place}: {}", error.value(py));
    match error.is_instance_of::<PyValueError>(py) {
        true => PyValueError::new_err(message),
        false => PyErr::from_type(error.get_type(py), message),
    }
}

/// A file that is missing is an `OSError`, as in the rest of Python.
pub fn check_exists(py: Python<'_>, path: &Path) -> PyResult<()> {
    py.import("os")?.call_method1("stat", (path.as_os_str(),)).map(drop)
}

/// Gives an `OSError` the name of its file.
pub fn about_file(py: Python<'_>, path: &Path) -> impl Fn(PyErr) -> PyErr {
    move |error| match error.is_instance_of::<PyOSError>(py) {
        true => error.value(py).setattr("filename", path.as_os_str()).err().unwrap_or(error),
        false => error,
    }
}

pub fn no_room(count: usize) -> PyErr {
    PyMemoryError::new_err(format!("no room for {count} boards"))
}

/// Like `map` and `collect`, for a loop that needs the GIL and may be long.
pub fn map_each<T, U>(
    py: Python<'_>,
    items: impl IntoIterator<Item = T>,
    mut convert: impl FnMut(usize, T) -> PyResult<U>,
) -> PyResult<Vec<U>> {
    let items = items.into_iter();
    let mut converted = vec![];
    let count = items.size_hint().0;
    converted.try_reserve(count).map_err(|_| no_room(count))?;
    for (at, item) in items.enumerate() {
        if at % 1_024 == 1_023 {
            py.check_signals()?;
        }
        converted.push(convert(at, item)?);
    }
    Ok(converted)
}
