//! Devices, pipes and sharing, as Windows has them.

#![expect(unsafe_code, reason = "the standard library has no named pipes")]

use std::fs::{File, OpenOptions};
use std::io::Read;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::FromRawHandle;
use std::process::Command;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::Win32::Storage::FileSystem::{FILE_SHARE_READ, PIPE_ACCESS_INBOUND};
use windows_sys::Win32::System::Pipes::CreateNamedPipeW;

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
