//! What a conversion is asked to do, and what it reports.

use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};
use strum::{Display, VariantArray};

use crate::base::error::{Error, Result};
use crate::base::names::parse_by_name;
use crate::base::option_names::option;
use crate::board::{Size, Variant};
use crate::classic::grade::Difficulty;
use crate::classic::rate::Se;
use crate::files::encode::Treatment;
use crate::tasks::facts::Dedupe;
use crate::tasks::repeats::Budget;

/// The steps that records go through on their way from some inputs to a file or to a folder of splits. By
/// default there are none.
///
/// Each field is named after a flag of `sudoku convert`, and the steps happen in the order of the fields. A step
/// that needs a canonical form or an SE is refused at any size but 9 x 9. For a variant, so is augmenting.
///
/// ```
/// use sudoku_gen::{Conversion, Format, Grids, Workers, Writer, options::Dedupe};
///
/// let [a, b] = [0, 1].map(|at| Grids::new(1).uniform(true).get(at).unwrap());
/// let (inputs, excluded) = ([Ok(vec![a, a, b].into())], [Ok(vec![b].into())]);
/// let mut conversion = Conversion::default();
/// conversion.dedupe = Some(Dedupe::Exact);
/// conversion.augment = Some(10);
///
/// let (mut out, workers) = (Vec::new(), Workers::default());
/// let done = conversion.write(inputs, excluded, Writer::new(&mut out, Format::Line, &workers))?;
/// assert_eq!((done.read, done.duplicates, done.excluded, done.written), (3, 1, 1, 10));
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Conversion {
    /// Count a bad row as unreadable, give it a [note](crate::results::Note), and go on. If the next record cannot
    /// be found for sure, a bad row is still an error.
    pub keep_going: bool,
    /// Drop the records in which a [`Verifier`](crate::Verifier) would find a fault, other than a repeat.
    pub valid: bool,
    /// Keep only puzzles of these difficulties. An empty list keeps all records.
    pub difficulty: Vec<Difficulty>,
    /// Keep only puzzles whose SE is in this range, which [`Se::within`] makes.
    pub se: Option<RangeInclusive<Se>>,
    /// Keep only the first of each set of duplicates.
    pub dedupe: Option<Dedupe>,
    /// What makes a record like one in the excluded inputs. The default is [`Dedupe::Class`], or
    /// [`Dedupe::Solution`] at any size but 9 x 9. The same puzzle is always excluded.
    pub exclude_by: Option<Dedupe>,
    /// Write the records in ascending order of this key. Records with equal keys keep their order, and those
    /// without a key come last.
    pub sort: Option<SortKey>,
    /// Write this many random [equivalents](crate::Board::equivalent) in place of each record. In
    /// [`Format::Hrm`](crate::Format::Hrm) they follow the record, and only in the split `train`.
    pub augment: Option<u64>,
    /// Add random clues from the solution. The records are spread evenly over the numbers of clues that they can
    /// reach, and no clue is ever removed.
    pub clues: Option<RangeInclusive<usize>>,
    /// Write each puzzle's [minlex form](crate::Puzzle::canonical), with its solution moved alike. Equivalent
    /// puzzles then count as exact duplicates.
    pub canonical: bool,
    /// The seed of all that is random: the order, the splits, the equivalents and the added clues.
    pub seed: u64,
    /// A bound in bytes, like [`Checks::memory`](crate::Checks::memory). It never changes the output. Parquet and
    /// compressed steps or traces need 32 MiB.
    pub memory: u64,
}

impl Default for Conversion {
    fn default() -> Self {
        Self {
            keep_going: false,
            valid: false,
            difficulty: vec![],
            se: None,
            dedupe: None,
            exclude_by: None,
            sort: None,
            augment: None,
            clues: None,
            canonical: false,
            seed: 0,
            memory: Budget::USUAL,
        }
    }
}

impl Conversion {
    /// Refuses a step that is wrong by itself.
    pub(super) fn check(&self, size: Size) -> Result<()> {
        if self.augment == Some(0) {
            return Err(Error::Impossible(format!(
                "{} needs at least one copy",
                option("augment")
            )));
        }
        let blame = |cause| Error::Impossible(format!("{}: {cause}", option("clues")));
        self.clues.iter().try_for_each(|clues| size.check_clues(clues)).map_err(blame)
    }

    /// Refuses a step that only plain sudoku has.
    pub(super) fn check_variant(&self, variant: Variant) -> Result<()> {
        let step = self.classic_step().or(self.augment.map(|_| "augmenting"));
        step.map_or(Ok(()), |step| Err(variant.lacks(step)))
    }

    /// The first step that only the classic engine can take.
    pub(super) fn classic_step(&self) -> Option<&'static str> {
        let needs_form = |kind| matches!(kind, Some(Dedupe::Symmetry | Dedupe::Class));
        let steps = [
            (self.needs_se(), "an SE"),
            (self.canonical, "a canonical form"),
            (needs_form(self.dedupe), "deduping by canonical form"),
            (
                needs_form(self.exclude_by),
                "excluding by symmetry or class, unlike by exact or solution,",
            ),
        ];
        steps.into_iter().find_map(|(is_used, name)| is_used.then_some(name))
    }

    pub(super) fn treatment(&self) -> Treatment {
        let changes_puzzles = self.augment.is_some() || self.clues.is_some() || self.canonical;
        if changes_puzzles { Treatment::Change } else { Treatment::Copy }
    }

    pub(super) fn needs_se(&self) -> bool {
        self.se.is_some() || self.sort == Some(SortKey::Se)
    }

    pub(super) fn uses_seed(&self) -> bool {
        self.augment.is_some() || self.clues.is_some() || self.sort == Some(SortKey::Random)
    }
}

/// What [`Conversion::sort`] puts in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum SortKey {
    /// The number of clues.
    Clues,
    /// The [rating](crate::results::Grade::rating) of the grade.
    Rating,
    /// The [SE](crate::Puzzle::rate).
    Se,
    /// A draw from the seed and the record's place in the input.
    Random,
    /// The number of guesses in the [trace](crate::Board::trace).
    Guesses,
}

parse_by_name!(SortKey);

/// What a conversion did. It serialises to the keys that `sudoku convert --json` and Python's `convert` share.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Converted {
    /// How many records the inputs have.
    pub read: u64,
    /// How many rows were [unreadable](Conversion::keep_going). They do not count as read.
    pub unreadable: u64,
    /// How many records were dropped. Each is also counted under one of the next five reasons.
    pub dropped: u64,
    /// How many were not [valid](Conversion::valid).
    pub invalid: u64,
    /// How many had another [difficulty](Conversion::difficulty).
    pub other_difficulty: u64,
    /// How many had another [SE](Conversion::se).
    pub other_se: u64,
    /// How many were duplicates, and were not excluded.
    pub duplicates: u64,
    /// How many were excluded.
    pub excluded: u64,
    /// How many records the output has.
    pub written: u64,
    /// How many records had more clues than were asked for. They keep their clues.
    pub too_many_clues: u64,
    /// How many records lack a solution that was needed. Each gets a note or a remark.
    pub faults: u64,
    /// How many lines of the inputs were [passed over](crate::Reader::passed_over).
    pub passed_over: u64,
    /// The size of the output.
    pub bytes: u64,
    /// The name of each split that was written, and how many records it has.
    #[serde(serialize_with = "as_map")]
    pub splits: Vec<(String, u64)>,
    /// The seed, if anything was random.
    pub seed: Option<u64>,
    /// Up to 32 columns of the inputs that the output lacks. A column without a name has its number, from 1.
    pub left_behind: Vec<String>,
}

impl Converted {
    /// Whether every row could be read, and every record could be written in full.
    pub fn is_clean(&self) -> bool {
        self.faults + self.unreadable == 0
    }
}

fn as_map<S: Serializer>(pairs: &[(String, u64)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(pairs.iter().cloned())
}
