//! Converting into a folder of splits, such as a training set and a test set.

use std::fmt;
use std::path::{Path, PathBuf};

use super::order::SplitBy;
use super::write::Converter;
use super::{Changes, Conversion, Converted};
use crate::base::error::{Error, ReadError, Result};
use crate::base::pipeline::Workers;
use crate::files::encode::{Format, Layout, Note};
use crate::files::read::Reader;
use crate::files::write::OnNote;
use crate::tasks::hrm::{NewHrmFolder, TRAIN};
use crate::tasks::inputs::Inputs;
use crate::tasks::parts::{NewFolder, WriteSplit};
use crate::tasks::run::check_split_names;

/// Shares such as three times 33.3 may miss 100 by this much.
const ROUNDING: f64 = 0.25;

const MOST_SPLITS: usize = 1_000;

/// Like a [`Writer`](crate::Writer), but for a [`Conversion`] into a new folder of splits. That
/// loads and is read as the folder of a [run with splits](crate::Run::splits) is.
///
/// All records with equivalent solutions go to one split, by a seeded hash, so the shares are
/// approximate. At 4 x 4 and 6 x 6, which have too few classes, only equal solutions do. The folder
/// appears whole or not at all.
///
/// ```
/// use sudoku_gen::{Conversion, Format, Grids, Reader, Splits, Workers};
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path().join("set");
///
/// let grids = Vec::from_iter(Grids::new(1).uniform(true).iter().take(1_000));
/// let workers = Workers::default();
/// let splits = Splits::new(&folder, [("train", 90.0), ("test", 10.0)], 1, Format::Csv, &workers)?;
/// let (done, counts) = splits.write_converted([Ok(grids.into())], Conversion::default())?;
/// assert!(done.written == 1_000 && (70..130).contains(&counts[1].1));
/// assert_eq!(Reader::open(folder.join("test"))?.count() as u64, counts[1].1);
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
pub struct Splits<'a> {
    folder: PathBuf,
    shares: Vec<(String, f64)>,
    seed: u64,
    layout: Layout,
    workers: &'a Workers,
    on_note: OnNote<'a>,
}

impl<'a> Splits<'a> {
    /// Each split has a name, and a share in percent.
    ///
    /// With [`Format::Hrm`] there may be no shares. The splits of each input folder then keep their
    /// names, and any other input is `train`.
    ///
    /// # Errors
    ///
    /// Unless the shares are above 0 and add up to 100, and the names are as for
    /// [`Run::splits`](crate::Run::splits).
    pub fn new(
        folder: impl AsRef<Path>,
        shares: impl IntoIterator<Item = (impl Into<String>, f64)>,
        seed: u64,
        layout: impl Into<Layout>,
        workers: &'a Workers,
    ) -> Result<Self> {
        let shares = Vec::from_iter(shares.into_iter().map(|(name, share)| (name.into(), share)));
        let refuse = |cause| Err(Error::Impossible(cause));
        if shares.len() > MOST_SPLITS {
            return refuse(format!("there can be at most {MOST_SPLITS} splits"));
        }
        check_split_names(&Vec::from_iter(shares.iter().map(|(name, _)| &**name)))?;
        if let Some((name, share)) =
            shares.iter().find(|(_, share)| share.is_nan() || *share <= 0.0)
        {
            return refuse(format!("the share of {name} must be above 0%, not {share}%"));
        }
        let sum: f64 = shares.iter().map(|(_, share)| share).sum();
        let layout = layout.into();
        let keeps_splits = shares.is_empty() && layout.format == Format::Hrm;
        if (sum - 100.0).abs() > ROUNDING && !keeps_splits {
            return refuse(format!("the shares add up to {}%, not 100%", sum as f32));
        }
        let folder = folder.as_ref().into();
        Ok(Self { folder, shares, seed, layout, workers, on_note: Box::new(|_| {}) })
    }

    /// As [`Writer::watch_notes`](crate::Writer::watch_notes).
    #[must_use]
    pub fn watch_notes(self, watch: impl FnMut(&Note) + 'a) -> Self {
        Self { on_note: Box::new(watch), ..self }
    }

    /// As [`Writer::write_converted`](crate::Writer::write_converted). It also returns the name of
    /// each split, and how many records it has.
    ///
    /// # Errors
    ///
    /// Also if the folder exists and is not empty, or a split gets no record.
    pub fn write_converted(
        mut self,
        inputs: impl IntoIterator<Item = Result<Reader, ReadError>>,
        mut conversion: Conversion<'_>,
    ) -> Result<(Converted, Vec<(String, u64)>)> {
        let mut names = Vec::from_iter(self.shares.iter().map(|(name, _)| name.clone()));
        let (inputs, split_by): (Inputs<'_>, _) = match names.is_empty() {
            true => (Box::new(in_own_splits(inputs, &mut names)), SplitBy::Input),
            false => {
                let split_by = SplitBy::Class { starts: self.starts(), seed: self.seed };
                (Box::new(inputs.into_iter()), split_by)
            }
        };
        conversion.sifting.order.splits = Some(split_by);
        let watch = std::mem::replace(&mut self.on_note, Box::new(|_| {}));
        let mut converter = Converter::new(&conversion, &self.layout, self.workers, watch)?;
        let mut target = match self.layout.format {
            Format::Hrm => Target::Hrm(NewHrmFolder::create(&self.folder)?),
            _ => Target::Parts(NewFolder::create(&self.folder, &self.layout, self.seed)?.into()),
        };
        let (start, mut ordered) = converter.put_in_order(inputs, conversion.excluded)?;
        let layout = start.encoder.layout();
        let changes = target.changes_for(&names, &conversion.changes, &ordered.counts)?;
        let meter = converter.meter_for(&ordered);
        let mut counts = vec![];
        for (split, (name, changes)) in names.into_iter().zip(changes).enumerate() {
            let copies = changes.copies();
            converter.changes = changes;
            let write: WriteSplit<'_> = &mut |writer| {
                let before = converter.done.borrow().written;
                let groups = &mut converter.groups_of(&mut ordered, split);
                converter.write(writer, &start, groups, &meter)?;
                Ok(converter.done.borrow().written - before)
            };
            let count = match &mut target {
                Target::Hrm(folder) => folder.add_split(&name, copies, layout, self.workers, write),
                Target::Parts(folder) => {
                    folder.add_split(&name, self.shares[split].1, self.workers, write)
                }
            }?;
            if count == 0 {
                return Err(self.empty_split(&name));
            }
            counts.push((name, count));
        }
        match target {
            Target::Hrm(folder) => folder.commit(),
            Target::Parts(folder) => folder.commit(layout, conversion.sifting.must_be_valid),
        }?;
        Ok((converter.done.into_inner(), counts))
    }

    fn empty_split(&self, name: &str) -> Error {
        let cause = match self.shares.is_empty() {
            true => "all of its input's are dropped",
            false => {
                "too few are left or their solutions are equivalent; give it a larger share, or \
                try another seed"
            }
        };
        Error::Impossible(format!("the split {name} gets no record, since {cause}"))
    }

    /// The least draw of each split after the first.
    fn starts(&self) -> Vec<u64> {
        let sum_of = |count| self.shares[..count].iter().map(|(_, share)| share).sum::<f64>();
        let start = |split| (sum_of(split) / sum_of(self.shares.len()) * u64::MAX as f64) as u64;
        (1..self.shares.len()).map(start).collect()
    }
}

/// The folder that is being written.
enum Target {
    Parts(Box<NewFolder>),
    Hrm(NewHrmFolder),
}

impl Target {
    /// The changes in each split. `counts` has their records before any change.
    fn changes_for(&self, names: &[String], all: &Changes, counts: &[u64]) -> Result<Vec<Changes>> {
        if let Self::Parts(_) = self {
            return Ok(vec![all.clone(); names.len()]);
        }
        if all.augment.is_some() && !names.iter().any(|name| name == TRAIN) {
            return Err(Error::Impossible(format!(
                "hrm augments only the split {TRAIN}, and there is only {}",
                names.join(", ")
            )));
        }
        let of_split = |(split, name): (usize, &String)| {
            let augment = all.augment.filter(|_| name == TRAIN);
            let changes = Changes { augment, keeps_original: true, ..all.clone() };
            let rows = counts.get(split).map_or(0, |count| count.saturating_mul(changes.copies()));
            NewHrmFolder::check_rows(name, rows).map(|_| changes)
        };
        names.iter().enumerate().map(of_split).collect()
    }
}

/// Takes each folder apart into its splits, and numbers those by their places in `names`.
fn in_own_splits(
    inputs: impl IntoIterator<Item = Result<Reader, ReadError>>,
    names: &mut Vec<String>,
) -> impl Iterator<Item = Result<Reader, ReadError>> {
    let splits = inputs.into_iter().flat_map(|input| match input {
        Ok(folder) if !folder.origin.splits.is_empty() => {
            let open = |(name, path): &(String, PathBuf)| {
                let mut split = Reader::open(path)?;
                split.options = folder.options.clone();
                Ok((name.clone(), split))
            };
            folder.origin.splits.iter().map(open).collect()
        }
        other => vec![other.map(|input| (TRAIN.into(), input))],
    });
    splits.map(|split| {
        let (name, mut input) = split?;
        input.origin.split = names.iter().position(|known| *known == name).unwrap_or(names.len());
        names.extend((input.origin.split == names.len()).then_some(name));
        Ok(input)
    })
}

impl fmt::Debug for Splits<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Splits");
        fields.field("folder", &self.folder).field("shares", &self.shares).finish_non_exhaustive()
    }
}
