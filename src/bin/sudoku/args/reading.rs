//! The arguments of the commands that read records.

use std::path::PathBuf;

use clap::{Arg, Args, ValueHint};
use sudoku_gen::options::{Column, FirstDigit};
use sudoku_gen::{Field, Variant};

use super::{OutputArgs, SizeArgs, TableArgs, WorkArgs, values};

#[derive(Args)]
pub struct GradeArgs {
    /// Name a bad row, leave it out, and go on
    ///
    /// The exit status is then 1. If the next record cannot be found for sure, a bad row is still an error.
    #[arg(long)]
    pub keep_going: bool,

    #[command(flatten)]
    pub table: TableArgs,

    #[command(flatten)]
    pub input: FileArgs,
}

#[derive(Args)]
#[command(mut_arg("format", |flag| helped(flag, "text, jsonl, json or html [default: by the extension]")))]
pub struct ExplainArgs {
    /// Only the steps up to the next digit that is placed
    #[arg(long, conflicts_with = "steps")]
    pub hint: bool,

    /// Only the first N steps of each puzzle
    #[arg(long, value_name = "N", value_parser = values::limit, allow_negative_numbers = true)]
    pub steps: Option<u64>,

    #[command(flatten)]
    pub input: FileArgs,
}

#[derive(Args)]
pub struct FileArgs {
    /// A file, a folder, or a puzzle's cells; - is standard input
    pub file: PathBuf,

    #[command(flatten)]
    pub reading: ReadArgs,

    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args)]
pub struct ReadArgs {
    #[command(flatten)]
    pub board: SizeArgs,

    /// Read every record as diagonal sudoku, for a file that cannot say so
    ///
    /// The columns variant, cages and regions need no flag. With killer or jigsaw, any other record is an error.
    #[arg(long, value_name = "KIND", hide_short_help = true)]
    pub variant: Option<Variant>,

    #[command(flatten)]
    pub names: NameArgs,
}

#[derive(Args)]
pub struct NameArgs {
    /// The column, key or array of the input that has the puzzles
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub puzzle_column: Option<String>,

    /// The column, key or array of the input that has the solutions
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub solution_column: Option<String>,
}

#[derive(Args)]
pub struct SolveArgs {
    /// Print how many solutions each puzzle has
    #[arg(long, group = "every", conflicts_with_all = ["format", "columns", "prompt", "think", "board", "no_header"])]
    pub count: bool,

    /// List the solutions of each puzzle
    #[arg(long, group = "every")]
    pub all: bool,

    /// Stop --count or --all here [default: 1000000]
    #[arg(long, value_name = "N", value_parser = values::limit, allow_negative_numbers = true, requires = "every")]
    pub limit: Option<u64>,

    /// Give the summary as one line of JSON
    #[arg(long, conflicts_with = "quiet")]
    pub json: bool,

    #[command(flatten)]
    pub table: TableArgs,

    #[command(flatten)]
    pub input: FileArgs,
}

#[derive(Args)]
pub struct VerifyArgs {
    /// Files or folders, checked together; - is standard input
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,

    #[command(flatten)]
    pub reading: ReadArgs,

    /// Also count equivalent records as duplicates
    #[arg(long)]
    pub up_to_symmetry: bool,

    /// Make it a fault if a puzzle shares its solution
    #[arg(long)]
    pub distinct_solutions: bool,

    /// Check that there are this many records in all
    #[arg(short, long, value_name = "N", value_parser = values::count, allow_negative_numbers = true)]
    pub count: Option<u128>,

    /// Check the top-left digit: a number, or any
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    pub first_digit: Option<FirstDigit>,

    #[command(flatten)]
    pub bulk: BulkArgs,

    /// Give the report as one line of JSON
    #[arg(long, conflicts_with = "quiet")]
    pub json: bool,

    #[command(flatten)]
    pub work: WorkArgs,
}

#[derive(Args)]
pub struct UnrankArgs {
    /// From 0 to 6670903752021072936959; - reads lines of standard input
    #[arg(value_name = "RANK", required = true, allow_negative_numbers = true)]
    pub ranks: Vec<String>,

    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args)]
pub struct StatsArgs {
    /// Files or folders, each split by itself; - is standard input
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,

    #[command(flatten)]
    pub reading: ReadArgs,

    /// What to count [default: clues,difficulty]
    ///
    /// Any of clues, difficulty, rating, se, technique and guesses.
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub columns: Vec<Field>,

    #[command(flatten)]
    pub bulk: BulkArgs,

    /// Give the report as one line of JSON
    #[arg(long)]
    pub json: bool,

    /// Write the report here; .html gives a page
    #[arg(short, long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,

    #[command(flatten)]
    pub work: WorkArgs,
}

// What the commands share that look at whole collections.
#[derive(Args)]
pub struct BulkArgs {
    /// Count a bad row as unreadable, and go on
    ///
    /// The row is listed, and the exit status is 1. If the next record cannot be found for sure, a bad row is
    /// still an error.
    #[arg(long)]
    pub keep_going: bool,

    /// The most memory to use
    ///
    /// 16M or more. What does not fit spills to TMPDIR.
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = values::memory, allow_negative_numbers = true, hide_short_help = true)]
    pub memory: u64,
}

#[derive(Args)]
#[command(
    mut_arg("output", |flag| helped(flag, "Also write a row for each answer here")),
    mut_arg("format", |flag| helped(flag, "csv, jsonl, json or parquet").requires("output")),
    mut_arg("columns", |flag| flag.requires("output").help("The columns of those rows").long_help(
        "The columns of those rows, each FIELD, NAME=FIELD, a column of the input, or * for all of the input's. \
        The default is index,puzzle,answer,difficulty,solved,cell_accuracy; those of grade may be added."
    ))
)]
pub struct ScoreArgs {
    /// The puzzles, or a file of results; - is standard input
    pub puzzles: PathBuf,

    /// The answers, if they have a file of their own
    pub answers: Option<PathBuf>,

    /// Group the report by a column, such as model
    ///
    /// It is a column of either file, or else a field such as clues or se. NAME=FIELD always means the field.
    #[arg(long, value_name = "COLUMN")]
    pub by: Option<Column>,

    /// The column, key or array that has the answers
    #[arg(long, value_name = "NAME")]
    pub answer_column: Option<String>,

    #[command(flatten)]
    pub reading: ReadArgs,

    /// Give the report as one line of JSON
    #[arg(long, conflicts_with = "quiet")]
    pub json: bool,

    #[command(flatten)]
    pub table: TableArgs,

    #[command(flatten)]
    pub output: OutputArgs,
}

/// A shared flag, with other words for one command.
fn helped(flag: Arg, help: &'static str) -> Arg {
    flag.help(help).long_help(help)
}
