//! All solutions of one puzzle, on all cores.

use std::collections::VecDeque;

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::guess::Guesses;
use super::{Candidates, Solver};
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::base::search::breadth_first;
use crate::board::Cells;

/// How many subtrees are searched side by side. It is fixed, so that the order of solutions
/// does not depend on the number of threads.
const SUBTREES: usize = 128;

/// How many solutions a subtree may add to a wave. This bounds memory and wasted work.
const QUOTA: usize = 256;

/// Finds solutions in waves: split the tree breadth first, search the subtrees depth first in
/// parallel, and keep what is left of them for the next wave.
pub struct Enumeration {
    /// The first wave consists of this one search. Most puzzles need no further wave.
    root: Solver,
    is_started: bool,
    pending: VecDeque<Candidates>,
}

impl Enumeration {
    pub fn new(cells: &Cells) -> Self {
        let mut root = Solver::default();
        root.start(cells);
        Self { root, is_started: false, pending: VecDeque::new() }
    }

    pub fn is_done(&self) -> bool {
        self.is_started && self.pending.is_empty()
    }

    /// [`Self::wave`], for the solutions themselves.
    pub fn wave_of_grids(&mut self) -> Vec<Cells> {
        self.wave(Candidates::cells).unwrap_or_default()
    }

    /// The next solutions, each passed through `keep`, or `None` after the last. Call it on a
    /// worker, or the search would start rayon's global pool.
    pub(super) fn wave<T: Send>(
        &mut self,
        keep: impl Fn(&Candidates) -> T + Sync,
    ) -> Option<Vec<T>> {
        let take_quota = |solver: &mut Solver| -> Vec<T> {
            solver.take(QUOTA).map(|board| keep(&board)).collect()
        };
        if !std::mem::replace(&mut self.is_started, true) {
            let found = take_quota(&mut self.root);
            self.pending.extend(self.root.stack.drain(..));
            return Some(found);
        }
        if self.pending.is_empty() {
            return None;
        }

        let mut found = vec![];
        while found.len() < QUOTA
            && let Some(board) = self.split()
        {
            found.push(keep(&board));
        }
        let subtrees = self.pending.split_off(self.pending.len().saturating_sub(SUBTREES));
        let search = |root| {
            let mut solver = Solver { stack: vec![root], ..Solver::default() };
            (take_quota(&mut solver), solver.stack)
        };
        for (solutions, rest) in subtrees.into_par_iter().map(search).collect::<Vec<_>>() {
            found.extend(solutions);
            self.pending.extend(rest);
        }
        Some(found)
    }

    fn split(&mut self) -> Option<Candidates> {
        dispatch!(self.root.level, simd => {
            let mut tree = Guesses { simd, blame: &mut self.root.blame, hint: None };
            breadth_first(&mut tree, &mut self.pending, SUBTREES)
        })
    }
}

/// The number of solutions, or `limit` if there are at least that many. Call it on a worker.
pub fn count_solutions(cells: &Cells, limit: u64, cancel: &Cancel) -> Result<u64> {
    let mut enumeration = Enumeration::new(cells);
    let mut count = 0;
    while count < limit
        && let Some(wave) = enumeration.wave(|_| ())
    {
        cancel.check()?;
        count += wave.len() as u64;
    }
    Ok(count.min(limit))
}
