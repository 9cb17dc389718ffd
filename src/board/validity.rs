//! The rules of sudoku. This shares no logic with the generators, so that it can check them.

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use super::Size;

/// Describes the first digit that stands twice in a unit. No cell may be above the side.
pub fn first_clash(size: Size, cells: &[u8]) -> Option<String> {
    let side = size.side();
    for (number, unit) in size.units().enumerate() {
        let mut seen = 0u32;
        for digit in unit.map(|cell| cells[cell]) {
            if seen & (1 << digit) & !1 != 0 {
                let kind = ["row", "column", "box"][number / side];
                return Some(format!("digit {digit} twice in {kind} {}", number % side + 1));
            }
            seen |= 1 << digit;
        }
    }
    None
}

/// Whether every unit holds each digit.
#[inline]
pub fn is_solved(size: Size, cells: &[u8]) -> bool {
    match cells.try_into() {
        Ok(classic) => is_solved_at(Level::new(), classic),
        Err(_) => !cells.contains(&0) && first_clash(size, cells).is_none(),
    }
}

/// Why the cells are no solved grid, or `None` if they are one.
pub fn why_unsolved(size: Size, cells: &[u8]) -> Option<String> {
    let unfinished = || {
        let blank = cells.iter().take_while(|&&cell| cell != 0).count();
        let (row, column) = (blank / size.side() + 1, blank % size.side() + 1);
        format!("unfinished grid: row {row}, column {column} is blank")
    };
    (!is_solved(size, cells)).then(|| first_clash(size, cells).unwrap_or_else(unfinished))
}

fn is_solved_at(level: Level, cells: &[u8; 81]) -> bool {
    dispatch!(level, simd => {
        // Nine digits do not fit the bits of a byte, so they are checked in two halves.
        holds_all(simd, cells, [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0])
            & holds_all(simd, cells, [0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 0, 0, 0, 0, 0, 0])
    })
}

/// Whether the `bits` of the digits in every unit make a full byte. A lane is a column.
#[inline(always)]
fn holds_all<S: Simd>(simd: S, cells: &[u8; 81], bits: [u8; 16]) -> bool {
    let bits = u8x16::load_array(simd, bits);
    let full = u8x16::splat(simd, u8::MAX);
    let mut columns = !full;
    let mut rows = full;
    let mut boxes = full;
    for band in 0..3 {
        let mut band_columns = !full;
        for start in [27 * band, 27 * band + 9, 27 * band + 18] {
            let digits = if start + 16 <= 81 {
                u8x16::from_slice(simd, &cells[start..start + 16])
            } else {
                u8x16::from_slice(simd, &cells[65..]).shift_elements_left::<7>(0)
            };
            let row = bits.swizzle_dyn_precise(digits);
            let thirds = with_next_two(row);
            rows &=
                thirds | thirds.shift_elements_left::<3>(0) | thirds.shift_elements_left::<6>(0);
            band_columns |= row;
        }
        boxes &= with_next_two(band_columns);
        columns |= band_columns;
    }
    (columns.simd_eq(full).to_bitmask() & 0o777 == 0o777)
        & (boxes.simd_eq(full).to_bitmask() & 0o111 == 0o111)
        & (rows[0] == u8::MAX)
}

#[inline(always)]
fn with_next_two<S: Simd>(lanes: u8x16<S>) -> u8x16<S> {
    lanes | lanes.shift_elements_left::<1>(0) | lanes.shift_elements_left::<2>(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{cyclic_grid, levels, rng, scrambled};

    #[test]
    fn the_vector_check_agrees_with_the_plain_one() {
        let mut rng = rng(1);
        let mut verdicts = [0; 2];
        for case in 0..20_000 {
            let mut cells = scrambled(cyclic_grid().cells(), &mut rng);
            let (a, b) = (rng.below(9), rng.below(9));
            match case % 5 {
                0 => cells[9 * a + b] = rng.below(20) as u8,
                1 => (0..9).for_each(|i| cells.swap(9 * a + i, 9 * b + i)),
                2 => cells.swap(9 * a + b, 9 * a + b / 3 * 3),
                3 => cells.swap(9 * a + b, a / 3 * 27 + b),
                _ => {}
            }
            let plain = cells.iter().all(|c| (1..=9).contains(c))
                && first_clash(Size::CLASSIC, &cells).is_none();
            verdicts[usize::from(plain)] += 1;
            for level in levels() {
                assert_eq!(is_solved_at(level, &cells), plain, "{cells:?}");
            }
        }
        assert!(verdicts.iter().all(|&count| count > 5_000));
    }

    #[test]
    fn a_clash_names_digit_and_unit() {
        let clash = |a: usize, b: usize| {
            let mut cells = [0; 81];
            (cells[a], cells[b]) = (5, 5);
            first_clash(Size::CLASSIC, &cells)
        };
        assert_eq!(clash(9, 17).unwrap(), "digit 5 twice in row 2");
        assert_eq!(clash(2, 74).unwrap(), "digit 5 twice in column 3");
        assert_eq!(clash(70, 80).unwrap(), "digit 5 twice in box 9");
        assert_eq!(clash(0, 80), None);
    }
}
