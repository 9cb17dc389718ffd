//! `sudoku verify FILE...`, where a folder stands for its parts.

use anyhow::{Context, Result};
use sudoku_gen::{Checks, Parts, Verifier};

use super::{open_input, typed_puzzle};
use crate::args::VerifyArgs;
use crate::bar::Bar;
use crate::target::print;
use crate::{Outcome, is_closed_pipe};

pub fn run(args: &VerifyArgs) -> Result<Outcome> {
    // A mistyped name should not cost the time that the files before it take.
    for path in
        args.files.iter().filter(|path| path.as_os_str() != "-" && typed_puzzle(path).is_none())
    {
        path.metadata().with_context(|| path.display().to_string())?;
    }
    let mut checks = Checks::default();
    checks.up_to_symmetry = args.up_to_symmetry;
    checks.distinct_solutions = args.distinct_solutions;
    checks.first_digit = args.first_digit.and_then(|corner| corner.0);
    checks.count = args.count;
    checks.memory = args.memory;

    let bar = Bar::new("records", args.work.threads, args.work.quiet);
    let mut verifier = Verifier::new(checks, &bar.workers);
    for path in &args.files {
        if path.as_os_str() != "-" && path.is_dir() {
            let parts =
                Parts::open(path).context("only a folder of parts can be verified whole")?;
            verifier.add_parts(&parts)?;
        } else {
            verifier.add(open_input(path)?)?;
        }
    }
    let report = verifier.finish()?;
    drop(bar);

    let text = match (args.json, args.work.quiet && report.is_clean()) {
        (true, _) => serde_json::to_string(&report)? + "\n",
        (_, true) => String::new(),
        _ => format!("{report}\n"),
    };
    match print(text.as_bytes()) {
        // The verdict stands, even if nobody reads the report.
        Err(error) if !is_closed_pipe(&error) => Err(error),
        _ => Ok(if report.is_clean() { Outcome::Clean } else { Outcome::Faults }),
    }
}
