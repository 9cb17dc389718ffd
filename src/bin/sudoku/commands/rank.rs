//! `sudoku rank FILE` and `sudoku unrank RANK...`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use sudoku_gen::internal::{Damage, Field, Lines, SplitRank, rank_all, unrank_all};
use sudoku_gen::{Error, Format, Grid};

use super::answers::Answerer;
use super::open_input;
use crate::Outcome;
use crate::args::{FileArgs, UnrankArgs, whole_number};

const BATCH: usize = 4_096;

pub fn rank(args: &FileArgs) -> Result<Outcome> {
    let layout = args.output.layout(Format::Line, Format::Line, &[])?;
    ensure!(
        layout.format == Format::Line,
        "ranks are written as plain lines, not as {}",
        layout.format
    );
    let answerer = Answerer::new(&args.file, "ranks", &args.output, layout)?;
    let (name, batches) = answerer.read(BATCH)?;
    let outcome = answerer.run(&name, batches, |records, answers, _| {
        answers.answered = records.len() as u64;
        let mut grids = Vec::with_capacity(records.len());
        for record in &records {
            match Grid::try_from(record.cells) {
                Ok(grid) => grids.push(grid),
                Err(cause) => {
                    answers.error = Some(Damage::at(record.line, cause).in_file(&name));
                    break;
                }
            }
        }
        let text = &mut answers.chunk.bytes;
        text.clear();
        for rank in rank_all(&grids) {
            text.extend(itoa::Buffer::new().format(rank).as_bytes());
            text.extend(answerer.encoder.layout().line_end());
        }
        Ok(())
    })?;
    Ok(answerer.finish(outcome))
}

pub fn unrank(args: &UnrankArgs) -> Result<Outcome> {
    let stdin = Path::new("-");
    let layout = args.output.layout(Format::Line, Format::Line, &[Field::Solution])?;
    let answerer = Answerer::new(stdin, "grids", &args.output, layout)?;
    let jobs: Box<dyn Iterator<Item = Result<Vec<u128>, Error>>> = if args.ranks == ["-"] {
        let input = open_input(stdin)?;
        let name = input.name().to_owned();
        let lines = input.lines().map_err(|damage| damage.in_file(&name))?;
        Box::new(batches(lines).map(move |batch| batch.map_err(|damage| damage.in_file(&name))))
    } else {
        let parse = |(at, text): (usize, &String)| {
            parse(text).with_context(|| format!("argument {}", at + 1))
        };
        let ranks = args.ranks.iter().enumerate().map(parse).collect::<Result<_>>()?;
        Box::new(std::iter::once(Ok(ranks)))
    };
    let outcome = answerer.run("", jobs, |ranks, answers, _| {
        let halves = ranks.into_iter().map(SplitRank::new).collect::<Result<Vec<_>, _>>()?;
        answers.answered = halves.len() as u64;
        answerer.encoder.encode_grids(&unrank_all(&halves), &mut answers.chunk)
    })?;
    Ok(answerer.finish(outcome))
}

/// An exponent is refused, since it means that a spreadsheet has rounded the rank.
fn parse(text: &str) -> Result<u128, Error> {
    let cause = match whole_number(text) {
        Some(rank) if rank < Grid::COUNT => return Ok(rank),
        Some(_) => "is out of range",
        None => "is not a whole number",
    };
    let shown: String = text.chars().take(40).collect();
    Err(Error::Invalid(format!("{shown:?} {cause}; a rank is from 0 to {}", Grid::COUNT - 1)))
}

/// The ranks of a text, one a line. All before a bad line come before the error.
fn batches(mut lines: Lines) -> impl Iterator<Item = Result<Vec<u128>, Damage>> {
    let mut is_empty = true;
    let mut next_rank = move || {
        while let Some(line) = lines.read()? {
            let text = String::from_utf8_lossy(line.text.trim_ascii());
            if !(text.is_empty() || text.starts_with('#') || text.starts_with("//")) {
                is_empty = false;
                return parse(&text).map(Some).map_err(|cause| Damage::at(line.number, cause));
            }
        }
        if is_empty { Err(Damage::of_file("no ranks found")) } else { Ok(None) }
    };
    let mut ranks = std::iter::from_fn(move || next_rank().transpose()).peekable();
    std::iter::from_fn(move || {
        let batch: Vec<_> =
            std::iter::from_fn(|| ranks.next_if(Result::is_ok)?.ok()).take(BATCH).collect();
        if batch.is_empty() { ranks.next()?.err().map(Err) } else { Some(Ok(batch)) }
    })
}
