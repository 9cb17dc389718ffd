//! From a solved grid to a puzzle: remove clues in a seeded order, while a rule allows.
//!
//! Whether a clue may go depends on what follows from all the others. Working that out afresh for
//! each would be slow, so the order is halved again and again. Each half is decided on marks that
//! already have the clues of the other half, and the singles that follow from those.

use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::base::random::Rng;
use crate::board::{Board, Size};
use crate::classic::generate::Symmetry;
use crate::classic::grade::{Difficulty, Grade};
use crate::general::ladder::climb;
use crate::general::marks::SizedMarks;
use crate::general::solve::Completions;

/// Up to this side, a clue goes if one solution remains. Above it, proving that can take minutes.
pub const LARGEST_MINIMAL: usize = 12;

/// A search or a climb counts as this many clues that singles decide.
const HARD_LOOK: u64 = 20;

/// Past this many new clues, it is quicker to work the marks out afresh than to place each.
const MANY_CLUES: usize = 12;

/// The sets of cells that a symmetry makes stay or go together.
#[derive(Debug)]
pub struct SizedOrbits {
    pub sets: Vec<Vec<usize>>,
    /// The size of all orbits but the small ones.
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
    /// Without one, every orbit is tried.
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
        self.decide(&order, SizedMarks::new(size, Board::empty(size).cells()), &mut attempt)?;
        let is_met =
            !attempt.is_too_hard && self.target.is_none_or(|target| attempt.clues == target);
        Ok(is_met.then_some(attempt.puzzle))
    }

    /// `marks` have all the clues that are not in these orbits.
    fn decide(
        &mut self,
        orbits: &[&[usize]],
        mut marks: SizedMarks,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let has_ended =
            |target| attempt.clues == target || attempt.clues - attempt.untried > target;
        if attempt.is_too_hard || self.target.is_some_and(has_ended) {
            return Ok(());
        }
        orbits.iter().copied().flatten().for_each(|&cell| marks.fill_singles_up_to(cell));
        if let [orbit] = orbits {
            return self.decide_one(orbit, marks, attempt);
        }
        let (first, second) = orbits.split_at(orbits.len() / 2);
        let mut with_second = marks.clone();
        give_clues(&mut with_second, second, &attempt.puzzle);
        self.decide(first, with_second, attempt)?;
        give_clues(&mut marks, first, &attempt.puzzle);
        self.decide(second, marks, attempt)
    }

    fn decide_one(
        &mut self,
        orbit: &[usize],
        mut marks: SizedMarks,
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
            if self.has_another_solution(orbit, &marks)? {
                return Ok(());
            }
            // Removing more clues could not make it easier again.
            attempt.is_too_hard =
                self.hardest != Difficulty::Extreme && !self.ladder_fills(orbit, &mut marks);
        } else if !self.ladder_fills(orbit, &mut marks) {
            return Ok(());
        }
        orbit.iter().for_each(|&cell| attempt.puzzle.cells_mut()[cell] = 0);
        attempt.clues -= orbit.len();
        Ok(())
    }

    /// If it does, it solves the rest too, as it did before the orbit was removed.
    fn ladder_fills(&mut self, orbit: &[usize], marks: &mut SizedMarks) -> bool {
        let is_filled = |marks: &SizedMarks| orbit.iter().all(|&cell| marks.cells[cell] != 0);
        if !is_filled(marks) && self.hardest != Difficulty::Easy {
            self.work += HARD_LOOK;
            climb(marks, Grade::highest_of(self.hardest), is_filled);
        }
        is_filled(marks)
    }

    /// There was only one solution with the orbit, so another must differ in it.
    fn has_another_solution(&mut self, orbit: &[usize], marks: &SizedMarks) -> Result<bool> {
        for &cell in orbit.iter().filter(|&&cell| marks.cells[cell] == 0) {
            self.work += HARD_LOOK;
            let mut others = marks.clone();
            others.remove(cell, 1 << (self.grid.cells()[cell] - 1));
            if Completions::of_marks(self.grid.size(), others).advance(self.cancel)? {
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
