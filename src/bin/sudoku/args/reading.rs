//! The arguments of the commands that read records.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use sudoku_gen::Dedupe;

use super::{Corner, OutputArgs, TableArgs, WorkArgs, values};

#[derive(Args)]
pub struct GradeArgs {
    #[command(flatten)]
    pub table: TableArgs,

    #[command(flatten)]
    pub input: FileArgs,
}

#[derive(Args)]
#[command(mut_arg("format", |it| it.help("text, jsonl or html [default: by the output's extension]")))]
pub struct ExplainArgs {
    /// Stop after this many steps of each puzzle; 1 gives a hint
    #[arg(long, value_name = "N", value_parser = values::limit, allow_negative_numbers = true)]
    pub steps: Option<u64>,

    #[command(flatten)]
    pub input: FileArgs,
}

#[derive(Args)]
pub struct FileArgs {
    /// The file to read, in any common form, or a puzzle's 81 cells; - is standard input
    pub file: PathBuf,

    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args)]
pub struct SolveArgs {
    /// Print how many solutions each puzzle has
    #[arg(long, group = "every", conflicts_with_all = ["format", "columns"])]
    pub count: bool,

    /// List the solutions of each puzzle
    #[arg(long, group = "every")]
    pub all: bool,

    /// Stop --count or --all after this many solutions of a puzzle [default: 1000000]
    #[arg(long, value_name = "N", value_parser = values::limit, allow_negative_numbers = true, requires = "every")]
    pub limit: Option<u64>,

    #[command(flatten)]
    pub table: TableArgs,

    #[command(flatten)]
    pub input: FileArgs,
}

#[derive(Args)]
pub struct VerifyArgs {
    /// Files to check together, or folders of parts; - is standard input
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,

    /// Also count equivalent records as duplicates
    #[arg(long)]
    pub up_to_symmetry: bool,

    /// Count it as a fault if a puzzle shares its solution with another record
    #[arg(long)]
    pub distinct_solutions: bool,

    /// Check that there are this many records in all
    #[arg(short, long, value_name = "N", value_parser = values::count, allow_negative_numbers = true)]
    pub count: Option<u128>,

    /// Check that the top-left digit is this: 1 to 9, or any
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    pub first_digit: Option<Corner>,

    /// Stay under this much memory, and spill to TMPDIR beyond it: 16M or more
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = values::memory, allow_negative_numbers = true)]
    pub memory: u64,

    /// Give the report as one line of JSON
    #[arg(long, conflicts_with = "quiet")]
    pub json: bool,

    #[command(flatten)]
    pub work: WorkArgs,
}

#[derive(Args)]
pub struct UnrankArgs {
    /// Numbers from 0 to 6670903752021072936959; - reads them from standard input, one a line
    #[arg(value_name = "RANK", required = true, allow_negative_numbers = true)]
    pub ranks: Vec<String>,

    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args)]
pub struct ConvertArgs {
    /// Files in any common form, or folders of parts, to write as one; - is standard input
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,

    /// Keep the first of each, by: exact, symmetry or solution
    #[arg(long, value_name = "KIND")]
    pub dedupe: Option<Dedupe>,

    /// Drop records that are equivalent to one in this file or folder; may be repeated
    #[arg(long, value_name = "FILE")]
    pub exclude: Vec<PathBuf>,

    /// Write each board's minlex form: the least of all its equivalents
    #[arg(long, conflicts_with = "augment")]
    pub canonical: bool,

    /// Write K random equivalents in place of each record
    #[arg(long, value_name = "K", value_parser = values::limit, allow_negative_numbers = true)]
    pub augment: Option<u64>,

    /// Add clues from the solution, up to this many or to an even spread, such as 17..34
    #[arg(long, value_name = "N", value_parser = values::clues, allow_negative_numbers = true)]
    pub clues: Option<RangeInclusive<usize>>,

    /// A whole number below 2^64 that fixes --augment and --clues [default: fresh, and reported]
    #[arg(long, value_name = "S", value_parser = values::seed, allow_negative_numbers = true)]
    pub seed: Option<u64>,

    /// Stay under this much memory, and spill to TMPDIR beyond it: 16M or more
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = values::memory, allow_negative_numbers = true)]
    pub memory: u64,

    /// The character for a blank: one of . 0 _ x X * -
    #[arg(long, value_name = "CHAR", default_value = ".", value_parser = values::blank)]
    pub blank: char,

    #[command(flatten)]
    pub table: TableArgs,

    /// Give the summary as one line of JSON
    #[arg(long, conflicts_with = "quiet")]
    pub json: bool,

    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args)]
#[command(
    mut_arg("output", |it| it.help("Also write a row for each puzzle here; - is standard output")),
    mut_arg("format", |it| it.help("csv, jsonl or parquet [default: by the output's extension]").requires("output")),
    mut_arg("columns", |it| it.requires("output").help(
        "The columns of the rows [default: index,puzzle,answer,difficulty,solved,cell_accuracy]"
    ))
)]
pub struct ScoreArgs {
    /// The puzzles: a file in any common form, or a folder of parts; - is standard input
    pub puzzles: PathBuf,

    /// An answer for each, in order; one that is missing or unreadable is wrong
    pub answers: PathBuf,

    /// Give the report as one line of JSON
    #[arg(long, conflicts_with = "quiet")]
    pub json: bool,

    #[command(flatten)]
    pub table: TableArgs,

    #[command(flatten)]
    pub output: OutputArgs,
}
