//! `sudoku score PUZZLES ANSWERS`.

use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};
use indicatif::HumanCount;
use serde_json::{Map, Value, json};
use sudoku_gen::{Field, Format, Layout, Reader, Score, Scorecard, Writer};

use super::{check_stdin_once, print_report, protect_all};
use crate::args::ScoreArgs;
use crate::bar::Bar;
use crate::{Outcome, tell};

/// The characters in a full bar.
const BAR_WIDTH: usize = 16;

pub fn run(args: &ScoreArgs) -> Result<Outcome> {
    let card = score(args)?;
    let is_clean = card.all.solved == card.all.puzzles;
    let target = &args.output;
    let has_rows_on_stdout = target.output.is_some() && target.path().is_none();
    let is_terminal =
        if has_rows_on_stdout { io::stderr().is_terminal() } else { io::stdout().is_terminal() };
    let report = if args.json { as_json(&card).to_string() } else { as_table(&card, is_terminal) };
    match (target.work.quiet && is_clean, has_rows_on_stdout) {
        (true, _) => {}
        (_, true) => tell(report),
        _ => print_report(&(report + "\n"))?,
    }
    Ok(if is_clean { Outcome::Clean } else { Outcome::Faults })
}

fn score(args: &ScoreArgs) -> Result<Scorecard> {
    let paths = [args.puzzles.clone(), args.answers.clone()];
    args.reading.check_all_exist(&paths)?;
    let target = &args.output;
    check_stdin_once(paths.iter())?;
    let puzzles = [Ok(args.reading.open(&args.puzzles)?)];
    let answers =
        args.answer_column.iter().fold(args.reading.open(&args.answers)?, Reader::answer_column);
    if target.output.is_none() {
        let bar = Bar::new("puzzles", target.work.threads, target.work.quiet);
        let least = Layout::new(Format::Csv).columns([Field::Difficulty]);
        return Ok(Writer::new(io::sink(), least, &bar.workers).write_scores(puzzles, answers)?);
    }
    let layout = target
        .layout(Format::Csv, Format::Csv, Some(&args.table))?
        .symbols(args.reading.board.symbols);
    let bar = target.bar("puzzles", false);
    let mut output = target.open()?;
    ensure!(!protect_all(&output, &paths)?, "-o would replace the puzzles or the answers");
    let card = output.writer(layout, &bar.workers).write_scores(puzzles, answers)?;
    Ok(output.commit().map(|()| card)?)
}

/// The sums by difficulty, with the puzzles that have none at the end.
fn groups(card: &Scorecard) -> impl Iterator<Item = (String, &Score)> {
    let graded = card
        .by_difficulty
        .iter()
        .filter_map(|(difficulty, score)| Some(((*difficulty)?.to_string(), score)));
    graded.chain(card.by_difficulty.get(&None).map(|score| ("ungraded".into(), score)))
}

fn as_json(card: &Scorecard) -> Value {
    let object = |score: &Score| {
        json!({
            "puzzles": score.puzzles,
            "solved": score.solved,
            "accuracy": score.accuracy(),
            "cell_accuracy": score.cell_accuracy(),
        })
    };
    let mut json = object(&card.all);
    json["unreadable"] = card.unreadable.into();
    json["answer_column"] = card.answer_column.clone().into();
    json["by_difficulty"] =
        Map::from_iter(groups(card).map(|(name, score)| (name, object(score)))).into();
    json
}

fn as_table(card: &Scorecard, has_bars: bool) -> String {
    let share = |share| match has_bars {
        true => format!("{} {}", percent(share), bar(share)),
        false => percent(share),
    };
    let width = share(0.0).chars().count();
    let line = |name: &str, count: &str, solved: &str, cells: &str| {
        format!("{name:8} {count:>11}  {solved:width$}  {cells}").trim_end().to_owned()
    };
    let mut lines = vec![line("", "puzzles", "solved", "blanks right")];
    for (name, score) in groups(card).chain([("all".into(), &card.all)]) {
        let count = HumanCount(score.puzzles).to_string();
        lines.push(line(&name, &count, &share(score.accuracy()), &share(score.cell_accuracy())));
    }
    let [solved, puzzles, unreadable] =
        [card.all.solved, card.all.puzzles, card.unreadable].map(HumanCount);
    lines.extend(card.answer_column.iter().map(|name| format!("answers from the column {name:?}")));
    lines
        .push(format!("{solved} of {puzzles} solved; answers missing or unreadable: {unreadable}"));
    lines.join("\n")
}

/// Only all shows as 100%, and only none as 0%.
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
