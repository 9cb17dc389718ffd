//! Named ranges of a run, such as a training set and a test set.

use super::Run;
use super::placing::{Place, place};
use crate::base::error::{Error, Result};
use crate::classic::generate::Recipe;
use crate::tasks::sequence::Sequence;

/// Names that `datasets` or Windows reserve.
const RESERVED: [&str; 5] = ["all", "con", "prn", "aux", "nul"];

/// Windows reserves these with a digit after them.
const RESERVED_WITH_DIGIT: [&str; 2] = ["com", "lpt"];

const LONGEST_NAME: usize = 100;

impl Run {
    /// Shares the run's count out among splits, each with a name. [`Parts`](crate::Parts) gives each split a
    /// folder. No puzzle, solution or family is in two, and grids are uniform unless the run says otherwise.
    ///
    /// A split's name decides where in the sequence it starts, so the other splits can grow without changing
    /// it. One split moves another only if the sequence is too short for both. The run's first position is
    /// added to the start of each split.
    ///
    /// # Errors
    ///
    /// Unless the counts are above 0 and add up to the run's, and the names differ and have only
    /// ASCII letters, digits and `_`.
    ///
    /// ```
    /// use sudoku_gen::{Format, Parts, Puzzles, Run, Workers};
    /// # let scratch = tempfile::tempdir()?;
    /// # let folder = scratch.path().join("set");
    ///
    /// let run = Run::puzzles(&Puzzles::new(1), 0..100)?.splits([("train", 90), ("test", 10)])?;
    /// Parts::create(&folder, &run, Format::Csv, 1)?.write(&Workers::default())?;
    /// assert!(folder.join("test/part-00001.csv").exists() && folder.join("README.md").exists());
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn splits(
        self,
        splits: impl IntoIterator<Item = (impl Into<String>, u128)>,
    ) -> Result<Self> {
        let counts = Vec::from_iter(splits.into_iter().map(|(name, count)| (name.into(), count)));
        let mut run = self;
        if !counts.is_empty() && run.sequence.asked.uniform.is_none() && !run.recipe().is_uniform()
        {
            // Neighbours among the fast grids are nearly relabellings of each other.
            let asked = run.sequence.asked;
            run.sequence = Sequence::of(&Recipe { uniform: Some(true), ..asked.clone() })?;
            run.sequence.asked = asked;
        }
        let places = place(&run.sequence, run.positions.start, counts);
        run.with_splits_at(places)
    }

    /// The records of the split that has this name.
    pub fn split(&self, name: &str) -> Option<&Self> {
        self.each_split().find(|split| split.0 == name).map(|(_, split)| split)
    }

    pub(super) fn with_splits_at(self, places: Vec<Place>) -> Result<Self> {
        let refuse = |cause| Err(Error::Impossible(cause));
        check_split_names(&Vec::from_iter(places.iter().map(|place| &*place.name)))?;
        if let Some(Place { name, .. }) = places.iter().find(|place| place.count == 0) {
            return refuse(format!("the split {name} has no records"));
        }
        let sum = places.iter().fold(0, |sum, place| place.count.saturating_add(sum));
        let count = self.count();
        if sum != count && !places.is_empty() {
            return refuse(format!("the splits add up to {sum} records, but the count is {count}"));
        }
        let split = |Place { name, count, start, dozens }| {
            let mut split = self.at(start..start.saturating_add(count));
            if dozens.is_some() {
                split.sequence = Sequence::of(&Recipe { dozens, ..self.recipe().clone() })?;
            }
            Ok((name, split))
        };
        Ok(Self { splits: places.into_iter().map(split).collect::<Result<_>>()?, ..self })
    }

    pub(super) fn places(&self) -> Vec<Place> {
        let place = |(name, split): &(String, Self)| Place {
            name: name.clone(),
            count: split.count(),
            start: split.positions.start,
            dozens: split.recipe().dozens.clone(),
        };
        self.splits.iter().map(place).collect()
    }

    /// The name and the count of each split.
    pub(crate) fn counts(&self) -> impl Iterator<Item = (&str, u128)> {
        self.splits.iter().map(|(name, split)| (&**name, split.count()))
    }

    /// Each split's name and records. A run without splits counts as one with an empty name.
    pub(crate) fn each_split(&self) -> impl Iterator<Item = (&str, &Self)> {
        let splits = self.splits.iter().map(|(name, split)| (&**name, split));
        splits.chain((!self.has_splits()).then_some(("", self)))
    }

    pub(crate) fn has_splits(&self) -> bool {
        !self.splits.is_empty()
    }

    /// Whether a solution may be in two splits, as in a folder of 4 x 4 puzzles from before format version 3.
    pub(crate) fn repeats_solutions_across_splits(&self) -> bool {
        let is_dealt = |(_, split): &(String, Self)| split.recipe().dozens.is_some();
        self.sequence.maker.dozens().is_some()
            && self.splits.len() > 1
            && !self.splits.iter().all(is_dealt)
    }

    pub(super) fn check_has_no_splits(&self) -> Result<()> {
        match self.has_splits() {
            true => Err(Error::Impossible(
                "a run with splits goes into a folder, or one split at a time".into(),
            )),
            false => Ok(()),
        }
    }

    /// Refuses a split that goes past the end of its sequence.
    pub(super) fn check_fits(&self, name: &str) -> Result<()> {
        if self.positions.end <= self.sequence.capacity() {
            return Ok(());
        }
        let why = match self.recipe().dozens {
            Some(_) => ", since each split takes whole dozens of the few grids",
            None => "",
        };
        Err(Error::Impossible(format!(
            "the split {name} does not fit beside the others{why}; ask for fewer records or splits"
        )))
    }
}

pub fn check_split_names(names: &[&str]) -> Result<()> {
    let refuse = |cause| Err(Error::Impossible(cause));
    for (at, name) in names.iter().enumerate() {
        if let Some(fault) = fault_of(name) {
            return refuse(format!("a split cannot be named {name:?}: {fault}"));
        }
        // Some file systems ignore letter case.
        if names[..at].iter().any(|earlier| earlier.eq_ignore_ascii_case(name)) {
            return refuse(format!("two splits are named {name:?}"));
        }
    }
    Ok(())
}

/// What is wrong with the name of a split. It must suit `datasets`, and a folder on any system.
fn fault_of(name: &str) -> Option<&'static str> {
    let is_plain =
        name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
    let lower = name.to_ascii_lowercase();
    let is_reserved = match lower.strip_suffix(|character: char| character.is_ascii_digit()) {
        Some(stem) => RESERVED_WITH_DIGIT.contains(&stem),
        None => RESERVED.contains(&&*lower),
    };
    if !is_plain || !name.starts_with(char::is_alphanumeric) || name.len() > LONGEST_NAME {
        return Some("it takes up to 100 letters from A to Z, digits and _, and no _ comes first");
    }
    is_reserved.then_some("loaders or Windows keep that name for themselves")
}
