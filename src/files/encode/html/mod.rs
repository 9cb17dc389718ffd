//! One self-contained page: a book to print, or the steps of some solutions.
//!
//! The title is the only text from the user, and so the only text that needs escaping.

mod board;
mod explanation;
mod rules;

pub use explanation::explanation;

use std::io::{self, Write};

use quick_xml::escape::escape;

use super::{Chunk, Field, Layout, Row};
use crate::base::error::{Error, Result};
use crate::board::{Board, Size};
use board::{Drawing, STYLE, definitions};

pub const PAGE_START: &str = include_str!("head.html");

/// This many puzzles and their answers are 2,500 sheets, which a browser opens in seconds.
const MOST_RECORDS: u128 = 10_000;

/// Explanations grow with the difficulty, so they have a limit in bytes as well.
const MOST_BYTES: usize = 32 << 20;

pub fn check_count(count: u128) -> Result<()> {
    match count <= MOST_RECORDS {
        true => Ok(()),
        false => Err(too_much("holds at most 10,000 boards")),
    }
}

fn too_much(limit: &str) -> Error {
    Error::Impossible(format!(
        "an HTML page {limit}, or no browser could open it; ask for fewer, or for another format"
    ))
}

/// Adds a numbered board. If the layout shows both, the solution goes among the answers.
pub fn figure(layout: &Layout, row: &Row, chunk: &mut Chunk) {
    let variant =
        row.puzzle.rules().map(|rules| format!(" {}", rules.variant())).unwrap_or_default();
    let figure = |remark: &str, drawing: Drawing| {
        let number = u128::from(row.index) + 1;
        let svg = drawing.finish();
        format!(
            "<figure><figcaption><b>{number}</b> <span>{remark}{variant}</span></figcaption>{svg}</figure>\n"
        )
    };
    let remark = row.grade.filter(|_| layout.shows(Field::Puzzle));
    let remark = remark.map_or(row.remark.into(), |grade| <&str>::from(grade.difficulty()));
    let draw = |now: &Board| Drawing::new(layout).with_digits(&row.puzzle, now.cells());
    let solved = row.solution.as_ref().filter(|_| layout.shows(Field::Solution)).map(draw);
    if layout.shows(Field::Puzzle) {
        chunk.bytes.extend(figure(remark, draw(&row.puzzle)).bytes());
        chunk.answers.extend(solved.map(|drawing| figure("", drawing)).unwrap_or_default().bytes());
    } else {
        chunk
            .bytes
            .extend(solved.map(|drawing| figure(remark, drawing)).unwrap_or_default().bytes());
    }
}

/// A page is gathered whole, so that one that is too large is refused and not cut.
pub struct Page {
    size: Size,
    title: Option<String>,
    body: Vec<u8>,
    answers: Vec<u8>,
    records: u128,
}

impl Page {
    pub fn new(layout: &Layout) -> Self {
        let title = layout.title.as_ref().map(|title| escape(title).into());
        Self { size: layout.size, title, body: vec![], answers: vec![], records: 0 }
    }

    pub fn add(&mut self, chunk: &Chunk) -> Result<()> {
        self.records += u128::from(chunk.records);
        check_count(self.records)?;
        if self.body.len() + chunk.bytes.len() > MOST_BYTES {
            return Err(too_much("holds at most 32 MiB, such as 250 ordinary explanations"));
        }
        self.body.extend(&chunk.bytes);
        self.answers.extend(&chunk.answers);
        Ok(())
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let larger = larger_figures(self.size);
        let title = self.title.as_deref().unwrap_or("Sudoku");
        writeln!(
            out,
            "{PAGE_START}{STYLE}{larger}</style>\n<title>{title}</title>\n</head>\n<body>"
        )?;
        if self.title.is_some() {
            writeln!(out, "<h1>{title}</h1>")?;
        }
        let hidden = r#"<svg width="0" height="0" style="position: absolute" aria-hidden="true">"#;
        writeln!(out, "{hidden}{}</svg>\n<main>", definitions(self.size))?;
        out.write_all(&self.body)?;
        out.write_all(b"</main>\n")?;
        if !self.answers.is_empty() {
            out.write_all(b"<section>\n<h2>Answers</h2>\n")?;
            out.write_all(&self.answers)?;
            out.write_all(b"</section>\n")?;
        }
        out.write_all(b"</body>\n</html>\n")
    }
}

/// The style that leaves a cell of a large board room to write in. A sheet then has two puzzles or
/// four answers, and past 16 x 16 half as many. The picture of a step takes the page's whole width.
fn larger_figures(size: Size) -> String {
    let (puzzle, answer) = match size.side() {
        ..=9 => return String::new(),
        10..=16 => (114, 80),
        _ => (168, 110),
    };
    let rule =
        |selector, width| format!("{selector} {{ width: {width}mm; height: {}mm; }}\n", width + 10);
    let steps = ".step { flex-direction: column-reverse; }\n.step > svg { width: 100%; }\n";
    rule("figure", puzzle) + &rule("section figure", answer) + steps
}
