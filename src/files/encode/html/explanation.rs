//! A solution, with a picture for each step.

use super::board::Drawing;
use crate::board::{Cells, Puzzle};
use crate::classic::pattern::Marks;
use crate::classic::rate::steps::{Candidate, Step};
use crate::files::encode::Explanation;

const KEY: &str = r#"<p class="key"><span class="place">placed</span> <span class="remove">removed</span> <span class="on">in the pattern, or true in a chain</span> <span class="off">false in a chain, or an extra</span> A solid arrow makes a candidate true, and a dashed one makes it false.</p>"#;

pub fn explanation(explained: &Explanation) -> String {
    let number = explained.number;
    let puzzle = explained.puzzle;
    let mut page = format!("<article>\n<h2>Puzzle {number}</h2>\n<p><code>{puzzle}</code></p>\n");
    page.extend(explained.verdict().map(|verdict| format!("<p>{verdict}</p>\n")));
    page.extend(explained.steps.first().map(|_| KEY));

    let mut replay = Replay::new(&puzzle);
    for (number, step) in (1..).zip(&explained.steps) {
        let svg = replay.draw(step).finish();
        let words = step.to_string().replace("\n    ", "\n");
        let (why, links) = words.split_once('\n').unwrap_or((&words, ""));
        let links = if links.is_empty() { String::new() } else { format!("<pre>{links}</pre>") };
        page += &format!(
            "\n<div class=\"step\">{svg}<div><p><b>{number}.</b> {why}</p>{links}</div></div>"
        );
        replay.apply(step);
    }
    page + "\n</article>\n"
}

impl Step {
    /// A picture of the step, as an SVG document. `earlier` are all the steps of `puzzle` before it.
    ///
    /// ```
    /// let (puzzle, _) = sudoku_gen::Puzzles::new(1).get(0)?;
    /// let steps = Vec::from_iter(puzzle.explain().unwrap());
    /// assert!(steps[5].to_svg(&puzzle, &steps[..5]).contains(r#"<circle class="place""#));
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn to_svg(&self, puzzle: &Puzzle, earlier: &[Self]) -> String {
        let mut replay = Replay::new(puzzle);
        earlier.iter().for_each(|step| replay.apply(step));
        replay.draw(self).finish_alone()
    }
}

/// A puzzle, as far as it has been solved.
struct Replay {
    clues: Cells,
    cells: Cells,
    marks: Marks,
}

impl Replay {
    fn new(&Puzzle(clues): &Puzzle) -> Self {
        Self { clues, cells: clues, marks: Marks::new(&clues) }
    }

    fn apply(&mut self, step: &Step) {
        step.place.iter().for_each(|placed| self.cells[placed.cell.index()] = placed.digit);
        step.apply(&mut self.marks);
    }

    fn draw(&self, step: &Step) -> Drawing {
        let drawing = Drawing::default().with_digits(&self.clues, &self.cells);
        marked(drawing.with_candidates(self.marks.places), step, &self.marks)
    }
}

fn marked(mut drawing: Drawing, step: &Step, marks: &Marks) -> Drawing {
    let reason = &step.reason;
    reason.units.iter().for_each(|&unit| drawing.shade_unit("unit", unit));
    for &unit in reason.covers.iter().chain(&reason.single_in) {
        drawing.shade_unit("cover", unit);
    }
    reason.cells.iter().for_each(|&cell| drawing.shade_cell("cell", cell));
    reason.helpers.iter().for_each(|&cell| drawing.shade_cell("helper", cell));

    let cells = reason.cells.iter().chain(&reason.helpers);
    let pattern =
        cells.flat_map(|&cell| reason.digits.iter().map(move |&digit| Candidate { cell, digit }));
    pattern
        .filter(|candidate| marks.places.has(candidate.mark()))
        .for_each(|candidate| drawing.ring("on", candidate));
    reason.extras.iter().for_each(|&extra| drawing.ring("off", extra));
    for chain in &reason.chains {
        for node in chain {
            let (ring, link) = if node.on { ("on", "link") } else { ("off", "link weak") };
            drawing.ring(ring, node.candidate);
            // A nested step has no one link, and its own arrows would hide the board.
            for &from in node.from.iter().filter(|_| node.step.is_none()) {
                drawing.arrow(link, chain[from].candidate, node.candidate);
            }
        }
    }
    step.remove.iter().for_each(|&candidate| drawing.ring("remove", candidate));
    step.place.iter().for_each(|&candidate| drawing.ring("place", candidate));
    drawing
}
