//! Checking files: validity, one solution, the given solution, and repeats.

mod examine;
mod folder;
mod matches;
mod report;

pub use report::{Fault, FaultKind, Report};

use std::fmt;

use crate::base::error::{Error, Result};
use crate::base::pipeline::{Meter, Workers};
use crate::files::read::{Reader, Records};
use crate::tasks::repeats::{Budget, Duplicates};
use examine::Findings;
use matches::{Matches, Repeats};

/// What a [`Verifier`] checks beyond what it always does, and the memory that it may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checks {
    /// Count records as duplicates if relabelling, transposing and swapping lines turns one
    /// into the other. Puzzles without exactly one solution are still compared exactly. It is only
    /// for 9 x 9.
    pub up_to_symmetry: bool,
    /// Count it as a fault if a puzzle has the same solution as any other record, and not only as a
    /// puzzle of another input or split.
    pub distinct_solutions: bool,
    /// The digit that every grid or solution must start with.
    pub first_digit: Option<u8>,
    /// How many records there must be in all.
    pub count: Option<u128>,
    /// Count a bad row as [unreadable](FaultKind::Unreadable), and go on. Where the next record cannot
    /// be found for sure, it is still an error.
    pub keep_going: bool,
    /// A bound in bytes, with room for a small program around the verifier. Beyond it, records
    /// spill to temporary files. The default is 1 GiB.
    pub memory: u64,
}

impl Checks {
    /// The least [`Checks::memory`] that can be kept to: 16 MiB. Less counts as this much.
    pub const LEAST_MEMORY: u64 = Budget::LEAST;
}

impl Default for Checks {
    fn default() -> Self {
        Self {
            up_to_symmetry: false,
            distinct_solutions: false,
            first_digit: None,
            count: None,
            keep_going: false,
            memory: Budget::USUAL,
        }
    }
}

/// Checks inputs one after another, and then reports on them together.
///
/// Grids must be valid, puzzles must have one solution, a given solution must solve its
/// puzzle, and no record may repeat within or across the inputs. Two puzzles may share a
/// solution only within one input, or one split of a folder.
///
/// ```
/// use sudoku_gen::{Checks, FaultKind, Grids, Verifier, Workers};
///
/// let mut checks = Checks::default();
/// checks.up_to_symmetry = true;
/// let mut verifier = Verifier::new(checks, &Workers::default());
///
/// let grids = Grids::new(1).uniform(true);
/// verifier.add(Vec::from_iter(grids.iter().take(100)))?;
/// verifier.add(Vec::from_iter(grids.iter().skip(99).take(10)))?;
///
/// let report = verifier.finish()?;
/// assert_eq!((report.records, report.duplicates), (110, 1));
/// assert_eq!((report.faults[0].kind, report.faults[0].line), (FaultKind::Duplicate, Some(1)));
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
pub struct Verifier {
    workers: Workers,
    meter: Meter,
    checks: Checks,
    job_size: usize,
    duplicates: Duplicates,
    report: Report,
    /// Each file's name, and the place before its first line. A *place* is a line number that
    /// counts on through all the files.
    files: Vec<(String, u64)>,
    /// The place before each input, and before each split of a folder.
    sets: Vec<u64>,
    last_place: u64,
}

impl Verifier {
    /// A verifier that has seen nothing. It uses fewer threads if memory is short.
    pub fn new(checks: Checks, workers: &Workers) -> Self {
        let Budget { memory, workers, job_size, spare } = Budget::new(checks.memory, workers);
        Self {
            meter: workers.meter(checks.count),
            checks: Checks { memory, ..checks },
            job_size,
            duplicates: Duplicates::new(spare, workers.threads()),
            report: Report::default(),
            files: vec![],
            sets: vec![],
            last_place: 0,
            workers,
        }
    }

    /// Checks one input, or each split of a folder as one.
    ///
    /// # Errors
    ///
    /// If it cannot be read to its end. Faults in its records are not errors.
    pub fn add(&mut self, input: impl Into<Reader>) -> Result<()> {
        input.into().into_splits().into_iter().try_for_each(|split| {
            self.sets.push(self.last_place);
            self.add_watched(split?.keep_going(self.checks.keep_going), None, |_| {})
        })
    }

    /// Looks for repeats among all the inputs, and gives the verdict.
    ///
    /// # Errors
    ///
    /// If the temporary files fail, or the workers are cancelled.
    pub fn finish(mut self) -> Result<Report> {
        let found = self.report.records;
        if let Some(count) = self.checks.count.filter(|&count| count != found.into()) {
            let reason = format!("expected {count} records, found {found}");
            self.report.add(Fault::of_file(FaultKind::WrongCount, "--count", reason));
        }
        let set_of = |place| self.sets.partition_point(|&start| start < place);
        let Repeats { duplicates, shared_solutions, mut leaks, leaked_duplicates } =
            Repeats::find(self.duplicates, set_of, &self.workers)?;
        // A duplicate is reported once.
        leaks.first.retain(|&(place, _)| {
            let is_twin =
                |&(own, other): &(u64, u64)| own == place && set_of(other) != set_of(place);
            !duplicates.first.iter().any(is_twin)
        });
        let locate = |place: u64| {
            let (name, base) = &self.files[self.files.partition_point(|file| file.1 < place) - 1];
            (name, place - base)
        };
        let relation = if self.checks.up_to_symmetry { "equivalent to" } else { "same as" };
        let mut list = |kind, relation: &str, matches: &Matches| {
            for &(place, original) in &matches.first {
                let ((name, line), (other, other_line)) = (locate(place), locate(original));
                let reason = format!("{relation} {other}:{other_line}");
                self.report.add(Fault::of_file(kind, name, reason).at(line, place));
            }
        };
        list(FaultKind::Duplicate, relation, &duplicates);
        let (faulted, count) = match self.checks.distinct_solutions {
            true => (&shared_solutions, shared_solutions.count),
            false => (&leaks, leaks.count - leaked_duplicates),
        };
        list(FaultKind::SharedSolution, "shares its solution with", faulted);
        self.report.shared_as_faults = count;
        self.report.leaks = leaks.count;
        self.report.duplicates = duplicates.count;
        self.report.shared_solutions = shared_solutions.count;
        Ok(self.report)
    }

    /// Checks one input, and shows each batch of its records to `watch`. Faults of the `expected`
    /// kind are ignored.
    fn add_watched(
        &mut self,
        mut input: Reader,
        expected: Option<FaultKind>,
        mut watch: impl FnMut(&Records),
    ) -> Result<()> {
        let name = input.name().to_owned();
        let base = self.last_place;
        let checks = self.checks;
        self.files.push((name.clone(), base));
        input.options.largest_block = checks.memory / 8;
        let outcome = self.workers.run(
            std::iter::from_fn(|| input.next_batch(self.job_size))
                .map(|records| records.map_err(Error::from)),
            |records, findings: &mut Findings, cancel| {
                findings.examine(records, base, checks, cancel)
            },
            |findings| {
                watch(&findings.records);
                self.last_place = self.last_place.max(base + findings.last_line);
                self.report.records += findings.records.len() as u64;
                self.report.grids += findings.grids;
                self.meter.advance(findings.records.len() as u64);
                for (kind, line, reason) in
                    findings.faults.drain(..).filter(|fault| Some(fault.0) != expected)
                {
                    self.report.add(Fault::of_file(kind, &name, reason).at(line, base + line));
                }
                Ok(self.duplicates.extend(&findings.entries)?)
            },
        );
        self.report.passed_over += input.passed_over();
        outcome
    }
}

impl fmt::Debug for Verifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verifier").field("checks", &self.checks).finish_non_exhaustive()
    }
}
