//! The rules of a variant, which a board carries beside its cells.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use strum::{Display, FromRepr, IntoStaticStr, VariantArray};

use super::Size;
use crate::base::error::{Error, Result};
use crate::base::names::parse_by_name;

/// Up to this side, a board can have rules.
pub const LARGEST_VARIANT: usize = 9;

/// A kind of sudoku that has one more rule, or another rule in place of the boxes.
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
    FromRepr,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
#[non_exhaustive]
pub enum Variant {
    /// The digits of each [`Cage`] differ, and add up to its sum.
    Killer = 1,
    /// Regions of any shape take the place of the boxes.
    Jigsaw,
    /// Each of the two main diagonals holds every digit too.
    Diagonal,
}

parse_by_name!(Variant);

/// Some cells of a killer. It prints as `15=r1c1+r2c1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cage {
    /// What its digits add up to.
    pub sum: usize,
    /// The row and the column of each cell, from 0.
    pub cells: Vec<[usize; 2]>,
}

/// The rules of one killer, jigsaw or diagonal sudoku, of up to 9 x 9. See
/// [`Board::with_rules`](crate::Board::with_rules).
///
/// They print as the column `cages` or `regions` has them. The rules of a diagonal sudoku print as nothing.
///
/// ```
/// use sudoku_gen::{Board, Rules, Size, Solved};
///
/// let size = Size::new(4)?;
/// let rules = Rules::jigsaw(size, b"xxxy zxyy zzwy zwww".map(char::from).iter().filter(|it| **it != ' '))?;
/// assert_eq!(rules.to_string(), "AAABCABBCCDBCDDD");
///
/// let puzzle = Board::parse("1... .2.. ..3. ....", Some(size))?.with_rules(Some(rules))?;
/// assert_eq!(puzzle.count_solutions(10), 1);
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    size: Size,
    variant: Variant,
    by_cell: Arc<[[u8; 2]]>,
}

impl Rules {
    /// The rules of a killer. Its cages need not be connected, nor cover the board.
    ///
    /// # Errors
    ///
    /// If there is no cage, a cell is off the board or in two cages, or no distinct digits give a cage's sum.
    pub fn killer(size: Size, cages: &[Cage]) -> Result<Self> {
        let side = size.side();
        let mut owners = vec![None::<&Cage>; size.cells()];
        for cage in cages {
            let count = cage.cells.len();
            let least = count * (count + 1) / 2;
            let most = (count * (side + 1)).saturating_sub(least);
            if !(1..=side).contains(&count) {
                return refuse(format!("the cage {cage} has {count} cells, and not 1 to {side}"));
            } else if !(least..=most).contains(&cage.sum) {
                return refuse(format!(
                    "the cage {cage} has an impossible sum; it must be from {least} to {most}"
                ));
            }
            for &[row, column] in &cage.cells {
                if row >= side || column >= side {
                    return refuse(format!("the cage {cage} has a cell outside {size}"));
                } else if let Some(other) = owners[row * side + column].replace(cage) {
                    return refuse(format!(
                        "the cages {other} and {cage} overlap in r{}c{}",
                        row + 1,
                        column + 1
                    ));
                }
            }
        }
        if cages.is_empty() {
            return refuse("a killer needs cages".into());
        }
        let numbers = numbered(owners.iter().flatten()).into_iter();
        let mut by_cell = vec![[0; 2]; size.cells()];
        let caged = by_cell.iter_mut().zip(&owners).filter_map(|(own, cage)| Some((own, (*cage)?)));
        caged.zip(numbers).for_each(|((own, cage), number)| *own = [number as u8, cage.sum as u8]);
        Self::new(size, Variant::Killer, by_cell)
    }

    /// The rules of a jigsaw, from a label for each cell. Cells with equal labels form a region, which need not be
    /// connected.
    ///
    /// # Errors
    ///
    /// Unless each cell has a label, and each region has as many cells as a row.
    pub fn jigsaw(size: Size, labels: impl IntoIterator<Item: PartialEq>) -> Result<Self> {
        let (numbers, side) = (numbered(labels.into_iter().take(size.cells() + 1)), size.side());
        if numbers.len() != size.cells() {
            let amount = if numbers.len() < size.cells() { "fewer" } else { "more" };
            return refuse(format!(
                "the regions have {amount} than the {} cells of {size}",
                size.cells()
            ));
        }
        for (cell, number) in numbers.iter().enumerate() {
            let count = numbers.iter().filter(|other| *other == number).count();
            if count != side {
                let (row, column) = (cell / side + 1, cell % side + 1);
                return refuse(format!(
                    "the region of r{row}c{column} has {count} cells instead of {side}"
                ));
            }
        }
        Self::new(
            size,
            Variant::Jigsaw,
            numbers.into_iter().map(|number| [number as u8, 0]).collect(),
        )
    }

    /// The rules of a diagonal sudoku.
    pub fn diagonal(size: Size) -> Result<Self> {
        Self::new(size, Variant::Diagonal, vec![])
    }

    fn new(size: Size, variant: Variant, by_cell: Vec<[u8; 2]>) -> Result<Self> {
        match size.side() {
            ..=LARGEST_VARIANT => Ok(Self { size, variant, by_cell: by_cell.into() }),
            _ => refuse(format!("a {variant} sudoku has size 4, 6, 8 or 9, not {size}")),
        }
    }

    /// Which variant they are of.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// The size of their board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// For each cell, the number of its cage or region, and its cage's sum. Numbers count from 1 in the order of first
    /// appearance, and 0 stands for none. It is empty for a diagonal sudoku.
    pub fn by_cell(&self) -> &[[u8; 2]] {
        &self.by_cell
    }

    /// A killer's cages, in the order of their first cells.
    pub fn cages(&self) -> Vec<Cage> {
        let side = self.size.side();
        let cage = |cells: Vec<usize>| Cage {
            sum: self.by_cell[cells[0]][1].into(),
            cells: cells.iter().map(|cell| [cell / side, cell % side]).collect(),
        };
        match self.variant {
            Variant::Killer => self.groups().into_iter().map(cage).collect(),
            _ => vec![],
        }
    }

    /// The cells of each cage or region.
    pub(super) fn groups(&self) -> Vec<Vec<usize>> {
        let mut groups: Vec<Vec<usize>> = vec![];
        for (cell, &[number, _]) in self.by_cell.iter().enumerate() {
            if number != 0 {
                groups.resize(groups.len().max(number.into()), vec![]);
                groups[usize::from(number) - 1].push(cell);
            }
        }
        groups
    }

    /// Appends the rules as bytes. Different rules of one size give different bytes.
    pub(crate) fn pack(&self, bytes: &mut Vec<u8>) {
        bytes.push(self.variant as u8);
        bytes.extend(self.by_cell.as_flattened());
    }

    /// Takes rules that [`Self::pack`] has written off the front of `bytes`.
    pub(crate) fn unpack(size: Size, bytes: &mut &[u8]) -> Option<Self> {
        let variant = Variant::from_repr(*bytes.split_off_first()?)?;
        let cells = if variant == Variant::Diagonal { 0 } else { size.cells() };
        Some(Self { size, variant, by_cell: bytes.split_off(..2 * cells)?.as_chunks().0.into() })
    }
}

/// The letter of a region, from its number. Number 1 is A.
pub fn region_letter(number: u8) -> char {
    b'@'.saturating_add(number).into()
}

fn refuse(cause: String) -> Result<Rules> {
    Err(Error::Invalid(cause))
}

/// The number of each label, from 1 in the order of first appearance.
fn numbered(labels: impl Iterator<Item: PartialEq>) -> Vec<usize> {
    let mut seen = vec![];
    let number = |label| match seen.iter().rposition(|known| *known == label) {
        Some(at) => at + 1,
        None => {
            seen.push(label);
            seen.len()
        }
    };
    labels.map(number).collect()
}

impl fmt::Display for Cage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}=", self.sum)?;
        self.cells.iter().enumerate().try_for_each(|(at, [row, column])| {
            let plus = if at > 0 { "+" } else { "" };
            write!(f, "{plus}r{}c{}", row.saturating_add(1), column.saturating_add(1))
        })
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self.variant {
            Variant::Killer => Vec::from_iter(self.cages().iter().map(Cage::to_string)).join(" "),
            _ => self.by_cell.iter().map(|&[number, _]| region_letter(number)).collect(),
        })
    }
}
