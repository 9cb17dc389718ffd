//! How the fields of a recipe are spelled in JSON, where that is not serde's own way. `docs/parts.md`
//! lists the keys; none may change its meaning.

use std::ops::RangeInclusive;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::board::Size;
use crate::classic::rate::Se;

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub fn usual_effort() -> f64 {
    1.0
}

pub fn is_usual_effort(effort: &f64) -> bool {
    *effort == usual_effort()
}

/// The keys `size` and `box`. Both are left out for 9 x 9.
pub mod size {
    use super::*;

    #[derive(Serialize, Deserialize)]
    struct Keys {
        size: Option<usize>,
        r#box: Option<String>,
    }

    pub fn serialize<S: Serializer>(size: &Size, out: S) -> Result<S::Ok, S::Error> {
        let keys = || Keys { size: Some(size.side()), r#box: Some(size.box_text()) };
        (!size.is_classic()).then(keys).serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Size, D::Error> {
        let Keys { size, r#box } = Keys::deserialize(input)?;
        let size = size.map_or(Ok(Size::CLASSIC), Size::new);
        let with_box =
            |size: Size| r#box.map_or(Ok(size), |text| size.with_box(Size::parse_box(&text)?));
        size.and_then(with_box).map_err(D::Error::custom)
    }
}

/// `[least, most]`, or null.
pub mod clues {
    use super::*;

    type Clues = Option<RangeInclusive<usize>>;

    pub fn serialize<S: Serializer>(clues: &Clues, out: S) -> Result<S::Ok, S::Error> {
        clues.clone().map(RangeInclusive::into_inner).serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Clues, D::Error> {
        Ok(Option::deserialize(input)?.map(|(least, most)| least..=most))
    }
}

/// `[least, most]`, where most is null for an open end.
pub mod se {
    use std::ops::Bound::{Included, Unbounded};

    use super::*;

    type Ratings = Option<RangeInclusive<Se>>;

    pub fn serialize<S: Serializer>(ratings: &Ratings, out: S) -> Result<S::Ok, S::Error> {
        let ends = ratings.clone().map(RangeInclusive::into_inner);
        ends.map(|(least, most)| (least, (most != Se::MAX).then_some(most))).serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Ratings, D::Error> {
        let within = |(least, most): (f64, Option<f64>)| {
            Se::within((Included(least), most.map_or(Unbounded, Included)))
        };
        Option::deserialize(input)?.map(within).transpose().map_err(D::Error::custom)
    }
}
