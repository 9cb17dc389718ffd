//! The plain twin of the ladder: each technique from its definition, on lists of candidates.
//! It shares no code or table with the fast one.

use std::collections::BTreeSet;

/// A cell and a digit from 1.
pub type CellDigit = (usize, u8);

/// The candidates of the open cells. A filled cell has none.
#[derive(Clone)]
pub struct Pencil(pub Vec<Vec<u8>>);

fn units_of(cell: usize) -> [usize; 3] {
    [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3]
}

fn cells_of(unit: usize) -> impl Iterator<Item = usize> + Clone {
    (0..81).filter(move |&cell| units_of(cell)[unit / 9] == unit)
}

fn sees(a: usize, b: usize) -> bool {
    a != b && (0..3).any(|kind| units_of(a)[kind] == units_of(b)[kind])
}

fn choices<T: Copy>(items: &[T], size: usize) -> Vec<Vec<T>> {
    match items.split_first() {
        _ if size == 0 => vec![vec![]],
        None => vec![],
        Some((&first, rest)) => {
            let with =
                choices(rest, size - 1).into_iter().map(|others| [vec![first], others].concat());
            with.chain(choices(rest, size)).collect()
        }
    }
}

impl Pencil {
    pub fn new(cells: &[u8; 81]) -> Self {
        let fits = |cell, digit| (0..81).all(|other| !sees(cell, other) || cells[other] != digit);
        let digits =
            |cell: usize| (1..=9).filter(|&digit| cells[cell] == 0 && fits(cell, digit)).collect();
        Self((0..81).map(digits).collect())
    }

    pub fn rating(mut self) -> u8 {
        let mut hardest = 0;
        while !self.candidates().is_empty() {
            let mut rungs = (1..=14).map(|rating| (rating, self.removals(rating)));
            let Some((rating, removals)) = rungs.find(|rung| !rung.1.is_empty()) else { return 15 };
            removals.iter().for_each(|&(cell, digit)| self.0[cell].retain(|&other| other != digit));
            hardest = rating.max(hardest);
        }
        hardest
    }

    pub fn candidates(&self) -> BTreeSet<CellDigit> {
        (0..81).flat_map(|cell| self.0[cell].iter().map(move |&digit| (cell, digit))).collect()
    }

    /// Every candidate that the technique of this rating removes, wherever it applies.
    pub fn removals(&self, rating: u8) -> BTreeSet<CellDigit> {
        let ruled_out = match rating {
            1 => self.singles(|cell, digit| {
                units_of(cell).iter().any(|&unit| self.places(unit, digit).len() == 1)
            }),
            2 => self.singles(|cell, _| self.0[cell].len() == 1),
            3 => self.locked(),
            4 | 6 | 8 => self.naked(usize::from(rating) / 2),
            5 | 7 | 9 => self.hidden(usize::from(rating) / 2),
            10..=12 => self.fish(usize::from(rating) - 8),
            _ => self.wings(usize::from(rating) - 11),
        };
        ruled_out.into_iter().filter(|(cell, digit)| self.0[*cell].contains(digit)).collect()
    }

    fn places(&self, unit: usize, digit: u8) -> Vec<usize> {
        cells_of(unit).filter(|&cell| self.0[cell].contains(&digit)).collect()
    }

    fn singles(&self, is_single: impl Fn(usize, u8) -> bool) -> Vec<CellDigit> {
        let mut out = vec![];
        for (cell, digit) in
            self.candidates().into_iter().filter(|candidate| is_single(candidate.0, candidate.1))
        {
            out.extend((1..=9).map(|any| (cell, any)));
            out.extend((0..81).filter(|&peer| sees(cell, peer)).map(|peer| (peer, digit)));
        }
        out
    }

    fn locked(&self) -> Vec<CellDigit> {
        let mut out = vec![];
        for (unit, digit) in (0..27).flat_map(|unit| (1..=9).map(move |digit| (unit, digit))) {
            let places = self.places(unit, digit);
            let sees_all = |&cell: &usize| places.iter().all(|&place| sees(cell, place));
            if !places.is_empty() {
                out.extend((0..81).filter(sees_all).map(|cell| (cell, digit)));
            }
        }
        out
    }

    fn naked(&self, size: usize) -> Vec<CellDigit> {
        let mut out = vec![];
        for unit in 0..27 {
            let open: Vec<_> = cells_of(unit).filter(|&cell| !self.0[cell].is_empty()).collect();
            for cells in choices(&open, size) {
                let digits: BTreeSet<_> = cells.iter().flat_map(|&cell| &self.0[cell]).collect();
                for other in
                    open.iter().filter(|cell| digits.len() == size && !cells.contains(cell))
                {
                    out.extend(digits.iter().map(|&&digit| (*other, digit)));
                }
            }
        }
        out
    }

    fn hidden(&self, size: usize) -> Vec<CellDigit> {
        let mut out = vec![];
        for unit in 0..27 {
            let missing: Vec<_> =
                (1..=9).filter(|&digit| !self.places(unit, digit).is_empty()).collect();
            for digits in choices(&missing, size) {
                let cells: BTreeSet<_> =
                    digits.iter().flat_map(|&digit| self.places(unit, digit)).collect();
                for other in (1..=9).filter(|digit| cells.len() == size && !digits.contains(digit))
                {
                    out.extend(cells.iter().map(|&cell| (cell, other)));
                }
            }
        }
        out
    }

    fn fish(&self, size: usize) -> Vec<CellDigit> {
        let mut out = vec![];
        for (digit, kind) in (1..=9).flat_map(|digit| [(digit, 0), (digit, 1)]) {
            let lines =
                (9 * kind..9 * kind + 9).filter(|&line| !self.places(line, digit).is_empty());
            for base in choices(&Vec::from_iter(lines), size) {
                let places = base.iter().flat_map(|&line| self.places(line, digit));
                let cover: BTreeSet<_> = places.map(|cell| units_of(cell)[1 - kind]).collect();
                if cover.len() == size {
                    let covered = cover.into_iter().flat_map(cells_of);
                    let outside = covered.filter(|&cell| !base.contains(&units_of(cell)[kind]));
                    out.extend(outside.map(|cell| (cell, digit)));
                }
            }
        }
        out
    }

    /// A pivot of this many candidates and two different pincers, with three digits in all.
    fn wings(&self, pivot_size: usize) -> Vec<CellDigit> {
        let mut out = vec![];
        for pivot in (0..81).filter(|&cell| self.0[cell].len() == pivot_size) {
            let pairs = (0..81).filter(|&cell| sees(pivot, cell) && self.0[cell].len() == 2);
            for mut wing in choices(&Vec::from_iter(pairs), 2) {
                wing.push(pivot);
                let [a, b, own] = [0, 1, 2].map(|at| &self.0[wing[at]]);
                let digits: BTreeSet<_> = a.iter().chain(b).chain(own).collect();
                let Some(&z) = a.iter().find(|digit| b.contains(digit)) else { continue };
                if a != b && a != own && b != own && digits.len() == 3 {
                    wing.retain(|&cell| self.0[cell].contains(&z));
                    let seeing =
                        (0..81).filter(|&cell| wing.iter().all(|&member| sees(cell, member)));
                    out.extend(seeing.map(|cell| (cell, z)));
                }
            }
        }
        out
    }
}
