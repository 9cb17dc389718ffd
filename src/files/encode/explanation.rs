//! The steps of one puzzle, as text, JSON or HTML.

use std::fmt::Display;

use serde::Serialize;

use super::{Chunk, Completion, Format, Layout, html, table};
use crate::base::error::Result;
use crate::board::{Board, Grid, Puzzle};
use crate::classic::rate::Se;
use crate::classic::rate::steps::Step;

/// The most bytes of steps that a completion has with their chains. Nested chains take megabytes,
/// which no model could use.
const LONGEST_THOUGHTS: usize = 128 << 10;

#[derive(Serialize)]
pub struct Explanation {
    /// The puzzle's place in the input, from 1.
    #[serde(skip)]
    pub number: u64,
    pub puzzle: Puzzle,
    /// The solution, if the puzzle has exactly one.
    pub solution: Option<Grid>,
    /// The puzzle's SE, if all its steps were worked out.
    pub se: Option<Se>,
    pub steps: Vec<Step>,
    /// Why it has no steps.
    #[serde(skip)]
    pub fault: Option<&'static str>,
}

impl Explanation {
    pub fn encode(&self, layout: &Layout, chunk: &mut Chunk) -> Result<()> {
        let text = match layout.format {
            Format::Html => html::explanation(self),
            format if format.is_json() => {
                serde_json::to_string(self).map_err(std::io::Error::from)?
            }
            _ => self.text(),
        };
        for line in text.lines() {
            table::item(layout, &mut chunk.bytes, |out| out.extend(line.as_bytes()));
        }
        chunk.records += 1;
        Ok(())
    }

    fn text(&self) -> String {
        let gap = if self.number > 1 { "\n" } else { "" };
        let title = format!("{gap}Puzzle {}: {}\n", self.number, self.puzzle);
        title + &numbered(self.steps.iter()) + &self.verdict().unwrap_or_default()
    }

    pub(super) fn verdict(&self) -> Option<String> {
        let rated =
            self.se.zip(self.solution).map(|(se, grid)| format!("SE {se}, solution {grid}"));
        rated.or(self.fault.map(|fault| format!("It has {fault}, and so no steps.")))
    }
}

impl Completion {
    pub fn new(steps: &[Step], solution: Board) -> Self {
        let mut text = numbered(steps.iter());
        if text.len() > LONGEST_THOUGHTS {
            text = numbered(steps.iter().map(Step::without_chains));
        }
        Self { steps: text, solution }
    }
}

fn numbered(steps: impl Iterator<Item: Display>) -> String {
    (1..).zip(steps).map(|(number, step)| format!("{number}. {step}\n")).collect()
}
