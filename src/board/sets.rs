//! Units, peers and sets of cells.
//!
//! A set keeps each band in a 32-bit word of its own, which is how the solver's vectors hold
//! it. So a cell has two numbers: its *cell*, from 0 to 80 row by row, and its *spot*, the
//! number of its bit.

use crate::bits;

/// A set of cells, a bit for each spot.
pub type CellSet = u128;

/// One past the last spot, rounded up to whole words.
pub const SPOTS: usize = 96;

/// The 27 cells of a band, in the band's word.
pub const BAND: u32 = 0o777_777_777;

pub const ALL_CELLS: CellSet = in_each_band(BAND);

/// The cells of the nine rows, then the nine columns, then the nine boxes.
pub const UNITS: [[u8; 9]; 27] = {
    let mut units = [[0; 9]; 27];
    let mut cell = 0;
    while cell < 81 {
        let (row, column) = (cell / 9, cell % 9);
        units[row][column] = cell as u8;
        units[9 + column][row] = cell as u8;
        units[18 + row / 3 * 3 + column / 3][row % 3 * 3 + column % 3] = cell as u8;
        cell += 1;
    }
    units
};

/// The cells of each of the [`UNITS`].
pub const UNIT_SETS: [CellSet; 27] = {
    let mut sets = [0; 27];
    let mut index = 0;
    while index < 27 * 9 {
        sets[index / 9] |= 1 << spot_of(UNITS[index / 9][index % 9] as usize);
        index += 1;
    }
    sets
};

/// For each spot, its row, its column and its box.
pub const UNITS_AT: [[CellSet; 3]; SPOTS] = {
    let mut units = [[0; 3]; SPOTS];
    let mut index = 0;
    while index < 27 * 9 {
        let unit = index / 9;
        units[spot_of(UNITS[unit][index % 9] as usize)][unit / 9] = UNIT_SETS[unit];
        index += 1;
    }
    units
};

/// For each spot, the other cells of its row, column and box. Every bit of a set has an entry,
/// so that looking one up needs no bounds check.
pub const PEERS: [CellSet; 128] = {
    let mut peers = [0; 128];
    let mut spot = 0;
    while spot < SPOTS {
        let [row, column, block] = UNITS_AT[spot];
        peers[spot] = (row | column | block) & !(1 << spot);
        spot += 1;
    }
    peers
};

/// The set whose bands are the first three words.
#[inline(always)]
pub fn cell_set(bands: &[u32]) -> CellSet {
    u128::from(bands[0]) | u128::from(bands[1]) << 32 | u128::from(bands[2]) << 64
}

/// The same cells of all three bands.
pub const fn in_each_band(cells: u32) -> CellSet {
    cells as u128 * (1 | 1 << 32 | 1 << 64)
}

#[inline(always)]
pub const fn spot_of(cell: usize) -> usize {
    cell / 27 * 32 + cell % 27
}

/// The spots of a set, ascending.
#[inline(always)]
pub fn spots(set: CellSet) -> impl Iterator<Item = usize> + Clone {
    bits::ones(set)
}
