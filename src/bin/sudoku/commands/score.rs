//! `sudoku score PUZZLES [ANSWERS]`.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};
use indicatif::HumanCount;
use sudoku_gen::results::{Score, Scorecard};
use sudoku_gen::{Difficulty, Field, Format, Layout, Reader, Writer, stream};

use super::{check_stdin_once, print_report, protect_all};
use crate::args::ScoreArgs;
use crate::bar::Bar;
use crate::{Outcome, tell};

/// The characters in a full bar.
const BAR_WIDTH: usize = 16;

const CELLS_TITLE: &str = "blanks right";

pub fn run(args: &ScoreArgs) -> Result<Outcome> {
    let card = score(args)?;
    let is_clean = card.all.solved == card.all.answers;
    let target = &args.output;
    let has_rows_on_stdout = target.output.is_some() && target.path().is_none();
    let is_terminal =
        if has_rows_on_stdout { io::stderr().is_terminal() } else { io::stdout().is_terminal() };
    let report =
        if args.json { serde_json::to_string(&card)? } else { as_table(&card, is_terminal) };
    match (target.work.quiet && is_clean, has_rows_on_stdout) {
        (true, _) => {}
        (_, true) => tell(report),
        _ => print_report(&(report + "\n"))?,
    }
    Ok(if is_clean { Outcome::Clean } else { Outcome::Faults })
}

fn score(args: &ScoreArgs) -> Result<Scorecard> {
    let paths = Vec::from_iter([&args.puzzles].into_iter().chain(&args.answers).cloned());
    args.reading.check_all_exist(&paths)?;
    let target = &args.output;
    check_stdin_once(paths.iter())?;
    let first = args.reading.open(&args.puzzles)?;
    let second = args.answers.as_deref().map(|path| args.reading.open(path)).transpose()?;
    let score_into = |writer: Writer<'_>| {
        let told = |answers| {
            let answers = args.answer_column.iter().fold(answers, Reader::answer_column);
            args.by.iter().cloned().fold(answers, Reader::by)
        };
        match second {
            Some(answers) => stream::score([Ok(first)], told(answers), writer),
            None => stream::score_file(told(first), writer),
        }
    };
    if target.output.is_none() {
        let bar = Bar::new("puzzles", target.work.threads, target.work.quiet);
        let least = Layout::new(Format::Csv).columns([Field::Difficulty]);
        return Ok(score_into(Writer::new(io::sink(), least, &bar.workers))?);
    }
    let layout = target
        .layout(Format::Csv, Format::Csv, Some(&args.table))?
        .symbols(args.reading.board.symbols);
    let bar = target.bar("puzzles", false);
    let mut output = target.open()?;
    ensure!(!protect_all(&output, &paths)?, "-o would replace the puzzles or the answers");
    let card = score_into(output.writer(layout, &bar.workers))?;
    Ok(output.commit().map(|()| card)?)
}

/// A line of the table: its name, its sums, and its pass@k if that is known.
type TableLine<'a> = (String, &'a Score, Option<&'a BTreeMap<u64, f64>>);

/// The groups that were asked for, or else the difficulties. Those without a name come last.
fn groups(card: &Scorecard) -> Vec<TableLine<'_>> {
    if card.by.is_empty() {
        let mut all = Vec::from_iter(&card.by_difficulty);
        all.sort_by_key(|(difficulty, _)| difficulty.is_none());
        let name = |difficulty: Option<Difficulty>| {
            difficulty.map_or("ungraded".into(), |it| it.to_string())
        };
        return all
            .into_iter()
            .map(|(&difficulty, score)| (name(difficulty), score, None))
            .collect();
    }
    let number =
        |name: &str| name.parse::<Difficulty>().map(|it| f64::from(it as u8)).or(name.parse()).ok();
    let place = |name: &Option<String>| {
        name.as_deref().map_or(f64::INFINITY, |it| number(it).unwrap_or(f64::MAX))
    };
    let mut all = Vec::from_iter(&card.by);
    all.sort_by(|(a, _), (b, _)| place(a).total_cmp(&place(b)));
    // A name is users' text, and must not steer the terminal.
    let shown = |name: &String| name.replace(char::is_control, "\u{fffd}");
    let group =
        |(name, card): (&Option<String>, _)| (name.as_ref().map_or("(none)".into(), shown), card);
    all.into_iter()
        .map(group)
        .map(|(name, card): (_, &Scorecard)| (name, &card.all, Some(&card.pass_at_k)))
        .collect()
}

fn as_table(card: &Scorecard, has_bars: bool) -> String {
    let share = |share| match has_bars {
        true => format!("{} {}", percent(share), bar(share)),
        false => percent(share),
    };
    let mut groups = groups(card);
    groups.push(("all".into(), &card.all, Some(&card.pass_at_k)));
    let width = share(0.0).chars().count();
    let name_width = groups.iter().map(|(name, ..)| name.chars().count()).fold(8, usize::max);
    let has_samples = card.all.answers > card.all.puzzles;
    let line = |name: &str,
                [puzzles, answers]: [&str; 2],
                solved: &str,
                cells: &str,
                passes: &str| {
        let answers = if has_samples { format!(" {answers:>11}") } else { String::new() };
        let cells_width = width.max(CELLS_TITLE.len());
        let line = format!(
            "{name:name_width$} {puzzles:>11}{answers}  {solved:width$}  {cells:cells_width$}{passes}"
        );
        line.trim_end().to_owned()
    };
    let mut lines = vec![line("", ["puzzles", "answers"], "solved", CELLS_TITLE, "")];
    for (name, score, passes) in groups {
        let [puzzles, answers] =
            [score.puzzles, score.answers].map(|it| HumanCount(it).to_string());
        let passes = passes.filter(|_| score.answers > score.puzzles).into_iter().flatten();
        let passes =
            String::from_iter(passes.map(|(k, &chance)| format!("  pass@{k} {}", percent(chance))));
        lines.push(line(
            &name,
            [&puzzles, &answers],
            &share(score.accuracy()),
            &share(score.cell_accuracy()),
            &passes,
        ));
    }
    let [solved, answers, unreadable] =
        [card.all.solved, card.all.answers, card.unreadable].map(HumanCount);
    lines.extend(card.answer_column.iter().map(|name| format!("answers from the column {name:?}")));
    lines
        .push(format!("{solved} of {answers} solved; answers missing or unreadable: {unreadable}"));
    lines.join("\n")
}

/// A share as a percentage. It is never rounded up to 100% or down to 0%.
fn percent(share: f64) -> String {
    let shown = if share == 0.0 || share == 1.0 { share } else { share.clamp(0.001, 0.999) };
    format!("{:5.1}%", 100.0 * shown)
}

fn bar(share: f64) -> String {
    let filled = (share * BAR_WIDTH as f64) as usize;
    "█".repeat(filled) + &"░".repeat(BAR_WIDTH - filled)
}

#[cfg(test)]
#[test]
fn a_share_is_never_rounded_to_all_or_none() {
    assert_eq!(
        [0.0, 1e-9, 0.5, 0.99999, 1.0].map(percent),
        ["  0.0%", "  0.1%", " 50.0%", " 99.9%", "100.0%"]
    );
    assert_eq!(bar(0.25), "████░░░░░░░░░░░░");
}
