//! Helpers that vector code shares.

use fearless_simd::{prelude::*, u8x32, u32x4, u32x8};

/// Picks four lanes within each half of a vector.
#[inline(always)]
pub fn pick<S: Simd>(simd: S, lanes: u32x8<S>, [a, b, c, d]: [u32; 4]) -> u32x8<S> {
    let bytes_of = |lane: u32| 0x0302_0100 + 0x0404_0404 * lane;
    let bytes = u32x4::load_array(simd, [bytes_of(a), bytes_of(b), bytes_of(c), bytes_of(d)]);
    lanes.swizzle_dyn_within_blocks(u32x8::block_splat(bytes).bitcast::<u8x32<S>>())
}

/// Asks for an entry to be brought into the cache, without waiting for it.
#[inline(always)]
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "there is no portable way yet"))]
pub fn prefetch<T>(entry: &T) -> &T {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it needs only SSE, which every x86-64 processor has.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(entry).cast());
    }
    entry
}
