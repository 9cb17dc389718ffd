//! Writing the parts that a folder lacks.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::manifest::Manifest;
use super::receipt::Summed;
use super::{Parts, is_part, list};
use crate::error::{Error, Result};
use crate::format::Encoder;
use crate::output::{IfBusy, Output, Undo, cannot_write, check_room, is_busy, is_temporary};
use crate::pipeline::{Meter, Workers};
use crate::write::{Tally, Writer};

impl Parts {
    /// Writes every missing part. Those that another process is writing are left to it, and
    /// waited for at the end.
    ///
    /// # Errors
    ///
    /// As for [`Parts::is_written`] and [`Run::save`](crate::Run::save). Finished parts stay. If there is none, a
    /// folder that was just started is left without its manifest, free for another run.
    pub fn write(&self, workers: &Workers) -> Result<Tally> {
        self.write_or_withdraw(1..=self.count(), IfBusy::Wait, workers)
    }

    /// Writes one part, unless it is there.
    ///
    /// # Errors
    ///
    /// As for [`Parts::write`], or if another process is writing it.
    pub fn write_part(&self, part: u32, workers: &Workers) -> Result<Tally> {
        self.write_or_withdraw(part..=part, IfBusy::Fail, workers)
    }

    /// A manifest with no part must not block a corrected request. So if this fails, it goes:
    /// where we made it, and where the run can never be finished.
    fn write_or_withdraw(
        &self,
        wanted: RangeInclusive<u32>,
        if_busy: IfBusy,
        workers: &Workers,
    ) -> Result<Tally> {
        let (folder, is_new) = (std::path::absolute(&self.folder)?, self.is_new);
        let ((), undo) = Undo::start(|| {
            Ok(((), move || {
                if is_new {
                    withdraw(&folder)
                }
            }))
        })?;
        let outcome = self.write_missing(wanted, if_busy, workers);
        match &outcome {
            Ok(_) => undo.finish(|| Ok(()))?,
            Err(Error::GaveUp(_)) => withdraw(&self.folder),
            Err(_) => {}
        }
        outcome
    }

    fn write_missing(
        &self,
        wanted: RangeInclusive<u32>,
        if_busy: IfBusy,
        workers: &Workers,
    ) -> Result<Tally> {
        let (encoder, mut missing) = (self.encoder()?, vec![]);
        for part in wanted {
            if !self.has(part, &encoder)? {
                missing.push((part, self.part(part)?.count()));
            }
        }
        let sizes = missing.iter().map(|&(_, count)| encoder.file_size(count).0);
        check_room(&self.folder, sizes.clone().sum(), sizes.max().unwrap_or(0))
            .map_err(|error| cannot_write(self.folder.display(), error))?;

        let meter = workers.meter(Some(missing.iter().map(|&(_, count)| count).sum()));
        let mut tally = Tally::default();
        let mut write = |part, if_busy| {
            let written = self.write_one(part, if_busy, &encoder, workers, &meter)?;
            tally.records += written.records;
            tally.bytes += written.bytes;
            Ok(())
        };
        let mut busy = vec![];
        for (part, _) in missing {
            match write(part, IfBusy::Fail) {
                Err(Error::Io(error)) if is_busy(&error) && if_busy == IfBusy::Wait => {
                    busy.push(part)
                }
                outcome => outcome?,
            }
        }
        // The processes that have these may yet die, so success is certain only after them.
        busy.into_iter().try_for_each(|part| write(part, IfBusy::Wait))?;
        Ok(tally)
    }

    fn write_one(
        &self,
        part: u32,
        if_busy: IfBusy,
        encoder: &Encoder,
        workers: &Workers,
        meter: &Meter,
    ) -> Result<Tally> {
        let (path, run) = (self.path(part), self.part(part)?);
        let mut output = Output::open(&path, if_busy)?.sync(true);
        // Another process may have finished it since the folder was looked at.
        if path.exists() {
            return Ok(Tally::default());
        }
        output.reserve(encoder.file_size(run.count()))?;
        let mut summed = Summed::new(&mut output);
        let tally = Writer::new(&mut summed, encoder.layout(), workers)
            .write_metered(&run, encoder, meter)?;

        // A process that failed may have withdrawn the manifest before this part was begun.
        if Manifest::read(&self.folder)?.is_none() {
            self.manifest.publish(&self.folder)?;
        }
        Self::open(&self.folder)?.manifest.check(&self.manifest, &self.folder)?;
        summed.receipt().write(&path)?;
        output.commit().map(|()| tally)
    }
}

/// Removes the manifest of a folder that has no part, and in which none is being written.
fn withdraw(folder: &Path) {
    Manifest::withdraw(folder, |manifest| {
        let is_in_use = |path: &PathBuf| {
            path != manifest && path.file_name().is_some_and(|it| is_part(it) || is_temporary(it))
        };
        list(folder).is_ok_and(|paths| !paths.iter().any(is_in_use))
    });
}
