//! Candidates, in the plainest form. No logic here or in the checker comes from the library.

use std::collections::BTreeSet;

use serde_json::{Value, json};

pub type Cell = (u8, u8);
pub type Candidate = (Cell, u8);
pub type Unit = BTreeSet<Cell>;

#[derive(Clone)]
pub struct Board {
    /// The rows and columns of a box.
    boxed: (u8, u8),
    /// Row by row, with 0 for an open cell.
    pub digits: Vec<u8>,
    pub candidates: BTreeSet<Candidate>,
}

impl Board {
    /// It takes only the cells and the shape of the boxes from the library's board.
    pub fn of(puzzle: &sudoku_gen::Board) -> Self {
        let boxed = (puzzle.size().box_rows() as u8, puzzle.size().box_columns() as u8);
        let mut board = Self { boxed, digits: puzzle.cells().into(), candidates: BTreeSet::new() };
        let side = board.side();
        let in_cell = |cell| (1..=side).map(move |digit| (cell, digit));
        board.candidates = board.all_cells().flat_map(in_cell).collect();
        for (cell, &clue) in board.all_cells().zip(puzzle.cells()).filter(|it| *it.1 != 0) {
            board.place((cell, clue));
        }
        board
    }

    pub fn side(&self) -> u8 {
        self.boxed.0 * self.boxed.1
    }

    pub fn all_cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let side = self.side();
        (1..=side).flat_map(move |row| (1..=side).map(move |column| (row, column)))
    }

    fn box_of(&self, (row, column): Cell) -> u8 {
        (row - 1) / self.boxed.0 * self.boxed.0 + (column - 1) / self.boxed.1 + 1
    }

    /// Whether two candidates cannot both be true.
    pub fn clash(&self, (a, digit): Candidate, (b, other): Candidate) -> bool {
        let share_a_unit = || a.0 == b.0 || a.1 == b.1 || self.box_of(a) == self.box_of(b);
        if a == b { digit != other } else { digit == other && share_a_unit() }
    }

    pub fn unit(&self, value: &Value) -> Unit {
        let (kind, wanted) = value.as_object().unwrap().iter().next().unwrap();
        let of = |cell: Cell| match &**kind {
            "row" => cell.0,
            "column" => cell.1,
            "box" => self.box_of(cell),
            other => panic!("{other} is no kind of unit"),
        };
        self.all_cells().filter(|&cell| of(cell) == number(wanted)).collect()
    }

    pub fn all_units(&self) -> impl Iterator<Item = Unit> {
        let of_kind = |kind: &'static str| (1..=self.side()).map(move |it| json!({ kind: it }));
        ["row", "column", "box"].into_iter().flat_map(of_kind).map(|name| self.unit(&name))
    }

    fn index(&self, (row, column): Cell) -> usize {
        usize::from(self.side()) * usize::from(row - 1) + usize::from(column - 1)
    }

    pub fn digit_in(&self, cell: Cell) -> u8 {
        self.digits[self.index(cell)]
    }

    pub fn place(&mut self, placed: Candidate) {
        assert!(self.candidates.remove(&placed), "{placed:?} is no candidate");
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.retain(|&other| !self.clash(placed, other));
        self.candidates = candidates;
        let index = self.index(placed.0);
        self.digits[index] = placed.1;
    }

    pub fn in_cell(&self, cell: Cell) -> BTreeSet<Candidate> {
        self.candidates.range((cell, 1)..=(cell, self.side())).copied().collect()
    }

    pub fn in_unit(&self, unit: &Unit, digit: u8) -> BTreeSet<Candidate> {
        unit.iter().map(|&cell| (cell, digit)).filter(|it| self.candidates.contains(it)).collect()
    }

    pub fn without(&self, gone: impl Fn(Candidate) -> bool) -> Self {
        let candidates = self.candidates.iter().copied().filter(|&it| !gone(it)).collect();
        Self { candidates, digits: self.digits.clone(), boxed: self.boxed }
    }

    /// Whether these open cells can be filled beside what is `chosen`, in a way that `is_good`.
    pub fn can_fill(
        &self,
        cells: &[Cell],
        chosen: &[Candidate],
        is_good: &dyn Fn(&[Candidate]) -> bool,
    ) -> bool {
        let Some((&cell, rest)) = cells.split_first() else { return is_good(chosen) };
        self.in_cell(cell).into_iter().any(|next| {
            chosen.iter().all(|&it| !self.clash(it, next))
                && self.can_fill(rest, &[chosen, &[next]].concat(), is_good)
        })
    }
}

pub fn number(value: &Value) -> u8 {
    value.as_u64().unwrap().try_into().unwrap()
}

pub fn cell(value: &Value) -> Cell {
    (number(&value[0]), number(&value[1]))
}

pub fn candidate(value: &Value) -> Candidate {
    (cell(value), number(&value[2]))
}

/// A list that may be absent.
pub fn list<T>(value: &Value, item: impl Fn(&Value) -> T) -> Vec<T> {
    value.as_array().into_iter().flatten().map(item).collect()
}
