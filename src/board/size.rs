//! The size of a board, and the shape of its boxes.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::Cells;
use crate::base::error::{Error, Result};

/// The most cells in a row.
pub const LONGEST_SIDE: usize = 25;

const SIDES: &str = "4, 6, 8, 9, 10, 12, 14, 15, 16, 18, 20, 21, 22, 24 and 25";

/// A board's side, from 4 to 25, with the shape of its boxes.
///
/// It parses from `16` or `16x16`, and prints as `16 x 16`.
///
/// ```
/// use sudoku_gen::Size;
///
/// let usual: Size = "12x12".parse()?;
/// assert_eq!((usual.box_rows(), usual.box_columns(), usual.cells()), (3, 4, 144));
/// assert_eq!(Size::of_box(2, 6)?.to_string(), "12 x 12 with boxes of 2 x 6");
/// assert!(Size::new(7).is_err());
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    box_rows: u8,
    box_columns: u8,
}

impl Size {
    /// 9 x 9, which is the default.
    pub const CLASSIC: Self = Self { box_rows: 3, box_columns: 3 };

    /// The board with this side, and the squarest box that is no taller than wide.
    ///
    /// # Errors
    ///
    /// If the side is above 25, or has no box of at least 2 x 2.
    pub fn new(side: usize) -> Result<Self> {
        let heights = 2..=side.min(LONGEST_SIDE).isqrt();
        let rows = heights.rev().find(|&rows| side.is_multiple_of(rows));
        rows.and_then(|rows| Self::of_box(rows, side / rows).ok())
            .ok_or_else(|| Error::Impossible(format!("the sizes are {SIDES}, not {side}")))
    }

    /// The board whose boxes have this many rows and columns.
    ///
    /// # Errors
    ///
    /// Unless the box is at least 2 x 2, and has at most 25 cells.
    pub fn of_box(rows: usize, columns: usize) -> Result<Self> {
        if rows < 2 || columns < 2 || rows.saturating_mul(columns) > LONGEST_SIDE {
            return Err(Error::Impossible(format!(
                "a box is at least 2 x 2 and has at most {LONGEST_SIDE} cells, unlike {rows} x {columns}"
            )));
        }
        Ok(Self { box_rows: rows as u8, box_columns: columns as u8 })
    }

    /// [`Size::of_box`] for text such as `2x6`.
    pub fn parse_box(text: &str) -> Result<Self> {
        match factors(text).as_deref() {
            Some(&[rows, columns]) => Self::of_box(rows, columns),
            _ => Err(Error::Invalid(format!("a box is ROWSxCOLUMNS, such as 2x6, not {text:?}"))),
        }
    }

    /// This size with the boxes of `other`.
    ///
    /// # Errors
    ///
    /// If their sides differ.
    pub fn with_box(self, other: Self) -> Result<Self> {
        if self.side() == other.side() {
            return Ok(other);
        }
        let (shape, side) = (other.box_text(), other.side());
        Err(Error::Impossible(format!("a box of {shape} gives size {side}, not {}", self.side())))
    }

    /// The cells in a row, which is also the highest digit.
    pub fn side(self) -> usize {
        self.box_rows() * self.box_columns()
    }

    /// The cells of the whole board.
    pub fn cells(self) -> usize {
        self.side() * self.side()
    }

    /// How many tokens HRM's models have: padding, a blank and the digits.
    pub(crate) fn tokens(self) -> usize {
        self.side() + 2
    }

    /// The height of a box.
    pub fn box_rows(self) -> usize {
        self.box_rows.into()
    }

    /// The width of a box.
    pub fn box_columns(self) -> usize {
        self.box_columns.into()
    }

    /// Each side with its usual box, the smallest first.
    pub(crate) fn all() -> impl DoubleEndedIterator<Item = Self> {
        (0..=LONGEST_SIDE).filter_map(|side| Self::new(side).ok())
    }

    /// The size that has this many cells, with its usual box.
    pub(crate) fn with_cells(cells: usize) -> Option<Self> {
        Some(cells.isqrt())
            .filter(|side| side * side == cells)
            .and_then(|side| Self::new(side).ok())
    }

    /// Whether boards of this size go to the classic engine. Nothing else decides that.
    #[inline]
    pub(crate) fn is_classic(self) -> bool {
        self == Self::CLASSIC
    }

    /// The cells of a board of this size, if the classic engine takes them.
    #[inline]
    pub(crate) fn as_classic(self, cells: &[u8]) -> Option<&Cells> {
        cells.try_into().ok().filter(|_| self.is_classic())
    }

    pub(crate) fn has_usual_box(self) -> bool {
        Self::new(self.side()).is_ok_and(|usual| usual == self)
    }

    /// The box as text, such as `2x6`.
    pub(crate) fn box_text(self) -> String {
        format!("{}x{}", self.box_rows, self.box_columns)
    }

    /// The cells of each row, then of each column, then of each box, all in reading order.
    pub(crate) fn units(self) -> impl Iterator<Item = impl Iterator<Item = usize>> {
        let side = self.side();
        let shapes = [(1, side), (side, 1), (self.box_rows(), self.box_columns())];
        shapes.into_iter().flat_map(move |(height, width)| {
            (0..side).map(move |unit| {
                let corner = unit / height * height * side + unit % height * width;
                (0..height).flat_map(move |row| (corner + row * side..).take(width))
            })
        })
    }

    /// How many boards of this size have as many cells as `count` boards of 9 x 9. It is from 1 to `count`.
    pub(crate) fn scale_count(self, count: usize) -> usize {
        (count.saturating_mul(Self::CLASSIC.cells()) / self.cells()).min(count).max(1)
    }

    /// Refuses what exists only for 9 x 9, such as "the column se".
    pub(crate) fn only_classic(self, feature: impl fmt::Display) -> Result<()> {
        match self.is_classic() {
            true => Ok(()),
            false => Err(Error::Impossible(format!("{feature} is only for 9 x 9, not for {self}"))),
        }
    }

    pub(crate) fn check_first_digit(self, digit: Option<u8>) -> Result<()> {
        let side = self.side();
        match digit.filter(|&digit| digit == 0 || usize::from(digit) > side) {
            Some(digit) => {
                Err(Error::Impossible(format!("the first digit must be 1 to {side}, not {digit}")))
            }
            None => Ok(()),
        }
    }

    /// Refuses a range that is backwards, or goes past a full board.
    pub(crate) fn check_clues(self, clues: &RangeInclusive<usize>) -> Result<()> {
        let cause = match (*clues.start(), *clues.end()) {
            (least, most) if least > most => {
                format!("the range of clues {least}..{most} is backwards")
            }
            (_, most) if most > self.cells() => {
                format!("a puzzle has at most {} clues at {self}", self.cells())
            }
            _ => return Ok(()),
        };
        Err(Error::Impossible(cause))
    }
}

impl Default for Size {
    fn default() -> Self {
        Self::CLASSIC
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{0} x {0}", self.side())?;
        if !self.has_usual_box() {
            write!(f, " with boxes of {} x {}", self.box_rows, self.box_columns)?;
        }
        Ok(())
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match factors(text).as_deref() {
            Some(&[side]) => Self::new(side),
            Some(&[rows, columns]) if rows == columns => Self::new(rows),
            _ => Err(Error::Invalid(format!("a size is such as 16 or 16x16, not {text:?}"))),
        }
    }
}

/// The numbers of `16`, `2x6` or `2 × 6`.
fn factors(text: &str) -> Option<Vec<usize>> {
    text.split(['x', 'X', '×']).map(|number| number.trim().parse().ok()).collect()
}

#[cfg(test)]
#[test]
fn the_listed_sides_are_the_accepted_ones_and_each_cell_has_three_units() {
    let sides = Vec::from_iter(Size::all().map(|size| size.side().to_string()));
    assert_eq!(sides.join(", "), SIDES.replace(" and", ","));
    let boxes = [6, 12, 16, 18, 20, 24].map(|side| Size::new(side).unwrap().box_text());
    assert_eq!(boxes, ["2x3", "3x4", "4x4", "3x6", "4x5", "4x6"]);

    let units = Vec::from_iter(Size::of_box(2, 3).unwrap().units().map(Vec::from_iter));
    assert_eq!(units[1], [6, 7, 8, 9, 10, 11]);
    assert_eq!(units[6 + 2], [2, 8, 14, 20, 26, 32]);
    assert_eq!(units[12 + 3], [15, 16, 17, 21, 22, 23]);
    assert!((0..36).all(|cell| units.iter().filter(|unit| unit.contains(&cell)).count() == 3));
}
