//! The slots of the jobs under way, oldest first.
//!
//! The window widens when the writer has to wait, and narrows when the workers do. A writer
//! that is the bottleneck thus keeps its core to itself, and cycles through few enough buffers
//! to stay in the cache.

use std::collections::VecDeque;

use crossbeam_channel::{Receiver, Sender, bounded};

use super::handoff::linger_until;

/// One chunk being written, one ready and one being made.
const NARROWEST: usize = 3;

pub struct Window<T> {
    slots: VecDeque<Receiver<T>>,
    width: usize,
    widest: usize,
    /// Chunks that the writer takes before it lingers again, after lingering was in vain.
    slow_chunks: u32,
}

impl<T> Window<T> {
    pub fn new(widest: usize) -> Self {
        Self { slots: VecDeque::new(), width: NARROWEST, widest, slow_chunks: 0 }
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

    /// Lingers for the oldest chunk. Returns true if more jobs should start before it is taken.
    pub fn widen_if_starved(&mut self) -> bool {
        self.slow_chunks = self.slow_chunks.saturating_sub(1);
        let Some(oldest) = self.slots.front().filter(|slot| slot.is_empty()) else {
            // The newest job has only just started.
            if self.slots.iter().rev().skip(1).all(|slot| !slot.is_empty()) {
                self.width = NARROWEST.max(self.width - 1);
            }
            return false;
        };
        let is_slow = self.slow_chunks > 0 || !linger_until(|| !oldest.is_empty());
        if is_slow && self.slow_chunks == 0 && self.width == self.widest {
            self.slow_chunks = 16;
        }
        let was_narrower = self.width < self.widest;
        self.width = self.widest.min(if is_slow { 2 * self.width } else { self.width + 1 });
        is_slow && was_narrower
    }
}
