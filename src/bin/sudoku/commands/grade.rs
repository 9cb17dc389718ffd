//! `sudoku grade FILE`.

use anyhow::{Result, ensure};
use sudoku_gen::internal::{Field, Row};
use sudoku_gen::{Format, Puzzle, Solved};

use super::answers::Answerer;
use crate::Outcome;
use crate::args::FileArgs;

const FIELDS: [Field; 4] = [Field::Puzzle, Field::Clues, Field::Difficulty, Field::Rating];

/// Puzzles in a job: about a millisecond of work.
const BATCH: usize = 128;

pub fn run(args: &FileArgs) -> Result<Outcome> {
    let layout = args.output.layout(Format::Csv, Format::Csv, &FIELDS)?;
    ensure!(
        layout.is_table(),
        "grades need the format csv, jsonl or parquet, not {}",
        layout.format
    );
    let answerer = Answerer::new(&args.file, "puzzles", &args.output, layout)?;
    let (name, batches) = answerer.read(BATCH)?;
    let outcome = answerer.run(&name, batches, |records, answers, _| {
        let mut rows = Vec::with_capacity(records.len());
        for record in &records {
            let puzzle = Puzzle::try_from(record.cells)?;
            let grade = puzzle.grade();
            if grade.is_none() {
                let cause = if puzzle.solve() == Solved::None {
                    "no solution"
                } else {
                    "multiple solutions"
                };
                answers.notes.push((record.line, format!("{cause}, so it has no grade")));
                answers.has_faults = true;
            }
            rows.push(Row { grade, ..Row::new(record.cells, None) });
        }
        answers.answered = rows.len() as u64;
        answerer.encoder.encode(rows.iter().copied(), &mut answers.chunk)
    })?;
    Ok(answerer.finish(outcome))
}
