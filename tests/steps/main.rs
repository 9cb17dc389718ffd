//! Ratings on the SE scale, the steps behind them, steps at other sizes, and traces.

mod board;
mod chains;
mod checker;
mod sizes;
mod traces;

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sudoku_gen::{Puzzle, Puzzles, Solved};

use board::{Board, candidate, list};
use checker::Refusal;

/// Puzzles with their ratings and hardest techniques, which are promised.
const PINNED: &str = include_str!("pinned.txt");

fn pinned() -> impl Iterator<Item = (Puzzle, &'static str)> {
    PINNED
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| (line[..81].parse().unwrap(), &line[82..]))
}

fn random(seed: u64, count: usize) -> impl Iterator<Item = Puzzle> {
    Puzzles::new(seed).iter().take(count).map(|record| record.unwrap().0)
}

/// Each step as JSON, with the board before it.
fn replay(puzzle: &Puzzle) -> Vec<(Value, Board)> {
    let Solved::Unique(solution) = puzzle.solve() else { panic!("{puzzle}") };
    let (mut board, mut replay) = (Board::of(&(*puzzle).into()), vec![]);
    for step in puzzle.explain().unwrap().map(|step| json!(step)) {
        replay.push((step.clone(), board.clone()));
        list(&step["place"], candidate).into_iter().for_each(|it| board.place(it));
        for removed @ ((row, column), digit) in list(&step["remove"], candidate) {
            assert_ne!(solution[(usize::from(row - 1), usize::from(column - 1))], digit, "{step}");
            board.candidates.remove(&removed);
        }
    }
    assert_eq!(board.digits, sudoku_gen::Board::from(solution).cells());
    replay
}

/// Returns the techniques that were used.
fn confirm(puzzle: &Puzzle) -> BTreeSet<String> {
    let (replay, rated) = (replay(puzzle), puzzle.rate().unwrap());
    let tenths = |step: &Value| (10.0 * step["se"].as_f64().unwrap()).round() as u8;
    for (step, board) in &replay {
        if let Err(Refusal(condition)) = checker::check(step, board) {
            panic!("{condition} does not hold for {step}");
        }
        let lowest: &[u8] = match step["technique"].as_str().unwrap() {
            "x-cycle" | "y-cycle" => &[65],
            "x-chain" => &[66],
            "mixed-cycle" | "forcing-chain" => &[70],
            "nishio" => &[75],
            "cell-forcing-chains" | "unit-forcing-chains" => &[80],
            "dynamic-chains" => &[85],
            "dynamic-chains-plus" => &[90],
            "nested-chains" => &[95, 100, 105],
            _ => continue,
        };
        assert!(lowest.contains(&(tenths(step) - chains::length_bonus(step))), "{step}");
    }
    let steps = || replay.iter().map(|(step, _)| step);
    let hardest = steps().rev().max_by_key(|step| tenths(step)).unwrap();
    assert_eq!(
        json!([rated.se(), rated.technique()]),
        json!([hardest["se"], hardest["technique"]])
    );
    let filled = steps().flat_map(|step| list(&step["place"], board::cell));
    assert!(filled.eq(rated.order().map(|cell| (cell.row, cell.column))));
    let name = |step: &Value| format!("{} {}", step["technique"], step["type"]);
    steps().map(name).collect()
}

#[test]
fn every_step_follows_from_its_reason_and_every_technique_is_met() {
    let puzzles = pinned().map(|(puzzle, _)| puzzle).chain(random(1, 150));
    let used: BTreeSet<_> = puzzles.flat_map(|puzzle| confirm(&puzzle)).collect();
    // Of 36 techniques, three have four types each, and direct claiming is always direct pointing too.
    assert_eq!(used.len(), 36 + 3 * 3 - 1, "{used:#?}");
}

/// The first of the hardest steps of each pinned puzzle, with the board before it.
fn hardest_steps() -> impl Iterator<Item = (Value, Board, Puzzle)> {
    pinned().map(|(puzzle, _)| {
        let highest = json!(puzzle.rate().unwrap().se());
        let (step, board) = replay(&puzzle).into_iter().find(|it| it.0["se"] == highest).unwrap();
        (step, board, puzzle)
    })
}

#[test]
fn the_checker_refuses_wrong_steps() {
    let is_refused = |step: &Value, board| checker::check(step, &board).is_err();
    for (mut step, board, puzzle) in hardest_steps() {
        assert!(!is_refused(&step, board.clone()), "{step}");
        assert!(is_refused(&step, Board::of(&Puzzle::default().into())), "{step}");

        let key = if step["place"] == json!([]) { "remove" } else { "place" };
        let (cell, digit) = candidate(&step[key][0]);
        let right = puzzle.solutions().next().unwrap()[usize::from(9 * (cell.0 - 1) + cell.1 - 1)];
        step[key][0][2] = if key == "remove" { right } else { digit % 9 + 1 }.into();
        assert!(is_refused(&step, board), "{step}");
    }
}

#[test]
fn ratings_are_pinned() {
    for (puzzle, pin) in pinned() {
        let rated = puzzle.rate().unwrap();
        assert_eq!(format!("{} {}", rated.se(), rated.technique().unwrap()), pin, "{puzzle}");
    }
}

#[test]
fn se_agrees_with_sukaku_explainer() {
    let rows = include_str!("reference.tsv").lines().filter(|line| !line.starts_with('#'));
    assert_eq!(rows.clone().count(), 200);
    for (puzzle, reference) in rows.map(|row| row.split_once('\t').unwrap()) {
        let rated = puzzle.parse::<Puzzle>().unwrap().rate().unwrap();
        assert_eq!(rated.se().to_string(), reference, "{puzzle}");
    }
}

#[test]
fn only_a_puzzle_with_one_solution_is_rated() {
    let clashing: Puzzle = format!("11{}", ".".repeat(79)).parse().unwrap();
    for puzzle in [Puzzle::default(), clashing] {
        assert!(puzzle.rate().is_none() && puzzle.explain().is_none());
    }
    let full = Puzzle::from(sudoku_gen::Grid::default());
    let rated = full.rate().unwrap();
    assert_eq!((rated.se().tenths(), rated.technique(), rated.order().len()), (0, None, 0));
    assert_eq!(full.explain().unwrap().count(), 0);
}
