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
//!
//! Jobs and their results travel in boxes, so that the threads' code is compiled only once.

mod window;
mod workers;

pub use workers::{Cancel, Meter, Progress, Workers};

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::ScopeFifo;

use crate::base::error::{Error, Result};
use window::Window;

/// What a job has made, of any type.
type Parcel = Box<dyn Any + Send>;

/// A job, with the function that does it.
type Errand<'scope> = Box<dyn FnOnce(&Cancel) -> Result<Parcel> + Send + 'scope>;

impl Workers {
    /// Turns each job into a chunk on the workers, and writes the chunks in job order.
    ///
    /// The calling thread is the writer. `make` gets a used chunk to overwrite. The error that
    /// comes first in job order ends the run.
    pub(crate) fn run<Job: Send, Chunk: Default + Send + 'static>(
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

    /// Answers `items` in jobs of this length, and joins the answers in order. `answer` also gets the index of
    /// its first item.
    pub(crate) fn map_chunks<Item: Sync, Answer: Send + 'static>(
        &self,
        items: &[Item],
        length: usize,
        answer: impl Fn(&[Item], usize, &Cancel) -> Result<Vec<Answer>> + Send + Sync,
    ) -> Result<Vec<Answer>> {
        let meter = self.meter(Some(items.len() as u128));
        let jobs = items.chunks(length).zip((0..).step_by(length)).map(Ok);
        let mut answers = Vec::with_capacity(items.len());
        self.pipeline(|pipeline| {
            for some in pipeline.map(jobs, |(items, first), cancel| answer(items, first, cancel)) {
                answers.extend(some.inspect(|some| meter.advance(some.len() as u64))?);
            }
            Ok(answers)
        })
    }

    /// Does each job. `work` returns how many of the `total` records it has finished.
    pub(crate) fn for_each<Job: Send>(
        &self,
        total: usize,
        jobs: impl Iterator<Item = Job>,
        work: impl Fn(Job, &Cancel) -> Result<usize> + Send + Sync,
    ) -> Result<()> {
        let meter = self.meter(Some(total as u128));
        self.pipeline(|pipeline| {
            pipeline
                .map(jobs.map(Ok), work)
                .try_for_each(|done| done.map(|count| meter.advance(count as u64)))
        })
    }

    /// Starts one short job that borrows nothing, beside any pipeline. Returns a function that waits for it.
    pub(crate) fn spawn<Made: Send + 'static>(
        &self,
        make: impl FnOnce() -> Made + Send + 'static,
    ) -> Box<dyn FnOnce() -> Result<Made> + Send> {
        let (sender, result) = crossbeam_channel::bounded(1);
        let errand: Errand<'_> = Box::new(|_| Ok(Box::new(make())));
        match self.pool() {
            Ok(pool) => {
                pool.spawn_fifo(move || drop(sender.send(carry_out(errand, &Cancel::default()))))
            }
            Err(error) => drop(sender.send(Err(error))),
        }
        Box::new(move || {
            let parcel = result.recv().map_err(|_| Error::Thread("a worker stopped".into()))??;
            Ok(*parcel.downcast().expect("it holds what `make` returned"))
        })
    }

    /// Lends `body` a pipeline. When it returns, unfinished jobs are cancelled and waited for.
    pub(crate) fn pipeline<'scope, T>(
        &self,
        body: impl FnOnce(&Pipeline<'_, 'scope>) -> Result<T>,
    ) -> Result<T> {
        let mut body = Some(body);
        let mut outcome = None;
        self.lend_pipeline(&mut |pipeline| outcome = body.take().map(|body| body(pipeline)))?;
        outcome.expect("the body has run")
    }

    fn lend_pipeline<'scope>(&self, body: &mut dyn FnMut(&Pipeline<'_, 'scope>)) -> Result<()> {
        let mut lend = |scope: Option<&ScopeFifo<'scope>>| {
            body(&Pipeline {
                scope,
                cancel: self.cancel_signal(),
                widest: self.window(),
                has_own_core: self.leave_a_core(),
            });
        };
        match self.threads() {
            0 => lend(None),
            _ => self.pool()?.in_place_scope_fifo(|scope| lend(Some(scope))),
        }
        Ok(())
    }
}

pub struct Pipeline<'a, 'scope> {
    /// If there is no scope, the caller does the jobs itself.
    scope: Option<&'a ScopeFifo<'scope>>,
    cancel: Cancel,
    widest: usize,
    has_own_core: bool,
}

impl<'scope> Pipeline<'_, 'scope> {
    /// Like [`Iterator::map`], but `make` runs on the workers, a few jobs ahead of the caller.
    /// The results of one `map` may be the jobs of another.
    pub fn map<Job: Send + 'scope, Made: Send + 'static>(
        &self,
        jobs: impl Iterator<Item = Result<Job>>,
        make: impl Fn(Job, &Cancel) -> Result<Made> + Send + Sync + 'scope,
    ) -> impl Iterator<Item = Result<Made>> {
        let make = Arc::new(make);
        let mut jobs = jobs.fuse();
        let mut has_failed = false;
        let mut next_errand = move || -> Option<Errand<'scope>> {
            let job = if has_failed { None } else { jobs.next() }?;
            has_failed = job.is_err();
            let make = make.clone();
            Some(Box::new(move |cancel| Ok(Box::new(make(job?, cancel)?))))
        };
        let mut window = Window::new(self.widest, self.has_own_core);
        std::iter::from_fn(move || {
            let parcel = self.next_parcel(&mut window, &mut next_errand)?;
            Some(parcel.map(|parcel| *parcel.downcast().expect("it holds what `make` returned")))
        })
    }

    /// Keeps the window full, and waits for its oldest job.
    fn next_parcel(
        &self,
        window: &mut Window<Result<Parcel>>,
        next_errand: &mut dyn FnMut() -> Option<Errand<'scope>>,
    ) -> Option<Result<Parcel>> {
        let Some(scope) = self.scope else {
            return Some(carry_out(next_errand()?, &self.cancel));
        };
        loop {
            while window.has_room()
                && let Some(errand) = next_errand()
            {
                let slot = window.add_slot();
                let cancel = self.cancel.clone();
                // Sending fails only if the caller has stopped listening.
                scope.spawn_fifo(move |_| drop(slot.send(carry_out(errand, &cancel))));
            }
            if !window.widen_if_starved() {
                let parcel = window.take_oldest()?.recv();
                return Some(
                    parcel.unwrap_or_else(|_| Err(Error::Thread("a worker stopped".into()))),
                );
            }
        }
    }
}

impl Drop for Pipeline<'_, '_> {
    fn drop(&mut self) {
        self.cancel.set();
    }
}

/// A panic becomes an error. Only the panic hook learns where it happened.
fn carry_out(errand: Errand<'_>, cancel: &Cancel) -> Result<Parcel> {
    cancel.check()?;
    catch_unwind(AssertUnwindSafe(|| errand(cancel))).unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(Error::Thread(format!("internal error: {message}")))
    })
}

#[cfg(test)]
mod tests;
