//! Chunks made in parallel and written in order. This module knows no sudoku.
//!
//! ```text
//!              spawns job n             sends chunk n into slot n
//! dispatcher ---------------> workers -----------------------------+
//!     |                                                            v
//!     +--- bounded channel of slots, in job order ------------> writer
//! ```
//!
//! Only the dispatcher waits for room, so workers never block and memory is bounded by the
//! channel. The writer takes the slots in order, so there is no reorder buffer.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use crossbeam_channel::{Receiver, bounded};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};

/// More threads than this, or than the cores if those are more, only waste memory.
const MOST_THREADS: usize = 256;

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
        let cores = || thread::available_parallelism().map_or(1, NonZeroUsize::get);
        match requested.map(NonZeroUsize::get) {
            None => cores(),
            Some(threads @ ..=MOST_THREADS) => threads,
            Some(threads) => threads.min(cores().max(MOST_THREADS)),
        }
    }

    pub fn new(threads: usize) -> Result<Self> {
        let builder = ThreadPoolBuilder::new().num_threads(threads);
        builder.build().map(Self).map_err(cannot_start)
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
        jobs: impl Iterator<Item = Result<Job, E>> + Send,
        make: impl Fn(Job, &mut Chunk, &Cancel) -> Result<(), E> + Sync,
        mut write: impl FnMut(&mut Chunk) -> Result<(), E>,
    ) -> Result<(), E> {
        let (queue, slots) = bounded::<Receiver<Result<Chunk, E>>>(self.window());
        let spares = Spares(Mutex::default());
        let cancel = Cancel::default();

        let work = |job: Job| {
            let mut chunk = spares.lock().pop().unwrap_or_default();
            catch_unwind(AssertUnwindSafe(|| make(job, &mut chunk, &cancel)))
                .unwrap_or_else(|_| Err(panicked().into()))
                .map(|()| chunk)
        };
        let dispatch = || {
            let queue = queue;
            self.0.in_place_scope_fifo(|scope| {
                for job in jobs {
                    let (sender, slot) = bounded(1);
                    let is_last = job.is_err();
                    if queue.send(slot).is_err() {
                        break;
                    }
                    let (work, cancel) = (&work, &cancel);
                    scope.spawn_fifo(move |_| {
                        if !cancel.is_set() {
                            // Sending fails only if the writer has stopped.
                            let _ = sender.send(job.and_then(work));
                        }
                    });
                    if is_last {
                        break;
                    }
                }
            });
        };

        thread::scope(|scope| {
            let dispatcher =
                thread::Builder::new().spawn_scoped(scope, dispatch).map_err(cannot_start)?;
            let written = slots.into_iter().try_for_each(|slot| {
                let mut chunk = slot.recv().map_err(|_| panicked())??;
                write(&mut chunk)?;
                spares.lock().push(chunk);
                Ok(())
            });
            cancel.0.store(true, Ordering::Relaxed);
            let dispatched = dispatcher.join().map_err(|_| panicked().into());
            written.and(dispatched)
        })
    }

    /// How many chunks may wait for the writer: enough that one slow chunk idles no worker.
    pub fn window(&self) -> usize {
        2 * self.count() + 6
    }
}

/// Written chunks. The latest is reused first, as it is the likeliest to be in a cache.
struct Spares<Chunk>(Mutex<Vec<Chunk>>);

impl<Chunk> Spares<Chunk> {
    fn lock(&self) -> MutexGuard<'_, Vec<Chunk>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn cannot_start(cause: impl std::fmt::Display) -> Error {
    Error::Thread(format!("cannot start a thread: {cause}"))
}

fn panicked() -> Error {
    Error::Thread("a thread stopped by a panic; this is a bug".into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::AtomicUsize;
    use std::time::Duration;

    fn copy(job: usize, chunk: &mut usize, _: &Cancel) -> Result<()> {
        *chunk = job;
        Ok(())
    }

    #[test]
    fn chunks_arrive_in_order_however_long_each_takes() {
        for threads in [1, 2, 8] {
            let mut written = vec![];
            let uneven = |job: usize, chunk: &mut usize, cancel: &Cancel| {
                thread::sleep(Duration::from_micros((job * 37 % 200) as u64));
                copy(job, chunk, cancel)
            };
            let write = |chunk: &mut usize| {
                written.push(*chunk);
                Ok(())
            };
            Workers::new(threads).unwrap().run((0..300).map(Ok), uneven, write).unwrap();
            assert!(written.into_iter().eq(0..300));
        }
    }

    #[test]
    fn a_slow_writer_holds_the_workers_back() {
        let workers = Workers::new(4).unwrap();
        let started = AtomicUsize::new(0);
        let make = |job, chunk: &mut usize, cancel: &Cancel| {
            started.fetch_add(1, Ordering::SeqCst);
            copy(job, chunk, cancel)
        };
        let write = |chunk: &mut usize| {
            thread::sleep(Duration::from_micros(300));
            assert!(started.load(Ordering::SeqCst) <= *chunk + 1 + workers.window());
            Ok(())
        };
        workers.run((0..200).map(Ok), make, write).unwrap();
    }

    #[test]
    fn a_failed_write_cancels_endless_work() {
        let make = |job, _: &mut usize, cancel: &Cancel| {
            while job > 0 && !cancel.is_set() {
                thread::yield_now();
            }
            Ok(())
        };
        let write = |_: &mut usize| Err(Error::Io(std::io::Error::other("disk full")));
        let error = Workers::new(2).unwrap().run((0usize..).map(Ok), make, write).unwrap_err();
        assert_eq!(error.to_string(), "disk full");
    }

    #[test]
    fn a_panic_in_a_worker_or_the_dispatcher_is_an_error() {
        for threads in [1, 4] {
            let workers = Workers::new(threads).unwrap();
            let make = |job, _: &mut usize, _: &Cancel| if job == 7 { panic!() } else { Ok(()) };
            let outcome = workers.run((0usize..).map(Ok), make, |_| Ok(()));
            assert!(matches!(outcome, Err(Error::Thread(_))));
            let jobs = (0..).map(|job| if job == 7 { panic!() } else { Ok(job) });
            assert!(matches!(workers.run(jobs, copy, |_| Ok(())), Err(Error::Thread(_))));
        }
    }

    #[test]
    fn chunks_before_a_bad_job_are_written() {
        let jobs =
            (0..).map(|job| if job == 5 { Err(Error::Invalid("bad".into())) } else { Ok(job) });
        let mut written = 0;
        let write = |_: &mut usize| {
            written += 1;
            Ok(())
        };
        assert!(matches!(Workers::new(2).unwrap().run(jobs, copy, write), Err(Error::Invalid(_))));
        assert_eq!(written, 5);
    }
}
