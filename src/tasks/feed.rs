//! Reading a pipe on a thread of its own, so that answers need not wait for further input.

use std::thread::{self, JoinHandle};
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, bounded};

use crate::base::error::{Error, ReadError, Result, cannot_start_thread};
use crate::base::pipeline::Cancel;
use crate::files::read::{Reader, Records};

/// How often a wait for input looks whether it has been cancelled.
const PATIENCE: Duration = Duration::from_millis(50);

/// How many batches are read ahead.
const AHEAD: usize = 4;

type Delivery = Result<Records, ReadError>;

/// The records of a reader in batches.
pub struct Feed {
    /// The reader, unless its thread has it.
    reader: Option<Reader>,
    reading: Option<(Receiver<Delivery>, JoinHandle<Reader>)>,
    size: usize,
}

impl Feed {
    pub fn new(mut reader: Reader, size: usize) -> Result<Self> {
        if !reader.is_live {
            return Ok(Self { reader: Some(reader), reading: None, size });
        }
        let (sender, batches) = bounded(AHEAD);
        // If the feed is dropped, the thread ends when its read does.
        let read = move || {
            while reader.next_batch(size).is_some_and(|batch| sender.send(batch).is_ok()) {}
            reader
        };
        let thread = thread::Builder::new().spawn(read);
        let thread = thread.map_err(cannot_start_thread)?;
        Ok(Self { reader: None, reading: Some((batches, thread)), size })
    }

    /// The next batch. If no input has come and `may_wait` is false, the batch is empty.
    pub fn next(&mut self, may_wait: bool, cancel: &Cancel) -> Result<Option<Records>> {
        while let Some((batches, _)) = &self.reading {
            match batches.recv_timeout(if may_wait { PATIENCE } else { Duration::ZERO }) {
                Ok(batch) => return Ok(Some(batch?)),
                Err(RecvTimeoutError::Timeout) if may_wait => cancel.check()?,
                Err(RecvTimeoutError::Timeout) => return Ok(Some(Records::default())),
                Err(RecvTimeoutError::Disconnected) => {
                    let reader = self.reading.take().and_then(|(_, thread)| thread.join().ok());
                    self.reader =
                        Some(reader.ok_or_else(|| Error::Thread("the reader stopped".into()))?);
                }
            }
        }
        Ok(self.reader.as_mut().and_then(|reader| reader.next_batch(self.size)).transpose()?)
    }

    /// The reader, except while its thread is reading a pipe.
    pub fn reader(&self) -> Option<&Reader> {
        self.reader.as_ref()
    }
}
