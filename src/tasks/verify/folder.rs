//! Checking that a folder of parts holds the run that its manifest describes.

use std::cell::LazyCell;
use std::path::Path;

use super::{Fault, FaultKind, Verifier};
use crate::base::error::{Error, Result};
use crate::board::{Grid, Puzzle};
use crate::classic::generate::Solutions;
use crate::files::encode::{Encoder, Field};
use crate::tasks::parts::{PartFile, Parts};
use crate::tasks::repeats::FIXED_MEMORY;

/// For the numbering's tables, which checking a part of uniform grids reads.
const TABLE_MEMORY: u64 = 8 << 20;
const LEAST_FOR_DUPLICATES: u64 = 256 << 10;

impl Verifier {
    /// Checks every part as an input, and also that it is there, whole and in its place.
    ///
    /// # Errors
    ///
    /// As for [`Verifier::add`], but a part that cannot be read is a fault and not an error.
    pub fn add_parts(&mut self, parts: &Parts) -> Result<()> {
        if parts.run().is_uniform() {
            let spare = self.checks.memory.saturating_sub(FIXED_MEMORY + TABLE_MEMORY);
            self.duplicates.shrink(spare.max(LEAST_FOR_DUPLICATES))?;
            if spare < LEAST_FOR_DUPLICATES {
                // Memory is short, and each thread's allocator would keep what it has used.
                self.workers = self.workers.at_most(1);
                self.job_size = self.job_size.min(32);
            }
        }
        let files = || parts.files(1..=parts.count());
        let first_of = |file: PartFile| {
            Some((file.run.boards_at(file.run.positions().start).ok()?, file.path))
        };
        let firsts = LazyCell::new(|| Vec::from_iter(files().filter_map(first_of)));
        let swapped_with =
            |board| firsts.iter().find(|first| is_either(board, first.0)).map(|first| &*first.1);
        let encoder = parts.encoder()?;
        let has_solutions = parts.run().solutions() != Solutions::None;
        let has_boards = encoder.layout().shows(Field::Puzzle)
            || (encoder.layout().shows(Field::Solution) && has_solutions);
        for file in files() {
            let reason = match (file.path.exists(), has_boards) {
                (false, _) => Some("missing".into()),
                (true, true) => {
                    self.add_part(&file, &encoder, swapped_with)?.or(file.damage(&encoder)?)
                }
                (true, false) => self.count_part(&file, &encoder)?,
            };
            if let Some(reason) = reason {
                self.report.add(Fault::of_file(FaultKind::BadPart, file.path.display(), reason));
            }
        }
        for stray in parts.strays()? {
            let reason = "not a part of this run".into();
            self.report.add(Fault::of_file(FaultKind::BadPart, stray.display(), reason));
        }
        Ok(())
    }

    /// Checks a part that shows no board, by its length and checksum alone.
    fn count_part(&mut self, part: &PartFile, encoder: &Encoder) -> Result<Option<String>> {
        self.workers.cancel_signal().check()?;
        let damage = part.damage(encoder)?;
        let count = part.run.count() as u64;
        if damage.is_none() {
            self.report.records += count;
            self.meter.advance(count);
        }
        Ok(damage)
    }

    /// Returns what is wrong with the part. `swapped_with` finds the part that starts with a board.
    fn add_part<'a>(
        &mut self,
        part @ PartFile { path, run, .. }: &PartFile,
        encoder: &Encoder,
        swapped_with: impl Fn(Puzzle) -> Option<&'a Path>,
    ) -> Result<Option<String>> {
        let mut count = 0;
        let mut first = None;
        let mut last = None;
        let expected = match run.solutions() {
            Solutions::One => None,
            Solutions::None => Some(FaultKind::Unsolvable),
            Solutions::Many => Some(FaultKind::Multiple),
        };
        let outcome = self.add_watched(part.open(encoder.layout())?, expected, |records| {
            first = first.or(records.first().map(|record| record.puzzle));
            last = records.last().map(|record| record.puzzle);
            count += records.len() as u128;
        });
        match outcome {
            Err(Error::Read(cause)) => return Ok(Some(format!("short or damaged ({cause})"))),
            outcome => outcome?,
        }

        let (first, last) = (first.unwrap_or_default(), last.unwrap_or_default());
        let has = |board, position| match run.boards_at(position) {
            // The part was made with more effort than the manifest says, so we cannot make this
            // record again. Only the checksum can confirm it.
            Err(Error::GaveUp(_)) => Ok(true),
            boards => boards.map(|boards| is_either(board, boards)),
        };
        Ok(if !has(first, run.positions().start)? {
            Some(match swapped_with(first) {
                Some(other) => {
                    let other = path
                        .parent()
                        .and_then(|folder| other.strip_prefix(folder).ok())
                        .unwrap_or(other);
                    format!("swapped: it holds the records of {}", other.display())
                }
                None => "it does not start with the record that the manifest gives".into(),
            })
        } else if count != run.count() {
            let length = if count < run.count() { "short" } else { "long" };
            Some(format!("{length}: {count} records instead of {}", run.count()))
        } else if !has(last, run.positions().end - 1)? {
            Some("it does not end with the record that the manifest gives".into())
        } else {
            None
        })
    }
}

/// A file may hold the puzzles, or only their solutions.
fn is_either(board: Puzzle, (puzzle, solution): (Puzzle, Grid)) -> bool {
    board == puzzle || board == solution.into()
}
