//! `sudoku convert FILE...`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use indicatif::HumanCount;
use sudoku_gen::{Conversion, Converted, Format, Layout, OtherColumns};

use super::{check_nothing_lost, check_stdin_once, quoted, replaces_any, seed_or_fresh};
use crate::Outcome;
use crate::args::ConvertArgs;
use crate::bar::Bar;

pub fn run(args: &ConvertArgs) -> Result<Outcome> {
    let layout = layout(args)?;
    let target = &args.output;
    let (files, excluded) = (&args.files, &args.exclude);
    args.reading.check_all_exist(files.iter().chain(excluded))?;
    check_stdin_once(files.iter().chain(excluded))?;

    let seed = seed_or_fresh(args.seed)?;
    let mut conversion =
        Conversion::default().dedupe(args.dedupe).canonical(args.canonical).memory(args.memory);
    if !excluded.is_empty() {
        conversion = conversion.exclude(excluded.iter().map(|path| args.reading.open(path)));
    }
    if let Some(copies) = args.augment {
        conversion = conversion.augment(copies, seed)?;
    }
    if let Some(clues) = args.clues.clone() {
        conversion = conversion.clues(clues, seed).context("cannot meet --clues")?;
    }

    let bar = target.bar("records", args.json);
    let mut output = target.open()?;
    ensure!(!replaces_any(&output, excluded)?, "-o would replace a file of --exclude");
    let replaces_input = replaces_any(&output, files)?;
    if layout.format() == Format::Parquet && args.memory < Conversion::PARQUET_MEMORY {
        let least = Conversion::PARQUET_MEMORY >> 20;
        bar.note(format_args!(
            "warning: writing Parquet takes {least}M, which is more than --memory"
        ));
    }
    let others = OtherColumns::default();
    let inputs = files.iter().map(|path| Ok(others.watch(args.reading.open(path)?)));
    let done = output
        .writer(layout, &bar.workers)
        .on_note(|_, note| bar.note(note))
        .write_converted(inputs, conversion)?;
    if done.faults > 0 && replaces_input {
        bar.note(target.left_as_it_was());
        return Ok(Outcome::Faults);
    }
    if replaces_input {
        check_nothing_lost(&others, target)?;
    }
    output.commit()?;
    let is_seeded = args.augment.is_some() || args.clues.is_some();
    summarise(&done, is_seeded.then_some(seed), &left_behind(&others, args), args, &bar)?;
    Ok(if done.faults > 0 { Outcome::Faults } else { Outcome::Clean })
}

fn layout(args: &ConvertArgs) -> Result<Layout> {
    let columns = &args.table.columns;
    let layout = args.output.layout_of_any_format(Format::Line, Format::Line, columns)?;
    let layout = layout.only_columns(columns.clone()).context("cannot meet --columns")?;
    Ok(layout.blank(args.blank)?.symbols(args.reading.board.symbols))
}

/// A column of ours is not left behind if `--columns` has it worked out again.
fn left_behind(others: &OtherColumns, args: &ConvertArgs) -> Vec<String> {
    let foreign = others.foreign();
    let is_shown =
        |name: &str| name.parse().is_ok_and(|column| args.table.columns.contains(&column));
    let mut names = others.all();
    names.retain(|name| foreign.contains(name) || !is_shown(name));
    names
}

fn summarise(
    done: &Converted,
    seed: Option<u64>,
    left_behind: &[String],
    args: &ConvertArgs,
    bar: &Bar,
) -> Result<()> {
    let dropped = done.duplicates + done.excluded;
    let (seconds, _) = bar.timing(done.written);
    if args.json {
        let mut json = serde_json::to_value(done)?;
        json["dropped"] = dropped.into();
        json["path"] = args.output.path().map_or("-".into(), Path::to_string_lossy).into();
        json["left_behind"] = left_behind.into();
        json["seed"] = seed.into();
        json["seconds"] = seconds.into();
        bar.conclude(json);
    } else if !args.output.work.quiet {
        let [read, dropped, written] = [done.read, dropped, done.written].map(HumanCount);
        let details = [
            ("duplicates", done.duplicates),
            ("excluded", done.excluded),
            ("with more clues already", done.too_many_clues),
            ("lines passed over", done.passed_over),
        ];
        let details = details.iter().filter(|(_, count)| *count > 0);
        let mut details = String::from_iter(
            details.map(|(what, count)| format!("; {what}: {}", HumanCount(*count))),
        );
        if !left_behind.is_empty() {
            details += &format!("; columns left behind: {}", quoted(left_behind));
        }
        let name = args.output.name();
        let seed = seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
        bar.conclude(format_args!(
            "{read} read, {dropped} dropped, {written} written to {name}{seed}, in {seconds:.3} s{details}"
        ));
    }
    Ok(())
}
