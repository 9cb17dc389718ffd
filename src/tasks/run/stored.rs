//! A run as manifests and Parquet files store it, and the one migration from earlier versions.

use serde::{Deserialize, Serialize};

use super::Run;
use super::placing::Place;
use crate::base::error::{Error, Result};
use crate::classic::generate::Recipe;
use crate::tasks::sequence::Sequence;

pub const FORMAT_VERSION: u64 = 3;

#[derive(Serialize, Deserialize)]
pub struct StoredRun {
    /// Before format version 3, only a manifest had this key.
    #[serde(default)]
    format_version: u64,
    #[serde(flatten)]
    recipe: Recipe,
    #[serde(with = "wide")]
    skip: u128,
    #[serde(with = "wide")]
    count: u128,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    splits: Vec<Place>,
}

impl StoredRun {
    /// Names the choices that versions 1 and 2 made without saying so: every filter shared the seed's
    /// solutions, a search had to be asked for, and splits lay side by side.
    fn migrate(&mut self) {
        self.recipe.share_solutions = true;
        self.recipe.search.get_or_insert(false);
        let mut start = self.skip;
        for split in &mut self.splits {
            split.start = start;
            start = start.saturating_add(split.count);
        }
    }
}

impl From<Run> for StoredRun {
    fn from(run: Run) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            recipe: run.recipe().clone(),
            skip: run.positions.start,
            count: run.count(),
            splits: run.places(),
        }
    }
}

impl TryFrom<StoredRun> for Run {
    type Error = Error;

    fn try_from(mut stored: StoredRun) -> Result<Self> {
        match stored.format_version {
            ..FORMAT_VERSION => stored.migrate(),
            FORMAT_VERSION => {}
            later => return Err(needs_later_release(later)),
        }
        let StoredRun { recipe, skip, count, splits, .. } = stored;
        let run = Self::new(&Sequence::of(&recipe)?, skip..skip.saturating_add(count))?;
        let run = run.with_splits_at(splits)?;
        run.splits
            .iter()
            .try_for_each(|(_, split)| split.sequence.maker.check_end(split.positions.end))?;
        Ok(run)
    }
}

pub fn needs_later_release(version: u64) -> Error {
    Error::Invalid(format!("it has format version {version}, which needs a later release"))
}

/// A stored object, with its keys in alphabetical order.
pub fn sorted_json(object: &impl Serialize) -> Result<serde_json::Value> {
    let mut json = serde_json::to_value(object).map_err(std::io::Error::from)?;
    json.sort_all_objects();
    Ok(json)
}

/// Few JSON parsers accept a number beyond 64 bits, so a larger one is stored as a string.
pub mod wide {
    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(untagged, expecting = "expected a whole number")]
    enum Wide {
        Number(u64),
        Digits(String),
    }

    pub fn serialize<S: Serializer>(&number: &u128, out: S) -> Result<S::Ok, S::Error> {
        number
            .try_into()
            .map_or_else(|_| Wide::Digits(number.to_string()), Wide::Number)
            .serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<u128, D::Error> {
        match Wide::deserialize(input)? {
            Wide::Number(number) => Ok(number.into()),
            Wide::Digits(digits) => digits
                .parse()
                .map_err(|_| D::Error::custom(format!("{digits:?} is not a whole number"))),
        }
    }
}
