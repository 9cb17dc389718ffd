//! `sudoku convert FILE...`.

use std::path::Path;

use anyhow::{Context, Result};
use indicatif::HumanCount;
use serde_json::Value;
use sudoku_gen::clients::Target;
use sudoku_gen::results::{Converted, Se};
use sudoku_gen::{Conversion, Format, Layout, Splits};

use super::{check_stdin_once, protect_all, seed_or_fresh};
use crate::Outcome;
use crate::args::ConvertArgs;
use crate::bar::Bar;

pub fn run(args: &ConvertArgs) -> Result<Outcome> {
    let to = &args.output;
    let has_splits = !args.splits.is_empty()
        || to.path().is_some_and(|path| Splits::are_kept(&args.files, path));
    let layout = layout(args, has_splits)?;
    args.reading.check_all_exist(args.files.iter().chain(&args.exclude))?;
    check_stdin_once(args.files.iter().chain(&args.exclude))?;
    let conversion = conversion(args)?;

    let bar = to.bar("records", args.json);
    let [inputs, excluded] =
        [&args.files, &args.exclude].map(|paths| paths.iter().map(|path| args.reading.open(path)));
    let mut target = Target::default();
    let done = if has_splits || layout.format() == Format::Hrm {
        let splits = Splits::new(to.folder()?, args.splits.clone(), layout, &bar.workers)?;
        crate::watch_signals()?;
        conversion.write_splits(inputs, excluded, splits.watch_notes(|note| bar.note(note)))?
    } else {
        let mut output = to.open()?;
        target = output.target();
        protect_all(&output, &args.files)?;
        let writer = output.writer(layout, &bar.workers).watch_notes(|note| bar.note(note));
        let done = conversion.write(inputs, excluded, writer)?;
        output.commit().map(|()| done)?
    };
    if args.json {
        bar.conclude(as_json(&done, &target, args, &bar)?);
    } else if !to.work.quiet {
        bar.conclude(in_words(&done, &target, args, &bar));
    }
    Ok(if done.is_clean() { Outcome::Clean } else { Outcome::Faults })
}

fn layout(args: &ConvertArgs, has_splits: bool) -> Result<Layout> {
    let usual = if has_splits { Format::Parquet } else { Format::Line };
    let layout = args.output.layout(usual, Format::Line, Some(&args.table))?;
    Ok(args.blank.into_iter().try_fold(layout, Layout::blank)?.symbols(args.reading.board.symbols))
}

fn conversion(args: &ConvertArgs) -> Result<Conversion> {
    let mut conversion = Conversion::default();
    conversion.keep_going = args.bulk.keep_going;
    conversion.valid = args.valid;
    conversion.difficulty = args.difficulty.clone();
    conversion.se = args.se.map(Se::within).transpose().context("--se")?;
    conversion.dedupe = args.dedupe;
    conversion.exclude_by = args.exclude_by;
    conversion.sort = args.sort;
    conversion.augment = args.augment;
    conversion.clues = args.clues.clone();
    conversion.canonical = args.canonical;
    conversion.seed = seed_or_fresh(args.seed)?;
    conversion.memory = args.bulk.memory;
    Ok(conversion)
}

fn as_json(done: &Converted, target: &Target, args: &ConvertArgs, bar: &Bar) -> Result<Value> {
    let mut json = serde_json::to_value(done)?;
    json["path"] = args.output.path().map_or("-".into(), Path::to_string_lossy).into();
    json["backup"] = target.backup().map(Path::to_string_lossy).into();
    json["seconds"] = bar.timing(0).0.into();
    Ok(json)
}

fn in_words(done: &Converted, target: &Target, args: &ConvertArgs, bar: &Bar) -> String {
    let [read, dropped, written] = [done.read, done.dropped, done.written].map(HumanCount);
    // A step that was asked for is named even if it has dropped nothing.
    let counts = [
        ("unreadable", done.unreadable, args.bulk.keep_going),
        ("invalid", done.invalid, args.valid),
        ("other difficulty", done.other_difficulty, !args.difficulty.is_empty()),
        ("other SE", done.other_se, args.se.is_some()),
        ("duplicates", done.duplicates, args.dedupe.is_some()),
        ("excluded", done.excluded, !args.exclude.is_empty()),
        ("with more clues already", done.too_many_clues, false),
        ("lines passed over", done.passed_over, false),
    ];
    let counts = counts.into_iter().filter(|&(_, count, is_asked)| is_asked || count > 0);
    let splits = done.splits.iter().map(|(name, count)| (&**name, *count));
    let counts = counts.map(|(what, count, _)| (what, count)).chain(splits);
    let mut details =
        String::from_iter(counts.map(|(what, count)| format!("; {what}: {}", HumanCount(count))));
    if !done.left_behind.is_empty() {
        let quoted = Vec::from_iter(done.left_behind.iter().map(|name| format!("{name:?}")));
        details += &format!("; columns left behind: {}", quoted.join(", "));
    }
    details += &bar.remarks(target);
    let name = args.output.name();
    let seed = done.seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
    let (seconds, _) = bar.timing(0);
    format!(
        "{read} read, {dropped} dropped, {written} written to {name}{seed}, in {seconds:.3} s{details}"
    )
}
