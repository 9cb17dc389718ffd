//! Converting into a folder of splits, such as a training set and a test set.

use std::fmt;
use std::path::{Path, PathBuf};

use super::conversion::{Conversion, Converted};
use super::converter::Converter;
use super::copies::Changes;
use super::deal::{Deal, has_few_classes};
use super::leaks::LeakCheck;
use super::sift::SplitBy;
use crate::base::error::{Error, ReadError, Result};
use crate::base::option_names::option;
use crate::base::paths::is_folder;
use crate::base::pipeline::Workers;
use crate::board::Size;
use crate::files::encode::{Format, Layout, LayoutChoice, Note};
use crate::files::output::StagedFolder;
use crate::files::read::Reader;
use crate::files::write::OnNote;
use crate::tasks::folder::{Claims, Folder, NewFolder, NewHrmFolder, TRAIN, WriteSplit};
use crate::tasks::inputs::Inputs;
use crate::tasks::run::check_split_names;

/// Shares such as three times 33.3 may miss 100 by this much.
const ROUNDING: f64 = 0.25;

const MOST_SPLITS: usize = 1_000;

/// Where a [`Conversion`] writes a new folder of splits. The folder can be loaded and read like that of a
/// [run with splits](crate::Run::splits).
///
/// A [family](crate::Record::family) goes to one split, and so do all other records with equivalent solutions.
/// That is decided by a seeded hash, so the shares are approximate. At 4 x 4 and 6 x 6, which have too few
/// classes, only equal solutions go together. The folder appears whole or not at all.
///
/// ```
/// use sudoku_gen::{Conversion, Format, Grids, Reader, Splits, Workers};
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path().join("set");
///
/// let grids = Vec::from_iter(Grids::new(1).uniform(true).iter().take(1_000));
/// let workers = Workers::default();
/// let splits = Splits::new(&folder, [("train", 90.0), ("test", 10.0)], Format::Csv, &workers)?;
/// let done = Conversion::default().write_splits([Ok(grids.into())], [], splits)?;
/// assert!(done.written == 1_000 && (70..130).contains(&done.splits[1].1));
/// assert_eq!(Reader::open(folder.join("test"))?.count() as u64, done.splits[1].1);
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
pub struct Splits<'a> {
    folder: PathBuf,
    shares: Vec<(String, f64)>,
    layout: Layout,
    workers: &'a Workers,
    on_note: OnNote<'a>,
}

impl<'a> Splits<'a> {
    /// Each split has a name, and a share in percent.
    ///
    /// Without shares, the splits of each input folder keep their names. One other input may be among them, and
    /// is `train`.
    ///
    /// # Errors
    ///
    /// Unless the shares are above 0 and add up to 100, and the names are as for
    /// [`Run::splits`](crate::Run::splits).
    pub fn new(
        folder: impl AsRef<Path>,
        shares: impl IntoIterator<Item = (impl Into<String>, f64)>,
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
        if (sum - 100.0).abs() > ROUNDING && !shares.is_empty() {
            return refuse(format!("the shares add up to {}%, not 100%", sum as f32));
        }
        let folder = folder.as_ref().into();
        Ok(Self { folder, shares, layout: layout.into(), workers, on_note: Box::new(|_| {}) })
    }

    /// Whether converting these paths to `output` should keep their splits: one of them has several, and
    /// `output` is not named as a file is.
    #[doc(hidden)]
    pub fn are_kept(
        inputs: impl IntoIterator<Item: AsRef<Path>>,
        output: impl AsRef<Path>,
    ) -> bool {
        let output = output.as_ref();
        (is_folder(output) || LayoutChoice::default().for_path(output).is_err())
            && inputs.into_iter().filter(|input| is_folder(input.as_ref())).any(|input| {
                Folder::open(input.as_ref()).is_ok_and(|folder| folder.splits().len() > 1)
            })
    }

    /// As [`Writer::watch_notes`](crate::Writer::watch_notes).
    #[must_use]
    pub fn watch_notes(self, watch: impl FnMut(&Note) + 'a) -> Self {
        Self { on_note: Box::new(watch), ..self }
    }

    fn empty_split(&self, name: &str) -> Error {
        let cause = match self.shares.is_empty() {
            true => "all records of its input are dropped",
            false => {
                "too few are left, or they are of one family or have equivalent solutions; give it a \
                larger share, or try another seed"
            }
        };
        Error::Impossible(format!("the split {name} gets no record, since {cause}"))
    }
}

impl Conversion {
    /// Like [`Conversion::write`], but makes a folder of splits.
    ///
    /// # Errors
    ///
    /// Also if the folder exists and is not empty, or lies inside an input; if a split gets no record; if a puzzle or
    /// a solution would lie in two splits; or if an input of 4 x 4 or 6 x 6 has been augmented already.
    pub fn write_splits(
        &self,
        inputs: impl IntoIterator<Item = Result<Reader, ReadError>>,
        excluded: impl IntoIterator<Item = Result<Reader, ReadError>>,
        mut to: Splits<'_>,
    ) -> Result<Converted> {
        let (mut names, shares): (Vec<_>, Vec<_>) = to.shares.iter().cloned().unzip();
        let deal = (!shares.is_empty()).then(|| Deal::new(&shares, self.seed));
        let seed = deal.is_some().then_some(self.seed);
        let watch = std::mem::replace(&mut to.on_note, Box::new(|_| {}));
        let mut converter = Converter::new(self, &to.layout, to.workers, watch)?;
        converter.sifting.splits = Some(deal.clone().map_or(SplitBy::Input, SplitBy::Deal));
        let mut target = match to.layout.format {
            Format::Hrm => NewDataset::Hrm(NewHrmFolder::create(&to.folder)?),
            _ => NewDataset::Parts(NewFolder::create(&to.folder, &to.layout, seed)?.into()),
        };

        let outside = |input: Result<Reader, _>| {
            input.and_then(|it| it.check_outside(&to.folder).map(|()| it))
        };
        let excluded = converter.exclude(excluded.into_iter().map(outside));
        let inputs = inputs.into_iter().map(outside);
        let inputs: Inputs<'_> = match deal {
            Some(_) => Box::new(inputs),
            None => Box::new(in_own_splits(inputs, &mut names)),
        };
        let meter = converter.new_meter();
        let inputs = converter.open(inputs, &meter)?;
        let mut leaks =
            LeakCheck::new(converter.memory_of_step(), shares.len() > 1, &converter.inputs);
        let (outset, mut ordered) =
            converter.put_in_order(inputs, excluded, &mut |group| leaks.add(group))?;
        let knows_all_solutions = leaks.finish(&names, &to.workers.cancel_signal())?;

        let (layout, mut changes) = (outset.encoder.layout(), Changes::new(self));
        if self.augment.is_some() && has_few_classes(layout.size) && names.len() > 1 {
            changes.deal = Some(deal.ok_or_else(|| cannot_augment(layout.size))?);
        }
        let changes = target.changes_for(&names, &changes, &ordered.counts)?;
        let sizes = changes.iter().zip(&ordered.counts);
        target.staged().check_room(
            sizes.map(|(changes, &count)| changes.least_size(count, &outset.encoder)),
        )?;
        let meter = converter.meter_for(&ordered);
        let mut splits = vec![];
        for (split, (name, changes)) in names.into_iter().zip(changes).enumerate() {
            let write: WriteSplit<'_> = &mut |writer| {
                let groups = &mut converter.groups_of(&mut ordered, split);
                let before = converter.done.borrow().written;
                converter.write(writer, &outset, &changes, groups, &meter)?;
                Ok(converter.done.borrow().written - before)
            };
            let count = match &mut target {
                NewDataset::Hrm(folder) => {
                    folder.add_split(&name, changes.copies(), layout, to.workers, write)
                }
                NewDataset::Parts(folder) => {
                    folder.add_split(&name, shares.get(split).copied(), to.workers, write)
                }
            }?;
            if count == 0 {
                return Err(to.empty_split(&name));
            }
            splits.push((name, count));
        }
        let claims = Claims { knows_all_solutions, may_be_empty: converter.empty_numbers.take() };
        match target {
            NewDataset::Hrm(folder) => folder.commit(),
            NewDataset::Parts(folder) => folder.commit(layout, claims),
        }?;
        let done = converter.finish(layout);
        Ok(Converted { splits, seed: seed.or(done.seed), ..done })
    }
}

/// The folder that is being written.
enum NewDataset {
    Parts(Box<NewFolder>),
    Hrm(NewHrmFolder),
}

impl NewDataset {
    fn staged(&self) -> &StagedFolder {
        match self {
            Self::Parts(folder) => &folder.staged,
            Self::Hrm(folder) => &folder.0,
        }
    }

    /// The changes in each split. `counts` has their records before any change.
    fn changes_for(&self, names: &[String], all: &Changes, counts: &[u64]) -> Result<Vec<Changes>> {
        if let Self::Parts(_) = self {
            // The splits of HRM's folder may have any name.
            check_split_names(&Vec::from_iter(names.iter().map(String::as_str)))?;
            return Ok(vec![all.clone(); names.len()]);
        }
        if all.steps.augment.is_some() && !names.iter().any(|name| name == TRAIN) {
            return Err(Error::Impossible(format!(
                "hrm augments only the split {TRAIN}, and there is only {}",
                names.join(", ")
            )));
        }
        let of_split = |(split, name): (usize, &String)| {
            let mut changes = Changes { keeps_original: true, ..all.clone() };
            changes.steps.augment.take_if(|_| name != TRAIN);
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
    let mut loose = None;
    Reader::splits_of_all(inputs).map(move |input| {
        let mut input = input?;
        let name = match input.origin.splits.first() {
            Some((name, _)) => name.clone(),
            None => match loose.replace(input.name().to_owned()) {
                None => TRAIN.into(),
                Some(other) => return Err(unknown_test_set(&other).in_file(input.name())),
            },
        };
        input.origin.split = names.iter().position(|known| *known == name).unwrap_or(names.len());
        names.extend((input.origin.split == names.len()).then_some(name));
        Ok(input)
    })
}

fn cannot_augment(size: Size) -> Error {
    Error::Impossible(format!(
        "at {size}, the copies of one split would have the solutions of another; add {} with \
        the share of each split, to deal all records anew",
        option("splits")
    ))
}

fn unknown_test_set(other: &str) -> ReadError {
    ReadError::of_file(format!(
        "belongs to no split, and neither does {other}, so it is not known which is the test set; first \
        convert each to a folder of its own, with {} train=100% or test=100%",
        option("splits")
    ))
}

impl fmt::Debug for Splits<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Splits");
        fields.field("folder", &self.folder).field("shares", &self.shares).finish_non_exhaustive()
    }
}
