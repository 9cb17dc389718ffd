//! The command that makes a folder of splits again, for its card.

use std::fmt::Display;

use super::manifest::RunManifest;
use crate::board::Size;
use crate::classic::generate::{Flag, Recipe};
use crate::files::encode::{BoardStyle, Column, Format, Layout, LineEnding, Think};
use crate::tasks::run::Run;

/// The command without its `-o`. It is `None` if only the library can give the columns, or if the splits of an
/// old folder lie where no command would put them.
pub fn command(RunManifest { run, layout, parts }: &RunManifest) -> Option<String> {
    run.at(run.positions()).splits(run.counts()).ok().filter(|again| again == run)?;
    let recipe = run.recipe();
    let mut flags = Flags::default();
    flags.add_recipe(recipe);
    flags.list("splits", run.counts().map(|(name, count)| format!("{name}={count}")));
    flags.value("seed", Some(recipe.seed));
    flags.unless_usual("skip", run.positions().start, 0);
    flags.unless_usual("parts", *parts, 1);
    flags.add_layout(run, layout)?;
    let program = if recipe.has_grids() { "sudoku" } else { "sudoku puzzles" };
    Some(flags.0.iter().fold(program.into(), |line, flag| line + &in_shell(flag)))
}

#[derive(Default)]
struct Flags(Vec<Flag>);

impl Flags {
    fn add_recipe(&mut self, recipe: &Recipe) {
        let size = recipe.size;
        self.value("size", (size != Size::default()).then(|| size.side()));
        self.value("box", (!size.has_usual_box()).then(|| size.box_text()));
        self.value("variant", recipe.variant);
        self.0.extend(recipe.filters());
        let usual = Recipe { search: None, first_digit: None, ..recipe.clone() }.resolved();
        self.switch("uniform=false", !recipe.is_uniform());
        self.switch("search=false", usual.searches() && !recipe.searches());
        self.switch("share-solutions", recipe.share_solutions);
        self.unless_usual("effort", recipe.effort, 1.0);
        self.value(
            "first-digit",
            recipe.first_digit.filter(|&digit| Some(digit) != usual.first_digit),
        );
    }

    fn add_layout(&mut self, run: &Run, layout: &Layout) -> Option<()> {
        self.value("format", Some(layout.format));
        self.value("symbols", layout.symbols);
        self.value("compression", layout.compression);
        // The usual line ending of `text` depends on the system, so it is always stated.
        let is_usual = layout.line_ending == LineEnding::Lf && layout.format != Format::Text;
        self.value("line-ending", (!is_usual).then_some(layout.line_ending));
        if !run.recipe().has_grids() {
            self.unless_usual("blank", layout.blank, '.');
        }
        self.unless_usual("board", layout.board, BoardStyle::Line);
        self.switch("no-header", layout.no_header);
        self.value("prompt", layout.prompt.as_ref());
        self.unless_usual("think", layout.think.unwrap_or_default(), Think::Steps);
        if layout.columns == run.complete(&layout.format.into()).columns {
            return Some(());
        }
        let has_comma = layout.columns.iter().any(|column| column.name.contains(','));
        if run.recipe().has_grids() || layout.shown().count() < layout.columns.len() || has_comma {
            return None;
        }
        let text = |column: &Column| match column
            .field()
            .is_some_and(|it| column.name == it.to_string())
        {
            true => column.name.clone(),
            false => column.clone().into(),
        };
        self.list("columns", layout.columns.iter().map(text));
        Some(())
    }

    fn switch(&mut self, name: &'static str, is_on: bool) {
        self.0.extend(is_on.then_some((name, None)));
    }

    fn value(&mut self, name: &'static str, value: Option<impl Display>) {
        self.0.extend(value.map(|value| (name, Some(value.to_string()))));
    }

    fn unless_usual<T: Display + PartialEq>(&mut self, name: &'static str, value: T, usual: T) {
        self.value(name, (value != usual).then_some(value));
    }

    fn list(&mut self, name: &'static str, items: impl IntoIterator<Item: Display>) {
        let items = Vec::from_iter(items.into_iter().map(|item| item.to_string()));
        self.value(name, (!items.is_empty()).then(|| items.join(",")));
    }
}

/// A flag for a POSIX shell, after a space. Its value stays text: neither the shell nor the
/// command takes it for anything else.
fn in_shell((name, value): &Flag) -> String {
    let flag = format!(" --{name}");
    let Some(value) = value else { return flag };
    let between = if value.starts_with('-') { '=' } else { ' ' };
    let is_plain =
        |character: char| character.is_ascii_alphanumeric() || "_-.,=".contains(character);
    if value.chars().all(is_plain) && !value.starts_with('=') {
        format!("{flag}{between}{value}")
    } else {
        format!("{flag}{between}'{}'", value.replace('\'', r"'\''"))
    }
}
