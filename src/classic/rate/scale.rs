//! The SE scale, and the techniques on it.

use std::fmt;
use std::ops::{Bound, RangeBounds, RangeInclusive};

use serde::{Deserialize, Serialize, Serializer};
use strum::{Display, IntoStaticStr, VariantArray};

use crate::base::error::{Error, Result};
use crate::base::names::parse_by_name;

/// A value on the scale of Sudoku Explainer, from 1.0 to about 12. A full grid has 0.0.
///
/// It prints with one decimal, and is a number in JSON.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Se(pub(crate) u8);

impl Se {
    /// For what is not on the scale: a full grid, or a step at another size than 9 x 9.
    pub(crate) const NONE: Self = Self(0);

    /// Above every SE.
    pub(crate) const MAX: Self = Self(u8::MAX);

    /// No puzzle is known to be harder, on the reference's scale.
    pub(crate) const HIGHEST_KNOWN: Self = Self(119);

    /// The values that lie in a range of numbers, such as `7.0..=8.0` or `9.0..`.
    ///
    /// # Errors
    ///
    /// If the range has no value with one decimal from 0 to 25.
    pub fn within(ratings: impl RangeBounds<f64>) -> Result<RangeInclusive<Self>> {
        let mut within = (0..=250).map(Se).filter(|&se| ratings.contains(&se.into()));
        let empty = || {
            Error::Impossible("the range is backwards, or has no rating with one decimal".into())
        };
        let least = within.next().ok_or_else(empty)?;
        let most = within.next_back().unwrap_or(least);
        Ok(least..=if ratings.end_bound() == Bound::Unbounded { Se::MAX } else { most })
    }

    /// Ten times the value.
    pub fn tenths(self) -> u8 {
        self.0
    }

    pub(super) fn plus(self, tenths: usize) -> Self {
        Self(self.0 + tenths as u8)
    }

    /// The value of a proof of `size` nodes, by a technique that starts at this value.
    pub(super) fn for_size(self, size: usize) -> Self {
        self.plus((0..).take_while(|&tenths| size > largest_size(tenths)).count())
    }

    /// The largest proof whose value stays within `limit`, or 0 if there is none.
    pub(super) fn largest_within(self, limit: Self) -> usize {
        limit.0.checked_sub(self.0).map_or(0, largest_size)
    }
}

/// The largest proof that adds only this many tenths to its technique's lowest SE. The sizes are two
/// more than 4, 6, 8, 12, 16, 24 and so on.
fn largest_size(tenths: u8) -> usize {
    let even_or_odd = if tenths.is_multiple_of(2) { 4 } else { 6 };
    (even_or_odd << (tenths / 2).min(24)) + 2
}

impl From<Se> for f64 {
    fn from(se: Se) -> Self {
        Self::from(se.0) / 10.0
    }
}

impl fmt::Display for Se {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0 / 10, self.0 % 10)
    }
}

impl fmt::Debug for Se {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Se({self})")
    }
}

impl Serialize for Se {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64((*self).into())
    }
}

/// A way to make a step, in the order of trying. `docs/rating.md` describes each.
///
/// It prints and parses as a name such as `x-wing`.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Technique {
    /// The last open cell of a unit.
    FullHouse,
    /// A digit's last place in a unit.
    HiddenSingle,
    /// Pointing that leaves a hidden single.
    DirectPointing,
    /// Claiming that leaves a hidden single.
    DirectClaiming,
    /// A hidden pair that leaves a hidden single.
    DirectHiddenPair,
    /// A cell's last candidate.
    NakedSingle,
    /// A hidden triple that leaves a hidden single.
    DirectHiddenTriple,
    /// A digit's places in a box lie in one line.
    Pointing,
    /// A digit's places in a line lie in one box.
    Claiming,
    /// Two cells of a unit have only two digits.
    NakedPair,
    /// A digit's places in two lines lie in two crossing lines.
    XWing,
    /// Two digits have only two places in a unit.
    HiddenPair,
    /// Three cells of a unit have only three digits.
    NakedTriple,
    /// An X-wing of three lines.
    Swordfish,
    /// Three digits have only three places in a unit.
    HiddenTriple,
    /// A cell with XY sees cells with XZ and YZ.
    XyWing,
    /// A cell with XYZ sees cells with XZ and YZ.
    XyzWing,
    /// Four cells must not be left with two digits that could swap.
    UniqueRectangle,
    /// Like a unique rectangle, but with six or more cells.
    UniqueLoop,
    /// Four cells of a unit have only four digits.
    NakedQuad,
    /// An X-wing of four lines.
    Jellyfish,
    /// Four digits have only four places in a unit.
    HiddenQuad,
    /// A bivalue universal grave: the board must not be left with only pairs.
    Bug,
    /// Aligned pair exclusion: every way to fill two cells is tried against cells that both see.
    AlignedPair,
    /// A cycle within one digit.
    XCycle,
    /// A cycle through cells with two candidates.
    YCycle,
    /// A chain within one digit, from a candidate to its own denial.
    XChain,
    /// Any other cycle.
    MixedCycle,
    /// Any other chain from a candidate to its own denial.
    ForcingChain,
    /// Aligned triplet exclusion: the same as [`Technique::AlignedPair`] for three cells.
    AlignedTriple,
    /// A dynamic contradiction within one digit.
    Nishio,
    /// A chain from each candidate of a cell, all to one end.
    CellForcingChains,
    /// A chain from each place of a digit in a unit, all to one end.
    UnitForcingChains,
    /// Chains whose own removals make new links.
    DynamicChains,
    /// Dynamic chains that also use locked candidates, pairs and X-wings.
    DynamicChainsPlus,
    /// Dynamic chains that use other chains.
    NestedChains,
    /// Only at other sizes than 9 x 9: no pattern applies, but the solver refutes a candidate.
    Trial,
    /// Only in a killer: no way to fill a cage has the candidate.
    CageSum,
    /// The same for the cells of a unit that lie outside the cages within that unit.
    ImpliedCage,
    /// Every way to fill a cage has a digit, so a cell that sees all its places there cannot have it.
    CagePointing,
}

impl Technique {
    /// The technique that has this number in [`Puzzle::moves`](crate::Puzzle::moves): its place in this list, from 1.
    pub fn from_number(number: u8) -> Option<Self> {
        Self::VARIANTS.get(usize::from(number).checked_sub(1)?).copied()
    }

    /// Whether it can be the hardest step of a puzzle with this SE.
    pub(crate) fn can_rate(self, se: Se) -> bool {
        let above = |tenths: u8| (self.lowest()..=Se(self.lowest().0 + tenths)).contains(&se);
        match self {
            // Wherever it applies, so does direct pointing.
            Self::DirectClaiming => false,
            _ if self >= Self::Trial => false,
            Self::HiddenSingle => [Se(12), Se(15)].contains(&se),
            Self::UniqueRectangle => above(3),
            Self::Bug => above(6),
            Self::UniqueLoop => above(7),
            _ if self <= Self::AlignedPair || self == Self::AlignedTriple => above(0),
            Self::NestedChains => se >= self.lowest(),
            // Without nesting, a proof cannot have thousands of nodes.
            _ => above(15),
        }
    }

    /// The value of its easiest steps.
    pub(super) fn lowest(self) -> Se {
        Se(match self {
            Self::FullHouse => 10,
            Self::HiddenSingle => 12,
            Self::DirectPointing => 17,
            Self::DirectClaiming => 19,
            Self::DirectHiddenPair => 20,
            Self::NakedSingle => 23,
            Self::DirectHiddenTriple => 25,
            Self::Pointing => 26,
            Self::Claiming => 28,
            Self::NakedPair => 30,
            Self::XWing => 32,
            Self::HiddenPair => 34,
            Self::NakedTriple => 36,
            Self::Swordfish => 38,
            Self::HiddenTriple => 40,
            Self::XyWing => 42,
            Self::XyzWing => 44,
            Self::UniqueRectangle => 45,
            Self::UniqueLoop => 46,
            Self::NakedQuad => 50,
            Self::Jellyfish => 52,
            Self::HiddenQuad => 54,
            Self::Bug => 56,
            Self::AlignedPair => 62,
            Self::XCycle | Self::YCycle => 65,
            Self::XChain => 66,
            Self::MixedCycle | Self::ForcingChain => 70,
            Self::AlignedTriple | Self::Nishio => 75,
            Self::CellForcingChains | Self::UnitForcingChains => 80,
            Self::DynamicChains => 85,
            Self::DynamicChainsPlus => 90,
            Self::NestedChains => 95,
            Self::Trial | Self::CageSum | Self::ImpliedCage | Self::CagePointing => {
                return Se::NONE;
            }
        })
    }
}

parse_by_name!(Technique);

#[cfg(test)]
#[test]
fn a_proof_gains_a_tenth_at_each_threshold() {
    for (tenths, threshold) in (0..).zip([4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128]) {
        assert_eq!(Se(70).for_size(threshold + 2), Se(70 + tenths));
        assert_eq!(Se(70).for_size(threshold + 3), Se(71 + tenths));
        assert_eq!(Se(70).largest_within(Se(70 + tenths)), threshold + 2);
    }
    assert_eq!(Se(70).largest_within(Se(69)), 0);
}
