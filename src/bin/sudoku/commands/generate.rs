//! `sudoku -c N` and `sudoku puzzles -c N`.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use sudoku_gen::clients::Target;
use sudoku_gen::results::{Se, Tally};
use sudoku_gen::{Error, Format, Layout, Parts, Recipe, Run, Sequence, Workers};

use super::seed_or_fresh;
use crate::args::{GridArgs, OutputArgs, PuzzleArgs, RunArgs};
use crate::bar::Bar;
use crate::{Outcome, tell};

pub fn grids(args: &GridArgs) -> Result<Outcome> {
    let layout = args.run.output.layout(args.run.usual(Format::Text), Format::Text, None)?;
    let layout = layout.symbols(args.run.board.symbols);
    let mut recipe = Recipe::grids(seed_or_fresh(args.run.seed)?);
    recipe.uniform = args.uniform;
    let run = args.run.run(recipe, args.count)?;
    let target = args.run.output.or_named("sudoku", &layout);
    write(&run, &layout, &target.bar("grids", args.run.json), &args.run, &target)
}

pub fn puzzles(args: &PuzzleArgs) -> Result<Outcome> {
    let layout =
        args.run.output.layout(args.run.usual(Format::Csv), Format::Text, Some(&args.table))?;
    let layout = layout.blank(args.blank)?.symbols(args.run.board.symbols);
    let run = args.run.run(args.recipe()?, args.count)?;
    let target = args.run.output.or_named("puzzles", &layout);
    let bar = target.bar("puzzles", args.run.json).ticking();
    write(&run, &layout, &bar, &args.run, &target).map_err(|error| match error.downcast_ref() {
        // A run that is out of reach has no work to keep.
        Some(Error::GaveUp(_)) if run.check_reach().is_ok() => {
            anyhow!("{error:#}.\n{}", args.run.how_to_keep_work())
        }
        _ => error,
    })
}

impl PuzzleArgs {
    fn recipe(&self) -> Result<Recipe> {
        let mut recipe = Recipe::puzzles(seed_or_fresh(self.run.seed)?);
        recipe.variant = self.variant;
        recipe.clues = self.clues.clone();
        recipe.difficulty = self.difficulty.clone();
        recipe.se = self.se.map(Se::within).transpose().context("--se")?;
        recipe.technique = self.technique.clone();
        recipe.symmetry = self.symmetry;
        recipe.balance = self.balance;
        recipe.hardest = self.hardest;
        recipe.family = self.family;
        recipe.solutions = self.solutions;
        recipe.search = self.search;
        recipe.share_solutions = self.share_solutions;
        recipe.effort = self.effort;
        Ok(recipe)
    }
}

impl RunArgs {
    fn run(&self, mut recipe: Recipe, count: Option<u128>) -> Result<Run> {
        recipe.size = self.board.size().unwrap_or_default();
        recipe.first_digit = self.first_digit.or(self.student_id);
        let sequence = Sequence::of(&recipe)?;
        let count = count.unwrap_or_else(|| self.splits.iter().map(|split| split.1).sum());
        let run = Run::new(&sequence, self.skip..self.skip + count);
        Ok(run.context("--count and --skip go past the capacity")?.splits(self.splits.clone())?)
    }

    fn how_to_keep_work(&self) -> &'static str {
        match self.parts.is_some() || !self.splits.is_empty() {
            true => {
                "Finished parts stay. To resume, repeat this with that --seed and more --effort"
            }
            false => {
                "To keep finished puzzles, give that --seed with --parts N -o DIR. Each finished \
                part then stays, and the run resumes with more --effort"
            }
        }
    }

    fn usual(&self, format: Format) -> Format {
        if self.splits.is_empty() { format } else { Format::Parquet }
    }
}

fn write(
    run: &Run,
    layout: &Layout,
    bar: &Bar,
    args: &RunArgs,
    target: &OutputArgs,
) -> Result<Outcome> {
    let (parts, part) = (args.parts.unwrap_or(1), args.part.unwrap_or(1));
    let (limit, most) = match args.splits.iter().map(|split| split.1).max() {
        Some(largest) => ("the largest split's count,", largest),
        None => ("--count", run.count()),
    };
    ensure!(u128::from(parts) <= most, "--parts {parts} is more than {limit} {most}");
    ensure!(part <= parts, "--part takes 1 to {parts}, the number of parts, not {part}");

    let mut place = Target::default();
    let mut save = |run: &Run| -> Result<(u64, Tally)> {
        let output = target.open()?;
        place = output.target();
        Ok((run.recipe().seed, run.save(output, layout, &bar.workers)?))
    };
    let (seed, tally) = match (args.parts, target.path()) {
        _ if !args.splits.is_empty() => {
            write_parts(run, layout, parts, target.folder()?, args, bar)?
        }
        (Some(parts), Some(folder)) => write_parts(run, layout, parts, folder, args, bar)?,
        (Some(parts), None) => {
            ensure!(
                args.part.is_some(),
                "only one part can go to standard output; add --part, or give -o a folder"
            );
            ensure!(
                args.seed.is_some(),
                "--part needs --seed, so that all parts come from one sequence"
            );
            save(&run.part(part, parts)?)?
        }
        (None, _) => save(run)?,
    };

    if args.json {
        let (seconds, rate) = bar.timing(tally.records);
        tell(serde_json::json!({
            "count": tally.records,
            "bytes": tally.bytes,
            "path": target.path().map_or("-".into(), Path::to_string_lossy),
            "backup": place.backup().map(Path::to_string_lossy),
            "seed": seed,
            "threads": bar.workers.threads(),
            "seconds": seconds,
            "rate": rate,
            "vector_level": Workers::vector_level(),
        }));
    } else if args.prepare && !target.work.quiet {
        tell(format_args!("{} is ready for {parts} parts, seed {seed}", target.name()));
    } else if !target.work.quiet {
        bar.summarise(tally.records, format_args!("{}, seed {seed}", target.name()), &place);
    }
    Ok(Outcome::Clean)
}

/// Returns the seed, which may be the folder's, and what was written.
fn write_parts(
    run: &Run,
    layout: &Layout,
    count: u32,
    folder: &Path,
    args: &RunArgs,
    bar: &Bar,
) -> Result<(u64, Tally)> {
    crate::watch_signals()?;
    let parts = if args.seed.is_some() {
        Parts::create(folder, run, layout, count)?
    } else {
        if args.part.is_some() {
            Parts::open(folder)
                .context("--part needs --seed, or a folder that has been started")?;
        }
        Parts::create_with_any_seed(folder, run, layout, count)?
    };
    let wanted = args.part.map_or(1..=count, |part| part..=part);
    let found = wanted.map(|part| parts.is_written(part)).collect::<Result<Vec<_>, _>>()?;
    let all = found.len();
    let done = found.iter().filter(|&&is_written| is_written).count();
    if args.prepare {
        return Ok((parts.run().recipe().seed, Tally::default()));
    }
    if done > 0 && !(args.output.work.quiet || args.json) {
        let folder = folder.display();
        let left = all - done;
        bar.note(format_args!(
            "{done} of {all} parts are already in {folder}; making the {left} missing"
        ));
    }
    let tally = match args.part {
        Some(part) => parts.write_part(part, &bar.workers)?,
        None => parts.write(&bar.workers)?,
    };
    Ok((parts.run().recipe().seed, tally))
}
