//! Chunks made in parallel and written in order.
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
mod workers;

pub use workers::{Cancel, Meter, Progress, Workers};

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::ScopeFifo;

use crate::base::error::{Error, Result};
use window::Window;

impl Workers {
    /// Turns each job into a chunk on the workers, and writes the chunks in job order.
    ///
    /// The calling thread is the writer. `make` gets a used chunk to overwrite. The error that
    /// comes first in job order ends the run.
    pub(crate) fn run<Job: Send, Chunk: Default + Send>(
        &self,
        jobs: impl Iterator<Item = Result<Job>>,
        make: impl Fn(Job, &mut Chunk, &Cancel) -> Result<()> + Sync,
        mut write: impl FnMut(&mut Chunk) -> Result<()>,
    ) -> Result<()> {
        // Written chunks. The latest is reused first, as it is the likeliest to be in a cache.
        let spares = Mutex::new(vec![]);
        let spares = || spares.lock().unwrap_or_else(PoisonError::into_inner);
        let make = |job, cancel: &Cancel| {
            let mut chunk = spares().pop().unwrap_or_default();
            make(job, &mut chunk, cancel).map(|()| chunk)
        };
        self.pipeline(|pipeline| {
            pipeline.map(jobs, make).try_for_each(|chunk| {
                let mut chunk = chunk?;
                write(&mut chunk).map(|()| spares().push(chunk))
            })
        })
    }

    /// Lends `body` a pipeline. When it returns, unfinished jobs are cancelled and waited for.
    pub(crate) fn pipeline<'scope, T>(
        &self,
        body: impl FnOnce(&Pipeline<'_, 'scope>) -> Result<T>,
    ) -> Result<T> {
        self.pool()?.in_place_scope_fifo(|scope| {
            body(&Pipeline {
                scope,
                cancel: self.cancel_signal(),
                widest: self.window(),
                has_own_core: self.leave_a_core(),
            })
        })
    }
}

pub struct Pipeline<'a, 'scope> {
    scope: &'a ScopeFifo<'scope>,
    cancel: Cancel,
    widest: usize,
    has_own_core: bool,
}

impl<'scope> Pipeline<'_, 'scope> {
    /// Like [`Iterator::map`], but `make` runs on the workers, a few jobs ahead of the caller.
    /// The results of one `map` may be the jobs of another.
    pub fn map<Job: Send + 'scope, Made: Send + 'scope>(
        &self,
        jobs: impl Iterator<Item = Result<Job>>,
        make: impl Fn(Job, &Cancel) -> Result<Made> + Send + Sync + 'scope,
    ) -> impl Iterator<Item = Result<Made>> {
        let mut jobs = jobs.fuse();
        let make = Arc::new(make);
        let mut window = Window::new(self.widest, self.has_own_core);
        let mut has_failed = false;
        std::iter::from_fn(move || {
            loop {
                while window.has_room()
                    && !has_failed
                    && let Some(job) = jobs.next()
                {
                    has_failed = job.is_err();
                    let slot = window.add_slot();
                    let make = make.clone();
                    let cancel = self.cancel.clone();
                    self.scope.spawn_fifo(move |_| {
                        let made =
                            catching_panics(|| cancel.check().and_then(|()| make(job?, &cancel)));
                        // Sending fails only if the caller has stopped listening.
                        let _ = slot.send(made);
                    });
                }
                if !window.widen_if_starved() {
                    let made = window.take_oldest()?.recv();
                    return Some(
                        made.unwrap_or_else(|_| Err(Error::Thread("a worker stopped".into()))),
                    );
                }
            }
        })
    }
}

impl Drop for Pipeline<'_, '_> {
    fn drop(&mut self) {
        self.cancel.set();
    }
}

/// Turns a panic in `task` into an error. Only the panic hook learns where it happened.
fn catching_panics<T>(task: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(task)).unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(Error::Thread(format!("internal error: {message}")))
    })
}

#[cfg(test)]
mod tests;
