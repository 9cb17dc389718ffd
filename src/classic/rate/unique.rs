//! Steps that rest on there being one solution: unique rectangles and loops, and the bivalue
//! universal grave.
//!
//! In a *deadly pattern*, each cell has two candidates, and each candidate stands twice in each of the cell's
//! units. Any way to fill such a pattern has a twin, so a puzzle with one solution cannot end in it.
//! Therefore one of the other candidates in those cells, the *extras*, is true. The four *types* are ways to
//! use this fact.

use super::steps::{Reason, Step, Unit};
use super::{Se, Technique, convert};
use crate::base::bits::{self, size};
use crate::board::{CellSet, PEERS, SPOTS, UNIT_SETS, UNITS_OF, spots};
use crate::classic::pattern::{ALL_DIGITS, MarkSet, Marks, Position};

/// The easiest step from a deadly pattern of two digits.
pub fn loops(Position { marks, groups }: &Position) -> Option<Step> {
    let [_, two, three, _] = marks.at_least();
    let candidates = groups.cells();
    let mut search = LoopSearch { marks, candidates, digits: 0, best: None };
    for start in spots(two & !three) {
        search.digits = candidates[start];
        let both =
            bits::ones(search.digits).fold(marks.open, |all, digit| all & marks.places[digit]);
        // A loop is found once, from the first of its cells that has no extras.
        let allowed = (both & three) | bits::above(both, start);
        search.grow(allowed, 1 << start, [units_of(start), 0]);
    }
    search.best
}

struct LoopSearch<'a> {
    marks: &'a Marks,
    candidates: &'a [u16; SPOTS],
    digits: u16,
    best: Option<Step>,
}

impl LoopSearch<'_> {
    /// The cells are on two sides, and `sides` has the units of each. A loop is whole once
    /// every unit that it touches has one cell of each side.
    fn grow(&mut self, allowed: CellSet, cells: CellSet, sides: [u32; 2]) {
        let extras = self.marks.places & MarkSet::of(ALL_DIGITS & !self.digits, cells);
        if extras.cells().count_ones() > 2 && size(extras.digits()) > 1 {
            return;
        }
        let Some(unit) = bits::ones(sides[0] ^ sides[1]).next() else {
            return self.consider(cells, extras);
        };
        let side = (sides[0] >> unit & 1) as usize;
        for spot in spots(allowed & UNIT_SETS[unit] & !cells) {
            if sides[side] & units_of(spot) == 0 {
                let mut sides = sides;
                sides[side] |= units_of(spot);
                self.grow(allowed, cells | 1 << spot, sides);
            }
        }
    }

    fn consider(&mut self, cells: CellSet, extras: MarkSet) {
        let (technique, se) = match cells.count_ones() {
            4 => (Technique::UniqueRectangle, Se(45)),
            6 => (Technique::UniqueLoop, Se(46)),
            8 => (Technique::UniqueLoop, Se(47)),
            _ => (Technique::UniqueLoop, Se(50)),
        };
        for mut step in uses(technique, self.marks, self.candidates, extras) {
            let Some(tenths) = self.subset_cost(&step.reason) else { continue };
            step.se = se.plus(tenths);
            step.reason.cells = convert::cells(cells);
            step.reason.digits = convert::digits(self.digits);
            if self.best.as_ref().is_none_or(|best| order(&step) < order(best)) {
                self.best = Some(step);
            }
        }
    }

    /// A naked subset that takes over half its unit counts as the hidden one that it leaves,
    /// which must have the loop's digits.
    fn subset_cost(&self, reason: &Reason) -> Option<usize> {
        let (Some(3), [unit]) = (reason.variant, &reason.units[..]) else { return Some(0) };
        let open = (self.marks.open & UNIT_SETS[unit.number(9)]).count_ones() as usize;
        let naked = reason.locked.len();
        let leaves_digits = reason.locked.iter().all(|digit| self.digits >> (digit - 1) & 1 == 0);
        if 2 * naked <= open { Some(naked - 1) } else { leaves_digits.then(|| open - naked - 2) }
    }
}

/// The easiest step from a deadly pattern of all open cells.
pub fn grave(Position { marks, groups }: &Position) -> Option<Step> {
    let [_, _, three, _] = marks.at_least();
    let mut extras = MarkSet::default();
    for (digit, places) in marks.places.into_iter().enumerate() {
        for own in UNIT_SETS.map(|unit| places & unit) {
            match (own.count_ones(), (own & three).count_ones()) {
                (0 | 2, _) => {}
                (_, 0) => return None,
                (_, 1) => extras[digit] |= own & three,
                _ => {}
            }
        }
    }
    let rest = Marks { places: marks.places - extras, ..marks.clone() };
    let is_paired = |places| UNIT_SETS.iter().all(|unit| matches!(count(places & unit), 0 | 2));
    if rest.at_least()[1..3] != [marks.open, 0] || !rest.places.into_iter().all(is_paired) {
        return None;
    }
    let steps = uses(Technique::Bug, marks, groups.cells(), extras).into_iter();
    let tenths = |reason: &Reason| match reason.variant {
        Some(1) => 0,
        Some(3) => reason.locked.len(),
        _ => 1,
    };
    steps.map(|step| Step { se: step.se.plus(tenths(&step.reason)), ..step }).min_by_key(order)
}

/// Every step that follows if one of the extras is true.
fn uses(
    technique: Technique,
    marks: &Marks,
    candidates: &[u16; SPOTS],
    extras: MarkSet,
) -> Vec<Step> {
    let cells = extras.cells();
    let digits = extras.digits();
    let mut steps = vec![];
    let mut add = |variant, removed: MarkSet, unit: Option<usize>, helpers, locked| {
        if !(marks.places & removed).is_empty() {
            let reason = Reason {
                units: Vec::from_iter(unit.map(Unit::new)),
                helpers: convert::cells(helpers),
                extras: convert::candidates(extras),
                variant: Some(variant),
                locked: convert::digits(locked),
                ..Reason::default()
            };
            steps.push(Step::removing(technique, marks.places & removed, reason));
        }
    };
    if count(cells) == 1 {
        add(1, MarkSet::of(ALL_DIGITS & !digits, cells), None, 0, 0);
        return steps;
    }
    if size(digits) == 1 {
        let seeing_all = spots(cells).fold(marks.open, |all, spot| all & PEERS[spot]);
        add(2, MarkSet::of(digits, seeing_all), None, 0, 0);
    }
    for unit in (0..27).filter(|&unit| cells & !UNIT_SETS[unit] == 0) {
        let others = marks.open & UNIT_SETS[unit] & !cells;
        for helpers in bits::subsets(others).filter(|_| size(digits) > 1) {
            let locked = spots(helpers).fold(digits, |all, spot| all | candidates[spot]);
            if size(locked) == count(helpers) + 1 {
                add(3, MarkSet::of(locked, others & !helpers), Some(unit), helpers, locked);
            }
        }
        // One cell has this digit and the other an extra.
        for digit in (0..9).filter(|&digit| digits >> digit & 1 == 0 && count(cells) == 2) {
            if marks.places[digit] & UNIT_SETS[unit] == cells {
                let removed = MarkSet::of(ALL_DIGITS & !(1 << digit), cells) - extras;
                add(4, removed, Some(unit), 0, 1 << digit);
            }
        }
    }
    steps
}

fn order(step: &Step) -> (Se, Option<u8>) {
    (step.se, step.reason.variant)
}

fn count(cells: CellSet) -> usize {
    cells.count_ones() as usize
}

/// A bit for each of a spot's three units.
fn units_of(spot: usize) -> u32 {
    UNITS_OF[spot].into_iter().map(|unit| 1 << unit).sum()
}
