//! The *quick form*: one representative for all equivalents of a board whose solution is known.
//!
//! Every row and column gets a *colour* that no symmetry changes. Among the arrangements whose
//! columns are sorted by colour and whose first row has the least colour, the form is the least
//! once the first row reads 1 to 9. Equivalent grids have the same such arrangements, so they
//! get the same form; and a form is an arrangement of its grid, so no others do. The colours
//! only decide the speed: most grids have one arrangement instead of 23,328.

use std::array::from_fn;

use super::Arrangement;
use crate::base::permutation::reorder;
use crate::base::random::mix;
use crate::board::Cells;

type Square = [[u8; 9]; 9];
type Colours = [u64; 9];

/// The least arrangement so far: its grid's rows as numbers, its cells, and where they are from.
type BestForm = ([u64; 9], Cells, Arrangement);

/// The quick form of a puzzle or grid, given its one solution.
pub fn quick_form(cells: &Cells, solution: &Cells) -> Cells {
    least(cells, solution).1
}

/// The arrangement that gives the quick form. Ratings on the SE scale are made on that
/// form, so it must never change.
pub fn to_quick_form(cells: &Cells, solution: &Cells) -> Arrangement {
    least(cells, solution).2
}

fn rows_of(cells: &Cells, transpose: bool) -> Square {
    from_fn(|row| {
        from_fn(|column| cells[if transpose { 9 * column + row } else { 9 * row + column }])
    })
}

/// The colours of the rows, and of the columns.
fn colours(sides: &[Square; 2]) -> [Colours; 2] {
    let [along_rows, along_columns] = sides.each_ref().map(cycle_marks);
    let [mut rows, mut columns] = [[0u64; 9]; 2];
    for (row, column) in (0..81).map(|cell| (cell / 9, cell % 9)) {
        let (own, other) = (along_rows[row][column], along_columns[column][row]);
        rows[row] = rows[row].wrapping_add(mix(u64::from(own) << 32 | u64::from(other)));
        columns[column] =
            columns[column].wrapping_add(mix(u64::from(other) << 32 | u64::from(own)));
    }
    [rows, columns]
}

/// Two rows of a band define a permutation: from a digit's column in one to its column in the
/// other. A cell's mark tells how long its cycles with the two other rows are.
fn cycle_marks(rows: &Square) -> [[u32; 9]; 9] {
    let mut marks = [[0u32; 9]; 9];
    for row in 0..9 {
        let partner = row / 3 * 3 + (row + 1) % 3;
        let mut column_of = [0; 16];
        for (column, digit) in (0..).zip(rows[partner]) {
            column_of[usize::from(digit & 15)] = column;
        }
        let mut step = [0u8; 16];
        for (next, digit) in step.iter_mut().zip(rows[row]) {
            *next = column_of[usize::from(digit & 15)];
        }
        for column in 0..9 {
            let mut at = step[column];
            // Lengths 2, 3 and 4 are told apart. Longer cycles all get the same mark.
            let mut mark = 1;
            for length in 2..=4 {
                at = step[usize::from(at & 15)];
                mark += u32::from(usize::from(at) == column) << (4 * length);
            }
            marks[row][column] += mark;
            marks[partner][column] += mark;
        }
    }
    marks
}

fn least(cells: &Cells, solution: &Cells) -> BestForm {
    let sides = [false, true].map(|transpose| rows_of(solution, transpose));
    let colours = colours(&sides);
    let first_colour = colours.as_flattened().iter().min().copied();
    let mut best = ([u64::MAX; 9], [u8::MAX; 81], Arrangement::default());
    for side in 0..2 {
        let first_rows = (0..9).filter(|&row| Some(colours[side][row]) == first_colour);
        if first_rows.clone().next().is_none() {
            continue;
        }
        let puzzle = rows_of(cells, side == 1);
        for columns in sorted_orders(&colours[1 - side]) {
            for first in first_rows.clone() {
                arrange(&puzzle, &sides[side], side == 1, first, &columns, &mut best);
            }
        }
    }
    best
}

/// Every order of the columns in which colours ascend within stacks, and from stack to stack.
fn sorted_orders(colours: &Colours) -> Vec<[usize; 9]> {
    fn ascending<K: Ord>(
        items: [usize; 3],
        key: impl Fn(usize) -> K + Clone,
    ) -> impl Iterator<Item = [usize; 3]> + Clone {
        (0..6)
            .map(move |order| reorder(items, order))
            .filter(move |&[a, b, c]| key(a) <= key(b) && key(b) <= key(c))
    }
    let within = |stack: usize| ascending(from_fn(|at| 3 * stack + at), |column| colours[column]);
    let stack_colour = |stack: usize| {
        colours[3 * stack..][..3].iter().fold(0, |sum: u64, &colour| sum.wrapping_add(colour))
    };
    let mut orders = vec![];
    for [first, second, third] in ascending([0, 1, 2], stack_colour) {
        for a in within(first) {
            for b in within(second) {
                orders.extend(within(third).map(|c| from_fn(|at| [a, b, c][at / 3][at % 3])));
            }
        }
    }
    orders
}

/// Relabels by row `first`, sorts the other rows and bands, and keeps the result if it is less.
fn arrange(
    puzzle: &Square,
    grid: &Square,
    is_transposed: bool,
    first: usize,
    columns: &[usize; 9],
    best: &mut BestForm,
) {
    let mut names = [0; 16];
    for (name, &column) in (1..).zip(columns) {
        names[usize::from(grid[first][column] & 15)] = name;
    }
    let renamed = |row: &[u8; 9]| columns.map(|column| names[usize::from(row[column] & 15)]);
    // A row as one number, with its index below it. The first row is the least there can be.
    let key = |row: usize| {
        renamed(&grid[row]).iter().fold(0, |key, &digit| (key | u64::from(digit)) << 4) | row as u64
    };
    let band = |band: usize| {
        let mut keys: [u64; 3] = from_fn(|row| key(3 * band + row));
        keys.sort_unstable();
        keys
    };
    let top = band(first / 3);
    if top.map(|key| key >> 4)[..] > best.0[..3] {
        return;
    }
    let (second, third) = (band((first / 3 + 1) % 3), band((first / 3 + 2) % 3));
    let bands = [top, second.min(third), second.max(third)];
    let keys: [u64; 9] = from_fn(|row| bands[row / 3][row % 3]);
    let rows = keys.map(|key| renamed(&puzzle[(key & 15) as usize]));
    let arrangement = Arrangement {
        is_transposed,
        rows: keys.map(|key| (key & 15) as u8),
        columns: columns.map(|column| column as u8),
        digits: columns.map(|column| grid[first][column] - 1),
    };
    let cells = from_fn(|cell| rows[cell / 9][cell % 9]);
    *best = (*best).min((keys.map(|key| key >> 4), cells, arrangement));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{cyclic_grid, least_of_all, rng, scrambled, thinned};
    use crate::{Grid, Grids};

    #[test]
    fn forms_are_equal_exactly_where_brute_force_finds_records_equivalent() {
        let mut rng = rng(18);
        let mut records = vec![];
        for Grid(grid) in Grids::new(8).iter().take(2).chain([cyclic_grid()]) {
            records.extend([(grid, grid), (thinned(&grid, 30, &mut rng), grid)]);
        }
        // The cyclic grid has symmetries of its own, so some of these are equivalent.
        for blanks in [[0, 1], [27, 28], [0, 3], [0, 40], [10, 50]] {
            let mut puzzle = cyclic_grid().0;
            blanks.into_iter().for_each(|cell| puzzle[cell] = 0);
            records.push((puzzle, cyclic_grid().0));
        }
        let mut forms = vec![];
        let mut classes = vec![];
        for (puzzle, solution) in &records {
            let form = quick_form(puzzle, solution);
            let class = least_of_all(puzzle);
            assert_eq!(least_of_all(&form), class);
            assert!(
                forms
                    .iter()
                    .map(|other| *other == form)
                    .eq(classes.iter().map(|other| *other == class))
            );
            forms.push(form);
            classes.push(class);
        }
        assert_eq!(forms[6], forms[7]);
    }

    #[test]
    fn equivalent_records_have_one_form() {
        let grids = Grids::new(8).iter().take(500).chain([cyclic_grid(); 20]);
        for (seed, grid) in (0..).zip(grids) {
            let puzzle = thinned(&grid.0, 30, &mut rng(seed));
            let [other_puzzle, other_grid] =
                [puzzle, grid.0].map(|cells| scrambled(&cells, &mut rng(!seed)));
            let grid_form = quick_form(&grid.0, &grid.0);
            let puzzle_form = quick_form(&puzzle, &grid.0);
            assert_eq!(to_quick_form(&puzzle, &grid.0).apply(&puzzle), puzzle_form);
            assert_eq!(quick_form(&other_grid, &other_grid), grid_form);
            assert_eq!(quick_form(&other_puzzle, &other_grid), puzzle_form);
        }
    }

    #[test]
    fn unrelated_grids_have_different_forms() {
        let grids = Grids::new(9).uniform(true).iter().take(2_000);
        let forms: std::collections::HashSet<_> =
            grids.map(|grid| quick_form(&grid.0, &grid.0)).collect();
        assert_eq!(forms.len(), 2_000);
    }
}
