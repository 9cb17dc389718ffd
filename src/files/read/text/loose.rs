//! *Loose text*: boards on lines or in blocks, with titles and comments around them.

use fearless_simd::{Level, dispatch};

use super::normalise::normalise;
use super::parser::Parser;
use super::stencil::TextTemplate;
use crate::base::option_names::option_with;
use crate::board::{Size, Symbols, first_clash};
use crate::files::read::error::{Parsed, ReadError};
use crate::files::read::lines::Lines;
use crate::files::read::options::Options;
use crate::files::read::record::Records;
use crate::files::read::source::Source;
use crate::files::read::spelling::{Spelling, symbols_from_zero};

pub struct Loose {
    lines: Lines,
    parser: Parser,
    /// How many lines have been set aside as unreadable.
    lost: u64,
    stencil: Option<TextTemplate>,
    /// The offset at which the latest record ended.
    record_end: u64,
    /// The start of the text, to see how it should have been read.
    head: Vec<u8>,
}

impl Loose {
    pub fn new(lines: Lines, options: Options) -> Self {
        let (head, record_end, parser) =
            (lines.buffered().into(), lines.offset(), Parser::new(options));
        Self { lines, parser, lost: 0, stencil: None, record_end, head }
    }

    /// The first `most` records of a text in memory.
    pub fn records_in(text: &[u8], spelling: &Spelling, most: usize) -> Parsed<Records> {
        let options = Options::default().with_size(spelling.size, spelling.symbols);
        let mut loose = Self::new(Lines::of(text), Options { ignores_solutions: true, ..options });
        let mut records = Records::default();
        while records.len() < most && loose.take_line(&mut records)? {}
        Ok(records)
    }

    /// Returns false at the end of the text.
    #[inline]
    fn take_line(&mut self, out: &mut Records) -> Parsed<bool> {
        let Self { lines, parser, .. } = self;
        let Some((line, raw)) = lines.read()? else {
            return parser.end(self.lost, out).map(|()| false);
        };
        let (text, boards) = (normalise(raw), parser.pairs.boards);
        let last = parser.line(&text, line, out).map_err(|error| {
            let is_of_row = error.line == Some(line) && parser.is_among_lines(&text);
            ReadError { is_of_row, ..error.quoting_line(line, raw) }
        })?;
        let Some(board) = last else { return Ok(true) };
        // Making a stencil costs more than a record, and the layout seldom changes.
        if boards.is_power_of_two() {
            let (spelling, blank) = (&parser.assembler.spelling, parser.assembler.blank);
            self.stencil = lines
                .since(self.record_end)
                .and_then(|it| TextTemplate::new(it, &board, blank, spelling));
        }
        self.record_end = lines.offset();
        Ok(true)
    }

    /// Takes the records at hand that the stencil fits, until `out` has `wanted`.
    fn take_alike(&mut self, out: &mut Records, wanted: usize) -> Parsed {
        let Self { lines, parser: Parser { assembler, notes, pairs, size, .. }, .. } = self;
        let is_between =
            self.record_end == lines.offset() && assembler.is_idle() && notes.are_settled();
        let Some((stencil, size)) = self.stencil.as_mut().zip(*size).filter(|_| is_between) else {
            return Ok(());
        };
        loop {
            let (text, most) = (lines.buffered(), wanted.saturating_sub(out.len()));
            let (first, step) = (lines.number() + stencil.first_line, stencil.lines);
            let (cells, length) = dispatch!(Level::new(), simd => stencil.read(simd, text, most, &assembler.spelling));
            let count = cells.len() / size.cells();
            if count == 0 {
                return Ok(());
            }
            lines.skip(length, count as u64 * step);
            self.record_end = lines.offset();
            pairs.push_run(size, cells, |at| first + at as u64 * step, out)?;
        }
    }

    /// Adds the flag that would read the head of the text, if it failed before its first record.
    fn with_hint(&self, error: ReadError) -> ReadError {
        let Parser { options, pairs, .. } = &self.parser;
        let may_be_mistaken = pairs.boards == 0 && options.symbols.is_none();
        let sizes = Vec::from_iter(options.spellings().iter().map(|spelling| spelling.size));
        let alphabets = |size: Size| {
            let letters = &"ABCDEFGHIJKLMNOPQRSTUVWXY"[..size.side()];
            [symbols_from_zero(size), letters].map(|symbols| (size, symbols.parse().ok()))
        };
        let plain = sizes[1..].iter().map(|&size| (size, None));
        let mut others = plain.chain(sizes.iter().copied().flat_map(alphabets));
        let fits = |&(size, symbols): &(Size, _)| {
            let records = Self::records_in(&self.head, &Spelling::new(size, symbols), 1);
            // Several small boards in a row read as a large one with clashes.
            records.iter().flat_map(Records::iter).any(|it| first_clash(it.puzzle).is_none())
        };
        let Some((size, symbols)) = others.find(|it| may_be_mistaken && fits(it)) else {
            return error;
        };
        let flag = symbols.map_or(option_with("size", size.side()), |it: Symbols| {
            option_with("symbols", it.to_string())
        });
        let error = error.and(format_args!("the file seems to be {size}, which needs {flag}"));
        ReadError { excerpt: None, is_of_row: false, ..error }
    }
}

impl Source for Loose {
    fn read(&mut self, out: &mut Records, wanted: usize) -> Parsed<bool> {
        let (before, wanted) = (out.len(), out.len() + wanted);
        let mut read = || loop {
            self.take_alike(out, wanted)?;
            if out.len() >= wanted || out.len() > before && self.lines.would_wait() {
                return Ok(true);
            } else if !self.take_line(out)? {
                return Ok(false);
            }
        };
        read().map_err(|error| {
            self.parser.pairs.release(out);
            self.lost += 1;
            self.with_hint(error)
        })
    }

    fn expected(&self) -> Option<u64> {
        self.lines.extrapolate(self.parser.pairs.boards - self.parser.pairs.joined)
    }

    fn passed_over(&self) -> u64 {
        self.parser.notes.passed_over
    }

    fn should_pause(&self) -> bool {
        self.lines.would_wait()
    }
}
