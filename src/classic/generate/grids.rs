//! A seeded sequence of distinct solved grids.

use std::ops::Range;

use fearless_simd::Level;

use super::Recipe;
use super::first_boxes::{BLOCK, FirstBoxes};
use super::frames::{self, Frames};
use super::stencil::Stencil;
use super::uniform::{self, Uniform};
use crate::board::Cells;

/// The distinct solved grids of a recipe, in a fixed order.
#[derive(Clone)]
pub struct ClassicGrids {
    first_boxes: FirstBoxes,
    method: Method,
    pub level: Level,
}

#[derive(Clone, Copy)]
enum Method {
    Frames(Frames),
    Uniform(Uniform),
}

impl ClassicGrids {
    /// The recipe must be resolved.
    pub fn new(recipe: &Recipe) -> Self {
        let first_boxes = FirstBoxes::new(recipe.seed, recipe.corner());
        let method = match recipe.is_uniform() {
            true => Method::Uniform(Uniform::new(recipe.seed)),
            false => Method::Frames(Frames::new(recipe.seed)),
        };
        Self { first_boxes, method, level: Level::new() }
    }

    /// How many grids the sequence has.
    pub fn capacity(&self) -> u128 {
        let rounds = match self.method {
            Method::Frames(_) => frames::ROUNDS,
            Method::Uniform(_) => uniform::ROUNDS,
        };
        self.first_boxes.count() * u128::from(rounds)
    }

    /// How many grids a round has. Within a round, all first boxes differ.
    pub(super) fn round_length(&self) -> u128 {
        self.first_boxes.count()
    }

    /// How many grids from `position` on are in its block. A block is the best unit of work.
    pub fn rest_of_block(position: u128) -> u128 {
        BLOCK as u128 - position % BLOCK as u128
    }

    pub fn cells_at(&self, position: u128) -> Cells {
        let (round, slot) = self.first_boxes.locate(position);
        let first_box = self.first_boxes.of_slot(slot);
        match self.method {
            Method::Frames(frames) => frames.grid(round, slot, &first_box),
            Method::Uniform(uniform) => uniform.grid(round, slot, &first_box),
        }
    }

    /// Hands over the grids at `positions` in order, a few at a time. It is not generic, so
    /// that its vector code is optimised with this crate even in a caller's debug build.
    pub fn for_each_few(&self, positions: Range<u128>, mut take: &mut dyn FnMut(&[Cells])) {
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

    pub fn cells_in(&self, positions: Range<u128>) -> Vec<Cells> {
        let mut grids = Vec::with_capacity((positions.end - positions.start) as usize);
        self.for_each_few(positions, &mut |few| grids.extend(few));
        grids
    }

    /// Overwrites `bytes` with the grids at `positions`, each in the shape of the stencil.
    pub fn write_through(&self, stencil: &Stencil, positions: Range<u128>, bytes: &mut Vec<u8>) {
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
