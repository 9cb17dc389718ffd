//! `sudoku completions SHELL` and `sudoku man`.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::Outcome;
use crate::args::{Cli, grouped};
use crate::target::print;

pub fn completions(shell: Shell) -> Result<Outcome> {
    let mut script = vec![];
    clap_complete::generate(shell, &mut Cli::command(), "sudoku", &mut script);
    print(&script).map(|()| Outcome::Clean)
}

/// Prints one manual page, with a section for each command.
pub fn man() -> Result<Outcome> {
    let cli = grouped(Cli::command().disable_help_subcommand(true));
    let main = Man::new(cli.clone());
    let mut page = vec![];
    main.render_title(&mut page)?;
    main.render_name_section(&mut page)?;
    main.render_synopsis_section(&mut page)?;
    main.render_options_section(&mut page)?;
    for command in cli.get_subcommands() {
        let man = Man::new(command.clone());
        let mut section = vec![];
        man.render_synopsis_section(&mut section)?;
        man.render_description_section(&mut section)?;
        man.render_options_section(&mut section)?;
        page.extend(format!(".SH \"SUDOKU {}\"\n", command.get_name().to_uppercase()).bytes());
        page.extend(String::from_utf8(section)?.replace("\n.SH ", "\n.SS ").bytes());
    }
    main.render_extra_section(&mut page)?;
    print(&page).map(|()| Outcome::Clean)
}
