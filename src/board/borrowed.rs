//! A board whose cells and rules lie elsewhere. The engines and the tasks take puzzles in this form, so that no
//! puzzle is parted from its rules.

use std::borrow::Cow;
use std::fmt::Display;

use super::{Board, Cells, Rules, Size, Variant, first_clash, is_complete, is_solved, keeps_clues};
use crate::base::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoardRef<'a> {
    pub size: Size,
    pub cells: &'a [u8],
    pub rules: Option<&'a Rules>,
}

impl<'a> BoardRef<'a> {
    #[inline]
    pub fn plain(size: Size, cells: &'a [u8]) -> Self {
        Self { size, cells, rules: None }
    }

    /// Other cells under the same rules.
    #[inline]
    pub fn with_cells(self, cells: &'a [u8]) -> Self {
        Self { cells, ..self }
    }

    #[inline(always)]
    pub fn to_board(self) -> Board {
        match self.as_classic() {
            Some(&cells) => Board::of_classic(cells),
            None => Board::of_other(self),
        }
    }

    #[inline]
    pub fn variant(self) -> Option<Variant> {
        self.rules.map(Rules::variant)
    }

    /// The cells, if the classic engine takes this board. It takes only plain sudoku.
    #[inline]
    pub fn as_classic(self) -> Option<&'a Cells> {
        self.size.as_classic(self.cells).filter(|_| self.rules.is_none())
    }

    /// Refuses a variant, for a feature such as "a canonical form".
    #[inline]
    pub fn only_plain(self, feature: impl Display) -> Result<()> {
        self.variant().map_or(Ok(()), |variant| Err(variant.lacks(feature)))
    }

    /// Refuses any board but a plain 9 x 9.
    pub fn only_classic(self, feature: impl Display) -> Result<()> {
        self.only_plain(&feature).and_then(|()| self.size.only_classic(feature))
    }

    /// Bytes that are equal only for equal boards with equal rules.
    #[inline]
    pub fn identity(self) -> Cow<'a, [u8]> {
        let mut bytes = Cow::from(self.cells);
        self.rules.iter().for_each(|rules| rules.pack(bytes.to_mut()));
        bytes
    }

    /// The cells of each row, each column, each box or region, and any diagonals, all in reading order.
    pub fn units(self) -> Vec<Vec<usize>> {
        let (side, mut units) =
            (self.size.side(), Vec::from_iter(self.size.units().map(Vec::from_iter)));
        match self.rules.map(|rules| (rules.variant(), rules)) {
            Some((Variant::Jigsaw, rules)) => drop(units.splice(2 * side.., rules.groups())),
            Some((Variant::Diagonal, _)) => units.extend([
                (0..side).map(|row| row * (side + 1)).collect(),
                (1..=side).map(|row| row * (side - 1)).collect(),
            ]),
            _ => {}
        }
        units
    }

    /// Whether it is a full grid that keeps its rules.
    #[inline(always)]
    pub fn is_solved(self) -> bool {
        match self.rules {
            None => is_solved(self.size, self.cells),
            Some(_) => is_complete(self.cells) && first_clash(self).is_none(),
        }
    }

    /// Whether `grid` keeps this puzzle's rules and clues.
    #[inline]
    pub fn is_solved_by(self, grid: &'a [u8]) -> bool {
        self.with_cells(grid).is_solved() && keeps_clues(self.cells, grid)
    }
}

impl Variant {
    /// The error for a feature that only plain sudoku has.
    pub(crate) fn lacks(self, feature: impl Display) -> Error {
        Error::Impossible(format!("{feature} is only for plain sudoku, not for {self} sudoku"))
    }
}
