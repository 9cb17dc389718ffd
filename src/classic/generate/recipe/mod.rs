//! The one description of a sequence. Clients fill it in, both engines follow it, and runs store it.

mod check;
mod first_digit;
mod method;
mod stored;

pub use first_digit::FirstDigit;
pub use method::BEYOND_THE_LOCAL_SEARCH;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::{Not, Range, RangeInclusive};

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{Solutions, Symmetry};
use crate::board::{Purpose, Size, Variant};
use crate::classic::grade::Difficulty;
use crate::classic::rate::{Se, Technique};
use stored::is_default;

/// A seed and its options, as one plain value. A [`Sequence`](crate::Sequence) checks it, and makes its
/// records.
///
/// Each field is named after the command's flag. Where a field is `None`, the default depends on the
/// other fields, and a [folder that has been started](crate::Parts::create) keeps its own choice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Recipe {
    pub(crate) kind: RecordKind,
    /// The seed.
    pub seed: u64,
    /// The size of the boards.
    #[serde(flatten, with = "stored::size")]
    pub size: Size,
    /// See [`SizedPuzzles::variant`](crate::SizedPuzzles::variant).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<Variant>,
    /// The top-left digit of each grid or solution. The default is any, but 4 for grids of 9 x 9 that
    /// are not uniform.
    pub first_digit: Option<FirstDigit>,
    /// See [`Grids::uniform`](crate::Grids::uniform). The default is true in splits, and at any size but
    /// 9 x 9. The solutions of puzzles are always drawn uniformly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uniform: Option<bool>,
    /// See [`Puzzles::clues`](crate::Puzzles::clues). Without it, puzzles are minimal.
    #[serde(default, with = "stored::clues")]
    pub clues: Option<RangeInclusive<usize>>,
    /// See [`Puzzles::difficulties`](crate::Puzzles::difficulties).
    #[serde(default)]
    pub difficulty: Vec<Difficulty>,
    /// See [`Puzzles::se`](crate::Puzzles::se). [`Se::within`] makes such a range.
    #[serde(default, with = "stored::se", skip_serializing_if = "Option::is_none")]
    pub se: Option<RangeInclusive<Se>>,
    /// See [`Puzzles::techniques`](crate::Puzzles::techniques).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub technique: Vec<Technique>,
    /// See [`Puzzles::symmetry`](crate::Puzzles::symmetry).
    #[serde(default)]
    pub symmetry: Symmetry,
    /// See [`Puzzles::balance`](crate::Puzzles::balance).
    #[serde(default, skip_serializing_if = "Not::not")]
    pub balance: bool,
    /// See [`Puzzles::hardest`](crate::Puzzles::hardest).
    #[serde(default, skip_serializing_if = "Not::not")]
    pub hardest: bool,
    /// See [`Puzzles::family`](crate::Puzzles::family).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub family: Option<u32>,
    /// See [`Puzzles::solutions`](crate::Puzzles::solutions).
    #[serde(default, skip_serializing_if = "is_default")]
    pub solutions: Solutions,
    /// See [`Puzzles::search`](crate::Puzzles::search). The default is the quickest method.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<bool>,
    /// See [`Puzzles::share_solutions`](crate::Puzzles::share_solutions).
    #[serde(default, skip_serializing_if = "Not::not")]
    pub share_solutions: bool,
    /// See [`Puzzles::effort`](crate::Puzzles::effort).
    #[serde(default = "stored::usual_effort", skip_serializing_if = "stored::is_usual_effort")]
    pub effort: f64,
    /// In a split of puzzles whose solutions can repeat, the dozens of grids that its solutions come from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) dozens: Option<Range<u64>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RecordKind {
    Grids,
    Puzzles,
}

/// An option's name, and its value as a user would type it. A switch that is on has no value.
pub type Flag = (&'static str, Option<String>);

impl Recipe {
    /// Solved grids of 9 x 9, as `sudoku -c` makes them.
    pub fn grids(seed: u64) -> Self {
        Self {
            kind: RecordKind::Grids,
            seed,
            size: Size::CLASSIC,
            variant: None,
            first_digit: None,
            uniform: None,
            clues: None,
            difficulty: vec![],
            se: None,
            technique: vec![],
            symmetry: Symmetry::None,
            balance: false,
            hardest: false,
            family: None,
            solutions: Solutions::One,
            search: None,
            share_solutions: false,
            effort: stored::usual_effort(),
            dozens: None,
        }
    }

    /// Minimal puzzles of 9 x 9, as `sudoku puzzles` makes them.
    pub fn puzzles(seed: u64) -> Self {
        Self { kind: RecordKind::Puzzles, ..Self::grids(seed) }
    }

    /// The normal form: every default is filled in, and two ways to write one request come out equal.
    pub(crate) fn resolved(&self) -> Self {
        let mut recipe = self.clone();
        recipe.technique = sorted(&self.technique);
        recipe.difficulty = sorted(&self.difficulty);
        if recipe.difficulty == Difficulty::VARIANTS {
            recipe.difficulty.clear();
        }
        recipe.choose_method();
        let is_main_job = self.has_grids() && self.size.is_classic() && !recipe.is_uniform();
        let usual_digit = if is_main_job { FirstDigit::Only(4) } else { FirstDigit::Any };
        recipe.first_digit.get_or_insert(usual_digit);
        recipe.share_solutions &= !recipe.filters().is_empty();
        recipe
    }

    /// This recipe, with the choices of `stored` where it makes none of its own.
    pub(crate) fn continuing(&self, stored: &Self) -> Self {
        if (self.kind, self.size, self.variant) != (stored.kind, stored.size, stored.variant) {
            return self.clone();
        }
        Self {
            first_digit: self.first_digit.or(stored.first_digit),
            uniform: self.uniform.or(stored.uniform),
            search: self.search.or(stored.search),
            share_solutions: self.share_solutions || stored.share_solutions,
            ..self.clone()
        }
    }

    /// The filters in use, with the method. [`Self::key`] hashes this text, so it is frozen.
    pub(crate) fn filters(&self) -> Vec<Flag> {
        fn list(items: &[impl Display]) -> Option<String> {
            let names = Vec::from_iter(items.iter().map(ToString::to_string));
            (!names.is_empty()).then(|| names.join(","))
        }
        fn unusual<T: Display + Default + PartialEq>(value: T) -> Option<String> {
            (!is_default(&value)).then(|| value.to_string())
        }
        let clues = self.clues.as_ref().map(|ends| format!("{}..{}", ends.start(), ends.end()));
        let se = self.se.as_ref().map(|ends| match *ends.end() {
            Se::MAX => format!("{}..", ends.start()),
            most => format!("{}..{most}", ends.start()),
        });
        let switch = |name, is_on: bool| is_on.then_some((name, None));
        let valued = |name, value: Option<String>| value.map(|value| (name, Some(value)));
        let all = [
            valued("clues", clues),
            valued("difficulty", list(&self.difficulty)),
            switch("hardest", self.hardest),
            valued("family", self.family.map(|size| size.to_string())),
            valued("se", se),
            valued("technique", list(&self.technique)),
            switch("balance", self.balance),
            switch("search", self.searches()),
            valued("solutions", unusual(self.solutions)),
            valued("symmetry", unusual(self.symmetry)),
        ];
        all.into_iter().flatten().collect()
    }

    /// What an engine draws from in place of the seed, so that runs with different filters are unrelated.
    /// The recipe must be [resolved](Self::resolved).
    pub(crate) fn key(&self) -> u64 {
        // A family of one is no family.
        let filters =
            Self { family: self.family.filter(|&size| size > 1), ..self.clone() }.filters();
        let of_variant = |variant| Purpose::Variants.key(self.seed).child(variant as u64).word();
        let seed = self.variant.map_or(self.seed, of_variant);
        if filters.is_empty() || self.share_solutions {
            return seed;
        }
        let key = Purpose::Filters.key(seed).child(self.corner().unwrap_or(0).into());
        let words = filters.iter().flat_map(|(name, value)| [name, value.as_deref().unwrap_or("")]);
        words.fold(key, |key, word| key.child_named(word.as_bytes()).child(0)).word()
    }

    /// The grids that are the solutions of these puzzles. The recipe must be resolved.
    pub(crate) fn solution_grids(&self) -> Self {
        let Self { size, first_digit, .. } = *self;
        Self { size, first_digit, uniform: Some(true), ..Self::grids(self.key()) }
    }

    /// The numbers of clues that the puzzles are spread over. It is empty for minimal puzzles.
    pub(crate) fn clue_counts(&self) -> Vec<usize> {
        let (step, singles) = self.symmetry.clue_steps(self.size.side());
        self.clues.clone().into_iter().flatten().filter(|count| count % step <= singles).collect()
    }

    /// The top-left digit, if only one is allowed.
    pub(crate) fn corner(&self) -> Option<u8> {
        self.first_digit.and_then(FirstDigit::digit)
    }

    pub(crate) fn has_grids(&self) -> bool {
        self.kind == RecordKind::Grids
    }

    pub(crate) fn is_uniform(&self) -> bool {
        !self.has_grids() || self.uniform == Some(true)
    }

    pub(crate) fn searches(&self) -> bool {
        self.search == Some(true)
    }

    pub(crate) fn family_size(&self) -> u64 {
        self.family.unwrap_or(1).into()
    }
}

fn sorted<T: Ord + Copy>(items: &[T]) -> Vec<T> {
    BTreeSet::from_iter(items.iter().copied()).into_iter().collect()
}
