//! The options of a folder that differ from the defaults, for its card.
//!
//! Each goes by its key in the manifest. The command and Python take it under that same name, so
//! no list of their flags or keywords is needed here.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::manifest::Manifest;
use crate::classic::generate::{Puzzles, Solutions, Symmetry};
use crate::classic::rate::Se;
use crate::files::encode::{BoardStyle, Column, Format, Layout, LineEnding};
use crate::general::generate::SizedPuzzles;
use crate::tasks::run::{Run, Sequence};

/// Each key with its value as a user would type it. A switch that is on has no value.
#[derive(Default)]
pub struct Recipe(pub Vec<(&'static str, Option<String>)>);

impl Recipe {
    /// It is `None` if the columns cannot be given as text, but only through the library.
    pub fn of(Manifest { run, layout, parts, .. }: &Manifest) -> Option<Self> {
        let mut recipe = Self::default();
        let size = run.size();
        recipe.value("size", (!size.is_classic()).then(|| size.side()));
        recipe.value("box", (!size.has_usual_box()).then(|| size.box_text()));
        match &run.sequence {
            Sequence::Grids(_) | Sequence::SizedGrids(_) => {
                recipe.switch("uniform", run.is_uniform())
            }
            Sequence::Puzzles(puzzles) => recipe.add_filters(puzzles),
            Sequence::SizedPuzzles(puzzles) => recipe.add_sized_filters(puzzles),
        }
        recipe.add_records(run);
        recipe.value("parts", Some(parts).filter(|&&parts| parts > 1));
        recipe.add_layout(run, layout)?;
        Some(recipe)
    }

    fn add_filters(&mut self, puzzles: &Puzzles) {
        let se = puzzles.se.as_ref().map(|ends| match *ends.end() {
            Se::MAX => format!("{}..", ends.start()),
            most => format!("{}..{most}", ends.start()),
        });
        self.clues(&puzzles.clues);
        self.list("difficulty", &puzzles.difficulties);
        self.switch("hardest", puzzles.is_hardest());
        self.value("family", puzzles.family);
        self.value("se", se);
        self.list("technique", &puzzles.techniques);
        self.switch("balance", puzzles.is_balanced);
        self.switch("search", puzzles.must_search);
        self.unless_usual("effort", puzzles.effort, 1.0);
        self.unless_usual("solutions", puzzles.solutions, Solutions::One);
        self.unless_usual("symmetry", puzzles.symmetry, Symmetry::None);
    }

    fn add_sized_filters(&mut self, puzzles: &SizedPuzzles) {
        self.clues(&puzzles.clues);
        self.list("difficulty", &puzzles.difficulties);
        self.switch("balance", puzzles.is_balanced);
        self.unless_usual("effort", puzzles.effort, 1.0);
        self.unless_usual("symmetry", puzzles.symmetry, Symmetry::None);
    }

    fn clues(&mut self, clues: &Option<RangeInclusive<usize>>) {
        self.value("clues", clues.as_ref().map(|ends| format!("{}..{}", ends.start(), ends.end())));
    }

    fn add_records(&mut self, run: &Run) {
        if run.has_splits() {
            let split = |(name, split): (&str, Run)| format!("{name}={}", split.count());
            self.list("splits", run.each_split().into_iter().map(split));
        } else {
            self.value("count", Some(run.count()));
        }
        self.value("seed", Some(run.seed()));
        self.unless_usual("skip", run.positions().start, 0);
        let usual_digit = if matches!(run.sequence, Sequence::Grids(_)) { "4" } else { "any" };
        self.unless_usual("first_digit", &*run.first_digit_text(), usual_digit);
    }

    fn add_layout(&mut self, run: &Run, layout: &Layout) -> Option<()> {
        self.value("format", Some(layout.format));
        self.value("symbols", layout.symbols);
        self.value("compression", layout.compression);
        // The usual line ending of `text` depends on the system, so it is always stated.
        let is_usual = layout.line_ending == LineEnding::Lf && layout.format != Format::Text;
        self.value("line_ending", (!is_usual).then_some(layout.line_ending));
        if !run.has_grids() {
            self.unless_usual("blank", layout.blank, '.');
        }
        self.unless_usual("board", layout.board, BoardStyle::Line);
        self.switch("no_header", layout.no_header);
        self.value("prompt", layout.prompt.as_ref());
        if layout.columns == run.complete(&layout.format.into()).columns {
            return Some(());
        }
        let has_comma = layout.columns.iter().any(|column| column.name.contains(','));
        if run.has_grids() || layout.shown().count() < layout.columns.len() || has_comma {
            return None;
        }
        let text = |column: &Column| match column.name == column.field.to_string() {
            true => column.name.clone(),
            false => column.clone().into(),
        };
        self.list("columns", layout.columns.iter().map(text));
        Some(())
    }

    fn switch(&mut self, key: &'static str, is_on: bool) {
        self.0.extend(is_on.then_some((key, None)));
    }

    fn value(&mut self, key: &'static str, value: Option<impl Display>) {
        self.0.extend(value.map(|value| (key, Some(value.to_string()))));
    }

    fn unless_usual<T: Display + PartialEq>(&mut self, key: &'static str, value: T, usual: T) {
        self.value(key, (value != usual).then_some(value));
    }

    fn list(&mut self, key: &'static str, items: impl IntoIterator<Item: Display>) {
        let items = Vec::from_iter(items.into_iter().map(|item| item.to_string()));
        self.value(key, (!items.is_empty()).then(|| items.join(",")));
    }
}
