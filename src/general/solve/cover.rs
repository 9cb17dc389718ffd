//! A puzzle as an exact cover: candidates, and needs that exactly one of their candidates must meet.
//!
//! A killer has more candidates than digits in cells, so that clauses can speak of whole cages:
//!
//! ```text
//! a cage needs               one of the sets of digits that have its size and sum
//! and for each digit         "has it" or "lacks it"
//!                            a cell with the digit, or "lacks it"
//!                            a set with the digit, or "lacks it"
//! a unit needs each digit    in a cage within it that "has it", or in one of its other cells
//! ```

use crate::base::bits::{ones, subsets};
use crate::board::LARGEST_VARIANT;
use crate::general::cages::CageSum;
use crate::general::marks::SizedMarks;

/// A need, and a candidate's bit in it.
pub type NeedBit = (u16, u8);

/// A cage has at most 12 sets, and a need may have one more candidate.
const WIDEST_OF_CAGES: usize = 13;

pub struct ExactCover {
    /// For each candidate, its first four needs. For a digit in a cell, the first is that cell and digit. A candidate
    /// with fewer needs repeats its first.
    pub needs_of: Vec<[NeedBit; 4]>,
    /// For each candidate, its other needs. It is empty unless there are diagonals or cages.
    more_needs: Vec<Vec<NeedBit>>,
    /// For each need and bit, the candidate. A need takes `width` places.
    members: Vec<u16>,
    width: usize,
    pub side: usize,
    /// For each need, its bits.
    pub bits: Vec<u32>,
    /// For each cage, its need for a set.
    pub needs_of_cages: Vec<usize>,
}

impl ExactCover {
    pub fn new(marks: &SizedMarks) -> Self {
        let (geometry, side) = (&*marks.geometry, marks.geometry.side);
        let width = if marks.cages.is_some() { WIDEST_OF_CAGES } else { side };
        let members = vec![0; marks.needs.len() * width];
        let (needs_of, more_needs, needs_of_cages) = Default::default();
        let mut cover = Self {
            needs_of,
            more_needs,
            members,
            width,
            side,
            bits: marks.needs.clone(),
            needs_of_cages,
        };
        for cell in 0..marks.cells.len() {
            for digit in ones(marks.digits(cell)) {
                let candidate = cover.add_candidate(marks.needs_of(cell, digit));
                for home in geometry.diagonals_at(cell) {
                    cover.join(
                        candidate,
                        marks.need_of(home.unit.into(), digit),
                        home.place.into(),
                    );
                }
            }
        }
        if marks.cages.is_some() {
            cover.add_cages(marks);
        }
        cover
    }

    fn add_cages(&mut self, marks: &SizedMarks) {
        let cages = Vec::from_iter(
            marks.all_known_sums().into_iter().map(|cage| (cage.cells, self.add_cage(cage, marks))),
        );
        for unit in 0..marks.geometry.units() {
            let mut rest = marks.geometry.set_of(unit);
            let inner = Vec::from_iter(cages.iter().filter(|(cells, _)| {
                let is_inner = cells & !rest == 0;
                rest ^= if is_inner { *cells } else { 0 };
                is_inner
            }));
            for digit in
                (0..self.side).filter(|&digit| !inner.is_empty() && marks.places(unit, digit) != 0)
            {
                let in_cages = inner.iter().filter_map(|(_, has)| has[digit]);
                self.add_need(&Vec::from_iter(self.in_cells(rest, digit).chain(in_cages)));
            }
        }
    }

    /// Returns for each digit the candidate "has it". Only the open cells of the cage count.
    fn add_cage(&mut self, cage: CageSum, marks: &SizedMarks) -> [Option<usize>; LARGEST_VARIANT] {
        let count = ones(cage.cells).filter(|&cell| marks.cells[cell] == 0).count();
        let digits = ones(cage.cells).fold(0, |all, cell| all | marks.digits(cell));
        let filled: usize = ones(cage.cells).map(|cell| usize::from(marks.cells[cell])).sum();
        let fits = |set: &u128| {
            set.count_ones() as usize == count
                && filled + count + ones(*set).sum::<usize>() == usize::from(cage.sum)
        };
        let sets = Vec::from_iter(std::iter::once(0).chain(subsets(digits.into())).filter(fits));
        self.needs_of_cages.push(self.bits.len());
        let first = self.add_choice(sets.len());
        std::array::from_fn(|digit| {
            let has = (digits >> digit & 1 == 1).then(|| self.add_choice(2))?;
            let (lacks, with_digit) =
                (has + 1, (first..).zip(&sets).filter(|(_, set)| *set >> digit & 1 == 1));
            self.add_need(&Vec::from_iter(self.in_cells(cage.cells, digit).chain([lacks])));
            self.add_need(&Vec::from_iter(
                with_digit.map(|(candidate, _)| candidate).chain([lacks]),
            ));
            Some(has)
        })
    }

    /// The candidates for a digit in these cells.
    fn in_cells(&self, cells: u128, digit: usize) -> impl Iterator<Item = usize> {
        ones(cells)
            .filter(move |&cell| self.bits[cell] >> digit & 1 == 1)
            .map(move |cell| self.member(cell, digit))
    }

    /// Adds a need with this many new candidates, and returns the first of them.
    fn add_choice(&mut self, count: usize) -> usize {
        let (need, first) = (self.add_empty_need(count), self.needs_of.len());
        (0..count).for_each(|bit| _ = self.add_candidate([(need, bit); 4]));
        first
    }

    fn add_need(&mut self, members: &[usize]) {
        let need = self.add_empty_need(members.len());
        members.iter().enumerate().for_each(|(bit, &candidate)| self.join(candidate, need, bit));
    }

    fn add_empty_need(&mut self, count: usize) -> usize {
        self.members.resize(self.members.len() + self.width, 0);
        self.bits.push((1 << count) - 1);
        self.bits.len() - 1
    }

    #[inline]
    fn add_candidate(&mut self, needs: [(usize, usize); 4]) -> usize {
        let candidate = self.needs_of.len();
        needs
            .iter()
            .for_each(|(need, bit)| self.members[need * self.width + bit] = candidate as u16);
        self.needs_of.push(needs.map(|(need, bit)| (need as u16, bit as u8)));
        candidate
    }

    fn join(&mut self, candidate: usize, need: usize, bit: usize) {
        self.members[need * self.width + bit] = candidate as u16;
        let (own, [first, others @ ..]) = ((need as u16, bit as u8), &mut self.needs_of[candidate]);
        if let Some(repeat) = others.iter_mut().find(|other| *other == first) {
            return *repeat = own;
        }
        self.more_needs.resize(self.more_needs.len().max(candidate + 1), vec![]);
        self.more_needs[candidate].push(own);
    }

    #[inline(always)]
    pub fn member(&self, need: usize, bit: usize) -> usize {
        self.members[need * self.width + bit].into()
    }

    #[inline(always)]
    pub fn more_needs(&self, candidate: usize) -> &[NeedBit] {
        self.more_needs.get(candidate).map_or(&[], Vec::as_slice)
    }
}
