//! Tests that drive the real binary in temporary folders.

mod arguments;
mod backups;
mod cleaning;
#[cfg(feature = "zstd")]
mod compression;
mod convert;
mod explain;
mod filters;
mod formats;
mod generate;
mod hardest;
mod hrm;
mod inputs;
mod keep_going;
mod kept_columns;
mod labels;
mod leaks;
mod methods;
#[cfg(target_os = "linux")]
mod output_faults;
mod parts;
mod rank;
mod reasoning;
mod samples;
mod score;
mod sizes;
mod solve;
mod splits;
mod stats;
mod stored;
mod tables;
mod true_scores;
mod variants;
mod verify;
#[cfg(windows)]
mod windows;

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

const SUDOKU: &str = env!("CARGO_BIN_EXE_sudoku");

/// Those that can be read back.
const FORMATS: &[&str] = &[
    "text",
    "line",
    "pretty",
    "csv",
    "jsonl",
    "npy",
    #[cfg(feature = "parquet")]
    "parquet",
];

struct Folder(tempfile::TempDir);

struct Run {
    code: Option<i32>,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.path(name), text).unwrap();
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn execute<'a>(
        &self,
        program: &str,
        args: impl IntoIterator<Item = &'a str>,
        input: &[u8],
    ) -> Run {
        let mut command = assert_cmd::Command::new(program);
        command.args(args).env("SUDOKU", SUDOKU).current_dir(self.path(""));
        let output = command.write_stdin(input).timeout(Duration::from_secs(120)).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run { code: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
    }

    /// Runs `sudoku` with arguments that are separated by single spaces.
    fn pipe(&self, line: &str, input: impl AsRef<[u8]>) -> Run {
        self.execute(SUDOKU, line.split_terminator(' '), input.as_ref())
    }

    fn run(&self, line: &str) -> Run {
        self.pipe(line, "")
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    fn ok(&self, line: &str) -> String {
        self.run(line).exits(0).out
    }
}

impl Run {
    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.err);
        self
    }

    /// Asserts exit status 2, with a message that has all these words.
    #[track_caller]
    fn fails(self, words: &[&str]) -> Self {
        assert!(
            words.iter().all(|word| self.err.contains(word)),
            "expected {words:?} in: {}",
            self.err
        );
        self.exits(2)
    }
}

fn json(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap()
}

/// A grid, and puzzles made from it with one, two and no solutions.
const GRID: &str =
    "123456789456789123789123456214365897365897214897214365531642978642978531978531642";
const UNIQUE: &str =
    "....56789456789123789123456214365897365897214897214365531642978642978531978531642";
const TWO: &str =
    "..3456789456789123789123456..4365897365897214897214365531642978642978531978531642";
const NONE: &str =
    "12345678.........9...............................................................";
const CLASH: &str =
    "..5.......................................................................5......";
