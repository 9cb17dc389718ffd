//! `sudoku stats FILE...`.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use sudoku_gen::options::StatsOptions;
use sudoku_gen::results::ReadError;
use sudoku_gen::{Error, Format, Output, Stats};

use super::{check_stdin_once, is_stdin, print_report, protect_all};
use crate::args::StatsArgs;
use crate::bar::Bar;
use crate::{Outcome, tell};

/// The width of a report that goes to a pipe or a file.
const USUAL_WIDTH: usize = 80;

pub fn run(args: &StatsArgs) -> Result<Outcome> {
    args.reading.check_all_exist(&args.files)?;
    check_stdin_once(args.files.iter())?;
    let path = args.output.as_deref().filter(|path| !is_stdin(path));
    let output = path.map(|path| create(path, args)).transpose()?;
    let stats = count(args)?;
    for input in &stats.inputs {
        for ReadError { file, line, cause, .. } in &input.faults {
            tell(format_args!("{file}:{}: unreadable: {cause}", line.unwrap_or(0)));
        }
        if let more @ 1.. = input.unreadable - input.faults.len() as u64 {
            tell(format_args!("... and {more} more"));
        }
    }

    let json = || serde_json::to_string(&stats).map(|json| json + "\n");
    let Some((mut output, report)) = output else {
        let width = terminal_size::terminal_size_of(std::io::stdout())
            .map_or(USUAL_WIDTH, |size| size.0.0.into());
        print_report(&if args.json { json()? } else { stats.to_text(width) })?;
        return Ok(outcome(&stats));
    };
    let text = match report {
        ReportKind::Page => stats.to_html(),
        ReportKind::Json => json()?,
        ReportKind::Text => stats.to_text(USUAL_WIDTH),
    };
    output.write_all(text.as_bytes()).map_err(Error::Io)?;
    output.commit()?;
    if args.json && report == ReportKind::Page {
        print_report(&json()?)?;
    }
    Ok(outcome(&stats))
}

#[derive(Clone, Copy, PartialEq)]
enum ReportKind {
    Text,
    Json,
    Page,
}

fn create(path: &Path, args: &StatsArgs) -> Result<(Output, ReportKind)> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let report = match (&*extension, Format::from_extension(&extension)) {
        (_, Some(Format::Html)) => ReportKind::Page,
        ("json", _) => ReportKind::Json,
        _ if args.json => ReportKind::Json,
        _ => ReportKind::Text,
    };
    ensure!(
        report != ReportKind::Text || matches!(&*extension, "" | "txt" | "log"),
        "cannot write {}: stats go into .txt, .json or .html",
        path.display()
    );
    crate::watch_signals()?;
    let output = Output::create(path)?;
    ensure!(!protect_all(&output, &args.files)?, "-o would replace an input");
    Ok((output, report))
}

fn count(args: &StatsArgs) -> Result<Stats> {
    let mut options = StatsOptions::default();
    options.columns = args.columns.clone();
    options.keep_going = args.bulk.keep_going;
    options.memory = args.bulk.memory;
    let bar = Bar::new("records", args.work.threads, args.work.quiet);
    Ok(Stats::of(args.files.iter().map(|path| args.reading.open(path)), &options, &bar.workers)?)
}

fn outcome(stats: &Stats) -> Outcome {
    if stats.inputs.iter().any(|input| input.unreadable > 0) {
        Outcome::Faults
    } else {
        Outcome::Clean
    }
}
