//! How many records make one job. Each size aims at about a millisecond of work: enough to pay for
//! the trip through the pipeline, and little enough to keep all workers busy. The sizes never change the
//! output. They are for 9 x 9; with larger boards, a reader scales them down.

use crate::base::pipeline::Workers;
use crate::board::Size;
use crate::classic::generate::ClassicPuzzles;
use crate::files::encode::Layout;

/// For filling a slice. Grids for a file are made one block at a time.
pub const GRIDS: usize = 1 << 17;
pub const RANKS: usize = 4_096;
/// Solutions that are already found, and only need encoding.
pub const LISTED_SOLUTIONS: usize = 4_096;
pub const COPIES: usize = 2_048;
pub const SOLUTIONS: usize = 1_024;
pub const MINLEX_FORMS: usize = 256;
pub const GRADES: usize = 128;
pub const COUNTS: usize = 64;
pub const TRACES: usize = 32;
pub const SE_RATINGS: usize = 4;
/// One puzzle can have megabytes of steps.
pub const EXPLANATIONS: usize = 1;

/// On a larger board, one trace can be a megabyte.
const LARGEST_WITH_SHORT_TRACES: usize = 12;

/// The attempts at making a puzzle that one job aims at.
const ATTEMPTS: u64 = 64;

/// For solving puzzles and working out the columns of `layout`. The slowest column decides.
pub fn for_rows(layout: &Layout) -> usize {
    if layout.needs_trace() && layout.size.side() > LARGEST_WITH_SHORT_TRACES {
        1
    } else if layout.shows_se() || layout.shows_steps() {
        SE_RATINGS
    } else if layout.needs_trace() {
        TRACES
    } else if layout.shows_grade() {
        GRADES
    } else {
        SOLUTIONS
    }
}

/// For making puzzles, judged by what those made so far have cost.
pub fn for_classic_puzzles(puzzles: &ClassicPuzzles) -> usize {
    puzzles.made_in(ATTEMPTS).clamp(1, ATTEMPTS) as usize
}

/// For making puzzles of another size, or variants. This ignores the cost of any filter.
pub fn for_general_puzzles(size: Size) -> usize {
    match size.side() {
        4 => 1_024,
        6 => 32,
        8 => 8,
        9 => 2,
        _ => 1,
    }
}

/// At most `largest`, and small enough that a short slice gives every worker a few jobs.
pub fn for_slice(length: usize, largest: usize, workers: &Workers) -> usize {
    (length / (4 * workers.threads())).clamp(1, largest)
}
