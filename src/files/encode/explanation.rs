//! The steps of one puzzle, as text, JSON or HTML.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::Serialize;

use super::{Chunk, Field, Format, Layout, html, table};
use crate::base::error::Result;
use crate::board::Board;
use crate::classic::rate::Se;
use crate::classic::rate::steps::Step;

/// The most bytes of steps that a completion has with their chains. Nested chains take megabytes,
/// which no model could use.
const LONGEST_THOUGHTS: usize = 128 << 10;

pub struct Explanation {
    /// The puzzle's place in the input, from 1.
    pub number: u64,
    pub puzzle: Board,
    /// The solution, if the puzzle has exactly one and it is to be shown.
    pub solution: Option<Board>,
    /// The puzzle's SE, if it is 9 x 9 and the solution is shown.
    pub se: Option<Se>,
    pub steps: Vec<Step>,
    /// Why it has no steps.
    pub fault: Option<&'static str>,
}

impl Explanation {
    pub fn encode(&self, layout: &Layout, chunk: &mut Chunk) -> Result<()> {
        let text = match layout.format {
            Format::Html => html::explanation(self),
            format if format.is_json() => self.json().map_err(std::io::Error::from)?,
            _ => self.text(),
        };
        for line in text.lines() {
            table::item(layout, &mut chunk.bytes, |out| out.extend(line.as_bytes()));
        }
        chunk.records += 1;
        Ok(())
    }

    fn json(&self) -> serde_json::Result<String> {
        #[derive(Serialize)]
        struct ExplanationInJson<'a> {
            puzzle: String,
            solution: Option<String>,
            #[serde(skip_serializing_if = "Option::is_none")]
            r#box: Option<String>,
            #[serde(flatten)]
            rules: BTreeMap<String, String>,
            se: Option<Se>,
            steps: &'a [Step],
        }

        let size = self.puzzle.size();
        let column = |field: Field| Some((field.to_string(), self.puzzle.rules()?.column(field)?));
        serde_json::to_string(&ExplanationInJson {
            puzzle: self.puzzle.to_string(),
            solution: self.solution.as_ref().map(Board::to_string),
            r#box: (!size.has_usual_box()).then(|| size.box_text()),
            rules: [Field::Variant, Field::Cages, Field::Regions]
                .into_iter()
                .filter_map(column)
                .collect(),
            se: self.se,
            steps: &self.steps,
        })
    }

    fn text(&self) -> String {
        let gap = if self.number > 1 { "\n" } else { "" };
        let title = format!("{gap}Puzzle {}: {}\n", self.number, self.puzzle);
        let rules =
            self.puzzle.rules().map(|rules| rules.in_words(false) + "\n").unwrap_or_default();
        title + &rules + &numbered(self.steps.iter()) + &self.verdict().unwrap_or_default()
    }

    pub(super) fn verdict(&self) -> Option<String> {
        match (self.se, &self.solution) {
            (Some(se), Some(grid)) => Some(format!("SE {se}, solution {grid}")),
            (None, Some(grid)) => Some(format!("Solution {grid}")),
            (_, None) => self.fault.map(|fault| format!("It has {fault}, and so no steps.")),
        }
    }
}

/// The steps as a completion has them: a numbered line for each.
pub fn steps_as_thoughts(steps: &[Step]) -> String {
    let mut text = numbered(steps.iter());
    if text.len() > LONGEST_THOUGHTS {
        text = numbered(steps.iter().map(Step::without_chains));
    }
    text.pop();
    text
}

fn numbered(steps: impl Iterator<Item: Display>) -> String {
    (1..).zip(steps).map(|(number, step)| format!("{number}. {step}\n")).collect()
}
