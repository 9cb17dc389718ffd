//! Converting: writing the records of other files again, in any format, after dropping and
//! changing some.
//!
//! ```text
//! inputs -> sift: filters, and keys -> select: dedupe, exclude -> order: sort, splits -> copies
//! ```
//!
//! Groups of records pass from each step to the next. The two in the middle are skipped unless they
//! are asked for, since each must see all records before it can give any.

mod clues;
mod contents;
mod converter;
mod copies;
mod deal;
mod jobs;
mod leaks;
mod order;
mod select;
mod sift;
mod splits;
mod spool;
mod write;

pub use order::SortKey;
pub use splits::Splits;

use std::fmt;
use std::ops::{RangeBounds, RangeInclusive};
use std::str::FromStr;

use strum::{Display, VariantArray};

use crate::base::error::{Error, ReadError, Result};
use crate::board::{LONGEST_SIDE, Size};
use crate::classic::grade::Difficulty;
use crate::classic::rate::Se;
use crate::files::read::Reader;
use crate::tasks::inputs::Inputs;
use crate::tasks::repeats::Budget;
use deal::Deal;
use sift::Sifting;

/// The steps of [`Writer::write_converted`](crate::Writer::write_converted). By default there are
/// none.
///
/// They happen in this order, whichever they are chosen in: valid, difficulties, se, dedupe,
/// exclude, sort, augment, clues, canonical. Those that need a canonical form or an SE are refused at any size but 9 x 9.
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
    sifting: Sifting,
    excluded: Option<Inputs<'a>>,
    keeps_going: bool,
    memory: u64,
    changes: Changes,
}

/// The steps that change a record.
#[derive(Clone, Debug, Default)]
struct Changes {
    /// The number of copies, and their seed.
    augment: Option<(u64, u64)>,
    /// The record itself comes before those copies.
    keeps_original: bool,
    /// The numbers of clues, and their seed.
    clues: Option<(RangeInclusive<usize>, u64)>,
    is_canonical: bool,
    /// The deal that each copy must agree with, where equivalent solutions lie in different splits.
    deal: Option<Deal>,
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
    /// It has an equivalent solution. A puzzle without one is compared by its minlex form.
    Class,
}

/// What a conversion did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Converted {
    /// How many records the inputs have.
    pub read: u64,
    /// How many rows were [unreadable](Conversion::keep_going). They are not among those.
    pub unreadable: u64,
    /// How many records were dropped as not [valid](Conversion::valid).
    pub invalid: u64,
    /// How many of the rest were dropped for their [difficulty](Conversion::difficulties).
    pub other_difficulty: u64,
    /// How many of the rest were dropped for their [SE](Conversion::se).
    pub other_se: u64,
    /// How many of the rest were dropped as duplicates, and not excluded.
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
    /// Whether the output has the column `family`.
    #[serde(skip)]
    pub has_families: bool,
}

impl Converted {
    /// How many records all steps have dropped together.
    pub fn dropped(&self) -> u64 {
        self.invalid + self.other_difficulty + self.other_se + self.duplicates + self.excluded
    }
}

impl<'a> Conversion<'a> {
    /// The least [memory](Conversion::memory) for writing Parquet, or compressed completions: 32 MiB.
    pub const PARQUET_MEMORY: u64 = 32 << 20;

    /// Counts a bad row as unreadable, gives it a [note](crate::NoteKind::Unreadable), and goes on.
    /// Where the next record cannot be found for sure, it is still an error.
    #[must_use]
    pub fn keep_going(self, keep_going: bool) -> Self {
        Self { keeps_going: keep_going, ..self }
    }

    /// Drops the records in which a [`Verifier`](crate::Verifier) would find a fault, repeats aside.
    #[must_use]
    pub fn valid(mut self, valid: bool) -> Self {
        self.sifting.must_be_valid = valid;
        self
    }

    /// Keeps only puzzles of these difficulties. None at all stands for every record.
    #[must_use]
    pub fn difficulties(mut self, difficulties: impl IntoIterator<Item = Difficulty>) -> Self {
        self.sifting.difficulties = difficulties.into_iter().collect();
        self
    }

    /// Keeps only puzzles whose [SE](crate::Rated::se) is in this range.
    ///
    /// # Errors
    ///
    /// If the range holds no rating.
    pub fn se(mut self, ratings: impl RangeBounds<f64>) -> Result<Self> {
        self.sifting.se = Some(Se::within(ratings)?);
        Ok(self)
    }

    /// Keeps only the first of each set of duplicates.
    #[must_use]
    pub fn dedupe(mut self, dedupe: Option<Dedupe>) -> Self {
        self.sifting.dedupe = dedupe;
        self
    }

    /// Sets what makes a record like an [excluded](Conversion::exclude) one. The default is
    /// [`Dedupe::Class`], or [`Dedupe::Solution`] at any size but 9 x 9. The same puzzle always counts.
    #[must_use]
    pub fn exclude_by(mut self, kind: Dedupe) -> Self {
        self.sifting.exclude_by = Some(kind);
        self
    }

    /// Writes the records in ascending order of a key. Those with equal keys keep their order, and
    /// those without one come last. Only [`SortKey::Random`] uses the seed.
    #[must_use]
    pub fn sort(mut self, key: SortKey, seed: u64) -> Self {
        self.sifting.order.sort = Some((key, seed));
        self
    }

    /// Drops records that are [like](Conversion::exclude_by) one in these inputs, or in those of an earlier call.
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
    /// output. Some layouts are refused with less than [`Conversion::PARQUET_MEMORY`].
    #[must_use]
    pub fn memory(self, memory: u64) -> Self {
        Self { memory, ..self }
    }

    /// Writes this many random [equivalents](crate::Puzzle::equivalent) in place of each record. In
    /// [`Format::Hrm`](crate::Format::Hrm) they follow the record, and only in the split `train`.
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
        self.augment.map_or(1, |(copies, _)| copies.saturating_add(self.keeps_original.into()))
    }
}

impl Default for Conversion<'_> {
    fn default() -> Self {
        Self {
            sifting: Sifting::default(),
            excluded: None,
            keeps_going: false,
            memory: Budget::USUAL,
            changes: Changes::default(),
        }
    }
}

impl fmt::Debug for Conversion<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Conversion");
        fields
            .field("sifting", &self.sifting)
            .field("changes", &self.changes)
            .finish_non_exhaustive()
    }
}

impl Dedupe {
    /// Whether equivalent boards count as the same, which needs a canonical form.
    pub(super) fn is_up_to_symmetry(self) -> bool {
        matches!(self, Self::Symmetry | Self::Class)
    }
}

impl FromStr for Dedupe {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        crate::base::names::find(text)
    }
}
