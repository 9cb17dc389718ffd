//! The first rows of an arrangement, and the ways to add one more.

use std::array::from_fn;

use super::{PaddedLine, Sides};
use crate::base::permutation::{ORDERS, reorder};
use crate::classic::symmetry::Arrangement;

/// The name of a digit that has not appeared yet. It is greater than every real name.
const UNNAMED: u8 = 15;

/// The two ties of a stack, as bits.
const LEFT_PAIR: u8 = 1;
const RIGHT_PAIR: u8 = 2;

/// For a stack's ties, the numbers of the [`ORDERS`] that move only tied columns.
const FREE_ORDERS: [&[usize]; 4] = [&[0], &[0, 2], &[0, 1], &[0, 1, 2, 3, 4, 5]];

/// The items with the least value so far. A row's value has four bits for each cell.
pub struct Least<T> {
    pub value: u64,
    pub items: Vec<T>,
}

impl<T> Default for Least<T> {
    fn default() -> Self {
        Self { value: u64::MAX, items: vec![] }
    }
}

impl<T> Least<T> {
    pub fn clear(&mut self) {
        self.value = u64::MAX;
        self.items.clear();
    }

    #[inline(always)]
    pub fn offer(&mut self, value: u64, item: T) {
        if value < self.value {
            self.value = value;
            self.items.clear();
        }
        if value == self.value {
            self.items.push(item);
        }
    }
}

#[derive(Clone, Copy)]
pub struct Partial {
    side: u8,
    rows: [u8; 9],
    height: u8,
    /// The rows so far, as a set.
    used: u16,
    stacks: [[u8; 3]; 3],
    /// For each stack, the neighbouring columns that have been equal in every row.
    ties: [u8; 3],
    /// What each digit is written as. Names are given in order of appearance, and 0 stays 0.
    names: [u8; 16],
    named: u8,
}

impl Partial {
    /// The arrangements before any row is chosen: the board and its transpose, each with every order of its
    /// stacks.
    pub fn starts() -> impl Iterator<Item = Self> {
        (0..2 * ORDERS.len()).map(|number| Self {
            ties: [LEFT_PAIR | RIGHT_PAIR; 3],
            ..Self::new(number / 6, reorder([[0, 1, 2], [3, 4, 5], [6, 7, 8]], number % 6))
        })
    }

    /// Two rows with no blank, in these columns.
    pub fn of_grid(
        side: usize,
        rows: [usize; 2],
        first: &PaddedLine,
        stacks: [[u8; 3]; 3],
    ) -> Self {
        let mut partial = Self::new(side, stacks).with_row(rows[0]).with_row(rows[1]);
        for &column in stacks.as_flattened() {
            partial.name(first[usize::from(column & 15)]);
        }
        partial
    }

    fn new(side: usize, stacks: [[u8; 3]; 3]) -> Self {
        let mut names = [UNNAMED; 16];
        names[0] = 0;
        let side = side as u8;
        Self { side, rows: [0; 9], height: 0, used: 0, stacks, ties: [0; 3], names, named: 0 }
    }

    pub fn height(&self) -> u8 {
        self.height
    }

    /// The rest of the band that has been started, or else any row that is left.
    pub fn next_rows(&self) -> u16 {
        match usize::from(self.height) {
            0 | 3 | 6 => 0o777 & !self.used,
            height => 0o7 << (self.rows[height - 1] / 3 * 3) & !self.used,
        }
    }

    /// Everything that decides which rows can follow.
    pub fn prospects(&self) -> impl Ord + use<> {
        (self.side, self.used, self.stacks, self.ties, self.names)
    }

    /// The least value that a row can take next, with [`UNNAMED`] for its new digits. As long as
    /// no digit is twice in a row, outlines compare as the rows would.
    #[inline]
    pub fn outline(&self, sides: &Sides, row: usize) -> u64 {
        let line = &sides[usize::from(self.side)][row];
        let in_order = |a: u8, b: u8, tie: u8| if tie != 0 && b < a { (b, a) } else { (a, b) };
        let mut value = 0;
        for (columns, ties) in self.stacks.iter().zip(self.ties) {
            let name = |at: usize| self.name_of(line[usize::from(columns[at] & 15)]);
            let (a, b) = in_order(name(0), name(1), ties & LEFT_PAIR);
            let (b, c) = in_order(b, name(2), ties & RIGHT_PAIR);
            let (a, b) = in_order(a, b, ties & LEFT_PAIR);
            value = extended(value, [a, b, c]);
        }
        value
    }

    /// Offers every way of laying out `row` next that could be the least.
    pub fn add_row(&self, sides: &Sides, row: usize, least: &mut Least<Self>) {
        self.with_row(row).lay_out(&sides[usize::from(self.side)][row], 0, 0, least);
    }

    /// `value` is that of the row's cells before `stack`.
    fn lay_out(&self, line: &PaddedLine, stack: usize, value: u64, least: &mut Least<Self>) {
        let ties = self.ties[stack];
        for &order in FREE_ORDERS[usize::from(ties)] {
            let columns = reorder(self.stacks[stack], order);
            let cell = |at: usize| line[usize::from(columns[at] & 15)];
            // Of two tied columns, the lower name goes first. If they stay tied, one order will do.
            let is_backwards = |at: usize| match cell(at) == cell(at + 1) {
                true => columns[at] > columns[at + 1],
                false => self.name_of(cell(at)) > self.name_of(cell(at + 1)),
            };
            if ties & pairs_where(is_backwards) != 0 {
                continue;
            }
            let mut next = *self;
            next.stacks[stack] = columns;
            next.ties[stack] &= pairs_where(|at| cell(at) == cell(at + 1));
            let value =
                extended(value, [next.name(cell(0)), next.name(cell(1)), next.name(cell(2))]);
            if stack == 2 {
                least.offer(value, next);
            } else if value << (12 * (2 - stack)) <= least.value {
                next.lay_out(line, stack + 1, value, least);
            }
        }
    }

    /// Call it with all nine rows. Digits that never appeared get the last names.
    pub fn arrangement(mut self) -> Arrangement {
        let mut digits = [0; 9];
        for digit in 1..=9 {
            digits[usize::from(self.name(digit)) - 1] = digit - 1;
        }
        let columns = from_fn(|at| self.stacks[at / 3][at % 3]);
        Arrangement { is_transposed: self.side == 1, rows: self.rows, columns, digits }
    }

    fn with_row(mut self, row: usize) -> Self {
        self.rows[usize::from(self.height)] = row as u8;
        Self { height: self.height + 1, used: self.used | 1 << row, ..self }
    }

    #[inline(always)]
    fn name_of(&self, digit: u8) -> u8 {
        self.names[usize::from(digit & 15)]
    }

    /// The digit's name. A digit that had none gets the next free name.
    #[inline(always)]
    fn name(&mut self, digit: u8) -> u8 {
        let name = &mut self.names[usize::from(digit & 15)];
        self.named += u8::from(*name == UNNAMED);
        *name = self.named.min(*name);
        *name
    }
}

/// The pairs of a stack that pass a test, which gets the place of a pair's first column.
#[inline(always)]
fn pairs_where(test: impl Fn(usize) -> bool) -> u8 {
    (u8::from(test(0)) * LEFT_PAIR) | (u8::from(test(1)) * RIGHT_PAIR)
}

/// A value with three more cells.
#[inline(always)]
fn extended(value: u64, [a, b, c]: [u8; 3]) -> u64 {
    value << 12 | u64::from(a) << 8 | u64::from(b) << 4 | u64::from(c)
}
