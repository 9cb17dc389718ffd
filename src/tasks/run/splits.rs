//! Named ranges of a run, such as a training set and a test set.

use super::Run;
use crate::base::error::{Error, Result};

/// Names that `datasets` or Windows reserve.
const RESERVED: [&str; 5] = ["all", "con", "prn", "aux", "nul"];

/// Windows reserves these with a digit after them.
const RESERVED_WITH_DIGIT: [&str; 2] = ["com", "lpt"];

const LONGEST_NAME: usize = 100;

impl Run {
    /// Cuts the run into splits that follow each other, each with a name and a count. No solution
    /// is then in two, except at 4 x 4, where only no puzzle is. [`Parts`](crate::Parts) gives each split a folder.
    ///
    /// # Errors
    ///
    /// Unless the counts are above 0 and add up to the run's, and the names differ and have only
    /// ASCII letters, digits and `_`. Also if a [family](crate::Puzzles::family) would lie in two.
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
        let splits = Vec::from_iter(splits.into_iter().map(|(name, count)| (name.into(), count)));
        let refuse = |cause| Err(Error::Impossible(cause));
        check_split_names(&Vec::from_iter(splits.iter().map(|(name, _)| &**name)))?;
        if let Some((name, _)) = splits.iter().find(|(_, count)| *count == 0) {
            return refuse(format!("the split {name} has no records"));
        }
        let sum = splits.iter().fold(0, |sum, split| split.1.saturating_add(sum));
        let count = self.count();
        if sum != count && !splits.is_empty() {
            return refuse(format!("the splits add up to {sum} records, but the count is {count}"));
        }
        let run = Self { splits, ..self };
        run.cut_family().map_or(Ok(run), refuse)
    }

    /// Says so if a family would lie in two splits, and which counts would keep it whole.
    fn cut_family(&self) -> Option<String> {
        let size = u128::from(self.family()?);
        let mut splits = self.each_split();
        splits.pop();
        let (name, split) = splits.iter().find(|(_, split)| split.positions.end % size != 0)?;
        let count = split.count();
        let over = split.positions.end % size;
        let fewer = if count > over { format!("{} or ", count - over) } else { String::new() };
        Some(format!(
            "{name}={count} would put a family of {size} in two splits; give it {fewer}{} records",
            count + size - over
        ))
    }

    /// Each split's name and records. A run without splits counts as one with an empty name.
    pub(crate) fn each_split(&self) -> Vec<(&str, Self)> {
        let mut start = self.positions.start;
        let mut next = |count| {
            start += count;
            self.at(start - count..start)
        };
        match self.splits.is_empty() {
            true => vec![("", self.clone())],
            false => self.splits.iter().map(|(name, count)| (&**name, next(*count))).collect(),
        }
    }

    pub(crate) fn has_splits(&self) -> bool {
        !self.splits.is_empty()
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
