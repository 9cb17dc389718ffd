//! Permutations of three and of nine things, numbered in lexicographic order.

/// The six orders of three things.
pub const ORDERS: [[u8; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// 9!
pub const PERMUTATIONS_OF_NINE: u32 = 362_880;

/// The number in [`ORDERS`] of the order that three distinct values stand in.
#[inline]
pub fn order_of([a, b, c]: [u8; 3]) -> usize {
    2 * (usize::from(a > b) + usize::from(a > c)) + usize::from(b > c)
}

#[inline(always)]
pub fn reorder<T: Copy>(items: [T; 3], order: usize) -> [T; 3] {
    let [a, b, c] = ORDERS[order];
    [items[usize::from(a)], items[usize::from(b)], items[usize::from(c)]]
}

/// Permutation number `number` of `0..9`.
#[inline(always)]
pub const fn nth_of_nine(number: u32) -> [u8; 9] {
    const FACTORIALS: [u32; 9] = [40_320, 5_040, 720, 120, 24, 6, 2, 1, 1];
    // The items not yet taken, ascending from the low end, four bits each.
    let mut unused: u64 = 0x8_7654_3210;
    let (mut permutation, mut place) = ([0; 9], 0);
    while place < 9 {
        let shift = 4 * (number / FACTORIALS[place] % (9 - place as u32));
        permutation[place] = (unused >> shift & 15) as u8;
        unused = without_nibble(unused, shift);
        place += 1;
    }
    permutation
}

/// Closes up the four bits at `shift`: `0x4321` and 4 give `0x431`.
#[inline(always)]
const fn without_nibble(word: u64, shift: u32) -> u64 {
    let lower = (1 << shift) - 1;
    (word & lower) | (word >> 4 & !lower)
}

/// The inverse of [`nth_of_nine`].
#[inline]
pub fn number_of_nine(permutation: [u8; 9]) -> u32 {
    let mut unused = 0x1ffu32;
    (1..=9).rev().zip(permutation).fold(0, |number, (radix, item)| {
        unused ^= 1 << item;
        number * radix + (unused & ((1 << item) - 1)).count_ones()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_follow_lexicographic_order() {
        assert_eq!(ORDERS.map(order_of), [0, 1, 2, 3, 4, 5]);
        let all: Vec<_> = (0..PERMUTATIONS_OF_NINE).map(nth_of_nine).collect();
        assert!(all.is_sorted_by(|a, b| a < b));
        for (number, permutation) in (0..).zip(all) {
            assert_eq!(number_of_nine(permutation), number);
        }
    }
}
