//! One piece of a search's work, which takes some milliseconds.

use super::super::Clued;
use super::super::swap::{minimised, swaps};
use super::Aim;
use super::trials::Stuck;
use super::tridagon::Tridagon;
use crate::base::random::{Key, Rng, mix};
use crate::board::{Cells, spot_of, spots};
use crate::classic::generate::removal::{Orbits, Symmetry};
use crate::classic::solve::Solver;
use crate::classic::symmetry::quick_form;

/// A neighbour may have this much less breadth than its parent.
const MOST_FALL: i32 = 6;

/// Making a puzzle minimal seldom adds more breadth than this.
const MOST_RISE: i32 = 30;

/// From its second expansion on, a puzzle first gets up to this many more clues.
const MOST_ADDED: usize = 3;

#[derive(Clone)]
pub struct Probe {
    pub(super) action: Action,
    pub(super) key: Key,
    pub(super) aim: Aim,
}

#[derive(Clone)]
pub(super) enum Action {
    Plant(Cells),
    Weigh(Clued),
    Expand(Weighed),
}

pub enum Finding {
    Weighed(Weighed),
    /// Puzzles that are worth weighing, each with its [form](Weighed::form).
    Neighbours(Vec<(Clued, u64)>),
    Nothing,
}

/// A minimal puzzle that trials do not solve.
#[derive(Clone, Copy)]
pub struct Weighed {
    pub puzzle: Clued,
    /// A hash that equivalent puzzles share.
    pub form: u64,
    /// A hash that is equal for equivalent solutions.
    pub(super) grid_form: u64,
    pub(super) depth: i32,
    breadth: i32,
    pub(super) expansions: u8,
}

impl Probe {
    pub fn run(&self) -> Finding {
        let rng = &mut self.key.rng();
        let weighed = match &self.action {
            Action::Plant(grid) => {
                let plant = |tridagon: Tridagon| weigh(tridagon.plant(grid, &self.aim, rng)?);
                Tridagon::all_in(grid).into_iter().find_map(plant)
            }
            Action::Weigh(puzzle) => weigh(*puzzle),
            Action::Expand(parent) => return Finding::Neighbours(neighbours(parent, rng)),
        };
        weighed.map_or(Finding::Nothing, Finding::Weighed)
    }
}

fn weigh(puzzle: Clued) -> Option<Weighed> {
    let stuck = Stuck::of(&puzzle, 0)?;
    Some(Weighed {
        puzzle,
        form: form_of(&puzzle.cells(), &puzzle.solution),
        grid_form: form_of(&puzzle.solution, &puzzle.solution),
        depth: stuck.depth(),
        breadth: stuck.breadth(),
        expansions: 0,
    })
}

fn neighbours(parent: &Weighed, rng: &mut Rng) -> Vec<(Clued, u64)> {
    let mut padded = parent.puzzle;
    if parent.expansions > 0 {
        for _ in 0..=rng.below(MOST_ADDED) {
            padded.clues |= 1 << spot_of(rng.below(81));
        }
    }
    let least = parent.breadth - MOST_FALL;
    let orbits = Orbits::new(Symmetry::None);
    let mut solver = Solver::default();
    spots(parent.puzzle.clues)
        .flat_map(|spot| swaps(&padded, spot, &mut solver))
        .filter(|swapped| Stuck::of(swapped, least - MOST_RISE).is_some())
        .map(|swapped| minimised(swapped, &orbits, rng))
        .filter(|minimal| Stuck::of(minimal, least).is_some())
        .map(|minimal| (minimal, form_of(&minimal.cells(), &minimal.solution)))
        .collect()
}

fn form_of(cells: &Cells, solution: &Cells) -> u64 {
    let form = quick_form(cells, solution);
    form.iter().fold(0, |hash, &cell| mix(hash.wrapping_add(1)) ^ u64::from(cell))
}
