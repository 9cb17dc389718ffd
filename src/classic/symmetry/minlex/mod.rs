//! The minlex form, built a row at a time.
//!
//! A [`Partial`] is a way to lay out the first rows. Only those whose rows are the least possible
//! are kept, and each is tried with every row that may come next. Columns that have been equal so
//! far stay *tied* until a row tells them apart, so a sparse board has few partials. A solved grid
//! ties nothing, and has a shortcut to its first two rows instead.

mod grids;
mod partial;

use super::Arrangement;
use crate::base::bits::ones;
use crate::board::{Cells, Size, is_complete, is_solved};
use partial::{Least, Partial};

/// Fewer partials are not worth sorting to find the ones that repeat.
const FEW: usize = 32;

/// Nine cells, padded with zeros so that any four bits can index the array.
type PaddedLine = [u8; 16];

/// A board's rows, and then its columns.
type Sides = [[PaddedLine; 9]; 2];

/// Holds buffers, to be reused for one board after another.
#[derive(Default)]
pub struct Minlex {
    partials: Least<Partial>,
    next: Least<Partial>,
    /// Partials by number, each with a row that may follow it.
    choices: Least<(usize, usize)>,
}

impl Minlex {
    pub fn form(&mut self, cells: &Cells) -> Cells {
        self.arrangement(cells).apply(cells)
    }

    /// An arrangement that gives the form.
    pub fn arrangement(&mut self, cells: &Cells) -> Arrangement {
        self.search(&sides_of(cells), is_complete(cells) && is_solved(Size::CLASSIC, cells))
    }

    fn search(&mut self, sides: &Sides, is_grid: bool) -> Arrangement {
        self.partials.clear();
        match is_grid {
            true => grids::first_two_rows(sides, &mut self.partials),
            false => self.partials.items.extend(Partial::starts()),
        }
        let has_outlines = is_grid || !sides.as_flattened().iter().any(has_a_digit_twice);
        for height in self.partials.items[0].height()..9 {
            self.choose_rows(sides, has_outlines);
            self.next.clear();
            for &(number, row) in &self.choices.items {
                self.partials.items[number].add_row(sides, row, &mut self.next);
            }
            std::mem::swap(&mut self.partials, &mut self.next);
            // A board with many symmetries of its own reaches the same state in many ways.
            if height >= 2 && self.partials.items.len() > FEW {
                self.partials.items.sort_by_key(Partial::prospects);
                self.partials.items.dedup_by_key(|partial| partial.prospects());
            }
        }
        self.partials.items[0].arrangement()
    }

    /// Rules out most rows by their outlines, which cost far less than laying them out.
    fn choose_rows(&mut self, sides: &Sides, has_outlines: bool) {
        self.choices.clear();
        for (number, partial) in self.partials.items.iter().enumerate() {
            for row in ones(partial.next_rows()) {
                let outline = if has_outlines { partial.outline(sides, row) } else { 0 };
                self.choices.offer(outline, (number, row));
            }
        }
    }
}

fn sides_of(cells: &Cells) -> Sides {
    let mut sides = [[[0; 16]; 9]; 2];
    for (row, line) in cells.as_chunks::<9>().0.iter().enumerate() {
        for (column, &cell) in line.iter().enumerate() {
            (sides[0][row][column], sides[1][column][row]) = (cell, cell);
        }
    }
    sides
}

fn has_a_digit_twice(line: &PaddedLine) -> bool {
    let (mut seen, mut twice) = (0u16, 0);
    for digit in &line[..9] {
        twice |= seen & 1 << digit;
        seen |= 1 << digit;
    }
    twice > 1
}

#[cfg(test)]
mod tests;
