//! How a bound on the memory of a whole process is shared out.

use crate::base::pipeline::Workers;
use crate::files::encode::Layout;

/// For the program itself, the reader, and the buffers of spilled files.
pub const FIXED_MEMORY: u64 = 11 << 20;

/// For a worker's stack and its allocator's arena.
const MEMORY_PER_THREAD: u64 = 4 << 20;

/// For each record in a job: the record and its two entries, rounded up.
const BYTES_IN_FLIGHT: u64 = 320;

/// For a worker that compresses or writes steps or traces, and the data queued for it. Its allocator
/// never gives memory back.
const MEMORY_PER_HEAVY_WRITER: u64 = 24 << 20;

pub struct Budget {
    pub memory: u64,
    /// If memory is short, these have fewer threads than were offered.
    pub workers: Workers,
    /// The most records in a job.
    pub job_size: usize,
    /// The bytes that are left for finding repeats.
    pub spare: u64,
}

impl Budget {
    pub const LEAST: u64 = 16 << 20;
    pub const USUAL: u64 = 1 << 30;

    pub fn new(memory: u64, workers: &Workers) -> Self {
        let memory = memory.max(Self::LEAST);
        let workers =
            workers.at_most((memory / MEMORY_PER_THREAD).try_into().unwrap_or(usize::MAX));
        // The jobs under way get an eighth of what is not fixed.
        let eighth = (memory - FIXED_MEMORY) / 8;
        let jobs = workers.window() as u64 + 3;
        let job_size = (eighth / jobs / BYTES_IN_FLIGHT).clamp(1, 2_048) as usize;
        Self { memory, workers, job_size, spare: 7 * eighth }
    }

    /// The workers for writing a file. Compressing, steps and traces leave room for fewer.
    pub fn writers(&self, layout: &Layout) -> Workers {
        if !layout.is_compressed() && !layout.has_long_texts() {
            return self.workers.clone();
        }
        let threads = (self.memory / MEMORY_PER_HEAVY_WRITER).try_into().unwrap_or(usize::MAX);
        self.workers.at_most(threads).narrowed(threads.saturating_mul(2))
    }
}
