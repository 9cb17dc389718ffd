//! Checking that a folder of parts holds the run that its manifest describes.

use std::path::Path;

use super::{Fault, FaultKind, Verifier};
use crate::base::error::{Error, Result};
use crate::classic::generate::Solutions;
use crate::files::encode::{Encoder, Field};
use crate::tasks::hrm::HrmFolder;
use crate::tasks::parts::{Folder, Found, PartFile, Parts};
use crate::tasks::repeats::FIXED_MEMORY;

/// For the numbering's tables, which checking a part of uniform grids reads.
const TABLE_MEMORY: u64 = 8 << 20;
const LEAST_FOR_DUPLICATES: u64 = 256 << 10;

impl Verifier {
    /// [`Verifier::add_parts`] for the folder at `path`, which may be one of
    /// [`Splits`](crate::Splits), or for the one split that is there. HRM's folder is checked as
    /// its splits' inputs are.
    ///
    /// # Errors
    ///
    /// As for that, or for [`Parts::open`].
    pub fn add_folder(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        match HrmFolder::find(path) {
            Some(hrm) => self.add(hrm.into_reader(&path.display().to_string())?),
            None => self.add_files_of(&Folder::open(path)?),
        }
    }

    /// Checks every part as an input, and also that it is there, whole and in its place.
    ///
    /// # Errors
    ///
    /// As for [`Verifier::add`], but a part that cannot be read is a fault and not an error.
    pub fn add_parts(&mut self, parts: &Parts) -> Result<()> {
        self.add_files_of(&Folder::of_parts(parts.clone())?)
    }

    fn add_files_of(&mut self, folder: &Folder) -> Result<()> {
        let run = folder.parts.as_ref().map(Parts::run);
        if run.is_some_and(|run| run.recipe().is_uniform() && run.size().is_classic()) {
            let spare = self.checks.memory.saturating_sub(FIXED_MEMORY + TABLE_MEMORY);
            self.duplicates.shrink(spare.max(LEAST_FOR_DUPLICATES))?;
            if spare < LEAST_FOR_DUPLICATES {
                // Memory is short, and each thread's allocator would keep what it has used.
                self.workers = self.workers.at_most(1);
                self.job_size = self.job_size.min(32);
            }
        }
        let encoder = &folder.encoder;
        let solutions = run.map_or(Solutions::One, |run| run.recipe().solutions);
        let has_boards = encoder.layout().shows(Field::Puzzle)
            || (encoder.layout().shows(Field::Solution) && solutions != Solutions::None);
        let mut split = None;
        for file in &folder.files {
            if split.replace(&file.split) != Some(&file.split) {
                self.sets.push(self.last_place);
            }
            let reason = match (file.path.exists(), has_boards) {
                (false, _) => Some("missing".into()),
                (true, true) => self.add_part(folder, file, solutions)?.or(file.damage(encoder)?),
                (true, false) => self.count_part(file, encoder)?,
            };
            if let Some(reason) = reason {
                self.report.add(Fault::of_file(FaultKind::BadPart, file.path.display(), reason));
            }
        }
        for stray in folder.strays()? {
            let reason = "not a part of this run".into();
            self.report.add(Fault::of_file(FaultKind::BadPart, stray.display(), reason));
        }
        Ok(())
    }

    /// Checks a part that shows no board, by its length and checksum alone.
    fn count_part(&mut self, part: &PartFile, encoder: &Encoder) -> Result<Option<String>> {
        self.workers.cancel_signal().check()?;
        let damage = part.damage(encoder)?;
        let count = part.count() as u64;
        if damage.is_none() {
            self.report.records += count;
            self.meter.advance(count);
        }
        Ok(damage)
    }

    /// Returns what is wrong with the part.
    fn add_part(
        &mut self,
        folder: &Folder,
        part: &PartFile,
        solutions: Solutions,
    ) -> Result<Option<String>> {
        let expected = match solutions {
            Solutions::One => None,
            Solutions::None => Some(FaultKind::Unsolvable),
            Solutions::Many => Some(FaultKind::Multiple),
        };
        let mut found = Found::default();
        match self.add_watched(part.open(folder.encoder.layout())?, expected, |records| {
            found.add(records)
        }) {
            Err(Error::Read(cause)) => Ok(Some(format!("short or damaged ({cause})"))),
            outcome => outcome.and_then(|()| folder.mismatch(part, &found)),
        }
    }
}
