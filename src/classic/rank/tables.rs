//! The tables behind the numbering. The build script in `build/` works them out.

use super::layout::{
    BLOCK, CLASS_COUNT, Class, ClassMember, HALF_SPLITS, LowerBands, PADDING, PARTITIONS,
    REDUCED_TOP_BANDS, ROW_ORDERS, RowsOfLabels, TopBand,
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

/// For each member, half its number of fillings. That number is always even, and half of it fits a byte.
pub static HALF_FILLINGS: [u8; PARTITIONS * PARTITIONS + PADDING] = table!("half_fillings");

/// By class, and within a class ascending.
pub static FILLINGS: [RowsOfLabels; FILLING_COUNT] = table!("fillings");

/// For each 2^32 reduced grids, the class of the first.
static CLASS_GUIDE: [u8; 1 << 10] = {
    let (mut guide, mut entry, mut class) = ([0; _], 0, 0);
    while entry < guide.len() {
        while class + 1 < CLASS_COUNT && CLASS_STARTS[class + 1] <= (entry as u64) << 32 {
            class += 1;
        }
        guide[entry] = class as u8;
        entry += 1;
    }
    guide
};

/// The number of a reduced grid's class.
#[inline(always)]
pub fn class_of(reduced: u64) -> usize {
    let mut class = usize::from(CLASS_GUIDE[(reduced >> 32) as usize]);
    while CLASS_STARTS[class + 1] <= reduced {
        class += 1;
    }
    class
}

/// The first two boxes of band 2 and of band 3. Each band has those of its first, and the split of its second.
pub type RunBoxes<'a> = [(&'a LowerBands, usize); 2];

/// Half the fillings of band 2, and of band 3, under each choice of a block.
#[inline(always)]
pub fn half_fillings_in_block(run: RunBoxes<'_>, block: usize) -> [[u8; BLOCK]; 2] {
    let [(upper, upper_split), (lower, lower_split)] = run;
    let upper_row = &HALF_FILLINGS[upper.member_row(upper_split)..][..PADDING];
    let lower_row = &HALF_FILLINGS[lower.member_row(lower_split)..][..PADDING];
    let upper_boxes = &upper.third.as_chunks::<BLOCK>().0[block];
    // Band 3 has the opposite splits, which run backwards.
    let lower_boxes = &lower.third.as_chunks::<BLOCK>().0[SPLITS / BLOCK - 1 - block];
    let [mut second, mut third] = [[0; BLOCK]; 2];
    for step in 0..BLOCK {
        second[step] = upper_row[usize::from(upper_boxes[step])];
        third[step] = lower_row[usize::from(lower_boxes[BLOCK - 1 - step])];
    }
    [second, third]
}

impl Class {
    #[inline(always)]
    pub fn run(&self, run: usize) -> RunBoxes<'_> {
        let (a, b) = (run / SPLITS, run % SPLITS);
        [(&self.lower_bands[a], b), (&self.lower_bands[opposite(a)], opposite(b))]
    }
}

impl LowerBands {
    /// The member of the band whose second and third box have these splits.
    #[inline(always)]
    pub fn member(&self, second: usize, third: usize) -> usize {
        self.member_row(second) + usize::from(self.third[third])
    }

    #[inline(always)]
    fn member_row(&self, second: usize) -> usize {
        usize::from(self.second[second]) * PARTITIONS
    }
}

impl ClassMember {
    /// The map, with a value in each byte.
    #[inline(always)]
    pub fn unpacked(self) -> [u8; 16] {
        let mut values = [0; 16];
        for (pair, packed) in values.as_chunks_mut().0.iter_mut().zip(self.map) {
            *pair = [packed & 15, packed >> 4];
        }
        values
    }
}
