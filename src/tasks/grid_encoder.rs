//! Solved grids of 9 x 9 into a chunk: through a stencil where the layout allows, and otherwise as rows.

use std::ops::Range;

use fearless_simd::Level;

use crate::base::error::Result;
use crate::board::Cells;
use crate::classic::generate::{ClassicGrids, Stencil};
use crate::files::encode::{Chunk, Encoder};

pub struct GridEncoder<'a> {
    encoder: &'a Encoder,
    stencil: Option<Stencil>,
}

impl<'a> GridEncoder<'a> {
    pub fn new(encoder: &'a Encoder) -> Self {
        let trace = || Stencil::trace(|cells| encoder.encode_grid(cells));
        Self { encoder, stencil: encoder.varies_only_in_cells().then(trace).flatten() }
    }

    /// Overwrites `chunk` with the grids at `positions`. With a stencil, this is the fast path of
    /// the main job: the grids go straight to bytes.
    pub fn encode_range(
        &self,
        grids: &ClassicGrids,
        positions: Range<u128>,
        chunk: &mut Chunk,
    ) -> Result<()> {
        let Some(stencil) = &self.stencil else {
            return self.encode_list(positions.start as u64, &grids.cells_in(positions), chunk);
        };
        chunk.records = (positions.end - positions.start) as u64;
        grids.write_through(stencil, positions, &mut chunk.bytes);
        Ok(())
    }

    /// Overwrites `chunk` with these grids, which are numbered from `first`.
    pub fn encode_list(&self, first: u64, grids: &[Cells], chunk: &mut Chunk) -> Result<()> {
        let Some(stencil) = &self.stencil else {
            return self.encoder.encode_grids(first, grids.as_flattened(), chunk);
        };
        chunk.records = grids.len() as u64;
        stencil.records(Level::new(), grids.len(), &mut chunk.bytes).push_grids(grids);
        Ok(())
    }
}

#[cfg(test)]
#[test]
fn the_stencil_writes_what_the_plain_encoder_writes() {
    use crate::Format::{Csv, Json, Jsonl, Line, Npy, Pretty, Text};
    use crate::files::encode::Row;
    use crate::options::LineEnding::{Crlf, Lf};
    use crate::{Board, Field, Layout};

    for format in [Text, Line, Pretty, Csv, Jsonl, Json, Npy] {
        for (uniform, ending) in [(false, Lf), (false, Crlf), (true, Crlf)] {
            let layout = Layout::new(format).columns([Field::Solution]).line_ending(ending);
            let encoder = Encoder::new(layout).unwrap();
            let grid_encoder = GridEncoder::new(&encoder);
            assert_eq!(grid_encoder.stencil.is_none(), format == Pretty);
            let mut grids = ClassicGrids::new(crate::Grids::new(3).uniform(uniform).recipe());
            let (mut fast, mut plain) = (Chunk::default(), Chunk::default());
            for positions in [0..2_880, 40_319..40_320, 40_333..40_400, 2_870..2_890] {
                let rows = positions
                    .clone()
                    .map(|at| Row::of_grid(0, Board::of_classic(grids.cells_at(at))));
                encoder.encode(rows, &mut plain).unwrap();
                for level in crate::testing::levels() {
                    grids.level = level;
                    grid_encoder.encode_range(&grids, positions.clone(), &mut fast).unwrap();
                    assert!(fast.bytes == plain.bytes, "{format} {positions:?} {level:?}");
                    assert_eq!(fast.records, plain.records);
                }
            }
        }
    }
}
