//! The command line. Help, completions and the man page all come from these definitions.

mod values;

pub use values::{Corner, whole_number};

use std::num::NonZeroUsize;
use std::ops::{Bound, RangeInclusive};
use std::path::PathBuf;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueHint};
use sudoku_gen::{Column, Difficulty, Format, LineEnding, Solutions, Symmetry, Technique};

const EXAMPLES: &str = "\
Examples:
  sudoku -c 1000000 --threads 8     a million solved grids in sudoku.txt
  sudoku -c 1 --format pretty -o -  one grid on the screen
  sudoku puzzles -c 100k --seed 1   graded puzzles in puzzles.csv
  sudoku solve puzzles.csv          a solution for each puzzle
  sudoku verify sudoku.txt          check validity and look for repeats

Exit status: 0 for success, 1 if the input has faults, 2 for trouble.";

/// Make distinct, random, solved sudoku grids in bulk; and make, solve and check puzzles
#[derive(Parser)]
#[command(
    name = "sudoku",
    version,
    after_help = EXAMPLES,
    override_usage = "sudoku -c <N> [OPTIONS]\n       sudoku -s <FILE> [OPTIONS]\n       sudoku <COMMAND> ...",
    max_term_width = 100,
    arg_required_else_help = true,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub grids: GridArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Make graded puzzles, to order: by clues, difficulty, SE rating or technique
    Puzzles(PuzzleArgs),
    /// Solve each puzzle of a file
    Solve(SolveArgs),
    /// Give the clues, difficulty and rating of each puzzle of a file, or its SE rating
    Grade(GradeArgs),
    /// Solve each puzzle step by step, and say why each step holds
    Explain(ExplainArgs),
    /// Check grids, puzzles and solutions, and look for repeats
    Verify(VerifyArgs),
    /// Print the number of each grid of a file
    Rank(FileArgs),
    /// Print the grid that has each number
    Unrank(UnrankArgs),
    /// Print a completion script for a shell
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
}

#[derive(Args)]
pub struct GridArgs {
    /// How many grids: a whole number from 1, such as 1000000, 1,000,000, 1e6 or 1M
    #[arg(short, long, value_name = "N", value_parser = values::count, allow_negative_numbers = true, required_unless_present = "solve")]
    pub count: Option<u128>,

    /// Solve the puzzles of FILE into sudoku.txt instead
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["count", "uniform", "seed", "skip", "first_digit", "student_id", "parts", "part", "prepare", "json"])]
    pub solve: Option<PathBuf>,

    /// Draw each grid uniformly from all grids: unbiased, and slower
    #[arg(long)]
    pub uniform: bool,

    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub struct PuzzleArgs {
    /// How many puzzles: a whole number from 1, such as 100000, 100,000, 1e5 or 100k
    #[arg(short, long, value_name = "N", value_parser = values::count, allow_negative_numbers = true)]
    pub count: u128,

    /// Exactly this many clues, such as 30, or an even spread, such as 24..32 [default: minimal]
    #[arg(long, value_name = "N", value_parser = values::clues, allow_negative_numbers = true)]
    pub clues: Option<RangeInclusive<usize>>,

    /// Only these grades, with commas between: easy, medium, hard, expert, extreme
    #[arg(long, value_name = "GRADES", value_delimiter = ',')]
    pub difficulty: Vec<Difficulty>,

    /// Only these SE ratings, such as 7.2, 7.0..8.0 or 9.0..; adds the column se
    #[arg(long, value_name = "RANGE", value_parser = values::se, allow_negative_numbers = true)]
    pub se: Option<(Bound<f64>, Bound<f64>)>,

    /// Only puzzles whose hardest step is one of these, such as x-wing,swordfish
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub technique: Vec<Technique>,

    /// Give equal numbers of each chosen difficulty, or of all five
    #[arg(long)]
    pub balance: bool,

    /// Find each puzzle by local search: other puzzles, and far faster for a tight filter
    #[arg(long)]
    pub search: bool,

    /// Multiply the bound on the search for a puzzle; this changes no puzzle
    #[arg(long, value_name = "X", default_value = "1", value_parser = values::effort, allow_negative_numbers = true)]
    pub effort: f64,

    /// How many solutions each has: one, or for testing solvers none or many
    #[arg(long, value_name = "KIND", default_value = "one")]
    pub solutions: Solutions,

    /// Where the clues stand: none, rotate180, rotate90, mirror or diagonal
    #[arg(long, value_name = "KIND", default_value = "none")]
    pub symmetry: Symmetry,

    /// The character for a blank: one of . 0 _ x X * -
    #[arg(long, value_name = "CHAR", default_value = ".", value_parser = values::blank)]
    pub blank: char,

    #[command(flatten)]
    pub table: TableArgs,

    #[command(flatten)]
    pub run: RunArgs,
}

/// What making grids and making puzzles share.
#[derive(Args)]
pub struct RunArgs {
    /// A whole number below 2^64 that fixes the output [default: fresh, and reported]
    #[arg(long, value_name = "S", value_parser = values::seed, allow_negative_numbers = true)]
    pub seed: Option<u64>,

    /// Start at this position of the seed's sequence, counted from 0
    #[arg(long, value_name = "K", default_value = "0", value_parser = values::position, allow_negative_numbers = true)]
    pub skip: u128,

    /// The top-left digit: 1 to 9, or any [default: 4 for grids, any for puzzles]
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    pub first_digit: Option<Corner>,

    /// Set the top-left digit to (sum of the ID's last two digits) % 9 + 1
    #[arg(long, value_name = "ID", value_parser = values::student_id, conflicts_with = "first_digit")]
    pub student_id: Option<Corner>,

    /// Write this many files and a manifest into the folder given by -o; run again to resume
    #[arg(long, value_name = "N", value_parser = values::part, allow_negative_numbers = true, requires = "output", help_heading = "Parts")]
    pub parts: Option<u32>,

    /// Write only this part, counted from 1; needs --seed or the folder's manifest
    #[arg(long, value_name = "K", value_parser = values::part, allow_negative_numbers = true, requires = "parts", help_heading = "Parts")]
    pub part: Option<u32>,

    /// Only write the folder's manifest, or check the one that it has
    #[arg(long, requires = "parts", conflicts_with = "part", help_heading = "Parts")]
    pub prepare: bool,

    /// Give the summary as one line of JSON
    #[arg(long, conflicts_with = "quiet")]
    pub json: bool,

    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args, Clone)]
pub struct OutputArgs {
    /// Where to write; - is standard output [default: sudoku.txt for grids, puzzles.csv for
    /// puzzles, otherwise -]
    #[arg(short, long, value_name = "PATH", value_hint = ValueHint::AnyPath, help_heading = "Output")]
    pub output: Option<PathBuf>,

    /// text, line, pretty, csv, jsonl, npy, parquet or html [default: by the output's extension]
    #[arg(long, value_name = "F", help_heading = "Output")]
    pub format: Option<Format>,

    /// How lines end [default: lf, but crlf for text on Windows]
    #[arg(long, value_name = "END", ignore_case = true, value_parser = values::line_ending(), help_heading = "Output")]
    pub line_ending: Option<LineEnding>,

    /// Flush the file to the disk before finishing
    #[arg(long, help_heading = "Output")]
    pub sync: bool,

    #[command(flatten)]
    pub work: WorkArgs,
}

#[derive(Args, Clone, Copy)]
pub struct WorkArgs {
    /// How many workers: a whole number from 1 [default: one for each core]
    #[arg(short, long, value_name = "T", value_parser = values::threads, allow_negative_numbers = true)]
    pub threads: Option<NonZeroUsize>,

    /// Show no progress bar and no summary
    #[arg(short, long)]
    pub quiet: bool,
}

#[derive(Args)]
pub struct TableArgs {
    /// The columns of a table, each FIELD or NAME=FIELD, from index, source, puzzle, solution,
    /// clues, difficulty, rating, se, technique, order, solution_count and remark
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub columns: Vec<Column>,
}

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

/// Parses the command line, or explains it and exits.
pub fn parse() -> Cli {
    Cli::try_parse().unwrap_or_else(|mut error| {
        if let Some(tip) = tip_for(&error) {
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        error.exit()
    })
}

/// Where clap would name a flag but not say what it takes, adds the flag's help.
fn tip_for(error: &clap::Error) -> Option<String> {
    let named = error.get(ContextKind::InvalidArg)?.to_string();
    let mut cli = Cli::command();
    cli.build();
    let subcommand = std::env::args_os().nth(1).and_then(|name| cli.find_subcommand(name));
    let mut flags = subcommand.unwrap_or(&cli).get_arguments();
    let flag = match error.kind() {
        ErrorKind::InvalidValue | ErrorKind::MissingRequiredArgument => {
            flags.find(|flag| flag.to_string() == named)
        }
        ErrorKind::UnknownArgument
            if subcommand.is_none() && error.get(ContextKind::SuggestedArg).is_none() =>
        {
            flags.find(|flag| flag.get_id() == "count")
        }
        _ => None,
    }?;
    let short = flag.get_short().map(|short| format!("-{short}, ")).unwrap_or_default();
    Some(format!("{short}{flag}: {}", flag.get_help()?))
}

#[cfg(test)]
#[test]
fn the_definitions_are_consistent() {
    Cli::command().debug_assert();
}
