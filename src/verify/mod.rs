//! Checking files: validity, one solution, the given solution, and repeats.

mod canonical;
mod duplicates;
mod report;

pub use report::{Fault, Report};

use std::sync::Arc;

use crate::board::{Cells, is_complete};
use crate::board::{first_clash, is_solved};
use crate::error::{Error, Result};
use crate::pipeline::Workers;
use crate::read::{Input, Reader, Record};
use crate::solve::{Search, Solved};
use canonical::canonical;
use duplicates::{Duplicates, Entry};

/// The least memory that a verification can keep within.
pub const LEAST_MEMORY: u64 = 16 << 20;

/// For the program itself, the reader, and the buffers of spilled files.
const FIXED_MEMORY: u64 = 11 << 20;

/// A record and its entry, with some to spare.
const BYTES_IN_FLIGHT: u64 = 256;

#[derive(Clone, Copy)]
pub struct Checks {
    pub up_to_symmetry: bool,
    pub first_digit: Option<u8>,
    /// A bound on the whole process, in bytes.
    pub memory: u64,
}

impl Checks {
    /// How many of `threads` workers the memory has room for.
    pub fn affordable(&self, threads: usize) -> usize {
        threads.min((self.memory >> 22) as usize).max(1)
    }
}

/// Checks files one after another, and then reports on them together.
pub struct Verifier<'a> {
    workers: &'a Workers,
    checks: Checks,
    batch_size: usize,
    duplicates: Duplicates,
    report: Report,
    /// Each file's name, and the place before its first line. Places count on through the files.
    files: Vec<(Arc<str>, u64)>,
    last_place: u64,
}

/// What a worker found in a batch.
#[derive(Default)]
struct Findings {
    records: Vec<Record>,
    entries: Vec<Entry>,
    faults: Vec<(Fault, u64, String)>,
    grids: u64,
}

impl<'a> Verifier<'a> {
    pub fn new(workers: &'a Workers, checks: Checks) -> Self {
        let free = checks.memory.max(LEAST_MEMORY) - FIXED_MEMORY;
        let batches = workers.window() as u64 + 3;
        let batch_size = (free / 8 / batches / BYTES_IN_FLIGHT).clamp(1, 2_048) as usize;
        let duplicates = Duplicates::new(free / 8 * 7, workers.count());
        Self {
            workers,
            checks,
            batch_size,
            duplicates,
            report: Report::default(),
            files: vec![],
            last_place: 0,
        }
    }

    /// Checks one file, and shows each batch of its records to `watch`.
    pub fn add(&mut self, input: Input, mut watch: impl FnMut(&[Record])) -> Result<()> {
        let reader = Reader::new(input, self.batch_size)?;
        let (name, base, checks) = (Arc::<str>::from(reader.name()), self.last_place, self.checks);
        self.files.push((name.clone(), base));
        self.workers.run(
            reader,
            |records, findings: &mut Findings, _| {
                findings.examine(records, base, checks);
                Ok::<_, Error>(())
            },
            |findings| {
                watch(&findings.records);
                self.last_place = base + findings.records.last().map_or(0, |record| record.line);
                self.report.records += findings.records.len() as u64;
                self.report.grids += findings.grids;
                for (fault, line, reason) in findings.faults.drain(..) {
                    self.report.add(fault, base + line, &name, Some(line), reason);
                }
                Ok(self.duplicates.extend(&findings.entries)?)
            },
        )
    }

    /// Notes a fault of a file as a whole.
    pub fn add_fault(&mut self, fault: Fault, file: &str, reason: String) {
        self.report.add(fault, 0, file, None, reason);
    }

    pub fn records(&self) -> u64 {
        self.report.records
    }

    pub fn finish(mut self) -> Result<Report> {
        let repeats = self.workers.install(|| self.duplicates.finish())?;
        let locate = |place: u64| {
            let (name, base) = &self.files[self.files.partition_point(|file| file.1 < place) - 1];
            (name, place - base)
        };
        let relation = if self.checks.up_to_symmetry { "equivalent to" } else { "same as" };
        for &(place, original) in &repeats.first {
            let ((name, line), (other, other_line)) = (locate(place), locate(original));
            self.report.add(
                Fault::Duplicate,
                place,
                name,
                Some(line),
                format!("{relation} {other}:{other_line}"),
            );
        }
        self.report.duplicates = repeats.count;
        Ok(self.report)
    }
}

impl Findings {
    fn examine(&mut self, records: Vec<Record>, base: u64, checks: Checks) {
        self.entries.clear();
        self.grids = 0;
        let mut search = Search::default();
        for record in &records {
            let mut fault = |fault, reason| self.faults.push((fault, record.line, reason));
            let solution = only_solution(&record.cells, &mut search)
                .map_err(|(kind, why)| fault(kind, why))
                .ok();
            if let Some(reason) =
                record.solution.and_then(|given| wrong_solution(&record.cells, &given))
            {
                fault(Fault::WrongSolution, reason);
            }
            let corner = solution.map_or(record.cells[0], |cells| cells[0]);
            if let Some(wanted) =
                checks.first_digit.filter(|&wanted| corner != wanted && corner != 0)
            {
                fault(Fault::WrongFirstDigit, format!("the first digit is {corner}, not {wanted}"));
            }
            self.grids += u64::from(is_complete(&record.cells));
            self.entries.push(match solution {
                Some(solution) if checks.up_to_symmetry => {
                    Entry::new(&canonical(&record.cells, &solution), base + record.line)
                }
                _ => Entry::new(&record.cells, base + record.line),
            });
        }
        self.records = records;
    }
}

#[inline]
fn only_solution(cells: &Cells, search: &mut Search) -> Result<Cells, (Fault, String)> {
    if is_solved(cells) {
        return Ok(*cells);
    }
    match search.solve(cells) {
        Solved::Unique(grid) => Ok(grid.0),
        Solved::Multiple(_) => Err((Fault::Multiple, "more than one solution".into())),
        Solved::None => Err(match first_clash(cells) {
            Some(clash) => (Fault::Invalid, clash),
            None => (Fault::Unsolvable, "no solution".into()),
        }),
    }
}

/// Why `given` does not solve the puzzle. If it does, and no other grid does, it is the one.
fn wrong_solution(puzzle: &Cells, given: &Cells) -> Option<String> {
    if let Err(error) = crate::Grid::try_from(*given) {
        return Some(format!("the given solution is wrong: {error}"));
    }
    let cell = (0..81).find(|&cell| puzzle[cell] != 0 && puzzle[cell] != given[cell])?;
    Some(format!(
        "the given solution changes the clue in row {}, column {}",
        cell / 9 + 1,
        cell % 9 + 1
    ))
}
