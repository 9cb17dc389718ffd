//! A seeded sequence of distinct solved grids.
//!
//! A position's grid is a [reduced form](super::forms) under a transform that no other position
//! has. A transform is a list of choices, the first box first. A keyed permutation turns the
//! position into a number, and that number's digits make the choices. Where there are more than
//! 10^18 transforms, the last choices are drawn.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use fearless_simd::Level;

use super::forms::{FEWEST_MOVES, MOVES_PER_CELL, all_forms, drawn_form};
use crate::base::error::{Error, Result};
use crate::base::random::Key;
use crate::board::{Board, Purpose, Size, check_end};
use crate::classic::generate::Recipe;
use crate::general::transform::{PaddedRows, Transform};

/// No sequence is longer.
const LONGEST: u128 = 10u128.pow(18);

/// Unless grids are uniform, this many neighbours share a form.
const KIN: u64 = 2_048;

/// Above this side, a job is only half of them, so that its bytes stay few.
const LARGEST_WHOLE_JOB: usize = 16;

/// Drawing this many forms takes some milliseconds.
const FEW_FORMS: u64 = 16;

/// The sizes with too few transforms, each with its number of reduced forms. Those are listed, and
/// the form is one more choice.
const LISTED_FORMS: [(usize, usize); 2] = [(4, 3), (6, 816)];

/// Where forms are listed, a position that needs later grids has this many in all.
const LISTED_SHARE: u64 = 16;

/// The distinct solved grids of a seed, at any size but 9 x 9: the same that `sudoku -c --size`
/// writes. For 9 x 9 there is [`Grids`](crate::Grids).
///
/// ```
/// use sudoku_gen::{Size, SizedGrids};
///
/// let grids = SizedGrids::new(1, Size::new(16)?)?.first_digit(Some(16))?;
/// assert!(grids.get(1_000_000).unwrap().to_string().starts_with('G'));
/// assert_eq!(SizedGrids::new(1, Size::new(4)?)?.capacity(), 288);
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone)]
pub struct SizedGrids {
    pub(crate) asked: Recipe,
    first_digit: Option<u8>,
    is_uniform: bool,
    /// How many of the first choices a position decides.
    decided: usize,
    /// The number of ways to make those, as the two factors that the permutation needs.
    shape: (u64, u64),
    /// Which of a position's drawn forms it takes. Only puzzles go past the first.
    redraws: u64,
    listed: Arc<OnceLock<Vec<PaddedRows>>>,
}

impl SizedGrids {
    /// The grids of `seed`. They are [uniform](SizedGrids::uniform), with any first digit.
    ///
    /// # Errors
    ///
    /// If the size is 9 x 9.
    pub fn new(seed: u64, size: Size) -> Result<Self> {
        check_is_other(size).map(|()| Self::of(Recipe { size, ..Recipe::grids(seed) }))
    }

    pub(crate) fn of(asked: Recipe) -> Self {
        let recipe = asked.resolved();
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
        Self { asked, first_digit, is_uniform, decided, shape, redraws: 0, listed }
    }

    /// Sets the top-left digit, or lets it be any.
    ///
    /// # Errors
    ///
    /// If the size has no such digit.
    pub fn first_digit(self, digit: Option<u8>) -> Result<Self> {
        Recipe { first_digit: Some(digit.into()), ..self.asked }.checked().map(Self::of)
    }

    /// By default each grid is drawn afresh, by a random walk that has no known bias. With false, each
    /// 2,048 neighbours are one grid, relabelled and rearranged, which is some hundred times as fast.
    /// Sizes 4 and 6 are exactly uniform either way.
    #[must_use]
    pub fn uniform(self, uniform: bool) -> Self {
        Self::of(Recipe { uniform: Some(uniform), ..self.asked })
    }

    /// How many grids the sequence has. At sizes 4 and 6, that is all there are.
    pub fn capacity(&self) -> u128 {
        (self.shape.0 * self.shape.1).into()
    }

    /// The grid at a position, in constant time, or `None` past the end.
    pub fn get(&self, position: u128) -> Option<Board> {
        (position < self.capacity()).then(|| self.board_at(position as u64))
    }

    pub(crate) fn check_end(&self, end: u128) -> Result<()> {
        check_end(end, self.capacity(), "grids")
    }

    /// How many grids from `position` on make a good job.
    pub(crate) fn rest_of_block(&self, position: u128) -> u128 {
        let draws_each = self.is_uniform && listed_forms(self.asked.size).is_none();
        let block = u128::from(match self.asked.size.side() {
            _ if draws_each => FEW_FORMS,
            ..=LARGEST_WHOLE_JOB => KIN,
            _ => KIN / 2,
        });
        block - position % block
    }

    pub(crate) fn board_at(&self, position: u64) -> Board {
        Board::of(self.asked.size, &self.cells_in(position..position + 1))
    }

    /// How many positions can have [later grids](Self::later_board).
    pub(super) fn capacity_with_later_grids(&self) -> u128 {
        self.capacity() / u128::from(listed_forms(self.asked.size).map_or(1, |_| LISTED_SHARE))
    }

    /// Grid `number` of a position, where 0 is its own. No other position has it. A drawn form is
    /// drawn anew. Listed forms have no such freedom, so the position takes turns among a few grids.
    pub(super) fn later_board(&self, position: u64, number: u64) -> Board {
        match listed_forms(self.asked.size) {
            Some(_) => {
                let stride = self.capacity_with_later_grids() as u64;
                self.board_at(position + number % LISTED_SHARE * stride)
            }
            None => Self { redraws: number, ..self.clone() }.board_at(position),
        }
    }

    /// The cells of one grid after another.
    pub(crate) fn cells_in(&self, positions: Range<u64>) -> Vec<u8> {
        let level = Level::new();
        let key = Purpose::Transforms.key(self.asked.seed);
        let count = positions.end.saturating_sub(positions.start) as usize;
        // A transform writes a little past its board.
        let mut cells = Vec::with_capacity((count + 2) * self.asked.size.cells());
        let listed =
            listed_forms(self.asked.size).map(|_| self.listed.get_or_init(|| self.list_forms()));
        let mut drawn = None;
        // These are worked out first, so that their long chains of steps overlap.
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
                    let number = if self.is_uniform { position } else { position / KIN };
                    drawn.take_if(|(last, _)| *last != number);
                    &drawn.get_or_insert_with(|| (number, self.draw_form(number))).1
                }
            };
            Transform::chosen(self.asked.size, 1, self.first_digit, choose)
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
        all_forms(self.asked.size)
            .iter()
            .map(|form| PaddedRows::of(self.asked.size, form))
            .collect()
    }

    fn draw_form(&self, number: u64) -> PaddedRows {
        let mut rng = Purpose::Forms.key(self.asked.seed).child(number).child(self.redraws).rng();
        let moves = FEWEST_MOVES.max(MOVES_PER_CELL * self.asked.size.cells());
        PaddedRows::of(self.asked.size, &drawn_form(self.asked.size, moves, &mut rng))
    }
}

pub(super) fn check_is_other(size: Size) -> Result<()> {
    match size.is_classic() {
        true => Err(Error::Impossible("9 x 9 is made by `Grids` and `Puzzles`".into())),
        false => Ok(()),
    }
}

fn listed_forms(size: Size) -> Option<usize> {
    LISTED_FORMS.iter().find(|(side, _)| *side == size.side()).map(|&(_, count)| count)
}

impl fmt::Debug for SizedGrids {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SizedGrids").field(&self.asked).finish()
    }
}
