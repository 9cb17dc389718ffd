//! A panic is a bug, and is reported like any other error, with the place where it happened.

use std::panic::{AssertUnwindSafe, catch_unwind, set_hook};
use std::sync::OnceLock;

use anyhow::{Result, anyhow};
use sudoku_gen::Error;

static FIRST_PANIC: OnceLock<String> = OnceLock::new();

pub fn as_errors<T>(task: impl FnOnce() -> Result<T>) -> Result<T> {
    set_hook(Box::new(|panic| {
        let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
        let _ = FIRST_PANIC.set(format!("{}{place}", panic.payload_as_str().unwrap_or("a panic")));
    }));
    // The library reports a panic on a worker as `Error::Thread`, without its place.
    match (catch_unwind(AssertUnwindSafe(task)), FIRST_PANIC.get()) {
        (Ok(Err(error)), Some(panic)) if matches!(error.downcast_ref(), Some(Error::Thread(_))) => {
            Err(anyhow!("internal error: {panic}"))
        }
        (Ok(outcome), _) => outcome,
        (Err(_), panic) => {
            Err(anyhow!("internal error: {}", panic.map_or("a panic", |message| message)))
        }
    }
}

#[cfg(test)]
#[test]
fn a_panic_keeps_its_message_and_its_place() {
    let line = line!() + 1;
    let on_caller = as_errors::<()>(|| panic!("lost {}", 7));
    let on_worker = as_errors::<()>(|| Err(Error::Thread("lost 7".into()).into()));
    drop(std::panic::take_hook());
    for error in [on_caller, on_worker].map(|outcome| outcome.unwrap_err().to_string()) {
        assert!(
            error.starts_with(&format!("internal error: lost 7 at {}:{line}:", file!())),
            "{error}"
        );
    }
}
