//! Whatever goes wrong, the old file is whole.

use std::fs::{self, Permissions};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::{Folder, Run, SUDOKU};

const TEMPORARY: &str = ".out.txt.sudoku-tmp";

/// A run that would take an hour. It is killed when dropped.
struct LongRun(Child);

impl LongRun {
    /// Returns once records are being written. `signals` is a flag of `env`.
    fn start(folder: &Folder, signals: &str) -> Self {
        let mut command = Command::new("env");
        command.args([
            signals,
            SUDOKU,
            "puzzles",
            "-c1M",
            "--clues=22",
            "-t1",
            "--format=csv",
            "-oout.txt",
        ]);
        let run = Self(command.current_dir(folder.path("")).stderr(Stdio::null()).spawn().unwrap());
        let started = Instant::now();
        while !fs::metadata(folder.path(TEMPORARY)).is_ok_and(|file| file.len() > 0) {
            assert!(started.elapsed() < Duration::from_secs(60), "the run did not start");
            std::thread::sleep(Duration::from_millis(2));
        }
        run
    }

    fn send(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
    }
}

impl Drop for LongRun {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Folder {
    fn with_old_file() -> Self {
        let folder = Self::new();
        folder.write("out.txt", "old");
        folder
    }

    fn shell(&self, script: &str) -> Run {
        self.execute("bash", ["-o", "pipefail", "-c", script], b"")
    }

    #[track_caller]
    fn assert_untouched(&self) {
        assert_eq!((self.list(""), self.read("out.txt")), (vec!["out.txt".into()], "old".into()));
    }

    fn mode(&self, name: &str) -> u32 {
        fs::metadata(self.path(name)).unwrap().permissions().mode() & 0o777
    }
}

#[test]
fn a_signal_cleans_up_and_kills_by_itself() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let folder = Folder::with_old_file();
        let mut run = LongRun::start(&folder, "--default-signal");
        run.send(signal);
        assert_eq!(run.0.wait().unwrap().signal(), Some(signal.as_raw()));
        folder.assert_untouched();
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let folder = Folder::with_old_file();
    let mut run = LongRun::start(&folder, "--ignore-signal=HUP");
    run.send(Signal::HUP);
    std::thread::sleep(Duration::from_millis(100));
    run.send(Signal::TERM);
    assert_eq!(run.0.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
}

#[test]
fn a_second_run_fails_at_once_and_a_later_one_clears_what_sigkill_left() {
    let folder = Folder::with_old_file();
    symlink("out.txt", folder.path("link")).unwrap();
    let run = LongRun::start(&folder, "--default-signal");
    folder.run("-c 1 -o out.txt").fails(&["out.txt", "another run"]);
    folder.run("-c 1 -o link").fails(&["link", "another run"]);
    drop(run);
    assert_eq!(folder.list(""), [TEMPORARY, "link", "out.txt"]);
    assert_eq!(folder.read("out.txt"), "old");

    folder.ok("-c 1 -o out.txt --sync");
    assert_eq!(folder.list(""), ["link", "out.txt"]);
    assert_eq!(folder.read("out.txt").len(), 163);
}

#[test]
fn a_link_planted_at_the_temporary_name_is_not_followed() {
    let folder = Folder::new();
    folder.write("victim", "safe");
    for plant in [symlink, fs::hard_link] {
        plant(folder.path("victim"), folder.path(TEMPORARY)).unwrap();
        folder.ok("-c 1 -o out.txt");
        assert_eq!(
            (folder.read("victim"), folder.list("")),
            ("safe".into(), vec!["out.txt".into(), "victim".into()])
        );
    }
}

#[test]
fn a_target_that_cannot_work_is_refused_by_name_and_cause() {
    let folder = Folder::with_old_file();
    folder.run("-c 1 -o .").fails(&["cannot write .", "directory"]);
    folder.run("-c 1 -o new/").fails(&["new/", "directory"]);
    folder.run("-c 1 -o gone/a.txt").fails(&["gone/a.txt", "does not exist"]);
    folder.run("--uniform -c 1e16 -o out.txt").fails(&["out.txt", "space"]);
    folder.shell("ulimit -f 100; $SUDOKU -c 1M -o out.txt").fails(&["out.txt", "file-size limit"]);
    fs::set_permissions(folder.path("out.txt"), Permissions::from_mode(0o444)).unwrap();
    folder.run("-c 1 -o out.txt").fails(&["out.txt", "read-only"]);
    folder.assert_untouched();
}

#[test]
fn a_failure_in_the_middle_keeps_the_old_file() {
    let folder = Folder::with_old_file();
    let solve = "$SUDOKU -qc 50k -o - | (ulimit -f 100; $SUDOKU solve - -o out.txt)";
    folder.shell(solve).fails(&["out.txt", "File too large"]);
    folder
        .shell("RUST_MIN_STACK=900000000000000 $SUDOKU -c 1 -o out.txt")
        .fails(&["cannot start a thread"]);
    folder.run("puzzles -c 9 --clues 79 --difficulty hard -o out.txt").fails(&["79 clues", "try"]);
    folder.assert_untouched();
}

#[test]
fn links_stay_and_permissions_follow_the_old_file_or_the_umask() {
    let folder = Folder::with_old_file();
    fs::set_permissions(folder.path("out.txt"), Permissions::from_mode(0o604)).unwrap();
    fs::create_dir(folder.path("links")).unwrap();
    for (link, target) in [("links/old", "out.txt"), ("links/dangling", "new.txt")] {
        symlink(format!("../{target}"), folder.path(link)).unwrap();
        folder.shell(&format!("umask 027; $SUDOKU -c 2 -o {link}")).exits(0);
        assert!(folder.path(link).is_symlink() && folder.read(target).len() == 326);
    }
    assert_eq!([folder.mode("out.txt"), folder.mode("new.txt")], [0o604, 0o640]);
    folder.ok(&format!("-c 1 -o {}", "n".repeat(255)));
}

#[test]
fn pipes_and_devices_are_streamed_to() {
    let folder = Folder::with_old_file();
    assert_eq!(
        folder
            .shell("mkfifo pipe; $SUDOKU -c 9k -o pipe --sync & wc -c < pipe; wait $!")
            .exits(0)
            .out,
        "1467000\n"
    );
    assert!(fs::metadata(folder.path("pipe")).unwrap().file_type().is_fifo());
    assert_eq!(folder.ok("-c 1 -o /dev/stdout").len(), 163);
    folder
        .shell("$SUDOKU -c 1 -o /dev/stdout >> out.txt; $SUDOKU -c 1 -o /dev/fd/3 3>> out.txt")
        .exits(0);
    assert_eq!(folder.read("out.txt").len(), "old".len() + 326);
}

#[test]
fn closed_and_full_streams_end_the_run() {
    let folder = Folder::new();
    for command in ["-c 1e11", "puzzles -c 1e9"] {
        let run = folder.shell(&format!("$SUDOKU {command} -o - | head -n 1")).exits(0);
        assert_eq!((run.out.lines().count(), &*run.err), (1, ""));
    }
    folder.shell("$SUDOKU -c 1 -o - > /dev/full").fails(&["standard output", "No space left"]);
    folder.shell("$SUDOKU -c 9k 2>&- && $SUDOKU -c 9k 2> /dev/full").exits(0);
    folder.shell("$SUDOKU -c 1 -o . 2> /dev/full").exits(2);
}

#[test]
fn a_signal_before_the_first_part_leaves_the_folder_free() {
    let folder = Folder::new();
    let script = "$SUDOKU puzzles -c 1M --clues 22 --parts 2 -o run & \
        until [ -s run/.part-00001.csv.sudoku-tmp ]; do sleep 0.01; done; kill $!; wait $!";
    folder.shell(script).exits(143);
    assert_eq!(folder.list("run"), [""; 0]);
}

#[test]
fn a_leftover_that_cannot_go_blocks_nothing_and_stale_ones_are_swept() {
    let folder = Folder::new();
    fs::create_dir(folder.path(TEMPORARY)).unwrap();
    let [stale, recent] = [".out.txt.1.sudoku-tmp", ".out.txt.2.sudoku-tmp"];
    folder
        .shell(&format!("touch -d '2 days ago' {stale}; touch {recent}; $SUDOKU -c 1 -o out.txt"))
        .exits(0);
    assert_eq!(folder.list(""), [recent, TEMPORARY, "out.txt"]);
}
