//! A pattern that plain chains cannot refute, and puzzles that are built around it.
//!
//! Take four boxes in two bands and two stacks, and in each a *diagonal*: three cells, one in each
//! of its rows and columns. A diagonal may wrap, and it rises or falls. If an odd number rise, the
//! twelve cells cannot all hold the same three digits. Solvers call this a *tridagon*.
//!
//! ```text
//! x . . | x . .      The last box's diagonal rises, and the others fall.
//! . x . | . x .      In the solution, each x is one of three digits, and o is another.
//! . . x | . . x      If the clues leave all twelve cells those three candidates,
//! ------+------      only nested chains can show that o is none of them.
//! x . . | . . x
//! . x . | . x .
//! . . x | o . .
//! ```

use super::super::Clued;
use super::super::anneal::Moves;
use super::super::hardness::{Weights, count, hardness};
use super::super::walk::GridWalk;
use super::Aim;
use crate::base::bits::size;
use crate::base::permutation::ORDERS;
use crate::base::random::Rng;
use crate::board::{ALL_CELLS, CellSet, Cells, UNIT_SETS, spot_of};
use crate::classic::generate::removal::Orbits;
use crate::classic::grade::exhaust_ladder;
use crate::classic::pattern::{MarkSet, Marks};
use crate::classic::solve::Uniqueness;

/// Whether the diagonal with each of the [`ORDERS`] of columns rises.
const RISES: [bool; 6] = [false, true, true, false, false, true];

/// Three candidates in each of twelve cells.
const WHOLE: i32 = 36;

const MOVES_TO_UNCOVER: usize = 120;
const MOVES_TO_HARDEN: usize = 250;

/// The chance, in percent, of accepting each further point by which a move is worse.
const HEAT: usize = 75;

#[derive(Clone, Copy)]
struct Diagonal {
    cells: CellSet,
    digits: u16,
    rises: bool,
}

pub struct Tridagon {
    /// The three digits in the twelve cells.
    candidates: MarkSet,
    /// The cells whose clues would remove none of the pattern's candidates.
    allowed: CellSet,
}

impl Tridagon {
    /// The tridagons of a grid. On average a grid has about one.
    pub fn all_in(grid: &Cells) -> Vec<Self> {
        let diagonals: [_; 9] = std::array::from_fn(|block| diagonals_of(grid, block));
        let places = Marks::new(grid).filled;
        let mut all = vec![];
        for (last, opposite) in (0..9).flat_map(|a| (0..9).map(move |b| (a, b))) {
            let (bands, stacks) = ([last / 3, opposite / 3], [last % 3, opposite % 3]);
            if bands[0] == bands[1] || stacks[0] == stacks[1] {
                continue;
            }
            let far_box = 3 * (3 - bands[0] - bands[1]) + (3 - stacks[0] - stacks[1]);
            for first in diagonals[opposite] {
                let alike =
                    |block: usize| diagonals[block].iter().find(|it| it.digits == first.digits);
                let Some(second) = alike(3 * bands[0] + stacks[1]) else { continue };
                let Some(third) = alike(3 * bands[1] + stacks[0]) else { continue };
                for fourth in diagonals[last] {
                    let is_odd = first.rises ^ second.rises ^ third.rises ^ fourth.rises;
                    if is_odd && size(fourth.digits & first.digits) == 2 {
                        let cells = first.cells | second.cells | third.cells | fourth.cells;
                        let same_digits = (places & MarkSet::of(first.digits, ALL_CELLS)).cells();
                        let forbidden = cells | (same_digits & !UNIT_SETS[18 + far_box]);
                        let candidates = MarkSet::of(first.digits, cells);
                        all.push(Self { candidates, allowed: ALL_CELLS & !forbidden });
                    }
                }
            }
        }
        all
    }

    /// The hardest minimal puzzle of a short walk, if that finds any with the whole pattern.
    pub fn plant(&self, grid: &Cells, aim: &Aim, rng: &mut Rng) -> Option<Clued> {
        let mut uniqueness = Uniqueness::new(grid);
        if !uniqueness.survives(ALL_CELLS, ALL_CELLS & !self.allowed) {
            return None;
        }
        let orbits = Orbits::within(self.allowed);
        let minimal = uniqueness.minimise(self.allowed, &orbits.shuffled(self.allowed, rng));
        let mut walk = GridWalk::at(Clued { solution: *grid, clues: minimal }, &orbits, uniqueness);
        self.uncover(&mut walk, rng).then(|| self.harden(&mut walk, aim, rng))
    }

    /// Walks until the ladder leaves the whole pattern. Returns whether it got there.
    fn uncover(&self, walk: &mut GridWalk<'_>, rng: &mut Rng) -> bool {
        let mut most = self.left_in(&walk.puzzle);
        for _ in 0..MOVES_TO_UNCOVER {
            if most == WHOLE {
                break;
            }
            let Some(next) = walk.propose(rng) else { continue };
            let left = self.left_in(&next);
            if left >= most {
                most = left;
                walk.accept(next);
            }
        }
        most == WHOLE
    }

    /// Anneals among the puzzles that have the whole pattern, and returns the best.
    fn harden(&self, walk: &mut GridWalk<'_>, aim: &Aim, rng: &mut Rng) -> Clued {
        let score = |puzzle: &Clued| hardness(puzzle, &Weights::DEEP) - aim.clue_cost(puzzle);
        let mut current = score(&walk.puzzle);
        let mut best = (current, walk.puzzle);
        for _ in 0..MOVES_TO_HARDEN {
            let Some(next) = walk.propose(rng).filter(|next| self.left_in(next) == WHOLE) else {
                continue;
            };
            let slack = (0..).take_while(|_| rng.below(100) < HEAT).count() as i32;
            let proposed = score(&next);
            if proposed + slack >= current {
                current = proposed;
                walk.accept(next);
            }
            if proposed > best.0 {
                best = (proposed, next);
            }
        }
        best.1
    }

    /// How many of its candidates outlive the ladder.
    fn left_in(&self, puzzle: &Clued) -> i32 {
        let mut marks = Marks::new(&puzzle.cells());
        exhaust_ladder(&mut marks);
        count(marks.places & self.candidates)
    }
}

fn diagonals_of(grid: &Cells, block: usize) -> [Diagonal; 6] {
    std::array::from_fn(|order| {
        let corner = block / 3 * 27 + block % 3 * 3;
        let cells = [0, 1, 2].map(|row| corner + 9 * row + usize::from(ORDERS[order][row]));
        Diagonal {
            cells: cells.iter().map(|&cell| 1 << spot_of(cell)).sum(),
            digits: cells.iter().map(|&cell| 1 << (grid[cell] - 1)).sum(),
            rises: RISES[order],
        }
    })
}
