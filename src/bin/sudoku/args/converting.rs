//! The arguments of `sudoku convert`, with its steps in their order.

use std::ops::{Bound, RangeInclusive};
use std::path::PathBuf;

use clap::Args;
use sudoku_gen::Difficulty;
use sudoku_gen::options::{Dedupe, SortKey};

use super::{BulkArgs, OutputArgs, ReadArgs, TableArgs, values};

#[derive(Args)]
#[command(mut_arg("size", |flag| flag.hide_short_help(true)))]
pub struct ConvertArgs {
    /// Files or folders, written as one; - is standard input
    ///
    /// A folder of several splits converts to a folder with the same splits. To merge the splits,
    /// name each of them.
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,

    #[command(flatten)]
    pub reading: ReadArgs,

    #[command(flatten)]
    pub bulk: BulkArgs,

    /// Drop faulty records, as verify finds them
    #[arg(long)]
    pub valid: bool,

    /// Keep only any of easy,medium,hard,expert,extreme
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub difficulty: Vec<Difficulty>,

    /// Keep only this SE: 7.2, 7.0..8.0 or 9.0..
    #[arg(long, value_name = "RANGE", value_parser = values::se, allow_negative_numbers = true, hide_short_help = true)]
    pub se: Option<(Bound<f64>, Bound<f64>)>,

    /// Drop duplicates: exact, symmetry, solution, class
    ///
    /// Two records are duplicates if they have the same puzzle (exact), equivalent puzzles (symmetry), the same
    /// solution (solution) or equivalent solutions (class). The first record of each set stays.
    #[arg(long, value_name = "KIND")]
    pub dedupe: Option<Dedupe>,

    /// Drop records that are like one in this file
    ///
    /// FILE may be a folder, and the flag may be repeated.
    #[arg(long, value_name = "FILE")]
    pub exclude: Vec<PathBuf>,

    /// What --exclude compares: a kind of --dedupe [default: class, or solution at other sizes than 9 x 9]
    #[arg(long, value_name = "KIND", requires = "exclude", hide_short_help = true)]
    pub exclude_by: Option<Dedupe>,

    /// Sort by clues, rating, se, guesses or random
    ///
    /// The lowest key comes first, and records with equal keys keep their order.
    #[arg(long, value_name = "KEY")]
    pub sort: Option<SortKey>,

    /// Make a dataset, such as train=90%,test=10%
    ///
    /// Each split is a subfolder of the new folder given by -o, in Parquet unless --format says otherwise.
    /// A family goes to one split, as do records with equivalent solutions, so the shares are approximate.
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = values::share, requires = "output")]
    pub splits: Vec<(String, f64)>,

    /// Write K random equivalents of each record
    ///
    /// The equivalents replace the record. In the format hrm they follow the record, and only in the split train.
    #[arg(long, value_name = "K", value_parser = values::limit, allow_negative_numbers = true)]
    pub augment: Option<u64>,

    /// Add clues from the solution, such as up to 30
    ///
    /// A range, such as 17..34, gives an even spread. No clue is removed.
    #[arg(long, value_name = "N", value_parser = values::clues, allow_negative_numbers = true, hide_short_help = true)]
    pub clues: Option<RangeInclusive<usize>>,

    /// Write minlex forms: the least of all equivalents
    #[arg(long, conflicts_with = "augment", hide_short_help = true)]
    pub canonical: bool,

    /// Fixes all that is random [default: fresh]
    ///
    /// The seed decides --sort random, --splits, --augment and --clues. It is a whole number below 2^64. A fresh
    /// seed is reported in the summary.
    #[arg(long, value_name = "S", value_parser = values::seed, allow_negative_numbers = true)]
    pub seed: Option<u64>,

    /// The character for a blank: one of . 0 _ x X * - [default: ., or as it is in a column that is kept]
    #[arg(long, value_name = "CHAR", value_parser = values::blank, hide_short_help = true)]
    pub blank: Option<char>,

    #[command(flatten)]
    pub table: TableArgs,

    /// Give the summary as one line of JSON
    #[arg(long, conflicts_with = "quiet", hide_short_help = true)]
    pub json: bool,

    #[command(flatten)]
    pub output: OutputArgs,
}
