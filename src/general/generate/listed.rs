//! The puzzles of 4 x 4, which are so few that all are listed, and then dealt without repeats.
//!
//! A puzzle is a *pattern*, a set of its cells, and a relabelling. The patterns are the 12 grids
//! whose top row is 1234.

use super::removal::SizedOrbits;
use crate::base::bits::ones;
use crate::base::pipeline::Cancel;
use crate::board::{Board, Purpose, Size};
use crate::general::solve::Completions;
use crate::general::transform::Transform;

pub const SIDE: usize = 4;
const CELLS: usize = SIDE * SIDE;

/// A pattern's number, and the set of cells that are given.
type ListedPuzzle = (u8, u16);

#[derive(Debug)]
pub struct Listed {
    patterns: Vec<Board>,
    /// One for each wanted number of clues, or one of all minimal puzzles. The shortest is first.
    lists: Vec<Vec<ListedPuzzle>>,
    first_digit: Option<u8>,
}

impl Listed {
    /// Without `clue_counts`, it lists the puzzles from which no orbit can be removed.
    pub fn new(
        size: Size,
        orbits: &SizedOrbits,
        clue_counts: &[usize],
        first_digit: Option<u8>,
    ) -> Self {
        let mut completions = Completions::new(size, &[0; CELLS]);
        let mut grids =
            Vec::from_iter(std::iter::from_fn(|| completions.next(&Cancel::default()).ok()?));
        grids.sort_by(|a, b| a.cells().cmp(b.cells()));
        let patterns = grids.iter().filter(|grid| grid.cells().starts_with(&[1, 2, 3, 4]));
        let patterns = Vec::from_iter(patterns.cloned());

        let orbits = Vec::from_iter(orbits.sets.iter().map(|cells| set_of(cells.iter().copied())));
        // Each union of orbits, in a fixed order.
        let unions = orbits.iter().fold(vec![0], |unions: Vec<usize>, orbit| {
            unions.iter().copied().chain(unions.iter().map(|union| union | orbit)).collect()
        });
        let mut lists = vec![vec![]; clue_counts.len().max(1)];
        for (number, pattern) in (0..).zip(&patterns) {
            let is_ambiguous = ambiguous_sets(pattern, &grids);
            for &clues in unions.iter().filter(|&&clues| !is_ambiguous[clues]) {
                let is_needed = |orbit: &usize| clues & orbit == 0 || is_ambiguous[clues & !orbit];
                let list = match clue_counts {
                    [] => orbits.iter().all(is_needed).then_some(0),
                    counts => counts.binary_search(&(clues.count_ones() as usize)).ok(),
                };
                list.into_iter().for_each(|list| lists[list].push((number, clues as u16)));
            }
        }
        lists.sort_by_key(Vec::len);
        Self { patterns, lists, first_digit }
    }

    pub fn capacity(&self) -> u64 {
        self.lists.iter().map(|list| list.len() as u64).sum::<u64>() * self.relabellings()
    }

    /// The puzzle at a position below the capacity, and its solution.
    pub fn get(&self, seed: u64, position: u64) -> (Board, Board) {
        let (list, round) = self.locate(seed, position);
        let shape = (self.lists[list].len() as u64, self.relabellings());
        let number = Purpose::Listed.key(seed).child(list as u64).permute(round, shape);
        let (pattern, clues) = self.lists[list][(number / shape.1) as usize];
        let mut solution = self.patterns[usize::from(pattern)].clone();

        // With both bands and both stacks fixed, a transform only relabels.
        let mut rest = (number % shape.1) as usize;
        let Transform { digits, .. } =
            Transform::chosen(solution.size(), 2, self.first_digit, |ways| {
                let choice = rest % ways;
                rest /= ways;
                choice
            });
        solution.cells_mut().iter_mut().for_each(|cell| *cell = digits[usize::from(*cell)]);
        let mut puzzle = solution.clone();
        ones(!clues).for_each(|cell| puzzle.cells_mut()[cell] = 0);
        (puzzle, solution)
    }

    fn relabellings(&self) -> u64 {
        if self.first_digit.is_some() { 3 * 2 } else { 4 * 3 * 2 }
    }

    /// The list of a position, and how many puzzles that list has given before. In each round,
    /// every list that has not run out gives one.
    fn locate(&self, seed: u64, mut position: u64) -> (usize, u64) {
        let mut rounds = 0;
        for (shortest, list) in self.lists.iter().enumerate() {
            let mut left = Vec::from_iter(shortest..self.lists.len());
            let width = left.len() as u64;
            let end = list.len() as u64 * self.relabellings();
            if position < (end - rounds) * width {
                let list = Purpose::ClueCounts.key(seed).deal(&mut left, position);
                return (list.unwrap_or(shortest), rounds + position / width);
            }
            position -= (end - rounds) * width;
            rounds = end;
        }
        unreachable!("the position is below the capacity")
    }
}

fn set_of(cells: impl Iterator<Item = usize>) -> usize {
    cells.fold(0, |set, cell| set | 1 << cell)
}

/// For each set of cells, whether another grid has the pattern's digits in all of them.
fn ambiguous_sets(pattern: &Board, grids: &[Board]) -> Vec<bool> {
    let mut is_ambiguous = vec![false; 1 << CELLS];
    for other in grids.iter().filter(|&other| other != pattern) {
        let alike = (0..CELLS).filter(|&cell| other.cells()[cell] == pattern.cells()[cell]);
        is_ambiguous[set_of(alike)] = true;
    }
    // A set stays ambiguous if it loses a cell.
    for half in (0..CELLS).map(|cell| 1 << cell) {
        for sets in is_ambiguous.chunks_mut(2 * half) {
            let (without, with) = sets.split_at_mut(half);
            without.iter_mut().zip(with).for_each(|(without, with)| *without |= *with);
        }
    }
    is_ambiguous
}
