//! From a solved grid to the cages of a killer. The draws are frozen, and only facts about the puzzle steer them.
//!
//! Cages are grown small, and grown again around the open cells until the puzzle is easy. For a harder puzzle,
//! neighbouring cages then merge while one solution remains, much as clues are removed elsewhere.

use super::shapes::{Plane, any_of, cells_by_digit};
use crate::base::bits::{ones, set_of};
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::base::random::Rng;
use crate::board::{Board, Cage, LARGEST_VARIANT, Rules};
use crate::classic::grade::{Difficulty, Grade};
use crate::general::cages::{CageMarks, CageSum};
use crate::general::ladder::climb;
use crate::general::marks::SizedMarks;
use crate::general::solve::Completions;

/// An attempt ends if growing cages this many times does not make the puzzle easy.
const MOST_GROWTHS: usize = 200;

/// Cages merge until they have this many cells on average, and the puzzle is hard enough.
const USUAL_CELLS: usize = 3;

/// What trying one set of cages counts for in the work of a puzzle, where a clue that singles decide counts 1.
const WORK_OF_A_TRY: u64 = 40;

/// One attempt. A cage is a set of cells.
pub struct Caging<'a> {
    grid: &'a [u8],
    /// The given digits, and their marks.
    clues: &'a Board,
    start: SizedMarks,
    plane: Plane,
    with_digit: [u128; LARGEST_VARIANT],
    cancel: &'a Cancel,
    pub work: u64,
}

impl<'a> Caging<'a> {
    pub fn new(grid: &'a [u8], clues: &'a Board, cancel: &'a Cancel) -> Self {
        let (start, plane) = (SizedMarks::new(clues.view()), Plane::new(clues.size()));
        Self { grid, clues, start, plane, with_digit: cells_by_digit(grid), cancel, work: 0 }
    }

    /// A killer with one solution, and no harder than the last of `wanted`.
    pub fn attempt(&mut self, wanted: &[Difficulty], rng: &mut Rng) -> Result<Option<Board>> {
        let Some(mut cages) = self.easy_cages(rng)? else { return Ok(None) };
        if let [.., hardest] = *wanted
            && hardest > Difficulty::Easy
        {
            self.merge(&mut cages, wanted, hardest, rng)?;
        }
        let side = self.clues.size().side();
        let cage = |&cells: &u128| Cage {
            sum: self.sum_of(cells).into(),
            cells: ones(cells).map(|cell| [cell / side, cell % side]).collect(),
        };
        let rules = Rules::killer(self.clues.size(), &Vec::from_iter(cages.iter().map(cage)))?;
        self.clues.with_rules(Some(rules)).map(Some)
    }

    fn easy_cages(&mut self, rng: &mut Rng) -> Result<Option<Vec<u128>>> {
        let (mut best, mut open) = (vec![], self.plane.all);
        for _ in 0..MOST_GROWTHS {
            let near = self.plane.around(1 << any_of(open, rng).unwrap_or(0));
            let kept = best.iter().copied().filter(|cage| cage & near == 0).collect();
            let Some(cages) = self.grown(kept, rng) else { continue };
            let mut marks = self.marks_of(&cages)?;
            marks.fill_singles_and_cages();
            if marks.open == 0 {
                return Ok(Some(cages));
            } else if marks.open <= open.count_ones() as usize {
                (best, open) =
                    (cages, set_of(ones(self.plane.all).filter(|&cell| marks.cells[cell] == 0)));
            }
        }
        Ok(None)
    }

    /// Pairs off the cells that are in no cage. A cell that is left alone joins the smallest cage beside it that lacks
    /// its digit, if there is one.
    fn grown(&self, mut cages: Vec<u128>, rng: &mut Rng) -> Option<Vec<u128>> {
        let mut free = cages.iter().fold(self.plane.all, |free, cage| free & !cage);
        while free != 0 {
            let cell = any_of(free, rng)?;
            let (own, near) = (1 << cell, self.plane.around(1 << cell));
            free ^= own;
            if let Some(partner) = any_of(near & free, rng) {
                free ^= 1 << partner;
                cages.push(own | 1 << partner);
            } else {
                let fitting = cages
                    .iter_mut()
                    .filter(|cage| **cage & near != 0 && self.can_join(**cage, own));
                *fitting.min_by_key(|cage| cage.count_ones())? |= own;
            }
        }
        Some(cages)
    }

    /// Tries each two neighbouring cages once, in a drawn order.
    fn merge(
        &mut self,
        cages: &mut Vec<u128>,
        wanted: &[Difficulty],
        hardest: Difficulty,
        rng: &mut Rng,
    ) -> Result<()> {
        let pairs = (0..cages.len()).flat_map(|at| (0..at).map(move |other| (at, other)));
        let pairs = pairs.map(|(at, other)| [cages[at], cages[other]]);
        let mut pairs =
            Vec::from_iter(pairs.filter(|&[one, other]| self.plane.around(one) & other != 0));
        rng.shuffle(&mut pairs);
        for [one, other] in pairs {
            // Either may have become part of a larger cage.
            let (joined, mut merged): (Vec<u128>, Vec<u128>) =
                cages.iter().partition(|&cage| cage & (one | other) != 0);
            let [one, other] = joined[..] else { continue };
            if !self.can_join(one, other) {
                continue;
            }
            merged.push(one | other);
            let mut marks = self.marks_of(&merged)?;
            let grade = climb(&mut marks, Grade::highest_of(hardest), |marks| marks.open == 0);
            if grade.difficulty() <= hardest && (marks.open == 0 || self.has_one_solution(marks)?) {
                *cages = merged;
                if cages.len() * USUAL_CELLS <= self.grid.len()
                    && wanted.contains(&grade.difficulty())
                {
                    break;
                }
            }
        }
        Ok(())
    }

    fn has_one_solution(&mut self, marks: SizedMarks) -> Result<bool> {
        self.work += 10 * WORK_OF_A_TRY;
        let mut search = Completions::of_marks(self.clues.size(), marks);
        Ok(search.advance(self.cancel)? && !search.advance(self.cancel)?)
    }

    /// Whether two sets of cells have no digit in common, and make a cage that is not too large.
    fn can_join(&self, one: u128, other: u128) -> bool {
        let largest = self.clues.size().side() / 2 + 1;
        (one | other).count_ones() as usize <= largest
            && ones(other).all(|cell| one & self.with_digit[usize::from(self.grid[cell]) - 1] == 0)
    }

    fn sum_of(&self, cells: u128) -> u8 {
        ones(cells).map(|cell| self.grid[cell]).sum()
    }

    fn marks_of(&mut self, cages: &[u128]) -> Result<SizedMarks> {
        self.cancel.check()?;
        self.work += WORK_OF_A_TRY;
        let sums = Vec::from_iter(cages.iter().map(|&cells| CageSum {
            cells,
            sum: self.sum_of(cells),
            unit: None,
        }));
        let mut marks = self.start.clone();
        marks.cages = Some(CageMarks::new(&sums, &marks.geometry));
        Ok(marks)
    }
}
