//! `sudoku convert FILE...`.

use std::path::Path;

use anyhow::{Context, Result};
use indicatif::HumanCount;
use serde_json::Value;
use sudoku_gen::{Conversion, Converted, Format, Layout, OtherColumns, SortKey, Splits, Target};

use super::{check_stdin_once, protect_all, seed_or_fresh};
use crate::Outcome;
use crate::args::ConvertArgs;
use crate::bar::Bar;

pub fn run(args: &ConvertArgs) -> Result<Outcome> {
    let target = &args.output;
    let has_splits = !args.splits.is_empty()
        || target.path().is_some_and(|path| Splits::are_kept(&args.files, path));
    let layout = layout(args, has_splits)?;
    let (files, excluded) = (&args.files, &args.exclude);
    args.reading.check_all_exist(files.iter().chain(excluded))?;
    check_stdin_once(files.iter().chain(excluded))?;
    let seed = seed_or_fresh(args.seed)?;
    let conversion = conversion(args, seed)?;

    let bar = target.bar("records", args.json);
    let others = OtherColumns::default();
    let inputs = files.iter().map(|path| Ok(others.watch(args.reading.open(path)?)));
    let mut place = Target::default();
    let (done, splits) = if !has_splits && layout.format() != Format::Hrm {
        let mut output = target.open()?;
        place = output.target();
        let replaces_input = protect_all(&output, files)?;
        let writer = output.writer(layout, &bar.workers).on_note(|_, note| bar.note(note));
        let done = writer.write_converted(inputs, conversion)?;
        if replaces_input && outcome(&done) == Outcome::Faults {
            bar.note(target.left_as_it_was());
            return Ok(Outcome::Faults);
        }
        output.commit()?;
        (done, vec![])
    } else {
        let folder = target.folder()?;
        let splits = Splits::new(folder, args.splits.clone(), seed, layout, &bar.workers)?;
        crate::watch_signals()?;
        splits.watch_notes(|note| bar.note(&note.text)).write_converted(inputs, conversion)?
    };
    let is_seeded = args.augment.is_some()
        || args.clues.is_some()
        || args.sort == Some(SortKey::Random)
        || !args.splits.is_empty();
    let summary = Summary {
        done,
        splits,
        target: place,
        seed: is_seeded.then_some(seed),
        left_behind: left_behind(&others, args, &done),
    };
    if args.json {
        bar.conclude(summary.as_json(args, &bar)?);
    } else if !target.work.quiet {
        bar.conclude(summary.in_words(args, &bar));
    }
    Ok(outcome(&done))
}

fn outcome(done: &Converted) -> Outcome {
    if done.faults + done.unreadable > 0 { Outcome::Faults } else { Outcome::Clean }
}

fn layout(args: &ConvertArgs, has_splits: bool) -> Result<Layout> {
    let usual = if has_splits { Format::Parquet } else { Format::Line };
    let layout = args.output.layout(usual, Format::Line, Some(&args.table))?;
    Ok(layout.blank(args.blank)?.symbols(args.reading.board.symbols))
}

fn conversion(args: &ConvertArgs, seed: u64) -> Result<Conversion<'_>> {
    let mut conversion = Conversion::default()
        .keep_going(args.bulk.keep_going)
        .memory(args.bulk.memory)
        .valid(args.valid)
        .difficulties(args.difficulty.iter().copied())
        .dedupe(args.dedupe)
        .canonical(args.canonical);
    if let Some(ratings) = args.se {
        conversion = conversion.se(ratings).context("cannot meet --se")?;
    }
    if !args.exclude.is_empty() {
        conversion = conversion.exclude(args.exclude.iter().map(|path| args.reading.open(path)));
    }
    if let Some(kind) = args.exclude_by {
        conversion = conversion.exclude_by(kind);
    }
    if let Some(key) = args.sort {
        conversion = conversion.sort(key, seed);
    }
    if let Some(copies) = args.augment {
        conversion = conversion.augment(copies, seed)?;
    }
    if let Some(clues) = args.clues.clone() {
        conversion = conversion.clues(clues, seed).context("cannot meet --clues")?;
    }
    Ok(conversion)
}

/// A column of ours is not left behind if `--columns` has it worked out again.
fn left_behind(others: &OtherColumns, args: &ConvertArgs, done: &Converted) -> Vec<String> {
    let is_shown =
        |name: &str| name.parse().is_ok_and(|column| args.table.columns.contains(&column));
    let mut names = others.all();
    names.retain(|name| !is_shown(name));
    names.retain(|name| !(done.has_families && name == "family"));
    names
}

struct Summary {
    done: Converted,
    /// Names and counts.
    splits: Vec<(String, u64)>,
    target: Target,
    /// Only if it was used.
    seed: Option<u64>,
    left_behind: Vec<String>,
}

impl Summary {
    fn as_json(&self, args: &ConvertArgs, bar: &Bar) -> Result<Value> {
        let mut json = serde_json::to_value(self.done)?;
        json["dropped"] = self.done.dropped().into();
        json["splits"] = self.splits.iter().cloned().collect();
        json["path"] = args.output.path().map_or("-".into(), Path::to_string_lossy).into();
        json["backup"] = self.target.backup().map(Path::to_string_lossy).into();
        json["left_behind"] = self.left_behind.clone().into();
        json["seed"] = self.seed.into();
        json["seconds"] = bar.timing(0).0.into();
        Ok(json)
    }

    fn in_words(&self, args: &ConvertArgs, bar: &Bar) -> String {
        let done = &self.done;
        let [read, dropped, written] = [done.read, done.dropped(), done.written].map(HumanCount);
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
        let splits = self.splits.iter().map(|(name, count)| (&**name, *count));
        let counts = counts.map(|(what, count, _)| (what, count)).chain(splits);
        let mut details = String::from_iter(
            counts.map(|(what, count)| format!("; {what}: {}", HumanCount(count))),
        );
        if !self.left_behind.is_empty() {
            let quoted = Vec::from_iter(self.left_behind.iter().map(|name| format!("{name:?}")));
            details += &format!("; columns left behind: {}", quoted.join(", "));
        }
        details += &bar.remarks(&self.target);
        let name = args.output.name();
        let seed = self.seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
        let (seconds, _) = bar.timing(0);
        format!(
            "{read} read, {dropped} dropped, {written} written to {name}{seed}, in {seconds:.3} s{details}"
        )
    }
}
