//! From a solved grid to a puzzle: remove clues in a seeded order, while a rule allows.
//!
//! Whether a clue may be removed depends on what follows from all the other clues. Working that out afresh
//! for each clue would be slow, so the order is halved again and again. Each half is decided on marks that
//! already have the clues of the other half, and the singles that follow from those clues. A small
//! board needs no halving, since a bitboard works everything out afresh sooner.

use fearless_simd::Level;

use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::base::random::Rng;
use crate::board::{Board, Size};
use crate::classic::generate::Symmetry;
use crate::classic::grade::{Difficulty, Grade};
use crate::general::bitboard::Bitboard;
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
}

impl Attempt {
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

    fn into_marks(self) -> SizedMarks;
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

    fn into_marks(self) -> SizedMarks {
        self
    }
}

impl Rest for Bitboard {
    fn is_filled(&self, cell: usize) -> bool {
        self.open() >> cell & 1 == 0
    }

    fn can_differ(&self, grid: &Board, cell: usize, _: &Cancel) -> Result<bool> {
        Ok(self.without(cell, usize::from(grid.cells()[cell]) - 1).has_solution())
    }

    fn into_marks(self) -> SizedMarks {
        self.to_marks()
    }
}

impl Removal<'_> {
    /// Tries to remove each orbit once, in a drawn order. It gives `None` if this order misses the
    /// target, or makes the puzzle too hard.
    pub fn attempt(&mut self, rng: &mut Rng) -> Result<Option<Board>> {
        let size = self.grid.size();
        let mut order = Vec::from_iter(self.orbits.sets.iter().map(Vec::as_slice));
        rng.shuffle(&mut order);
        let mut attempt = Attempt {
            puzzle: self.grid.clone(),
            clues: size.cells(),
            untried: size.cells(),
            small_untried: self.orbits.small,
            is_too_hard: false,
        };
        match Bitboard::of_grid(Level::new(), &self.grid) {
            Some(grid) => self.decide_in_turn(&order, grid, &mut attempt)?,
            None => {
                let marks = SizedMarks::new(size, Board::empty(size).cells());
                self.decide_by_halves(&order, marks, &mut attempt)?;
            }
        }
        let is_met =
            !attempt.is_too_hard && self.target.is_none_or(|target| attempt.clues == target);
        Ok(is_met.then_some(attempt.puzzle))
    }

    fn decide_in_turn(
        &mut self,
        orbits: &[&[usize]],
        grid: Bitboard,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let mut blanks = 0;
        for orbit in orbits {
            if attempt.has_ended(self.target) {
                break;
            }
            let cells = orbit.iter().fold(0, |set, cell| set | 1 << cell);
            let mut rest = grid.with_blanks(blanks | cells);
            rest.fill_singles_up_to(cells);
            self.decide_one(orbit, rest, attempt)?;
            if attempt.puzzle.cells()[orbit[0]] == 0 {
                blanks |= cells;
            }
        }
        Ok(())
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
        attempt.untried -= orbit.len();
        attempt.small_untried -= usize::from(orbit.len() < self.orbits.size);
        let leaves_target_in_reach = self.target.is_none_or(|target| {
            let rest = attempt.clues.checked_sub(target + orbit.len());
            rest.is_some_and(|rest| rest % self.orbits.size <= attempt.small_untried)
        });
        if !leaves_target_in_reach {
            return Ok(());
        }
        if self.grid.size().side() <= LARGEST_MINIMAL {
            if self.has_another_solution(orbit, &rest)? {
                return Ok(());
            }
            // Removing more clues could not make it easier again.
            attempt.is_too_hard =
                self.hardest != Difficulty::Extreme && !self.ladder_fills(orbit, rest);
        } else if !self.ladder_fills(orbit, rest) {
            return Ok(());
        }
        orbit.iter().for_each(|&cell| attempt.puzzle.cells_mut()[cell] = 0);
        attempt.clues -= orbit.len();
        Ok(())
    }

    /// If the ladder fills the orbit, it solves the whole puzzle, as it did before the orbit was removed.
    fn ladder_fills(&mut self, orbit: &[usize], rest: impl Rest) -> bool {
        let singles_fill = orbit.iter().all(|&cell| rest.is_filled(cell));
        if singles_fill || self.hardest == Difficulty::Easy {
            return singles_fill;
        }
        self.work += HARD_LOOK;
        let is_filled = |marks: &SizedMarks| orbit.iter().all(|&cell| marks.is_filled(cell));
        let mut marks = rest.into_marks();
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
        *marks = SizedMarks::new(puzzle.size(), &marks.cells);
    } else {
        for cell in cells {
            if marks.cells[cell] == 0 {
                marks.place(cell, usize::from(clues[cell]) - 1);
            }
        }
    }
}
