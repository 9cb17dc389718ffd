//! The slots of the jobs under way, oldest first.
//!
//! The window widens when the writer has to wait, and narrows when the workers do. A writer
//! that is the bottleneck thus keeps its core to itself, and cycles through few enough buffers
//! to stay in the cache.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Select, Sender, bounded};

/// The smallest window: one chunk is being written, one is ready and one is being made.
pub const NARROWEST: usize = 3;

/// A chunk that takes longer than this is slow, and the workers need jobs to go on with.
const PATIENCE: Duration = Duration::from_millis(1);

/// Waking the writer costs a worker a third of a fast chunk. So a writer with a core of its own
/// stays awake this long.
const WAKEFUL: Duration = Duration::from_micros(40);

/// This many short waits happen by chance, and while a run warms up.
const CHANCE_WAITS: usize = 12;

pub struct Window<T> {
    slots: VecDeque<Receiver<T>>,
    width: usize,
    widest: usize,
    /// The short waits since the workers were last ahead.
    waits: usize,
    has_own_core: bool,
}

impl<T> Window<T> {
    pub fn new(widest: usize, has_own_core: bool) -> Self {
        Self { slots: VecDeque::new(), width: NARROWEST, widest, waits: 0, has_own_core }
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
                self.waits = 0;
            }
            return false;
        };
        let since = Instant::now();
        while self.has_own_core && oldest.is_empty() && since.elapsed() < WAKEFUL {
            std::thread::yield_now();
        }
        if self.width == self.widest {
            return false;
        }
        let mut select = Select::new();
        select.recv(oldest);
        let is_slow = select.ready_timeout(PATIENCE).is_err();
        self.waits += 1;
        if is_slow {
            self.width = self.widest.min(4 * self.width);
        } else if self.waits > CHANCE_WAITS {
            self.width += 1;
        }
        is_slow
    }
}
