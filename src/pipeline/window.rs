//! The slots of the jobs under way, oldest first.
//!
//! The window widens when the writer has to wait, and narrows when the workers do. A writer
//! that is the bottleneck thus keeps its core to itself, and cycles through few enough buffers
//! to stay in the cache.

use std::collections::VecDeque;
use std::time::Duration;

use crossbeam_channel::{Receiver, Select, Sender, bounded};

/// One chunk being written, one ready and one being made.
const NARROWEST: usize = 3;

/// A chunk that takes longer than this is slow, and the workers need jobs to go on with.
const PATIENCE: Duration = Duration::from_millis(1);

pub struct Window<T> {
    slots: VecDeque<Receiver<T>>,
    width: usize,
    /// Enough to keep the cores busy if all chunks are quick.
    ample: usize,
    widest: usize,
}

impl<T> Window<T> {
    pub fn new(ample: usize, widest: usize) -> Self {
        Self { slots: VecDeque::new(), width: NARROWEST, ample, widest }
    }

    pub fn has_room(&self) -> bool {
        self.slots.len() < self.width
    }

    pub fn add_slot(&mut self) -> Sender<T> {
        let (sender, slot) = bounded(1);
        self.slots.push_back(slot);
        sender
    }

    pub fn take_oldest(&mut self) -> Option<Receiver<T>> {
        self.slots.pop_front()
    }

    /// Returns true if more jobs should start before the oldest chunk is waited for.
    pub fn widen_if_starved(&mut self) -> bool {
        let Some(oldest) = self.slots.front().filter(|slot| slot.is_empty()) else {
            // The newest job has only just started.
            if self.slots.iter().rev().skip(1).all(|slot| !slot.is_empty()) {
                self.width = NARROWEST.max(self.width - 1);
            }
            return false;
        };
        if self.width == self.widest {
            return false;
        }
        let mut select = Select::new();
        select.recv(oldest);
        let is_slow = select.ready_timeout(PATIENCE).is_err();
        if is_slow {
            self.width = self.widest.min(self.ample.max(2 * self.width));
        } else if self.width < self.ample {
            self.width += 1;
        }
        is_slow
    }
}
