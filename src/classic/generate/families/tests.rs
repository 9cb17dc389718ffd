use std::collections::HashSet;

use super::*;
use crate::Puzzles;
use crate::board::{Grid, Puzzle};
use crate::classic::generate::search::Clued;

#[test]
fn one_puzzle_gets_another_solution_at_every_position_of_a_first_box() {
    let puzzles = ClassicPuzzles::new(Puzzles::new(5).first_digit(Some(3)).unwrap().recipe());
    // Many symmetries leave this grid as it is, so it is the likeliest to repeat.
    let Grid(solution) = crate::testing::cyclic_grid();
    let member = Clued { solution, clues: 0b1011_0001 };
    let place = |round| puzzles.placed(member, 40_320 * round as u64 + 17);
    let solutions: HashSet<_> = (0..ORDERS_OF_LINES).map(|round| place(round).solution).collect();
    assert_eq!(solutions.len(), ORDERS_OF_LINES);
    assert!(solutions.iter().all(|&cells| cells[0] == 3 && Grid::try_from(cells).is_ok()));
    assert_eq!(Puzzle(place(9).cells()).canonical(), Puzzle(member.cells()).canonical());
}

#[test]
fn a_family_is_searched_once_and_few_are_kept() {
    let puzzles = ClassicPuzzles::new(Puzzles::new(1).hardest(true).family(3).unwrap().recipe());
    let demand = Demand::only(2);
    puzzles.make(2, &Cancel::default()).unwrap();
    let is_found = |member| matches!(puzzles.open(0, &demand).standing(member), Standing::Found(_));
    assert!(is_found(0) && is_found(1));

    let in_use = puzzles.open(1, &demand);
    (2..50).for_each(|number| drop(puzzles.open(number, &demand)));
    let kept = Vec::from_iter(puzzles.spent.families.lock().iter().map(|family| family.number));
    assert_eq!(kept, [in_use.number, 47, 48, 49]);
}
