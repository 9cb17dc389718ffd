//! A seeded sequence of puzzles, each with one solution.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use strum::VariantArray;

use super::GeneralGrids;
use super::killer::Caging;
use super::listed::{self, Listed};
use super::patterned::{PatternedGrids, relabellings};
use super::removal::{LARGEST_MINIMAL, Removal, SizedOrbits};
use crate::base::error::{Error, Result};
use crate::base::pipeline::Cancel;
use crate::base::random::Rng;
use crate::board::{Board, BoardRef, Purpose, Size, Variant};
use crate::classic::generate::{BLANKS_OF_EASY, Recipe};
use crate::classic::grade::Difficulty;
use crate::general::bitboard::Bitboard;
use crate::general::geometry::Geometry;
use crate::general::ladder::grade;

/// The usual bound on the work for one puzzle, times the board's cells. It takes about a minute.
const WORK: f64 = 1e9;

/// Some grids have no puzzle that meets a filter, so after this many attempts the next is tried.
const ATTEMPTS_PER_GRID: u64 = 256;

/// The puzzles of a recipe, in a fixed order.
#[derive(Clone)]
pub struct GeneralPuzzles {
    /// The recipe, with every default filled in.
    recipe: Recipe,
    /// What all draws come from.
    key: u64,
    pub(super) grids: GeneralGrids,
    /// The solutions of jigsaws and diagonal sudoku, in place of `grids`.
    patterned: Option<PatternedGrids>,
    orbits: Arc<SizedOrbits>,
    listed: Arc<OnceLock<Listed>>,
}

impl GeneralPuzzles {
    pub fn new(asked: &Recipe) -> Self {
        let recipe = asked.resolved();
        let is_patterned = matches!(recipe.variant, Some(Variant::Jigsaw | Variant::Diagonal));
        Self {
            patterned: is_patterned.then(|| PatternedGrids::new(&recipe)),
            key: recipe.key(),
            grids: GeneralGrids::new(&recipe.solution_grids()),
            orbits: SizedOrbits::new(recipe.size, recipe.symmetry).into(),
            listed: Arc::default(),
            recipe,
        }
    }

    pub fn size(&self) -> Size {
        self.recipe.size
    }

    /// How many puzzles the sequence has. At 4 x 4, that is all there are with these options. At
    /// 6 x 6, a filter on clues or difficulty leaves a sixteenth of the grids' capacity.
    pub fn capacity(&self) -> u128 {
        let has_filter = self.recipe.clues.is_some()
            || !self.recipe.difficulty.is_empty()
            || self.recipe.balance;
        match (self.listed(), &self.patterned) {
            (Some(listed), _) => listed.capacity().into(),
            (_, Some(grids)) => grids.capacity(),
            _ if has_filter => self.grids.capacity_with_later_grids(),
            _ => self.grids.capacity(),
        }
    }

    /// Where solutions can repeat: how many dozens of grids there are to share among splits.
    pub fn dozens(&self) -> Option<u64> {
        (self.recipe.size.side() == listed::SIDE || self.patterned.is_some())
            .then(|| relabellings(&self.recipe))
    }

    /// Refuses a run if any of its positions could be refused.
    pub fn check_reach(&self, positions: Range<u128>) -> Result<()> {
        self.check_difficulty()?;
        let all = self.chosen_difficulties();
        let wanted = if self.recipe.balance { &all[all.len() - 1..] } else { &all };
        // This many consecutive positions include every number of clues.
        let mut positions = positions.take(2 * self.recipe.clue_counts().len());
        positions.try_for_each(|at| self.check_blanks(self.clues_at(at as u64), wanted))
    }

    /// Refuses so many clues that a puzzle can only be easy, unless that is `wanted`.
    fn check_blanks(&self, clues: Option<usize>, wanted: &[Difficulty]) -> Result<()> {
        let size = self.recipe.size;
        let is_full = |clues: &usize| clues + BLANKS_OF_EASY >= size.cells();
        match clues.filter(is_full).zip(wanted.first().filter(|&&it| it > Difficulty::Easy)) {
            Some((clues, easiest)) => Err(Error::GaveUp(format!(
                "a puzzle of {size} with {clues} clues and difficulty {easiest} is out of reach; \
                try fewer clues, or more difficulties"
            ))),
            None => Ok(()),
        }
    }

    /// Refuses a difficulty that no puzzle of this size is made with.
    fn check_difficulty(&self) -> Result<()> {
        let size = self.recipe.size;
        let hardest = self.hardest_at_this_size();
        let needed = if self.recipe.balance {
            self.recipe.difficulty.last()
        } else {
            self.recipe.difficulty.first()
        };
        let Some(needed) = needed.filter(|&&needed| needed > hardest) else { return Ok(()) };
        Err(Error::Impossible(match hardest {
            Difficulty::Easy => format!("every puzzle of {size} is easy, and none is {needed}"),
            _ => format!(
                "{needed} puzzles are made only up to size {LARGEST_MINIMAL}; at {size}, try {hardest}"
            ),
        }))
    }

    pub fn make(&self, position: u64, cancel: &Cancel) -> Result<(Board, Board)> {
        self.check_difficulty()?;
        let (key, size) = (self.key, self.recipe.size);
        if let Some(listed) = self.listed() {
            return Ok(listed.get(key, position));
        }
        let target = self.clues_at(position);
        let wanted = self.difficulties_at(position);
        self.check_blanks(target, &wanted)?;
        let hardest = wanted.last().copied().unwrap_or(Difficulty::Easy);
        let grid = self.grid_at(position, 0)?;
        let mut removal = Removal { grid, orbits: &self.orbits, target, hardest, cancel, work: 0 };
        // An attempt is never harder than wanted. So it needs grading only if some easier difficulty is not
        // wanted.
        let takes_all = Difficulty::VARIANTS.starts_with(&wanted);
        let is_wanted =
            |puzzle: &Board| takes_all || wanted.contains(&grade(puzzle.view()).difficulty());
        // Splits that take different dozens have the same positions.
        let draws = Purpose::Removal.key(key).child(position);
        let mut rng =
            self.recipe.dozens.as_ref().map_or(draws, |dozens| draws.child(dozens.start)).rng();
        // Regions differ much in the puzzles that they allow, and new ones are quickly drawn.
        let is_jigsaw = self.recipe.variant == Some(Variant::Jigsaw);
        let per_grid =
            if is_jigsaw && !self.recipe.share_solutions { 1 } else { ATTEMPTS_PER_GRID };
        let mut attempts = 0;
        while (removal.work as f64) < self.recipe.effort * WORK / size.cells() as f64 {
            let puzzle = match self.recipe.variant {
                Some(Variant::Killer) => attempt_killer(&mut removal, &wanted, &mut rng)?,
                _ => removal.attempt(&mut rng)?,
            };
            if let Some(puzzle) = puzzle.filter(is_wanted) {
                match puzzle.rules() {
                    None => return Ok((puzzle, removal.grid)),
                    Some(_) if needs_its_rule(&puzzle, &removal.grid) => {
                        return Ok((puzzle, removal.grid.with_rules(None)?));
                    }
                    Some(_) => {}
                }
            }
            // An attempt that ends at once must count too.
            removal.work += 1;
            attempts += 1;
            if attempts % per_grid == 0 {
                removal.grid = self.grid_at(position, attempts / per_grid)?;
            }
        }
        Err(self.give_up(position, target, &wanted))
    }

    /// Grid number `number` of a position, where number 0 is its usual grid.
    fn grid_at(&self, position: u64, number: u64) -> Result<Board> {
        match &self.patterned {
            Some(grids) => grids.board(position, number),
            None if number == 0 => Ok(self.grids.board_at(position)),
            None => Ok(self.grids.later_board(position, number)),
        }
    }

    fn hardest_at_this_size(&self) -> Difficulty {
        match self.recipe.size.side() {
            listed::SIDE => Difficulty::Easy,
            ..=LARGEST_MINIMAL => Difficulty::Extreme,
            _ => Difficulty::Expert,
        }
    }

    fn clues_at(&self, position: u64) -> Option<usize> {
        Purpose::ClueCounts.key(self.key).deal(&mut self.recipe.clue_counts(), position)
    }

    /// The difficulties that any puzzle may have, ascending.
    fn chosen_difficulties(&self) -> Vec<Difficulty> {
        let chosen = if self.recipe.difficulty.is_empty() {
            Difficulty::VARIANTS
        } else {
            &self.recipe.difficulty
        };
        let mut wanted = chosen.to_vec();
        wanted.retain(|&difficulty| difficulty <= self.hardest_at_this_size());
        wanted
    }

    /// The difficulties that the puzzle at a position may have, ascending.
    fn difficulties_at(&self, position: u64) -> Vec<Difficulty> {
        let mut wanted = self.chosen_difficulties();
        match self.recipe.balance {
            true => Vec::from_iter(Purpose::Difficulties.key(self.key).deal(&mut wanted, position)),
            false => wanted,
        }
    }

    fn listed(&self) -> Option<&Listed> {
        let list = || Listed::new(&self.recipe, &self.orbits);
        (self.recipe.size.side() == listed::SIDE).then(|| self.listed.get_or_init(list))
    }

    fn give_up(&self, position: u64, clues: Option<usize>, difficulties: &[Difficulty]) -> Error {
        let Recipe { seed, size, .. } = self.recipe;
        let names = Vec::from_iter(difficulties.iter().map(Difficulty::to_string)).join(" or ");
        let has_difficulty = self.recipe.balance || !self.recipe.difficulty.is_empty();
        let filters = [
            clues.map(|count| format!("{count} clues")),
            has_difficulty.then(|| format!("difficulty {names}")),
        ];
        let filters = Vec::from_iter(filters.into_iter().flatten()).join(" and ");
        Error::GaveUp(format!(
            "found no puzzle of {size} with {filters} at position {position}, with seed {seed} and \
            an effort of {}; try more effort, or looser filters",
            self.recipe.effort
        ))
    }
}

fn attempt_killer(
    removal: &mut Removal<'_>,
    wanted: &[Difficulty],
    rng: &mut Rng,
) -> Result<Option<Board>> {
    let Some(clues) = removal.any_clues(rng) else { return Ok(None) };
    let mut caging = Caging::new(removal.grid.cells(), &clues, removal.cancel);
    let puzzle = caging.attempt(wanted, rng);
    removal.work += caging.work;
    puzzle
}

/// Whether the puzzle's clues, as plain sudoku, would not have just this solution.
fn needs_its_rule(puzzle: &Board, solution: &Board) -> bool {
    let (plain, cells) = (
        BoardRef::plain(solution.size(), solution.cells()),
        Vec::from_iter(0..puzzle.cells().len()),
    );
    let has_another =
        |masks| Bitboard::new(masks, puzzle.cells()).other_solution(plain.cells, &cells).is_some();
    !plain.is_solved() || Geometry::of(plain).masks().is_some_and(has_another)
}
