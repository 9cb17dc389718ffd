//! Confirms a step from its JSON and the candidates alone. It never sees the solution.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::board::*;
use crate::chains;

/// The condition that a step does not meet. A step that is malformed panics instead, and so cannot
/// pass for one that was refused.
#[derive(Debug)]
pub struct Refusal(pub &'static str);

pub type Checked<T = ()> = Result<T, Refusal>;

macro_rules! require {
    ($condition:expr) => {
        if !$condition {
            return Err($crate::checker::Refusal(stringify!($condition)));
        }
    };
}
pub(crate) use require;

/// What a reason proves.
pub enum Proven {
    True(Candidate),
    False(BTreeSet<Candidate>),
}

pub fn check(step: &Value, board: &Board) -> Checked {
    let (place, remove) = (list(&step["place"], candidate), list(&step["remove"], candidate));
    require!(remove.iter().chain(&place).all(|it| board.candidates.contains(it)));
    match proven(step, board)? {
        Proven::True(only) => require!(place == [only] && remove.is_empty()),
        Proven::False(all) => {
            require!(place.is_empty() && !remove.is_empty());
            require!(remove.iter().all(|it| all.contains(it)));
        }
    }
    Ok(())
}

fn proven(step: &Value, board: &Board) -> Checked<Proven> {
    let technique = step["technique"].as_str().unwrap();
    let (cells, digits) = (list(&step["cells"], cell), list(&step["digits"], number));
    let only = |set: BTreeSet<Candidate>| {
        require!(set.len() == 1);
        Ok(Proven::True(*set.first().unwrap()))
    };
    let all = match technique.trim_start_matches("direct-") {
        "full-house" | "hidden-single" => {
            return only(board.in_unit(&board.unit(&step["units"][0]), digits[0]));
        }
        "naked-single" => return only(board.in_cell(cells[0])),
        "pointing" | "claiming" => fish(step, board, 1),
        "x-wing" => fish(step, board, 2),
        "swordfish" => fish(step, board, 3),
        "jellyfish" => fish(step, board, 4),
        "hidden-pair" => hidden(step, board, 2),
        "hidden-triple" => hidden(step, board, 3),
        "hidden-quad" => hidden(step, board, 4),
        "xy-wing" | "xyz-wing" => unfillable(step, board, 1),
        "naked-pair" | "aligned-pair" => unfillable(step, board, 2),
        "naked-triple" | "aligned-triple" => unfillable(step, board, 3),
        "naked-quad" => unfillable(step, board, 4),
        "unique-rectangle" | "unique-loop" | "bug" => deadly(step, board),
        _ => return chains::proven(step, board),
    }?;
    if technique.starts_with("direct-") {
        let digit = candidate(&step["place"][0]).1;
        return only(
            board.without(|it| all.contains(&it)).in_unit(&board.unit(&step["single_in"]), digit),
        );
    }
    Ok(Proven::False(all))
}

fn fish(step: &Value, board: &Board, size: usize) -> Checked<BTreeSet<Candidate>> {
    let places =
        |key| list(&step[key], |it| board.in_unit(&board.unit(it), number(&step["digits"][0])));
    let (bases, covers) = (places("units"), places("covers"));
    require!(bases.len() == size && covers.len() == size);
    let [base, cover] =
        [&bases, &covers].map(|it| BTreeSet::from_iter(it.iter().flatten().copied()));
    require!(base.len() == bases.iter().map(BTreeSet::len).sum::<usize>());
    require!(base.is_subset(&cover) && bases.iter().all(|it| !it.is_empty()));
    Ok(&cover - &base)
}

fn hidden(step: &Value, board: &Board, size: usize) -> Checked<BTreeSet<Candidate>> {
    let cells = list(&step["cells"], cell);
    let digits = BTreeSet::from_iter(list(&step["digits"], number));
    require!(cells.len() <= size && digits.len() == size);
    for &digit in &digits {
        let places = board.in_unit(&board.unit(&step["units"][0]), digit);
        require!(!places.is_empty() && places.iter().all(|it| cells.contains(&it.0)));
    }
    Ok(cells
        .iter()
        .flat_map(|&it| board.in_cell(it))
        .filter(|it| !digits.contains(&it.1))
        .collect())
}

/// The removals beside which the step's cells and helpers cannot be filled.
fn unfillable(step: &Value, board: &Board, size: usize) -> Checked<BTreeSet<Candidate>> {
    require!(list(&step["cells"], cell).len() == size);
    let cells = [list(&step["cells"], cell), list(&step["helpers"], cell)].concat();
    require!(cells.iter().all(|&cell| !board.in_cell(cell).is_empty()));
    let removals = list(&step["remove"], candidate).into_iter();
    Ok(removals.filter(|&it| !board.can_fill(&cells, &[it], &|_| true)).collect())
}

fn deadly(step: &Value, board: &Board) -> Checked<BTreeSet<Candidate>> {
    let (cells, extras) = (list(&step["cells"], cell), list(&step["extras"], candidate));
    let is_grave = step["technique"] == "bug";
    let pattern = board.without(|it| extras.contains(&it) || !(is_grave || cells.contains(&it.0)));
    for cell in board.all_cells().filter(|it| is_grave || cells.contains(it)) {
        let expected = if is_grave && board.in_cell(cell).is_empty() { 0 } else { 2 };
        require!(pattern.in_cell(cell).len() == expected);
    }
    let digits = BTreeSet::from_iter(pattern.candidates.iter().map(|it| it.1));
    require!(is_grave || digits.len() == 2);
    for (unit, &digit) in
        board.all_units().flat_map(|unit| digits.iter().map(move |it| (unit.clone(), it)))
    {
        require!(matches!(pattern.in_unit(&unit, digit).len(), 0 | 2));
    }

    // So one extra is true. In type 4, so is one place of the locked digit.
    let places = (step["type"] == 4)
        .then(|| board.in_unit(&board.unit(&step["units"][0]), number(&step["locked"][0])));
    let mut cells = [extras.iter().map(|it| it.0).collect(), list(&step["helpers"], cell)].concat();
    cells.extend(places.iter().flatten().map(|it| it.0));
    let is_good = |chosen: &[Candidate]| {
        chosen.iter().any(|it| extras.contains(it))
            && places.as_ref().is_none_or(|places| chosen.iter().any(|it| places.contains(it)))
    };
    require!(cells.iter().all(|&cell| !board.in_cell(cell).is_empty()));
    let removals = list(&step["remove"], candidate).into_iter();
    Ok(removals.filter(|&it| !board.can_fill(&cells, &[it], &is_good)).collect())
}
