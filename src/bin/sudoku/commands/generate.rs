//! `sudoku -c N` and `sudoku puzzles -c N`.

use std::ops::{Bound, Range, RangeInclusive};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use sudoku_gen::{
    Error, Format, Grids, Layout, Parts, Puzzles, Run, Size, SizedGrids, SizedPuzzles, Solutions,
    Tally, Workers,
};

use super::seed_or_fresh;
use crate::args::{Corner, GridArgs, OutputArgs, PuzzleArgs, RunArgs};
use crate::bar::Bar;
use crate::{Outcome, tell};

const PAST_THE_END: &str = "--count and --skip go past the capacity";

/// An `--se` that starts here takes longer without `--hardest` than with it.
const SLOWER_THAN_HARDEST: RangeInclusive<f64> = 9.2..=11.0;

pub fn grids(args: &GridArgs) -> Result<Outcome> {
    let layout = args.run.output.layout(args.run.usual(Format::Text), Format::Text, None)?;
    let layout = layout.symbols(args.run.board.symbols);
    let seed = seed_or_fresh(args.run.seed)?;
    let positions = args.run.positions(args.count);
    let run = if let Some(size) = args.run.other_size() {
        let grids = SizedGrids::new(seed, size)?.first_digit(args.run.first_digit_or_any())?;
        Run::sized_grids(&grids.uniform(args.uniform), positions)
    } else {
        let mut grids = Grids::new(seed).uniform(args.uniform);
        if let Some(Corner(digit)) = args.run.corner() {
            grids = grids.first_digit(digit)?;
        }
        Run::grids(&grids, positions)
    };
    let run = run.context(PAST_THE_END)?;
    let target = args.run.output.or_named("sudoku", &layout);
    write(run, &layout, &target.bar("grids", args.run.json), &args.run, &target)
}

pub fn puzzles(args: &PuzzleArgs) -> Result<Outcome> {
    let layout =
        args.run.output.layout(args.run.usual(Format::Csv), Format::Text, Some(&args.table))?;
    let layout = layout.blank(args.blank)?.symbols(args.run.board.symbols);
    let seed = seed_or_fresh(args.run.seed)?;
    let positions = args.run.positions(args.count);
    let (run, faster_flag) = if let Some(size) = args.run.other_size() {
        (Run::sized_puzzles(&args.sized_puzzles(seed, size)?, positions), None)
    } else {
        let puzzles = args.puzzles(seed)?;
        (Run::puzzles(&puzzles, positions), args.faster_flag(&puzzles))
    };
    let run = run.context(PAST_THE_END)?;
    let target = args.run.output.or_named("puzzles", &layout);
    let mut bar = target.bar("puzzles", args.run.json).ticking();
    run.check_reach()?;
    if let Some(flag) = faster_flag.filter(|_| !(args.run.json || target.work.quiet)) {
        let advice = format!("this is slow; {flag} would be faster, and give other puzzles");
        bar = bar.with_advice_if_slow(advice);
    }
    write(run, &layout, &bar, &args.run, &target).map_err(|error| match error.downcast_ref() {
        Some(Error::GaveUp(_)) => anyhow!("{error:#}.\n{}", args.run.how_to_keep_work()),
        _ => error,
    })
}

impl PuzzleArgs {
    fn puzzles(&self, seed: u64) -> Result<Puzzles> {
        let mut puzzles = Puzzles::new(seed)
            .first_digit(self.run.first_digit_or_any())?
            .symmetry(self.symmetry)?
            .difficulties(self.difficulty.iter().copied())
            .techniques(self.technique.iter().copied())
            .balance(self.balance)
            .search(self.search)
            .hardest(self.hardest)
            .solutions(self.solutions)
            .effort(self.effort)?;
        if let Some(size) = self.family {
            puzzles = puzzles.family(size)?;
        }
        if let Some(ratings) = self.se {
            puzzles = puzzles.se(ratings).context("cannot meet --se")?;
        }
        if let Some(clues) = self.clues.clone() {
            puzzles = puzzles.clues(clues).context("cannot meet --clues")?;
        }
        Ok(puzzles)
    }

    fn sized_puzzles(&self, seed: u64, size: Size) -> Result<SizedPuzzles> {
        let only_classic = [
            ("--se", self.se.is_some()),
            ("--technique", !self.technique.is_empty()),
            ("--hardest", self.hardest),
            ("--family", self.family.is_some()),
            ("--search", self.search),
            ("--solutions", self.solutions != Solutions::One),
        ];
        for (flag, is_given) in only_classic {
            ensure!(!is_given, "{flag} is only for 9 x 9, not for {size}");
        }
        let puzzles = SizedPuzzles::new(seed, size)?
            .first_digit(self.run.first_digit_or_any())?
            .symmetry(self.symmetry)?
            .difficulties(self.difficulty.iter().copied())
            .balance(self.balance)
            .effort(self.effort)?;
        match self.clues.clone() {
            Some(clues) => puzzles.clues(clues).context("cannot meet --clues"),
            None => Ok(puzzles),
        }
    }

    fn faster_flag(&self, puzzles: &Puzzles) -> Option<&'static str> {
        let hardest = self.could_gain_from_hardest(puzzles).then_some("--hardest");
        hardest.or(self.could_gain_from_search().then_some("--search"))
    }

    /// Whether the hardest puzzles would pass its filters, and are not what it makes already.
    fn could_gain_from_hardest(&self, puzzles: &Puzzles) -> bool {
        let Some((Bound::Included(least), _)) = self.se else { return false };
        let hardest = Run::puzzles(&puzzles.clone().hardest(true), 0..1);
        !self.hardest
            && SLOWER_THAN_HARDEST.contains(&least)
            && hardest.is_ok_and(|run| run.check_reach().is_ok())
    }

    /// Whether it has a filter that fresh attempts are left to meet.
    fn could_gain_from_search(&self) -> bool {
        let searches =
            self.search || self.hardest || self.se.is_some() || !self.technique.is_empty();
        self.clues.as_ref().is_some_and(|clues| *clues.end() > 18)
            && !searches
            && self.solutions == Solutions::One
    }
}

impl RunArgs {
    fn corner(&self) -> Option<Corner> {
        self.first_digit.or(self.student_id)
    }

    fn first_digit_or_any(&self) -> Option<u8> {
        self.corner().and_then(|corner| corner.0)
    }

    /// The size, unless it is 9 x 9.
    fn other_size(&self) -> Option<Size> {
        self.board.size().filter(|&size| size != Size::CLASSIC)
    }

    fn positions(&self, count: Option<u128>) -> Range<u128> {
        self.skip
            ..self.skip + count.unwrap_or_else(|| self.splits.iter().map(|split| split.1).sum())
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
    run: Run,
    layout: &Layout,
    bar: &Bar,
    args: &RunArgs,
    target: &OutputArgs,
) -> Result<Outcome> {
    let run = &run.splits(args.splits.clone())?;
    let (parts, part) = (args.parts.unwrap_or(1), args.part.unwrap_or(1));
    let (limit, most) = match args.splits.iter().map(|split| split.1).max() {
        Some(largest) => ("the largest split's count,", largest),
        None => ("--count", run.count()),
    };
    ensure!(u128::from(parts) <= most, "--parts {parts} is more than {limit} {most}");
    ensure!(part <= parts, "--part takes 1 to {parts}, the number of parts, not {part}");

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
            (run.seed(), run.part(part, parts)?.save(target.open()?, layout, &bar.workers)?)
        }
        (None, _) => (run.seed(), run.save(target.open()?, layout, &bar.workers)?),
    };

    if args.json {
        let (seconds, rate) = bar.timing(tally.records);
        tell(serde_json::json!({
            "count": tally.records,
            "bytes": tally.bytes,
            "path": target.path().map_or("-".into(), Path::to_string_lossy),
            "seed": seed,
            "threads": bar.workers.threads(),
            "seconds": seconds,
            "rate": rate,
            "vector_level": Workers::vector_level(),
        }));
    } else if args.prepare && !target.work.quiet {
        tell(format_args!("{} is ready for {parts} parts, seed {seed}", target.name()));
    } else if !target.work.quiet {
        bar.summarise(tally.records, format_args!("{}, seed {seed}", target.name()));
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
        return Ok((parts.run().seed(), Tally::default()));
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
    Ok((parts.run().seed(), tally))
}
