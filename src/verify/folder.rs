//! Checking that a folder of parts holds the run that its manifest describes.

use std::cell::LazyCell;

use super::{FIXED_MEMORY, Fault, FaultKind, Verifier};
use crate::board::{Grid, Puzzle};
use crate::error::{Error, Result};
use crate::parts::Parts;
use crate::read::Reader;

/// For the tables that making a uniform grid again needs.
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
                // Each thread's allocator keeps what it has once used.
                (self.workers, self.batch_size) =
                    (self.workers.at_most(1), self.batch_size.min(32));
            }
        }
        let first_of = |part| parts.run().boards_at(parts.part(part)?.positions().start);
        let firsts =
            LazyCell::new(|| Vec::from_iter((1..=parts.count()).map(|it| first_of(it).ok())));
        let swapped_with = |board: Puzzle| {
            let mut all = (1..).zip(firsts.iter());
            all.find(|(_, first)| first.is_some_and(|first| is_either(board, first))).map(|it| it.0)
        };
        for part in 1..=parts.count() {
            if let Some(reason) = self.add_part(parts, part, swapped_with)? {
                self.report.add(Fault::of_file(
                    FaultKind::BadPart,
                    parts.path(part).display(),
                    reason,
                ));
            }
        }
        for stray in parts.strays()? {
            let reason = "not a part of this run".into();
            self.report.add(Fault::of_file(FaultKind::BadPart, stray.display(), reason));
        }
        Ok(())
    }

    /// Returns what is wrong with the part. `swapped_with` finds the part that starts with a board.
    fn add_part(
        &mut self,
        parts: &Parts,
        part: u32,
        swapped_with: impl Fn(Puzzle) -> Option<u32>,
    ) -> Result<Option<String>> {
        let (path, run) = (parts.path(part), parts.part(part)?);
        if !path.exists() {
            return Ok(Some("missing".into()));
        }
        let (mut count, mut first, mut last) = (0, None, None);
        let outcome = self.add_watched(Reader::open(path)?, |records| {
            first = first.or(records.first().map(|record| record.puzzle));
            last = records.last().map(|record| record.puzzle);
            count += records.len() as u128;
        });
        match outcome {
            Err(Error::Read(cause)) => return Ok(Some(format!("short or damaged ({cause})"))),
            outcome => outcome?,
        }

        let (first, last) = (first.unwrap_or_default(), last.unwrap_or_default());
        Ok(if !is_either(first, run.boards_at(run.positions().start)?) {
            Some(match swapped_with(first).map(|other| parts.path(other)) {
                Some(other) => {
                    format!(
                        "swapped: it holds the records of {}",
                        other.file_name().unwrap_or_default().display()
                    )
                }
                None => "it does not start with the record that the manifest gives".into(),
            })
        } else if count != run.count() {
            let length = if count < run.count() { "short" } else { "long" };
            Some(format!("{length}: {count} records instead of {}", run.count()))
        } else if !is_either(last, run.boards_at(run.positions().end - 1)?) {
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
