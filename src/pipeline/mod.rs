//! Chunks made in parallel and written in order. This module knows no sudoku.
//!
//! ```text
//!   +--------- spawns job n ---------> rayon workers
//!   |                                       | chunk n
//! writer <--- slots, oldest first --- bounded channel with room for one chunk
//! ```
//!
//! The writer keeps a *window* of jobs under way, and spawns another as it takes each chunk. So
//! workers never block, memory is bounded, and there is no reorder buffer.

mod window;

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};
use window::Window;

/// More threads than this, or than the cores if those are more, only waste memory.
const MOST_THREADS: usize = 256;

static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));

/// Set once nobody wants further chunks. A long job should look at it and return early.
#[derive(Default)]
pub struct Cancel(AtomicBool);

impl Cancel {
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// A pool of worker threads.
pub struct Workers(ThreadPool);

impl Workers {
    /// The number of workers for a request: one for each available core by default.
    pub fn count_for(requested: Option<NonZeroUsize>) -> usize {
        requested.map_or(*CORES, |threads| threads.get().min(MOST_THREADS.max(*CORES)))
    }

    pub fn new(threads: usize) -> Result<Self> {
        let builder = ThreadPoolBuilder::new().num_threads(threads);
        builder
            .build()
            .map(Self)
            .map_err(|cause| Error::Thread(format!("cannot start a thread: {cause}")))
    }

    pub fn count(&self) -> usize {
        self.0.current_num_threads()
    }

    /// Runs `task`, and any parallel iterator inside it, on these workers.
    pub fn install<T: Send>(&self, task: impl FnOnce() -> T + Send) -> T {
        self.0.install(task)
    }

    /// Turns each job into a chunk on the workers, and writes the chunks in job order.
    ///
    /// The calling thread is the writer. `make` gets a used chunk to overwrite. The error that
    /// comes first in job order ends the run.
    pub fn run<Job: Send, Chunk: Default + Send, E: From<Error> + Send>(
        &self,
        jobs: impl Iterator<Item = Result<Job, E>>,
        make: impl Fn(Job, &mut Chunk, &Cancel) -> Result<(), E> + Sync,
        mut write: impl FnMut(&mut Chunk) -> Result<(), E>,
    ) -> Result<(), E> {
        let spares = Spares(Mutex::default());
        let cancel = Cancel::default();
        let make = |job: Job| {
            let mut chunk = spares.lock().pop().unwrap_or_default();
            catching_panics(|| make(job, &mut chunk, &cancel)).map(|()| chunk)
        };
        let mut jobs = jobs.fuse();
        let mut has_failed = false;

        self.0.in_place_scope_fifo(|scope| {
            // The scope waits for its jobs, so they must be told however this ends.
            let _cancel_on_exit = CancelOnDrop(&cancel);
            let mut window = Window::new(self.window());
            loop {
                while window.has_room()
                    && !has_failed
                    && let Some(job) = jobs.next()
                {
                    has_failed = job.is_err();
                    let (slot, make, cancel) = (window.add_slot(), &make, &cancel);
                    scope.spawn_fifo(move |_| {
                        if !cancel.is_set() {
                            // Sending fails only if the writer has stopped.
                            let _ = slot.send(job.and_then(make));
                        }
                    });
                }
                if window.widen_if_starved() {
                    continue;
                }
                let Some(slot) = window.take_oldest() else { return Ok(()) };
                let mut chunk =
                    slot.recv().map_err(|_| Error::Thread("a worker stopped".into()))??;
                write(&mut chunk)?;
                spares.lock().push(chunk);
            }
        })
    }

    /// The most chunks under way at once: enough that one slow chunk idles no core.
    pub fn window(&self) -> usize {
        2 * self.count().min(*CORES) + 6
    }
}

struct CancelOnDrop<'a>(&'a Cancel);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.0.store(true, Ordering::Relaxed);
    }
}

/// Written chunks. The latest is reused first, as it is the likeliest to be in a cache.
struct Spares<Chunk>(Mutex<Vec<Chunk>>);

impl<Chunk> Spares<Chunk> {
    fn lock(&self) -> MutexGuard<'_, Vec<Chunk>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Turns a panic in `task` into an error.
pub fn catching_panics<T, E: From<Error>>(task: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    catch_unwind(AssertUnwindSafe(task)).unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(Error::Thread(format!("internal error: {message}")).into())
    })
}

#[cfg(test)]
mod tests;
