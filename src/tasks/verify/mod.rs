//! Checking files: validity, one solution, the given solution, and repeats.

mod examine;
mod folder;
mod matches;
mod report;

pub use report::{Fault, FaultKind, Report};

use std::fmt;

use crate::base::error::Result;
use crate::base::option_names::option;
use crate::base::pipeline::{Meter, Workers};
use crate::files::read::{Reader, Records};
use crate::tasks::inputs::InputJob;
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
    /// The least [`Checks::memory`] that can be kept to: 16 MiB. A lower bound is raised to this.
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
/// use sudoku_gen::{Checks, Grids, Verifier, Workers, results::FaultKind};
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
    budget: Budget,
    checks: Checks,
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
        let budget = Budget::new(checks.memory, workers);
        Self {
            checks,
            duplicates: Duplicates::new(budget.spare, budget.workers.threads()),
            report: Report::default(),
            files: vec![],
            sets: vec![],
            last_place: 0,
            budget,
        }
    }

    /// Checks one input, or each split of a folder as one.
    ///
    /// # Errors
    ///
    /// If it cannot be read to its end. Faults in its records are not errors.
    pub fn add(&mut self, input: impl Into<Reader>) -> Result<()> {
        let meter = self.budget.workers.meter(None);
        input.into().splits().into_iter().try_for_each(|split| {
            self.sets.push(self.last_place);
            self.add_watched(split?.keep_going(self.checks.keep_going), None, &meter, |_| {})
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
            self.report.add(Fault::of_file(FaultKind::WrongCount, option("count"), reason));
        }
        let set_of = |place| self.sets.partition_point(|&start| start < place);
        let Repeats { duplicates, shared_solutions, mut leaks, leaked_duplicates } =
            Repeats::find(self.duplicates, set_of, &self.budget.workers)?;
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
        input: Reader,
        expected: Option<FaultKind>,
        meter: &Meter,
        mut watch: impl FnMut(&Records),
    ) -> Result<()> {
        let (name, base, checks) = (input.name().to_owned(), self.last_place, self.checks);
        self.files.push((name.clone(), base));
        let examine = |job: &InputJob, findings: &mut Findings, cancel: &_| {
            findings.examine(&job.records, base, checks, cancel)
        };
        let passed_over =
            self.budget.scan(input, usize::MAX, meter, examine, |records, findings| {
                watch(&records);
                self.last_place = self.last_place.max(base + findings.last_line);
                self.report.records += records.len() as u64;
                self.report.grids += findings.grids;
                for (kind, line, reason) in
                    findings.faults.drain(..).filter(|fault| Some(fault.0) != expected)
                {
                    self.report.add(Fault::of_file(kind, &name, reason).at(line, base + line));
                }
                Ok(self.duplicates.extend(&findings.entries)?)
            })?;
        self.report.passed_over += passed_over;
        Ok(())
    }
}

impl fmt::Debug for Verifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verifier").field("checks", &self.checks).finish_non_exhaustive()
    }
}
