//! The rules of sudoku. This shares no logic with the generators, so that it can check them.

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use super::{BoardRef, LONGEST_SIDE, Size, Variant, region_letter};

/// Describes the first digit that stands twice in a unit or a cage, or the first full cage with a wrong sum. No cell
/// may be above the side.
pub fn first_clash(board: BoardRef<'_>) -> Option<String> {
    let (side, cells) = (board.size.side(), board.cells);
    let Some(rules) = board.rules else { return clash_in_units(board, board.size.units()) };
    clash_in_units(board, board.units().into_iter()).or_else(|| {
        rules.cages().into_iter().find_map(|cage| {
            let mut digits = cage.cells.iter().map(|[row, column]| cells[row * side + column]);
            let sum: usize = digits.clone().map(usize::from).sum();
            match repeated(digits.clone()) {
                Some(digit) => Some(format!("digit {digit} twice in the cage {cage}")),
                None if sum == cage.sum || digits.any(|digit| digit == 0) => None,
                None => Some(format!("the digits of the cage {cage} add up to {sum}")),
            }
        })
    })
}

fn clash_in_units(
    board: BoardRef<'_>,
    units: impl Iterator<Item: IntoIterator<Item = usize>>,
) -> Option<String> {
    let side = board.size.side();
    units.enumerate().find_map(|(number, unit)| {
        let digit = repeated(unit.into_iter().map(|cell| board.cells[cell]))?;
        let name = match (number / side, (number % side) as u8) {
            (2, own) if board.variant() == Some(Variant::Jigsaw) => {
                format!("region {}", region_letter(own + 1))
            }
            (kind, own) => format!("{} {}", ["row", "column", "box", "diagonal"][kind], own + 1),
        };
        Some(format!("digit {digit} twice in {name}"))
    })
}

fn repeated(mut digits: impl Iterator<Item = u8>) -> Option<u8> {
    let mut seen = 0u32;
    digits.find(|&digit| {
        let is_repeated = digit != 0 && seen >> digit & 1 == 1;
        seen |= 1 << digit;
        is_repeated
    })
}

/// Whether every row, column and box holds each digit.
#[inline]
pub fn is_solved(size: Size, cells: &[u8]) -> bool {
    match size.as_classic(cells) {
        Some(classic) => is_solved_at(Level::new(), classic),
        None => is_solved_at_any_size(size, cells),
    }
}

/// Gathers the digits of each unit as bits, in one pass over the cells.
fn is_solved_at_any_size(size: Size, cells: &[u8]) -> bool {
    let side = size.side();
    let is_full = |digits: &[u32]| digits.iter().fold(0, |all, bits| all | bits) == (2 << side) - 2;
    let mut columns = [0; LONGEST_SIDE];
    let mut is_solved = true;
    for band in cells.chunks(side * size.box_rows()) {
        let mut band_columns = [0; LONGEST_SIDE];
        for row in band.chunks(side) {
            let mut digits = 0;
            for (column, digit) in band_columns.iter_mut().zip(row) {
                *column |= 1 << digit;
                digits |= 1 << digit;
            }
            is_solved &= is_full(&[digits]);
        }
        is_solved &= band_columns[..side].chunks(size.box_columns()).all(is_full);
        columns.iter_mut().zip(band_columns).for_each(|(column, digits)| *column |= digits);
    }
    is_solved && columns[..side].chunks(1).all(is_full)
}

/// Why the cells are not a solved grid, or `None` if they are.
pub fn why_unsolved(board @ BoardRef { size, cells, .. }: BoardRef<'_>) -> Option<String> {
    let unfinished = || {
        let blank = cells.iter().take_while(|&&cell| cell != 0).count();
        let (row, column) = (blank / size.side() + 1, blank % size.side() + 1);
        format!("unfinished grid: row {row}, column {column} is blank")
    };
    (!board.is_solved()).then(|| first_clash(board).unwrap_or_else(unfinished))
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
                && first_clash(BoardRef::plain(Size::CLASSIC, &cells)).is_none();
            verdicts[usize::from(plain)] += 1;
            for level in levels() {
                assert_eq!(is_solved_at(level, &cells), plain, "{cells:?}");
            }
        }
        assert!(verdicts.iter().all(|&count| count > 5_000));
    }

    #[test]
    fn the_check_of_other_sizes_agrees_with_the_plain_one() {
        let mut rng = rng(2);
        let mut verdicts = [0; 2];
        for size in Vec::from_iter(Size::all()).repeat(280) {
            let (side, rows) = (size.side(), size.box_rows());
            let shift = |row: usize| row % rows * size.box_columns() + row / rows;
            let digit = |cell: usize| ((shift(cell / side) + cell) % side + 1) as u8;
            let mut cells = Vec::from_iter((0..size.cells()).map(digit));
            let (a, b) = (rng.below(side), rng.below(side));
            match rng.below(5) {
                0 => cells[side * a + b] = rng.below(side + 1) as u8,
                1 => (0..side).for_each(|i| cells.swap(side * a + i, side * b + i)),
                2 => cells.swap(side * a, side * a + 1),
                3 => cells.swap(b, side + b),
                _ => {}
            }
            let plain = !cells.contains(&0) && first_clash(BoardRef::plain(size, &cells)).is_none();
            verdicts[usize::from(plain)] += 1;
            assert_eq!(is_solved_at_any_size(size, &cells), plain, "{cells:?}");
        }
        assert!(verdicts.iter().all(|&count| count > 500), "{verdicts:?}");
    }

    #[test]
    fn a_clash_names_digit_and_unit() {
        let clash = |a: usize, b: usize| {
            let mut cells = [0; 81];
            (cells[a], cells[b]) = (5, 5);
            first_clash(BoardRef::plain(Size::CLASSIC, &cells))
        };
        assert_eq!(clash(9, 17).unwrap(), "digit 5 twice in row 2");
        assert_eq!(clash(2, 74).unwrap(), "digit 5 twice in column 3");
        assert_eq!(clash(70, 80).unwrap(), "digit 5 twice in box 9");
        assert_eq!(clash(0, 80), None);
    }
}
