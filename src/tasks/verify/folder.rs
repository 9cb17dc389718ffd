//! Checking that a folder of parts holds the run that its manifest describes.

use std::path::Path;

use super::{Fault, FaultKind, Verifier};
use crate::base::error::{Error, Result};
use crate::base::pipeline::Meter;
use crate::classic::generate::Solutions;
use crate::files::encode::Field;
use crate::files::read::Reader;
use crate::tasks::folder::{Folder, Listing, PartFile, ReadSoFar};
use crate::tasks::repeats::FIXED_MEMORY;

/// For the numbering's tables, which checking a part of uniform grids reads.
const TABLE_MEMORY: u64 = 8 << 20;
const LEAST_FOR_DUPLICATES: u64 = 256 << 10;

impl Verifier {
    /// Checks a folder of [`Parts`](crate::Parts) or of [`Splits`](crate::Splits), or one of its splits. Each part is
    /// checked as an input, and must also be there, whole and in its place. For HRM's folder this is
    /// [`Verifier::add`].
    ///
    /// # Errors
    ///
    /// If the folder has no manifest that can be used. A part that cannot be read is a fault, and not an error.
    pub fn add_folder(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let Folder::Listed(listing) = Folder::open(path.as_ref())? else {
            return self.add(Reader::open(path)?);
        };
        let recipe = listing.run.as_ref().map(|run| run.recipe());
        if recipe.is_some_and(|recipe| recipe.is_uniform() && recipe.size.is_classic()) {
            self.leave_room_for_tables()?;
        }
        let (layout, solutions) =
            (listing.encoder.layout(), recipe.map_or(Solutions::One, |it| it.solutions));
        let is_plain = recipe.is_none_or(|recipe| recipe.variant.is_none());
        let has_boards = layout.shows(Field::Puzzle)
            || (layout.shows(Field::Solution) && solutions != Solutions::None && is_plain);
        let meter = self.budget.workers.meter(Some(listing.count()));
        let mut split = None;
        for part in &listing.files {
            if split.replace(&part.split) != Some(&part.split) {
                self.sets.push(self.last_place);
            }
            let reason = match (part.path.exists(), has_boards) {
                (false, _) => Some("missing".into()),
                (true, true) => self
                    .add_part(&listing, part, solutions, &meter)?
                    .or(part.damage(&listing.encoder)?),
                (true, false) => self.count_part(&listing, part, &meter)?,
            };
            if let Some(reason) = reason {
                self.report.add(Fault::of_file(FaultKind::BadPart, part.path.display(), reason));
            }
        }
        for stray in listing.strays()? {
            let reason = "not a part of this run".into();
            self.report.add(Fault::of_file(FaultKind::BadPart, stray.display(), reason));
        }
        Ok(())
    }

    fn leave_room_for_tables(&mut self) -> Result<()> {
        let spare = self.budget.memory.saturating_sub(FIXED_MEMORY + TABLE_MEMORY);
        if spare < LEAST_FOR_DUPLICATES {
            // Memory is short, and each thread's allocator would keep what it has used.
            self.budget.workers = self.budget.workers.at_most(1);
            self.budget.job_size = self.budget.job_size.min(32);
        }
        Ok(self.duplicates.shrink(spare.max(LEAST_FOR_DUPLICATES))?)
    }

    /// Checks a part that shows no board by its length and its checksum alone, and returns what is wrong with it.
    fn count_part(
        &mut self,
        listing: &Listing,
        part: &PartFile,
        meter: &Meter,
    ) -> Result<Option<String>> {
        self.budget.workers.cancel_signal().check()?;
        let damage = part.damage(&listing.encoder)?;
        if damage.is_none() {
            self.report.records += part.count() as u64;
            meter.advance(part.count() as u64);
        }
        Ok(damage)
    }

    /// Checks the records of a part, and returns what is wrong with it as a whole.
    fn add_part(
        &mut self,
        listing: &Listing,
        part: &PartFile,
        solutions: Solutions,
        meter: &Meter,
    ) -> Result<Option<String>> {
        let expected = match solutions {
            Solutions::One => None,
            Solutions::None => Some(FaultKind::Unsolvable),
            Solutions::Many => Some(FaultKind::Multiple),
        };
        let (input, mut read) = (part.open(listing.encoder.layout())?, ReadSoFar::default());
        match self.add_watched(input, expected, meter, |records| read.add(records)) {
            Err(Error::Read(cause)) => Ok(Some(format!("short or damaged ({cause})"))),
            outcome => outcome.and_then(|()| listing.mismatch(part, &read)),
        }
    }
}
