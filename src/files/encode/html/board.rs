//! A board in SVG.

use super::rules::{SIDE, overlay};
use crate::board::{Board, Rules, Size, Variant};
use crate::classic::rate::steps::{Candidate, Cell};
use crate::files::encode::{Format, Layout};

/// The colours, one rule a line. A page has them once.
pub const STYLE: &str = include_str!("board.css");

/// The room on each side for the outer line.
const MARGIN: usize = 2;

/// How far each figure of a number such as 16 stands from the middle of its cell.
const HALF_FIGURE: f32 = 7.0;

/// How the candidates of a cell are laid out.
#[derive(Clone, Copy)]
struct Lattice {
    /// How many stand in a row.
    across: usize,
    /// The distance between two neighbours. Their rings just touch.
    pitch: usize,
    /// How far the first stands from the cell's corner.
    margin: usize,
    class: &'static str,
    /// Like [`HALF_FIGURE`], at the size of this class.
    half_figure: f32,
}

impl Lattice {
    /// It leaves room for a cage's outline and its sum.
    const IN_CAGES: Self =
        Self { across: 3, pitch: 7, margin: 13, class: "small-marks", half_figure: 0.0 };

    fn of(size: Size) -> Self {
        let (across, pitch, class, half_figure) = match size.side() {
            ..=9 => (3, 11, "marks", 0.0),
            10..=16 => (4, 8, "small-marks", 1.5),
            _ => (5, 7, "tiny-marks", 1.25),
        };
        Self { across, pitch, margin: (SIDE - (across - 1) * pitch) / 2, class, half_figure }
    }

    fn centre(self, Candidate { cell, digit }: Candidate) -> (f32, f32) {
        let at = |line: u8, place| {
            (usize::from(line - 1) * SIDE + self.margin + place * self.pitch) as f32
        };
        let place = usize::from(digit) - 1;
        (at(cell.column, place % self.across), at(cell.row, place / self.across))
    }

    fn radius(self) -> f32 {
        self.pitch as f32 / 2.0
    }
}

/// A picture of a board. Its shapes are kept in layers, so they may be added in any order.
pub struct Drawing {
    size: Size,
    rules: Option<Rules>,
    lattice: Lattice,
    /// By cell.
    characters: Vec<u8>,
    /// True if the digits from 10 on are drawn as numbers, and not as their characters.
    has_numbers: bool,
    label: String,
    shading: String,
    arrows: String,
    /// Characters with their positions, by class.
    text: Vec<(&'static str, Vec<Placed>)>,
}

type Placed = (f32, f32, u8);

impl Drawing {
    pub fn new(layout: &Layout) -> Self {
        let digits = (1..=layout.size.side() as u8).map(|digit| layout.character(digit));
        Self {
            size: layout.size,
            rules: None,
            lattice: Lattice::of(layout.size),
            has_numbers: false,
            characters: [b'.'].into_iter().chain(digits).collect(),
            label: String::new(),
            shading: String::new(),
            arrows: String::new(),
            text: vec![],
        }
    }

    /// For a picture beside a step, which names each digit by its number.
    pub fn with_numbers(size: Size) -> Self {
        Self { has_numbers: true, ..Self::new(&Layout::new(Format::Html).at_size(size)) }
    }

    /// Shows a puzzle's rules, and the filled cells of `now`. Those that are no clues get another colour.
    pub fn with_digits(mut self, puzzle: &Board, now: &[u8]) -> Self {
        let (side, clues) = (self.size.side(), puzzle.cells());
        self.rules = puzzle.rules().cloned();
        if puzzle.view().variant() == Some(Variant::Killer) {
            self.lattice = Lattice::IN_CAGES;
        }
        self.label =
            now.iter().map(|&cell| char::from(self.characters[usize::from(cell)])).collect();
        for (class, is_clue) in [("clues", true), ("solved", false)] {
            let cells =
                (0..now.len()).filter(|&cell| now[cell] != 0 && (clues[cell] != 0) == is_clue);
            let placed = |at: usize| {
                ((at % side * SIDE + 18) as f32, (at / side * SIDE + 27) as f32, now[at])
            };
            self.write(class, HALF_FIGURE, cells.map(placed));
        }
        self
    }

    pub fn with_candidates(mut self, candidates: impl Iterator<Item = Candidate>) -> Self {
        let lattice = self.lattice;
        let placed = |candidate: Candidate| {
            let (x, y) = lattice.centre(candidate);
            (x, y + ((lattice.pitch - 3) / 2) as f32, candidate.digit)
        };
        self.write(lattice.class, lattice.half_figure, candidates.map(placed));
        self
    }

    fn write(&mut self, class: &'static str, half: f32, digits: impl Iterator<Item = Placed>) {
        let mut spelled = vec![];
        for (x, y, digit) in digits {
            if self.has_numbers && digit >= 10 {
                spelled
                    .extend([(x - half, y, b'0' + digit / 10), (x + half, y, b'0' + digit % 10)]);
            } else {
                spelled.push((x, y, self.characters[usize::from(digit)]));
            }
        }
        self.text.push((class, spelled));
    }

    pub fn shade_unit(&mut self, class: &str, cells: &[usize]) {
        let (side, first, last) = (self.size.side(), cells[0], cells[cells.len() - 1]);
        let is_in_frame = |cell: &usize| (first % side..=last % side).contains(&(cell % side));
        match (first..=last).filter(is_in_frame).eq(cells.iter().copied()) {
            true => self.shade(class, first, last),
            false => cells.iter().for_each(|&cell| self.shade(class, cell, cell)),
        }
    }

    pub fn shade_cell(&mut self, class: &str, cell: Cell) {
        let index = cell.index_with_side(self.size.side());
        self.shade(class, index, index);
    }

    fn shade(&mut self, class: &str, first: usize, last: usize) {
        let side = self.size.side();
        let (x, y) = (first % side * SIDE, first / side * SIDE);
        let (width, height) = ((last % side + 1) * SIDE - x, (last / side + 1) * SIDE - y);
        self.shading += &format!(
            r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}"/>"#
        );
    }

    pub fn ring(&mut self, class: &str, candidate: Candidate) {
        let ((x, y), radius) = (self.lattice.centre(candidate), self.lattice.radius());
        self.shading += &format!(r#"<circle class="{class}" cx="{x}" cy="{y}" r="{radius}"/>"#);
    }

    /// Draws an arrow. It is bent, so that it avoids the candidates in between and still shows between
    /// neighbours.
    pub fn arrow(&mut self, class: &str, from: Candidate, to: Candidate) {
        let [(x0, y0), (x1, y1)] = [from, to].map(|end| self.lattice.centre(end));
        let length = |dx: f32, dy: f32| (dx * dx + dy * dy).sqrt().max(1.0);
        let span = length(x1 - x0, y1 - y0);
        let bend = (12.0 + span / 16.0) / span;
        let (x, y) = ((x0 + x1) / 2.0 + (y1 - y0) * bend, (y0 + y1) / 2.0 - (x1 - x0) * bend);
        let rim = |cx: f32, cy: f32| {
            let share = self.lattice.radius() / length(x - cx, y - cy);
            format!("{:.0} {:.0}", cx + (x - cx) * share, cy + (y - cy) * share)
        };
        let (start, end) = (rim(x0, y0), rim(x1, y1));
        self.arrows += &format!(r#"<path class="{class}" d="M{start}Q{x:.0} {y:.0} {end}"/>"#);
    }

    /// The picture, for a page that already has the style and the definitions.
    pub fn finish(self) -> String {
        // Browsers take many digits in one element, which keeps a page light.
        self.element("", "", usize::MAX)
    }

    /// A whole picture. Its style does not reach a page that it is put in.
    pub fn finish_alone(self) -> String {
        let style = String::from_iter(STYLE.lines().map(|rule| format!(".sudoku {rule}")));
        let width = self.width();
        let attributes = format!(
            r#" xmlns="http://www.w3.org/2000/svg" class="sudoku" width="{width}" height="{width}" font-family="sans-serif""#
        );
        let paper =
            format!(r##"<path fill="#fff" d="M-{MARGIN}-{MARGIN}h{width}v{width}H-{MARGIN}z"/>"##);
        let start = format!("<style>{style}</style>{}{paper}", definitions(self.size));
        // Some viewers cannot place each digit of an element.
        self.element(&attributes, &start, 1)
    }

    fn width(&self) -> usize {
        self.size.side() * SIDE + 2 * MARGIN
    }

    fn element(self, attributes: &str, start: &str, digits_in_a_text: usize) -> String {
        let width = self.width();
        let grid = match self.rules.as_ref().map(Rules::variant) {
            Some(Variant::Jigsaw) => {
                format!(r##"<g fill="none" stroke="#1f2328">{}</g>"##, lines(self.size, false))
            }
            _ => format!(r##"<use href="#{}"/>"##, id_of_lines(self.size)),
        };
        let rules = self.rules.as_ref().map(overlay).unwrap_or_default();
        let Self { label, shading, arrows, text, .. } = self;
        let text = String::from_iter(text.iter().flat_map(|(class, digits)| {
            digits.chunks(digits_in_a_text).map(|digits| text_element(class, digits))
        }));
        format!(
            r##"<svg viewBox="-{MARGIN} -{MARGIN} {width} {width}" role="img" aria-label="{label}"{attributes}>{start}{shading}{grid}{rules}{arrows}{text}</svg>"##
        )
    }
}

impl Board {
    /// A picture of the board, as an SVG document.
    pub fn to_svg(&self) -> String {
        let layout = Layout::new(Format::Html).at_size(self.size());
        Drawing::new(&layout).with_digits(self, self.cells()).finish_alone()
    }
}

/// The grid's lines and the arrow's tip. A page has them once.
pub fn definitions(size: Size) -> String {
    let (id, lines, tip) = (id_of_lines(size), lines(size, true), include_str!("tip.svg"));
    format!(
        "<defs>\n<g id=\"{id}\" fill=\"none\" stroke=\"#1f2328\">\n{lines}\n</g>\n{tip}</defs>\n"
    )
}

fn lines(size: Size, has_boxes: bool) -> String {
    let length = size.side() * SIDE;
    let [thin, thick] = [false, true].map(|is_thick| {
        let between = |width: usize| {
            let is_wanted = move |at: &usize| (has_boxes && at.is_multiple_of(width)) == is_thick;
            (1..size.side()).filter(is_wanted).map(|at| at * SIDE)
        };
        let down = between(size.box_columns()).map(|x| format!("M{x} 0v{length}"));
        String::from_iter(down.chain(between(size.box_rows()).map(|y| format!("M0 {y}h{length}"))))
    });
    format!(
        r#"<path stroke-width=".5" d="{thin}"/>
<path stroke-width="2" d="M0 0h{length}v{length}H0z{thick}"/>"#
    )
}

/// Pictures of several sizes may share a notebook's page.
fn id_of_lines(size: Size) -> String {
    if size.is_classic() { "lines".into() } else { format!("lines{}", size.box_text()) }
}

fn text_element(class: &str, digits: &[Placed]) -> String {
    // Most positions are whole, and whole numbers are spelled far sooner.
    let spell = |at: f32| if at.fract() == 0.0 { (at as u32).to_string() } else { at.to_string() };
    let list =
        |pick: fn(&Placed) -> f32| Vec::from_iter(digits.iter().map(|placed| spell(pick(placed))));
    let (xs, ys) = (list(|placed| placed.0).join(" "), list(|placed| placed.1).join(" "));
    let characters = String::from_iter(digits.iter().map(|placed| char::from(placed.2)));
    format!(r#"<text class="{class}" x="{xs}" y="{ys}">{characters}</text>"#)
}
