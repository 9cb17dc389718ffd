//! Devices, pipes, sharing and Ctrl-C, as Windows has them.

#![expect(unsafe_code, reason = "the standard library has no named pipes or console events")]

use std::fs::{File, OpenOptions};
use std::io::Read;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::FromRawHandle;
use std::os::windows::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{INVALID_HANDLE_VALUE, STATUS_CONTROL_C_EXIT};
use windows_sys::Win32::Storage::FileSystem::{FILE_SHARE_READ, PIPE_ACCESS_INBOUND};
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, GenerateConsoleCtrlEvent};
use windows_sys::Win32::System::Pipes::CreateNamedPipeW;
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

use crate::{Folder, SUDOKU};

const ENDLESS: &str = "puzzles -c 1M --clues 22 -t 1 --format csv -o out.txt";

#[test]
fn devices_and_named_pipes_are_streamed_to() {
    let folder = Folder::new();
    folder.ok("-c 9k -o NUL --sync");
    folder.ok("-c 1 -o nul");

    let name = format!(r"\\.\pipe\sudoku-test-{}", std::process::id());
    let wide: Vec<_> = name.encode_utf16().chain([0]).collect();
    // SAFETY: the name ends in a zero, and the file becomes the only owner of a valid handle.
    let mut pipe = unsafe {
        let handle = CreateNamedPipeW(
            wide.as_ptr(),
            PIPE_ACCESS_INBOUND,
            0,
            1,
            4_096,
            4_096,
            0,
            std::ptr::null(),
        );
        assert_ne!(handle, INVALID_HANDLE_VALUE);
        File::from_raw_handle(handle)
    };
    folder.ok(&format!("-c 2 --seed 1 --format line --sync -o {name}"));
    let mut sent = [0; 164];
    pipe.read_exact(&mut sent).unwrap();
    assert_eq!(sent, folder.ok("-c 2 --seed 1 --format line -o -").as_bytes());
    assert_eq!(folder.list(""), [""; 0]);
}

#[test]
fn a_target_that_is_open_elsewhere_is_refused_before_the_work() {
    let folder = Folder::new();
    folder.write("out.txt", "old");
    let held = OpenOptions::new()
        .read(true)
        .share_mode(FILE_SHARE_READ)
        .open(folder.path("out.txt"))
        .unwrap();
    folder.run(ENDLESS).fails(&["out.txt", "open in another program"]);
    drop(held);
    folder.run("--uniform -c 1e16 -o out.txt").fails(&["out.txt", "space"]);
    assert_eq!((folder.list(""), folder.read("out.txt")), (vec!["out.txt".into()], "old".into()));
}

#[test]
fn a_second_run_fails_and_a_console_event_cleans_up() {
    let folder = Folder::new();
    folder.write("out.txt", "old");
    let mut command = Command::new(SUDOKU);
    command
        .args(ENDLESS.split(' '))
        .current_dir(folder.path(""))
        .creation_flags(CREATE_NEW_PROCESS_GROUP);
    let (mut run, started) = (command.spawn().unwrap(), Instant::now());
    let mut wait_for = |is_done: &dyn Fn(bool) -> bool| {
        while !is_done(run.try_wait().unwrap().is_some()) {
            if started.elapsed() > Duration::from_secs(30) {
                run.kill().unwrap();
                panic!("timed out");
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        run.id()
    };
    let id =
        wait_for(&|_| folder.path(".out.txt.sudoku-tmp").metadata().is_ok_and(|it| it.len() > 0));
    let second = folder.run("-c 1 -o out.txt");
    // SAFETY: the call takes no pointer, and the group holds only our own child.
    unsafe { GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, id) };
    wait_for(&|has_ended| has_ended);
    second.fails(&["another run"]);
    assert_eq!(run.wait().unwrap().code(), Some(STATUS_CONTROL_C_EXIT));
    assert_eq!((folder.list(""), folder.read("out.txt")), (vec!["out.txt".into()], "old".into()));
}
