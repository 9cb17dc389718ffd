//! Nine small numbers in one word, to keep the tables in cache.

use fearless_simd::{prelude::*, u8x16, u64x2};

const LOW_HALVES: u64 = 0x0f0f_0f0f_0f0f_0f0f;

/// Sixteen values below 16. The low halves of the bytes hold the first eight.
#[derive(Clone, Copy, Default)]
pub struct Nibbles(u64);

impl Nibbles {
    #[inline(always)]
    pub fn new<const N: usize>(values: [u8; N]) -> Self {
        let mut bytes = [0; 16];
        bytes[..N].copy_from_slice(&values);
        let word = u128::from_le_bytes(bytes);
        Self(word as u64 | ((word >> 64) as u64) << 4)
    }

    #[inline(always)]
    pub fn values(self) -> [u8; 16] {
        (u128::from(self.0 & LOW_HALVES) | u128::from(self.0 >> 4 & LOW_HALVES) << 64).to_le_bytes()
    }

    #[inline(always)]
    pub fn vector<S: Simd>(self, simd: S) -> u8x16<S> {
        (u64x2::load_array(simd, [self.0, self.0 >> 4]) & LOW_HALVES).bitcast()
    }
}
