//! Dying by a signal, without leaving temporary files.

use std::io;
use std::sync::Arc;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level::{emulate_default_handler, exit};
use sudoku_gen::Output;

/// Makes a write past the file-size limit fail with its cause, and not kill the process.
pub fn survive_size_limit() {
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
}

/// Starts the thread that cleans up on a fatal signal.
pub fn watch() -> io::Result<()> {
    let mut signals =
        Signals::new([SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal)))?;
    let watch = move || {
        for signal in signals.forever() {
            Output::abandon_all(|| die_by(signal));
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

fn die_by(signal: libc::c_int) {
    // Process 1, as in a container, cannot kill itself. So it exits with the status that a shell would
    // report.
    if std::process::id() != 1 {
        let _ = emulate_default_handler(signal);
    }
    exit(128 + signal);
}

/// Whether our parent asked for the signal to be ignored, as `nohup` does.
#[expect(unsafe_code, reason = "no safe wrapper reads a signal's disposition")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: `sigaction` is plain data for which zeros are valid. With a null new action the
    // call changes nothing, and only writes the current one through a valid pointer.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}
