use std::collections::BTreeSet;

use super::plain::{CellDigit, Pencil};
use super::*;
use crate::Puzzles;
use crate::board::spot_of;
use crate::testing::{rng, scrambled};

#[test]
fn no_technique_removes_a_true_candidate() {
    let mut uses = [0; LADDER.len()];
    for record in Puzzles::new(1).iter().take(1_500) {
        let (puzzle, solution) = record.unwrap();
        let mut marks = Marks::new(&puzzle.0);
        // Each technique is tried on every state, not only where the easier ones are stuck.
        loop {
            for (rung, (technique, _)) in LADDER.iter().enumerate() {
                let mut after = marks.clone();
                let progressed = technique.apply(&mut after, &mut None);
                assert_eq!(progressed, after != marks, "rung {rung} on {puzzle}");
                uses[rung] += usize::from(progressed);
                for (cell, digit) in solution.0.into_iter().enumerate() {
                    let kept = after.places[usize::from(digit) - 1] | !after.open;
                    assert_eq!(kept >> spot_of(cell) & 1, 1, "rung {rung} on {puzzle}");
                }
            }
            if !LADDER.iter().any(|(technique, _)| technique.apply(&mut marks, &mut None)) {
                break;
            }
        }
    }
    assert!(uses.iter().all(|&count| count > 0), "{uses:?}");
}

#[test]
fn equivalent_puzzles_get_the_same_rating() {
    let mut rng = rng(9);
    let mut difficulties = BTreeSet::new();
    for record in Puzzles::new(2).iter().take(3_000) {
        let (puzzle, _) = record.unwrap();
        let grade = Grade::of(&puzzle.0);
        for _ in 0..3 {
            assert_eq!(Grade::of(&scrambled(&puzzle.0, &mut rng)), grade, "{puzzle}");
        }
        difficulties.insert(grade.difficulty());
    }
    assert!(difficulties.into_iter().eq(Difficulty::VARIANTS.iter().copied()));
}

/// A puzzle of each rating from 1 to 15. Ratings are promised, so these must never change.
const PINNED: [&str; 15] = [
    "9..2...5.....76..82..8......3....59..9.6......6...4.2.....23...6.......9.81......",
    "65....3...7...8.......5.9.....89.4..2.......7......8.11..2........5.3..6..8..65.2",
    ".2...915..7.........4...6...6...2.4......5..7..74..3.1........52..38......6.4..1.",
    "8..........47..9.3.1..2....3..6...9..85...1...97..8.34....74...4.......6.....18..",
    "9.....2....4..1...5.6..2.1..73.16......5.3.8.2.......4.....8.9..6..5......5...4..",
    "2..7.4.1....9....6....6......93.7......1..38.........2.4..96..5.5....2....7..16.4",
    "9......176.184......2..3.9.........6.9...7.....5....428...2..7....9..3......6..5.",
    ".....2......6.13..3......74..4......2.1.5..89......5...4278.....7..1..9.6..5.....",
    "..2...4.6..6...2..7......3.1...3..8..9..7..2...72.5...9...1.5....4..78.....59....",
    "..7.63.9......8....23.1...8..5.31.2...482...6...4..3......7...279......5.......41",
    "..9..2..5.6..........1...7...7.35.6..3.........5.9.8.7..6...2..7..28.193....4....",
    "......91..6..3.7.....5.16.....2.5.8.98........7.3.....63.7.....2......6.19..8.3.7",
    "...3.....9..........8.6....19....7....3..7.868..5.391..659....1....4..9......8.3.",
    "7...2.....2.6....8.845........4..5.1.1.9.2..7..7...4..9....1...3518.4.....8.6....",
    "....39.4..6....9....78.....4.8.12......6....1.....7.8.....2....17.....34.5.1.8..7",
];

fn pinned() -> [Cells; 15] {
    PINNED.map(|text| text.parse::<Puzzle>().unwrap().0)
}

#[test]
fn every_rating_is_pinned() {
    use Difficulty::*;
    let grades = pinned().map(|cells| Grade::of(&cells));
    assert!(grades.map(Grade::rating).into_iter().eq(1..=15));
    let groups = [&[Easy; 2][..], &[Medium], &[Hard; 6], &[Expert; 5], &[Extreme]].concat();
    assert_eq!(grades.map(Grade::difficulty)[..], groups);
}

#[test]
fn the_pins_notice_any_two_rungs_being_swapped() {
    for (lower, upper) in
        (0..LADDER.len()).flat_map(|upper| (0..upper).map(move |lower| (lower, upper)))
    {
        let mut ladder = LADDER;
        ladder.swap(lower, upper);
        let ratings = pinned().map(|cells| Grade::on_ladder(&cells, &ladder).rating());
        assert!(ratings.into_iter().ne(1..=15), "rungs {lower} and {upper}");
    }
}

fn pencil_of(marks: &Marks) -> Pencil {
    let has = |cell, digit: u8| marks.places[usize::from(digit) - 1] >> spot_of(cell) & 1 == 1;
    Pencil((0..81).map(|cell| (1..=9).filter(|&digit| has(cell, digit)).collect()).collect())
}

#[test]
fn each_technique_applies_exactly_where_its_plain_twin_does() {
    let random = Puzzles::new(3).iter().take(150).map(|record| record.unwrap().0.0);
    for cells in pinned().into_iter().chain(random) {
        assert_eq!(Grade::of(&cells).rating(), Pencil::new(&cells).rating(), "{}", Puzzle(cells));
        let mut marks = Marks::new(&cells);
        let mut applies = |(rating, (technique, _)): (u8, (Rung, Difficulty))| {
            let before = pencil_of(&marks);
            let allowed = before.removals(rating);
            let progressed = technique.apply(&mut marks, &mut None);
            assert_eq!(progressed, !allowed.is_empty(), "rating {rating} on {}", Puzzle(cells));
            // Singles and locked candidates go on to use what they have just found.
            let removed: BTreeSet<CellDigit> =
                &before.candidates() - &pencil_of(&marks).candidates();
            assert!(rating <= 3 || removed.is_subset(&allowed));
            progressed
        };
        while (1..).zip(LADDER).any(&mut applies) {}
    }
}
