//! The build script. It works out the tables behind the numbering of grids, so that no run
//! has to. `src/classic/rank/tables.rs` says what each one holds.

// These are the library's modules, and only some of each is needed here.
#[expect(dead_code)]
#[path = "../../../base"]
mod base {
    pub mod bits;
    pub mod permutation;
}
#[expect(dead_code)]
#[path = "../.."]
mod classic {
    pub mod band;
}
#[path = "../layout.rs"]
mod layout;

mod classes;
mod counts;
mod partitions;
mod top_bands;

use std::io;
use std::path::Path;

use bytemuck::{Pod, cast_slice};

use classes::Classes;
use layout::{Class, PADDING};
use partitions::Partitions;
use top_bands::TopBands;

fn main() -> io::Result<()> {
    // Cargo runs this again whenever its code changes. It reads no other file.
    println!("cargo::rerun-if-changed=src/classic/rank/build");
    let partitions = Partitions::new();
    let members = Classes::new(&partitions);
    let top_bands = TopBands::new(&partitions, &members);
    let half_fillings = members.half_fillings();

    let mut classes = Vec::<Class>::new();
    let mut class_starts = vec![0];
    let mut first_top_band = 0;
    let mut reduced_grids = 0;
    for (&representative, size) in members.representatives.iter().zip(top_bands.class_sizes) {
        let class = counts::class(&partitions, &half_fillings, representative);
        classes.push(Class { first_top_band, ..class });
        first_top_band += size;
        reduced_grids += size * class.completions;
        class_starts.push(reduced_grids);
    }

    save("class_starts", &class_starts)?;
    save("classes", &classes)?;
    save("top_bands", &top_bands.by_class)?;
    save("top_band_places", &top_bands.places)?;
    save("top_rows", &top_bands.rows)?;
    save("members", &members.members())?;
    save("half_fillings", &[half_fillings, vec![0; PADDING]].concat())?;
    save("fillings", &members.fillings.concat())
}

fn save<T: Pod>(name: &str, table: &[T]) -> io::Result<()> {
    let folder = std::env::var_os("OUT_DIR").ok_or(io::Error::other("OUT_DIR is not set"))?;
    std::fs::write(Path::new(&folder).join(name), cast_slice(table))
}
