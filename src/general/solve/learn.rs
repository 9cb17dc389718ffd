//! From a dead end to a clause that rules it out.
//!
//! The dead end's claims are replaced by their causes, newest first, until only one is from the
//! last level. Then any claim is dropped that follows from the others.

use super::trail::{Cause, Claim, Clause, Trail};

/// How many causes deep a claim is followed, to see whether the others imply it.
const DEEPEST: u32 = 12;

#[derive(Clone, Copy, PartialEq)]
enum Finding {
    Unseen,
    /// It is in the clause, or follows from those that are.
    Covered,
    Uncovered,
}

pub struct Tracer {
    /// By candidate.
    findings: Vec<Finding>,
    /// The candidates that have a finding.
    seen: Vec<usize>,
}

impl Tracer {
    pub fn new(candidates: usize) -> Self {
        Self { findings: vec![Finding::Unseen; candidates], seen: vec![] }
    }

    /// All claims of the clause fail now. The first is its only one of the last level, and the
    /// second is from the highest of the other levels. `blame` is told each candidate on the way.
    pub fn trace(
        &mut self,
        trail: &Trail,
        dead_end: Cause,
        mut blame: impl FnMut(usize),
    ) -> Clause {
        let mut claims = vec![];
        let mut newest = trail.claims.iter().rev();
        let mut cause = dead_end;
        let mut in_last_level = 0;
        let last = loop {
            trail.for_claims_of(cause, |claim| {
                let candidate = claim.candidate();
                let level = trail.levels[candidate];
                if level == 0 || self.findings[candidate] != Finding::Unseen {
                    return;
                }
                self.note(candidate, Finding::Covered);
                blame(candidate);
                match level == trail.level() {
                    true => in_last_level += 1,
                    false => claims.push(claim),
                }
            });
            let is_seen = |claim: &&Claim| self.findings[claim.candidate()] != Finding::Unseen;
            let &next = newest.find(is_seen).expect("a dead end has a claim of the last level");
            in_last_level -= 1;
            if in_last_level == 0 {
                break !next;
            }
            cause = trail.causes[next.candidate()];
        };

        claims.retain(|claim| !self.follows(trail, claim.candidate(), 0));
        self.seen.drain(..).for_each(|candidate| self.findings[candidate] = Finding::Unseen);
        claims.push(last);
        let level_of = |claim: &Claim| trail.levels[claim.candidate()];
        claims.sort_by_key(|claim| std::cmp::Reverse(level_of(claim)));
        let spread = claims.chunk_by(|a, b| level_of(a) == level_of(b)).count() as u32;
        Clause { claims: claims.into(), spread }
    }

    /// Whether all that caused the candidate's claim is covered.
    fn follows(&mut self, trail: &Trail, candidate: usize, depth: u32) -> bool {
        let cause = trail.causes[candidate];
        let mut all = depth < DEEPEST && !matches!(cause, Cause::Guess);
        trail.for_claims_of(cause, |claim| {
            let other = claim.candidate();
            if !all || other == candidate || trail.levels[other] == 0 {
                return;
            }
            if self.findings[other] == Finding::Unseen {
                let follows = self.follows(trail, other, depth + 1);
                self.note(other, if follows { Finding::Covered } else { Finding::Uncovered });
            }
            all = self.findings[other] == Finding::Covered;
        });
        all
    }

    fn note(&mut self, candidate: usize, finding: Finding) {
        self.findings[candidate] = finding;
        self.seen.push(candidate);
    }
}
