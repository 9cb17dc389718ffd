//! From an easy puzzle of a variant to one that is easy and minimal. The draws are frozen.
//!
//! Hardly one minimal jigsaw in a hundred is easy. So the walk here keeps the puzzle easy: it adds a drawn clue, and
//! removes all clues that singles can then do without. It ends once every clue is needed for one solution.

use super::clues_left::CluesLeft;
use crate::base::bits::set_of;
use crate::base::random::Rng;
use crate::general::bitboard::Bitboard;

/// A walk tries to add each orbit this many times.
const ROUNDS: usize = 3;

/// An orbit that the puzzle has.
struct Clue<'a> {
    orbit: &'a [usize],
    /// What singles find without it.
    rest: Bitboard<'a>,
}

/// Walks from a puzzle from which singles can spare no orbit. Returns whether it has reached a minimal one.
pub fn walk_to_minimal<'a>(
    left: &mut CluesLeft<'a>,
    orbits: &[&'a [usize]],
    rng: &mut Rng,
) -> bool {
    let mut kept = Vec::from_iter(orbits.iter().copied().filter(|orbit| left.has(orbit[0])));
    let mut order = orbits.repeat(ROUNDS);
    order.chunks_mut(orbits.len()).for_each(|round| rng.shuffle(round));
    let (mut order, mut proofs) = (order.into_iter(), Proofs::default());
    loop {
        let clues =
            Vec::from_iter(kept.iter().map(|&orbit| Clue { orbit, rest: left.rest(orbit) }));
        if proofs.are_all_needed(&clues, left) {
            return true;
        }
        while kept.len() == clues.len() {
            let Some(added) = order.find(|orbit| !left.has(orbit[0])) else { return false };
            left.add(added);
            for clue in clues.iter().filter(|clue| proofs.may_replace(added, clue.orbit)) {
                // `rest` counts on all the other clues, so a second removal needs a fresh look.
                if left.fills_with(&clue.rest, added, clue.orbit)
                    && (kept.len() == clues.len() || left.fills(clue.orbit))
                {
                    left.remove(clue.orbit);
                    kept.retain(|orbit| orbit[0] != clue.orbit[0]);
                }
            }
            if kept.len() < clues.len() {
                kept.push(added);
                break;
            }
            left.remove(added);
        }
    }
}

/// What searches have shown so far. It saves work, and changes no outcome.
#[derive(Default)]
struct Proofs {
    /// Sets of cells that another solution fills differently. Each must have a clue.
    unavoidable: Vec<u128>,
    /// For the first cell of each needed orbit, the cells that are in all unavoidable sets which only that orbit meets.
    stand_ins: Vec<u128>,
    /// The first cells of the orbits that have been spare. They are likely to be so again.
    spare: u128,
}

impl Proofs {
    fn are_all_needed(&mut self, clues: &[Clue<'_>], left: &CluesLeft<'_>) -> bool {
        let (given, spare) = (left.cells(), self.spare);
        self.stand_ins = vec![u128::MAX; left.grid.len()];
        for &set in &self.unavoidable {
            if let Some(clue) =
                clues.iter().find(|clue| set & given & !set_of(clue.orbit.iter().copied()) == 0)
            {
                self.stand_ins[clue.orbit[0]] &= set;
            }
        }
        let was_spare = |clue: &&Clue<'_>| spare >> clue.orbit[0] & 1 == 1;
        for clue in
            clues.iter().filter(was_spare).chain(clues.iter().rev().filter(|clue| !was_spare(clue)))
        {
            if self.stand_ins[clue.orbit[0]] == u128::MAX {
                let Some(set) = clue.rest.other_solution(left.grid, clue.orbit) else {
                    self.spare |= 1 << clue.orbit[0];
                    return false;
                };
                self.unavoidable.push(set);
                self.stand_ins[clue.orbit[0]] = set;
            }
        }
        true
    }

    fn may_replace(&self, added: &[usize], orbit: &[usize]) -> bool {
        added.len() > 1 || self.stand_ins[orbit[0]] >> added[0] & 1 == 1
    }
}
