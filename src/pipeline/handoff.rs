//! Passing a task straight to a worker that has just finished one.
//!
//! A chunk of grids takes 20 microseconds to make. Waking a thread costs a good part of that,
//! and on a busy virtual machine many times more. So a worker lingers before it goes to sleep.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, bounded};

/// About twice the time that it takes to write a chunk of grids.
const LINGER: Duration = Duration::from_micros(200);

/// Polls for a short while, yielding to any other thread. Returns whether `is_done` came true.
pub fn linger_until(is_done: impl Fn() -> bool) -> bool {
    let started = Instant::now();
    while !is_done() {
        if started.elapsed() > LINGER {
            return false;
        }
        std::thread::yield_now();
    }
    true
}

const NOBODY: usize = 0;
const LINGERING: usize = 1;
const CLAIMED: usize = 2;

/// A seat for one lingering worker. Any other goes back to the pool.
pub struct Handoff<Task> {
    seat: AtomicUsize,
    /// Tasks that were given back and have not started. Nobody lingers while there are any.
    queued: AtomicUsize,
    sender: Sender<Task>,
    receiver: Receiver<Task>,
}

impl<Task> Handoff<Task> {
    pub fn new() -> Self {
        let (sender, receiver) = bounded(1);
        Self { seat: AtomicUsize::new(NOBODY), queued: AtomicUsize::new(0), sender, receiver }
    }

    /// Gives the task to a lingering worker, or else back, to be passed to [`Self::work_from`].
    pub fn offer(&self, task: Task) -> Result<(), Task> {
        if !self.change(LINGERING, CLAIMED) {
            self.queued.fetch_add(1, SeqCst);
            return Err(task);
        }
        self.sender.send(task).map_err(|unsent| unsent.0)
    }

    /// Does `first`, and then each task that is offered in time.
    pub fn work_from(&self, first: Task, work: impl Fn(Task)) {
        self.queued.fetch_sub(1, SeqCst);
        work(first);
        while let Some(task) = self.wait() {
            work(task);
        }
    }

    fn wait(&self) -> Option<Task> {
        if self.queued.load(SeqCst) > 0 || !self.change(NOBODY, LINGERING) {
            return None;
        }
        linger_until(|| !self.receiver.is_empty() || self.queued.load(SeqCst) > 0);
        if self.change(LINGERING, NOBODY) {
            return None;
        }
        // The seat was claimed, so a task is there or about to be.
        let task = self.receiver.recv().ok();
        self.seat.store(NOBODY, SeqCst);
        task
    }

    fn change(&self, from: usize, to: usize) -> bool {
        self.seat.compare_exchange(from, to, SeqCst, SeqCst).is_ok()
    }
}
