//! The units of a board, as tables. Solving and grading know the shape of a board only through these tables.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::bitboard::CellMasks;
use crate::base::bits::{ones, set_of};
use crate::board::{BoardRef, LONGEST_SIDE, Size, Variant};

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
    /// The cells of all rows, then of all columns, then of all boxes or regions, then of any diagonals.
    members: Vec<u16>,
    /// For each cell, its row, its column and its box or region.
    pub homes: Vec<[UnitPlace; 3]>,
    /// For each cell, the diagonals that it is on. It is empty unless the diagonals are units.
    diagonals: Vec<Vec<UnitPlace>>,
    /// Each in both orders.
    pub crossings: Vec<Crossing>,
    pub(super) masks: OnceLock<Option<Box<CellMasks>>>,
}

/// The geometry of a board. Only a jigsaw has one of its own, so other boards need no counting of references.
#[derive(Clone)]
pub enum SharedGeometry {
    OfSize(&'static Geometry),
    OfJigsaw(Arc<Geometry>),
}

impl Deref for SharedGeometry {
    type Target = Geometry;

    #[inline(always)]
    fn deref(&self) -> &Geometry {
        match self {
            Self::OfSize(geometry) => geometry,
            Self::OfJigsaw(geometry) => geometry,
        }
    }
}

impl Geometry {
    pub fn of(board: BoardRef<'_>) -> SharedGeometry {
        static ALL: [[[OnceLock<Box<Geometry>>; LONGEST_EDGE]; LONGEST_EDGE]; 2] =
            [const { [const { [const { OnceLock::new() }; LONGEST_EDGE] }; LONGEST_EDGE] }; 2];
        let new = || Self::new(board.size, &board.units());
        let all = match board.variant() {
            Some(Variant::Jigsaw) => return SharedGeometry::OfJigsaw(new().into()),
            variant => &ALL[usize::from(variant == Some(Variant::Diagonal))],
        };
        let own = &all[board.size.box_rows() - 1][board.size.box_columns() - 1];
        SharedGeometry::OfSize(own.get_or_init(|| new().into()))
    }

    fn new(size: Size, units: &[Vec<usize>]) -> Self {
        let (side, has_diagonals) = (size.side(), units.len() > 3 * size.side());
        let members = Vec::from_iter(units.iter().flatten().map(|&cell| cell as u16));
        let mut homes = vec![[UnitPlace::default(); 3]; size.cells()];
        let mut diagonals = vec![vec![]; if has_diagonals { size.cells() } else { 0 }];
        for (at, &cell) in members.iter().enumerate() {
            let home = UnitPlace { unit: (at / side) as u8, place: (at % side) as u8 };
            match homes[usize::from(cell)].get_mut(at / size.cells()) {
                Some(own) => *own = home,
                None => diagonals[usize::from(cell)].push(home),
            }
        }
        let geometry =
            Self { side, members, homes, diagonals, crossings: vec![], masks: OnceLock::new() };
        Self { crossings: geometry.find_crossings(), ..geometry }
    }

    fn find_crossings(&self) -> Vec<Crossing> {
        // For each two units, the places in the first of the cells that they share.
        let units = self.units();
        let mut shared = vec![vec![0u32; units]; units];
        for cell in 0..self.homes.len() {
            for own in self.all_homes(cell) {
                for other in self.all_homes(cell) {
                    shared[usize::from(own.unit)][usize::from(other.unit)] |= 1 << own.place;
                }
            }
        }
        let pairs = (0..units).flat_map(|a| (0..units).map(move |b| (a, b)));
        let crossing = pairs.filter(|&(a, b)| a != b && shared[a][b].count_ones() > 1);
        crossing.map(|(a, b)| [(a, shared[a][b]), (b, shared[b][a])]).collect()
    }

    #[inline(always)]
    pub fn diagonals_at(&self, cell: usize) -> &[UnitPlace] {
        self.diagonals.get(cell).map_or(&[], Vec::as_slice)
    }

    /// All units that a cell is in.
    #[inline]
    pub fn all_homes(&self, cell: usize) -> impl Iterator<Item = UnitPlace> + Clone {
        self.homes[cell].iter().chain(self.diagonals_at(cell)).copied()
    }

    pub fn units(&self) -> usize {
        self.members.len() / self.side
    }

    #[inline]
    pub fn cell_at(&self, unit: usize, place: usize) -> usize {
        self.members[unit * self.side + place].into()
    }

    /// The cells of a unit as bits, on a board of up to 9 x 9.
    pub fn set_of(&self, unit: usize) -> u128 {
        set_of((0..self.side).map(|place| self.cell_at(unit, place)))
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
        let all = self.all_homes(cell).flat_map(unit).map(|&peer| usize::from(peer));
        all.filter(move |&peer| peer != cell)
    }

    pub fn are_peers(&self, a: usize, b: usize) -> bool {
        a != b && self.all_homes(a).any(|own| self.all_homes(b).any(|other| own.unit == other.unit))
    }
}
