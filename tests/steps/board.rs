//! Candidates, in the plainest form. Nothing here or in the checker comes from the library.

use std::collections::BTreeSet;

use serde_json::Value;

pub type Cell = (u8, u8);
pub type Candidate = (Cell, u8);
pub type Unit = BTreeSet<Cell>;

#[derive(Clone)]
pub struct Board {
    pub digits: Vec<u8>,
    pub candidates: BTreeSet<Candidate>,
}

pub fn all_cells() -> impl Iterator<Item = Cell> {
    (1..=9).flat_map(|row| (1..=9).map(move |column| (row, column)))
}

fn box_of((row, column): Cell) -> u8 {
    (row - 1) / 3 * 3 + (column - 1) / 3 + 1
}

pub fn sees(a: Cell, b: Cell) -> bool {
    a != b && (a.0 == b.0 || a.1 == b.1 || box_of(a) == box_of(b))
}

/// Whether two candidates cannot both be true.
pub fn clash(a: Candidate, b: Candidate) -> bool {
    if a.0 == b.0 { a.1 != b.1 } else { a.1 == b.1 && sees(a.0, b.0) }
}

pub fn all_units() -> impl Iterator<Item = Unit> {
    ["row", "column", "box"]
        .into_iter()
        .flat_map(|kind| (1..=9).map(move |it| unit(&serde_json::json!({ kind: it }))))
}

impl Board {
    pub fn new(puzzle: &str) -> Self {
        let candidates = all_cells().flat_map(|cell| (1..=9).map(move |digit| (cell, digit)));
        let mut board = Self { digits: vec![b'.'; 81], candidates: candidates.collect() };
        for (cell, clue) in all_cells().zip(puzzle.bytes()).filter(|&(_, clue)| clue != b'.') {
            board.place((cell, clue - b'0'));
        }
        board
    }

    pub fn place(&mut self, placed: Candidate) {
        assert!(self.candidates.remove(&placed), "{placed:?} is no candidate");
        self.candidates.retain(|&other| !clash(placed, other));
        let ((row, column), digit) = placed;
        self.digits[usize::from(9 * (row - 1) + column - 1)] = b'0' + digit;
    }

    pub fn in_cell(&self, cell: Cell) -> BTreeSet<Candidate> {
        self.candidates.range((cell, 1)..=(cell, 9)).copied().collect()
    }

    pub fn in_unit(&self, unit: &Unit, digit: u8) -> BTreeSet<Candidate> {
        unit.iter().map(|&cell| (cell, digit)).filter(|it| self.candidates.contains(it)).collect()
    }

    pub fn without(&self, gone: impl Fn(Candidate) -> bool) -> Self {
        let candidates = self.candidates.iter().copied().filter(|&it| !gone(it)).collect();
        Self { candidates, digits: self.digits.clone() }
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
            chosen.iter().all(|&it| !clash(it, next))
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

pub fn unit(value: &Value) -> Unit {
    let (kind, wanted) = value.as_object().unwrap().iter().next().unwrap();
    let of = |cell: Cell| match &**kind {
        "row" => cell.0,
        "column" => cell.1,
        "box" => box_of(cell),
        other => panic!("{other} is no kind of unit"),
    };
    all_cells().filter(|&cell| of(cell) == number(wanted)).collect()
}

/// A list that may be absent.
pub fn list<T>(value: &Value, item: impl Fn(&Value) -> T) -> Vec<T> {
    value.as_array().into_iter().flatten().map(item).collect()
}
