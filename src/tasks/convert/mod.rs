//! Converting: writing the records of other files again, in any format, after dropping and
//! changing some.

mod clues;
mod contents;
mod copies;
mod jobs;
mod select;
mod spool;
mod write;

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use strum::{Display, VariantArray};

use crate::base::error::{Error, ReadError, Result};
use crate::board::{LONGEST_SIDE, Size};
use crate::files::read::Reader;
use crate::tasks::inputs::Inputs;
use crate::tasks::repeats::Budget;

/// The steps of [`Writer::write_converted`](crate::Writer::write_converted). By default there are
/// none.
///
/// They happen in this order, whichever they are chosen in: dedupe, exclude, augment, clues,
/// canonical. Those that need a minlex form are refused at any size but 9 x 9.
///
/// ```
/// use sudoku_gen::{Conversion, Dedupe, Format, Grids, Workers, Writer};
///
/// let [a, b] = [0, 1].map(|at| Grids::new(1).uniform(true).get(at).unwrap());
/// let inputs = [Ok(vec![a, a.canonical(), b].into())];
/// let conversion = Conversion::default()
///     .dedupe(Some(Dedupe::Symmetry))
///     .exclude([Ok(vec![b].into())])
///     .augment(10, 1)?;
///
/// let mut out = Vec::new();
/// let done = Writer::new(&mut out, Format::Line, &Workers::default())
///     .write_converted(inputs, conversion)?;
/// assert_eq!((done.read, done.duplicates, done.excluded, done.written), (3, 1, 1, 10));
/// assert!(out.starts_with(a.equivalent(1, 0, 0).to_string().as_bytes()));
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
pub struct Conversion<'a> {
    dedupe: Option<Dedupe>,
    excluded: Option<Inputs<'a>>,
    memory: u64,
    changes: Changes,
}

/// The steps that change a record.
#[derive(Clone, Debug, Default)]
struct Changes {
    /// The number of copies, and their seed.
    augment: Option<(u64, u64)>,
    /// The numbers of clues, and their seed.
    clues: Option<(RangeInclusive<usize>, u64)>,
    is_canonical: bool,
}

/// What makes a record a duplicate of an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Dedupe {
    /// It has the same puzzle.
    Exact,
    /// It has an equivalent puzzle: one with the same [minlex form](crate::Puzzle::canonical).
    Symmetry,
    /// It has the same solution: the given one if that is right, or else the only one. A puzzle
    /// that has neither is compared exactly.
    Solution,
}

/// What a conversion did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Converted {
    /// How many records the inputs have.
    pub read: u64,
    /// How many of them were dropped as duplicates, and not excluded.
    pub duplicates: u64,
    /// How many were excluded.
    pub excluded: u64,
    /// How many records the output has.
    pub written: u64,
    /// How many records had more clues than were asked for. They keep them.
    pub too_many_clues: u64,
    /// How many records lack a solution that was needed. Each gets a note or a remark.
    pub faults: u64,
    /// How many lines of the inputs were [passed over](crate::Reader::passed_over).
    pub passed_over: u64,
    /// The size of the output.
    pub bytes: u64,
}

impl<'a> Conversion<'a> {
    /// The least [memory](Conversion::memory) that can be kept to in writing Parquet: 32 MiB.
    pub const PARQUET_MEMORY: u64 = 32 << 20;

    /// Keeps only the first of each set of duplicates.
    #[must_use]
    pub fn dedupe(self, dedupe: Option<Dedupe>) -> Self {
        Self { dedupe, ..self }
    }

    /// Drops records that are equivalent to one in these inputs, or in those of an earlier call.
    #[must_use]
    pub fn exclude(
        self,
        inputs: impl IntoIterator<Item = Result<Reader, ReadError>, IntoIter: 'a>,
    ) -> Self {
        // These are other files, which may name their columns in the usual way.
        let inputs = inputs.into_iter().map(|input| input.map(Reader::with_optional_columns));
        let all = self.excluded.into_iter().flatten().chain(inputs);
        Self { excluded: Some(Box::new(all)), ..self }
    }

    /// Bounds the memory, as [`Checks::memory`](crate::Checks::memory) does. It never changes the
    /// output. Parquet takes [`Conversion::PARQUET_MEMORY`] even if less is given.
    #[must_use]
    pub fn memory(self, memory: u64) -> Self {
        Self { memory, ..self }
    }

    /// Writes this many random [equivalents](crate::Puzzle::equivalent) in place of each record.
    ///
    /// # Errors
    ///
    /// If `copies` is 0.
    pub fn augment(mut self, copies: u64, seed: u64) -> Result<Self> {
        if copies == 0 {
            return Err(Error::Impossible("augmenting needs at least one copy".into()));
        }
        self.changes.augment = Some((copies, seed));
        Ok(self)
    }

    /// Adds random clues from the solution. The records are spread evenly over the numbers of
    /// clues that they can reach; no clue is ever removed.
    ///
    /// # Errors
    ///
    /// If the range is backwards. Writing fails if it goes past the cells of the boards.
    pub fn clues(mut self, clues: RangeInclusive<usize>, seed: u64) -> Result<Self> {
        Size::new(LONGEST_SIDE)?.check_clues(&clues)?;
        self.changes.clues = Some((clues, seed));
        Ok(self)
    }

    /// Writes each puzzle's [minlex form](crate::Puzzle::canonical), with its solution moved
    /// alike. Equivalent puzzles then count as exact duplicates.
    #[must_use]
    pub fn canonical(mut self, canonical: bool) -> Self {
        self.changes.is_canonical = canonical;
        self
    }
}

impl Changes {
    fn check_size(&self, size: Size) -> Result<()> {
        if self.is_canonical {
            size.only_classic("a canonical form")?;
        }
        self.clues.iter().try_for_each(|(clues, _)| size.check_clues(clues))
    }

    /// How many records each one becomes.
    fn copies(&self) -> u64 {
        self.augment.map_or(1, |(copies, _)| copies)
    }
}

impl Default for Conversion<'_> {
    fn default() -> Self {
        Self { dedupe: None, excluded: None, memory: Budget::USUAL, changes: Changes::default() }
    }
}

impl fmt::Debug for Conversion<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Conversion");
        fields.field("dedupe", &self.dedupe).field("changes", &self.changes).finish_non_exhaustive()
    }
}

impl FromStr for Dedupe {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        crate::base::names::find(text)
    }
}
