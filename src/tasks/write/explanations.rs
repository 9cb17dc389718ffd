//! A file of the steps that solve each puzzle.

use std::io::Write;

use super::jobs::puzzles_only;
use super::{Tally, Writer};
use crate::base::error::{Error, Result};
use crate::base::pipeline::Cancel;
use crate::board::Puzzle;
use crate::classic::rate::steps::Steps;
use crate::classic::solve::Solved;
use crate::files::encode::{Encoder, Explanation, Field, Format};
use crate::files::read::Reader;

impl<W: Write> Writer<'_, W> {
    /// Writes the [steps](Puzzle::explain) of each puzzle, or only its first `limit`. The format
    /// must be [`Format::Text`], [`Format::Jsonl`] or [`Format::Html`]. A puzzle without exactly
    /// one solution has no steps, and is a [fault](Tally::faults).
    pub fn write_explanations(self, input: impl Into<Reader>, limit: Option<u64>) -> Result<Tally> {
        let format = self.layout.format;
        if !matches!(format, Format::Text | Format::Jsonl | Format::Html) {
            let cause = format!("steps need the format text, jsonl or html, not {format}");
            return Err(Error::Impossible(cause));
        }
        let encoder = Encoder::new(self.layout.clone().columns([Field::Puzzle]))?;
        let limit = limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX);
        // One puzzle can have megabytes of steps, so it is a job of its own.
        self.answer(puzzles_only(input), &encoder, 1, |(first, records), batch, cancel| {
            for (number, record) in (first + 1..).zip(records) {
                let explanation = explain(number, record.puzzle, limit, format, cancel)?;
                explanation.encode(encoder.layout(), &mut batch.chunk)?;
                if let Some(fault) = explanation.fault {
                    batch.notes.push((record.line, format!("{fault}, so it has no steps")));
                    batch.faults += 1;
                }
            }
            Ok(())
        })
    }
}

fn explain(
    number: u64,
    puzzle: Puzzle,
    limit: usize,
    format: Format,
    cancel: &Cancel,
) -> Result<Explanation> {
    let blank =
        Explanation { number, puzzle, solution: None, se: None, steps: vec![], fault: None };
    let solution = match puzzle.solve() {
        Solved::Unique(solution) => solution,
        Solved::Multiple(_) => {
            return Ok(Explanation { fault: Some("multiple solutions"), ..blank });
        }
        Solved::None => return Ok(Explanation { fault: Some("no solution"), ..blank }),
    };
    // JSON always has the rating. A hint for a person should not wait for it, or spoil the rest.
    let (mut all, mut steps) = (Steps::new(&puzzle.0, &solution.0), vec![]);
    while (steps.len() < limit || format == Format::Jsonl)
        && let Some(step) = all.try_next(cancel)?
    {
        if steps.len() < limit {
            steps.push(step);
        }
    }
    Ok(Explanation { solution: Some(solution), se: all.rating(), steps, ..blank })
}
