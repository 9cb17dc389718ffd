//! The puzzles of 4 x 4, which are so few that all are listed, and then dealt without repeats.
//!
//! A puzzle is a *pattern*, a set of its cells, and a relabelling. The patterns are the 12 grids
//! whose top row is 1234.
//!
//! To keep splits apart, the grids are dealt into *dozens*. A dozen has each pattern under one
//! relabelling, so all dozens have equally many puzzles, of the same kinds.

use std::ops::Range;

use super::patterned::relabellings;
use super::removal::SizedOrbits;
use crate::base::bits::{ones, set_of};
use crate::board::{Board, Purpose};
use crate::classic::generate::Recipe;
use crate::general::solve::all_solutions;
use crate::general::transform::Transform;

pub const SIDE: usize = 4;
const CELLS: usize = SIDE * SIDE;

/// A pattern's number, and the set of cells that are given.
type ListedPuzzle = (u8, u16);

#[derive(Debug)]
pub struct Listed {
    patterns: Vec<Board>,
    /// A list for each wanted number of clues, or a single list of all minimal puzzles. The shortest list is
    /// first.
    lists: Vec<Vec<ListedPuzzle>>,
    first_digit: Option<u8>,
    relabellings: u64,
    /// The dozens that the solutions come from.
    dozens: Range<u64>,
    /// For each pattern, its relabelling in each dozen. It is empty unless the grids are dealt.
    deals: Vec<Vec<u64>>,
}

impl Listed {
    /// Without a number of clues, it lists the puzzles from which no orbit can be removed.
    pub fn new(recipe: &Recipe, orbits: &SizedOrbits) -> Self {
        let (size, clue_counts) = (recipe.size, recipe.clue_counts());
        let grids = all_solutions(Board::empty(size).view());
        let patterns = grids.iter().filter(|grid| grid.cells().starts_with(&[1, 2, 3, 4]));
        let patterns = Vec::from_iter(patterns.cloned());

        let orbits =
            Vec::from_iter(orbits.sets.iter().map(|cells| set_of(cells.iter().copied()) as usize));
        // Each union of orbits, in a fixed order.
        let unions = orbits.iter().fold(vec![0], |unions: Vec<usize>, orbit| {
            unions.iter().copied().chain(unions.iter().map(|union| union | orbit)).collect()
        });
        let mut lists = vec![vec![]; clue_counts.len().max(1)];
        for (number, pattern) in (0..).zip(&patterns) {
            let is_ambiguous = ambiguous_sets(pattern, &grids);
            for &clues in unions.iter().filter(|&&clues| !is_ambiguous[clues]) {
                let is_needed = |orbit: &usize| clues & orbit == 0 || is_ambiguous[clues & !orbit];
                let list = match &clue_counts[..] {
                    [] => orbits.iter().all(is_needed).then_some(0),
                    counts => counts.binary_search(&(clues.count_ones() as usize)).ok(),
                };
                list.into_iter().for_each(|list| lists[list].push((number, clues as u16)));
            }
        }
        lists.sort_by_key(Vec::len);

        let relabellings = relabellings(recipe);
        let Range { start, end } = recipe.dozens.clone().unwrap_or(0..relabellings);
        // The deal goes by the seed alone, so a split has the same grids under every filter.
        let deal = |pattern| {
            let mut order = Vec::from_iter(0..relabellings);
            Purpose::Dozens.key(recipe.seed).child(pattern).rng().shuffle(&mut order);
            order
        };
        let deals =
            (0..patterns.len() as u64).filter(|_| recipe.dozens.is_some()).map(deal).collect();
        let dozens = start..end.min(relabellings);
        Self { patterns, lists, first_digit: recipe.corner(), relabellings, dozens, deals }
    }

    pub fn capacity(&self) -> u64 {
        self.lists.iter().map(|list| list.len() as u64).sum::<u64>() * self.dozen_count()
    }

    /// The puzzle at a position below the capacity, and its solution.
    pub fn get(&self, key: u64, position: u64) -> (Board, Board) {
        let (list, round) = self.locate(key, position);
        let (at, dozen) = self.shuffled(key, list, round);
        let (pattern, clues) = self.lists[list][at as usize];
        let deal = self.deals.get(usize::from(pattern));
        let mut solution = self.patterns[usize::from(pattern)].clone();

        // With both bands and both stacks fixed, a transform only relabels.
        let mut rest = deal.map_or(dozen, |deal| deal[dozen as usize]) as usize;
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

    fn dozen_count(&self) -> u64 {
        self.dozens.end.saturating_sub(self.dozens.start)
    }

    /// The place in a list and the dozen that a round takes. No other round takes that pair.
    fn shuffled(&self, key: u64, list: usize, round: u64) -> (u64, u64) {
        let key = Purpose::Listed.key(key).child(list as u64);
        let shape = (self.lists[list].len() as u64, self.relabellings);
        let count = self.dozen_count();
        let mut number = round / count * shape.1 + self.dozens.start + round % count;
        // Following a permutation until it comes back into a subset permutes that subset.
        loop {
            number = key.permute(number, shape);
            if self.dozens.contains(&(number % shape.1)) {
                return (number / shape.1, number % shape.1);
            }
        }
    }

    /// The list of a position, and how many puzzles that list has given before. In each round,
    /// every list that has not run out gives one.
    fn locate(&self, key: u64, mut position: u64) -> (usize, u64) {
        let mut rounds = 0;
        for (shortest, list) in self.lists.iter().enumerate() {
            let mut left = Vec::from_iter(shortest..self.lists.len());
            let width = left.len() as u64;
            let end = list.len() as u64 * self.dozen_count();
            if position < (end - rounds) * width {
                let list = Purpose::ClueCounts.key(key).deal(&mut left, position);
                return (list.unwrap_or(shortest), rounds + position / width);
            }
            position -= (end - rounds) * width;
            rounds = end;
        }
        unreachable!("the position is below the capacity")
    }
}

/// For each set of cells, whether another grid has the pattern's digits in all of them.
fn ambiguous_sets(pattern: &Board, grids: &[Board]) -> Vec<bool> {
    let mut is_ambiguous = vec![false; 1 << CELLS];
    for other in grids.iter().filter(|&other| other != pattern) {
        let alike = (0..CELLS).filter(|&cell| other.cells()[cell] == pattern.cells()[cell]);
        is_ambiguous[set_of(alike) as usize] = true;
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
