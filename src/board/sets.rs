//! Units, peers and sets of cells.
//!
//! A set keeps each band in a 32-bit word of its own, which is how the solver's vectors hold
//! it. So a cell has two numbers: its *cell*, from 0 to 80 row by row, and its *spot*, the
//! number of its bit.

use crate::base::bits;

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

/// For each spot, the numbers of its row, its column and its box.
pub const UNITS_OF: [[u8; 3]; SPOTS] = {
    let mut units = [[0; 3]; SPOTS];
    let mut index = 0;
    while index < 27 * 9 {
        let unit = index / 9;
        units[spot_of(UNITS[unit][index % 9] as usize)][unit / 9] = unit as u8;
        index += 1;
    }
    units
};

/// For each spot, the cells of its row, its column and its box.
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

/// The set that has these cells in each of the three bands.
#[inline(always)]
pub const fn in_each_band(cells: u32) -> CellSet {
    cells as u128 | (cells as u128) << 32 | (cells as u128) << 64
}

/// The rows, columns and boxes that hold any of these cells.
#[inline(always)]
pub fn seen_from(cells: CellSet) -> CellSet {
    let mut bands = [cells as u32, (cells >> 32) as u32, (cells >> 64) as u32];
    let stacked = bands[0] | bands[1] | bands[2];
    let columns = (stacked | stacked >> 9 | stacked >> 18) & 0o777;
    for band in &mut bands {
        let triads = (*band | *band >> 1 | *band >> 2) & 0o111_111_111;
        let rows = (triads | triads >> 3 | triads >> 6) & 0o001_001_001;
        let boxes = (triads | triads >> 9 | triads >> 18) & 0o111;
        // Each product copies a unit's one bit to all its cells.
        *band = (rows * 0o777) | (boxes * 0o007_007_007) | (columns * 0o001_001_001);
    }
    cell_set(&bands)
}

#[inline(always)]
pub const fn spot_of(cell: usize) -> usize {
    cell / 27 * 32 + cell % 27
}

#[inline(always)]
pub const fn cell_at(spot: usize) -> usize {
    spot / 32 * 27 + spot % 32
}

/// The spots of a set, ascending.
#[inline(always)]
pub fn spots(set: CellSet) -> impl Iterator<Item = usize> + Clone {
    bits::ones(set)
}

#[cfg(test)]
#[test]
fn what_cells_see_is_their_peers_and_themselves() {
    let mut rng = crate::testing::rng(31);
    for size in 0..500 {
        let cells: CellSet = (0..size % 7).fold(0, |set, _| set | 1 << spot_of(rng.below(81)));
        assert_eq!(seen_from(cells), spots(cells).fold(cells, |seen, at| seen | PEERS[at]));
    }
}
