use super::layout::{CLASS_COUNT, PARTITIONS};
use super::tables::{CLASS_STARTS, CLASSES, HALF_FILLINGS, MEMBERS};
use super::*;
use crate::classic::band::Fillings;
use crate::testing::{cyclic_grid, levels, rng, scrambled, transposed};

fn random_ranks(count: usize) -> Vec<u128> {
    let mut rng = rng(3);
    let mut word = || rng.below(1 << 30) as u128;
    (0..count).map(|_| (word() << 60 | word() << 30 | word()) % Grid::COUNT).collect()
}

fn assert_round_trip(rank: u128) {
    let grid = Grid::unrank(rank).unwrap();
    assert_eq!(Grid::try_from(grid.0).unwrap().rank(), rank);
}

#[test]
fn the_computed_total_is_the_published_one() {
    assert_eq!(CLASS_STARTS[CLASS_COUNT], REDUCED_GRIDS);
    assert_eq!(Grid::COUNT, 6_670_903_752_021_072_936_960);
}

#[test]
fn the_classes_have_the_reference_figures() {
    // Fillings with row orders, reduced top bands, and completions of each top band.
    let mut first_members: Vec<_> = (0..PARTITIONS * PARTITIONS).collect();
    first_members.sort_by_key(|&member| MEMBERS[member].first_filling);
    first_members.dedup_by_key(|member| MEMBERS[*member].first_filling);
    assert_eq!(first_members.len(), CLASS_COUNT);
    let mut figures: Vec<[u64; 3]> = (0..CLASS_COUNT)
        .map(|class| {
            let grids = CLASS_STARTS[class + 1] - CLASS_STARTS[class];
            let completions = CLASSES[class].completions;
            let fillings = 2 * u64::from(HALF_FILLINGS[first_members[class]]);
            [6 * fillings, grids / completions, LINE_ORDERS * completions]
        })
        .collect();
    figures.sort_unstable();
    assert_eq!(figures[0], [6 * Fillings::FEWEST as u64, 12, 7_146_639_360]);
    assert_eq!(figures[43], [1_728, 4, 7_802_998_272]);

    // The digest of all 44 rows, taken from an independent count.
    let step =
        |digest: u128, &figure: &u64| (digest * 1_000_003 + u128::from(figure)) % ((1 << 61) - 1);
    assert_eq!(figures.as_flattened().iter().fold(0, step), 1_895_661_012_272_691_339);
}

#[test]
fn ranks_round_trip() {
    random_ranks(50_000).into_iter().for_each(assert_round_trip);
    (0..6_000).flat_map(|rank| [rank, Grid::COUNT - 1 - rank]).for_each(assert_round_trip);
    assert!(Grid::unrank(Grid::COUNT).is_err());
}

#[test]
fn both_sides_of_every_class_boundary_round_trip() {
    for start in &CLASS_STARTS[1..] {
        let boundary = u128::from(start * LINE_ORDERS * LINE_ORDERS);
        (boundary - 2..boundary + 2).for_each(assert_round_trip);
    }
}

#[test]
fn grids_from_elsewhere_round_trip() {
    let mut rng = rng(4);
    for grid in crate::Grids::new(1).iter().take(5_000).chain([cyclic_grid(); 200]) {
        for cells in [grid.0, transposed(&grid.0), scrambled(&grid.0, &mut rng)] {
            assert_eq!(Grid::unrank(Grid(cells).rank()).unwrap().0, cells);
        }
    }
}

#[test]
fn batches_at_every_vector_level_invert_the_plain_ranking() {
    let ranks = random_ranks(1_001);
    let halves: Vec<_> = ranks.iter().map(|&rank| SplitRank::new(rank).unwrap()).collect();
    for level in levels() {
        let grids = unrank_all_at(level, &halves);
        let grids: Vec<_> = grids.into_iter().map(|cells| Grid::try_from(cells).unwrap()).collect();
        assert_eq!(rank_all(&grids), ranks);
    }
}

#[test]
fn both_sides_of_every_run_boundary_round_trip() {
    for (class, first) in CLASSES.iter().zip(CLASS_STARTS) {
        for &fours in &class.run_starts[1..] {
            let boundary = u128::from((first + 4 * u64::from(fours)) * LINE_ORDERS * LINE_ORDERS);
            (boundary - 1..=boundary).for_each(assert_round_trip);
        }
    }
}
