//! The values of a table that may span lines: boards, prompts, completions and chats. They are promised,
//! word for word.

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use super::row::Text;
use super::text::{Ruled, Spaced};
use super::{Layout, LineEnding};
use crate::base::names::parse_by_name;
use crate::board::{Board, Rules, Variant};

/// What stands for the puzzle in a prompt.
pub const PLACEHOLDER: &str = "{puzzle}";

/// How a board is spelled inside a table. Its lines are joined by line feeds, and there is no line feed at
/// the end.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Display, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum BoardStyle {
    /// A character for each cell.
    #[default]
    Line,
    /// A character for each cell, and a line for each row.
    Rows,
    /// As [`Format::Text`](crate::Format::Text): a line of spaced cells for each row.
    Text,
    /// As [`Format::Pretty`](crate::Format::Pretty): a ruled block.
    Pretty,
}

impl BoardStyle {
    pub(super) fn is_line(&self) -> bool {
        *self == Self::Line
    }
}

parse_by_name!(BoardStyle);

/// What a completion reasons with, in `<think>` tags before its answer.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Display, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Think {
    /// The [steps](crate::Board::explain) in words. A puzzle with several solutions has none.
    #[default]
    Steps,
    /// The [trace](crate::Board::trace) of a depth-first search.
    Trace,
    /// Nothing: the completion is only the answer.
    None,
}

parse_by_name!(Think);

/// Spells those values for one layout, without quoting or escaping.
pub struct Speller {
    layout: Layout,
    style: Prepared,
    /// What stands before, between and after a prompt's placeholders.
    prompt: Vec<String>,
    prompt_of_jigsaws: Vec<String>,
}

enum Prepared {
    Line,
    Rows,
    Text(Spaced),
    Pretty(Ruled),
}

impl Speller {
    pub fn new(layout: &Layout) -> Self {
        let layout = layout.clone().line_ending(LineEnding::Lf);
        let style = match layout.board {
            BoardStyle::Line => Prepared::Line,
            BoardStyle::Rows => Prepared::Rows,
            BoardStyle::Text => Prepared::Text(Spaced::new(&layout)),
            BoardStyle::Pretty => Prepared::Pretty(Ruled::new(&layout)),
        };
        let [prompt, prompt_of_jigsaws] = [true, false].map(|has_boxes| {
            let usual = || layout.shows_prompt().then(|| usual_prompt(&layout, has_boxes));
            let text = layout.prompt.clone().or_else(usual).unwrap_or_default();
            text.split(PLACEHOLDER).map(String::from).collect()
        });
        Self { style, prompt, prompt_of_jigsaws, layout }
    }

    /// Appends the value to `out`.
    #[inline]
    pub fn spell(&self, text: Text<'_>, out: &mut Vec<u8>) {
        match text {
            Text::Board(board) => self.board(board, out),
            Text::Prompt(puzzle) => {
                let is_jigsaw = puzzle.view().variant() == Some(Variant::Jigsaw);
                let prompt = if is_jigsaw { &self.prompt_of_jigsaws } else { &self.prompt };
                for (at, words) in prompt.iter().enumerate() {
                    if at > 0 {
                        self.board(puzzle, out);
                        if let Some(rules) = puzzle.rules() {
                            self.rules(rules, words, out);
                        }
                    }
                    out.extend_from_slice(words.as_bytes());
                }
            }
            Text::Completion(thoughts, solution) => {
                if !thoughts.is_empty() {
                    out.extend_from_slice(format!("<think>\n{thoughts}\n</think>\n").as_bytes());
                }
                out.extend_from_slice(b"<answer>\n");
                self.board(solution, out);
                out.extend_from_slice(b"\n</answer>");
            }
        }
    }

    /// Appends the rules as a paragraph of their own, so that the reader finds their end. `next` will follow them.
    fn rules(&self, rules: &Rules, next: &str, out: &mut Vec<u8>) {
        let words = rules.in_words(!self.layout.board.is_line());
        let gap = if next.is_empty() || next.starts_with("\n\n") { "" } else { "\n\n" };
        out.extend(format!("\n\n{words}{gap}").bytes());
    }

    pub fn to_string(&self, text: Text<'_>) -> String {
        let mut spelled = vec![];
        self.spell(text, &mut spelled);
        String::from_utf8(spelled).expect("prompts are text, and symbols are ASCII")
    }

    /// A prompt and its completion, as a JSON list of two messages.
    pub fn chat(&self, texts: [Text<'_>; 2]) -> String {
        let [prompt, completion] = texts.map(|text| serde_json::Value::from(self.to_string(text)));
        format!(
            r#"[{{"role":"user","content":{prompt}}},{{"role":"assistant","content":{completion}}}]"#
        )
    }

    fn board(&self, board: &Board, out: &mut Vec<u8>) {
        match &self.style {
            Prepared::Line => return self.layout.push_characters(board, out),
            Prepared::Rows => {
                for row in board.cells().chunks(board.size().side()) {
                    out.extend(row.iter().map(|&cell| self.layout.character(cell)));
                    out.push(b'\n');
                }
            }
            Prepared::Text(spaced) => spaced.append(&self.layout, board, out),
            Prepared::Pretty(ruled) => ruled.append(board.cells(), out),
        }
        out.truncate(out.trim_ascii_end().len());
    }
}

fn usual_prompt(layout: &Layout, has_boxes: bool) -> String {
    let (side, blank) = (layout.size.side(), layout.blank);
    let (rows, columns) = (layout.size.box_rows(), layout.size.box_columns());
    let has_letters = side > 9 && matches!(layout.board, BoardStyle::Line | BoardStyle::Rows);
    let digits = match layout.symbols {
        Some(symbols) => format!("symbol of {symbols}"),
        None if has_letters => {
            format!("symbol from 1 to 9 and A to {}", char::from(layout.character(side as u8)))
        }
        None => format!("number from 1 to {side}"),
    };
    let block = if has_boxes {
        format!("box of {rows} rows and {columns} columns")
    } else {
        "region".into()
    };
    format!(
        "Solve this {side} x {side} sudoku. It is given row by row, and \"{blank}\" is a blank.\n\
        Each row, each column and each {block} must hold every \
        {digits} once.\n\n{PLACEHOLDER}\n\n\
        Give the solved grid in the same form, between <answer> and </answer>."
    )
}
