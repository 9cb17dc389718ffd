//! A puzzle as an exact cover: candidates, and needs that exactly one of their candidates must meet.
//!
//! A cage needs one of the sets of digits that have its size and sum, and each such set is a candidate too. For each
//! digit, the cage then needs either a cell with that digit or a set without it.

use crate::base::bits::{ones, subsets};
use crate::general::cages::CageSum;
use crate::general::marks::SizedMarks;

/// A need, and a candidate's bit in it.
pub type NeedBit = (u16, u8);

pub struct ExactCover {
    /// For each candidate, its first four needs. For a digit in a cell, the first is that cell and digit. A set has
    /// its cage's need four times.
    pub needs_of: Vec<[NeedBit; 4]>,
    /// For each candidate, its other needs. It is empty unless there are diagonals or cages.
    more_needs: Vec<Vec<NeedBit>>,
    /// For each need and bit, the candidate. A need takes `width` places.
    members: Vec<u16>,
    width: usize,
    pub side: usize,
    /// For each need, its bits.
    pub bits: Vec<u32>,
    /// The needs whose candidates are worth guessing: those of the cells, and those of the cages for a set.
    pub choices: Vec<usize>,
}

impl ExactCover {
    pub fn new(marks: &SizedMarks) -> Self {
        let (geometry, cages) = (&*marks.geometry, marks.cage_sums());
        // A cage has at most 12 sets, and 9 cells.
        let (side, width) = (geometry.side, if cages.is_empty() { geometry.side } else { 12 + 9 });
        let mut cover = Self {
            needs_of: vec![],
            more_needs: vec![],
            members: vec![0; (marks.needs.len() + cages.len() * (side + 1)) * width],
            width,
            side,
            bits: marks.needs.clone(),
            choices: (0..marks.cells.len()).filter(|&cell| marks.cells[cell] == 0).collect(),
        };
        for cell in 0..marks.cells.len() {
            for digit in ones(marks.digits(cell)) {
                let candidate = cover.add_candidate(marks.needs_of(cell, digit));
                for home in geometry.diagonals_at(cell) {
                    cover.join(candidate, marks.need_of(home.unit.into(), digit), home.place.into());
                }
            }
        }
        cages.iter().for_each(|&cage| cover.add_cage(cage, marks));
        cover
    }

    /// Only the open cells of the cage count.
    fn add_cage(&mut self, cage: CageSum, marks: &SizedMarks) {
        let open = ones(cage.cells).filter(|&cell| marks.cells[cell] == 0);
        let (count, digits) = open.clone().fold((0, 0), |(count, all), cell| (count + 1, all | marks.digits(cell)));
        let sum = usize::from(cage.sum) - ones(cage.cells).map(|cell| usize::from(marks.cells[cell])).sum::<usize>();
        let fits = |set: &u128| set.count_ones() == count && ones(*set).map(|digit| digit + 1).sum::<usize>() == sum;
        let (first, sets) = (self.bits.len(), Vec::from_iter(subsets(digits.into()).filter(fits)));
        self.choices.push(first);
        self.bits.push((1 << sets.len()) - 1);
        let choose = |bit| self.add_candidate([(first, bit); 4]);
        let candidates = Vec::from_iter((0..sets.len()).map(choose));
        for digit in ones(digits) {
            let cells = open.clone().filter(|&cell| marks.digits(cell) >> digit & 1 == 1);
            let without = sets.iter().zip(&candidates).filter(|(set, _)| *set >> digit & 1 == 0);
            let members = Vec::from_iter(cells.map(|cell| self.member(cell, digit)).chain(without.map(|it| *it.1)));
            self.bits.push((1 << members.len()) - 1);
            (0..).zip(members).for_each(|(bit, candidate)| self.join(candidate, self.bits.len() - 1, bit));
        }
    }

    #[inline]
    fn add_candidate(&mut self, needs: [(usize, usize); 4]) -> usize {
        let candidate = self.needs_of.len();
        needs.iter().for_each(|(need, bit)| self.members[need * self.width + bit] = candidate as u16);
        self.needs_of.push(needs.map(|(need, bit)| (need as u16, bit as u8)));
        candidate
    }

    fn join(&mut self, candidate: usize, need: usize, bit: usize) {
        self.members[need * self.width + bit] = candidate as u16;
        self.more_needs.resize(self.more_needs.len().max(candidate + 1), vec![]);
        self.more_needs[candidate].push((need as u16, bit as u8));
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
