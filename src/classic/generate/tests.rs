use std::collections::HashSet;

use super::*;
use crate::board::Cells;
use crate::classic::solve::tests::plain_solutions;
use crate::files::encode::{Chunk, Encoder, Field, Format, Layout, LineEnding, Row};
use crate::testing::levels;

#[test]
fn the_vector_kernels_write_what_the_plain_code_writes() {
    use LineEnding::{Crlf, Lf};
    let formats =
        [Format::Text, Format::Line, Format::Pretty, Format::Csv, Format::Jsonl, Format::Npy];
    for (uniform, format, ending) in
        formats.into_iter().flat_map(|f| [(false, f, Lf), (false, f, Crlf), (true, f, Crlf)])
    {
        let encoder =
            Encoder::new(Layout::new(format).columns([Field::Solution]).line_ending(ending))
                .unwrap();
        assert_eq!(encoder.stencil().is_none(), format == Format::Pretty);
        let mut grids = Grids::new(3).uniform(uniform);
        let (mut fast, mut plain) = (Chunk::default(), Chunk::default());
        for positions in [0..2_880, 40_319..40_320, 40_333..40_400, 2_870..2_890] {
            let rows = positions.clone().map(|position| Row::of_grid(0, &grids.cells_at(position)));
            encoder.encode(rows, &mut plain).unwrap();
            for level in levels() {
                grids.level = level;
                grids.encode(positions.clone(), &encoder, &mut fast).unwrap();
                assert!(fast.bytes == plain.bytes, "{format} {positions:?} {level:?}");
                assert_eq!(fast.records, plain.records);
            }
        }
    }
}

#[test]
fn a_slot_has_another_top_band_in_every_round() {
    let grids = Grids::new(4);
    let rounds = grids.capacity() / 40_320;
    let tops = (0..rounds).map(|round| grids.cells_at(round * 40_320 + 77));
    let distinct: HashSet<[u8; 27]> = tops.map(|cells| *cells.first_chunk().unwrap()).collect();
    assert_eq!(distinct.len(), 2_612_736);
}

fn is_unique(cells: &Cells) -> bool {
    plain_solutions(cells).take(2).count() == 1
}

#[test]
fn puzzles_are_minimal_by_exhaustive_search() {
    for record in Puzzles::new(1).iter().take(12) {
        let (puzzle, solution) = record.unwrap();
        assert!(plain_solutions(&puzzle.0).eq([solution.0]));
        for cell in (0..81).filter(|&cell| puzzle.0[cell] != 0) {
            let mut fewer = puzzle.0;
            fewer[cell] = 0;
            assert!(!is_unique(&fewer), "{puzzle} can lose cell {cell}");
        }
    }
}
