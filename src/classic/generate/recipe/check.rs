//! Options that are wrong by themselves. Whether the filters can be met together is up to the engines.

use std::ops::RangeInclusive;

use super::Recipe;
use crate::base::error::{Error, Result};
use crate::base::option_names::option;
use crate::board::Variant;
use crate::classic::generate::Symmetry;

/// A family is held in memory.
const LARGEST_FAMILY: u32 = 10_000;

/// The filters that puzzles of every size and variant take.
const FOR_EVERY_SIZE: [&str; 4] = ["clues", "difficulty", "balance", "symmetry"];

impl Recipe {
    /// Returns the recipe if each option is right by itself.
    pub(crate) fn checked(self) -> Result<Self> {
        let refuse = |cause| Err(Error::Impossible(cause));
        let blame = |name: &'static str| {
            move |cause| Error::Impossible(format!("{}: {cause}", option(name)))
        };
        self.variant.map_or(Ok(()), |variant| self.check_variant(variant))?;
        self.size.check_first_digit(self.corner()).map_err(blame("first-digit"))?;
        self.clues.iter().try_for_each(|clues| self.check_clues(clues)).map_err(blame("clues"))?;
        for (name, _) in self.filters() {
            if self.has_grids() {
                return refuse(format!("{} is only for puzzles, not for grids", option(name)));
            }
            if !FOR_EVERY_SIZE.contains(&name) {
                self.variant.map_or(Ok(()), |variant| Err(variant.lacks(option(name))))?;
                self.size.only_classic(option(name))?;
            }
        }
        if let Some(size) = self.family.filter(|size| !(1..=LARGEST_FAMILY).contains(size)) {
            return refuse(format!(
                "{} must be from 1 to {LARGEST_FAMILY}, not {size}",
                option("family")
            ));
        }
        if !(self.effort.is_finite() && self.effort > 0.0) {
            return refuse(format!("{} must be above 0, not {}", option("effort"), self.effort));
        }
        Ok(self)
    }

    fn check_variant(&self, variant: Variant) -> Result<()> {
        let cause = match (variant, self.size.side()) {
            _ if self.has_grids() => {
                format!("{} is only for puzzles, not for grids", option("variant"))
            }
            (_, ..6 | 10..) => {
                format!("{variant} sudoku is made at sizes 6, 8 and 9, not at {}", self.size)
            }
            (Variant::Jigsaw, _) if !self.size.has_usual_box() => {
                format!("a jigsaw has no boxes, so it takes no {}", option("box"))
            }
            (Variant::Killer, _) if self.symmetry != Symmetry::None && self.clues.is_none() => {
                format!(
                    "{} places clues, and a killer has none without {}",
                    option("symmetry"),
                    option("clues")
                )
            }
            _ => return Ok(()),
        };
        Err(Error::Impossible(cause))
    }

    fn check_clues(&self, clues: &RangeInclusive<usize>) -> Result<()> {
        let Self { size, symmetry, .. } = *self;
        size.check_clues(clues)?;
        // Plain sudoku leaves no choice in fewer than four blanks.
        let (fewest, most) = match self.variant {
            None => (fewest_clues(size.side()), size.cells()),
            Some(Variant::Killer) => (0, size.cells() - 4),
            Some(Variant::Diagonal) => (size.side() - 1, size.cells() - 4),
            Some(Variant::Jigsaw) => (size.side() - 1, size.cells()),
        };
        let cause = match symmetry.clue_steps(size.side()) {
            _ if *clues.start() < fewest => {
                format!("no puzzle with fewer than {fewest} clues has one solution at {size}")
            }
            _ if *clues.end() > most => {
                format!("with more than {most} clues, a puzzle of {size} would not need its rule")
            }
            _ if !self.clue_counts().is_empty() => return Ok(()),
            (step, 0) => {
                format!("at {size}, {symmetry} symmetry makes only a multiple of {step} clues")
            }
            (step, _) => {
                format!("at {size}, {symmetry} symmetry makes only {step}k or {step}k + 1 clues")
            }
        };
        Err(Error::Impossible(cause))
    }
}

/// The least is known for sizes 4, 6 and 9, where McGuire, Tugemann and Civario proved it in 2012. At any
/// size, two digits that no clue has could be swapped.
fn fewest_clues(side: usize) -> usize {
    match side {
        4 => 4,
        6 => 8,
        9 => 17,
        side => side - 1,
    }
}
