//! Filling slices with the records of a sequence, on all cores.

use std::iter;
use std::ops::Range;

use super::{Grids, Maker, Puzzles, Sequence, SizedPuzzles};
use crate::base::error::{Error, Result};
use crate::base::pipeline::Workers;
use crate::board::{Board, Grid, Puzzle};
use crate::classic::generate::Solutions;
use crate::tasks::job_size;

impl Grids {
    /// Fills a slice with the grids from position `start` on. Its items may be [`Grid`]s or plain `[u8; 81]`.
    ///
    /// # Errors
    ///
    /// If the slice goes past the [capacity](Self::capacity), or the workers are cancelled.
    ///
    /// ```
    /// use sudoku_gen::{Grids, Workers};
    ///
    /// let grids = Grids::new(1);
    /// let mut cells = vec![[0u8; 81]; 10_000];
    /// grids.fill(5_000_000, &mut cells, &Workers::default())?;
    /// assert_eq!(&cells[9_999], grids.get(5_009_999).unwrap().cells());
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn fill<G: From<Grid> + Send>(
        &self,
        start: u128,
        mut grids: &mut [G],
        workers: &Workers,
    ) -> Result<()> {
        self.fill_rooms(&[range_of(start, grids)], workers, |count| {
            let mut room = front(&mut grids, count);
            move |cells: &[u8], _: &[u8]| put(&mut room, cells, Grid)
        })
    }
}

impl Puzzles {
    /// Fills two slices of one length with the puzzles from position `start` on, and with their solutions. The
    /// items may also be plain `[u8; 81]`.
    ///
    /// # Errors
    ///
    /// As for [`Self::get`], or if the lengths differ, or the workers are cancelled.
    pub fn fill<P: From<Puzzle> + Send, G: From<Grid> + Send>(
        &self,
        start: u128,
        mut puzzles: &mut [P],
        mut solutions: &mut [G],
        workers: &Workers,
    ) -> Result<()> {
        check_room(solutions.len(), puzzles.len() as u128, "solutions")?;
        self.fill_rooms(&[range_of(start, puzzles)], workers, |count| {
            let mut rooms = (front(&mut puzzles, count), front(&mut solutions, count));
            move |puzzles: &[u8], solutions: &[u8]| {
                put(&mut rooms.0, puzzles, Puzzle);
                put(&mut rooms.1, solutions, Grid);
            }
        })
    }
}

impl SizedPuzzles {
    /// The puzzles at these positions with their solutions, made on all cores.
    ///
    /// # Errors
    ///
    /// As for [`Self::get`], or if the workers are cancelled.
    pub fn get_all(&self, positions: &[u128], workers: &Workers) -> Result<Vec<(Board, Board)>> {
        let length =
            job_size::for_slice(positions.len(), self.maker.job_length(0) as usize, workers);
        workers.map_chunks(positions, length, |positions, _, cancel| {
            positions.iter().map(|&position| self.maker.record(position, cancel)).collect()
        })
    }
}

impl<Item> Sequence<Item> {
    /// Fills `boards` with the cells of the records in these ranges of positions, one record after another.
    /// Unless `solutions` is empty, it gets their solutions, or zeros for puzzles that have none.
    ///
    /// # Errors
    ///
    /// If a record cannot be made, a slice has the wrong length, or the workers are cancelled. Cells cannot hold the
    /// rules of a variant, so that needs [`SizedPuzzles::get_all`].
    pub fn fill_cells(
        &self,
        ranges: &[Range<u128>],
        mut boards: &mut [u8],
        mut solutions: &mut [u8],
        workers: &Workers,
    ) -> Result<()> {
        self.recipe.variant.map_or(Ok(()), |variant| Err(variant.lacks("filling cells")))?;
        let each = self.recipe.size.cells();
        let cells = total_of(ranges).saturating_mul(each as u128);
        check_room(boards.len(), cells, "cells")?;
        if !solutions.is_empty() {
            check_room(solutions.len(), cells, "cells of solutions")?;
        }
        if self.recipe.solutions == Solutions::None {
            std::mem::take(&mut solutions).fill(0);
        }
        self.fill_rooms(ranges, workers, |count| {
            let mut rooms = [front(&mut boards, count * each), front(&mut solutions, count * each)];
            move |puzzles: &[u8], solutions: &[u8]| {
                for (room, cells) in
                    rooms.iter_mut().zip([puzzles, solutions]).filter(|it| !it.0.is_empty())
                {
                    front(room, cells.len()).copy_from_slice(cells);
                }
            }
        })
    }

    /// `room_for` sets aside room for the records of a job. It returns the function that puts their cells there.
    fn fill_rooms<Put: FnMut(&[u8], &[u8]) + Send>(
        &self,
        ranges: &[Range<u128>],
        workers: &Workers,
        mut room_for: impl FnMut(usize) -> Put,
    ) -> Result<()> {
        let maker = &self.maker;
        ranges.iter().try_for_each(|range| maker.check_end(range.end))?;
        let total = total_of(ranges) as usize;
        let share = |largest| job_size::for_slice(total, largest, workers) as u128;
        let length_from = |start: u128| match maker {
            Maker::ClassicGrids(_) => {
                let most_of_it = share(job_size::GRIDS) - 1;
                most_of_it + maker.job_length(start + most_of_it)
            }
            Maker::GeneralGrids(_) => maker.job_length(start),
            _ => share(maker.job_length(start) as usize),
        };
        let jobs = cut(ranges, length_from).map(|job| (room_for(total_of(&job) as usize), job));
        workers.for_each(total, jobs, |(mut put, job), cancel| {
            job.iter().try_for_each(|range| maker.for_each_few(range.clone(), cancel, &mut put))?;
            Ok(total_of(&job) as usize)
        })
    }
}

/// Regroups ranges into jobs, each with as many positions as `length_from` says for its first.
fn cut(
    ranges: &[Range<u128>],
    length_from: impl Fn(u128) -> u128,
) -> impl Iterator<Item = Vec<Range<u128>>> {
    let mut ranges = ranges.iter().filter(|range| !range.is_empty()).cloned().peekable();
    iter::from_fn(move || {
        let mut left = length_from(ranges.peek()?.start);
        let mut job = vec![];
        while let Some(range) = ranges.peek_mut().filter(|_| left > 0) {
            let taken = left.min(range.end - range.start);
            job.push(range.start..range.start + taken);
            (range.start, left) = (range.start + taken, left - taken);
            ranges.next_if(Range::is_empty);
        }
        Some(job)
    })
}

fn total_of(ranges: &[Range<u128>]) -> u128 {
    ranges.iter().map(|range| range.end.saturating_sub(range.start)).fold(0, u128::saturating_add)
}

fn range_of<T>(start: u128, items: &[T]) -> Range<u128> {
    start..start.saturating_add(items.len() as u128)
}

fn check_room(room: usize, needed: u128, noun: &str) -> Result<()> {
    let cause = || format!("there is room for {room} {noun}, but {needed} are needed");
    if room as u128 == needed { Ok(()) } else { Err(Error::Invalid(cause())) }
}

/// Splits off the first `count` items. An empty slice stays empty.
fn front<'a, T>(items: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    items.split_off_mut(..count).unwrap_or_default()
}

#[inline]
fn put<B, T: From<B>>(room: &mut &mut [T], cells: &[u8], board: impl Fn([u8; 81]) -> B) {
    let boards = cells.as_chunks().0;
    for (item, &cells) in front(room, boards.len()).iter_mut().zip(boards) {
        *item = board(cells).into();
    }
}
