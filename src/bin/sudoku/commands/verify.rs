//! `sudoku verify FILE...`, where a folder stands for its parts.

use anyhow::Result;
use sudoku_gen::clients::is_folder;
use sudoku_gen::options::FirstDigit;
use sudoku_gen::{Checks, Verifier};

use super::{is_stdin, print_report};
use crate::Outcome;
use crate::args::VerifyArgs;
use crate::bar::Bar;

pub fn run(args: &VerifyArgs) -> Result<Outcome> {
    args.reading.check_all_exist(&args.files)?;
    let mut checks = Checks::default();
    checks.up_to_symmetry = args.up_to_symmetry;
    checks.distinct_solutions = args.distinct_solutions;
    checks.first_digit = args.first_digit.and_then(FirstDigit::digit);
    checks.count = args.count;
    checks.keep_going = args.bulk.keep_going;
    checks.memory = args.bulk.memory;

    let bar = Bar::new("records", args.work.threads, args.work.quiet);
    let mut verifier = Verifier::new(checks, &bar.workers);
    for path in &args.files {
        match !is_stdin(path) && is_folder(path) {
            true => verifier.add_folder(path)?,
            false => verifier.add(args.reading.open(path)?)?,
        }
    }
    let report = verifier.finish()?;
    drop(bar);

    let text = match (args.json, args.work.quiet && report.is_clean()) {
        (true, _) => serde_json::to_string(&report)? + "\n",
        (_, true) => String::new(),
        _ => format!("{report}\n"),
    };
    print_report(&text)?;
    Ok(if report.is_clean() { Outcome::Clean } else { Outcome::Faults })
}
