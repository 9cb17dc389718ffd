//! The arguments of the commands that make records.

use std::ops::{Bound, RangeInclusive};
use std::path::PathBuf;

use clap::Args;
use sudoku_gen::options::{FirstDigit, Solutions, Symmetry};
use sudoku_gen::{Difficulty, Technique, Variant};

use super::{NameArgs, OutputArgs, SizeArgs, TableArgs, values};

#[derive(Args)]
#[command(mut_group("NameArgs", |names| names.requires("solve").conflicts_with_all(["count", "splits"])))]
pub struct GridArgs {
    /// How many grids, such as 1000000 or 1M
    ///
    /// A whole number from 1. 1,000,000 and 1e6 work too.
    #[arg(short, long, value_name = "N", value_parser = values::count, allow_negative_numbers = true, required_unless_present_any = ["solve", "splits"])]
    pub count: Option<u128>,

    /// Make no grids, but solve the puzzles of FILE into sudoku.txt
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["count", "uniform", "seed", "skip", "first_digit", "student_id", "splits", "parts", "part", "prepare", "json"], hide_short_help = true)]
    pub solve: Option<PathBuf>,

    #[command(flatten)]
    pub names: NameArgs,

    /// Make every grid equally likely; slower
    ///
    /// This is the default in splits, and at any size but 9 x 9. --uniform=false is the fast method.
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    pub uniform: Option<bool>,

    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub struct PuzzleArgs {
    /// How many puzzles, such as 100000 or 100k
    ///
    /// A whole number from 1. 100,000 and 1e5 work too.
    #[arg(short, long, value_name = "N", value_parser = values::count, allow_negative_numbers = true, required_unless_present = "splits")]
    pub count: Option<u128>,

    /// killer, jigsaw or diagonal
    ///
    /// At sizes 6, 8 and 9. In a killer, the digits of each cage differ and add up to its sum, and there are no
    /// clues unless --clues is given. A jigsaw has regions in place of boxes. In a diagonal sudoku, each of the two
    /// main diagonals holds every digit too.
    #[arg(long, value_name = "KIND")]
    pub variant: Option<Variant>,

    /// How many clues, such as 30 [default: minimal]
    ///
    /// A range, such as 24..32, gives an even spread with both ends included.
    #[arg(long, value_name = "N", value_parser = values::clues, allow_negative_numbers = true)]
    pub clues: Option<RangeInclusive<usize>>,

    /// Any of easy,medium,hard,expert,extreme
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub difficulty: Vec<Difficulty>,

    /// Only this SE: 7.2, 7.0..8.0 or 9.0..
    ///
    /// The SE is the difficulty on the scale of Sudoku Explainer, from 1.0 to about 12. It is added to the usual
    /// columns. Unless --search is given, a range that starts at 9.3 or more and reaches past 10 gives the puzzles
    /// of --hardest, which are quicker to find.
    #[arg(long, value_name = "RANGE", value_parser = values::se, allow_negative_numbers = true)]
    pub se: Option<(Bound<f64>, Bound<f64>)>,

    /// Puzzles of SE 10.0 and up; --se narrows it
    ///
    /// These puzzles come from a special search, which builds them around one pattern. The column se is
    /// added to the usual ones.
    #[arg(long)]
    pub hardest: bool,

    /// With --hardest, take each K puzzles from one search: much faster, but the puzzles are similar [default: 1]
    ///
    /// The column family is added to the usual ones.
    #[arg(long, value_name = "K", value_parser = values::family, allow_negative_numbers = true, hide_short_help = true)]
    pub family: Option<u32>,

    /// The hardest step, such as x-wing,swordfish
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub technique: Vec<Technique>,

    /// Give equal numbers of each chosen difficulty, or of all five
    #[arg(long, hide_short_help = true)]
    pub balance: bool,

    /// Find each puzzle by local search; =false makes fresh attempts [default: the quicker for the filters]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true, hide_short_help = true)]
    pub search: Option<bool>,

    /// Give each position the same solution under every filter, to vary only the clues
    ///
    /// Without this flag, runs with different filters are unrelated, even with the same seed.
    #[arg(long, hide_short_help = true)]
    pub share_solutions: bool,

    /// Multiply the work after which the search for a puzzle gives up. This never changes a puzzle that is found
    #[arg(long, value_name = "X", default_value = "1", value_parser = values::effort, allow_negative_numbers = true, hide_short_help = true)]
    pub effort: f64,

    /// How many solutions each puzzle has: one, none or many. The last two are for testing solvers
    #[arg(long, value_name = "KIND", default_value = "one", hide_short_help = true)]
    pub solutions: Solutions,

    /// Where the clues stand: none, rotate180, rotate90, mirror or diagonal
    ///
    /// This only arranges the clues. For sudoku whose diagonals hold every digit, see --variant diagonal.
    #[arg(long, value_name = "KIND", default_value = "none", hide_short_help = true)]
    pub symmetry: Symmetry,

    /// The character for a blank: one of . 0 _ x X * -
    #[arg(long, value_name = "CHAR", default_value = ".", value_parser = values::blank, hide_short_help = true)]
    pub blank: char,

    #[command(flatten)]
    pub table: TableArgs,

    #[command(flatten)]
    pub run: RunArgs,
}

// What making grids and making puzzles share. A doc comment would become their help.
#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub board: SizeArgs,

    /// Fixes the output [default: fresh, and reported]
    ///
    /// The same seed with the same options always gives the same records. It is a whole number below 2^64.
    #[arg(long, value_name = "S", value_parser = values::seed, allow_negative_numbers = true)]
    pub seed: Option<u64>,

    /// Start at this position of the seed's sequence, counted from 0
    #[arg(long, value_name = "K", default_value = "0", value_parser = values::position, allow_negative_numbers = true, hide_short_help = true)]
    pub skip: u128,

    /// The top-left digit: a number, or any [default: 4 for the fast grids of 9 x 9, otherwise any]
    #[arg(long, value_name = "D", allow_negative_numbers = true, hide_short_help = true)]
    pub first_digit: Option<FirstDigit>,

    /// Set the top-left digit to (sum of the ID's last two digits) % 9 + 1
    #[arg(long, value_name = "ID", value_parser = values::student_id, conflicts_with = "first_digit", hide_short_help = true)]
    pub student_id: Option<FirstDigit>,

    /// Make a dataset, such as train=90k,test=10k
    ///
    /// Each split is a subfolder of the folder given by -o, in Parquet unless --format says
    /// otherwise. No puzzle or solution is in two splits, and one split can grow without changing another. To
    /// resume an interrupted run, repeat the command.
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = values::split, requires = "output")]
    pub splits: Vec<(String, u128)>,

    /// Write this many files and a manifest into the folder given by -o; run again to resume
    #[arg(long, value_name = "N", value_parser = values::part, allow_negative_numbers = true, requires = "output", hide_short_help = true)]
    pub parts: Option<u32>,

    /// Write only this part, counted from 1; needs --seed or the folder's manifest
    #[arg(long, value_name = "K", value_parser = values::part, allow_negative_numbers = true, requires = "parts", hide_short_help = true)]
    pub part: Option<u32>,

    /// Only write the folder's manifest, or check the one that it has
    #[arg(long, requires = "parts", conflicts_with = "part", hide_short_help = true)]
    pub prepare: bool,

    /// Give the summary as one line of JSON
    #[arg(long, conflicts_with = "quiet", hide_short_help = true)]
    pub json: bool,

    #[command(flatten)]
    pub output: OutputArgs,
}
