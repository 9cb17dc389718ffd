//! The XML of the app OpenSudoku: each `game` element has its cells in the attribute `data`.

use std::io::{self, BufRead, BufReader, Read};

use quick_xml::events::{BytesStart, Event};

use super::cells::{LONGEST_ID, looks_like_board, parse_board};
use super::error::{ParseError, fail};
use super::lines::{LONGEST_LINE, Stream};
use super::normalise::normalise;
use super::record::{Record, Records};
use super::source::Source;

const DEEPEST: usize = 32;

pub struct Games {
    parser: quick_xml::Reader<Tracked>,
    buffer: Vec<u8>,
    depth: usize,
}

impl Games {
    pub fn new(stream: Stream) -> Self {
        let tracked = Tracked { stream: BufReader::new(stream), newlines: 0, event_size: 0 };
        Self { parser: quick_xml::Reader::from_reader(tracked), buffer: vec![], depth: 0 }
    }
}

impl Source for Games {
    fn read(&mut self, out: &mut Records, _: usize) -> Result<bool, ParseError> {
        self.buffer.clear();
        self.parser.get_mut().event_size = 0;
        let line = self.parser.get_ref().newlines + 1;
        let event = self.parser.read_event_into(&mut self.buffer);
        let event =
            event.map_err(|error| ParseError::at(line, format!("the XML is damaged ({error})")))?;
        match &event {
            Event::Start(_) if self.depth == DEEPEST => {
                return fail(line, format!("the XML nests deeper than the limit of {DEEPEST}"));
            }
            Event::Start(_) => self.depth += 1,
            Event::End(_) => self.depth = self.depth.saturating_sub(1),
            Event::Eof if self.depth > 0 => return fail(line, "the XML is cut off"),
            Event::Eof => return Ok(false),
            _ => {}
        }
        let text = match &event {
            Event::Start(tag) | Event::Empty(tag) if tag.name().as_ref() == "game" => {
                let cells = cells_of(tag).map_err(|cause| {
                    ParseError::at(line, cause).quoting(tag.as_bytes()).of_row()
                })?;
                out.classic.push(Record::new(cells, None, line));
                return Ok(true);
            }
            Event::Start(tag) | Event::Empty(tag) => tag.as_bytes(),
            Event::Text(text) => text.as_bytes(),
            _ => return Ok(true),
        };
        match text
            .split(|byte| b"\"' \t\r\n".contains(byte))
            .find(|word| word.len() > LONGEST_ID && looks_like_board(word))
        {
            Some(cells) => {
                Err(ParseError::at(line, "these cells are not in a game element").quoting(cells))
            }
            None => Ok(true),
        }
    }
}

fn cells_of(game: &BytesStart<'_>) -> Result<[u8; 81], String> {
    let data = game.try_get_attribute("data").map_err(|error| error.to_string())?;
    let data = data.ok_or("this game has no data")?.value;
    if data.starts_with("version:") || data.contains('|') {
        return Err(
            "this is OpenSudoku's own export, with notes and moves; only 81 cells are read".into(),
        );
    }
    parse_board(normalise(data.as_bytes()).trim_ascii())
}

/// Counts the lines that the parser has taken, and bounds what it takes at once.
struct Tracked {
    stream: BufReader<Stream>,
    newlines: u64,
    event_size: usize,
}

impl BufRead for Tracked {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.event_size > LONGEST_LINE {
            return Err(io::Error::other("an element is longer than the limit of 1 MiB"));
        }
        self.stream.fill_buf()
    }

    fn consume(&mut self, size: usize) {
        self.newlines += memchr::memchr_iter(b'\n', &self.stream.buffer()[..size]).count() as u64;
        self.event_size += size;
        self.stream.consume(size);
    }
}

impl Read for Tracked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?.read(buffer).inspect(|&size| self.consume(size))
    }
}
