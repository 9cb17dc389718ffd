//! The `sudoku` command: arguments, then a checked request, then work, then output.

mod args;
mod bar;
mod commands;
mod panics;
#[cfg_attr(unix, path = "signals/unix.rs")]
#[cfg_attr(windows, path = "signals/windows.rs")]
mod signals;
mod target;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, anyhow};
use sudoku_gen::Error;

use args::{Cli, Command, ReadArgs};
use commands::{answer, convert, generate, manual, score, stats, verify};

/// How a command that ran to its end turned out.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Clean,
    /// The input was checked, and has faults.
    Faults,
}

fn main() -> ExitCode {
    #[cfg(unix)]
    signals::survive_size_limit();
    match panics::as_errors(|| run(args::parse())) {
        Ok(Outcome::Clean) => ExitCode::SUCCESS,
        Ok(Outcome::Faults) => ExitCode::from(1),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) if matches!(error.downcast_ref(), Some(Error::InputKept(_))) => {
            tell(error);
            ExitCode::from(1)
        }
        Err(error) => {
            tell(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<Outcome> {
    // Process 1, as in a container, gets only the signals that it watches for.
    if std::process::id() == 1 {
        watch_signals()?;
    }
    cli.check_size().context("--size and --box disagree")?;
    match cli.command {
        None => match cli.grids.solve {
            None => generate::grids(&cli.grids),
            Some(file) => {
                let reading =
                    ReadArgs { board: cli.grids.run.board, variant: None, names: cli.grids.names };
                answer::solve_classic(&file, &reading, cli.grids.run.output)
            }
        },
        Some(Command::Puzzles(args)) => generate::puzzles(&args),
        Some(Command::Solve(args)) => answer::solve(&args),
        Some(Command::Grade(args)) => answer::grade(&args),
        Some(Command::Explain(args)) => answer::explain(&args),
        Some(Command::Stats(args)) => stats::run(&args).map_err(with_way_past_row),
        Some(Command::Convert(args)) => convert::run(&args).map_err(with_way_past_row),
        Some(Command::Score(args)) => score::run(&args),
        Some(Command::Verify(args)) => verify::run(&args).map_err(with_way_past_row),
        Some(Command::Rank(args)) => answer::rank(&args),
        Some(Command::Unrank(args)) => answer::unrank(&args),
        Some(Command::Completions { shell }) => manual::completions(shell),
        Some(Command::Man) => manual::man(),
    }
}

/// Adds the advice to use `--keep-going`, if only one row is at fault.
fn with_way_past_row(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref() {
        Some(Error::Read(cause)) if cause.is_of_row => {
            anyhow!("{error:#}\n--keep-going would count this row as unreadable, and go on")
        }
        _ => error,
    }
}

/// Call this before anything is made that a signal should remove. It costs a thread.
fn watch_signals() -> anyhow::Result<()> {
    static IS_WATCHING: AtomicBool = AtomicBool::new(false);
    match IS_WATCHING.swap(true, Ordering::Relaxed) {
        true => Ok(()),
        false => signals::watch().context("cannot start a thread"),
    }
}

/// Whether the program that reads our output has all it wants, as with `| head`.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(Error::Io(error)) if error.kind() == ErrorKind::BrokenPipe)
}

/// Writes a line to standard error, which may be closed.
fn tell(message: impl std::fmt::Display) {
    let _ = std::io::stderr().write_all(format!("{message}\n").as_bytes());
}
