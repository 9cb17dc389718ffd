//! A board in SVG.

use crate::board::{Cells, Puzzle, UNITS};
use crate::classic::pattern::MarkSet;
use crate::classic::rate::steps::{Candidate, Cell, Unit};

/// The colours, one rule a line; and the grid's lines and the arrow's tip. A page has them once.
pub const STYLE: &str = include_str!("board.css");
pub const DEFINITIONS: &str = include_str!("defs.svg");

/// The side of a cell.
const SIDE: usize = 36;

/// The distance between a cell's candidates.
const PITCH: usize = 11;

/// Half of that, so that rings touch.
const RADIUS: f64 = 5.5;

/// Its shapes are in layers, so they may be added in any order.
#[derive(Default)]
pub struct Drawing {
    label: String,
    shading: String,
    arrows: String,
    /// Digits with their positions, by class.
    text: Vec<(&'static str, Vec<Placed>)>,
}

type Placed = (usize, usize, u8);

impl Drawing {
    /// Shows the filled cells of `now`. Those that are no clues get another colour.
    pub fn with_digits(mut self, clues: &Cells, now: &Cells) -> Self {
        self.label = Puzzle(*now).to_string();
        for (class, is_clue) in [("clues", true), ("solved", false)] {
            let cells = (0..81).filter(|&cell| now[cell] != 0 && (clues[cell] != 0) == is_clue);
            self.write(class, cells.map(|at| (at % 9 * SIDE + 18, at / 9 * SIDE + 27, now[at])));
        }
        self
    }

    pub fn with_candidates(mut self, marks: MarkSet) -> Self {
        let placed = |candidate: Candidate| {
            let (x, y) = centre(candidate);
            (x, y + 4, candidate.digit)
        };
        self.write("marks", marks.marks().map(Candidate::new).map(placed));
        self
    }

    fn write(&mut self, class: &'static str, digits: impl Iterator<Item = Placed>) {
        self.text.push((class, digits.collect()));
    }

    pub fn shade_unit(&mut self, class: &str, unit: Unit) {
        let [first, .., last] = UNITS[unit.number()];
        self.shade(class, first.into(), last.into());
    }

    pub fn shade_cell(&mut self, class: &str, cell: Cell) {
        self.shade(class, cell.index(), cell.index());
    }

    fn shade(&mut self, class: &str, first: usize, last: usize) {
        let (x, y) = (first % 9 * SIDE, first / 9 * SIDE);
        let (width, height) = ((last % 9 + 1) * SIDE - x, (last / 9 + 1) * SIDE - y);
        self.shading += &format!(
            r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}"/>"#
        );
    }

    pub fn ring(&mut self, class: &str, candidate: Candidate) {
        let (x, y) = centre(candidate);
        self.shading += &format!(r#"<circle class="{class}" cx="{x}" cy="{y}" r="{RADIUS}"/>"#);
    }

    /// It bends, to pass the candidates in between and to be seen between neighbours.
    pub fn arrow(&mut self, class: &str, from: Candidate, to: Candidate) {
        let [(x0, y0), (x1, y1)] = [from, to].map(centre).map(|(x, y)| (x as f64, y as f64));
        let length = |dx: f64, dy: f64| (dx * dx + dy * dy).sqrt().max(1.0);
        let span = length(x1 - x0, y1 - y0);
        let bend = (12.0 + span / 16.0) / span;
        let (x, y) = ((x0 + x1) / 2.0 + (y1 - y0) * bend, (y0 + y1) / 2.0 - (x1 - x0) * bend);
        let rim = |cx: f64, cy: f64| {
            let share = RADIUS / length(x - cx, y - cy);
            format!("{:.0} {:.0}", cx + (x - cx) * share, cy + (y - cy) * share)
        };
        let (start, end) = (rim(x0, y0), rim(x1, y1));
        self.arrows += &format!(r#"<path class="{class}" d="M{start}Q{x:.0} {y:.0} {end}"/>"#);
    }

    /// For a page that has the style and the definitions.
    pub fn finish(self) -> String {
        // Browsers take many digits in one element, which keeps a page light.
        self.element("", "", usize::MAX)
    }

    /// A whole picture. Its style does not reach a page that it is put in.
    pub fn finish_alone(self) -> String {
        let style = String::from_iter(STYLE.lines().map(|rule| format!(".sudoku {rule}")));
        let attributes = r#" xmlns="http://www.w3.org/2000/svg" class="sudoku" width="328" height="328" font-family="sans-serif""#;
        let paper = r##"<path fill="#fff" d="M-2-2h328v328H-2z"/>"##;
        // Some viewers cannot place each digit of an element.
        self.element(attributes, &format!("<style>{style}</style>{DEFINITIONS}{paper}"), 1)
    }

    fn element(self, attributes: &str, start: &str, digits_in_a_text: usize) -> String {
        let Self { label, shading, arrows, text } = self;
        let text = String::from_iter(text.iter().flat_map(|(class, digits)| {
            digits.chunks(digits_in_a_text).map(|digits| text_element(class, digits))
        }));
        format!(
            r##"<svg viewBox="-2 -2 328 328" role="img" aria-label="{label}"{attributes}>{start}{shading}<use href="#lines"/>{arrows}{text}</svg>"##
        )
    }
}

impl Puzzle {
    /// A picture of the board, as an SVG document.
    pub fn to_svg(&self) -> String {
        Drawing::default().with_digits(&self.0, &self.0).finish_alone()
    }
}

fn text_element(class: &str, digits: &[Placed]) -> String {
    let list = |pick: fn(&Placed) -> usize| {
        Vec::from_iter(digits.iter().map(|placed| pick(placed).to_string()))
    };
    let (xs, ys) = (list(|placed| placed.0).join(" "), list(|placed| placed.1).join(" "));
    format!(
        r#"<text class="{class}" x="{xs}" y="{ys}">{}</text>"#,
        list(|placed| placed.2.into()).concat()
    )
}

fn centre(Candidate { cell, digit }: Candidate) -> (usize, usize) {
    let at = cell.index();
    let digit = usize::from(digit) - 1;
    let margin = SIDE / 2 - PITCH;
    (at % 9 * SIDE + margin + digit % 3 * PITCH, at / 9 * SIDE + margin + digit / 3 * PITCH)
}
