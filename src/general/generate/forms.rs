//! Reduced forms: all of them for a small size, or one drawn by a random walk.
//!
//! A grid is *reduced* if its first box reads 1, 2, 3 and so on, the other stacks and their columns
//! are sorted by the top row, and the other bands and their rows by the left column. Every grid is
//! exactly one transform of exactly one reduced form, so two transforms never give the same grid.

use fearless_simd::Level;

use crate::base::pipeline::Cancel;
use crate::base::random::Rng;
use crate::board::Size;
use crate::general::geometry::Geometry;
use crate::general::solve::Completions;
use crate::general::transform::{PaddedRows, Transform};

/// At 9 x 9, one move for each cell leaves a measurable bias, and two leave none.
pub const MOVES_PER_CELL: usize = 2;

/// Small boards get a margin, since it costs them little.
pub const FEWEST_MOVES: usize = 400;

/// The reduced forms of a small size, ascending.
pub fn all_forms(size: Size) -> Vec<Vec<u8>> {
    let geometry = Geometry::of(size);
    let mut start = vec![0; size.cells()];
    (0..size.side()).for_each(|at| start[first_box_cell(geometry, at)] = at as u8 + 1);
    if size.box_rows() == 2 {
        // There is only one other stack, so the sorted top row is known.
        (0..size.side()).for_each(|column| start[column] = column as u8 + 1);
    }
    let mut completions = Completions::new(size, &start);
    let mut forms = vec![];
    while let Ok(Some(grid)) = completions.next(&Cancel::default()) {
        let sorting = reducing(size, grid.cells());
        if [sorting.rows, sorting.columns] == [Transform::NONE.rows; 2] {
            forms.push(grid.cells().to_vec());
        }
    }
    forms.sort_unstable();
    forms
}

/// The reduced form of the grid that some random moves lead to.
pub fn drawn_form(size: Size, moves: usize, rng: &mut Rng) -> Vec<u8> {
    let mut walk = Walk::new(size);
    (0..moves).for_each(|_| walk.step(rng));
    let mut form = vec![];
    reducing(size, &walk.cells).apply(Level::new(), &PaddedRows::of(size, &walk.cells), &mut form);
    form
}

fn first_box_cell(geometry: &Geometry, place: usize) -> usize {
    geometry.cell_at(2 * geometry.side, place)
}

/// The transform that takes a grid to its reduced form.
fn reducing(size: Size, grid: &[u8]) -> Transform {
    let side = size.side();
    let Transform { mut rows, mut columns, mut digits } = Transform::NONE;
    for place in 0..side {
        digits[usize::from(grid[first_box_cell(Geometry::of(size), place)])] = place as u8 + 1;
    }
    let sort = |lines: &mut [u8], width: usize, stride: usize| {
        let head = |&line: &u8| digits[usize::from(grid[usize::from(line) * stride])];
        let least_in_group =
            |line: &u8| (line - line % width as u8..).take(width).map(|line| head(&line)).min();
        lines[width..side].sort_by_key(|line| (least_in_group(line), head(line)));
    };
    sort(&mut columns, size.box_columns(), 1);
    sort(&mut rows, size.box_rows(), side);
    Transform { rows, columns, digits }
}

/// A move swaps two digits, two rows of a band or two columns of a stack, in as few cells as keeps
/// the grid valid. Each undoes itself and is as likely as its undoing, so the walk favours none of
/// the grids that it can reach.
struct Walk {
    size: Size,
    geometry: &'static Geometry,
    cells: Vec<u8>,
    /// For each unit and digit, its cell.
    cell_with: Vec<[u16; 32]>,
    /// The cells of a move, each with its new digit.
    changes: Vec<(usize, u8)>,
}

impl Walk {
    /// It starts at the grid whose rows are all shifts of the first.
    fn new(size: Size) -> Self {
        let geometry = Geometry::of(size);
        let side = size.side();
        let shift = |row: usize| row * size.box_columns() + row / size.box_rows();
        let digit = |cell: usize| ((shift(cell / side) + cell) % side + 1) as u8;
        let mut walk = Self {
            size,
            geometry,
            cells: vec![0; size.cells()],
            cell_with: vec![[0; 32]; geometry.units()],
            changes: (0..size.cells()).map(|cell| (cell, digit(cell))).collect(),
        };
        walk.make_changes();
        walk
    }

    fn step(&mut self, rng: &mut Rng) {
        const ROW: usize = 0;
        const COLUMN: usize = 1;
        let side = self.size.side();
        let start = rng.below(self.cells.len());
        match rng.below(3) {
            ROW => self.swap_lines(start, ROW, self.size.box_rows(), side, rng),
            COLUMN => self.swap_lines(start, COLUMN, self.size.box_columns(), 1, rng),
            _ => {
                let other = other_than(usize::from(self.cells[start]) - 1, side, rng);
                self.swap_digits(start, other as u8 + 1);
            }
        }
        self.make_changes();
    }

    /// Swaps `start` with the cell across in another line of its group, and goes on at the digit
    /// that its line then has twice. Lines of this kind come in groups of `width`, `stride` apart.
    fn swap_lines(
        &mut self,
        start: usize,
        kind: usize,
        width: usize,
        stride: usize,
        rng: &mut Rng,
    ) {
        let line = usize::from(self.geometry.homes[start][kind].unit);
        let own = line % width;
        let other = other_than(own, width, rng);
        let mut cell = start;
        loop {
            let across = cell + other * stride - own * stride;
            self.changes.extend([(cell, self.cells[across]), (across, self.cells[cell])]);
            cell = self.cell_with[line][usize::from(self.cells[across])].into();
            if cell == start {
                return;
            }
        }
    }

    /// Gives `start` another digit, and swaps the two digits wherever that makes them clash.
    fn swap_digits(&mut self, start: usize, digit: u8) {
        let both = self.cells[start] ^ digit;
        // A cell that is to change is blank meanwhile, so that it is taken only once.
        self.cells[start] = 0;
        self.changes.push((start, digit));
        let mut done = 0;
        while let Some(&(cell, new)) = self.changes.get(done) {
            for home in self.geometry.homes[cell] {
                let clashing =
                    usize::from(self.cell_with[usize::from(home.unit)][usize::from(new)]);
                // A branch here would be mispredicted all the time.
                let is_new = std::mem::take(&mut self.cells[clashing]) != 0;
                self.changes.push((clashing, new ^ both));
                self.changes.truncate(self.changes.len() - usize::from(!is_new));
            }
            done += 1;
        }
    }

    fn make_changes(&mut self) {
        for (cell, digit) in self.changes.drain(..) {
            self.cells[cell] = digit;
            for home in self.geometry.homes[cell] {
                self.cell_with[usize::from(home.unit)][usize::from(digit)] = cell as u16;
            }
        }
    }
}

/// Any number below `bound` but this one.
fn other_than(number: usize, bound: usize, rng: &mut Rng) -> usize {
    let other = rng.below(bound - 1);
    other + usize::from(other >= number)
}
