//! Work that must be undone unless it is finished, even if a signal ends the program.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

struct Registry {
    actions: BTreeMap<u64, Box<dyn FnOnce() + Send>>,
    next: u64,
}

/// Whoever starts, finishes or undoes such work holds this.
static PENDING: Mutex<Registry> = Mutex::new(Registry { actions: BTreeMap::new(), next: 0 });

fn pending() -> MutexGuard<'static, Registry> {
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Undoes everything, the latest first, and lets nothing start or finish while `exit` runs.
pub fn abandon_all(exit: impl FnOnce()) {
    let mut pending = pending();
    std::mem::take(&mut pending.actions).into_values().rev().for_each(|undo| undo());
    exit();
}

/// Undoes one piece of work when it is dropped.
#[derive(Debug)]
pub struct Undo(u64);

impl Undo {
    /// Calls `start`, which returns its result and a function that undoes its work. No signal is handled
    /// between that work and registering the function.
    pub fn start<T, F: FnOnce() + Send + 'static>(
        start: impl FnOnce() -> io::Result<(T, F)>,
    ) -> io::Result<(T, Self)> {
        let mut pending = pending();
        let (result, action) = start()?;
        let number = pending.next;
        pending.next += 1;
        pending.actions.insert(number, Box::new(action));
        Ok((result, Self(number)))
    }

    /// Does `finish`. Unless that fails, there is then nothing to undo.
    pub fn finish<T>(self, finish: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        let mut pending = pending();
        finish().inspect(|_| drop(pending.actions.remove(&self.0)))
    }
}

impl Drop for Undo {
    fn drop(&mut self) {
        let mut pending = pending();
        if let Some(undo) = pending.actions.remove(&self.0) {
            undo();
        }
    }
}
