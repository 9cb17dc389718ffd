//! A board of any size.

use std::fmt::{self, Write};

use super::{BoardRef, Cells, Grid, LONGEST_SIDE, Puzzle, Rules, Size, character_of, count_clues};
use crate::base::error::{Error, Result};

/// A puzzle or a grid of any [`Size`]. Any of its cells may be blank, and they may clash. A killer, a jigsaw or a
/// diagonal sudoku also carries its [`Rules`], which every method obeys. Its solutions are plain boards.
///
/// It prints as one character for each cell: 1 to 9, then A to P, and `.` for a blank.
///
/// ```
/// use sudoku_gen::{Board, Size, Solved};
///
/// let puzzle = Board::parse("...3 ..41 14.. 3...", Some(Size::new(4)?))?;
/// assert_eq!((puzzle.clues(), puzzle.cells()[3]), (6, 3));
/// let Solved::Unique(solution) = puzzle.solve() else { unreachable!() };
/// assert_eq!(solution.to_string(), "4123234114323214");
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Board(Storage);

/// The wide tag keeps the cells aligned, which makes a board quicker to move.
#[derive(Clone, PartialEq, Eq, Hash)]
#[repr(u64)]
enum Storage {
    /// The cells are held inline, so that 9 x 9 needs no allocation.
    Classic(Cells),
    Other(Size, Box<[u8]>, Option<Rules>),
}

impl Board {
    /// The board with these cells, row by row, and 0 for a blank.
    ///
    /// # Errors
    ///
    /// If they are too few or too many, or one is above the side.
    pub fn new(size: Size, cells: &[u8]) -> Result<Self> {
        let side = size.side() as u8;
        let cause = if cells.len() != size.cells() {
            format!("{} cells instead of {}", cells.len(), size.cells())
        } else if cells.iter().fold(0, |most, &cell| cell.max(most)) > side {
            let at = cells.iter().take_while(|&&cell| cell <= side).count();
            format!("cell {} holds {}", at + 1, cells[at])
        } else {
            return Ok(Self::of(size, cells));
        };
        Err(Error::Invalid(cause))
    }

    /// The board with no clues.
    pub fn empty(size: Size) -> Self {
        Self::of(size, &[0; LONGEST_SIDE * LONGEST_SIDE][..size.cells()])
    }

    /// [`Board::new`] for cells that are known to fit.
    #[inline]
    pub(crate) fn of(size: Size, cells: &[u8]) -> Self {
        BoardRef::plain(size, cells).to_board()
    }

    /// Any board but a plain 9 x 9. Inlining this makes the compiler copy every board in small, slow pieces.
    #[inline(never)]
    pub(super) fn of_other(BoardRef { size, cells, rules }: BoardRef<'_>) -> Self {
        Self(Storage::Other(size, cells.into(), rules.cloned()))
    }

    /// The same cells under other rules. `None` stands for plain sudoku.
    ///
    /// # Errors
    ///
    /// If the rules are for another size.
    pub fn with_rules(&self, rules: Option<Rules>) -> Result<Self> {
        match rules {
            Some(rules) if rules.size() != self.size() => Err(Error::Invalid(format!(
                "the rules are for {}, but the board is {}",
                rules.size(),
                self.size()
            ))),
            rules => Ok(BoardRef { rules: rules.as_ref(), ..self.view() }.to_board()),
        }
    }

    /// The rules of its variant, or `None` for plain sudoku.
    #[inline]
    pub fn rules(&self) -> Option<&Rules> {
        if let Storage::Other(.., rules) = &self.0 { rules.as_ref() } else { None }
    }

    #[inline]
    pub(crate) fn view(&self) -> BoardRef<'_> {
        BoardRef { size: self.size(), cells: self.cells(), rules: self.rules() }
    }

    /// The size of the board.
    #[inline]
    pub fn size(&self) -> Size {
        match &self.0 {
            Storage::Classic(_) => Size::CLASSIC,
            Storage::Other(size, ..) => *size,
        }
    }

    /// The cells, row by row, with 0 for a blank.
    #[inline]
    pub fn cells(&self) -> &[u8] {
        match &self.0 {
            Storage::Classic(cells) => cells,
            Storage::Other(_, cells, _) => cells,
        }
    }

    /// How many cells are given.
    pub fn clues(&self) -> usize {
        count_clues(self.cells())
    }

    #[inline]
    pub(crate) fn cells_mut(&mut self) -> &mut [u8] {
        match &mut self.0 {
            Storage::Classic(cells) => cells,
            Storage::Other(_, cells, _) => cells,
        }
    }

    /// The cells, if the board is a plain 9 x 9.
    #[inline]
    pub(crate) fn classic(&self) -> Option<&Cells> {
        if let Storage::Classic(cells) = &self.0 { Some(cells) } else { None }
    }

    #[inline]
    pub(crate) fn of_classic(cells: Cells) -> Self {
        Self(Storage::Classic(cells))
    }
}

impl From<Puzzle> for Board {
    fn from(puzzle: Puzzle) -> Self {
        Self::of_classic(puzzle.0)
    }
}

impl From<Grid> for Board {
    fn from(grid: Grid) -> Self {
        Self::of_classic(grid.0)
    }
}

/// It fails unless the board is a plain 9 x 9.
impl TryFrom<&Board> for Puzzle {
    type Error = Error;

    fn try_from(board: &Board) -> Result<Self> {
        board.view().only_plain("the type `Puzzle`")?;
        let other = || Error::Invalid(format!("the board is {}, not 9 x 9", board.size()));
        board.classic().copied().map(Self).ok_or_else(other)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let character = |&cell| if cell == 0 { '.' } else { character_of(cell).into() };
        self.cells().iter().map(character).try_for_each(|character| f.write_char(character))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.rules() {
            Some(rules) => write!(f, "Board({self}, {} {rules})", rules.variant()),
            None => write!(f, "Board({self})"),
        }
    }
}
