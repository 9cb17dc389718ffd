//! A solution, with a picture for each step.

use super::board::Drawing;
use crate::base::bits::ones;
use crate::board::Board;
use crate::classic::rate::steps::{Candidate, Cell, Step, Unit};
use crate::files::encode::Explanation;

const KEY: &str = r#"<p class="key"><span class="place">placed</span> <span class="remove">removed</span> <span class="on">in the pattern, or true in a chain</span> <span class="off">false in a chain, or an extra</span> A solid arrow makes a candidate true, and a dashed one makes it false.</p>"#;

pub fn explanation(explained: &Explanation) -> String {
    let number = explained.number;
    let puzzle = &explained.puzzle;
    let mut page = format!("<article>\n<h2>Puzzle {number}</h2>\n<p><code>{puzzle}</code></p>\n");
    page.extend(explained.verdict().map(|verdict| format!("<p>{verdict}</p>\n")));
    page.extend(explained.steps.first().map(|_| KEY));

    let mut replay = Replay::new(puzzle);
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
    /// let puzzle = sudoku_gen::Board::from(sudoku_gen::Puzzles::new(1).get(0)?.0);
    /// let steps = puzzle.explain().unwrap();
    /// assert!(steps[5].to_svg(&puzzle, &steps[..5]).contains(r#"<circle class="place""#));
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn to_svg(&self, puzzle: &Board, earlier: &[Self]) -> String {
        let mut replay = Replay::new(puzzle);
        earlier.iter().for_each(|step| replay.apply(step));
        replay.draw(self).finish_alone()
    }
}

/// A puzzle, as far as it has been solved.
struct Replay<'a> {
    clues: &'a Board,
    cells: Vec<u8>,
    /// For each cell, a bit for each digit from 1.
    candidates: Vec<u32>,
    units: Vec<Vec<usize>>,
}

impl<'a> Replay<'a> {
    fn new(clues: &'a Board) -> Self {
        let size = clues.size();
        let mut replay = Self {
            clues,
            cells: vec![0; size.cells()],
            candidates: vec![(2 << size.side()) - 2; size.cells()],
            units: clues.view().units(),
        };
        let given = clues.cells().iter().enumerate().filter(|(_, digit)| **digit != 0);
        given.for_each(|(index, &digit)| replay.place(index, digit));
        replay
    }

    fn index(&self, candidate: Candidate) -> usize {
        candidate.cell.index_with_side(self.clues.size().side())
    }

    fn has(&self, candidate: Candidate) -> bool {
        self.candidates[self.index(candidate)] >> candidate.digit & 1 == 1
    }

    fn place(&mut self, index: usize, digit: u8) {
        (self.cells[index], self.candidates[index]) = (digit, 0);
        let peers = self.units.iter().filter(|unit| unit.contains(&index)).flatten();
        peers.for_each(|&peer| self.candidates[peer] &= !(1 << digit));
    }

    fn apply(&mut self, step: &Step) {
        step.place.iter().for_each(|&placed| self.place(self.index(placed), placed.digit));
        for &removed in &step.remove {
            let index = self.index(removed);
            self.candidates[index] &= !(1 << removed.digit);
        }
    }

    fn draw(&self, step: &Step) -> Drawing {
        let size = self.clues.size();
        let in_cell = |(index, &digits): (usize, &u32)| {
            let cell = Cell::at(index, size.side());
            ones(digits).map(move |digit| Candidate { cell, digit: digit as u8 })
        };
        let drawing = Drawing::with_numbers(size)
            .with_digits(self.clues, &self.cells)
            .with_candidates(self.candidates.iter().enumerate().flat_map(in_cell));
        marked(drawing, step, self)
    }
}

fn marked(mut drawing: Drawing, step: &Step, replay: &Replay<'_>) -> Drawing {
    let reason = &step.reason;
    let cells_of = |unit: &Unit| &replay.units[unit.number(replay.clues.size().side())];
    reason.units.iter().for_each(|unit| drawing.shade_unit("unit", cells_of(unit)));
    for unit in reason.covers.iter().chain(&reason.single_in) {
        drawing.shade_unit("cover", cells_of(unit));
    }
    reason.cells.iter().for_each(|&cell| drawing.shade_cell("cell", cell));
    reason.helpers.iter().for_each(|&cell| drawing.shade_cell("helper", cell));

    let cells = reason.cells.iter().chain(&reason.helpers);
    let pattern =
        cells.flat_map(|&cell| reason.digits.iter().map(move |&digit| Candidate { cell, digit }));
    pattern
        .filter(|&candidate| replay.has(candidate))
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
