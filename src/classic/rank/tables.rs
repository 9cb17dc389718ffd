//! The tables behind the numbering. The build script in `build/` works them out.

use super::layout::{
    BLOCK, CLASS_COUNT, Class, ClassMember, HALF_SPLITS, PARTITIONS, REDUCED_TOP_BANDS, ROW_ORDERS,
    RowsOfLabels, TopBand,
};
use crate::classic::band::{SPLITS, opposite};

/// The fillings of all representatives together.
const FILLING_COUNT: usize = include_bytes!(concat!(env!("OUT_DIR"), "/fillings")).len() / 16;

/// A file of the build script's, as a value. It does not compile unless the sizes agree.
macro_rules! table {
    ($name:literal) => {
        bytemuck::must_cast(*include_bytes!(concat!(env!("OUT_DIR"), "/", $name)))
    };
}

/// The first reduced grid of each class, and then their total.
pub static CLASS_STARTS: [u64; CLASS_COUNT + 1] = table!("class_starts");

pub static CLASSES: [Class; CLASS_COUNT] = table!("classes");

/// By class, and within a class by number.
pub static TOP_BANDS: [TopBand; REDUCED_TOP_BANDS] = table!("top_bands");

/// For each reduced top band by number, its place in [`TOP_BANDS`].
pub static TOP_BAND_PLACES: [u16; REDUCED_TOP_BANDS] = table!("top_band_places");

/// The labels of each row that a top band can have.
pub static TOP_ROWS: [[u8; 16]; HALF_SPLITS * 3 * ROW_ORDERS] = table!("top_rows");

pub static MEMBERS: [ClassMember; PARTITIONS * PARTITIONS] = table!("members");

/// For each member, half its number of fillings. That is always whole, and fits a byte.
pub static HALF_FILLINGS: [[u8; PARTITIONS]; PARTITIONS] = table!("half_fillings");

/// By class, and within a class ascending.
pub static FILLINGS: [RowsOfLabels; FILLING_COUNT] = table!("fillings");

impl Class {
    /// The member that a lower band with these splits is.
    #[inline(always)]
    pub fn member(&self, [a, b, c]: [usize; 3]) -> usize {
        let bands = &self.lower_bands[a];
        usize::from(bands.second[b]) * PARTITIONS + usize::from(bands.third[c])
    }

    /// Half the fillings of band 2, and of band 3, under each choice of a block.
    #[inline(always)]
    pub fn half_fillings_in_block(&self, run: usize, block: usize) -> [[u8; BLOCK]; 2] {
        let (a, b) = (run / SPLITS, run % SPLITS);
        let (upper, lower) = (&self.lower_bands[a], &self.lower_bands[opposite(a)]);
        let upper_row = &HALF_FILLINGS[usize::from(upper.second[b])];
        let lower_row = &HALF_FILLINGS[usize::from(lower.second[opposite(b)])];
        let [mut second, mut third] = [[0; BLOCK]; 2];
        for step in 0..BLOCK {
            let c = block * BLOCK + step;
            second[step] = upper_row[usize::from(upper.third[c])];
            third[step] = lower_row[usize::from(lower.third[opposite(c)])];
        }
        [second, third]
    }
}

impl ClassMember {
    /// Its map, a value in each byte.
    #[inline(always)]
    pub fn unpacked(self) -> [u8; 16] {
        let mut values = [0; 16];
        for (pair, packed) in values.as_chunks_mut().0.iter_mut().zip(self.map) {
            *pair = [packed & 15, packed >> 4];
        }
        values
    }
}
