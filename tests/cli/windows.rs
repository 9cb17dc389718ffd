//! Devices, pipes and sharing, as Windows has them.

#![expect(unsafe_code, reason = "the standard library has no named pipes")]

use std::fs::{File, OpenOptions};
use std::io::{Write, read_to_string};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::FromRawHandle;
use std::process::Command;
use std::ptr::null;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::Win32::Storage::FileSystem::{
    FILE_SHARE_READ, PIPE_ACCESS_INBOUND, PIPE_ACCESS_OUTBOUND,
};
use windows_sys::Win32::System::Pipes::CreateNamedPipeW;

use crate::{Folder, SUDOKU, UNIQUE};

const ENDLESS: &str = "puzzles -c 1M --clues 22 -t 1 --format csv -o out.txt";

/// A new pipe that takes one connection, and its name.
fn named_pipe(own: &str, access: u32) -> (File, String) {
    let name = format!(r"\\.\pipe\sudoku-test-{}-{own}", std::process::id());
    let wide: Vec<_> = name.encode_utf16().chain([0]).collect();
    // SAFETY: the name ends in a zero, and the file becomes the only owner of a valid handle.
    unsafe {
        let handle = CreateNamedPipeW(wide.as_ptr(), access, 0, 1, 4_096, 4_096, 0, null());
        assert_ne!(handle, INVALID_HANDLE_VALUE);
        (File::from_raw_handle(handle), name)
    }
}

#[test]
fn devices_and_named_pipes_are_streamed_to() {
    let folder = Folder::new();
    folder.ok("-c 9k -o NUL --sync");
    folder.ok("-c 1 -o nul");

    folder.write("in.txt", UNIQUE);
    for (at, line) in ["-c 2 --seed 1", "solve in.txt", "convert in.txt"].into_iter().enumerate() {
        let (mut pipe, name) = named_pipe(&format!("out-{at}"), PIPE_ACCESS_INBOUND);
        folder.ok(&format!("{line} --format line --sync -o {name}"));
        let sent = read_to_string(&mut pipe).unwrap();
        assert_eq!(sent, folder.ok(&format!("{line} --format line -o -")));
    }
    assert_eq!(folder.list(""), ["in.txt"]);
}

#[test]
fn a_named_pipe_is_read() {
    let folder = Folder::new();
    let lines = ["solve", "convert --format line", "convert --format line -o out", "verify"];
    for (at, line) in lines.into_iter().enumerate() {
        let (mut pipe, name) = named_pipe(&format!("in-{at}"), PIPE_ACCESS_OUTBOUND);
        std::thread::spawn(move || {
            // Writing fails until the command has connected.
            while pipe.write_all(UNIQUE.as_bytes()).is_err() {
                std::thread::sleep(Duration::from_millis(10));
            }
            pipe.sync_all()
        });
        let found = folder.ok(&format!("{line} {name}"));
        assert_eq!(found, folder.ok(&format!("{line} {UNIQUE}")));
    }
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
fn a_second_run_fails_and_a_later_one_clears_what_a_killed_one_left() {
    let (folder, started) = (Folder::new(), Instant::now());
    let mut run =
        Command::new(SUDOKU).args(ENDLESS.split(' ')).current_dir(folder.path("")).spawn().unwrap();
    let has_begun = || folder.path(".out.txt.sudoku-tmp").metadata().is_ok_and(|it| it.len() > 0);
    while !has_begun() && started.elapsed() < Duration::from_secs(60) {
        std::thread::sleep(Duration::from_millis(10));
    }
    let second = folder.run("-c 1 -o out.txt");
    run.kill().and_then(|()| run.wait()).unwrap();
    second.fails(&["another run"]);
    folder.ok("-c 1 -o out.txt");
    assert_eq!((folder.list(""), folder.read("out.txt").len()), (vec!["out.txt".into()], 173));
}
