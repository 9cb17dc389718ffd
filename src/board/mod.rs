//! Solved grids and puzzles, and the geometry that all other modules share.

mod sets;
mod validity;

pub use sets::{
    ALL_CELLS, BAND, CellSet, PEERS, SPOTS, UNIT_SETS, UNITS, UNITS_AT, in_each_band, spot_of,
    spots,
};
pub use validity::{first_clash, is_solved};

use std::fmt::{self, Write};
use std::str::FromStr;

use crate::error::{Error, Result};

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

pub fn is_complete(cells: &Cells) -> bool {
    // No early exit, so that it compiles to vector code.
    cells.iter().fold(true, |complete, &cell| complete & (cell != 0))
}

pub fn count_clues(cells: &Cells) -> usize {
    cells.iter().filter(|&&cell| cell != 0).count()
}

/// Parses exactly 81 cell characters, or says what is wrong with them.
pub fn parse_cells(text: &[u8]) -> Result<Cells, String> {
    let mut cells = [0; 81];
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

/// A solved grid. It is always valid.
///
/// It prints as 81 digits, and parses from them.
///
/// ```
/// use sudoku_gen::Grid;
///
/// let text = "123456789456789123789123456234567891567891234891234567345678912678912345912345678";
/// let grid: Grid = text.parse()?;
/// assert_eq!(grid.cells()[9..12], [4, 5, 6]);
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
        if is_solved(&cells) {
            return Ok(Self(cells));
        }
        let Puzzle(cells) = cells.try_into()?;
        Err(Error::Invalid(first_clash(&cells).unwrap_or_else(|| {
            let blank = cells.iter().take_while(|&&cell| cell != 0).count();
            format!("unfinished grid: row {}, column {} is blank", blank / 9 + 1, blank % 9 + 1)
        })))
    }
}

impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse::<Puzzle>()?.0.try_into()
    }
}

/// 81 cells, of which any may be blank. It may have no solution, one or many.
///
/// It prints as 81 characters with `.` for a blank, and parses with any of `. 0 _ x X * -`.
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

impl FromStr for Puzzle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_cells(text.trim().as_bytes()).map(Self).map_err(Error::Invalid)
    }
}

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

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Puzzle({self})")
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid({self})")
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
        }
    }
}
