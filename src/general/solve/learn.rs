//! Learning a clause from a dead end, so that the search never meets that dead end again.
//!
//! The dead end's literals are replaced by their origins, newest first, until only one is from the
//! last level. Then any literal is dropped that follows from the others.

use super::trail::{Clause, Literal, Provenance, Trail};

/// How many origins deep a literal is followed, to see whether the others imply it.
const DEEPEST: u32 = 12;

#[derive(Clone, Copy, PartialEq)]
enum Coverage {
    Unseen,
    /// The literal is in the clause, or follows from literals that are.
    Covered,
    Uncovered,
}

pub struct Tracer {
    /// By candidate.
    coverage: Vec<Coverage>,
    /// The candidates whose coverage is set, so that only these need clearing.
    seen: Vec<usize>,
}

impl Tracer {
    pub fn new(candidates: usize) -> Self {
        Self { coverage: vec![Coverage::Unseen; candidates], seen: vec![] }
    }

    /// Builds the clause, all of whose literals are false now. The first literal is the only one from the
    /// last level, and the second is from the highest of the other levels. `blame` is called with each
    /// candidate on the way.
    pub fn trace(
        &mut self,
        trail: &Trail,
        dead_end: Provenance,
        mut blame: impl FnMut(usize),
    ) -> Clause {
        let mut literals = vec![];
        let mut newest = trail.literals.iter().rev();
        let mut origin = dead_end;
        let mut in_last_level = 0;
        let last = loop {
            trail.for_literals_of(origin, |literal| {
                let candidate = literal.candidate();
                let level = trail.levels[candidate];
                if level == 0 || self.coverage[candidate] != Coverage::Unseen {
                    return;
                }
                self.note(candidate, Coverage::Covered);
                blame(candidate);
                match level == trail.level() {
                    true => in_last_level += 1,
                    false => literals.push(literal),
                }
            });
            let is_seen =
                |literal: &&Literal| self.coverage[literal.candidate()] != Coverage::Unseen;
            let &next = newest.find(is_seen).expect("a dead end has a literal of the last level");
            in_last_level -= 1;
            if in_last_level == 0 {
                break !next;
            }
            origin = trail.origins[next.candidate()];
        };

        literals.retain(|literal| !self.follows(trail, literal.candidate(), 0));
        self.seen.drain(..).for_each(|candidate| self.coverage[candidate] = Coverage::Unseen);
        literals.push(last);
        trail.clause_of(literals)
    }

    /// Whether all that led to the candidate's literal is covered.
    fn follows(&mut self, trail: &Trail, candidate: usize, depth: u32) -> bool {
        let origin = trail.origins[candidate];
        let mut all = depth < DEEPEST && !matches!(origin, Provenance::Guess);
        trail.for_literals_of(origin, |literal| {
            let other = literal.candidate();
            if !all || other == candidate || trail.levels[other] == 0 {
                return;
            }
            if self.coverage[other] == Coverage::Unseen {
                let follows = self.follows(trail, other, depth + 1);
                self.note(other, if follows { Coverage::Covered } else { Coverage::Uncovered });
            }
            all = self.coverage[other] == Coverage::Covered;
        });
        all
    }

    fn note(&mut self, candidate: usize, coverage: Coverage) {
        self.coverage[candidate] = coverage;
        self.seen.push(candidate);
    }
}
