//! The solutions of jigsaws and diagonal sudoku, which no plain sequence has. The draws are frozen.
//!
//! A solution is a *pattern*, whose top row counts up from 1, under a relabelling. Each pattern has its own keyed order
//! of the relabellings, and a solution's place in that order is its *dozen*. So a solution is in one
//! dozen only, whatever regions it was drawn for. Positions take the dozens in turn, and splits take
//! different dozens.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::shapes::{Plane, any_of};
use crate::base::bits::set_of;
use crate::base::error::Result;
use crate::base::random::{Key, Rng};
use crate::board::{Board, Purpose, Rules, Size, Variant};
use crate::classic::generate::Recipe;
use crate::general::bitboard::{Bitboard, Settled};
use crate::general::geometry::Geometry;
use crate::general::solve::all_solutions;

/// How many positions a dozen has, unless the patterns are listed.
const ROUNDS: u64 = 10u64.pow(12);

/// A diagonal sudoku of this side has so few patterns that they are listed.
const LISTED_SIDE: usize = 6;
const LISTED_PATTERNS: u64 = 12;

/// Some regions have no grid, and that is slow to prove. So a filling gives up after this many guesses.
const MOST_GUESSES: usize = 200;

#[derive(Clone)]
pub struct PatternedGrids {
    /// It must be resolved.
    recipe: Recipe,
    dozens: Range<u64>,
    listed: Arc<OnceLock<Vec<Board>>>,
}

impl PatternedGrids {
    pub fn new(recipe: &Recipe) -> Self {
        let all = relabellings(recipe);
        let Range { start, end } = recipe.dozens.clone().unwrap_or(0..all);
        Self {
            recipe: recipe.clone(),
            dozens: start.min(end).min(all)..end.min(all),
            listed: Arc::default(),
        }
    }

    fn is_listed(&self) -> bool {
        self.recipe.variant == Some(Variant::Diagonal) && self.recipe.size.side() == LISTED_SIDE
    }

    pub fn capacity(&self) -> u128 {
        let rounds = if self.is_listed() { LISTED_PATTERNS } else { ROUNDS };
        ((self.dozens.end - self.dozens.start) * rounds).into()
    }

    /// Grid number `number` of a position, with its rules. Where patterns are listed, a position has only one.
    pub fn board(&self, position: u64, number: u64) -> Result<Board> {
        let (Recipe { seed, size, variant, .. }, count) =
            (&self.recipe, self.dozens.end - self.dozens.start);
        let (dozen, round) = (self.dozens.start + position % count, position / count);
        // A run without splits takes the dozens of `test` too, and must not draw the same grids there.
        let key = Purpose::Layouts.key(self.recipe.key()).child(self.dozens.start).child(dozen);
        let mut grid = if self.is_listed() {
            let pick =
                key.deal(&mut Vec::from_iter(0..LISTED_PATTERNS as usize), round).unwrap_or(0);
            let start = top_row(Rules::diagonal(*size)?)?;
            self.listed.get_or_init(|| all_solutions(start.view()))[pick]
                .with_rules(start.rules().cloned())?
        } else {
            let rng = &mut key.child(round).child(number).rng();
            loop {
                let rules = if *variant == Some(Variant::Jigsaw) {
                    regions(*size, rng)
                } else {
                    Rules::diagonal(*size)
                };
                if let Some(pattern) = filled(top_row(rules?)?, rng) {
                    break pattern;
                }
            }
        };
        // The order goes by the seed alone, so no filter moves a solution to another split.
        let digits = self.relabelling(Purpose::Dozens.key(*seed).child_named(grid.cells()), dozen);
        grid.cells_mut().iter_mut().for_each(|cell| *cell = digits[usize::from(*cell) - 1]);
        Ok(grid)
    }

    /// The new name of each digit, at a place in the key's order.
    fn relabelling(&self, order: Key, place: u64) -> Vec<u8> {
        const COLUMNS: u64 = 12;
        let mut number =
            order.permute(place, (relabellings(&self.recipe) / COLUMNS, COLUMNS)) as usize;
        let mut digits = Vec::from_iter(self.recipe.corner());
        let mut unused =
            Vec::from_iter((1..=self.recipe.size.side() as u8).filter(|it| !digits.contains(it)));
        for ways in (1..=unused.len()).rev() {
            digits.push(unused.remove(number % ways));
            number /= ways;
        }
        digits
    }
}

/// How many grids have one pattern, which is also the number of dozens.
pub fn relabellings(recipe: &Recipe) -> u64 {
    (1..=recipe.size.side() as u64 - u64::from(recipe.corner().is_some())).product()
}

fn top_row(rules: Rules) -> Result<Board> {
    let (side, mut board) =
        (rules.size().side(), Board::empty(rules.size()).with_rules(Some(rules))?);
    board.cells_mut()[..side].iter_mut().zip(1..).for_each(|(cell, digit)| *cell = digit);
    Ok(board)
}

/// Starts from the boxes. Two regions then trade a cell each, if both stay connected, until there has been a trade for
/// every two cells.
fn regions(size: Size, rng: &mut Rng) -> Result<Rules> {
    let (plane, mut trades) = (Plane::new(size), 0);
    let mut all = Vec::from_iter(size.units().skip(2 * size.side()).map(set_of));
    let region_of =
        |all: &[u128], cell: usize| all.iter().take_while(|&&set| set >> cell & 1 == 0).count();
    while trades < size.cells() / 2 {
        let given = rng.below(size.cells());
        let own = region_of(&all, given);
        let Some(across) = any_of(plane.around(1 << given) & !all[own], rng) else { continue };
        let other = region_of(&all, across);
        let Some(taken) = any_of(plane.around(all[own] ^ 1 << given) & all[other], rng) else {
            continue;
        };
        let traded = [own, other].map(|region| all[region] ^ 1 << given ^ 1 << taken);
        if traded.into_iter().all(|cells| plane.is_connected(cells)) {
            [all[own], all[other]] = traded;
            trades += 1;
        }
    }
    Rules::jigsaw(size, (0..size.cells()).map(|cell| region_of(&all, cell)))
}

/// Completes a board by a search that leaves no choice open but its draws. It fills all singles, and then tries the
/// digits of the first cell with the fewest candidates in a drawn order.
fn filled(mut board: Board, rng: &mut Rng) -> Option<Board> {
    fn search(
        mut state: Bitboard<'_>,
        cells: &mut [u8],
        guesses: &mut usize,
        rng: &mut Rng,
    ) -> bool {
        let write = |cell: usize, digit: usize| {
            if let Some(own) = cells.get_mut(cell) {
                *own = digit as u8 + 1;
            }
        };
        let cell = match state.settle(write) {
            Settled::Open(cell) => cell,
            end => return end == Settled::Solved,
        };
        let mut untried = u128::from(state.digits(cell));
        while *guesses < MOST_GUESSES && untried != 0 {
            let (digit, mut guess) = (any_of(untried, rng).unwrap_or(0), state);
            (cells[cell], untried, *guesses) =
                (digit as u8 + 1, untried ^ 1 << digit, *guesses + 1);
            guess.place(cell, digit);
            if search(guess, cells, guesses, rng) {
                return true;
            }
        }
        false
    }
    let geometry = Geometry::of(board.view());
    search(Bitboard::new(geometry.masks()?, board.cells()), board.cells_mut(), &mut 0, rng)
        .then_some(board)
}
