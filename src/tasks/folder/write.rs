//! Writing the parts that a folder lacks.

use std::fs;
use std::ops::RangeInclusive;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::thread::{self, ScopedJoinHandle};

use super::card::Card;
use super::checksum::{Checksum, Summed};
use super::file::PartFile;
use super::manifest::RunManifest;
use super::names::{CARD, CHECKSUMS, is_part, list, name_of};
use super::parts::Parts;
use crate::base::error::{Error, Result, cannot_start_thread};
use crate::base::pipeline::{Meter, Workers};
use crate::files::encode::Encoder;
use crate::files::output::{
    IfBusy, Output, Undo, cannot_write, check_room, is_busy, is_temporary, sweep_unlocked,
};
use crate::files::write::Tally;
use crate::tasks::run::Run;

impl Parts {
    /// Writes every missing part. A part that another process is writing is left to that process, and waited
    /// for at the end.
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
        self.run().check_part(part, self.count())?;
        self.write_or_withdraw(part..=part, IfBusy::Fail, workers)
    }

    /// Writes the parts. If that fails before any part is finished, the manifest is removed, so that it does
    /// not block a corrected request. It is removed only if this process wrote it, or if the search gave up.
    fn write_or_withdraw(
        &self,
        wanted: RangeInclusive<u32>,
        if_busy: IfBusy,
        workers: &Workers,
    ) -> Result<Tally> {
        let folder = std::path::absolute(&self.folder)?;
        let run = self.run().clone();
        let is_new = self.is_new;
        let withdraw_if_new = move || {
            if is_new {
                withdraw(&folder, &run);
            }
        };
        let ((), undo) = Undo::start(|| Ok(((), withdraw_if_new)))?;
        let outcome = self.write_missing(wanted, if_busy, workers);
        match &outcome {
            Ok(_) => undo.finish(|| Ok(()))?,
            Err(Error::GaveUp(_)) => withdraw(&self.folder, self.run()),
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
        let encoder = self.encoder()?;
        let mut missing = vec![];
        for file in self.manifest.files(&self.folder, wanted) {
            if !file.is_written(&encoder)? {
                missing.push(file);
            }
        }
        let sizes = missing.iter().map(|file| encoder.file_size(file.count()).0);
        check_room(&self.folder, sizes.clone().sum(), sizes.max().unwrap_or(0))
            .map_err(|error| cannot_write(self.folder.display(), error))?;

        let meter = workers.meter(Some(missing.iter().map(|file| file.count()).sum()));
        let deferred = (if_busy == IfBusy::Wait).then(Vec::new);
        let mut writer =
            PartWriter { parts: self, encoder, workers, meter, tally: Tally::default(), deferred };
        writer.write(&missing, IfBusy::Fail)?;
        // Other processes are writing these. Wait for them, and take over from any that dies.
        let deferred = writer.deferred.take().unwrap_or_default();
        writer.write(deferred, IfBusy::Wait)?;
        self.write_card()?;
        self.sweep_if_complete();
        Ok(writer.tally)
    }

    /// Removes the temporary files of killed runs. This waits until all parts are there, since a live run may
    /// still need its file.
    fn sweep_if_complete(&self) {
        if self.manifest.files(&self.folder, 1..=self.count()).rev().all(|file| file.path.exists())
        {
            for folder in [self.folder.clone(), self.folder.join(CHECKSUMS)] {
                sweep_unlocked(&folder);
                self.run().split_folders(&folder).for_each(|split| sweep_unlocked(&split));
            }
        }
    }

    /// Writes the card unless there is one already, since its owner may have added to it.
    fn write_card(&self) -> Result<()> {
        let path = self.folder.join(CARD);
        if self.run().has_splits() && !path.exists() {
            Output::publish(&path, Card::of_run(&self.manifest).text().as_bytes())?;
        }
        Ok(())
    }

    /// Flushes a part, and puts it in place.
    fn seal(
        &self,
        part: &PartFile,
        Unsealed { output, checksum, tally }: Unsealed,
    ) -> Result<Tally> {
        // A process that failed may have withdrawn the manifest before this part was begun.
        if RunManifest::read(&self.folder)?.is_none() {
            self.manifest.publish(&self.folder)?;
        }
        Self::open(&self.folder)?.manifest.check(&self.manifest, &self.folder)?;
        checksum.write(&part.checksum)?;
        output.commit().map(|()| tally)
    }
}

/// A part whose bytes are all written, under a temporary name.
struct Unsealed {
    output: Output,
    checksum: Checksum,
    tally: Tally,
}

/// Writes the missing parts of one call.
struct PartWriter<'a> {
    parts: &'a Parts,
    encoder: Encoder,
    workers: &'a Workers,
    meter: Meter,
    tally: Tally,
    /// The parts that another process is writing. It is `None` if they cannot be left for later.
    deferred: Option<Vec<&'a PartFile>>,
}

/// A part that is being flushed and renamed, and the thread that does it.
type Sealing<'a, 'scope> = (&'a PartFile, ScopedJoinHandle<'scope, Result<Tally>>);

impl<'a> PartWriter<'a> {
    /// Writes the parts in turn, each while the one before is flushed.
    fn write(
        &mut self,
        wanted: impl IntoIterator<Item = &'a PartFile>,
        if_busy: IfBusy,
    ) -> Result<()> {
        let parts = self.parts;
        thread::scope(|scope| {
            let mut sealing = None;
            for part in wanted {
                let filled = self.fill(part, if_busy);
                self.wait_for(sealing.take())?;
                if let Some(unsealed) = self.defer_if_busy(part, filled)? {
                    let seal = move || parts.seal(part, unsealed);
                    let thread = thread::Builder::new().spawn_scoped(scope, seal);
                    sealing = Some((part, thread.map_err(cannot_start_thread)?));
                }
            }
            self.wait_for(sealing)
        })
    }

    fn wait_for(&mut self, sealing: Option<Sealing<'a, '_>>) -> Result<()> {
        let Some((part, thread)) = sealing else { return Ok(()) };
        let sealed = thread.join().unwrap_or_else(|panic| resume_unwind(panic));
        let written = self.defer_if_busy(part, sealed)?;
        self.tally.records += written.records;
        self.tally.bytes += written.bytes;
        Ok(())
    }

    fn defer_if_busy<T: Default>(&mut self, part: &'a PartFile, outcome: Result<T>) -> Result<T> {
        match (outcome, &mut self.deferred) {
            (Err(Error::Io(error)), Some(deferred)) if is_busy(&error) => {
                deferred.push(part);
                Ok(T::default())
            }
            (outcome, _) => outcome,
        }
    }

    /// Returns `None` if another process has finished the part since the folder was looked at.
    fn fill(
        &self,
        part @ PartFile { path, .. }: &PartFile,
        if_busy: IfBusy,
    ) -> Result<Option<Unsealed>> {
        if let Some(split) = path.parent().filter(|_| self.parts.run().has_splits()) {
            fs::create_dir_all(split).map_err(|error| cannot_write(split.display(), error))?;
        }
        let mut output = Output::open(path, if_busy)?.sync(true);
        if path.exists() {
            return Ok(None);
        }
        let run = &self.parts.run().of_part(part);
        output.reserve(self.encoder.file_size(run.count()))?;
        let mut summed = Summed::new(&mut output);
        let writer = summed.writer(self.encoder.layout(), self.workers);
        let tally = run.write_metered(writer, &self.encoder, &self.meter)?;
        Ok(Some(Unsealed { checksum: summed.checksum(), output, tally }))
    }
}

/// Removes the manifest of a folder that has no part, and in which none is being written.
fn withdraw(folder: &Path, run: &Run) {
    RunManifest::withdraw(folder, |manifest| {
        let is_in_use =
            |path: &PathBuf| path != manifest && (is_part(path) || is_temporary(name_of(path)));
        let is_unused =
            |folder: &Path| list(folder).is_ok_and(|paths| !paths.iter().any(is_in_use));
        is_unused(folder)
            && run.split_folders(folder).all(|split| !split.exists() || is_unused(&split))
    });
}
