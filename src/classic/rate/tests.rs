use super::*;
use crate::testing::{cyclic_grid, rng, scrambled};
use crate::{Error, Puzzles, Workers};

#[test]
fn equivalent_puzzles_get_the_same_steps() {
    let values = |puzzle: Puzzle| {
        Vec::from_iter(puzzle.explain().unwrap().map(|step| (step.se, step.technique)))
    };
    let mut rng = rng(40);
    let mut symmetric = cyclic_grid().0;
    symmetric[..9].fill(0);
    let random = Puzzles::new(4).iter().take(400).map(|record| record.unwrap().0);
    for puzzle in random.chain([Puzzle(symmetric)]) {
        assert_eq!(values(Puzzle(scrambled(&puzzle.0, &mut rng))), values(puzzle), "{puzzle}");
    }
}

#[test]
fn cancelling_stops_a_hard_puzzle_between_its_steps() {
    let hard = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
    let mut steps = hard.parse::<Puzzle>().unwrap().explain().unwrap();
    let workers = Workers::new(1);
    let cancel = workers.cancel_signal();
    assert!(steps.try_next(&cancel).is_ok());
    workers.cancel();
    assert!(matches!(steps.try_next(&cancel), Err(Error::Cancelled)));
}
