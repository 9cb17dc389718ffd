//! What a worker finds out about each record of a conversion: whether it passes the filters, and the
//! keys that the later steps need.

use super::conversion::{Conversion, Converted, SortKey};
use super::deal::Deal;
use super::group::{RecordGroup, RecordKeys, SORT_BITS};
use super::leaks::marks_of;
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::{Purpose, Size, count_clues, is_complete};
use crate::classic::rate::Se;
use crate::general::trace::Trace;
use crate::tasks::engine::Engine;
use crate::tasks::facts::{Dedupe, Facts};
use crate::tasks::job_size;
use crate::tasks::repeats::Entry;

/// The place of every record of an excluded input. Any other record's place is its index plus one.
pub const EXCLUDED: u64 = 0;

/// The sort key of a puzzle that has no grade, SE or trace. It is above all other keys.
const UNGRADED: u64 = Trace::MOST_EVENTS as u64 + 1;

#[derive(Default)]
pub struct Sifting {
    pub steps: Conversion,
    /// True if there are excluded inputs.
    pub excludes: bool,
    /// True if the records are themselves from an excluded input.
    pub is_of_excluded: bool,
    pub splits: Option<SplitBy>,
    /// True if all records must wait even though their order stays, so that they can be counted or
    /// all their columns are known.
    pub must_wait: bool,
}

/// What decides a record's split.
pub enum SplitBy {
    Deal(Deal),
    Input,
}

#[derive(Default)]
pub struct Sifted {
    pub group: RecordGroup,
    /// Only the counts of the filters are set.
    pub dropped: Converted,
    /// These are compared with each other, to find duplicates.
    pub for_dedupe: Vec<Entry>,
    /// These are compared with the entries of the excluded records.
    pub for_exclusion: Vec<Entry>,
}

impl Sifting {
    pub fn has_filters(&self) -> bool {
        self.steps.valid || !self.steps.difficulty.is_empty() || self.steps.se.is_some()
    }

    pub fn has_comparisons(&self) -> bool {
        self.steps.dedupe.is_some() || self.excludes
    }

    /// Whether records can be written in the order in which they come.
    pub fn keeps_order(&self) -> bool {
        self.steps.sort.is_none() && self.splits.is_none() && !self.must_wait
    }

    pub fn job_size(&self) -> usize {
        if self.steps.needs_se() {
            job_size::SE_RATINGS
        } else if self.steps.sort == Some(SortKey::Guesses) {
            job_size::TRACES
        } else if !self.steps.difficulty.is_empty() || self.steps.sort == Some(SortKey::Rating) {
            job_size::GRADES
        } else {
            job_size::COPIES
        }
    }

    /// Refuses a step that this size lacks.
    pub fn check_size(&self, size: Size) -> Result<()> {
        self.steps.classic_step().map_or(Ok(()), |step| size.only_classic(step))
    }

    pub fn sift(&self, mut group: RecordGroup, cancel: &Cancel) -> Result<Sifted> {
        let mut sifted = Sifted::default();
        let Some(size) = group.records.size() else { return Ok(Sifted { group, ..sifted }) };
        self.check_size(size)?;
        let mut engine = Engine::new(cancel);
        let (mut verdicts, mut keys) = (Vec::with_capacity(group.indices.len()), vec![]);
        for (record, &index) in group.records.iter().zip(&group.indices) {
            let facts = &mut Facts::new(&mut engine, record);
            let passes = self.passes(facts, &mut sifted.dropped)?;
            verdicts.push(passes);
            if passes {
                self.add_entries(facts, index, &mut sifted)?;
                keys.extend(
                    (!self.keeps_order())
                        .then(|| self.keys(facts, index, group.split))
                        .transpose()?,
                );
            }
        }
        group.retain(&verdicts);
        Ok(Sifted { group: RecordGroup { keys, ..group }, ..sifted })
    }

    /// What excluding compares, if anything is excluded.
    fn exclusion(&self, size: Size) -> Option<Dedupe> {
        let usual = if size.is_classic() { Dedupe::Class } else { Dedupe::Solution };
        self.excludes.then(|| self.steps.exclude_by.unwrap_or(usual))
    }

    /// Returns whether the record passes the filters, and counts it in `dropped` if not.
    #[inline]
    fn passes(&self, facts: &mut Facts<'_, '_>, dropped: &mut Converted) -> Result<bool> {
        let Conversion { valid, difficulty: wanted, se, .. } = &self.steps;
        let count = if *valid && !facts.is_valid()? {
            &mut dropped.invalid
        } else if !wanted.is_empty()
            && !facts.grade()?.is_some_and(|grade| wanted.contains(&grade.difficulty()))
        {
            &mut dropped.other_difficulty
        } else if let Some(range) = se
            && !facts.rated(*range.end())?.is_some_and(|rated| range.contains(&rated.se()))
        {
            &mut dropped.other_se
        } else {
            return Ok(true);
        };
        *count += 1;
        Ok(false)
    }

    #[inline]
    fn add_entries(
        &self,
        facts: &mut Facts<'_, '_>,
        index: u64,
        sifted: &mut Sifted,
    ) -> Result<()> {
        let place = if self.is_of_excluded { EXCLUDED } else { index + 1 };
        let (dedupe, exclusion) = (self.steps.dedupe, self.exclusion(facts.record.puzzle.size));
        let is_grid = is_complete(facts.record.puzzle.cells);
        let mut entry_for =
            |kind: Option<Dedupe>| kind.map_or(Ok(None), |kind| facts.entry(kind, place));
        let for_dedupe = entry_for(dedupe)?;
        sifted.for_exclusion.extend(if exclusion == dedupe {
            for_dedupe
        } else {
            entry_for(exclusion)?
        });
        // A puzzle that has several solutions may be given with a different one in each file.
        if matches!(exclusion, Some(Dedupe::Solution | Dedupe::Class)) && !is_grid {
            sifted.for_exclusion.extend(entry_for(Some(Dedupe::Exact))?);
        }
        sifted.for_dedupe.extend(for_dedupe);
        Ok(())
    }

    /// The draws are frozen.
    #[inline]
    fn keys(
        &self,
        facts: &mut Facts<'_, '_>,
        index: u64,
        input_split: usize,
    ) -> Result<RecordKeys> {
        let within_split = match self.steps.sort {
            None => 0,
            Some(SortKey::Clues) => count_clues(facts.record.puzzle.cells) as u64,
            Some(SortKey::Rating) => facts.grade()?.map_or(UNGRADED, |grade| grade.rating().into()),
            Some(SortKey::Se) => {
                facts.rated(Se::MAX)?.map_or(UNGRADED, |rated| rated.se().tenths().into())
            }
            Some(SortKey::Guesses) => facts.guesses(index)?.map_or(UNGRADED, |count| count as u64),
            Some(SortKey::Random) => {
                Purpose::Order.key(self.steps.seed).child(index).word() >> (u64::BITS - SORT_BITS)
            }
        };
        let split = match &self.splits {
            None => return Ok(RecordKeys { order: within_split, marks: [0; 2] }),
            Some(SplitBy::Input) => input_split,
            Some(SplitBy::Deal(deal)) => deal.split_of(facts)?,
        };
        let marks = marks_of(facts, self.steps.canonical)?;
        Ok(RecordKeys { order: (split as u64) << SORT_BITS | within_split, marks })
    }
}
