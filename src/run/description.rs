//! A run as it is stored. `docs/parts.md` lists the keys; none may change its meaning.

use serde::{Deserialize, Serialize};

use super::{Run, Sequence};
use crate::error::{Error, Result};
use crate::generate::{Grids, Puzzles, Symmetry};
use crate::grade::Difficulty;

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub seed: u64,
    pub skip: WideNumber,
    pub count: WideNumber,
    /// A digit, or `any`.
    pub first_digit: String,
    #[serde(flatten)]
    pub recipe: Recipe,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Recipe {
    Grids { uniform: bool },
    Puzzles { clues: Option<[usize; 2]>, difficulty: Vec<Difficulty>, symmetry: Symmetry },
}

/// Few readers of JSON take a number beyond 64 bits, so such a one is a string of digits.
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
        Self {
            seed: run.seed(),
            skip: WideNumber::new(run.positions.start),
            count: WideNumber::new(run.count()),
            first_digit: run.solutions().first_digit.map_or("any".into(), |it| it.to_string()),
            recipe: match run.sequence {
                Sequence::Grids(grids) => Recipe::Grids { uniform: grids.is_uniform() },
                Sequence::Puzzles(puzzles) => Recipe::Puzzles {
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
        Description { seed, skip, count, first_digit, recipe }: Description,
    ) -> Result<Self> {
        let skip = skip.value()?;
        let positions = skip..skip.saturating_add(count.value()?);
        let first_digit = match first_digit.parse() {
            Ok(digit) => Some(digit),
            Err(_) if first_digit == "any" => None,
            Err(_) => return Err(Error::Invalid(format!("{first_digit:?} is not a first digit"))),
        };
        match recipe {
            Recipe::Grids { uniform } => {
                Self::grids(&Grids::new(seed).first_digit(first_digit)?.uniform(uniform), positions)
            }
            Recipe::Puzzles { clues, difficulty, symmetry } => {
                let puzzles = Puzzles::new(seed).first_digit(first_digit)?;
                let mut puzzles = puzzles.difficulties(difficulty).symmetry(symmetry)?;
                if let Some([least, most]) = clues {
                    puzzles = puzzles.clues(least..=most)?;
                }
                Self::puzzles(&puzzles, positions)
            }
        }
    }
}
