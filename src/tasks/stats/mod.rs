//! What some inputs hold, and what each two of them share.

mod count;
mod overlaps;
mod page;
mod table;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::base::error::ReadError;
use crate::files::encode::Field;
use crate::tasks::repeats::Budget;

/// What [`Stats::of`] counts, and the memory that it may use.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StatsOptions {
    /// The fields that get a histogram: any of `clues`, `difficulty`, `rating`, `se`, `technique` and `guesses`.
    /// An empty list stands for the first two.
    pub columns: Vec<Field>,
    /// As [`Checks::keep_going`](crate::Checks::keep_going).
    pub keep_going: bool,
    /// As [`Checks::memory`](crate::Checks::memory).
    pub memory: u64,
}

impl Default for StatsOptions {
    fn default() -> Self {
        Self { columns: vec![], keep_going: false, memory: Budget::USUAL }
    }
}

/// What some inputs hold, and what each two of them share. It serialises to what `sudoku stats
/// --json` prints.
///
/// ```
/// use sudoku_gen::{Puzzles, Stats, Workers};
///
/// let puzzles = Puzzles::new(1).share_solutions(true);
/// let with_clues = |clues| puzzles.clone().clues(clues)?.iter().take(10).collect::<Result<Vec<_>, _>>();
/// let inputs = [with_clues(30..=30)?, with_clues(40..=41)?].map(|pairs| Ok(pairs.into()));
/// let stats = Stats::of(inputs, &Default::default(), &Workers::default())?;
///
/// let clues = &stats.inputs[1].histograms[0];
/// assert_eq!(clues.counts, [("40".into(), 5), ("41".into(), 5)]);
/// assert_eq!((stats.overlaps[0].same_puzzles, stats.overlaps[0].shared_solutions), (0, 10));
/// println!("{}", stats.to_text(80));
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// One for each input, in order.
    pub inputs: Vec<InputStats>,
    /// One for each two inputs: the first with each later one, then the second, and so on.
    pub overlaps: Vec<Overlap>,
}

/// What one input holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputStats {
    /// The [name](crate::Reader::name) of its reader.
    pub path: String,
    /// How many records it has.
    pub records: u64,
    /// How many rows were [unreadable](StatsOptions::keep_going). They are not among the records.
    pub unreadable: u64,
    /// The first 20 unreadable rows.
    pub faults: Vec<ReadError>,
    /// One for each column.
    pub histograms: Vec<Histogram>,
    /// True if some record has no canonical form.
    lacks_forms: bool,
}

/// How many records have each value of a field.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Histogram {
    /// The field.
    pub field: Field,
    /// The values that occur, lowest first, as a table spells them. A puzzle that has
    /// no value is `ungraded`, and a grid has the technique `none`.
    pub counts: Vec<(String, u64)>,
    /// For each value, its place in that order among all that there could be.
    ranks: Vec<usize>,
}

/// How many distinct boards two inputs have in common.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Overlap {
    /// The two [paths](InputStats::path).
    pub paths: [String; 2],
    /// Puzzles that both have. A grid counts as a puzzle.
    pub same_puzzles: u64,
    /// Puzzles that both have up to symmetry, the same ones included. It is `None` unless both are plain 9 x 9.
    pub equivalent_puzzles: Option<u64>,
    /// Solutions that both have: the given one if that is right, or else the only one.
    pub shared_solutions: u64,
    /// Solutions that both have up to symmetry, the shared ones included. It is `None` unless both are plain 9 x 9.
    pub equivalent_solutions: Option<u64>,
}

impl Overlap {
    const NAMES: [&str; 4] =
        ["same puzzles", "equivalent puzzles", "shared solutions", "equivalent solutions"];

    fn counts(&self) -> [Option<u64>; 4] {
        [
            Some(self.same_puzzles),
            self.equivalent_puzzles,
            Some(self.shared_solutions),
            self.equivalent_solutions,
        ]
    }

    fn is_empty(&self) -> bool {
        self.counts().into_iter().flatten().all(|count| count == 0)
    }
}

/// A value of a field, with its count and the length of its bar in each input.
struct Bars<'a> {
    value: &'a str,
    /// The longest of the field's bars has length 1.
    each: Vec<(u64, f64)>,
}

impl Stats {
    /// Each field with its bars. The bars show shares, so that inputs of any length can be compared.
    fn charts(&self) -> impl Iterator<Item = (Field, Vec<Bars<'_>>)> {
        let fields = self.inputs.first().into_iter().flat_map(|input| &input.histograms);
        fields.enumerate().map(|(column, first)| {
            let mut rows = std::collections::BTreeMap::new();
            let mut largest = f64::MIN_POSITIVE;
            for (at, input) in self.inputs.iter().enumerate() {
                let Histogram { counts, ranks, .. } = &input.histograms[column];
                for ((value, count), rank) in counts.iter().zip(ranks) {
                    let empty = || Bars { value, each: vec![(0, 0.0); self.inputs.len()] };
                    let share = *count as f64 / input.records as f64;
                    rows.entry(rank).or_insert_with(empty).each[at] = (*count, share);
                    largest = largest.max(share);
                }
            }
            rows.values_mut()
                .flat_map(|bars| &mut bars.each)
                .for_each(|(_, length)| *length /= largest);
            (first.field, rows.into_values().collect())
        })
    }
}

impl Serialize for InputStats {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("path", &self.path)?;
        map.serialize_entry("records", &self.records)?;
        map.serialize_entry("unreadable", &self.unreadable)?;
        for histogram in &self.histograms {
            map.serialize_entry(&histogram.field.to_string(), histogram)?;
        }
        let fault =
            |error: &ReadError| serde_json::json!({ "line": error.line, "reason": error.cause });
        map.serialize_entry("faults", &Vec::from_iter(self.faults.iter().map(fault)))?;
        map.end()
    }
}

/// A map from value to count.
impl Serialize for Histogram {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.counts.iter().map(|(value, count)| (value, count)))
    }
}
