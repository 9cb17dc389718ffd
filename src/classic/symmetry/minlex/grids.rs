//! The first two rows of a solved grid's form.
//!
//! The first row reads 1 to 9 in any order of the columns. So each cell of the second row tells
//! the place of a column: the one that has its digit in the first row, which is its *target*. The
//! least second row puts every target as early as it can be, and that leaves only the first stack
//! to choose: 18 orders to try for a pair of rows, instead of 1,296.

use super::partial::{Least, Partial};
use super::{PaddedLine, Sides};

/// The other two columns of each column's stack.
const NEIGHBOURS: [[u8; 2]; 9] =
    [[1, 2], [0, 2], [0, 1], [4, 5], [3, 5], [3, 4], [7, 8], [6, 8], [6, 7]];

pub fn first_two_rows(sides: &Sides, least: &mut Least<Partial>) {
    for (side, lines) in sides.iter().enumerate() {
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
    targets: &PaddedLine,
    least: &mut Least<Partial>,
    partial: impl Fn([[u8; 3]; 3]) -> Partial,
) {
    let target = |column: u8| targets[usize::from(column & 15)];
    // A band's stacks are alike: each has its three targets in one stack, or each has two.
    let third_place =
        if target(0) / 3 == target(1) / 3 && target(1) / 3 == target(2) / 3 { 5 } else { 6 };
    for (a, [left, right]) in (0..).zip(NEIGHBOURS) {
        // The row starts with places 3 and 4. Its fourth is 0 only if `a` is its target's target.
        let fourth_place = u64::from(target(target(a)) != a);
        if (0x3400 | third_place << 4 | fourth_place) << 20 > least.value {
            continue;
        }
        for [b, c] in [[left, right], [right, left]] {
            if target(b) / 3 == target(a) / 3 {
                let (value, stacks) = follow(targets, [a, b, c]);
                if value <= least.value {
                    least.offer(value, partial(stacks));
                }
            }
        }
    }
}

/// The second row's value, and the order of all columns, that follow from the first stack.
fn follow(targets: &PaddedLine, [a, b, c]: [u8; 3]) -> (u64, [[u8; 3]; 3]) {
    let target = |column: u8| targets[usize::from(column & 15)];
    let (d, e) = (target(a), target(b));
    // The three columns of stack s add up to 9s + 3.
    let f = 9 * (d / 3) + 3 - d - e;
    // The last stack's columns are three of these four targets, and stand in their order.
    let last_stack = 3 - a / 3 - d / 3;
    let mut last = [0; 4];
    let mut count = 0;
    for column in [target(c), target(d), target(e), target(f)] {
        last[count & 3] = column;
        count += usize::from(column / 3 == last_stack);
    }
    let stacks = [[a, b, c], [d, e, f], [last[0], last[1], last[2]]];

    let columns = stacks.as_flattened();
    let mut places = [0; 16];
    (0..).zip(columns).for_each(|(place, column)| places[usize::from(column & 15)] = place);
    let place_of_target = |&column: &u8| places[usize::from(target(column) & 15)];
    (
        columns
            .iter()
            .map(place_of_target)
            .fold(0, |value, place: u8| value << 4 | u64::from(place)),
        stacks,
    )
}
