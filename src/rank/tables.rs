//! All the tables behind the numbering, computed on first use.

use std::sync::LazyLock;
use std::thread;

use super::classes::{CLASSES, Classes};
use super::counts::Counts;
use super::partitions::Partitions;
use super::top_bands::TopBands;

pub static TABLES: LazyLock<Tables> = LazyLock::new(Tables::new);

pub struct Tables {
    pub partitions: Partitions,
    pub members: Classes,
    pub counts: Counts,
    pub top_bands: TopBands,
    /// The first reduced grid of each class, and then their total.
    pub class_starts: [u64; CLASSES + 1],
}

impl Tables {
    fn new() -> Self {
        let partitions = Partitions::new();
        let members = Classes::new(&partitions);
        let list = || TopBands::new(&partitions, &members);
        // Not on rayon: while it waits, a worker could take a job that needs these tables.
        let (top_bands, counts) = thread::scope(|scope| {
            let helper = thread::Builder::new().spawn_scoped(scope, list);
            let counts = Counts::new(&partitions, &members);
            (helper.ok().and_then(|helper| helper.join().ok()).unwrap_or_else(list), counts)
        });

        let mut class_starts = [0; CLASSES + 1];
        for (number, class) in counts.classes.iter().enumerate() {
            let grids = class.completions * top_bands.of_class[number].len() as u64;
            class_starts[number + 1] = class_starts[number] + grids;
        }
        Self { partitions, members, counts, class_starts, top_bands }
    }
}

/// A loop of nothing but loads, so that all their waits overlap.
#[inline(always)]
pub fn gather<T: Copy + Default, const N: usize>(table: &[T], indices: &[usize; N]) -> [T; N] {
    let mut values = [T::default(); N];
    for (value, &index) in values.iter_mut().zip(indices) {
        *value = table[index];
    }
    values
}
