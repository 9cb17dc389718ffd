//! The `sudoku` command: arguments, then a checked request, then work, then output.

mod args;
mod commands;
mod manifest;
mod output;
mod progress;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use sudoku_gen::internal::catching_panics;

use args::{Cli, Command};

/// How a command that ran to its end turned out.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Clean,
    /// The input was checked, and has faults.
    Faults,
}

fn main() -> ExitCode {
    // A panic is caught, and reported below like any other error.
    std::panic::set_hook(Box::new(|_| {}));
    output::survive_size_limit();
    match catching_panics(|| run(args::parse())) {
        Ok(Outcome::Clean) => ExitCode::SUCCESS,
        Ok(Outcome::Faults) => ExitCode::from(1),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            tell(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<Outcome> {
    match cli.command {
        None => match cli.grids.solve {
            None => commands::generate::grids(&cli.grids),
            Some(file) => commands::solve::classic(&file, cli.grids.run.output),
        },
        Some(Command::Puzzles(args)) => commands::generate::puzzles(&args),
        Some(Command::Solve(args)) => commands::solve::run(&args),
        Some(Command::Grade(args)) => commands::grade::run(&args),
        Some(Command::Verify(args)) => commands::verify::run(&args),
        Some(Command::Rank(args)) => commands::rank::rank(&args),
        Some(Command::Unrank(args)) => commands::rank::unrank(&args),
        Some(Command::Completions { shell }) => commands::manual::completions(shell),
        Some(Command::Man) => commands::manual::man(),
    }
}

/// The reader has all it wants, as with `| head`.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

/// Writes a line to standard error, which may be closed.
fn tell(message: impl std::fmt::Display) {
    let _ = std::io::stderr().write_all(format!("{message}\n").as_bytes());
}
