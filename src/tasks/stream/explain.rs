//! Writing the steps that solve each puzzle.

use super::answer_jobs;
use crate::base::error::{Error, Result};
use crate::board::{BoardRef, Solved};
use crate::files::encode::{BoardStyle, Encoder, Explanation, Field, Format, Layout, NoteKind};
use crate::files::read::Reader;
use crate::files::write::{Tally, Writer};
use crate::tasks::engine::Engine;
use crate::tasks::job_size;
use crate::tasks::steps::StepLimit;

/// Writes the [steps](crate::Board::explain) of each puzzle, as far as `limit` allows. The format
/// must be [`Format::Text`], [`Format::Jsonl`], [`Format::Json`] or [`Format::Html`]. A puzzle without
/// exactly one solution has no steps, and is a [fault](Tally::faults).
pub fn explain(input: impl Into<Reader>, limit: StepLimit, writer: Writer<'_>) -> Result<Tally> {
    let format = writer.layout.format;
    if !matches!(format, Format::Text | Format::Jsonl | Format::Json | Format::Html) {
        let cause = format!("steps need the format text, jsonl, json or html, not {format}");
        return Err(Error::Impossible(cause));
    }
    let encoder_for = |layout: &Layout| {
        if layout.board != BoardStyle::Line {
            return Err(Error::Impossible("steps spell a board only as a line".into()));
        }
        Encoder::new(layout.clone().columns([Field::Puzzle]))
    };
    answer_jobs(
        input.into().keep_going(false),
        writer,
        &encoder_for,
        job_size::EXPLANATIONS,
        |encoder, job, chunk, cancel| {
            let mut engine = Engine::new(cancel);
            for (index, record) in job.indexed() {
                let explanation =
                    explanation_of(&mut engine, index + 1, record.puzzle, limit, format)?;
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
    engine: &mut Engine<'_>,
    number: u64,
    view: BoardRef<'_>,
    limit: StepLimit,
    format: Format,
) -> Result<Explanation> {
    let puzzle = view.to_board();
    let blank =
        Explanation { number, puzzle, solution: None, se: None, steps: vec![], fault: None };
    let solution = match engine.solve(view)? {
        Solved::Unique(solution) => solution,
        Solved::Multiple(_) => {
            return Ok(Explanation { fault: Some("multiple solutions"), ..blank });
        }
        Solved::None => return Ok(Explanation { fault: Some("no solution"), ..blank }),
    };
    let mut search = engine.steps(view, &solution);
    let steps = search.take(limit, engine.cancel)?;
    // JSON always has the solution and the SE, which takes every step. Text and HTML stop at the limit, so that a
    // hint comes quickly and does not give the solution away.
    let filled = blank.puzzle.clues() + steps.iter().map(|step| step.place.len()).sum::<usize>();
    if filled < view.cells.len() && !format.is_json() {
        return Ok(Explanation { steps, ..blank });
    }
    Ok(Explanation { solution: Some(solution), se: search.into_se(engine.cancel)?, steps, ..blank })
}
