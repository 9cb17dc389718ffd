//! The steps of one puzzle, as text, JSON or HTML.

use serde::Serialize;

use super::{Chunk, Format, Layout, html};
use crate::base::error::Result;
use crate::board::{Grid, Puzzle};
use crate::classic::rate::Se;
use crate::classic::rate::steps::Step;

#[derive(Serialize)]
pub struct Explanation {
    /// Its place in the input, from 1.
    #[serde(skip)]
    pub number: u64,
    pub puzzle: Puzzle,
    /// The only one, if there is just one.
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
            Format::Jsonl => serde_json::to_string(self).map_err(std::io::Error::from)?,
            _ => self.text(),
        };
        for line in text.lines() {
            chunk.bytes.extend(line.as_bytes());
            chunk.bytes.extend(layout.line_end());
        }
        chunk.records += 1;
        Ok(())
    }

    fn text(&self) -> String {
        let gap = if self.number > 1 { "\n" } else { "" };
        let mut text = format!("{gap}Puzzle {}: {}\n", self.number, self.puzzle);
        text.extend((1..).zip(&self.steps).map(|(number, step)| format!("{number}. {step}\n")));
        text + &self.verdict().unwrap_or_default()
    }

    pub(super) fn verdict(&self) -> Option<String> {
        let rated =
            self.se.zip(self.solution).map(|(se, grid)| format!("SE {se}, solution {grid}"));
        rated.or(self.fault.map(|fault| format!("It has {fault}, and so no steps.")))
    }
}
