//! What the sums of a killer's cages say about its candidates.

use std::array::from_fn;
use std::sync::Arc;

use super::geometry::Geometry;
use super::marks::SizedMarks;
use crate::base::bits::ones;
use crate::board::{BoardRef, LARGEST_VARIANT, Variant};

/// An implied cage has at most this many cells.
const LARGEST_IMPLIED: u32 = 6;

/// Cells whose digits differ and have a known sum.
#[derive(Clone, Copy)]
pub struct CageSum {
    pub cells: u128,
    pub sum: u8,
    /// If this is an *implied cage*, its unit. It has the cells of that unit that are in no cage within the unit.
    pub unit: Option<u8>,
}

/// The candidates of each cell of a cage.
type CageDigits = [u32; LARGEST_VARIANT];

#[derive(Clone)]
pub struct CageMarks {
    /// The killer's own cages, and then the implied ones.
    all: Arc<[CageSum]>,
    /// The candidates of each cell when the cages were last applied.
    seen: [u32; LARGEST_VARIANT * LARGEST_VARIANT],
}

impl CageMarks {
    pub fn of(board: BoardRef<'_>, geometry: &Geometry) -> Option<Box<Self>> {
        let rules = board.rules.filter(|rules| rules.variant() == Variant::Killer)?;
        let mut cages = vec![];
        for (cell, &[number, sum]) in rules.by_cell().iter().enumerate().filter(|it| it.1[0] != 0) {
            cages.resize(cages.len().max(number.into()), CageSum { cells: 0, sum, unit: None });
            cages[usize::from(number) - 1].cells |= 1 << cell;
        }
        Some(Self::new(&cages, geometry))
    }

    pub fn new(cages: &[CageSum], geometry: &Geometry) -> Box<Self> {
        let implied = (0..geometry.units()).filter_map(|unit| {
            let rest = CageSum::left_in(geometry.set_of(unit), cages, geometry.side)?;
            (rest.cells.count_ones() <= LARGEST_IMPLIED)
                .then_some(CageSum { unit: Some(unit as u8), ..rest })
        });
        Box::new(Self { all: cages.iter().copied().chain(implied).collect(), seen: [u32::MAX; _] })
    }
}

impl CageSum {
    /// The cells of some whole units that are in no cage within those units. It is `None` unless they are fewer than a
    /// unit has.
    fn left_in(whole: u128, cages: &[Self], side: usize) -> Option<Self> {
        let (mut cells, mut sum) = (whole, whole.count_ones() as usize * (side + 1) / 2);
        for cage in cages.iter().filter(|cage| cage.cells & !whole == 0) {
            (cells, sum) = (cells ^ cage.cells, sum.saturating_sub(cage.sum.into()));
        }
        (1..side as u32).contains(&cells.count_ones()).then_some(Self {
            cells,
            sum: sum.min(255) as u8,
            unit: None,
        })
    }

    /// For each of its cells, the digits that some way to fill the cage gives it.
    pub fn possible(self, marks: &SizedMarks) -> CageDigits {
        let (mut digits, count) = self.digits_in(marks);
        narrow(&mut digits[..count], self.sum.into());
        digits
    }

    /// The digits that every way to fill it puts in one of its open cells.
    pub fn needed_digits(self, marks: &SizedMarks) -> impl Iterator<Item = usize> {
        let (digits, count) = self.digits_in(marks);
        let mut needed = ones(self.cells).fold(0, |all, cell| all | marks.digits(cell)) as usize;
        if needed != 0 {
            let sets = and(reached_by(&digits[..count])[count], sets_with(count, self.sum.into()));
            (0..)
                .step_by(64)
                .zip(sets)
                .for_each(|(first, word)| ones(word).for_each(|bit| needed &= first + bit));
        }
        ones(needed as u32)
    }

    #[inline]
    fn digits_in(self, marks: &SizedMarks) -> (CageDigits, usize) {
        let (mut digits, mut count) = (CageDigits::default(), 0);
        for cell in ones(self.cells) {
            digits[count] = marks.digits_or_own(cell);
            count += 1;
        }
        (digits, count)
    }
}

impl SizedMarks {
    /// The candidates of an open cell, or the digit of a filled one.
    #[inline(always)]
    fn digits_or_own(&self, cell: usize) -> u32 {
        self.digits(cell) | 1 << self.cells[cell] >> 1
    }

    pub fn cage_sums(&self) -> &[CageSum] {
        self.cages.as_ref().map_or(&[], |cages| &cages.all)
    }

    /// The killer's own cages, and all that any boxes or a run of lines imply, or the rest of the board
    /// beside those lines. Players call these innies and outies. Only cells that all see each other
    /// count, since their digits must differ.
    pub fn all_known_sums(&self) -> Vec<CageSum> {
        let (geometry, side) = (&*self.geometry, self.geometry.side);
        let own =
            Vec::from_iter(self.cage_sums().iter().copied().filter(|cage| cage.unit.is_none()));
        let units = Vec::from_iter((0..3 * side).map(|unit| geometry.set_of(unit)));
        let union_of =
            |first: usize, set: u128| ones(set).fold(0, |cells, at| cells | units[first + at]);
        let runs =
            (0..side).flat_map(|last| (0..=last).map(move |first| (2 << last) - (1 << first)));
        let lines = runs
            .flat_map(|run: u128| [run, run ^ ((1 << side) - 1)])
            .flat_map(|set| [0, side].map(|it| union_of(it, set)));
        let mut all = own.clone();
        for whole in lines.chain((1..1 << side).map(|set| union_of(2 * side, set))) {
            let are_peers = |cells| {
                ones(cells)
                    .all(|one| ones(cells).all(|it| it >= one || geometry.are_peers(it, one)))
            };
            let is_new = |rest: &CageSum| {
                are_peers(rest.cells) && all.iter().all(|cage| cage.cells != rest.cells)
            };
            let found = CageSum::left_in(whole, &own, side).filter(is_new);
            all.extend(found);
        }
        all
    }

    /// Fills singles and applies cages until neither does anything. Returns whether any did.
    pub fn fill_singles_and_cages(&mut self) -> bool {
        let mut has_progressed = self.fill_singles();
        while self.apply_cages() {
            self.fill_singles();
            has_progressed = true;
        }
        has_progressed
    }

    /// Applies each cage whose candidates have changed, and returns whether that removed any.
    #[inline]
    pub fn apply_cages(&mut self) -> bool {
        let Some(mut cages) = self.cages.take_if(|_| !self.has_contradiction) else { return false };
        let (mut changed, mut has_removed) = (0u128, false);
        for (cell, seen) in cages.seen[..self.cells.len()].iter_mut().enumerate() {
            let digits = self.digits_or_own(cell);
            changed |= u128::from(std::mem::replace(seen, digits) != digits) << cell;
        }
        for cage in cages.all.iter().filter(|cage| cage.cells & changed != 0) {
            let possible = cage.possible(self);
            self.has_contradiction |= possible[0] == 0;
            if self.has_contradiction {
                break;
            }
            for (cell, kept) in ones(cage.cells).zip(possible) {
                has_removed |= self.remove(cell, !kept);
            }
        }
        self.cages = Some(cages);
        has_removed
    }
}

/// Leaves each cell the candidates that it has in some filling with distinct digits and this sum.
#[inline]
fn narrow(cells: &mut [u32], sum: usize) {
    if let [first, second] = cells {
        // Reversing the bits turns each digit into the one that completes the sum.
        let partners =
            |digits: u32| ((u64::from(digits.reverse_bits()) << sum.min(31)) >> 33) as u32;
        let half = if sum.is_multiple_of(2) { 1 << (sum / 2) >> 1 } else { 0 };
        *first &= partners(*second) & !half;
        *second = partners(*first);
    } else {
        narrow_by_sets(cells, sum);
    }
}

/// A bit for each of the 512 sets of digits.
type DigitSets = [u64; 8];

/// For each number of first cells, the sets of digits that they can have. Toggling a digit twice also gives some
/// smaller sets, which lead to no set of the full size.
#[inline(always)]
fn reached_by(cells: &[u32]) -> [DigitSets; LARGEST_VARIANT + 1] {
    let mut reached = [DigitSets::default(); _];
    reached[0][0] = 1;
    for (at, &digits) in cells.iter().enumerate() {
        reached[at + 1] =
            ones(digits).fold([0; 8], |all, digit| or(all, toggled(&reached[at], digit)));
    }
    reached
}

#[inline(always)]
fn sets_with(size: usize, sum: usize) -> DigitSets {
    and(WITH_SIZE[size], WITH_SUM.get(sum).copied().unwrap_or_default())
}

/// Goes back from the sets that have the sum, a cell at a time, and keeps the candidates that it passes.
fn narrow_by_sets(cells: &mut [u32], sum: usize) {
    let (reached, mut wanted) = (reached_by(cells), sets_with(cells.len(), sum));
    for (digits, before) in cells.iter_mut().zip(&reached).rev() {
        let mut kept = [0; 8];
        for digit in ones(*digits) {
            let sets = and(toggled(&wanted, digit), *before);
            *digits ^= u32::from(sets.iter().fold(0, |any, word| any | word) == 0) << digit;
            kept = or(kept, sets);
        }
        wanted = kept;
    }
}

/// Each set with this digit added or taken away.
#[inline(always)]
fn toggled(sets: &DigitSets, digit: usize) -> DigitSets {
    // The first six digits choose a set's bit in a word, and the others choose the word.
    const WITHOUT: [u64; LARGEST_VARIANT] =
        [!0 / 3, !0 / 5, !0 / 17, !0 / 257, !0 / 65_537, !0 >> 32, !0, !0, !0];
    let (words_apart, bits_apart, lower) = ((1 << digit) / 64, (1 << digit) % 64, WITHOUT[digit]);
    from_fn(|at| {
        let word = sets[(at ^ words_apart) % 8];
        (word & lower) << bits_apart | word >> bits_apart & lower
    })
}

#[inline(always)]
fn and(a: DigitSets, b: DigitSets) -> DigitSets {
    from_fn(|at| a[at] & b[at])
}

#[inline(always)]
fn or(a: DigitSets, b: DigitSets) -> DigitSets {
    from_fn(|at| a[at] | b[at])
}

static WITH_SIZE: [DigitSets; 10] = sets_by_total([1; _]);
static WITH_SUM: [DigitSets; 46] = sets_by_total([1, 2, 3, 4, 5, 6, 7, 8, 9]);

/// For each total, the sets whose digits' weights add up to it.
const fn sets_by_total<const N: usize>(weights: [usize; LARGEST_VARIANT]) -> [DigitSets; N] {
    let (mut table, mut totals, mut set) = ([[0; 8]; N], [0; 512], 1usize);
    while set < 512 {
        totals[set] = totals[set & (set - 1)] + weights[set.trailing_zeros() as usize];
        table[totals[set]][set / 64] |= 1 << (set % 64);
        set += 1;
    }
    table
}

#[cfg(test)]
#[test]
fn narrowing_keeps_what_listing_every_filling_keeps() {
    fn fill(cells: &[u32], sum: usize, chosen: &mut Vec<usize>, kept: &mut [u32]) {
        let Some(&digits) = cells.get(chosen.len()) else {
            let has_sum = chosen.iter().map(|digit| digit + 1).sum::<usize>() == sum;
            return kept
                .iter_mut()
                .zip(chosen)
                .for_each(|(kept, digit)| *kept |= u32::from(has_sum) << *digit);
        };
        for digit in ones(digits) {
            if !chosen.contains(&digit) {
                chosen.push(digit);
                fill(cells, sum, chosen, kept);
                chosen.pop();
            }
        }
    }
    let mut rng = crate::testing::rng(40);
    for round in 0..4_000 {
        let count = 1 + round % 9;
        let mut cells = Vec::from_iter((0..count).map(|_| rng.below(512) as u32));
        let (sum, mut kept) =
            ((5 * count + rng.below(17)).saturating_sub(8).min(45), vec![0; count]);
        fill(&cells, sum, &mut vec![], &mut kept);
        narrow(&mut cells, sum);
        assert_eq!(cells, kept);
    }
}
