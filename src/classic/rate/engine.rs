//! The next step of a position: the easiest, from the first row of the scale that has one.

use std::fmt;

use super::Technique::*;
use super::chain::{ChainRules, Reach, cycles, dynamic::Dynamic, forcing};
use super::steps::Step;
use super::{Se, aligned, patterns, singles, unique};
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::Cells;
use crate::classic::pattern::{MarkSet, Marks, Position, locked, subsets, wings};
use crate::classic::symmetry::{Arrangement, to_quick_form};

/// The rows of the scale between hidden singles and chains, easiest first.
const PATTERNS: [fn(&Position) -> Option<Step>; 21] = [
    |position| singles::direct(DirectPointing, locked::pointing, position),
    |position| singles::direct(DirectClaiming, locked::claiming, position),
    |position| singles::direct(DirectHiddenPair, subsets::hidden_anywhere::<2>, position),
    |position| singles::naked(&position.marks),
    |position| singles::direct(DirectHiddenTriple, subsets::hidden_anywhere::<3>, position),
    |position| patterns::first(Pointing, locked::pointing, position),
    |position| patterns::first(Claiming, locked::claiming, position),
    |position| patterns::first(NakedPair, subsets::naked::<2>, position),
    |position| patterns::first(XWing, subsets::fish::<2>, position),
    |position| patterns::first(HiddenPair, subsets::hidden::<2>, position),
    |position| patterns::first(NakedTriple, subsets::naked::<3>, position),
    |position| patterns::first(Swordfish, subsets::fish::<3>, position),
    |position| patterns::first(HiddenTriple, subsets::hidden::<3>, position),
    |position| wings::xy(position).map(|wing| patterns::wing(XyWing, wing)),
    |position| wings::xyz(position).map(|wing| patterns::wing(XyzWing, wing)),
    unique::loops,
    |position| patterns::first(NakedQuad, subsets::naked::<4>, position),
    |position| patterns::first(Jellyfish, subsets::fish::<4>, position),
    |position| patterns::first(HiddenQuad, subsets::hidden::<4>, position),
    unique::grave,
    aligned::pair,
];

/// The steps that solve a puzzle, each found as it is asked for.
///
/// See [`Puzzle::explain`](crate::Puzzle::explain).
pub struct Steps {
    /// Which of two equal steps comes first can change the SE. So the work is done on the
    /// quick form, where equivalent puzzles agree.
    arrangement: Arrangement,
    marks: Marks,
    solution: MarkSet,
    highest: Se,
    dynamic: Dynamic,
}

impl Steps {
    pub(crate) fn new(cells: &Cells, solution: &Cells) -> Self {
        let arrangement = to_quick_form(cells, solution);
        let [marks, solved] = [cells, solution].map(|board| Marks::new(&arrangement.apply(board)));
        let dynamic = Dynamic::default();
        Self { arrangement, marks, solution: solved.filled, highest: Se::NONE, dynamic }
    }

    /// The puzzle's SE, once the last step has been taken.
    pub(crate) fn rating(&self) -> Option<Se> {
        (self.marks.open == 0).then_some(self.highest)
    }

    /// [`Iterator::next`], unless it is cancelled.
    pub(crate) fn try_next(&mut self, cancel: &Cancel) -> Result<Option<Step>> {
        self.next_up_to(Se::MAX, cancel)
    }

    /// Like [`Self::try_next`], but gives `None` if the step's SE would be above `most`.
    pub(super) fn next_up_to(&mut self, most: Se, cancel: &Cancel) -> Result<Option<Step>> {
        cancel.check()?;
        let Some(mut step) = self.find(most, cancel)?.filter(|step| step.se <= most) else {
            return Ok(None);
        };
        step.apply(&mut self.marks);
        self.highest = self.highest.max(step.se);
        step.move_back(&self.arrangement);
        Ok(Some(step))
    }

    /// The easiest step. Rows of the scale that start above `most` are not tried.
    fn find(&mut self, most: Se, cancel: &Cancel) -> Result<Option<Step>> {
        if self.marks.open == 0 {
            return Ok(None);
        }
        // Most steps are hidden singles, and finding them needs no groups.
        if let step @ Some(_) = singles::hidden(&self.marks) {
            return Ok(step);
        }
        let position = &Position::new(&self.marks);
        let step = PATTERNS.iter().find_map(|find| find(position));
        if step.is_some() || most < XCycle.lowest() {
            return Ok(step);
        }
        let solution = &self.solution;
        let mut reach = Reach::shortest(position, ChainRules::STATIC);
        let step = cycles::easiest(position, &mut reach, solution)
            .or_else(|| self.dynamic.follow_leads(position, self.highest))
            .or_else(|| aligned::triple(position))
            .or_else(|| forcing::nishio(position, solution))
            .or_else(|| forcing::easiest(position, reach));
        if step.is_some() || most < DynamicChains.lowest() {
            return Ok(step);
        }
        self.dynamic.easiest(position, solution, self.highest, cancel).map(Some)
    }
}

impl Iterator for Steps {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        self.try_next(&Cancel::default()).ok()?
    }
}

impl fmt::Debug for Steps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Steps").field("highest", &self.highest).finish_non_exhaustive()
    }
}
