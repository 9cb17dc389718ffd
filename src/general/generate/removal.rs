//! From a solved grid to a puzzle: remove clues in a seeded order, while a rule allows.
//!
//! Whether a clue may be removed depends on what follows from all the other clues. Working that out afresh
//! for each clue would be slow, so the order is halved again and again. Each half is decided on marks that
//! already have the clues of the other half, and the singles that follow from those clues. A small
//! board needs no halving, since a bitboard works everything out afresh sooner.
//!
//! Few minimal puzzles of a variant are easy. So there a clue stays if the puzzle would be too hard without it, and the
//! attempt counts only if all clues turn out to be needed in the end.

use super::clues_left::CluesLeft;
use super::swaps::walk_to_minimal;
use crate::base::bits::{ones, set_of};
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::base::random::Rng;
use crate::board::{Board, BoardRef, Size};
use crate::classic::generate::Symmetry;
use crate::classic::grade::{Difficulty, Grade};
use crate::general::bitboard::{Bitboard, CellMasks};
use crate::general::geometry::{Geometry, SharedGeometry};
use crate::general::ladder::climb;
use crate::general::marks::SizedMarks;
use crate::general::solve::Completions;

/// Up to this side, a clue is removed if one solution remains. On a larger board, proving that can take
/// minutes.
pub const LARGEST_MINIMAL: usize = 12;

/// A search or a climb counts as this many clues that singles decide.
const HARD_LOOK: u64 = 20;

/// Past this many new clues, it is quicker to work the marks out afresh than to place each.
const MANY_CLUES: usize = 12;

/// The sets of cells that a symmetry makes stay or go together.
#[derive(Debug)]
pub struct SizedOrbits {
    pub sets: Vec<Vec<usize>>,
    /// How many cells a full orbit has. An orbit on an axis or in the centre has fewer.
    pub size: usize,
    /// How many orbits are smaller. Each of those is one cell.
    pub small: usize,
}

impl SizedOrbits {
    pub fn new(size: Size, symmetry: Symmetry) -> Self {
        let orbit = |cell: usize| {
            let next = |&at: &usize| Some(symmetry.image(size.side(), at)).filter(|&at| at != cell);
            Vec::from_iter(std::iter::successors(Some(cell), next))
        };
        let starts_with_least = |orbit: &Vec<usize>| orbit.iter().min() == orbit.first();
        let sets = Vec::from_iter((0..size.cells()).map(orbit).filter(starts_with_least));
        let (size, small) = symmetry.clue_steps(size.side());
        Self { sets, size, small }
    }
}

/// Attempts at a puzzle with one solution.
pub struct Removal<'a> {
    /// It has the rules of a jigsaw or a diagonal sudoku, if the puzzle is to be one.
    pub grid: Board,
    pub orbits: &'a SizedOrbits,
    /// The number of clues to stop at. If there is none, every orbit is tried.
    pub target: Option<usize>,
    pub hardest: Difficulty,
    pub cancel: &'a Cancel,
    /// What the attempts have cost so far.
    pub work: u64,
}

struct Attempt {
    puzzle: Board,
    clues: usize,
    /// The cells that are still to be decided, and how many of them are small orbits.
    untried: usize,
    small_untried: usize,
    is_too_hard: bool,
    geometry: SharedGeometry,
}

impl Attempt {
    fn remove(&mut self, orbit: &[usize]) {
        orbit.iter().for_each(|&cell| self.puzzle.cells_mut()[cell] = 0);
        self.clues -= orbit.len();
    }

    fn has_ended(&self, target: Option<usize>) -> bool {
        let is_reached_or_missed =
            |target| self.clues == target || self.clues - self.untried > target;
        self.is_too_hard || target.is_some_and(is_reached_or_missed)
    }
}

/// What follows by singles from the clues outside one orbit.
trait Rest {
    fn is_filled(&self, cell: usize) -> bool;

    /// Whether some solution differs from `grid` in this cell.
    fn can_differ(&self, grid: &Board, cell: usize, cancel: &Cancel) -> Result<bool>;

    fn into_marks(self, grid: &Board, geometry: &SharedGeometry) -> SizedMarks;
}

impl Rest for SizedMarks {
    fn is_filled(&self, cell: usize) -> bool {
        self.cells[cell] != 0
    }

    fn can_differ(&self, grid: &Board, cell: usize, cancel: &Cancel) -> Result<bool> {
        let mut others = self.clone();
        others.remove(cell, 1 << (grid.cells()[cell] - 1));
        Completions::of_marks(grid.size(), others).advance(cancel)
    }

    fn into_marks(self, _: &Board, _: &SharedGeometry) -> SizedMarks {
        self
    }
}

impl Rest for Bitboard<'_> {
    fn is_filled(&self, cell: usize) -> bool {
        !self.is_open(cell)
    }

    fn can_differ(&self, grid: &Board, cell: usize, _: &Cancel) -> Result<bool> {
        Ok(self.other_solution(grid.cells(), &[cell]).is_some())
    }

    fn into_marks(self, grid: &Board, geometry: &SharedGeometry) -> SizedMarks {
        let digit = |(cell, &digit): (usize, &u8)| if self.is_open(cell) { 0 } else { digit };
        SizedMarks::with_units(
            geometry.clone(),
            &Vec::from_iter(grid.cells().iter().enumerate().map(digit)),
        )
    }
}

impl<'a> Removal<'a> {
    /// Tries to remove each orbit once, in a drawn order. It gives `None` if this order misses the
    /// target, or makes the puzzle too hard.
    pub fn attempt(&mut self, rng: &mut Rng) -> Result<Option<Board>> {
        let (order, mut attempt) = self.start(rng, self.grid.rules().is_some());
        match attempt.geometry.clone().masks() {
            Some(masks) => self.decide_in_turn(&order, masks, &mut attempt, rng)?,
            None => {
                let marks = SizedMarks::new(Board::empty(self.grid.size()).view());
                self.decide_by_halves(&order, marks, &mut attempt)?;
            }
        }
        Ok(self.finish(attempt))
    }

    /// The given digits of a killer, whose cages will see to the solution.
    pub fn any_clues(&mut self, rng: &mut Rng) -> Option<Board> {
        let (order, mut attempt) = self.start(rng, true);
        for orbit in order {
            if self.leaves_target_in_reach(orbit, &mut attempt) {
                attempt.remove(orbit);
            }
        }
        self.finish(attempt)
    }

    /// With few blanks, a variant seldom needs its rule. So then the order starts with cells that the plain rules could
    /// fill in another way.
    fn start(&self, rng: &mut Rng, is_variant: bool) -> (Vec<&'a [usize]>, Attempt) {
        let cells = self.grid.size().cells();
        let mut order = Vec::from_iter(self.orbits.sets.iter().map(Vec::as_slice));
        rng.shuffle(&mut order);
        if is_variant && self.target.is_some_and(|target| 2 * target > cells) {
            let first = swappable_cells(self.grid.size(), self.grid.cells(), rng);
            order.sort_by_key(|orbit| set_of(orbit.iter().copied()) & first == 0);
        }
        let attempt = Attempt {
            puzzle: self.grid.clone(),
            clues: cells,
            untried: cells,
            small_untried: self.orbits.small,
            is_too_hard: false,
            geometry: Geometry::of(self.grid.view()),
        };
        (order, attempt)
    }

    fn finish(&self, attempt: Attempt) -> Option<Board> {
        let is_met =
            !attempt.is_too_hard && self.target.is_none_or(|target| attempt.clues == target);
        is_met.then_some(attempt.puzzle)
    }

    fn decide_in_turn(
        &mut self,
        orbits: &[&[usize]],
        masks: &CellMasks,
        attempt: &mut Attempt,
        rng: &mut Rng,
    ) -> Result<()> {
        let grid = self.grid.clone();
        let mut left = CluesLeft::new(masks, grid.cells());
        for orbit in orbits {
            if attempt.has_ended(self.target) {
                return Ok(());
            }
            self.decide_one(orbit, left.rest(orbit), attempt)?;
            if attempt.puzzle.cells()[orbit[0]] == 0 {
                left.remove(orbit);
            }
        }
        if self.target.is_some() || !self.keeps_clues_for_ease() {
            return Ok(());
        }
        self.work += HARD_LOOK * orbits.len() as u64;
        let is_needed = |orbit: &&[usize]| {
            !left.has(orbit[0]) || left.rest(orbit).other_solution(grid.cells(), orbit).is_some()
        };
        attempt.is_too_hard = match self.hardest {
            Difficulty::Easy => !walk_to_minimal(&mut left, orbits, rng),
            // The clues that stayed last are the likeliest to be spare.
            _ => !orbits.iter().rev().all(is_needed),
        };
        for (cell, digit) in attempt.puzzle.cells_mut().iter_mut().enumerate() {
            *digit = if left.has(cell) { grid.cells()[cell] } else { 0 };
        }
        Ok(())
    }

    fn keeps_clues_for_ease(&self) -> bool {
        let is_large = self.grid.size().side() > LARGEST_MINIMAL;
        is_large || self.grid.rules().is_some() && self.hardest != Difficulty::Extreme
    }

    /// `marks` have all the clues that are not in these orbits.
    fn decide_by_halves(
        &mut self,
        orbits: &[&[usize]],
        mut marks: SizedMarks,
        attempt: &mut Attempt,
    ) -> Result<()> {
        if attempt.has_ended(self.target) {
            return Ok(());
        }
        orbits.iter().copied().flatten().for_each(|&cell| marks.fill_singles_up_to(cell));
        if let [orbit] = orbits {
            return self.decide_one(orbit, marks, attempt);
        }
        let (first, second) = orbits.split_at(orbits.len() / 2);
        let mut with_second = marks.clone();
        give_clues(&mut with_second, second, &attempt.puzzle);
        self.decide_by_halves(first, with_second, attempt)?;
        give_clues(&mut marks, first, &attempt.puzzle);
        self.decide_by_halves(second, marks, attempt)
    }

    fn decide_one(
        &mut self,
        orbit: &[usize],
        rest: impl Rest,
        attempt: &mut Attempt,
    ) -> Result<()> {
        self.cancel.check()?;
        self.work += 1;
        if !self.leaves_target_in_reach(orbit, attempt) {
            return Ok(());
        }
        if self.keeps_clues_for_ease() {
            if self.ladder_fills(orbit, rest, attempt) {
                attempt.remove(orbit);
            }
        } else if !self.has_another_solution(orbit, &rest)? {
            // Removing more clues could not make it easier again.
            attempt.is_too_hard =
                self.hardest != Difficulty::Extreme && !self.ladder_fills(orbit, rest, attempt);
            attempt.remove(orbit);
        }
        Ok(())
    }

    /// Counts the orbit as tried, and returns whether the target could still be met without it.
    fn leaves_target_in_reach(&self, orbit: &[usize], attempt: &mut Attempt) -> bool {
        attempt.untried -= orbit.len();
        attempt.small_untried -= usize::from(orbit.len() < self.orbits.size);
        self.target.is_none_or(|target| {
            let rest = attempt.clues.checked_sub(target + orbit.len());
            rest.is_some_and(|rest| rest % self.orbits.size <= attempt.small_untried)
        })
    }

    /// If the ladder fills the orbit, it solves the whole puzzle, as it did before the orbit was removed.
    fn ladder_fills(&mut self, orbit: &[usize], rest: impl Rest, attempt: &Attempt) -> bool {
        let singles_fill = orbit.iter().all(|&cell| rest.is_filled(cell));
        if singles_fill || self.hardest == Difficulty::Easy {
            return singles_fill;
        }
        self.work += HARD_LOOK;
        let is_filled = |marks: &SizedMarks| orbit.iter().all(|&cell| marks.is_filled(cell));
        let mut marks = rest.into_marks(&self.grid, &attempt.geometry);
        climb(&mut marks, Grade::highest_of(self.hardest), is_filled);
        is_filled(&marks)
    }

    /// With the orbit's clues there was only one solution, so any other solution must differ in a cell of the
    /// orbit.
    fn has_another_solution(&mut self, orbit: &[usize], rest: &impl Rest) -> Result<bool> {
        for &cell in orbit.iter().filter(|&&cell| !rest.is_filled(cell)) {
            self.work += HARD_LOOK;
            if rest.can_differ(&self.grid, cell, self.cancel)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Places the clues that `puzzle` has in these orbits.
fn give_clues(marks: &mut SizedMarks, orbits: &[&[usize]], puzzle: &Board) {
    let clues = puzzle.cells();
    let cells = orbits.iter().copied().flatten().copied().filter(|&cell| clues[cell] != 0);
    if cells.clone().filter(|&cell| marks.cells[cell] == 0).count() > MANY_CLUES {
        cells.for_each(|cell| marks.cells[cell] = clues[cell]);
        *marks = SizedMarks::with_units(marks.geometry.clone(), &marks.cells);
    } else {
        for cell in cells {
            if marks.cells[cell] == 0 {
                marks.place(cell, usize::from(clues[cell]) - 1);
            }
        }
    }
}

/// Draws two digits, and a least set of cells in which the plain rules let them swap.
fn swappable_cells(size: Size, grid: &[u8], rng: &mut Rng) -> u128 {
    let (geometry, start) = (Geometry::of(BoardRef::plain(size, grid)), rng.below(grid.len()));
    let digits = [
        grid[start],
        ((usize::from(grid[start]) + rng.below(size.side() - 1)) % size.side()) as u8 + 1,
    ];
    let grown = |&cells: &u128| {
        let peers = ones(cells).flat_map(|cell| geometry.peers(cell));
        Some(cells | set_of(peers.filter(|&peer| digits.contains(&grid[peer]))))
            .filter(|&more| more != cells)
    };
    std::iter::successors(Some(1 << start), grown).last().unwrap_or(0)
}
