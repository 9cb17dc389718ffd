//! The ways to complete a top band, counted once for each class under its representative.

use std::array::from_fn;

use bytemuck::Zeroable;

use crate::classes::boxes_of;
use crate::classic::band::{SPLITS, Triples, opposite, share};
use crate::layout::{BLOCK, Class, GUIDE_STEP, LowerBands, PARTITIONS, RUNS};
use crate::partitions::Partitions;

pub fn class(partitions: &Partitions, half_fillings: &[u8], representative: usize) -> Class {
    let boxes = boxes_of(representative);
    let columns = boxes.map(|top| from_fn(|split| share(&partitions.triples(top), split)));
    let [first, second, third] = columns.map(|all| all.map(|triples| partitions.number(&triples)));
    let mut class = Class {
        places: boxes.map(|top| partitions.places(top)),
        lower_boxes: columns.map(|all| all.map(members_of)),
        lower_bands: first.map(|first| LowerBands {
            standard: partitions.places(first),
            second: second.map(|partition| partitions.relative_to(first)[partition]),
            third: third.map(|partition| partitions.relative_to(first)[partition]),
        }),
        ..Class::zeroed()
    };

    let mut total = 0;
    for run in 0..RUNS {
        class.run_starts[run] = total;
        class.block_starts[run] = block_starts(&class, half_fillings, run / SPLITS, run % SPLITS);
        total += u32::from(class.block_starts[run][BLOCK - 1]);
    }
    class.run_starts[RUNS..].fill(total);
    class.completions = 4 * u64::from(total);

    for (entry, first) in (0..total).step_by(GUIDE_STEP as usize).enumerate() {
        let run_at = |at: u32| class.run_starts[1..RUNS].partition_point(|&start| start <= at);
        assert!(run_at(first + GUIDE_STEP) - run_at(first) <= BLOCK, "the guide is too coarse");
        class.guide[entry] = run_at(first) as u16;
    }
    class
}

fn members_of(columns: Triples) -> [u8; 16] {
    from_fn(|at| {
        columns.get(at % 4).and_then(|column| column.get(at / 4)).map_or(0, |&value| value)
    })
}

/// A choice has a completion for each filling of band 2 with each filling of band 3.
fn block_starts(class: &Class, half_fillings: &[u8], a: usize, b: usize) -> [u16; BLOCK] {
    let (upper, lower) = (&class.lower_bands[a], &class.lower_bands[opposite(a)]);
    let upper_row = &half_fillings[PARTITIONS * upper.second[b] as usize..];
    let lower_row = &half_fillings[PARTITIONS * lower.second[opposite(b)] as usize..];
    let mut sizes = [0u32; BLOCK];
    for c in 0..SPLITS {
        sizes[c / BLOCK] += upper_row[upper.third[c] as usize] as u32
            * lower_row[lower.third[opposite(c)] as usize] as u32;
    }
    let start = |block| sizes[..block].iter().sum::<u32>();
    from_fn(|block| start(block).try_into().expect("a run has fewer than 2^16 fours"))
}
