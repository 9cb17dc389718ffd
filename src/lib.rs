//! Sudoku data in bulk: fast and reproducible.
//!
//! A seed with its options gives the same records in every release, on every processor and at
//! any number of threads. The library never prints, exits or touches signals.
//!
//! # Make grids or puzzles
//!
//! [`Grids`] and [`Puzzles`] are seeded sequences. Take one record, iterate, or fill a slice on
//! all cores.
//!
//! ```
//! use sudoku_gen::{Grid, Grids, Puzzles, Workers};
//!
//! let mut grids = vec![Grid::default(); 100_000];
//! Grids::new(1).fill(0, &mut grids, &Workers::default())?;
//! assert_eq!(grids[0].to_string()[..18], *"476291358128653479");
//!
//! let (puzzle, solution) = Puzzles::new(1).clues(30..=30)?.get(0)?;
//! assert_eq!(puzzle.clues(), 30);
//! assert!(puzzle.solutions().eq([solution]));
//! # Ok::<(), sudoku_gen::Error>(())
//! ```
//!
//! A [`Recipe`] holds the same options as one plain value, and a [`Sequence`] makes its records at any
//! size.
//!
//! # Write a dataset
//!
//! A [`Run`] is a range of a sequence. Save it to an [`Output`], which replaces a file safely,
//! or cut it into [`Parts`] and [splits](Run::splits). A [`Writer`] writes to anything else.
//!
//! ```
//! use sudoku_gen::{Field, Format, Layout, Output, Puzzles, Run, Workers};
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("train.csv");
//!
//! let run = Run::puzzles(&Puzzles::new(1), 0..1_000)?;
//! let layout = Layout::new(Format::Csv).columns([Field::Puzzle, Field::Rating]);
//! let tally = run.save(Output::create(&path)?, layout, &Workers::default())?;
//! assert_eq!(tally.records, 1_000);
//! assert!(std::fs::read_to_string(&path)?.starts_with("puzzle,rating\n"));
//! # Ok::<(), sudoku_gen::Error>(())
//! ```
//!
//! # Read, solve and verify a file
//!
//! A [`Reader`] takes any common form. [`Workers`] solve, count, grade and rank slices, and a
//! [`Verifier`] checks whole files.
//!
//! ```
//! use sudoku_gen::{Checks, Reader, Solved, Verifier, Workers};
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("train.csv");
//! # sudoku_gen::Puzzles::new(1).write(0..100, sudoku_gen::Format::Csv, std::fs::File::create(&path)?)?;
//!
//! let workers = Workers::default();
//! let puzzles = Reader::open(&path)?.map(|record| record.map(|record| record.puzzle));
//! let solved = workers.solve(&puzzles.collect::<Result<Vec<_>, _>>()?)?;
//! assert!(solved.iter().all(|verdict| matches!(verdict, Solved::Unique(_))));
//!
//! let mut verifier = Verifier::new(Checks::default(), &workers);
//! verifier.add(Reader::open(&path)?)?;
//! assert!(verifier.finish()?.is_clean());
//! # Ok::<(), sudoku_gen::Error>(())
//! ```
//!
//! # Look, convert and score
//!
//! [`Stats`] show what some inputs hold, and what they share. A [`Conversion`] filters, dedupes, sorts and
//! augments records on their way from readers to a writer, or to [`Splits`].
//! [`Writer::write_scores`] scores a file of answers, and [`Puzzle::in_reply`] finds the
//! answer in what a model said.
//!
//! # Rate and explain
//!
//! [`Puzzle::rate`] gives the *SE*, a value on the scale of Sudoku Explainer, and
//! [`Puzzle::explain`] the [`steps`] behind it. [`Puzzle::grade`] gives the coarser *grade*.
//!
//! # Other sizes
//!
//! A [`Board`] has any [`Size`] from 4 x 4 to 25 x 25. [`SizedGrids`] and [`SizedPuzzles`] make
//! them, and runs, readers and writers take them as they take 9 x 9.
//!
//! ```
//! use sudoku_gen::{Format, Output, Reader, Run, Size, SizedPuzzles, Workers};
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("six.csv");
//!
//! let puzzles = SizedPuzzles::new(1, Size::new(6)?)?.clues(14..=14)?;
//! let run = Run::sized_puzzles(&puzzles, 0..100)?;
//! run.save(Output::create(&path)?, Format::Csv, &Workers::default())?;
//! let first = Reader::open(&path)?.boards().next().unwrap()?;
//! assert_eq!((first.puzzle, first.solution.unwrap()), puzzles.get(0)?);
//! # Ok::<(), sudoku_gen::Error>(())
//! ```
//!
//! # Debug builds
//!
//! Unoptimised vector code is very slow. Put this in your `Cargo.toml`; it optimises your
//! dependencies, and leaves your own code easy to debug.
//!
//! ```toml
//! [profile.dev.package."*"]
//! opt-level = 2
//! ```

// The floors, lowest first. Each imports only from those before it.
mod base;

mod board;

mod classic;

mod general;

mod files;

mod tasks;

#[cfg(test)]
mod testing;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

pub use base::error::{Error, ReadError};
pub use base::pipeline::{Progress, Workers};
pub use board::{Board, Grid, Puzzle, Size, Solved, Symbols};
pub use classic::generate::{FirstDigit, Grids, Puzzles, Recipe, Solutions, Symmetry};
pub use classic::grade::{Difficulty, Grade};
pub use classic::rate::{Rated, Se, Technique, steps};
pub use files::encode::{
    BoardStyle, Column, Compression, ExtensionError, Field, Format, Layout, LayoutChoice,
    LineEnding, Note, NoteKind,
};
pub use files::output::{Output, Target};
pub use files::read::{Answers, Reader, Record};
pub use files::write::{Tally, Writer};
pub use general::generate::{SizedGrids, SizedPuzzles};
pub use tasks::convert::{Conversion, Converted, Dedupe, SortKey, Splits};
pub use tasks::other_columns::OtherColumns;
pub use tasks::parts::Parts;
pub use tasks::run::{Run, Sequence};
pub use tasks::score::{Score, Scorecard};
pub use tasks::stats::{Histogram, InputStats, Overlap, Stats, StatsOptions};
pub use tasks::verify::{Checks, Fault, FaultKind, Report, Verifier};
