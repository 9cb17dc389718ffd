//! Words as sets of small numbers.

/// The numbers of the set bits, ascending: `0b10110` gives 1, 2 and 4.
#[inline(always)]
pub fn ones(word: impl Into<u128>) -> impl Iterator<Item = usize> + Clone {
    let mut rest = word.into();
    std::iter::from_fn(move || {
        let lowest = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
        rest &= rest - 1;
        Some(lowest)
    })
}

/// The lowest set bit alone: `0b10110` gives `0b00010`.
#[inline(always)]
pub fn lowest(word: u64) -> u64 {
    word & word.wrapping_neg()
}

/// The set bits above bit number `bit`: `0b10110` and 2 give `0b10000`.
#[inline(always)]
pub fn above(word: u128, bit: usize) -> u128 {
    word & (!1 << bit)
}

#[cfg(test)]
#[test]
fn the_examples_hold() {
    assert!(ones(0b10110u16).eq([1, 2, 4]));
    assert_eq!(lowest(0b10110), 0b00010);
    assert_eq!(above(0b10110, 2), 0b10000);
}
