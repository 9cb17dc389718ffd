//! Steps at other sizes than 9 x 9.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sudoku_gen::{Error, Size, SizedPuzzles, Solved, Technique};

use crate::board::{Board, candidate, list};
use crate::checker::{self, Refusal};
use crate::traces::search;

/// The techniques of each grade, from 1.
const LADDER: [&str; 15] = [
    "full-house hidden-single",
    "naked-single",
    "pointing claiming",
    "naked-pair",
    "hidden-pair",
    "naked-triple",
    "hidden-triple",
    "naked-quad",
    "hidden-quad",
    "x-wing",
    "swordfish",
    "jellyfish",
    "xy-wing",
    "xyz-wing",
    "trial",
];

const WITH_A_JELLYFISH: &str = "15C....4.9.B..B3....62.....42..7.1..2..9.1.5..4..3..7...5B..A...8..C....\
    ..1C...B.7.A4.....98..1....5.........97.A....65........6......6B5.7...2.";

fn technique(step: &Value) -> &str {
    step["technique"].as_str().unwrap()
}

fn grade(step: &Value) -> u8 {
    let has_it = |names: &&str| names.split(' ').any(|name| name == technique(step));
    LADDER.iter().position(has_it).unwrap() as u8 + 1
}

/// Replays the steps, and returns them as JSON. A search confirms each trial, if the side is at most 8.
fn confirm(puzzle: &sudoku_gen::Board, solution: &sudoku_gen::Board) -> Vec<Value> {
    let steps = Vec::from_iter(puzzle.explain().unwrap().iter().map(|step| json!(step)));
    let mut board = Board::of(puzzle);
    for step in &steps {
        let removed = list(&step["remove"], candidate);
        if technique(step) != "trial" {
            checker::check(step, &board).unwrap_or_else(|Refusal(it)| panic!("{it}: {step}"));
        } else if board.side() <= 8 {
            let mut tried = board.clone();
            tried.place(removed[0]);
            assert!(removed.len() == 1 && search(tried, &mut vec![]).is_none(), "{step}");
        }
        let text = step["text"].as_str().unwrap();
        assert!(step["se"].is_null() && text.starts_with(&format!("{}: ", technique(step))));
        if let "pointing" | "claiming" = technique(step) {
            assert_eq!(step["units"][0]["box"].is_number(), technique(step) == "pointing");
        }
        list(&step["place"], candidate).into_iter().for_each(|it| board.place(it));
        assert!(removed.iter().all(|it| board.candidates.remove(it)), "{step}");
    }
    assert_eq!(board.digits, solution.cells());
    assert_eq!(steps.iter().map(grade).max(), puzzle.grade().map(|it| it.rating()), "{puzzle}");
    steps
}

#[test]
fn every_step_follows_from_its_reason_and_every_rung_is_met() -> Result<(), Error> {
    let cases =
        [("2x2", 20), ("2x3", 60), ("3x2", 20), ("2x4", 60), ("3x4", 40), ("2x6", 10), ("4x4", 10)];
    let mut used = BTreeSet::new();
    for (boxed, count) in cases.into_iter().chain([("5x5", 1)]) {
        for made in SizedPuzzles::new(1, Size::parse_box(boxed)?)?.iter().take(count) {
            let (puzzle, solution) = made?;
            used.extend(confirm(&puzzle, &solution).iter().map(|it| technique(it).to_owned()));
        }
    }
    let jellyfish = sudoku_gen::Board::parse(WITH_A_JELLYFISH, None)?;
    let Solved::Unique(solution) = jellyfish.solve() else { panic!() };
    used.extend(confirm(&jellyfish, &solution).iter().map(|it| technique(it).to_owned()));
    assert_eq!(used, LADDER.iter().flat_map(|names| names.split(' ')).map(String::from).collect());
    Ok(())
}

#[test]
fn a_hint_and_the_moves_come_from_the_steps() -> Result<(), Error> {
    let mut longest_hint = 0;
    for made in SizedPuzzles::new(2, Size::new(10)?)?.iter().take(10) {
        let (puzzle, _) = made?;
        let (steps, moves) = (puzzle.explain().unwrap(), puzzle.moves().unwrap());
        let hints = Vec::from_iter(steps.split_inclusive(|step| !step.place.is_empty()));
        assert_eq!(puzzle.hint().unwrap(), hints[0]);
        assert_eq!((moves.len(), hints.len()), (100, 100 - puzzle.clues()));
        for (hint, &[row, column, digit, number]) in hints.iter().zip(&moves[puzzle.clues()..]) {
            assert_eq!(json!(hint[hint.len() - 1].place), json!([[row + 1, column + 1, digit]]));
            let hardest = json!({ "technique": Technique::from_number(number) });
            assert_eq!(Some(grade(&hardest)), hint.iter().map(|step| grade(&json!(step))).max());
            longest_hint = longest_hint.max(hint.len());
        }
    }
    assert!(longest_hint > 2);
    Ok(())
}
