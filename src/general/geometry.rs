//! The units of one size, as tables. Solving and grading know the shape of a board only through these tables.

use std::sync::OnceLock;

use crate::base::bits::ones;
use crate::board::{LONGEST_SIDE, Size};

/// The longest edge of a box.
const LONGEST_EDGE: usize = LONGEST_SIDE / 2;

/// One of the units that a cell is in.
#[derive(Clone, Copy, Default)]
pub struct UnitPlace {
    pub unit: u8,
    /// The cell's place in the unit, from 0.
    pub place: u8,
}

/// Two units that share several cells. Each comes with the places of the shared cells in it.
pub type Crossing = [(usize, u32); 2];

pub struct Geometry {
    pub side: usize,
    /// The cells of all rows, then of all columns, then of all boxes.
    members: Vec<u16>,
    /// For each cell, its row, its column and its box.
    pub homes: Vec<[UnitPlace; 3]>,
    /// Each in both orders.
    pub crossings: Vec<Crossing>,
    /// The cells of each unit as bits, if the board fits in a word.
    pub unit_sets: Option<Vec<u64>>,
}

impl Geometry {
    pub fn of(size: Size) -> &'static Self {
        static ALL: [[OnceLock<Box<Geometry>>; LONGEST_EDGE]; LONGEST_EDGE] =
            [const { [const { OnceLock::new() }; LONGEST_EDGE] }; LONGEST_EDGE];
        ALL[size.box_rows() - 1][size.box_columns() - 1].get_or_init(|| Self::new(size).into())
    }

    fn new(size: Size) -> Self {
        let side = size.side();
        let members = Vec::from_iter(size.units().flatten().map(|cell| cell as u16));
        let mut homes = vec![[UnitPlace::default(); 3]; size.cells()];
        for (at, &cell) in members.iter().enumerate() {
            let home = UnitPlace { unit: (at / side) as u8, place: (at % side) as u8 };
            homes[usize::from(cell)][at / size.cells()] = home;
        }

        // For each two units, the places in the first of the cells that they share.
        let units = members.len() / side;
        let mut shared = vec![vec![0u32; units]; units];
        for homes in &homes {
            for (own, other) in homes.iter().flat_map(|own| homes.map(|other| (own, other))) {
                shared[usize::from(own.unit)][usize::from(other.unit)] |= 1 << own.place;
            }
        }
        let pairs = (0..units).flat_map(|a| (0..units).map(move |b| (a, b)));
        let crossing = pairs.filter(|&(a, b)| a != b && shared[a][b].count_ones() > 1);
        let crossings = crossing.map(|(a, b)| [(a, shared[a][b]), (b, shared[b][a])]).collect();
        let set_of = |unit: &[u16]| unit.iter().fold(0, |set, cell| set | 1 << cell);
        let fits = size.cells() <= u64::BITS as usize;
        let unit_sets = fits.then(|| members.chunks(side).map(set_of).collect());
        Self { side, members, homes, crossings, unit_sets }
    }

    pub fn units(&self) -> usize {
        self.members.len() / self.side
    }

    #[inline]
    pub fn cell_at(&self, unit: usize, place: usize) -> usize {
        self.members[unit * self.side + place].into()
    }

    /// The cells at a set of a unit's places.
    #[inline]
    pub fn cells_at(&self, unit: usize, places: u32) -> impl Iterator<Item = usize> {
        ones(places).map(move |place| self.cell_at(unit, place))
    }

    /// The other cells of a cell's units. Those in two of them come twice.
    pub fn peers(&self, cell: usize) -> impl Iterator<Item = usize> + Clone {
        let unit =
            |home: UnitPlace| &self.members[usize::from(home.unit) * self.side..][..self.side];
        let all = self.homes[cell].into_iter().flat_map(unit).map(|&peer| usize::from(peer));
        all.filter(move |&peer| peer != cell)
    }

    pub fn are_peers(&self, a: usize, b: usize) -> bool {
        a != b && self.homes[a].iter().zip(self.homes[b]).any(|(own, other)| own.unit == other.unit)
    }
}
