//! A seeded sequence of distinct solved grids.

use std::fmt;
use std::ops::Range;

use fearless_simd::Level;

use super::Recipe;
use super::first_boxes::{BLOCK, FirstBoxes};
use super::frames::{self, Frames};
use super::stencil::Stencil;
use super::uniform::{self, Uniform};
use crate::base::error::Result;
use crate::board::{Cells, Grid, check_end};

/// The distinct solved grids of a seed, in a fixed order: the same that `sudoku -c` writes.
///
/// ```
/// use sudoku_gen::{Format, Grids};
///
/// let grids = Grids::new(42).uniform(true);
/// let third = grids.get(2).unwrap();
/// assert_eq!(grids.iter().nth(2), Some(third));
///
/// let mut bytes = Vec::new();
/// grids.write(2..3, Format::Line, &mut bytes)?;
/// assert_eq!(bytes, format!("{third}\n").as_bytes());
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone)]
pub struct Grids {
    pub(crate) asked: Recipe,
    pub(crate) threads: usize,
    first_boxes: FirstBoxes,
    method: Method,
    pub(crate) level: Level,
}

#[derive(Clone, Copy)]
enum Method {
    Frames(Frames),
    Uniform(Uniform),
}

impl Grids {
    /// The grids of `seed` by the fast method, with 4 in the top-left cell.
    ///
    /// They are varied but not uniform: each 240 share a top band up to relabelling, and they have 11.2
    /// swappable rectangles on average, where all grids have 11.58.
    pub fn new(seed: u64) -> Self {
        Self::of(Recipe::grids(seed), 0)
    }

    pub(crate) fn of(asked: Recipe, threads: usize) -> Self {
        let recipe = asked.resolved();
        let first_boxes = FirstBoxes::new(recipe.seed, recipe.corner());
        let method = match recipe.is_uniform() {
            true => Method::Uniform(Uniform::new(recipe.seed)),
            false => Method::Frames(Frames::new(recipe.seed)),
        };
        Self { asked, threads, first_boxes, method, level: Level::new() }
    }

    /// Sets the top-left digit, or lets it be any.
    ///
    /// # Errors
    ///
    /// If the digit is not 1 to 9.
    pub fn first_digit(self, digit: Option<u8>) -> Result<Self> {
        let asked = Recipe { first_digit: Some(digit.into()), ..self.asked };
        Ok(Self::of(asked.checked()?, self.threads))
    }

    /// Makes every grid equally likely, which is about ten times the work. The top-left digit is then
    /// any, unless [`Grids::first_digit`] sets it.
    #[must_use]
    pub fn uniform(self, uniform: bool) -> Self {
        Self::of(Recipe { uniform: Some(uniform), ..self.asked }, self.threads)
    }

    /// Sets how many workers [`Grids::write`] uses. The default, 0, is one for each core. It
    /// never changes the output.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// How many grids the sequence has.
    pub fn capacity(&self) -> u128 {
        let rounds = match self.method {
            Method::Frames(_) => frames::ROUNDS,
            Method::Uniform(_) => uniform::ROUNDS,
        };
        self.first_boxes.count() * u128::from(rounds)
    }

    /// The grid at a position, in constant time, or `None` past the end.
    pub fn get(&self, position: u128) -> Option<Grid> {
        (position < self.capacity()).then(|| Grid(self.cells_at(position)))
    }

    /// All the grids in order, made on the calling thread. To start far in, use
    /// [`Iterator::skip`], which takes constant time.
    pub fn iter(&self) -> impl Iterator<Item = Grid> + Send + use<> {
        GridIter { grids: self.clone(), next: 0, ready: Vec::new().into_iter() }
    }

    pub(crate) fn check_end(&self, end: u128) -> Result<()> {
        check_end(end, self.capacity(), "grids")
    }

    /// So many grids from the start have first boxes that all differ.
    pub(super) fn round_length(&self) -> u128 {
        self.first_boxes.count()
    }

    /// How many grids from `position` on are in its block. A block is the best unit of work.
    pub(crate) fn rest_of_block(position: u128) -> u128 {
        BLOCK as u128 - position % BLOCK as u128
    }

    pub(crate) fn cells_at(&self, position: u128) -> Cells {
        let (round, slot) = self.first_boxes.locate(position);
        let first_box = self.first_boxes.of_slot(slot);
        match self.method {
            Method::Frames(frames) => frames.grid(round, slot, &first_box),
            Method::Uniform(uniform) => uniform.grid(round, slot, &first_box),
        }
    }

    /// Hands over the grids at `positions` in order, a few at a time. It is not generic, so
    /// that its vector code is optimised with this crate even in a caller's debug build.
    pub(crate) fn for_each_few(&self, positions: Range<u128>, mut take: &mut dyn FnMut(&[Cells])) {
        for slots in self.first_boxes.cut(positions) {
            let first_boxes = self.first_boxes.of_slots(&slots);
            match self.method {
                Method::Frames(frames) => frames.grids(self.level, &slots, first_boxes, &mut take),
                Method::Uniform(uniform) => {
                    uniform.grids(self.level, &slots, first_boxes, &mut take)
                }
            }
        }
    }

    pub(crate) fn cells_in(&self, positions: Range<u128>) -> Vec<Cells> {
        let mut grids = Vec::with_capacity((positions.end - positions.start) as usize);
        self.for_each_few(positions, &mut |few| grids.extend(few));
        grids
    }

    /// Overwrites `bytes` with the grids at `positions`, each in the shape of the stencil.
    pub(crate) fn write_through(
        &self,
        stencil: &Stencil,
        positions: Range<u128>,
        bytes: &mut Vec<u8>,
    ) {
        let level = self.level;
        let mut records = stencil.records(level, (positions.end - positions.start) as usize, bytes);
        for slots in self.first_boxes.cut(positions) {
            let first_boxes = self.first_boxes.of_slots(&slots);
            match self.method {
                Method::Frames(frames) => frames.write(level, &slots, first_boxes, &mut records),
                Method::Uniform(uniform) => {
                    uniform.grids(level, &slots, first_boxes, |few| records.push_grids(few));
                }
            }
        }
    }
}

impl fmt::Debug for Grids {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Grids").field(&self.asked).finish()
    }
}

struct GridIter {
    grids: Grids,
    /// The position after the ready grids.
    next: u128,
    ready: std::vec::IntoIter<Cells>,
}

impl Iterator for GridIter {
    type Item = Grid;

    fn next(&mut self) -> Option<Grid> {
        if self.ready.len() == 0 && self.next < self.grids.capacity() {
            let start = self.next;
            self.next += Grids::rest_of_block(start);
            self.ready = self.grids.cells_in(start..self.next).into_iter();
        }
        self.ready.next().map(Grid)
    }

    fn nth(&mut self, skipped: usize) -> Option<Grid> {
        self.next += skipped.saturating_sub(self.ready.len()) as u128;
        self.ready.nth(skipped).map(Grid).or_else(|| self.next())
    }
}
