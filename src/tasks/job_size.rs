//! The most records in a job: about a millisecond of each kind of work.

pub const GRIDS_PER_JOB: usize = 1 << 17;
pub const RANKS_PER_JOB: usize = 4_096;
pub const COPIES_PER_JOB: usize = 2_048;
pub const SOLUTIONS_PER_JOB: usize = 1_024;
pub const FORMS_PER_JOB: usize = 256;
pub const GRADES_PER_JOB: usize = 128;
pub const COUNTS_PER_JOB: usize = 64;
pub const RATINGS_PER_JOB: usize = 4;
