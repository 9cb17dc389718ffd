//! `solve`, `grade`, `explain`, `rank` and `unrank`: an answer for each record of an input.

use std::path::Path;

use anyhow::{Result, ensure};
use sudoku_gen::clients::Target;
use sudoku_gen::options::StepLimit;
use sudoku_gen::results::Tally;
use sudoku_gen::{Error, Format, Grid, Layout, Reader, Writer, stream};

use super::protect_all;
use crate::Outcome;
use crate::args::{
    ExplainArgs, FileArgs, GradeArgs, OutputArgs, ReadArgs, SolveArgs, UnrankArgs, whole_number,
};
use crate::bar::{Bar, backup_in_words};

const DEFAULT_LIMIT: u64 = 1_000_000;

/// How a command reports what it has done.
#[derive(PartialEq)]
enum Summary {
    /// In words, with this noun for the records.
    Words(&'static str),
    OfSolvingInJson,
}

/// `sudoku -s FILE`.
pub fn solve_classic(file: &Path, reading: &ReadArgs, args: OutputArgs) -> Result<Outcome> {
    let layout = args.layout(Format::Text, Format::Text, None)?;
    let args = args.or_named("sudoku", &layout);
    answer(file, reading, Summary::Words("puzzles"), &args, layout, stream::solve)
}

pub fn solve(args: &SolveArgs) -> Result<Outcome> {
    let FileArgs { file, reading, output } = &args.input;
    let layout = output.layout(Format::Line, Format::Line, Some(&args.table))?;
    let limit = args.limit.unwrap_or(DEFAULT_LIMIT);
    let summary = if args.json { Summary::OfSolvingInJson } else { Summary::Words("puzzles") };
    answer(file, reading, summary, output, layout, |input, writer| match args {
        SolveArgs { count: true, .. } => stream::count_solutions(input, limit, writer),
        SolveArgs { all: true, .. } => stream::list_solutions(input, limit, writer),
        _ => stream::solve(input, writer),
    })
}

pub fn grade(args: &GradeArgs) -> Result<Outcome> {
    let FileArgs { file, reading, output } = &args.input;
    let layout = output.layout(Format::Csv, Format::Csv, Some(&args.table))?;
    answer(file, reading, Summary::Words("puzzles"), output, layout, |input, writer| {
        stream::grade(input.keep_going(args.keep_going), writer)
    })
}

pub fn explain(args: &ExplainArgs) -> Result<Outcome> {
    let FileArgs { file, reading, output } = &args.input;
    let layout = output.layout(Format::Text, Format::Text, None)?;
    let limit = if args.hint {
        StepLimit::Hint
    } else {
        args.steps.map_or(StepLimit::All, StepLimit::First)
    };
    answer(file, reading, Summary::Words("puzzles"), output, layout, |input, writer| {
        stream::explain(input, limit, writer)
    })
}

pub fn rank(FileArgs { file, reading, output }: &FileArgs) -> Result<Outcome> {
    let layout = output.layout(Format::Line, Format::Line, None)?;
    answer(file, reading, Summary::Words("ranks"), output, layout, stream::rank)
}

pub fn unrank(UnrankArgs { ranks, output }: &UnrankArgs) -> Result<Outcome> {
    let layout = output.layout(Format::Line, Format::Line, None)?;
    let is_piped = *ranks == ["-"];
    let ranks: Box<dyn Iterator<Item = Result<u128, Error>>> = if is_piped {
        let mut lines = Reader::stdin().lines()?.peekable();
        ensure!(lines.peek().is_some(), "standard input: no ranks found");
        Box::new(lines.map(|line| {
            let (number, text) = line?;
            parse_rank(&text, format_args!("standard input:{number}"))
        }))
    } else {
        let parse = |(at, text): (u32, &String)| parse_rank(text, format_args!("argument {at}"));
        Box::new((1..).zip(ranks).map(parse).collect::<Result<Vec<_>, _>>()?.into_iter().map(Ok))
    };
    let bar = output.bar("grids", false);
    let mut out = output.open()?;
    if is_piped {
        protect_all(&out, &["-".into()])?;
    }
    let tally = stream::unrank(ranks, out.writer(layout, &bar.workers))?;
    let target = out.target();
    out.commit()?;
    Ok(conclude(tally, &bar, output, &target))
}

/// An exponent is refused, since it means that a spreadsheet has rounded the rank.
fn parse_rank(text: &str, place: impl std::fmt::Display) -> Result<u128, Error> {
    let cause = match whole_number(text) {
        Some(rank) if rank < Grid::COUNT => return Ok(rank),
        Some(_) => "is out of range",
        None => "is not a whole number",
    };
    let shown: String = text.chars().take(40).collect();
    Err(Error::Invalid(format!(
        "{place}: {shown:?} {cause}; a rank is from 0 to {}",
        Grid::COUNT - 1
    )))
}

fn answer(
    file: &Path,
    reading: &ReadArgs,
    summary: Summary,
    args: &OutputArgs,
    layout: Layout,
    write: impl FnOnce(Reader, Writer<'_>) -> Result<Tally, Error>,
) -> Result<Outcome> {
    let input = reading.open(file)?;
    if args.path().is_some() && layout.format().is_table() {
        // A table in a file is a dataset too, so it must not mix the splits of its input.
        input.check_one_split()?;
    }
    let bar = match summary {
        Summary::Words(noun) => args.bar(noun, false),
        Summary::OfSolvingInJson => args.bar("puzzles", true),
    };
    let mut output = args.open()?;
    let target = output.target();
    let writer = output.writer(layout.symbols(reading.board.symbols), &bar.workers);
    let tally = write(input, writer.watch_notes(|note| bar.note(note)))?;
    output.commit()?;
    if summary == Summary::OfSolvingInJson {
        bar.conclude(as_json(tally, &bar, args, &target));
        return Ok(if tally.faults > 0 { Outcome::Faults } else { Outcome::Clean });
    }
    Ok(conclude(tally, &bar, args, &target))
}

fn as_json(tally: Tally, bar: &Bar, args: &OutputArgs, target: &Target) -> serde_json::Value {
    let (seconds, rate) = bar.timing(tally.records);
    serde_json::json!({
        "count": tally.records,
        "unique": tally.records - tally.multiple - tally.faults,
        "multiple": tally.multiple,
        "none": tally.faults,
        "passed_over": tally.passed_over,
        "bytes": tally.bytes,
        "path": args.path().map_or("-".into(), Path::to_string_lossy),
        "backup": target.backup().map(Path::to_string_lossy),
        "threads": bar.workers.threads(),
        "seconds": seconds,
        "rate": rate,
    })
}

fn conclude(tally: Tally, bar: &Bar, args: &OutputArgs, target: &Target) -> Outcome {
    if tally.faults > 0 {
        backup_in_words(target).into_iter().for_each(|remark| bar.note(remark));
        return Outcome::Faults;
    }
    // Answers on standard output speak for themselves.
    if !args.work.quiet && args.path().is_some() {
        let lines = Some(tally.passed_over).filter(|&lines| lines > 0);
        let remark = lines.map(|lines| format!(", lines passed over: {lines}")).unwrap_or_default();
        bar.summarise(tally.records, args.name() + &remark, target);
    }
    Outcome::Clean
}
