//! Writing the steps that solve each puzzle.

use super::answer_jobs;
use crate::base::error::{Error, Result};
use crate::base::pipeline::Cancel;
use crate::board::{Puzzle, Solved};
use crate::classic::rate::steps::Steps;
use crate::files::encode::{BoardStyle, Encoder, Explanation, Field, Format, Layout, NoteKind};
use crate::files::read::Reader;
use crate::files::write::{Tally, Writer};
use crate::tasks::job_size;

/// Writes the [steps](Puzzle::explain) of each puzzle, or only its first `limit`. The format
/// must be [`Format::Text`], [`Format::Jsonl`], [`Format::Json`] or [`Format::Html`]. A puzzle without
/// exactly one solution has no steps, and is a [fault](Tally::faults).
pub fn explain(input: impl Into<Reader>, limit: Option<u64>, writer: Writer<'_>) -> Result<Tally> {
    let format = writer.layout.format;
    if !matches!(format, Format::Text | Format::Jsonl | Format::Json | Format::Html) {
        let cause = format!("steps need the format text, jsonl, json or html, not {format}");
        return Err(Error::Impossible(cause));
    }
    let encoder_for = |layout: &Layout| {
        layout.size.only_classic("explaining steps")?;
        if layout.board != BoardStyle::Line {
            return Err(Error::Impossible("steps spell a board only as a line".into()));
        }
        Encoder::new(layout.clone().columns([Field::Puzzle]))
    };
    let limit = limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX);
    answer_jobs(
        input.into().keep_going(false),
        writer,
        &encoder_for,
        job_size::EXPLANATIONS,
        |encoder, job, chunk, cancel| {
            for (index, record) in job.indexed() {
                let explanation =
                    explanation_of(index + 1, record.to_puzzles().puzzle, limit, format, cancel)?;
                explanation.encode(encoder.layout(), chunk)?;
                if let Some(fault) = explanation.fault {
                    let text = format!("{fault}, so it has no steps");
                    chunk.note(NoteKind::NoSteps, record.line, text);
                    chunk.faults += 1;
                }
            }
            Ok(())
        },
    )
}

fn explanation_of(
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
    let mut all = Steps::new(&puzzle.0, &solution.0);
    let mut steps = vec![];
    // JSON always has the SE, which takes every step. Text and HTML stop at the limit, so that a
    // hint comes quickly and does not give the solution away.
    while (steps.len() < limit || format.is_json())
        && let Some(step) = all.try_next(cancel)?
    {
        if steps.len() < limit {
            steps.push(step);
        }
    }
    Ok(Explanation { solution: Some(solution), se: all.rating(), steps, ..blank })
}
