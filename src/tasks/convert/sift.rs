//! What a worker finds out about each record of a conversion: whether it passes the filters, and the
//! keys that the later steps need.

use std::ops::RangeInclusive;

use super::jobs::KeptRecords;
use super::order::Order;
use super::{Converted, Dedupe};
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::{Size, is_complete};
use crate::classic::grade::Difficulty;
use crate::classic::rate::Se;
use crate::tasks::facts::{Examiner, Facts};
use crate::tasks::job_size;
use crate::tasks::repeats::Entry;

/// The place of every record of an excluded input. Any other record's place is its index plus one.
pub const EXCLUDED: u64 = 0;

#[derive(Clone, Debug, Default)]
pub struct Sifting {
    pub must_be_valid: bool,
    /// Empty stands for all.
    pub difficulties: Vec<Difficulty>,
    pub se: Option<RangeInclusive<Se>>,
    pub dedupe: Option<Dedupe>,
    pub excludes: bool,
    /// `None` stands for the usual kind at the size of the records.
    pub exclude_by: Option<Dedupe>,
    /// True if the records are themselves those to exclude.
    pub is_of_excluded: bool,
    pub order: Order,
}

#[derive(Default)]
pub struct Sifted {
    pub group: KeptRecords,
    /// Only the counts of the filters are set.
    pub dropped: Converted,
    /// Compared with each other, to find duplicates.
    pub for_dedupe: Vec<Entry>,
    /// Compared with those of the excluded records.
    pub for_exclusion: Vec<Entry>,
}

impl Sifting {
    pub fn has_filters(&self) -> bool {
        self.must_be_valid || !self.difficulties.is_empty() || self.se.is_some()
    }

    pub fn has_comparisons(&self) -> bool {
        self.dedupe.is_some() || self.excludes
    }

    pub fn job_size(&self) -> usize {
        if self.needs_se() {
            job_size::SE_RATINGS
        } else if !self.difficulties.is_empty() || self.order.needs_grade() {
            job_size::GRADES
        } else {
            job_size::COPIES
        }
    }

    pub fn check_size(&self, size: Size) -> Result<()> {
        let steps = [
            (self.needs_se(), "an SE"),
            (self.dedupe.is_some_and(Dedupe::is_up_to_symmetry), "deduping by canonical form"),
            (
                self.exclusion(size).is_some_and(Dedupe::is_up_to_symmetry),
                "excluding by symmetry or class, unlike by exact or solution,",
            ),
        ];
        steps
            .iter()
            .filter(|(is_used, _)| *is_used)
            .try_for_each(|(_, name)| size.only_classic(name))
    }

    pub fn sift(&self, mut group: KeptRecords, cancel: &Cancel) -> Result<Sifted> {
        let mut sifted = Sifted::default();
        let Some(size) = group.records.size() else { return Ok(Sifted { group, ..sifted }) };
        self.check_size(size)?;
        let mut examiner = Examiner::new(size, cancel);
        let mut verdicts = Vec::with_capacity(group.indices.len());
        for (record, &index) in group.records.iter().zip(&group.indices) {
            let facts = &mut examiner.facts(record);
            let passes = self.passes(facts, &mut sifted.dropped)?;
            verdicts.push(passes);
            if passes {
                self.add_entries(facts, size, index, &mut sifted)?;
                group.keys.extend(self.order.keys(facts, index, group.split)?);
            }
        }
        let keys = std::mem::take(&mut group.keys);
        group.retain(&verdicts);
        Ok(Sifted { group: KeptRecords { keys, ..group }, ..sifted })
    }

    /// What excluding compares, if anything is excluded.
    fn exclusion(&self, size: Size) -> Option<Dedupe> {
        let usual = if size.is_classic() { Dedupe::Class } else { Dedupe::Solution };
        self.excludes.then(|| self.exclude_by.unwrap_or(usual))
    }

    fn needs_se(&self) -> bool {
        self.se.is_some() || self.order.needs_se()
    }

    /// Counts the record in `dropped` unless it does.
    #[inline]
    fn passes(&self, facts: &mut Facts<'_, '_>, dropped: &mut Converted) -> Result<bool> {
        let is_wanted = |difficulty| self.difficulties.contains(&difficulty);
        let count = if self.must_be_valid && !facts.is_valid()? {
            &mut dropped.invalid
        } else if !self.difficulties.is_empty()
            && !facts.grade()?.is_some_and(|grade| is_wanted(grade.difficulty()))
        {
            &mut dropped.other_difficulty
        } else if let Some(range) = &self.se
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
        size: Size,
        index: u64,
        sifted: &mut Sifted,
    ) -> Result<()> {
        let place = if self.is_of_excluded { EXCLUDED } else { index + 1 };
        let is_grid = is_complete(facts.record.puzzle);
        let mut entry_for =
            |kind: Option<Dedupe>| kind.map_or(Ok(None), |kind| facts.entry_or_puzzle(kind, place));
        let for_dedupe = entry_for(self.dedupe)?;
        let exclusion = self.exclusion(size);
        sifted.for_exclusion.extend(if exclusion == self.dedupe {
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
}
