//! A run as it is stored. `docs/parts.md` lists the keys; none may change its meaning.

use serde::{Deserialize, Serialize};

use super::{Run, Sequence};
use crate::base::error::{Error, Result};
use crate::board::Size;
use crate::classic::generate::{Grids, Puzzles, Solutions, Symmetry};
use crate::classic::grade::Difficulty;
use crate::classic::rate::{Se, Technique};
use crate::general::generate::{SizedGrids, SizedPuzzles};

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub seed: u64,
    pub skip: WideNumber,
    pub count: WideNumber,
    /// A digit, or `any`.
    pub first_digit: String,
    /// Both are left out for 9 x 9.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<usize>,
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub boxed: Option<String>,
    #[serde(flatten)]
    pub kind: RunKind,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub splits: Vec<Split>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Split {
    name: String,
    count: WideNumber,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum RunKind {
    Grids {
        uniform: bool,
    },
    Puzzles {
        clues: Option<[usize; 2]>,
        difficulty: Vec<Difficulty>,
        symmetry: Symmetry,
        #[serde(flatten)]
        filters: Filters,
    },
}

/// Each key is left out unless its option is used.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Filters {
    #[serde(skip_serializing_if = "Option::is_none")]
    se: Option<(f64, Option<f64>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    technique: Option<Vec<Technique>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    search: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    balance: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hardest: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    family: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<Solutions>,
    #[serde(skip_serializing_if = "Option::is_none")]
    effort: Option<f64>,
}

impl Filters {
    fn of(puzzles: &Puzzles) -> Self {
        let ends = |(least, most): (Se, Se)| (least.into(), (most != Se::MAX).then(|| most.into()));
        Self {
            se: puzzles.se.clone().map(|range| ends(range.into_inner())),
            technique: Some(puzzles.techniques.clone()).filter(|list| !list.is_empty()),
            search: puzzles.must_search.then_some(true),
            balance: puzzles.is_balanced.then_some(true),
            hardest: puzzles.is_hardest().then_some(true),
            family: puzzles.family,
            solutions: Some(puzzles.solutions).filter(|&kind| kind != Solutions::One),
            effort: Some(puzzles.effort).filter(|&effort| effort != 1.0),
        }
    }

    fn of_sized(puzzles: &SizedPuzzles) -> Self {
        Self {
            balance: puzzles.is_balanced.then_some(true),
            effort: Some(puzzles.effort).filter(|&effort| effort != 1.0),
            ..Self::default()
        }
    }

    fn apply_to_sized(self, puzzles: SizedPuzzles) -> Result<SizedPuzzles> {
        let Self { balance, effort, .. } = self;
        if self != (Self { balance, effort, ..Self::default() }) {
            puzzles.grids.size.only_classic("one of its filters")?;
        }
        puzzles.balance(balance.unwrap_or(false)).effort(effort.unwrap_or(1.0))
    }

    fn apply(self, puzzles: Puzzles) -> Result<Puzzles> {
        let mut puzzles = puzzles
            .techniques(self.technique.unwrap_or_default())
            .search(self.search.unwrap_or(false))
            .balance(self.balance.unwrap_or(false))
            .hardest(self.hardest.unwrap_or(false))
            .solutions(self.solutions.unwrap_or_default())
            .effort(self.effort.unwrap_or(1.0))?;
        if let Some(size) = self.family {
            puzzles = puzzles.family(size)?;
        }
        match self.se {
            Some((least, Some(most))) => puzzles.se(least..=most),
            Some((least, None)) => puzzles.se(least..),
            None => Ok(puzzles),
        }
    }
}

/// Few JSON parsers accept a number beyond 64 bits, so a larger one is stored as a string.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a whole number")]
pub enum WideNumber {
    Number(u64),
    Digits(String),
}

impl WideNumber {
    fn new(number: u128) -> Self {
        number.try_into().map_or_else(|_| Self::Digits(number.to_string()), Self::Number)
    }

    fn value(self) -> Result<u128> {
        match self {
            Self::Number(number) => Ok(number.into()),
            Self::Digits(digits) => digits
                .parse()
                .map_err(|_| Error::Invalid(format!("{digits:?} is not a whole number"))),
        }
    }
}

impl From<Run> for Description {
    fn from(run: Run) -> Self {
        let split = |(name, count)| Split { name, count: WideNumber::new(count) };
        let size = Some(run.size()).filter(|size| !size.is_classic());
        Self {
            size: size.map(Size::side),
            boxed: size.map(Size::box_text),
            seed: run.seed(),
            skip: WideNumber::new(run.positions.start),
            count: WideNumber::new(run.count()),
            first_digit: run.first_digit_text(),
            splits: Vec::from_iter(run.splits.into_iter().map(split)),
            kind: match run.sequence {
                Sequence::Grids(grids) => RunKind::Grids { uniform: grids.is_uniform() },
                Sequence::SizedGrids(grids) => RunKind::Grids { uniform: grids.is_uniform },
                Sequence::SizedPuzzles(puzzles) => RunKind::Puzzles {
                    filters: Filters::of_sized(&puzzles),
                    clues: puzzles.clues.map(|clues| clues.into_inner().into()),
                    difficulty: puzzles.difficulties,
                    symmetry: puzzles.symmetry,
                },
                Sequence::Puzzles(puzzles) => RunKind::Puzzles {
                    filters: Filters::of(&puzzles),
                    clues: puzzles.clues.map(|clues| clues.into_inner().into()),
                    difficulty: puzzles.difficulties,
                    symmetry: puzzles.symmetry,
                },
            },
        }
    }
}

impl TryFrom<Description> for Run {
    type Error = Error;

    fn try_from(
        Description { seed, skip, count, first_digit, size, boxed, kind, splits }: Description,
    ) -> Result<Self> {
        let skip = skip.value()?;
        let positions = skip..skip.saturating_add(count.value()?);
        let first_digit = match first_digit.parse() {
            Ok(digit) => Some(digit),
            Err(_) if first_digit == "any" => None,
            Err(_) => return Err(Error::Invalid(format!("{first_digit:?} is not a first digit"))),
        };
        let splits = splits.into_iter().map(|split| Ok((split.name, split.count.value()?)));
        let mut size = size.map_or(Ok(Size::CLASSIC), Size::new)?;
        if let Some(boxed) = boxed {
            size = size.with_box(Size::parse_box(&boxed)?)?;
        }
        let run = match kind {
            RunKind::Grids { uniform } if !size.is_classic() => {
                let grids = SizedGrids::new(seed, size)?.first_digit(first_digit)?;
                Self::sized_grids(&grids.uniform(uniform), positions)
            }
            RunKind::Puzzles { clues, difficulty, symmetry, filters } if !size.is_classic() => {
                let puzzles = SizedPuzzles::new(seed, size)?.first_digit(first_digit)?;
                let mut puzzles =
                    filters.apply_to_sized(puzzles)?.difficulties(difficulty).symmetry(symmetry)?;
                if let Some([least, most]) = clues {
                    puzzles = puzzles.clues(least..=most)?;
                }
                Self::sized_puzzles(&puzzles, positions)
            }
            RunKind::Grids { uniform } => {
                Self::grids(&Grids::new(seed).first_digit(first_digit)?.uniform(uniform), positions)
            }
            RunKind::Puzzles { clues, difficulty, symmetry, filters } => {
                let puzzles = filters.apply(Puzzles::new(seed).first_digit(first_digit)?)?;
                let mut puzzles = puzzles.difficulties(difficulty).symmetry(symmetry)?;
                if let Some([least, most]) = clues {
                    puzzles = puzzles.clues(least..=most)?;
                }
                Self::puzzles(&puzzles, positions)
            }
        };
        run?.splits(splits.collect::<Result<Vec<_>>>()?)
    }
}
