//! Reading the inputs, and counting the values of their records.

use std::collections::BTreeMap;

use strum::VariantArray;

use super::overlaps::{Overlaps, entries_of};
use super::{Histogram, InputStats, Stats, StatsOptions};
use crate::base::error::{Error, ReadError, Result};
use crate::base::pipeline::{Cancel, Workers};
use crate::board::{Size, count_clues};
use crate::classic::grade::Difficulty;
use crate::classic::rate::{Se, Technique};
use crate::files::encode::Field;
use crate::files::read::{Reader, Records};
use crate::tasks::facts::{Examiner, Facts};
use crate::tasks::job_size;
use crate::tasks::repeats::{Budget, Entry};

const FIELDS: [Field; 5] =
    [Field::Clues, Field::Difficulty, Field::Rating, Field::Se, Field::Technique];

/// How many unreadable rows of an input are listed. All are counted.
const LISTED: usize = 20;

/// A value is counted by its *rank*, a number that puts it in order. This is the last.
const UNGRADED: usize = usize::MAX;

/// What a worker found in a batch.
struct CountedBatch {
    records: Records,
    /// For each record, the rank in each column.
    ranks: Vec<usize>,
    entries: Vec<Entry>,
}

impl Stats {
    /// Reads each input to its end. To see each split of a folder by itself, open its
    /// [`Parts::split_paths`](crate::Parts::split_paths).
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
        let mut inputs = inputs.into_iter().peekable();
        let mut overlaps = None;
        let mut all = vec![];
        while let Some(input) = inputs.next() {
            if all.is_empty() && inputs.peek().is_some() {
                overlaps = Some(Overlaps::new(&budget));
            }
            all.push(count(
                input?.keep_going(options.keep_going),
                &columns,
                &budget,
                overlaps.as_mut(),
            )?);
        }
        let overlaps = overlaps.map_or(Ok(vec![]), |overlaps| overlaps.finish(&all, &budget))?;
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

fn count(
    mut input: Reader,
    columns: &[Field],
    budget: &Budget,
    mut overlaps: Option<&mut Overlaps>,
) -> Result<InputStats> {
    input.options.largest_block = budget.memory / 8;
    let mut stats = InputStats { path: input.name().into(), ..InputStats::default() };
    let mut counts = vec![BTreeMap::<usize, u64>::new(); columns.len()];
    let mut size = None;
    let needs_steps = columns.iter().any(|field| field.needs_steps());
    let length =
        if needs_steps { job_size::SE_RATINGS } else { job_size::GRADES }.min(budget.job_size);

    let meter = budget.workers.meter(None);
    let mut next_number = overlaps.as_deref().map(Overlaps::next_number);
    let jobs = std::iter::from_fn(|| {
        let batch = input.next_batch(length)?.map_err(Error::from);
        input.expected().into_iter().for_each(|total| meter.expect(total));
        Some(batch.map(|records| {
            let first = next_number;
            next_number = first.map(|first| first + records.len() as u64);
            (records, first)
        }))
    });
    budget.workers.pipeline(|pipeline| {
        for counted in pipeline.map(jobs, |(records, first), cancel: &Cancel| {
            count_batch(records, first, columns, cancel)
        }) {
            let CountedBatch { records, ranks, entries } = counted?;
            for (at, rank) in ranks.into_iter().enumerate() {
                *counts[at % columns.len()].entry(rank).or_default() += 1;
            }
            size = size.or(records.size());
            stats.records += records.len() as u64;
            stats.unreadable += records.unreadable.len() as u64;
            meter.advance(records.len() as u64);
            let room = LISTED - stats.faults.len();
            stats.faults.extend(records.unreadable.into_iter().map(|(_, error)| error).take(room));
            overlaps.iter_mut().try_for_each(|overlaps| overlaps.add(&entries))?;
        }
        Ok(())
    })?;
    overlaps.into_iter().for_each(|overlaps| overlaps.end_input(stats.records, size));
    let histogram = |(&field, counts): (&Field, BTreeMap<usize, u64>)| Histogram {
        field,
        ranks: counts.keys().copied().collect(),
        counts: counts.into_iter().map(|(rank, count)| (value_at(rank, field), count)).collect(),
    };
    Ok(InputStats { histograms: columns.iter().zip(counts).map(histogram).collect(), ..stats })
}

/// With the number of its first record among all inputs, it also makes the entries for overlaps.
fn count_batch(
    records: Records,
    first: Option<u64>,
    columns: &[Field],
    cancel: &Cancel,
) -> Result<CountedBatch> {
    let size = records.size().unwrap_or(Size::CLASSIC);
    if let Some(field) = columns.iter().find(|field| field.needs_steps()) {
        size.only_classic(format_args!("the column {field}"))?;
    }
    let mut examiner = Examiner::new(size, cancel);
    let mut ranks = Vec::with_capacity(records.len() * columns.len());
    let mut entries = vec![];
    for (at, record) in (0..).zip(records.iter()) {
        let facts = &mut examiner.facts(record);
        for &field in columns {
            ranks.push(rank_of(field, facts)?.unwrap_or(UNGRADED));
        }
        first.map_or(Ok(()), |first| entries_of(facts, first + at, &mut entries))?;
    }
    Ok(CountedBatch { records, ranks, entries })
}

fn rank_of(field: Field, facts: &mut Facts<'_, '_>) -> Result<Option<usize>> {
    Ok(match field {
        Field::Clues => Some(count_clues(facts.record.puzzle)),
        Field::Difficulty => facts.grade()?.map(|grade| grade.difficulty() as usize),
        Field::Rating => facts.grade()?.map(|grade| grade.rating().into()),
        Field::Se => facts.rated(Se::MAX)?.map(|rated| rated.se().tenths().into()),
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
