//! Sudoku data in bulk: fast and reproducible.
//!
//! A seed with its options gives the same records in every release, on every processor and with
//! any number of threads. The library never prints, exits or touches signals.
//!
//! | To | Use |
//! |---|---|
//! | Make solved grids or puzzles | [`Grids`] and [`Puzzles`], or at any size [`SizedGrids`] and [`SizedPuzzles`] |
//! | Write them as a file or a dataset | [`Run`] and [`Parts`] |
//! | Read a file in any common form | [`Reader`] |
//! | Solve, grade or explain one board | The methods of [`Puzzle`], or at any size of [`Board`] |
//! | Do that for a slice, on all cores | [`batch`] |
//! | Do that for a file, or score its answers | [`stream`] |
//! | Check, count or convert files | [`Verifier`], [`Stats`] and [`Conversion`] |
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
//! The options are documented on [`Sequence`]. A [`Recipe`] holds them as one plain value.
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
//! A [`Reader`] takes any common form, and a [`Verifier`] checks whole files. [`Workers`] are the threads
//! that every bulk task runs on.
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
//! augments records on their way to a [`Writer`] or to [`Splits`]. [`stream::score`], which is also
//! [`Writer::write_scores`], scores a file of answers. [`Puzzle::in_reply`] finds the answer in what a model said.
//!
//! # Rate and explain
//!
//! [`Puzzle::rate`] gives the *SE*, a value on the scale of Sudoku Explainer, and
//! [`Puzzle::explain`] the [`steps`] behind it. [`Puzzle::grade`] gives the coarser *grade*.
//! At any size, [`Board::explain`] gives the steps, [`Board::hint`] those that lead to the next digit, and
//! [`Board::trace`] a plain search with backtracking.
//!
//! # Other sizes
//!
//! A [`Board`] has any [`Size`] from 4 x 4 to 25 x 25, including 9 x 9. [`SizedGrids`] and [`SizedPuzzles`] make
//! boards, and runs, readers and writers take every size.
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
//! # Variants
//!
//! A killer, a jigsaw or a diagonal sudoku is a [`Board`] with [`Rules`]. Every task obeys them, or refuses the board.
//!
//! ```
//! use sudoku_gen::{Size, SizedPuzzles, Solved, Variant};
//!
//! let (killer, solution) = SizedPuzzles::new(1, Size::CLASSIC)?.variant(Some(Variant::Killer))?.get(0)?;
//! assert_eq!((killer.clues(), killer.solve()), (0, Solved::Unique(solution)));
//! assert_eq!(killer.rules().unwrap().cages().iter().map(|cage| cage.sum).sum::<usize>(), 405);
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

pub use base::error::Error;
pub use base::pipeline::Workers;
pub use board::{Board, Cage, Grid, Puzzle, Rules, Size, Solved, Variant};
pub use classic::generate::Recipe;
pub use classic::grade::Difficulty;
pub use classic::rate::{Technique, steps};
pub use files::encode::{Field, Format, Layout, LayoutChoice};
pub use files::output::Output;
pub use files::read::{Reader, Record};
pub use files::write::Writer;
pub use tasks::convert::{Conversion, Splits};
pub use tasks::folder::Parts;
pub use tasks::run::Run;
pub use tasks::sequence::{Grids, Puzzles, Sequence, SizedGrids, SizedPuzzles};
pub use tasks::stats::Stats;
pub use tasks::verify::{Checks, Verifier};
pub use tasks::{batch, stream};

/// The values of the less common options.
pub mod options {
    pub use crate::board::Symbols;
    pub use crate::classic::generate::{FirstDigit, Solutions, Symmetry};
    pub use crate::files::encode::{BoardStyle, Column, Compression, LineEnding, Think};
    pub use crate::tasks::convert::SortKey;
    pub use crate::tasks::facts::Dedupe;
    pub use crate::tasks::stats::StatsOptions;
    pub use crate::tasks::steps::StepLimit;
}

/// What tasks return and report. A program seldom needs to name these types.
pub mod results {
    pub use crate::base::error::ReadError;
    pub use crate::base::pipeline::Progress;
    pub use crate::classic::grade::Grade;
    pub use crate::classic::rate::{Rated, Se};
    pub use crate::files::encode::{Note, NoteKind};
    pub use crate::files::write::Tally;
    pub use crate::general::trace::{Event, EventKind, Trace};
    pub use crate::tasks::convert::Converted;
    pub use crate::tasks::score::{Score, Scorecard};
    pub use crate::tasks::stats::{Histogram, InputStats, Overlap};
    pub use crate::tasks::verify::{Fault, FaultKind, Report};
}

/// Helpers for the command and the Python package. These and all hidden methods may change in any release.
#[doc(hidden)]
pub mod clients {
    pub use crate::base::paths::{is_folder, is_windows_stream};
    pub use crate::files::output::Target;
    pub use crate::files::read::{AnswerRow, Answers};
}
