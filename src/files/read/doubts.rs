//! Noticing a file whose boards were read with the wrong box, or with 0 as a blank where it is a digit.
//!
//! A single board can suggest either mistake by chance, so a doubt stands only while all boards support it.

use super::options::Options;
use super::spelling::symbols_from_zero;
use crate::base::option_names::option_with;
use crate::board::{BoardRef, BoxDoubt, Size};

pub struct Doubts {
    size: Size,
    of_box: Option<BoxDoubt>,
    /// Whether some board would be a solved grid if 0 were a digit. This becomes `None` once a board has the
    /// highest digit.
    is_from_zero: Option<bool>,
}

impl Doubts {
    pub fn new(size: Size, options: &Options, lacks_zeros: bool) -> Self {
        let has_symbols = options.symbols.is_some_and(|all| all.characters()[0] != b'0');
        Self {
            size,
            of_box: (!options.knows_box).then(|| BoxDoubt::new(size)),
            is_from_zero: (!lacks_zeros && !has_symbols).then_some(false),
        }
    }

    pub fn are_settled(&self) -> bool {
        self.is_from_zero.is_none() && self.of_box.as_ref().is_none_or(BoxDoubt::is_settled)
    }

    pub fn add(&mut self, board @ BoardRef { cells, .. }: BoardRef<'_>) {
        self.of_box.iter_mut().for_each(|doubt| doubt.add(board));
        self.is_from_zero.take_if(|_| cells.contains(&(self.size.side() as u8)));
        if let Some(is_from_zero) = &mut self.is_from_zero {
            *is_from_zero |=
                board.with_cells(&Vec::from_iter(cells.iter().map(|cell| cell + 1))).is_solved();
        }
    }

    pub fn objection(&self) -> Option<String> {
        let from_zero = (self.is_from_zero == Some(true)).then(|| {
            let symbols = option_with("symbols", symbols_from_zero(self.size));
            format!("the digits seem to count from 0, which needs {symbols}; in an array, add 1")
        });
        from_zero.or_else(|| self.of_box.as_ref()?.objection())
    }
}
