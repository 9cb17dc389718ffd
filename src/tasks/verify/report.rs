//! What a verification found.

use std::fmt;

use serde::Serialize;

/// How many faults are listed. All are counted.
pub const LISTED: usize = 20;

/// What a [`Verifier`](crate::Verifier) found. It serialises to what `sudoku verify --json`
/// prints, and displays as what `sudoku verify` does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// How many records were read.
    pub records: u64,
    /// How many records have no blank.
    pub grids: u64,
    /// The count of [`FaultKind::Invalid`].
    pub invalid: u64,
    /// The count of [`FaultKind::Duplicate`].
    pub duplicates: u64,
    /// The count of [`FaultKind::Unsolvable`].
    pub unsolvable: u64,
    /// The count of [`FaultKind::Multiple`].
    pub multiple: u64,
    /// The count of [`FaultKind::WrongSolution`].
    pub wrong_solution: u64,
    /// The count of [`FaultKind::WrongFirstDigit`].
    pub wrong_first_digit: u64,
    /// The count of [`FaultKind::WrongCount`].
    pub wrong_count: u64,
    /// The count of [`FaultKind::BadPart`].
    pub bad_parts: u64,
    /// The count of [`FaultKind::SharedSolution`], whether or not that is a fault.
    pub shared_solutions: u64,
    /// How many of the shared solutions are leaks: puzzles with the solution of a puzzle in an earlier input or split.
    pub leaks: u64,
    /// The count of [`FaultKind::Unreadable`]. They are not among the records.
    pub unreadable: u64,
    /// How many lines were [passed over](crate::Reader::passed_over).
    pub passed_over: u64,
    #[serde(skip)]
    pub(super) shared_as_faults: u64,
    /// The first 20 faults: those of whole files, and then in the order of the input.
    pub faults: Vec<Fault>,
}

/// One thing that is wrong with an input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fault {
    /// What kind of thing.
    pub kind: FaultKind,
    /// The input's name, or `--count` for a wrong count.
    pub file: String,
    /// The record's line, unless the fault is of a whole file.
    pub line: Option<u64>,
    /// The details, in words.
    pub reason: String,
    #[serde(skip)]
    place: u64,
}

/// The kinds of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FaultKind {
    /// A digit stands twice in a row, a column or a box, or the clues break the rules of a variant.
    Invalid,
    /// The record repeats an earlier one.
    Duplicate,
    /// The puzzle has no solution, though no clues clash.
    Unsolvable,
    /// The puzzle has several solutions.
    Multiple,
    /// The given solution does not solve its puzzle, or its place is empty.
    WrongSolution,
    /// The top-left digit is not [the one asked for](crate::Checks::first_digit).
    WrongFirstDigit,
    /// The number of records is not [the one asked for](crate::Checks::count).
    WrongCount,
    /// A part is missing, damaged or out of place.
    BadPart,
    /// The record has the same solution as an earlier one, and at least one of the two is a
    /// puzzle. It is a fault if it is a [leak](Report::leaks), or with
    /// [`distinct_solutions`](crate::Checks::distinct_solutions).
    SharedSolution,
    /// The row holds no record. It is a fault only with [`keep_going`](crate::Checks::keep_going), and
    /// otherwise an error.
    Unreadable,
}

impl Fault {
    pub(super) fn of_file(kind: FaultKind, file: impl ToString, reason: String) -> Self {
        Self { kind, file: file.to_string(), line: None, reason, place: 0 }
    }

    pub(super) fn at(self, line: u64, place: u64) -> Self {
        Self { line: Some(line), place, ..self }
    }
}

impl Report {
    pub(super) fn add(&mut self, fault: Fault) {
        *match fault.kind {
            FaultKind::Invalid => &mut self.invalid,
            FaultKind::Duplicate => &mut self.duplicates,
            FaultKind::Unsolvable => &mut self.unsolvable,
            FaultKind::Multiple => &mut self.multiple,
            FaultKind::WrongSolution => &mut self.wrong_solution,
            FaultKind::WrongFirstDigit => &mut self.wrong_first_digit,
            FaultKind::WrongCount => &mut self.wrong_count,
            FaultKind::BadPart => &mut self.bad_parts,
            FaultKind::SharedSolution => &mut self.shared_solutions,
            FaultKind::Unreadable => &mut self.unreadable,
        } += 1;
        let at = self.faults.partition_point(|earlier| earlier.place <= fault.place);
        if at < LISTED {
            self.faults.insert(at, fault);
            self.faults.truncate(LISTED);
        }
    }

    /// Whether there is no fault.
    pub fn is_clean(&self) -> bool {
        self.faults.is_empty()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Fault { file, line, reason, .. } in &self.faults {
            match line {
                Some(line) => writeln!(f, "{file}:{line}: {reason}")?,
                None => writeln!(f, "{file}: {reason}")?,
            }
        }
        let counts = [
            (self.unreadable, "unreadable"),
            (self.invalid, "invalid"),
            (self.duplicates, "duplicates"),
            (self.unsolvable, "unsolvable"),
            (self.multiple, "multiple solutions"),
            (self.wrong_solution, "wrong solution"),
            (self.wrong_first_digit, "wrong first digit"),
            (self.wrong_count, "wrong count"),
            (self.bad_parts, "bad parts"),
            (self.shared_as_faults, "shared solutions"),
        ];
        let unlisted = counts
            .iter()
            .map(|count| count.0)
            .sum::<u64>()
            .saturating_sub(self.faults.len() as u64);
        if unlisted > 0 {
            writeln!(f, "... and {unlisted} more")?;
        }
        let (records, grids, puzzles) = (self.records, self.grids, self.records - self.grids);
        let noun = if records == 1 { "record" } else { "records" };
        write!(f, "{records} {noun} (grids: {grids}, puzzles: {puzzles}), ")?;
        let found: Vec<_> = counts
            .iter()
            .filter(|entry| entry.0 > 0)
            .map(|(n, name)| format!("{name}: {n}"))
            .collect();
        write!(f, "{}", if found.is_empty() { "no faults".into() } else { found.join(", ") })?;
        let remarks = [
            (
                self.shared_solutions - self.shared_as_faults,
                if self.shared_as_faults > 0 {
                    "other shared solutions"
                } else {
                    "shared solutions"
                },
            ),
            (self.passed_over, "lines passed over"),
        ];
        remarks
            .iter()
            .filter(|entry| entry.0 > 0)
            .try_for_each(|(count, name)| write!(f, "; {name}: {count}"))
    }
}
