//! The one object for threads, cancelling and progress.

use std::cell::Cell;
use std::fmt;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::thread;

use fearless_simd::{Level, Simd, dispatch};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::window::NARROWEST;
use crate::base::error::{Error, Result, cannot_start_thread};

type Watcher = Arc<dyn Fn(Progress) + Send + Sync>;

/// The threads that do bulk work, a way to stop them, and a way to watch them.
///
/// Make one and pass it to every call. The threads start on first use, and end when the last
/// clone is dropped. Their number never changes a result. Rayon's global pool is not used.
///
/// ```
/// use std::sync::mpsc::channel;
/// use sudoku_gen::{Error, Puzzle, Workers};
///
/// let (sender, reports) = channel();
/// let workers = Workers::new(2).on_progress(move |progress| sender.send(progress).unwrap());
/// let puzzles = [Puzzle::default(); 10];
/// assert_eq!(workers.solve(&puzzles)?.len(), 10);
/// assert_eq!(reports.try_iter().last().unwrap().done, 10);
///
/// workers.cancel(); // usually on a clone, from another thread
/// assert!(matches!(workers.solve(&puzzles), Err(Error::Cancelled)));
/// workers.resume();
/// assert!(workers.solve(&puzzles).is_ok());
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone)]
pub struct Workers {
    threads: usize,
    /// How many threads can run flat out, within any quota of processor time.
    cores: usize,
    widest: usize,
    pool: Arc<OnceLock<ThreadPool>>,
    is_cancelled: Arc<AtomicBool>,
    watcher: Option<Watcher>,
}

/// How far a call has come. See [`Workers::on_progress`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The records finished so far.
    pub done: u64,
    /// How many there are in all, if that is known. For a text file it is an estimate.
    pub total: Option<u64>,
}

impl Workers {
    /// This many threads, but no more than the cores that this process may run on. With 0, it is one
    /// for each core, or fewer under a quota of processor time.
    pub fn new(threads: usize) -> Self {
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads = match threads {
            0 => cores,
            _ if threads <= cores => threads,
            _ => threads.min(allowed_cores().unwrap_or(cores)),
        };
        Self {
            threads,
            cores,
            widest: usize::MAX,
            pool: Arc::default(),
            is_cancelled: Arc::default(),
            watcher: None,
        }
    }

    /// Has each call tell `watch` of its progress, on the thread that made the call.
    #[must_use]
    pub fn on_progress(self, watch: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Arc::new(watch)), ..self }
    }

    /// The number of threads that run.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Makes calls on these workers and their clones fail with [`Error::Cancelled`]: those
    /// under way, and later ones until [`Workers::resume`].
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Whether the workers have been cancelled. Check this in work of your own that should stop with them.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// Undoes [`Workers::cancel`] for later calls.
    pub fn resume(&self) {
        self.is_cancelled.store(false, Relaxed);
    }

    /// The name of the instructions that the vector code uses on this processor.
    #[doc(hidden)]
    pub fn vector_level() -> &'static str {
        match dispatch!(Level::new(), simd => simd.level()) {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(_) => "avx512",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(_) => "avx2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse4_2(_) => "sse4.2",
            #[cfg(target_arch = "aarch64")]
            Level::Neon(_) => "neon",
            _ => "baseline",
        }
    }

    /// The pool of threads, which starts on first use.
    pub(crate) fn pool(&self) -> Result<&ThreadPool> {
        if let Some(pool) = self.pool.get() {
            return Ok(pool);
        }
        let pool = ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool = pool.map_err(cannot_start_thread)?;
        Ok(self.pool.get_or_init(|| pool))
    }

    /// These workers with at most this many threads. They share cancelling and the watcher of progress.
    pub(crate) fn at_most(&self, threads: usize) -> Self {
        match threads < self.threads {
            true => Self { threads: threads.max(1), pool: Arc::default(), ..self.clone() },
            false => self.clone(),
        }
    }

    /// Workers with no threads, so that the caller does each job itself. Only [`Self::pipeline`] supports
    /// this.
    pub(crate) fn on_the_caller(&self) -> Self {
        Self { threads: 0, ..self.clone() }
    }

    /// These workers, with at most about this many jobs under way.
    pub(crate) fn narrowed(&self, jobs: usize) -> Self {
        Self { widest: jobs.max(NARROWEST), ..self.clone() }
    }

    /// The most jobs under way at once: enough that one slow job idles no core.
    pub(crate) fn window(&self) -> usize {
        (2 * self.threads + 6).min(self.widest)
    }

    /// Whether a core is left over for the writer.
    pub(super) fn leave_a_core(&self) -> bool {
        self.threads < self.cores
    }

    /// The signal to stop, for one call.
    pub(crate) fn cancel_signal(&self) -> Cancel {
        Cancel { by_user: self.is_cancelled.clone(), by_caller: Arc::default() }
    }

    /// A count of progress, for one call.
    pub(crate) fn meter(&self, total: Option<u128>) -> Meter {
        let total = total.map(|total| total.try_into().unwrap_or(u64::MAX));
        Meter {
            watcher: self.watcher.clone(),
            is_total_known: total.is_some(),
            progress: Cell::new(Progress { done: 0, total }),
        }
    }
}

/// The cores that this process may run on, whatever its quota.
fn allowed_cores() -> Option<usize> {
    #[cfg(target_os = "linux")]
    return rustix::thread::sched_getaffinity(None).ok().map(|cores| cores.count() as usize);
    #[cfg(not(target_os = "linux"))]
    None
}

/// One thread for each core.
impl Default for Workers {
    fn default() -> Self {
        Self::new(0)
    }
}

impl fmt::Debug for Workers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workers").field("threads", &self.threads).finish_non_exhaustive()
    }
}

/// Set once nobody wants further results. A long job checks it as it goes.
#[derive(Clone, Default)]
pub struct Cancel {
    by_user: Arc<AtomicBool>,
    by_caller: Arc<AtomicBool>,
}

impl Cancel {
    pub fn check(&self) -> Result<()> {
        let is_set = self.by_user.load(Relaxed) || self.by_caller.load(Relaxed);
        if is_set { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(super) fn set(&self) {
        self.by_caller.store(true, Relaxed);
    }
}

/// Counts the records of one call, and tells the watcher.
pub struct Meter {
    watcher: Option<Watcher>,
    is_total_known: bool,
    progress: Cell<Progress>,
}

impl Meter {
    pub fn done(&self) -> u64 {
        self.progress.get().done
    }

    /// Updates the estimate of the total, unless the total was known from the start.
    pub fn expect(&self, total: u64) {
        if !self.is_total_known {
            self.progress.set(Progress { total: Some(total), ..self.progress.get() });
        }
    }

    pub fn advance(&self, records: u64) {
        self.progress.update(|progress| Progress { done: progress.done + records, ..progress });
        if let Some(watch) = &self.watcher {
            watch(self.progress.get());
        }
    }
}
