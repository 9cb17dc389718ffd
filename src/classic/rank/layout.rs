//! The shape of the tables, shared by the build script that writes them and the code that
//! reads them. They are read at random, so each entry is as small as it can be.

use bytemuck::{Pod, Zeroable};

use crate::classic::band::SPLITS;

#[cfg(target_endian = "big")]
compile_error!("the tables and the vector code need a little-endian processor");

pub const CLASS_COUNT: usize = 44;

/// The ways to divide nine labels into three unordered columns: 9! / (3!^3 x 3!).
pub const PARTITIONS: usize = 280;

/// Zeros after the table of half fillings. With them, any `u16` may index a row with no bounds check.
pub const PADDING: usize = 1 << 16;

/// The lower half of the splits. The other half swaps the two boxes.
pub const HALF_SPLITS: usize = SPLITS / 2;

/// The orders of one row in the second and the third box.
pub const ROW_ORDERS: usize = 6 * 6;

/// Top bands whose first row ascends in each box and ends in the last label.
pub const REDUCED_TOP_BANDS: usize = HALF_SPLITS * ROW_ORDERS * ROW_ORDERS;

/// The choices for the first two stacks' lower column sets. Each is a *run* of 56 choices.
pub const RUNS: usize = HALF_SPLITS * SPLITS;

/// A run is cut into seven blocks of this many choices, which is the width of a vector.
pub const BLOCK: usize = 8;

/// The guide has an entry for every this many completions. At most [`BLOCK`] runs start among them.
pub const GUIDE_STEP: u32 = 1 << 15;

/// Enough for the class with the most completions, which has 108,374,976.
pub const GUIDE_LENGTH: usize = 832;

/// Where the stacks start in a member's map.
pub const STACKS_AT: usize = 9;

/// What is known of the grids under a class's representative.
///
/// Completions are counted in fours here, since each band has an even number of fillings.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Class {
    /// The reduced grids under each of its top bands. This one is not in fours.
    pub completions: u64,
    /// The place of its first top band.
    pub first_top_band: u64,
    /// For each stack, each label's place in the representative's written-out partition.
    pub places: [[u8; 16]; 3],
    /// By stack and split, the columns of a lower box. Byte `4m + c` is member `m` of column `c`.
    pub lower_boxes: [[[u8; 16]; SPLITS]; 3],
    /// By the split of the first stack.
    pub lower_bands: [LowerBands; SPLITS],
    /// The run that holds each [`GUIDE_STEP`]th completion.
    pub guide: [u16; GUIDE_LENGTH],
    /// The completions before each run, and then all of them, repeated to fill a vector.
    pub run_starts: [u32; RUNS + BLOCK],
    /// By run, its completions before each block, and then all of them.
    pub block_starts: [[u16; BLOCK]; RUNS],
}

/// The lower bands that have one first box.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LowerBands {
    /// The relabelling that makes that box standard.
    pub standard: [u8; 16],
    /// By split, the partition of the second box once it is.
    pub second: [u16; SPLITS],
    /// Like `second`, for the third box.
    pub third: [u16; SPLITS],
}

/// A reduced top band, and how it relates to the representative of its class.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct TopBand {
    /// The low halves have its label for each of the representative's. The high halves have,
    /// for each of its columns, the representative's, as `4 * stack + column in the stack`.
    pub labels_and_columns: [u8; 9],
    pub class: u8,
    /// The numbers of its rows.
    pub rows: [u16; 3],
}

/// How a member relates to the representative of its class.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(8))]
pub struct ClassMember {
    /// The representative's label for each of the nine labels, then its stack for each of the
    /// three stacks. Each takes half a byte, the low half first.
    pub map: [u8; 6],
    /// The place of the class's first filling.
    pub first_filling: u16,
}

/// A filling of a representative. Byte `l` holds the row of label `l` in each stack, in two
/// bits each. Label `r` stands in row `r` of the first stack, which fixes the row order.
pub type RowsOfLabels = [u8; 16];

/// Orders fillings by the rows of label 8, then of label 7, and so on.
#[inline(always)]
pub fn filling_key(filling: &RowsOfLabels) -> u128 {
    u128::from_le_bytes(*filling)
}
