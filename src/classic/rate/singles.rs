//! Steps that fill a cell: singles, and the patterns that lead straight to one.

use super::steps::{Reason, Step, Unit};
use super::{Se, Technique, convert, patterns};
use crate::base::bits;
use crate::board::{CellSet, UNIT_SETS, UNITS_OF};
use crate::classic::pattern::{Finder, Mark, Marks, Pattern, Position, Side, singles};

/// A hidden single is harder to see in a line than in a box.
const IN_A_LINE: Se = Se(15);

pub fn hidden(marks: &Marks) -> Option<Step> {
    let step = |technique, mark, unit| Step::placing(technique, mark, reason(mark, Some(unit)));
    if let Some(unit) = (0..27).rev().find(|&unit| bits::is_single(marks.open & UNIT_SETS[unit])) {
        let mark = marks.places.marks().find(|mark| UNIT_SETS[unit] >> mark.spot() & 1 == 1)?;
        return Some(step(Technique::FullHouse, mark, unit));
    }
    let alone = marks.places.map(singles::hidden);
    [2, 1, 0].into_iter().find_map(|kind| {
        let digit = (0..9).find(|&digit| alone[digit][kind] != 0)?;
        let mark = first_of(alone[digit][kind], digit);
        let step = step(Technique::HiddenSingle, mark, UNITS_OF[mark.spot()][kind].into());
        Some(if kind == 2 { step } else { Step { se: IN_A_LINE, ..step } })
    })
}

pub fn naked(marks: &Marks) -> Option<Step> {
    let mark = singles::naked(marks).marks().next()?;
    Some(Step::placing(Technique::NakedSingle, mark, reason(mark, None)))
}

/// A pattern whose removals would leave a hidden single. Only the single is played.
pub fn direct(technique: Technique, find: Finder, position: &Position) -> Option<Step> {
    let marks = &position.marks;
    let mut step = None;
    find(position, &mut |pattern| {
        step = single_after(&pattern, marks).map(|(mark, unit)| {
            let single_in = Some(Unit::new(unit));
            Step::placing(
                technique,
                mark,
                Reason { single_in, ..patterns::reason(&pattern, marks) },
            )
        });
        step.is_some()
    });
    step
}

/// The hidden single that a pattern leaves, and its unit. After a hidden subset, that must be the
/// subset's unit. After locked candidates, it must be a unit of the same kind as the base.
fn single_after(pattern: &Pattern, marks: &Marks) -> Option<(Mark, usize)> {
    let Side::Units(base) = pattern.base else { return None };
    let units: u32 = match pattern.cover {
        Side::Cells(_) => base,
        Side::Units(_) => 0o777 << (base.trailing_zeros() / 9 * 9),
    };
    let removed = marks.places & pattern.targets();
    bits::ones(removed.digits()).find_map(|digit| {
        bits::ones(units).find_map(|unit| {
            let left = marks.places[digit] & !removed[digit] & UNIT_SETS[unit];
            bits::is_single(left).then(|| (first_of(left, digit), unit))
        })
    })
}

fn first_of(cells: CellSet, digit: usize) -> Mark {
    Mark::new(cells.trailing_zeros() as usize, digit)
}

fn reason(mark: Mark, unit: Option<usize>) -> Reason {
    Reason {
        cells: convert::cells(1 << mark.spot()),
        digits: convert::digits(1 << mark.digit()),
        units: Vec::from_iter(unit.map(Unit::new)),
        ..Reason::default()
    }
}
