//! The command that makes a run again.

use std::fmt::Display;

use super::{Run, Sequence};
use crate::classic::generate::{Puzzles, Solutions, Symmetry};
use crate::classic::rate::Se;
use crate::files::encode::{Format, Layout, LineEnding};

impl Run {
    /// A line for a POSIX shell, without `-o`. It is `None` if only the library can choose the
    /// layout's columns.
    pub(crate) fn command(&self, layout: &Layout, parts: u32) -> Option<String> {
        let mut line = Line("sudoku".into());
        let has_own_columns = layout.columns != self.complete(&layout.format.into()).columns;
        let usual_digit = match &self.sequence {
            Sequence::Grids(_) if has_own_columns => return None,
            Sequence::Grids(grids) => {
                line.switch("uniform", grids.is_uniform());
                Some(4)
            }
            Sequence::Puzzles(puzzles) => {
                line.0 += " puzzles";
                line.filters(puzzles);
                None
            }
        };
        let splits = self.splits.iter().map(|(name, count)| format!("{name}={count}"));
        line.list("splits", splits);
        line.flag("count", self.splits.is_empty().then(|| self.count()));
        line.flag("seed", Some(self.seed()));
        line.flag("skip", Some(self.positions.start).filter(|&skip| skip > 0));
        let digit = Some(self.source().first_digit).filter(|&digit| digit != usual_digit);
        line.flag("first-digit", digit.map(|it| it.map_or("any".into(), |it| it.to_string())));
        line.flag("parts", Some(parts).filter(|&parts| parts > 1));

        line.flag("format", Some(layout.format));
        line.flag("compression", layout.compression);
        // The usual line ending of `text` depends on the system.
        let is_usual = layout.line_ending == LineEnding::Lf && layout.format != Format::Text;
        line.flag("line-ending", Some(layout.line_ending).filter(|_| !is_usual));
        line.flag("blank", Some(layout.blank).filter(|&it| it != '.' && usual_digit.is_none()));
        if has_own_columns {
            if !layout.format.is_table() || layout.columns.iter().any(|it| it.name.contains(',')) {
                return None;
            }
            line.list(
                "columns",
                layout.columns.iter().map(|it| match it.name == it.field.to_string() {
                    true => it.name.clone(),
                    false => it.clone().into(),
                }),
            );
        }
        Some(line.0)
    }
}

struct Line(String);

impl Line {
    fn filters(&mut self, puzzles: &Puzzles) {
        self.flag(
            "clues",
            puzzles.clues.as_ref().map(|it| format!("{}..{}", it.start(), it.end())),
        );
        self.list("difficulty", &puzzles.difficulties);
        self.flag(
            "se",
            puzzles.se.as_ref().map(|range| match *range.end() {
                Se::MAX => format!("{}..", range.start()),
                most => format!("{}..{most}", range.start()),
            }),
        );
        self.list("technique", &puzzles.techniques);
        self.switch("balance", puzzles.is_balanced);
        self.switch("search", puzzles.must_search);
        self.flag("effort", Some(puzzles.effort).filter(|&it| it != 1.0));
        self.flag("solutions", Some(puzzles.solutions).filter(|&it| it != Solutions::One));
        self.flag("symmetry", Some(puzzles.symmetry).filter(|&it| it != Symmetry::None));
    }

    fn switch(&mut self, name: &str, is_on: bool) {
        if is_on {
            self.0 += &format!(" --{name}");
        }
    }

    fn list(&mut self, name: &str, items: impl IntoIterator<Item: Display>) {
        let items = Vec::from_iter(items.into_iter().map(|item| item.to_string()));
        self.flag(name, Some(items.join(",")).filter(|list| !list.is_empty()));
    }

    /// A value stays text: neither the shell nor the command takes it for anything else.
    fn flag(&mut self, name: &str, value: Option<impl Display>) {
        let Some(value) = value.map(|value| value.to_string()) else { return };
        let between = if value.starts_with('-') { '=' } else { ' ' };
        let value = match value.chars().all(|it| it.is_ascii_alphanumeric() || "_-.,=".contains(it))
        {
            true if !value.starts_with('=') => value,
            _ => format!("'{}'", value.replace('\'', r"'\''")),
        };
        self.0 += &format!(" --{name}{between}{value}");
    }
}
