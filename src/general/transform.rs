//! The ways to rearrange and relabel a board. The draws are frozen.

use fearless_simd::{Level, dispatch, prelude::*, u8x32};

use crate::board::{Board, Purpose, Size};

/// A vector has room for the longest side, and a blank.
pub const LANES: usize = 32;

/// Where the rows and columns of an equivalent board come from, and what each digit becomes.
#[derive(Clone, Copy)]
pub struct Transform {
    pub rows: [u8; LANES],
    pub columns: [u8; LANES],
    /// A blank stays 0.
    pub digits: [u8; LANES],
}

impl Transform {
    pub const NONE: Self = {
        let mut same = [0; LANES];
        let mut at = 0;
        while at < LANES {
            same[at] = at as u8;
            at += 1;
        }
        Self { rows: same, columns: same, digits: same }
    };

    /// The transform that some choices make. `choose` is given the number of ways for each, in an
    /// order that depends on nothing but the other arguments. Different choices give different
    /// transforms.
    ///
    /// The transform that `choose` picks. The first `fixed` bands and stacks stay where they are, with their
    /// lines. If there is a `first_digit`, the digit 1 is renamed to it.
    #[inline]
    pub fn chosen(
        size: Size,
        fixed: usize,
        first_digit: Option<u8>,
        mut choose: impl FnMut(usize) -> usize,
    ) -> Self {
        let side = size.side();
        let mut transform = Self::NONE;
        transform.digits.swap(1, first_digit.unwrap_or(1).into());
        let free = &mut transform.digits[1 + usize::from(first_digit.is_some())..=side];
        permute(free, 1, &mut choose);
        let (rows, columns) = (&mut transform.rows, &mut transform.columns);
        for (lines, width) in [(columns, size.box_columns()), (rows, size.box_rows())] {
            let free = &mut lines[fixed * width..side];
            permute(free, width, &mut choose);
            free.chunks_mut(width).for_each(|group| permute(group, 1, &mut choose));
        }
        transform
    }

    /// Appends the transformed board to `out`. A row takes two shuffles: one moves its cells, and
    /// one renames them.
    pub fn apply(&self, level: Level, board: &PaddedRows, out: &mut Vec<u8>) {
        let side = board.0.len();
        let start = out.len();
        // Rows are stored as whole vectors, so the last needs room after it.
        out.resize(start + side * side + LANES, 0);
        dispatch!(level, simd => {
            let columns = u8x32::load_array(simd, self.columns);
            let digits = u8x32::load_array(simd, self.digits);
            for (at, &row) in self.rows[..side].iter().enumerate() {
                let moved = u8x32::load_array_ref(simd, &board.0[usize::from(row)]).swizzle_dyn(columns);
                digits.swizzle_dyn(moved).store_slice(&mut out[start + at * side..][..LANES]);
            }
        });
        out.truncate(start + side * side);
    }
}

/// A board with each row in a vector of its own.
pub struct PaddedRows(pub(super) Vec<[u8; LANES]>);

impl PaddedRows {
    pub fn of(size: Size, cells: &[u8]) -> Self {
        Self::new(size.side(), |row, column| cells[row * size.side() + column])
    }

    pub fn new(side: usize, cell_at: impl Fn(usize, usize) -> u8) -> Self {
        let row = |row| {
            std::array::from_fn(|column| if column < side { cell_at(row, column) } else { 0 })
        };
        Self((0..side).map(row).collect())
    }
}

/// Puts groups of `width` items in a chosen order.
#[inline(always)]
fn permute(items: &mut [u8], width: usize, choose: &mut impl FnMut(usize) -> usize) {
    let groups = items.len() / width;
    for group in 0..groups.saturating_sub(1) {
        let other = group + choose(groups - group);
        (0..width).for_each(|at| items.swap(group * width + at, other * width + at));
    }
}

/// One copy of one record: an equivalent that is drawn uniformly, and independently of other copies. Only a
/// board with square boxes can be transposed.
pub fn equivalent(board: &Board, seed: u64, index: u64, copy: u64) -> Board {
    let size = board.size();
    let side = size.side();
    let mut rng = Purpose::Equivalents.key(seed).child(index).child(copy).rng();
    let is_transposed = size.box_rows() == size.box_columns() && rng.below(2) == 1;
    let rows = PaddedRows::new(side, |row, column| {
        board.cells()[if is_transposed { column * side + row } else { row * side + column }]
    });
    let mut cells = vec![];
    Transform::chosen(size, 0, None, |ways| rng.below(ways)).apply(Level::new(), &rows, &mut cells);
    Board::of(size, &cells)
}
