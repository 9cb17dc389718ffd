//! Seed derivation, draws and keyed permutations.
//!
//! This whole module is frozen: a change here changes what every seed gives. That is why draws and shuffles
//! are made here from raw words, and not by `rand`, whose results may change.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng as _, SeedableRng};

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// The SplitMix64 finaliser: a bijection in which each input bit affects every output bit.
#[inline(always)]
pub const fn mix(mut word: u64) -> u64 {
    word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

/// Maps a random word to `0..bound`, with a bias below `bound / 2^64`.
#[inline(always)]
fn scale(word: u64, bound: u64) -> u64 {
    ((u128::from(word) * u128::from(bound)) >> 64) as u64
}

/// Like [`scale`], less the carries of the low halves. Vector units have no wide multiply.
#[inline(always)]
fn scale_roughly(word: u64, bound: u64) -> u64 {
    let halves = |value: u64| (value >> 32, value & 0xffff_ffff);
    let ((high, low), (bound_high, bound_low)) = (halves(word), halves(bound));
    high * bound_high + ((high * bound_low) >> 32) + ((low * bound_high) >> 32)
}

/// A node in the tree of keys that grows from a seed.
#[derive(Clone, Copy, Debug)]
pub struct Key(u64);

impl Key {
    pub fn root(seed: u64) -> Self {
        Self(mix(seed))
    }

    #[inline(always)]
    pub fn child(self, index: u64) -> Self {
        Self(mix(self.0.wrapping_add(index.wrapping_add(1).wrapping_mul(GOLDEN_RATIO))))
    }

    /// The descendant that these bytes lead to.
    pub fn child_named(self, bytes: &[u8]) -> Self {
        bytes.iter().fold(self, |key, &byte| key.child(byte.into()))
    }

    /// The key's own bits, to use as a single draw.
    pub fn word(self) -> u64 {
        self.0
    }

    #[inline]
    pub fn rng(self) -> Rng {
        let mut seed = [0; 32];
        for (index, word) in (0..).zip(seed.as_chunks_mut().0) {
            *word = self.child(index).0.to_le_bytes();
        }
        Rng(Xoshiro256PlusPlus::from_seed(seed))
    }

    /// The item at `position` of an endless deal, in which each run of as many positions as
    /// there are items has every item once. It leaves `items` shuffled.
    pub fn deal<T: Copy>(self, items: &mut [T], position: u64) -> Option<T> {
        let run = position.checked_div(items.len() as u64)?;
        self.child(run).rng().shuffle(items);
        Some(items[(position % items.len() as u64) as usize])
    }

    /// Where this key's permutation of `0..rows * columns` sends `index`.
    #[inline(always)]
    pub fn permute(self, index: u64, shape: (u64, u64)) -> u64 {
        permute_each([self], [index], shape)[0]
    }
}

/// [`Key::permute`] for many keys and indices, a round at a time so that the work overlaps.
///
/// It is a six-round Feistel network. Each round adds to one coordinate a function of the
/// other, which subtraction undoes, so the whole is a bijection.
#[inline(always)]
pub fn permute_each<const N: usize>(
    keys: [Key; N],
    indices: [u64; N],
    (rows, columns): (u64, u64),
) -> [u64; N] {
    let step = |values: &mut [u64; N], others: &[u64; N], round: u64, modulus: u64| {
        for ((value, other), key) in values.iter_mut().zip(others).zip(&keys) {
            let sum = *value + scale_roughly(mix(key.0 ^ (other << 3 | round)), modulus);
            *value = sum.min(sum.wrapping_sub(modulus));
        }
    };
    let (mut row, mut column) = (indices, indices);
    for at in 0..N {
        (row[at], column[at]) = (indices[at] / columns, indices[at] % columns);
    }
    for round in [0, 2, 4] {
        step(&mut row, &column, round, rows);
        step(&mut column, &row, round + 1, columns);
    }
    for at in 0..N {
        row[at] = row[at] * columns + column[at];
    }
    row
}

/// A stream of draws.
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        scale(self.0.next_u64(), bound as u64) as usize
    }

    /// Draws up to `count` items, moves them to the front of the slice, and returns that part.
    pub fn choose<'a, T>(&mut self, items: &'a mut [T], count: usize) -> &'a [T] {
        let count = count.min(items.len());
        for at in 0..count {
            items.swap(at, at + self.below(items.len() - at));
        }
        &items[..count]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashMap;

    #[test]
    fn every_small_domain_is_permuted() {
        for (rows, columns) in (1..=20).flat_map(|rows| (1..=20).map(move |c| (rows, c))) {
            for seed in 0..5 {
                let key = Key::root(seed).child(4);
                let mut images: Vec<_> =
                    (0..rows * columns).map(|index| key.permute(index, (rows, columns))).collect();
                images.sort_unstable();
                assert!(images.into_iter().eq(0..rows * columns), "{rows} x {columns}");
            }
        }
    }

    #[test]
    fn keys_send_an_index_everywhere_equally_often() {
        let mut hits = [0; 35];
        for seed in 0..35_000 {
            hits[Key::root(seed).child(4).permute(0, (5, 7)) as usize] += 1;
        }
        assert!(hits.iter().all(|count| (870..1130).contains(count)), "{hits:?}");
    }

    #[test]
    fn shuffles_are_even() {
        let mut rng = crate::testing::rng(0);
        let mut hits = HashMap::new();
        for _ in 0..24_000 {
            let mut items = [0, 1, 2, 3];
            rng.shuffle(&mut items);
            *hits.entry(items).or_insert(0) += 1;
        }
        assert_eq!(hits.len(), 24);
        assert!(hits.values().all(|count| (870..1130).contains(count)), "{hits:?}");
    }
}
