//! A text without columns, as a row for each line or else for each block. Each is one answer,
//! whatever it holds, so that none loses its place.

use std::collections::VecDeque;

use crate::base::error::ReadError;
use crate::base::option_names::option;
use crate::board::{Board, is_complete};
use crate::files::read::error::{Parsed, fail};
use crate::files::read::lines::Lines;
use crate::files::read::record::Record;
use crate::files::read::rows::{CutRows, Cutter, Decoder, InputRow, RowSource, Value, Visit};
use crate::files::read::spelling::Spelling;
use crate::files::read::text::{
    Assembler, Block, Label, LineKind, classify, is_comment, normalise, reply,
};

/// How much of the text tells whether it has lines or blocks.
const SAMPLE: usize = 64 << 10;

const TWO_GRIDS: &str = "this line has two grids, and either could be the answer or its key; \
    save the file as a table, and name the answers with";

pub fn rows(mut lines: Lines, spelling: Spelling) -> Parsed<Box<dyn RowSource>> {
    let mut sample = Lines::of(lines.peek(|text| text.len() >= SAMPLE)?);
    let (mut rows, mut boards) = (0, 0);
    while let Some((_, text)) = sample.read()? {
        match classify(&normalise(text), &spelling, false) {
            Ok(LineKind::InputRow(_)) => rows += 1,
            _ => boards += usize::from(reply::final_board(text, &spelling).is_some()),
        }
    }
    if rows < spelling.size.side() || rows <= boards {
        return Ok(CutRows::boxed(lines, ReplyLines(spelling.clone()), ReplyLines(spelling)));
    }
    let assembler = Assembler::new(spelling.clone());
    let blocks = ReplyBlocks { assembler, ready: VecDeque::new(), is_failure: None };
    Ok(CutRows::boxed(lines, blocks, ReplyLines(spelling)))
}

/// The rows of records that have been read already, such as those of a folder.
pub fn of_records(records: ReadRecords, spelling: Spelling) -> Box<dyn RowSource> {
    CutRows::boxed(Lines::default(), records, ReplyLines(spelling))
}

type ReadRecords = Box<dyn Iterator<Item = Result<Record<Board>, ReadError>> + Send>;

impl Cutter for ReadRecords {
    fn cut(&mut self, _: &mut Lines, bytes: &mut Vec<u8>) -> Parsed<Option<u64>> {
        let Some(record) = self.next().transpose()? else { return Ok(None) };
        let boards = [&record.puzzle].into_iter().chain(&record.solution);
        bytes.extend(boards.flat_map(|board| format!("{board}:").into_bytes()));
        Ok(Some(record.line))
    }
}

#[derive(Clone)]
struct ReplyLines(Spelling);

impl Cutter for ReplyLines {
    fn cut(&mut self, lines: &mut Lines, bytes: &mut Vec<u8>) -> Parsed<Option<u64>> {
        while let Some((line, text)) = lines.read()? {
            let is_heading = line == 1 && text.len() < 12 && Label::of(text).is_bare;
            if !is_heading && !is_comment(text, &self.0) {
                bytes.extend(text.trim_ascii());
                return Ok(Some(line));
            }
        }
        Ok(None)
    }
}

/// A line may have the puzzle beside its answer.
impl Decoder for ReplyLines {
    fn decode(&mut self, text: &[u8], line: u64, visit: Visit<'_>) -> Parsed {
        let is_long = text.len() >= 2 * self.0.size.cells();
        let mut boards = if is_long { reply::offered_boards(text, &self.0) } else { vec![] };
        boards.dedup();
        let answer = ("".into(), Value::Text(text.into()));
        let is_grid = |board: &&Board| is_complete(board.cells());
        visit(
            match (boards.iter().filter(is_grid).count(), boards.iter().find(|it| !is_grid(it))) {
                _ if matches!(text, [] | [0x1a]) => Ok(InputRow::new(line, vec![])),
                (2.., _) => fail(line, format_args!("{TWO_GRIDS} {}", option("answer-column"))),
                (1, Some(puzzle)) if boards.len() == 2 => Ok(InputRow::new(
                    line,
                    vec![answer, ("puzzle".into(), Value::Cells(puzzle.cells().into()))],
                )),
                _ => Ok(InputRow::new(line, vec![answer])),
            },
        )
    }
}

struct ReplyBlocks {
    assembler: Assembler,
    /// The text of each answer, on one line.
    ready: VecDeque<Vec<u8>>,
    /// Whether the paragraph so far has only prose, and so stands for a failed answer.
    is_failure: Option<bool>,
}

impl ReplyBlocks {
    fn take(&mut self, text: &[u8], line: u64) -> Parsed {
        let spelling = &self.assembler.spelling;
        let is_reply = reply::final_board(text, spelling).is_some();
        // A title is a line such as `Grid 7` or `Solution:`.
        let is_title =
            text.ends_with(b":") || Label::of(text).is_bare || Label::of(text).number.is_some();
        match self.assembler.take(text, line) {
            Ok(LineKind::Gap) if text.is_empty() => self.end_paragraph(),
            Ok(LineKind::Gap | LineKind::Rule(_) | LineKind::Header) => {}
            Ok(LineKind::InputRow(_)) => self.is_failure = Some(false),
            Ok(LineKind::Note { is_like_row: true }) | Err(_)
                if !is_reply && text.iter().any(u8::is_ascii_digit) =>
            {
                self.assembler.damaged_row();
                self.is_failure = Some(false);
            }
            _ => {
                self.assembler.end()?;
                self.take_blocks();
                self.ready.extend(is_reply.then(|| text.into()));
                self.is_failure = if is_reply {
                    Some(false)
                } else {
                    self.is_failure.or((!is_title).then_some(true))
                };
            }
        }
        self.take_blocks();
        Ok(())
    }

    fn end_paragraph(&mut self) {
        if self.is_failure.take() == Some(true) {
            self.ready.push_back(b"?".into());
        }
    }

    fn take_blocks(&mut self) {
        let Assembler { blocks, spelling, .. } = &mut self.assembler;
        let text_of =
            |block: Parsed<Block>| block.map_or(b"?".into(), |it| spelling.as_word(&it.spelled));
        self.ready.extend(blocks.finished.drain(..).map(text_of));
    }
}

impl Cutter for ReplyBlocks {
    fn cut(&mut self, lines: &mut Lines, bytes: &mut Vec<u8>) -> Parsed<Option<u64>> {
        while self.ready.is_empty() {
            let Some((line, text)) = lines.read()? else {
                self.assembler.end()?;
                self.take(b"", 0)?;
                break;
            };
            self.take(normalise(text).trim_ascii_end(), line)?;
        }
        Ok(self.ready.pop_front().map(|text| bytes.extend(text)).map(|()| lines.number()))
    }
}
