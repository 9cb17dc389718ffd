//! The command line. Help, completions and the man page all come from these definitions.

mod converting;
mod help;
mod making;
mod reading;
mod values;

pub use converting::ConvertArgs;
pub use help::{grouped, parse};
pub use making::{GridArgs, PuzzleArgs, RunArgs};
pub use reading::*;
pub use values::whole_number;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueHint};
use sudoku_gen::options::{BoardStyle, Column, Compression, LineEnding, Symbols, Think};
use sudoku_gen::{Format, Size};

const EXAMPLES: &str = "\
Examples:
  sudoku -c 1000000 --threads 8     a million solved grids in sudoku.txt
  sudoku puzzles -c 100k --seed 1   graded puzzles in puzzles.csv";

const INTRODUCTION: &str = "\
Make distinct, random, solved sudoku grids in bulk, and whole datasets

  sudoku -c 1000000 --threads 8          a million solved grids in sudoku.txt
  sudoku -c 20 --student-id 031502680    twenty grids whose top-left digit comes from the ID
  sudoku -c 1 --format pretty -o -       one grid on the screen
  sudoku -s puzzles.txt                  the solutions of some puzzles, in sudoku.txt

The first options below are all that these need. The groups after them are for making datasets, and the \
other commands are listed at the end.";

/// Make distinct, random, solved sudoku grids in bulk, and whole datasets
#[derive(Parser)]
#[command(
    name = "sudoku",
    version,
    after_help = EXAMPLES,
    long_about = INTRODUCTION,
    override_usage = "sudoku -c <N> [OPTIONS]\n       sudoku <COMMAND> ...",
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

// Only the chosen command's flags are built, so that the main job starts at once.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Make puzzles, by number of clues, difficulty or technique
    Puzzles(PuzzleArgs),
    /// Solve each puzzle of a file
    Solve(SolveArgs),
    /// Give the difficulty, rating or SE of each puzzle of a file
    Grade(GradeArgs),
    /// Solve each puzzle step by step, and say why each step holds
    Explain(ExplainArgs),
    /// Show what files hold, and what they share
    Stats(StatsArgs),
    /// Change the format; clean, sort, split or augment
    Convert(ConvertArgs),
    /// Score the answers of a solver or a model
    Score(ScoreArgs),
    /// Check grids, puzzles and solutions, and look for duplicates
    Verify(VerifyArgs),
    /// Print the rank of each grid: its number among all grids
    Rank(FileArgs),
    /// Print the grid that has each rank
    Unrank(UnrankArgs),
    /// Print a completion script for a shell
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
}

#[derive(Args, Clone)]
pub struct OutputArgs {
    /// Where to write; - is standard output
    ///
    /// The default is sudoku.txt for grids, puzzles.csv for puzzles, and otherwise standard output.
    #[arg(short, long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub output: Option<PathBuf>,

    /// True if the output's name is the command's choice, not the user's.
    #[arg(skip)]
    pub has_default_name: bool,

    /// The format [default: by the extension]
    ///
    /// One of text, line, pretty, csv, jsonl, json, npy, parquet and html. For convert, also hrm: the
    /// folder that HRM and TRM load.
    #[arg(long, value_name = "F")]
    pub format: Option<Format>,

    /// gzip or zstd, for a text format [default: by the output's extension, .gz or .zst]
    #[arg(long, value_name = "KIND", hide_short_help = true)]
    pub compression: Option<Compression>,

    /// How lines end [default: lf, but crlf for text on Windows]
    #[arg(long, value_name = "END", ignore_case = true, value_parser = values::line_ending(), hide_short_help = true)]
    pub line_ending: Option<LineEnding>,

    /// How a table spells a board: line, rows, text or pretty [default: line]
    #[arg(long, value_name = "STYLE", hide_short_help = true)]
    pub board: Option<BoardStyle>,

    /// Leave out the header of csv
    #[arg(long, hide_short_help = true)]
    pub no_header: bool,

    /// The title of an html page
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, hide_short_help = true)]
    pub title: Option<String>,

    /// Flush the file to the disk before finishing, even if it replaces no other file
    #[arg(long, hide_short_help = true)]
    pub sync: bool,

    #[command(flatten)]
    pub work: WorkArgs,
}

#[derive(Args, Clone, Copy)]
pub struct WorkArgs {
    /// How many workers [default: one for each core]
    ///
    /// A whole number from 1. The output is the same with any number of workers.
    #[arg(short, long, value_name = "T", value_parser = values::threads, allow_negative_numbers = true)]
    pub threads: Option<NonZeroUsize>,

    /// Show no progress bar and no summary
    #[arg(short, long, hide_short_help = true)]
    pub quiet: bool,
}

#[derive(Args, Clone, Copy)]
pub struct SizeArgs {
    /// The board: 4 to 25, such as 16 [default: 9]
    ///
    /// The size must allow boxes of at least 2 x 2, and may also be written as 16x16. When reading, only
    /// text without named columns needs this flag.
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub size: Option<Size>,

    /// The rows and columns of a box, such as 2x6 [default: the squarest, no taller than wide]
    #[arg(long = "box", id = "box", value_name = "RxC", value_parser = Size::parse_box, hide_short_help = true)]
    pub boxed: Option<Size>,

    /// The characters of the digits, to read and write, such as 0123456789ABCDEF [default: 1 to 9, A to P]
    #[arg(long, value_name = "TEXT", hide_short_help = true)]
    pub symbols: Option<Symbols>,
}

impl SizeArgs {
    /// The size that any of these flags gives.
    pub fn size(&self) -> Option<Size> {
        self.boxed.or(self.size).or(self.symbols.map(|symbols| symbols.size()))
    }
}

impl Cli {
    /// Refuses a `--box` that does not go with `--size`.
    pub fn check_size(&self) -> Result<(), sudoku_gen::Error> {
        let board = match &self.command {
            None => self.grids.run.board,
            Some(Command::Puzzles(args)) => args.run.board,
            Some(
                Command::Solve(SolveArgs { input, .. })
                | Command::Grade(GradeArgs { input, .. })
                | Command::Explain(ExplainArgs { input, .. })
                | Command::Rank(input),
            ) => input.reading.board,
            Some(
                Command::Convert(ConvertArgs { reading, .. })
                | Command::Stats(StatsArgs { reading, .. })
                | Command::Score(ScoreArgs { reading, .. })
                | Command::Verify(VerifyArgs { reading, .. }),
            ) => reading.board,
            Some(Command::Unrank(_) | Command::Completions { .. } | Command::Man) => return Ok(()),
        };
        board.size.zip(board.boxed).map_or(Ok(()), |(size, boxed)| size.with_box(boxed).map(drop))
    }
}

#[derive(Args)]
pub struct TableArgs {
    /// The columns of a table, such as puzzle,se
    ///
    /// Each is FIELD or NAME=FIELD. The fields are index, source, puzzle, solution, clues,
    /// difficulty, rating, se, technique, order, trace, guesses, solution_count, remark, box, variant,
    /// cages, regions, prompt, completion, messages and, with --hardest, family. A format that is not a
    /// table takes only puzzle and solution.
    ///
    /// Any other name is a column of the input, and '*' stands for all of those, as in '*,se'. For convert, a
    /// bare FIELD is the input's column too if there is one; NAME=FIELD is always worked out.
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub columns: Vec<Column>,

    /// The text of the column prompt, with {puzzle} in it [default: a request that states the rules]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, hide_short_help = true)]
    pub prompt: Option<String>,

    /// What the columns completion and messages reason with: steps, trace or none [default: steps]
    ///
    /// steps are those of explain, in words. trace is a depth-first search, in which r4c7=5 fills a single, r4c7?5
    /// guesses, and r4c7!5 takes that guess back.
    #[arg(long, value_name = "KIND", hide_short_help = true)]
    pub think: Option<Think>,
}
