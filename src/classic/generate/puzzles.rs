//! A seeded sequence of puzzles, each with one solution.

use std::sync::Arc;

use super::families::ORDERS_OF_LINES;
use super::make::{LENGTH, WorkSpent};
use super::removal::Orbits;
use super::search::changes_the_grid;
use super::{ClassicGrids, Recipe, Solutions};

/// The puzzles of a recipe, in a fixed order.
#[derive(Clone)]
pub struct ClassicPuzzles {
    /// Whether the user asked for the hardest puzzles by name, and not through an SE.
    pub(super) is_asked_as_hardest: bool,
    /// The recipe, with every default filled in.
    pub(super) recipe: Recipe,
    /// What all draws come from.
    pub(super) key: u64,
    pub(super) grids: ClassicGrids,
    pub(super) orbits: Orbits,
    pub(super) spent: Arc<WorkSpent>,
}

impl ClassicPuzzles {
    pub fn new(asked: &Recipe) -> Self {
        let recipe = asked.resolved();
        Self {
            is_asked_as_hardest: asked.hardest,
            key: recipe.key(),
            grids: ClassicGrids::new(&recipe.solution_grids()),
            orbits: Orbits::new(recipe.symmetry),
            spent: Arc::default(),
            recipe,
        }
    }

    /// How many puzzles there are. Where the search changes the solution, and for the hardest puzzles,
    /// that is less than [`LENGTH`].
    pub fn capacity(&self) -> u128 {
        if self.recipe.hardest {
            return self.grids.round_length() * ORDERS_OF_LINES as u128;
        }
        let is_limited = |goal| changes_the_grid(&goal, &self.orbits);
        match self.recipe.solutions == Solutions::One && self.goals(0..LENGTH).any(is_limited) {
            true => self.grids.round_length(),
            false => LENGTH,
        }
    }
}
