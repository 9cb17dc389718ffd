//! `sudoku verify FILE...`, where a folder stands for its parts.

use anyhow::Result;
use sudoku_gen::{Checks, Parts, Verifier};

use super::{check_exists, files_of, is_stdin, print_report};
use crate::Outcome;
use crate::args::VerifyArgs;
use crate::bar::Bar;

pub fn run(args: &VerifyArgs) -> Result<Outcome> {
    args.files.iter().try_for_each(|path| check_exists(path))?;
    let mut checks = Checks::default();
    checks.up_to_symmetry = args.up_to_symmetry;
    checks.distinct_solutions = args.distinct_solutions;
    checks.first_digit = args.first_digit.and_then(|corner| corner.0);
    checks.count = args.count;
    checks.memory = args.memory;

    let bar = Bar::new("records", args.work.threads, args.work.quiet);
    let mut verifier = Verifier::new(checks, &bar.workers);
    for path in &args.files {
        if let Some(parts) = Parts::open(path).ok().filter(|_| !is_stdin(path)) {
            verifier.add_parts(&parts)?;
            continue;
        }
        for file in files_of(std::slice::from_ref(path))? {
            verifier.add(args.names.open(&file)?)?;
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
