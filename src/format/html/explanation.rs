//! A solution, with a picture for each step.

use super::board::Drawing;
use crate::format::Explanation;
use crate::pattern::Marks;
use crate::rate::steps::{Candidate, Step};

const KEY: &str = r#"<p class="key"><span class="place">placed</span> <span class="remove">removed</span> <span class="on">in the pattern, or true in a chain</span> <span class="off">false in a chain, or an extra</span> A solid arrow makes a candidate true, and a dashed one makes it false.</p>"#;

pub fn explanation(explained: &Explanation) -> String {
    let (number, puzzle) = (explained.number, explained.puzzle);
    let mut page = format!("<article>\n<h2>Puzzle {number}</h2>\n<p><code>{puzzle}</code></p>\n");
    page.extend(explained.verdict().map(|verdict| format!("<p>{verdict}</p>\n")));
    page.extend(explained.steps.first().map(|_| KEY));

    let (mut cells, mut marks) = (puzzle.0, Marks::new(&puzzle.0));
    for (number, step) in (1..).zip(&explained.steps) {
        let drawing = Drawing::default().with_digits(&puzzle.0, &cells);
        let svg = marked(drawing.with_candidates(marks.places), step, &marks).finish();
        let words = step.to_string().replace("\n    ", "\n");
        let (why, links) = words.split_once('\n').unwrap_or((&words, ""));
        let links = if links.is_empty() { String::new() } else { format!("<pre>{links}</pre>") };
        page += &format!(
            "\n<div class=\"step\">{svg}<div><p><b>{number}.</b> {why}</p>{links}</div></div>"
        );
        step.place.iter().for_each(|it| cells[it.cell.index()] = it.digit);
        step.apply(&mut marks);
    }
    page + "\n</article>\n"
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
    pattern.filter(|it| marks.places.has(it.mark())).for_each(|it| drawing.ring("on", it));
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
    step.remove.iter().for_each(|&it| drawing.ring("remove", it));
    step.place.iter().for_each(|&it| drawing.ring("place", it));
    drawing
}
