//! The first two rows of a solved grid's form.
//!
//! The first row reads 1 to 9 in any order of the columns. So each cell of the second row tells
//! the place of a column: the one that has its digit in the first row, which is its *target*. The
//! least second row puts every target as early as it can be, and that leaves only the first stack
//! to choose: 18 orders to try for a pair of rows, instead of 1,296.

use super::partial::{Least, Partial};
use crate::permutation::reorder;
use crate::symmetry::Sides;
use crate::symmetry::sides::Line;

const UNPLACED: u8 = u8::MAX;

pub fn first_two_rows(sides: &Sides, least: &mut Least<Partial>) {
    for (side, lines) in sides.0.iter().enumerate() {
        for (first, line) in lines.iter().enumerate() {
            let mut column_of = [0; 16];
            (0..9)
                .zip(line)
                .for_each(|(column, digit)| column_of[usize::from(digit & 15)] = column);
            for second in [1, 2].map(|step| first / 3 * 3 + (first + step) % 3) {
                let mut targets = [0; 16];
                for (target, digit) in targets[..9].iter_mut().zip(lines[second]) {
                    *target = column_of[usize::from(digit & 15)];
                }
                for_each_order(&targets, least, |stacks| {
                    Partial::of_grid(side, [first, second], line, stacks)
                });
            }
        }
    }
}

fn for_each_order(
    targets: &Line,
    least: &mut Least<Partial>,
    partial: impl Fn([[u8; 3]; 3]) -> Partial,
) {
    let target = |column: u8| targets[usize::from(column & 15)];
    for stack in [[0, 1, 2], [3, 4, 5], [6, 7, 8]] {
        // Two of the three targets share a stack, so the row can start with places 3 and 4.
        let aims = [target(stack[0]) / 3, target(stack[1]) / 3, target(stack[2]) / 3];
        let orders: &[usize] = match aims {
            [a, b, c] if a == b && b == c => &[0, 1, 2, 3, 4, 5],
            [a, b, _] if a == b => &[0, 2],
            [a, _, c] if a == c => &[1, 4],
            _ => &[3, 5],
        };
        for &order in orders {
            let ([a, b, c], [first_aim, _, last_aim]) =
                (reorder(stack, order), reorder(aims, order));
            // The first four cells rule out most orders.
            let third = if first_aim == last_aim { 5 } else { 6 };
            let fourth = [a, b, c].iter().position(|&it| it == target(target(a))).unwrap_or(6);
            if (0x3400 | third << 4 | fourth as u64) << 20 > least.value {
                continue;
            }
            let (value, stacks) = follow(targets, [a, b, c]);
            if value <= least.value {
                least.offer(value, partial(stacks));
            }
        }
    }
}

/// The second row's value, and the order of all columns, that follow from the first stack.
fn follow(targets: &Line, first: [u8; 3]) -> (u64, [[u8; 3]; 3]) {
    let second_stack = targets[usize::from(first[0])] / 3;
    // The next free place in each stack.
    let mut free = [6; 3];
    (free[usize::from(first[0] / 3)], free[usize::from(second_stack)]) = (0, 3);
    let (mut columns, mut places) = ([UNPLACED; 9], [UNPLACED; 9]);
    let mut place = |column: u8, columns: &mut [u8; 9]| {
        let (place, free) = (&mut places[usize::from(column)], &mut free[usize::from(column / 3)]);
        if *place == UNPLACED {
            (*place, columns[usize::from(*free)]) = (*free, column);
            *free += 1;
        }
        *place
    };
    for column in first {
        place(column, &mut columns);
    }
    let mut value = 0;
    for at in 0..9 {
        if columns[at] == UNPLACED {
            // Only the last of the second stack can be nobody's target by its turn.
            place(9 * second_stack + 3 - columns[3] - columns[4], &mut columns);
        }
        value = value << 4 | u64::from(place(targets[usize::from(columns[at])], &mut columns));
    }
    (value, bytemuck::must_cast(columns))
}
