//! Converting into a folder of splits, such as a training set and a test set.

use std::fmt;
use std::path::{Path, PathBuf};

use super::write::Converter;
use super::{Conversion, Converted};
use crate::base::error::{Error, ReadError, Result};
use crate::base::pipeline::Workers;
use crate::files::encode::{Layout, Note};
use crate::files::read::Reader;
use crate::files::write::OnNote;
use crate::tasks::parts::NewFolder;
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
/// assert!(done.written == 1_000 && (70..130).contains(&counts[1]));
/// assert_eq!(Reader::open(folder.join("test"))?.count() as u64, counts[1]);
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
        if (sum - 100.0).abs() > ROUNDING {
            return refuse(format!("the shares add up to {}%, not 100%", sum as f32));
        }
        let (folder, layout) = (folder.as_ref().into(), layout.into());
        Ok(Self { folder, shares, seed, layout, workers, on_note: Box::new(|_| {}) })
    }

    /// As [`Writer::watch_notes`](crate::Writer::watch_notes).
    #[must_use]
    pub fn watch_notes(self, watch: impl FnMut(&Note) + 'a) -> Self {
        Self { on_note: Box::new(watch), ..self }
    }

    /// As [`Writer::write_converted`](crate::Writer::write_converted). It also returns how many
    /// records each split has.
    ///
    /// # Errors
    ///
    /// Also if the folder exists and is not empty, or a split gets no record.
    pub fn write_converted(
        self,
        inputs: impl IntoIterator<Item = Result<Reader, ReadError>>,
        mut conversion: Conversion<'_>,
    ) -> Result<(Converted, Vec<u64>)> {
        conversion.sifting.order.splits = Some((self.starts(), self.seed));
        let converter = Converter::new(&conversion, &self.layout, self.workers, self.on_note)?;
        let mut folder = NewFolder::create(&self.folder, &self.layout, self.seed)?;
        let (start, mut ordered) =
            converter.put_in_order(Box::new(inputs.into_iter()), conversion.excluded)?;
        let meter = converter.meter_for(&ordered);
        let mut counts = vec![];
        for (split, (name, share)) in self.shares.iter().enumerate() {
            let before = converter.done.borrow().written;
            let count = folder.add_split(name, *share, self.workers, &mut |writer| {
                converter.write(
                    writer,
                    &start,
                    &mut converter.groups_of(&mut ordered, split),
                    &meter,
                )?;
                Ok(converter.done.borrow().written - before)
            })?;
            if count == 0 {
                return Err(Error::Impossible(format!(
                    "the split {name} gets no record, since too few are left or their solutions are \
                    equivalent; give it a larger share, or try another seed"
                )));
            }
            counts.push(count);
        }
        folder.commit(start.encoder.layout(), conversion.sifting.must_be_valid)?;
        Ok((converter.done.into_inner(), counts))
    }

    /// The least draw of each split after the first.
    fn starts(&self) -> Vec<u64> {
        let sum_of = |count| self.shares[..count].iter().map(|(_, share)| share).sum::<f64>();
        let start = |split| (sum_of(split) / sum_of(self.shares.len()) * u64::MAX as f64) as u64;
        (1..self.shares.len()).map(start).collect()
    }
}

impl fmt::Debug for Splits<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Splits");
        fields.field("folder", &self.folder).field("shares", &self.shares).finish_non_exhaustive()
    }
}
