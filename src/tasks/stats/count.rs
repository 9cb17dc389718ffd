//! Reading the inputs, and counting the values of their records.

use std::collections::BTreeMap;

use strum::VariantArray;

use super::overlaps::{Overlaps, add_entries};
use super::{Histogram, InputStats, Stats, StatsOptions};
use crate::base::error::{Error, ReadError, Result};
use crate::base::pipeline::Workers;
use crate::board::count_clues;
use crate::classic::grade::Difficulty;
use crate::classic::rate::{Se, Technique};
use crate::files::encode::Field;
use crate::files::read::Reader;
use crate::tasks::engine::Engine;
use crate::tasks::facts::Facts;
use crate::tasks::inputs::InputJob;
use crate::tasks::job_size;
use crate::tasks::repeats::{Budget, Entry};

const FIELDS: [Field; 6] =
    [Field::Clues, Field::Difficulty, Field::Rating, Field::Se, Field::Technique, Field::Guesses];

/// How many unreadable rows of an input are listed. All are counted.
const LISTED: usize = 20;

/// A value is counted by its *rank*, a number that puts it in order. This rank comes last.
const UNGRADED: usize = usize::MAX;

/// What a worker found in a batch.
#[derive(Default)]
struct CountedBatch {
    /// For each record, the rank in each column.
    ranks: Vec<usize>,
    entries: Vec<Entry>,
}

impl Stats {
    /// Reads each input to its end. Each split of a folder counts as an input of its own.
    ///
    /// # Errors
    ///
    /// If a column has no histogram, an input cannot be read, or the workers are cancelled.
    pub fn of(
        inputs: impl IntoIterator<Item = Result<Reader, ReadError>>,
        options: &StatsOptions,
        workers: &Workers,
    ) -> Result<Self> {
        let columns = columns_of(options)?;
        let budget = Budget::new(options.memory, workers);
        let mut inputs = Reader::splits_of_all(inputs).peekable();
        let mut overlaps = None;
        let mut all = vec![];
        while let Some(input) = inputs.next() {
            if all.is_empty() && inputs.peek().is_some() {
                overlaps = Some(Overlaps::new(budget.spare * 3 / 4));
            }
            let input = input?.keep_going(options.keep_going);
            all.push(count(input, all.len(), &columns, &budget, overlaps.as_mut())?);
        }
        let overlaps =
            overlaps.map_or(Ok(vec![]), |it| it.finish(&all, &workers.cancel_signal()))?;
        Ok(Self { inputs: all, overlaps })
    }
}

fn columns_of(options: &StatsOptions) -> Result<Vec<Field>> {
    let columns = &options.columns;
    for (at, field) in columns.iter().enumerate() {
        if !FIELDS.contains(field) {
            let fields = FIELDS.map(|field| field.to_string()).join(", ");
            return Err(Error::Impossible(format!(
                "the column {field} has no histogram; these have: {fields}"
            )));
        }
        if columns[..at].contains(field) {
            return Err(Error::Impossible(format!("the column {field} is chosen twice")));
        }
    }
    Ok(if columns.is_empty() { vec![Field::Clues, Field::Difficulty] } else { columns.clone() })
}

/// Counts the input that has this `number` among all.
fn count(
    input: Reader,
    number: usize,
    columns: &[Field],
    budget: &Budget,
    mut overlaps: Option<&mut Overlaps>,
) -> Result<InputStats> {
    let mut stats = InputStats { path: input.name().into(), ..InputStats::default() };
    let mut counts = vec![BTreeMap::<usize, u64>::new(); columns.len()];
    let with_se = columns.iter().find(|field| field.needs_se());
    let needs_entries = overlaps.is_some();
    let examine = |job: &InputJob, batch: &mut CountedBatch, cancel: &_| {
        let mut engine = Engine::new(cancel);
        for (index, record) in job.indexed() {
            with_se.map_or(Ok(()), |field| {
                record.puzzle.only_classic(format_args!("the column {field}"))
            })?;
            let facts = &mut Facts::new(&mut engine, record);
            for &field in columns {
                batch.ranks.push(rank_of(field, facts, index)?.unwrap_or(UNGRADED));
            }
            if needs_entries {
                add_entries(facts, number, &mut batch.entries)?;
            }
        }
        Ok(())
    };
    let job_size = if with_se.is_some() { job_size::SE_RATINGS } else { job_size::GRADES };
    budget.scan(input, job_size, &budget.workers.meter(None), examine, |records, batch| {
        let CountedBatch { ranks, entries } = std::mem::take(batch);
        for (at, rank) in ranks.into_iter().enumerate() {
            *counts[at % columns.len()].entry(rank).or_default() += 1;
        }
        stats.lacks_forms |= records.iter().any(|record| record.puzzle.as_classic().is_none());
        stats.records += records.len() as u64;
        stats.unreadable += records.unreadable.len() as u64;
        let room = LISTED - stats.faults.len();
        stats.faults.extend(records.unreadable.into_iter().map(|(_, error)| error).take(room));
        Ok(overlaps.iter_mut().try_for_each(|overlaps| overlaps.add(&entries))?)
    })?;
    let histogram = |(&field, counts): (&Field, BTreeMap<usize, u64>)| Histogram {
        field,
        ranks: counts.keys().copied().collect(),
        counts: counts.into_iter().map(|(rank, count)| (value_at(rank, field), count)).collect(),
    };
    Ok(InputStats { histograms: columns.iter().zip(counts).map(histogram).collect(), ..stats })
}

fn rank_of(field: Field, facts: &mut Facts<'_, '_>, index: u64) -> Result<Option<usize>> {
    Ok(match field {
        Field::Clues => Some(count_clues(facts.record.puzzle.cells)),
        Field::Difficulty => facts.grade()?.map(|grade| grade.difficulty() as usize),
        Field::Rating => facts.grade()?.map(|grade| grade.rating().into()),
        Field::Se => facts.rated(Se::MAX)?.map(|rated| rated.se().tenths().into()),
        Field::Guesses => facts.guesses(index)?,
        _ => facts
            .rated(Se::MAX)?
            .map(|rated| rated.technique().map_or(0, |technique| technique as usize + 1)),
    })
}

/// The inverse of [`rank_of`].
fn value_at(rank: usize, field: Field) -> String {
    match (field, rank) {
        (_, UNGRADED) => "ungraded".into(),
        (Field::Difficulty, _) => Difficulty::VARIANTS[rank].to_string(),
        (Field::Se, _) => Se(rank as u8).to_string(),
        (Field::Technique, 0) => "none".into(),
        (Field::Technique, _) => Technique::VARIANTS[rank - 1].to_string(),
        _ => rank.to_string(),
    }
}
