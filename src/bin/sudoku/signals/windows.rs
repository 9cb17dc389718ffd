//! Dying by Ctrl-C or a closed console, without leaving temporary files.

use std::io;

use sudoku_gen::Output;
use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::core::BOOL;

/// Has the system call us, on a thread of its own, before it ends the process.
#[expect(unsafe_code, reason = "the standard library has no console events")]
pub fn watch() -> io::Result<()> {
    extern "system" fn die(_event: u32) -> BOOL {
        Output::abandon_all(|| std::process::exit(STATUS_CONTROL_C_EXIT));
        0
    }
    // SAFETY: `die` has the signature of a handler, and lives as long as the process.
    if unsafe { SetConsoleCtrlHandler(Some(die), 1) } == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}
