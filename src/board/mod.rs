//! Solved grids and puzzles of 9 x 9, boards of any size, and the rules that make them valid. It
//! also has the units, peers and sets of cells of 9 x 9, and the purposes that a seed is used for.
//!
//! It holds no algorithm beyond checking the rules, and may import only `base`.

mod any_size;
mod borrowed;
mod box_doubt;
mod purpose;
mod request;
mod rules;
mod sets;
mod size;
mod symbols;
mod validity;

pub use any_size::Board;
pub use borrowed::BoardRef;
pub use box_doubt::BoxDoubt;
pub use purpose::Purpose;
pub use request::check_end;
pub use rules::{Cage, LARGEST_VARIANT, Rules, Variant, region_letter};
pub use sets::{
    ALL_CELLS, BAND, CellSet, PEERS, SPOTS, UNIT_SETS, UNITS, UNITS_AT, UNITS_OF, cell_at,
    cell_set, in_each_band, seen_from, spot_of, spots,
};
pub use size::{LONGEST_SIDE, Size};
pub use symbols::{Symbols, character_of};
pub use validity::{first_clash, is_solved, why_unsolved};

use std::fmt::{self, Write};
use std::ops::Index;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::base::error::{Error, Result};

/// 81 cells row by row: 1 to 9, or 0 for a blank.
pub type Cells = [u8; 81];

/// Where the 32 cells start that hold each band. The last starts early, to end with the grid.
pub const BAND_WINDOWS: [usize; 3] = [0, 27, 49];

/// The characters that stand for a blank cell.
pub const BLANKS: &str = ".0_xX*-";

/// The cell that a character stands for.
#[inline]
pub fn cell_of(character: u8) -> Option<u8> {
    match character {
        b'0'..=b'9' => Some(character - b'0'),
        b'.' | b'_' | b'x' | b'X' | b'*' | b'-' => Some(0),
        _ => None,
    }
}

#[inline]
pub fn is_complete(cells: &[u8]) -> bool {
    // No early exit, so that it compiles to vector code.
    cells.iter().fold(u8::MAX, |least, &cell| least.min(cell)) != 0
}

/// Whether `grid` has every clue of `puzzle`, as far as both go.
pub fn keeps_clues(puzzle: &[u8], grid: &[u8]) -> bool {
    // With no early exit, this is vector code.
    puzzle.iter().zip(grid).fold(true, |all, (&clue, &digit)| all & ((clue == 0) | (clue == digit)))
}

#[inline]
pub fn count_clues(cells: &[u8]) -> usize {
    cells.iter().filter(|&&cell| cell != 0).count()
}

/// Parses exactly 81 cell characters, or says what is wrong with them.
pub fn parse_cells(text: &[u8]) -> Result<Cells, String> {
    let mut cells = [0; 81];
    // Digits and dots are the usual case, and these two loops compile to vector code.
    if let Ok(text) = <&[u8; 81]>::try_from(text) {
        for (cell, &character) in cells.iter_mut().zip(text) {
            *cell = if character == b'.' { 0 } else { character.wrapping_sub(b'0') };
        }
        if cells.iter().fold(0, |most, &cell| cell.max(most)) <= 9 {
            return Ok(cells);
        }
    }
    for (index, &character) in text.iter().enumerate() {
        let Some(cell) = cell_of(character) else {
            let stray = String::from_utf8_lossy(&text[index..]).chars().next().unwrap_or('?');
            return Err(format!("stray character {stray:?} at cell {}", index + 1));
        };
        if let Some(place) = cells.get_mut(index) {
            *place = cell;
        }
    }
    match text.len() {
        81 => Ok(cells),
        count => Err(format!("{count} cells instead of 81")),
    }
}

/// What solving a puzzle found. For a [`Board`], the solution is a `Board` too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solved<Solution = Grid> {
    /// There is no solution.
    None,
    /// This is the only solution.
    Unique(Solution),
    /// This is one of several solutions. Which one may change between releases.
    Multiple(Solution),
}

impl<Solution> Solved<Solution> {
    #[inline]
    pub(crate) fn map<Other>(self, change: impl FnOnce(Solution) -> Other) -> Solved<Other> {
        match self {
            Self::None => Solved::None,
            Self::Unique(grid) => Solved::Unique(change(grid)),
            Self::Multiple(grid) => Solved::Multiple(change(grid)),
        }
    }
}

/// A solved grid. It is always valid.
///
/// It prints as 81 digits, and parses from one record in any text [`Format`](crate::Format)
/// but HTML.
///
/// ```
/// use sudoku_gen::Grid;
///
/// let text = "123456789456789123789123456234567891567891234891234567345678912678912345912345678";
/// let grid: Grid = text.parse()?;
/// assert_eq!(grid.cells()[9..12], [4, 5, 6]);
/// assert_eq!(grid[(1, 0)], 4);
/// assert_eq!(grid.to_string(), text);
///
/// let error = text.replacen('2', "1", 1).parse::<Grid>().unwrap_err();
/// assert_eq!(error.to_string(), "digit 1 twice in row 1");
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid(pub(crate) Cells);

impl Grid {
    /// The digits, row by row.
    pub fn cells(&self) -> &[u8; 81] {
        &self.0
    }
}

impl TryFrom<[u8; 81]> for Grid {
    type Error = Error;

    fn try_from(cells: [u8; 81]) -> Result<Self> {
        let Puzzle(cells) = cells.try_into()?;
        why_unsolved(BoardRef::plain(Size::CLASSIC, &cells))
            .map_or(Ok(Self(cells)), |why| Err(Error::Invalid(why)))
    }
}

/// 81 cells, of which any may be blank. It may have no solution, one or many.
///
/// It prints as 81 characters with `.` for a blank. It parses from one record in any text
/// [`Format`](crate::Format) but HTML, with any of `. 0 _ x X * -` for a blank.
///
/// ```
/// use sudoku_gen::Puzzle;
///
/// let puzzle: Puzzle = "
///     5 3 . . 7 . . . .
///     6 . . 1 9 5 . . .
///     . 9 8 . . . . 6 .
///     8 . . . 6 . . . 3
///     4 . . 8 . 3 . . 1
///     7 . . . 2 . . . 6
///     . 6 . . . . 2 8 .
///     . . . 4 1 9 . . 5
///     . . . . 8 . . 7 9"
///     .parse()?;
/// assert_eq!((puzzle.clues(), puzzle[(0, 4)], puzzle[2]), (30, 7, 0));
/// assert!(puzzle.to_string().starts_with("53..7....6..195..."));
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Puzzle(pub(crate) Cells);

impl Puzzle {
    /// The cells, row by row, with 0 for a blank.
    pub fn cells(&self) -> &[u8; 81] {
        &self.0
    }

    /// How many cells are given.
    pub fn clues(&self) -> usize {
        count_clues(&self.0)
    }
}

impl TryFrom<[u8; 81]> for Puzzle {
    type Error = Error;

    fn try_from(cells: [u8; 81]) -> Result<Self> {
        match cells.iter().position(|&cell| cell > 9) {
            None => Ok(Self(cells)),
            Some(at) => Err(Error::Invalid(format!("cell {} holds {}", at + 1, cells[at]))),
        }
    }
}

/// The grid of rank 0, so that `vec![Grid::default(); n]` makes room for a batch.
impl Default for Grid {
    fn default() -> Self {
        let text =
            b"123456789456789123789123456561234897234897561897561234615342978342978615978615342";
        Self(text.map(|digit| digit - b'0'))
    }
}

/// The puzzle with no clues.
impl Default for Puzzle {
    fn default() -> Self {
        Self([0; 81])
    }
}

impl From<Grid> for Puzzle {
    fn from(grid: Grid) -> Self {
        Self(grid.0)
    }
}

impl TryFrom<Puzzle> for Grid {
    type Error = Error;

    fn try_from(puzzle: Puzzle) -> Result<Self> {
        puzzle.0.try_into()
    }
}

/// What a grid and a puzzle do alike.
macro_rules! board_traits {
    ($Board:ident) => {
        impl From<$Board> for [u8; 81] {
            fn from(board: $Board) -> Self {
                board.0
            }
        }

        /// By cell, from 0 to 80.
        impl Index<usize> for $Board {
            type Output = u8;

            fn index(&self, cell: usize) -> &u8 {
                &self.0[cell]
            }
        }

        /// By row and column, each from 0 to 8.
        impl Index<(usize, usize)> for $Board {
            type Output = u8;

            fn index(&self, (row, column): (usize, usize)) -> &u8 {
                &self.0.as_chunks::<9>().0[row][column]
            }
        }

        impl fmt::Debug for $Board {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({self})", stringify!($Board))
            }
        }

        /// As a string of 81 cells.
        impl Serialize for $Board {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $Board {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = String::deserialize(deserializer)?;
                let cells = parse_cells(text.as_bytes()).map_err(de::Error::custom)?;
                cells.try_into().map_err(de::Error::custom)
            }
        }
    };
}

board_traits!(Grid);
board_traits!(Puzzle);

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|&cell| f.write_char(b".123456789"[usize::from(cell)].into()))
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Puzzle(self.0).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::cyclic_grid;

    #[test]
    fn errors_name_the_cell_and_the_character() {
        let error = |text: &str| text.parse::<Grid>().unwrap_err().to_string();
        let text = cyclic_grid().to_string();
        assert_eq!(error(&text[1..]), "80 cells instead of 81");
        assert_eq!(error(&format!("{text}1")), "82 cells instead of 81");
        assert_eq!(error(&text.replacen('3', "é", 1)), "stray character 'é' at cell 3");
        assert_eq!(error(&text.replacen('4', ".", 1)), "unfinished grid: row 1, column 4 is blank");
        assert_eq!(Grid::try_from([200; 81]).unwrap_err().to_string(), "cell 1 holds 200");
    }

    #[test]
    fn the_listed_blanks_are_the_accepted_ones() {
        for character in 0..=u8::MAX {
            assert_eq!(cell_of(character) == Some(0), BLANKS.as_bytes().contains(&character));
            assert_eq!(
                parse_cells(&[character; 81]).ok(),
                cell_of(character).map(|cell| [cell; 81])
            );
        }
    }
}
