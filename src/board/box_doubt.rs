//! Noticing boards that were taken to have the usual box, but have another.

use super::{Board, BoardRef, Size, Variant, first_clash};
use crate::base::error::{Error, Result};
use crate::base::option_names::option_with;

/// What the boards so far say about their box. They must have one size.
pub struct BoxDoubt {
    usual: Size,
    /// The other boxes that all of them fit. Real data rules these out within a board or two.
    others: Vec<Size>,
    breaks_usual: bool,
}

impl BoxDoubt {
    pub fn new(size: Size) -> Self {
        let side = size.side();
        let boxes = (2..side).filter_map(|rows| Size::of_box(rows, side / rows).ok());
        let is_rival =
            |other: &Size| size.has_usual_box() && other.side() == side && *other != size;
        Self { usual: size, others: boxes.filter(is_rival).collect(), breaks_usual: false }
    }

    pub fn add(&mut self, board: BoardRef<'_>) {
        // A jigsaw has no boxes.
        if board.variant() != Some(Variant::Jigsaw) {
            let fits = |size| first_clash(BoardRef::plain(size, board.cells)).is_none();
            self.others.retain(|&other| fits(other));
            self.breaks_usual |= !self.others.is_empty() && !fits(self.usual);
        }
    }

    /// Whether no other box is left.
    pub fn is_settled(&self) -> bool {
        self.others.is_empty()
    }

    /// What to tell the user, if the boards break the usual box but all fit another.
    pub fn objection(&self) -> Option<String> {
        let other = self.others.first().filter(|_| self.breaks_usual)?.box_text();
        let (usual, flag) = (self.usual.box_text(), option_with("box", &other));
        Some(format!(
            "the boards break the usual box of {usual}, but all fit {other}, which needs {flag}"
        ))
    }
}

impl Board {
    /// Checks boards whose box nobody has stated, as a [`Reader`](crate::Reader) does. Boards of each size
    /// are judged separately.
    ///
    /// # Errors
    ///
    /// If some break the usual box, but all fit another. The error names that box.
    #[doc(hidden)]
    pub fn check_box<'a>(boards: impl IntoIterator<Item = &'a Self>) -> Result<()> {
        let mut doubts: Vec<BoxDoubt> = vec![];
        for board in boards {
            let known = doubts.iter().position(|doubt| doubt.usual == board.size());
            let at = known.unwrap_or(doubts.len());
            doubts.extend(known.is_none().then(|| BoxDoubt::new(board.size())));
            doubts[at].add(board.view());
        }
        doubts.iter().find_map(BoxDoubt::objection).map_or(Ok(()), |it| Err(Error::Invalid(it)))
    }
}
