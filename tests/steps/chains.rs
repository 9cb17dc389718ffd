//! The checker's part for chains: every link, and then what the chains prove together.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::board::*;
use crate::checker::{Checked, Proven, check, require};

type Claim = (Candidate, bool);

pub fn proven(step: &Value, board: &Board) -> Checked<Proven> {
    let chains = list(&step["chains"], |chain| claims(chain.as_array().unwrap(), board));
    let chains = chains.into_iter().collect::<Checked<Vec<_>>>()?;
    let concluding = |(candidate, on): Claim| match on {
        true => Ok(Proven::True(candidate)),
        false => Ok(Proven::False([candidate].into())),
    };
    let (first, last) = (chains[0][0], *chains[0].last().unwrap());
    if step["technique"].as_str().unwrap().ends_with("cycle") {
        require!(chains.len() == 1 && first == last);
        return cycle(step["chains"][0].as_array().unwrap(), &chains[0], board).map(Proven::False);
    }
    if let [chain] = &chains[..] {
        require!(chain.contains(&(last.0, !last.1)));
        return concluding((first.0, !first.1));
    }
    require!(chains.iter().all(|chain| chain.last() == Some(&last)));
    let on = |set: BTreeSet<Candidate>| set.into_iter().map(|it| (it, true)).collect();
    let cases: BTreeSet<Claim> = match (&step["cells"][0], &step["units"][0]) {
        (Value::Null, Value::Null) => [(first.0, true), (first.0, false)].into(),
        (split, Value::Null) => on(board.in_cell(cell(split))),
        (_, split) => on(board.in_unit(&board.unit(split), number(&step["digits"][0]))),
    };
    require!(cases == chains.iter().map(|chain| chain[0]).collect());
    concluding(last)
}

/// Checks that each node after the first follows from those that it names.
fn claims(nodes: &[Value], board: &Board) -> Checked<Vec<Claim>> {
    let mut claims: Vec<Claim> = vec![];
    for node in nodes {
        let (own, on) = (candidate(&node["candidate"]), node["on"].as_bool().unwrap());
        let from = list(&node["from"], |at| claims[at.as_u64().unwrap() as usize]);
        let is_off = |candidate| from.contains(&(candidate, false));
        let group = match &node["unit"] {
            Value::Null => board.in_cell(own.0),
            named => board.in_unit(&board.unit(named), own.1),
        };
        require!(group.contains(&own));
        if !node["step"].is_null() {
            check(&node["step"], &board.without(is_off))?;
            require!(!on && list(&node["step"]["remove"], candidate).contains(&own));
        } else if !claims.is_empty() {
            let mut others = group.into_iter().filter(|&other| other != own);
            let follows =
                if on { others.all(is_off) } else { others.any(|it| from == [(it, true)]) };
            require!(follows);
        }
        claims.push((own, on));
    }
    Ok(claims)
}

/// With ons and offs in turn, each from the one before, either all ons are true or all offs.
fn cycle(nodes: &[Value], claims: &[Claim], board: &Board) -> Checked<BTreeSet<Candidate>> {
    for (at, node) in nodes.iter().enumerate().skip(1) {
        require!(node["from"] == serde_json::json!([at - 1]) && claims[at].1 != claims[at - 1].1);
    }
    let is_hit =
        |target, side| claims.iter().any(|&(it, on)| on == side && board.clash(it, target));
    Ok(board
        .candidates
        .iter()
        .copied()
        .filter(|&it| is_hit(it, true) && is_hit(it, false))
        .collect())
}

/// The value that the scale gives to the chains of a step, in tenths above its technique's lowest.
pub fn length_bonus(step: &Value) -> u8 {
    let thresholds = [
        4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1_024, 1_536, 2_048,
        3_072, 4_096,
    ];
    thresholds.into_iter().filter(|&threshold| size(step) - 2 > threshold).count() as u8
}

fn size(step: &Value) -> usize {
    let technique = step["technique"].as_str().unwrap();
    let chains = list(&step["chains"], |chain| chain.as_array().unwrap().clone());
    let nested: usize = chains
        .iter()
        .flatten()
        .filter(|it| !it["step"].is_null())
        .map(|it| size(&it["step"]))
        .sum();
    let own = match &chains[..] {
        [cycle] if technique.ends_with("cycle") => cycle.len() - 1,
        [path] if technique.ends_with("chain") => path.len(),
        [both] => {
            let last = both.len() - 1;
            let denied = both.iter().position(|it| it["candidate"] == both[last]["candidate"]);
            ancestors(both, last).len() + ancestors(both, denied.unwrap()).len()
        }
        several => several.iter().map(|chain| ancestors(chain, chain.len() - 1).len()).sum(),
    };
    own + nested
}

fn ancestors(chain: &[Value], end: usize) -> BTreeSet<usize> {
    let mut all = BTreeSet::from([end]);
    for at in (0..=end).rev() {
        if all.contains(&at) {
            all.extend(list(&chain[at]["from"], |it| it.as_u64().unwrap() as usize));
        }
    }
    all
}
