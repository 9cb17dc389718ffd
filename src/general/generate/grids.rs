//! A seeded sequence of distinct solved grids.
//!
//! A position's grid is a [reduced form](super::forms) under a transform that no other position
//! has. A transform is a list of choices, the first box first. A keyed permutation turns the
//! position into a number, and that number's digits make the choices. Where there are more than
//! 10^18 transforms, the last choices are drawn.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use fearless_simd::Level;

use super::forms::{FEWEST_MOVES, MOVES_PER_CELL, all_forms, drawn_form};
use crate::base::random::Key;
use crate::board::{Board, Purpose, Size};
use crate::classic::generate::Recipe;
use crate::general::transform::{PaddedRows, Transform};

/// The most grids that a sequence has.
const LONGEST: u128 = 10u128.pow(18);

/// Unless grids are uniform, this many neighbours share a form.
const GRIDS_PER_FORM: u64 = 2_048;

/// Above this side, a job takes only half of those neighbours, so that its chunk stays small.
const LARGEST_WHOLE_JOB: usize = 16;

/// Drawing this many forms takes some milliseconds.
const FEW_FORMS: u64 = 16;

/// The sizes with too few transforms, each with its number of reduced forms. Those are listed, and
/// the form is one more choice.
const LISTED_FORMS: [(usize, usize); 2] = [(4, 3), (6, 816)];

/// Where forms are listed, a position that needs later grids has this many in all.
const LISTED_SHARE: u64 = 16;

/// The distinct solved grids of a recipe, in a fixed order.
#[derive(Clone)]
pub struct GeneralGrids {
    seed: u64,
    size: Size,
    first_digit: Option<u8>,
    is_uniform: bool,
    /// How many of the first choices a position decides.
    decided: usize,
    /// The number of ways to make the decided choices, as the two factors that the permutation needs.
    shape: (u64, u64),
    /// Which of a position's drawn forms it takes. Only puzzles go past the first.
    redraws: u64,
    listed: Arc<OnceLock<Vec<PaddedRows>>>,
}

impl GeneralGrids {
    /// The recipe must be resolved.
    pub fn new(recipe: &Recipe) -> Self {
        let (size, first_digit, is_uniform) = (recipe.size, recipe.corner(), recipe.is_uniform());
        let mut all_ways = Vec::from_iter(listed_forms(size));
        Transform::chosen(size, 1, first_digit, |ways| {
            all_ways.push(ways);
            0
        });
        let mut shape = [1, 1];
        let mut decided = 0;
        for ways in all_ways {
            if u128::from(shape[0] * shape[1]) * ways as u128 > LONGEST {
                break;
            }
            shape[decided % 2] *= ways as u64;
            decided += 1;
        }
        let listed = Arc::default();
        let shape = shape.into();
        Self {
            seed: recipe.seed,
            size,
            first_digit,
            is_uniform,
            decided,
            shape,
            redraws: 0,
            listed,
        }
    }

    /// How many grids the sequence has. At sizes 4 and 6, that is all there are.
    pub fn capacity(&self) -> u128 {
        (self.shape.0 * self.shape.1).into()
    }

    /// How many grids from `position` on make a good job.
    pub fn rest_of_block(&self, position: u128) -> u128 {
        let draws_each = self.is_uniform && listed_forms(self.size).is_none();
        let block = u128::from(match self.size.side() {
            _ if draws_each => FEW_FORMS,
            ..=LARGEST_WHOLE_JOB => GRIDS_PER_FORM,
            _ => GRIDS_PER_FORM / 2,
        });
        block - position % block
    }

    pub fn board_at(&self, position: u64) -> Board {
        Board::of(self.size, &self.cells_in(position..position + 1))
    }

    /// How many positions can have [later grids](Self::later_board).
    pub(super) fn capacity_with_later_grids(&self) -> u128 {
        self.capacity() / u128::from(listed_forms(self.size).map_or(1, |_| LISTED_SHARE))
    }

    /// Grid number `number` of a position, where number 0 is its usual grid. No other position has this grid.
    /// If forms are drawn, the form is drawn anew. If they are listed, there are no spare forms, so the
    /// position takes turns among a few grids.
    pub(super) fn later_board(&self, position: u64, number: u64) -> Board {
        match listed_forms(self.size) {
            Some(_) => {
                let stride = self.capacity_with_later_grids() as u64;
                self.board_at(position + number % LISTED_SHARE * stride)
            }
            None => Self { redraws: number, ..self.clone() }.board_at(position),
        }
    }

    /// The cells of one grid after another.
    pub fn cells_in(&self, positions: Range<u64>) -> Vec<u8> {
        let level = Level::new();
        let key = Purpose::Transforms.key(self.seed);
        let count = positions.end.saturating_sub(positions.start) as usize;
        // A transform writes a little past its board.
        let mut cells = Vec::with_capacity((count + 2) * self.size.cells());
        let listed = listed_forms(self.size).map(|_| self.listed.get_or_init(|| self.list_forms()));
        let mut drawn = None;
        // Work out all shares first, so that the processor can overlap their long chains of steps.
        let shares = Vec::from_iter(positions.clone().map(|at| self.share_of(key.child(0), at)));
        for (position, mut share) in positions.zip(shares) {
            let mut rng = key.child(1).child(position).rng();
            let mut made = 0;
            let mut choose = |ways: usize| {
                made += 1;
                if made > self.decided {
                    return rng.below(ways);
                }
                let scaled = u128::from(share) * ways as u128;
                share = scaled as u64;
                (scaled >> u64::BITS) as usize
            };
            let form = match listed {
                Some(forms) => &forms[choose(forms.len())],
                None => {
                    let number = if self.is_uniform { position } else { position / GRIDS_PER_FORM };
                    drawn.take_if(|(last, _)| *last != number);
                    &drawn.get_or_insert_with(|| (number, self.draw_form(number))).1
                }
            };
            Transform::chosen(self.size, 1, self.first_digit, choose)
                .apply(level, form, &mut cells);
        }
        cells
    }

    /// A position's number, as a share of the capacity in 64 bits. It then gives its digits by
    /// multiplying, which is quicker than dividing.
    #[inline]
    fn share_of(&self, key: Key, position: u64) -> u64 {
        let number = key.permute(position, self.shape);
        (u128::from(number) << u64::BITS).div_ceil(self.capacity()) as u64
    }

    fn list_forms(&self) -> Vec<PaddedRows> {
        all_forms(self.size).iter().map(|form| PaddedRows::of(self.size, form)).collect()
    }

    fn draw_form(&self, number: u64) -> PaddedRows {
        let mut rng = Purpose::Forms.key(self.seed).child(number).child(self.redraws).rng();
        let moves = FEWEST_MOVES.max(MOVES_PER_CELL * self.size.cells());
        PaddedRows::of(self.size, &drawn_form(self.size, moves, &mut rng))
    }
}

fn listed_forms(size: Size) -> Option<usize> {
    LISTED_FORMS.iter().find(|(side, _)| *side == size.side()).map(|&(_, count)| count)
}
