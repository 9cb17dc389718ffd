//! What is shown in place of a run: help, and tips for a wrong argument. None of it is built before it
//! is needed, so a run never waits for it.

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, Command, CommandFactory, Parser};

use super::Cli;

/// The headings of the long help, each with its flags. The flags that are left are those that
/// make a command what it is, and come first.
const GROUPS: [(&str, &str); 7] = [
    ("Records", "seed skip first-digit student-id uniform"),
    ("Board", "size box symbols variant"),
    ("Input", "puzzle-column solution-column answer-column keep-going"),
    ("Output", "output format compression line-ending blank title sync"),
    ("Tables", "columns board no-header prompt think"),
    ("Folders", "splits parts part prepare"),
    ("Running", "threads memory quiet json"),
];

/// The flags that come first in the long help of the main command, in this order. They are all that a
/// student needs.
const BASICS: &str = "count threads output student-id first-digit solve help version";

/// Flags that a command shares with other commands, but that mean nothing in any of its formats.
const UNUSED: [(&str, &str); 4] = [
    ("rank", "variant format board no-header title"),
    ("explain", "board no-header"),
    ("grade", "title"),
    ("score", "title"),
];

const MORE_EXAMPLES: &str = "\
Examples:
  sudoku puzzles -c 100k --seed 1   puzzles with their solutions in puzzles.csv
  sudoku solve puzzles.csv          a solution for each puzzle
  sudoku verify sudoku.txt          check validity and look for duplicates

Exit status: 0 for success, 1 if the input has faults, 2 for trouble.";

/// Parses the command line, or explains it and exits.
pub fn parse() -> Cli {
    Cli::try_parse().unwrap_or_else(|mut error| {
        use ErrorKind::{DisplayHelp, DisplayHelpOnMissingArgumentOrSubcommand as Empty};
        if matches!(error.kind(), DisplayHelp | Empty) {
            let is_long = std::env::args_os().any(|word| word == "--help" || word == "help");
            let cli = if is_long { grouped(Cli::command()) } else { brief(Cli::command()) };
            error = cli.try_get_matches().err().unwrap_or(error);
        } else if let Some(tip) = tip_for(&mut error) {
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        error.exit()
    })
}

/// Names the commands in one paragraph, so that the short help fits a screen.
fn brief(cli: Command) -> Command {
    let names = Vec::from_iter(cli.get_subcommands().map(Command::get_name));
    let lines = Vec::from_iter(names.chunks(8).map(|names| names.join(", ")));
    let commands = lines.join(",\n          ");
    let style = *cli.get_styles().get_header();
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{style}Commands:{style:#} {commands}\n\n\
        {style}Options:{style:#}\n{{options}}{{after-help}}"
    );
    cli.help_template(template)
}

/// Puts the flags of a command and of its subcommands under their headings.
pub fn grouped(mut cli: Command) -> Command {
    // A subcommand gets its flags only now.
    cli.build();
    // clap would list the commands first. Here they come after the flags, so that the main job comes first.
    let style = *cli.get_styles().get_header();
    let line = |command: &Command| {
        format!("  {:13}{}\n", command.get_name(), command.get_about().unwrap_or_default())
    };
    let commands = String::from_iter(cli.get_subcommands().map(line));
    let ending = format!("{style}Commands:{style:#}\n{commands}\n{MORE_EXAMPLES}");
    let cli =
        cli.after_long_help(ending).mut_subcommands(|command| group_flags(command, "").hide(true));
    group_flags(cli, BASICS)
}

fn group_flags(command: Command, basics: &str) -> Command {
    let place_in =
        |flag: &Arg, names: &str| names.split(' ').position(|name| flag.get_long() == Some(name));
    let unused = UNUSED.iter().find(|(name, _)| *name == command.get_name());
    command.mut_args(|flag| {
        if let Some(place) = place_in(&flag, basics) {
            return flag.display_order(place);
        }
        let heading = GROUPS.iter().find(|(_, names)| place_in(&flag, names).is_some());
        let is_unused = unused.is_some_and(|(_, names)| place_in(&flag, names).is_some());
        flag.help_heading(heading.map(|(heading, _)| *heading)).hide(is_unused)
    })
}

/// Where clap would name a flag but not say what it takes, adds the flag's help. A flag of
/// `sudoku puzzles` that is given without a command points there, in place of clap's own guess.
fn tip_for(error: &mut clap::Error) -> Option<String> {
    let named = error.get(ContextKind::InvalidArg)?.to_string();
    let mut cli = Cli::command();
    cli.build();
    let subcommand = std::env::args_os().nth(1).and_then(|name| cli.find_subcommand(name));
    let is_named = |flag: &Arg| flag.get_long().is_some_and(|long| named == format!("--{long}"));
    let is_for_puzzles = cli.find_subcommand("puzzles")?.get_arguments().any(is_named);
    if error.kind() == ErrorKind::UnknownArgument && subcommand.is_none() && is_for_puzzles {
        error.remove(ContextKind::SuggestedArg);
        return Some(format!("this makes solved grids; {named} is a flag of 'sudoku puzzles'"));
    }
    let mut flags = subcommand.unwrap_or(&cli).get_arguments();
    let flag = match error.kind() {
        ErrorKind::InvalidValue | ErrorKind::MissingRequiredArgument => {
            flags.find(|flag| flag.to_string() == named)
        }
        ErrorKind::UnknownArgument
            if subcommand.is_none() && error.get(ContextKind::SuggestedArg).is_none() =>
        {
            flags.find(|flag| flag.get_id() == "count")
        }
        _ => None,
    }?;
    let short = flag.get_short().map(|short| format!("-{short}, ")).unwrap_or_default();
    Some(
        format!("{short}{flag}: {}", flag.get_long_help().or(flag.get_help())?)
            .replace("\n\n", ". "),
    )
}

#[cfg(test)]
#[test]
fn the_definitions_are_consistent() {
    Cli::command().debug_assert();
}
