//! One candidate, and sets of them.

use std::ops::{BitAnd, BitOr, BitOrAssign, Deref, DerefMut, Sub};

use bytemuck::{Pod, Zeroable, must_cast};

use crate::board::{CellSet, PEERS, SPOTS};

/// The set of each one spot. A shift of 128 bits costs more than looking it up.
static SINGLES: [CellSet; 256] = {
    let (mut sets, mut spot) = ([0; 256], 0);
    while spot < SPOTS {
        sets[spot] = 1 << spot;
        spot += 1;
    }
    sets
};

/// A candidate: a digit, counted from 0, at a spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark {
    spot: u8,
    digit: u8,
}

impl Mark {
    /// One past the last [`Mark::number`].
    pub const COUNT: usize = 9 * SPOTS;

    #[inline(always)]
    pub const fn new(spot: usize, digit: usize) -> Self {
        Self { spot: spot as u8, digit: digit as u8 }
    }

    #[inline(always)]
    pub const fn spot(self) -> usize {
        self.spot as usize
    }

    #[inline(always)]
    pub const fn digit(self) -> usize {
        self.digit as usize
    }

    /// The candidates of an empty board that share a group with this one.
    #[inline(always)]
    pub fn seen(self) -> MarkSet {
        let mut seen = MarkSet([SINGLES[self.spot()]; 9]);
        seen[self.digit()] = PEERS[self.spot()];
        seen
    }

    /// The mark's place in a table of all marks.
    #[inline(always)]
    pub const fn number(self) -> usize {
        9 * self.spot() + self.digit()
    }
}

/// Candidates, as the cells of each digit.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct MarkSet(pub [CellSet; 9]);

impl MarkSet {
    /// Each of these digits in each of these cells.
    #[inline]
    pub fn of(digits: u16, cells: CellSet) -> Self {
        let mut set = Self::default();
        for (digit, places) in set.0.iter_mut().enumerate() {
            *places = if digits >> digit & 1 == 1 { cells } else { 0 };
        }
        set
    }

    #[inline(always)]
    pub fn has(&self, mark: Mark) -> bool {
        self.0[mark.digit()] & SINGLES[mark.spot()] != 0
    }

    #[inline(always)]
    pub fn insert(&mut self, mark: Mark) {
        self.0[mark.digit()] |= SINGLES[mark.spot()];
    }

    #[inline(always)]
    pub fn remove(&mut self, mark: Mark) {
        self.0[mark.digit()] &= !SINGLES[mark.spot()];
    }

    /// The cells that have any of these marks.
    #[inline(always)]
    pub fn cells(&self) -> CellSet {
        self.0.iter().fold(0, |all, places| all | places)
    }

    /// The digits of these marks, with a bit for each digit.
    pub fn digits(&self) -> u16 {
        (0..9).fold(0, |digits, digit| digits | u16::from(self.0[digit] != 0) << digit)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.cells() == 0
    }

    #[inline(always)]
    pub fn marks(self) -> impl Iterator<Item = Mark> {
        // By hand, because `flat_map` takes several times as long.
        let mut digit = 0;
        let mut rest = self.0[0];
        std::iter::from_fn(move || {
            while rest == 0 {
                digit += 1;
                rest = *self.0.get(digit)?;
            }
            let mark = Mark::new(rest.trailing_zeros() as usize, digit);
            rest &= rest - 1;
            Some(mark)
        })
    }

    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        // The compiler makes vector code of these words, but not of wider ones.
        let [mut own, other]: [[u64; 18]; 2] = [must_cast(self), must_cast(other)];
        for at in 0..own.len() {
            own[at] = combine(own[at], other[at]);
        }
        must_cast(own)
    }
}

impl FromIterator<Mark> for MarkSet {
    fn from_iter<I: IntoIterator<Item = Mark>>(marks: I) -> Self {
        let mut set = Self::default();
        marks.into_iter().for_each(|mark| set.insert(mark));
        set
    }
}

impl Deref for MarkSet {
    type Target = [CellSet; 9];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for MarkSet {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl BitOr for MarkSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl BitOrAssign for MarkSet {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for MarkSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl Sub for MarkSet {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}
