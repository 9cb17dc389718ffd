//! What a verification found.

use std::fmt;

use serde::Serialize;

/// How many faults are listed. All are counted.
pub const LISTED: usize = 20;

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    Invalid,
    Duplicate,
    Unsolvable,
    Multiple,
    WrongSolution,
    WrongFirstDigit,
    WrongCount,
    BadPart,
}

#[derive(Serialize)]
struct Listed {
    #[serde(skip)]
    place: u64,
    kind: Fault,
    file: String,
    line: Option<u64>,
    reason: String,
}

#[derive(Default, Serialize)]
pub struct Report {
    pub(super) records: u64,
    pub(super) grids: u64,
    invalid: u64,
    pub(super) duplicates: u64,
    unsolvable: u64,
    multiple: u64,
    wrong_solution: u64,
    wrong_first_digit: u64,
    wrong_count: u64,
    bad_parts: u64,
    /// The first ones: those of whole files, and then in the order of the input.
    faults: Vec<Listed>,
}

impl Report {
    pub(super) fn add(
        &mut self,
        kind: Fault,
        place: u64,
        file: &str,
        line: Option<u64>,
        reason: String,
    ) {
        *match kind {
            Fault::Invalid => &mut self.invalid,
            Fault::Duplicate => &mut self.duplicates,
            Fault::Unsolvable => &mut self.unsolvable,
            Fault::Multiple => &mut self.multiple,
            Fault::WrongSolution => &mut self.wrong_solution,
            Fault::WrongFirstDigit => &mut self.wrong_first_digit,
            Fault::WrongCount => &mut self.wrong_count,
            Fault::BadPart => &mut self.bad_parts,
        } += 1;
        let at = self.faults.partition_point(|earlier| earlier.place <= place);
        if at < LISTED {
            self.faults.insert(at, Listed { place, kind, file: file.into(), line, reason });
            self.faults.truncate(LISTED);
        }
    }

    pub fn is_clean(&self) -> bool {
        self.faults.is_empty()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Listed { file, line, reason, .. } in &self.faults {
            match line {
                Some(line) => writeln!(f, "{file}:{line}: {reason}")?,
                None => writeln!(f, "{file}: {reason}")?,
            }
        }
        let counts = [
            (self.invalid, "invalid"),
            (self.duplicates, "duplicates"),
            (self.unsolvable, "unsolvable"),
            (self.multiple, "multiple solutions"),
            (self.wrong_solution, "wrong solution"),
            (self.wrong_first_digit, "wrong first digit"),
            (self.wrong_count, "wrong count"),
            (self.bad_parts, "bad parts"),
        ];
        let unlisted = counts.iter().map(|count| count.0).sum::<u64>() - self.faults.len() as u64;
        if unlisted > 0 {
            writeln!(f, "... and {unlisted} more")?;
        }
        let (records, grids, puzzles) = (self.records, self.grids, self.records - self.grids);
        let noun = if records == 1 { "record" } else { "records" };
        write!(f, "{records} {noun} (grids: {grids}, puzzles: {puzzles}), ")?;
        let found: Vec<_> =
            counts.iter().filter(|it| it.0 > 0).map(|(n, name)| format!("{name}: {n}")).collect();
        if found.is_empty() { write!(f, "no faults") } else { write!(f, "{}", found.join(", ")) }
    }
}
