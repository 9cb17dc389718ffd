//! `solve`, `grade`, `explain`, `rank` and `unrank`: an answer for each record of an input.

use std::path::Path;

use anyhow::{Result, ensure};
use sudoku_gen::{Error, Format, Grid, Layout, Output, Reader, Tally, Target, Writer};

use super::protect_all;
use crate::Outcome;
use crate::args::{
    ExplainArgs, FileArgs, GradeArgs, OutputArgs, ReadArgs, SolveArgs, UnrankArgs, whole_number,
};
use crate::bar::{Bar, backup_in_words};

const DEFAULT_LIMIT: u64 = 1_000_000;

/// `sudoku -s FILE`.
pub fn solve_classic(file: &Path, reading: &ReadArgs, args: OutputArgs) -> Result<Outcome> {
    let layout = args.layout(Format::Text, Format::Text, None)?;
    let args = args.or_named("sudoku", &layout);
    answer(file, reading, "puzzles", &args, layout, |writer, input| writer.write_solutions(input))
}

pub fn solve(args: &SolveArgs) -> Result<Outcome> {
    let FileArgs { file, reading, output } = &args.input;
    let layout = output.layout(Format::Line, Format::Line, Some(&args.table))?;
    let limit = args.limit.unwrap_or(DEFAULT_LIMIT);
    answer(file, reading, "puzzles", output, layout, |writer, input| match args {
        SolveArgs { count: true, .. } => writer.write_counts(input, limit),
        SolveArgs { all: true, .. } => writer.write_all_solutions(input, limit),
        _ => writer.write_solutions(input),
    })
}

pub fn grade(args: &GradeArgs) -> Result<Outcome> {
    let FileArgs { file, reading, output } = &args.input;
    let layout = output.layout(Format::Csv, Format::Csv, Some(&args.table))?;
    answer(file, reading, "puzzles", output, layout, |writer, input| writer.write_grades(input))
}

pub fn explain(args: &ExplainArgs) -> Result<Outcome> {
    let FileArgs { file, reading, output } = &args.input;
    let layout = output.layout(Format::Text, Format::Text, None)?;
    answer(file, reading, "puzzles", output, layout, |writer, input| {
        writer.write_explanations(input, args.steps)
    })
}

pub fn rank(FileArgs { file, reading, output }: &FileArgs) -> Result<Outcome> {
    let layout = output.layout(Format::Line, Format::Line, None)?;
    answer(file, reading, "ranks", output, layout, |writer, input| writer.write_ranks(input))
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
    let tally = out.writer(layout, &bar.workers).write_unranked(ranks)?;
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
    noun: &'static str,
    args: &OutputArgs,
    layout: Layout,
    write: impl FnOnce(Writer<'_, &mut Output>, Reader) -> Result<Tally, Error>,
) -> Result<Outcome> {
    let input = reading.open(file)?;
    if args.path().is_some() && layout.format().is_table() {
        // Such a file is a dataset too.
        input.check_one_split()?;
    }
    let bar = args.bar(noun, false);
    let mut output = args.open()?;
    let name = input.name().to_owned();
    let target = output.target();
    let replaces_input = target.protect(&input)?;
    let writer = output
        .writer(layout.symbols(reading.board.symbols), &bar.workers)
        .on_note(|line, note| bar.note(format_args!("{name}:{line}: {note}")));
    let tally = write(writer, input)?;
    if tally.faults > 0 && replaces_input {
        bar.note(args.left_as_it_was());
    } else {
        output.commit()?;
    }
    Ok(conclude(tally, &bar, args, &target))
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
