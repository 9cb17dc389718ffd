//! Words as sets of small numbers.

/// The numbers of the set bits, ascending: `0b10110` gives 1, 2 and 4.
#[inline(always)]
pub fn ones<Word: Into<u128>>(word: Word) -> impl Iterator<Item = usize> + Clone {
    let mut rest = word.into();
    std::iter::from_fn(move || {
        // Telling the compiler that a short word has no upper half lets it skip that half.
        let lowest = match size_of::<Word>() <= size_of::<u64>() {
            true => (rest as u64 != 0).then(|| (rest as u64).trailing_zeros()),
            false => (rest != 0).then(|| rest.trailing_zeros()),
        }?;
        rest &= rest - 1;
        Some(lowest as usize)
    })
}

/// The word with these bits set: 1, 2 and 4 give `0b10110`.
#[inline]
pub fn set_of(bits: impl IntoIterator<Item = usize>) -> u128 {
    bits.into_iter().fold(0, |set, bit| set | 1 << bit)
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

/// Whether exactly one bit is set. This avoids counting bits, which is slow without a `popcnt` instruction.
#[inline(always)]
pub fn is_single(word: u128) -> bool {
    word != 0 && word & (word - 1) == 0
}

/// Every subset but the empty one, ascending: `0b101` gives `0b001`, `0b100` and `0b101`.
pub fn subsets(word: u128) -> impl Iterator<Item = u128> {
    let next =
        move |subset: &u128| Some(subset.wrapping_sub(word) & word).filter(|&next| next != 0);
    std::iter::successors(next(&0), next)
}

/// The size of a set of numbers below nine. By table, since the baseline instruction set cannot count bits.
#[inline(always)]
pub fn size(set: u16) -> usize {
    const SIZES: [u8; 512] = {
        let (mut sizes, mut set) = ([0; 512], 0);
        while set < 512 {
            sizes[set] = set.count_ones() as u8;
            set += 1;
        }
        sizes
    };
    SIZES[usize::from(set & 511)].into()
}

#[cfg(test)]
#[test]
fn the_examples_hold() {
    assert!(ones(0b10110u16).eq([1, 2, 4]));
    assert_eq!(size(0b10110), 3);
    assert!(subsets(0b101).eq([0b001, 0b100, 0b101]));
    assert_eq!([0, 4, 6].map(is_single), [false, true, false]);
    assert_eq!(lowest(0b10110), 0b00010);
    assert_eq!(above(0b10110, 2), 0b10000);
}
