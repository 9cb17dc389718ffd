//! The guesses that have been made, and all that follows from them.
//!
//! The needs of [`Marks`] are kept as bits, and only learned clauses as lists. A clause is looked
//! at only when one of its first two claims fails.

use std::ops::Not;

use crate::base::bits::ones;
use crate::general::marks::Marks;

/// That a candidate is in the solution, or that it is not.
#[derive(Clone, Copy, PartialEq)]
pub struct Claim(u16);

impl Claim {
    #[inline]
    pub fn placed(candidate: usize) -> Self {
        Self(2 * candidate as u16)
    }

    #[inline]
    pub fn candidate(self) -> usize {
        self.index() / 2
    }

    #[inline]
    pub fn is_placing(self) -> bool {
        self.0.is_multiple_of(2)
    }

    #[inline]
    fn index(self) -> usize {
        self.0.into()
    }
}

impl Not for Claim {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Why a claim holds, or why a dead end is one.
#[derive(Clone, Copy)]
pub enum Cause {
    Guess,
    /// These two candidates cannot both be placed.
    Rivals(u16, u16),
    Need(u16),
    Clause(u32),
}

pub struct Clause {
    pub claims: Box<[Claim]>,
    /// How many levels its claims were from. The fewer, the more useful it tends to be.
    pub spread: u32,
}

#[derive(Clone, Copy)]
struct Watch {
    clause: u32,
    /// Another of its claims. While that holds, the clause needs no look.
    other: Claim,
}

/// A *level* is a guess with all that follows from it. Level 0 has no guess.
pub struct Trail {
    /// For each candidate, its four needs and its bit in each. The first is its cell and digit.
    pub needs_of: Vec<[(u16, u8); 4]>,
    /// For each need and bit, the candidate.
    members: Vec<u16>,
    side: usize,
    /// For each need, the bits that it began with, and those that are not ruled out.
    at_start: Vec<u32>,
    pub alive: Vec<u32>,

    /// By claim.
    holds: Vec<bool>,
    /// By candidate, while one of its two claims holds.
    pub levels: Vec<u32>,
    pub causes: Vec<Cause>,
    /// The claims that hold, oldest first, and how many of them have been followed up.
    pub claims: Vec<Claim>,
    followed: usize,
    /// Where each guess stands among the claims.
    pub guesses: Vec<usize>,

    pub clauses: Vec<Clause>,
    /// By claim, the clauses to look at when it fails.
    watches: Vec<Vec<Watch>>,
}

impl Trail {
    pub fn new(marks: &Marks) -> Self {
        let side = marks.geometry.side;
        let mut needs_of = vec![];
        let mut members = vec![0; marks.needs.len() * side];
        for cell in 0..marks.cells.len() {
            for needs in ones(marks.digits(cell)).map(|digit| marks.needs_of(cell, digit)) {
                needs
                    .iter()
                    .for_each(|(need, bit)| members[need * side + bit] = needs_of.len() as u16);
                needs_of.push(needs.map(|(need, bit)| (need as u16, bit as u8)));
            }
        }
        let count = needs_of.len();
        Self {
            needs_of,
            members,
            side,
            at_start: marks.needs.clone(),
            alive: marks.needs.clone(),
            holds: vec![false; 2 * count],
            levels: vec![0; count],
            causes: vec![Cause::Guess; count],
            claims: Vec::with_capacity(count),
            followed: 0,
            guesses: vec![],
            clauses: vec![],
            watches: vec![vec![]; 2 * count],
        }
    }

    #[inline]
    pub fn level(&self) -> u32 {
        self.guesses.len() as u32
    }

    #[inline]
    pub fn holds(&self, claim: Claim) -> bool {
        self.holds[claim.index()]
    }

    /// The candidates at these bits of a need.
    #[inline]
    pub fn members(&self, need: usize, bits: u32) -> impl Iterator<Item = usize> {
        ones(bits).map(move |bit| self.members[need * self.side + bit].into())
    }

    /// Hands over the claims of which a cause says that at least one holds.
    #[inline]
    pub fn for_claims_of(&self, cause: Cause, mut take: impl FnMut(Claim)) {
        match cause {
            Cause::Guess => {}
            Cause::Rivals(a, b) => {
                [a, b].into_iter().for_each(|one| take(!Claim::placed(one.into())))
            }
            Cause::Need(need) => {
                let members = self.members(need.into(), self.at_start[usize::from(need)]);
                members.map(Claim::placed).for_each(take);
            }
            Cause::Clause(at) => self.clauses[at as usize].claims.iter().copied().for_each(take),
        }
    }

    pub fn guess(&mut self, claim: Claim) {
        self.guesses.push(self.claims.len());
        self.assume(claim, Cause::Guess);
    }

    #[inline(always)]
    pub fn assume(&mut self, claim: Claim, cause: Cause) {
        let candidate = claim.candidate();
        self.holds[claim.index()] = true;
        self.levels[candidate] = self.level();
        self.causes[candidate] = cause;
        self.claims.push(claim);
        if !claim.is_placing() {
            for (need, bit) in self.needs_of[candidate] {
                self.alive[usize::from(need)] &= !(1 << bit);
            }
        }
    }

    /// Takes back the levels above this one.
    pub fn back_to(&mut self, level: u32) {
        let Some(&kept) = self.guesses.get(level as usize) else { return };
        for claim in self.claims.drain(kept..) {
            self.holds[claim.index()] = false;
            for (need, bit) in self.needs_of[claim.candidate()] {
                self.alive[usize::from(need)] |= 1 << bit;
            }
        }
        self.guesses.truncate(level as usize);
        self.followed = kept;
    }

    /// Assumes all that follows, unless it comes to a dead end.
    pub fn follow(&mut self) -> Result<(), Cause> {
        while let Some(&claim) = self.claims.get(self.followed) {
            self.followed += 1;
            match claim.is_placing() {
                true => self.rule_out_rivals(claim.candidate())?,
                false => self.fill_singles(claim.candidate())?,
            }
            if !self.watches[(!claim).index()].is_empty() {
                self.look_at_clauses(!claim)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn rule_out_rivals(&mut self, placed: usize) -> Result<(), Cause> {
        for (need, bit) in self.needs_of[placed] {
            let need = usize::from(need);
            for other in ones(self.alive[need] & !(1 << bit)) {
                let rival = self.members[need * self.side + other];
                let cause = Cause::Rivals(placed as u16, rival);
                if self.holds(Claim::placed(rival.into())) {
                    return Err(cause);
                }
                self.assume(!Claim::placed(rival.into()), cause);
            }
        }
        Ok(())
    }

    #[inline]
    fn fill_singles(&mut self, ruled_out: usize) -> Result<(), Cause> {
        for (need, _) in self.needs_of[ruled_out] {
            let alive = self.alive[usize::from(need)];
            if alive & alive.wrapping_sub(1) == 0 {
                let last = self.members(need.into(), alive).next().ok_or(Cause::Need(need))?;
                if !self.holds(Claim::placed(last)) {
                    self.assume(Claim::placed(last), Cause::Need(need));
                }
            }
        }
        Ok(())
    }

    /// Each clause that watches `failed` takes another claim in its place, or assumes its last.
    fn look_at_clauses(&mut self, failed: Claim) -> Result<(), Cause> {
        let mut watches = std::mem::take(&mut self.watches[failed.index()]);
        let mut outcome = Ok(());
        watches.retain_mut(|watch| {
            if self.holds[watch.other.index()] || outcome.is_err() {
                return true;
            }
            let claims = &mut self.clauses[watch.clause as usize].claims;
            if claims[0] == failed {
                claims.swap(0, 1);
            }
            let first = claims[0];
            watch.other = first;
            if self.holds[first.index()] {
                return true;
            }
            if let Some(at) = (2..claims.len()).find(|&at| !self.holds[(!claims[at]).index()]) {
                claims.swap(1, at);
                self.watches[claims[1].index()].push(*watch);
                return false;
            }
            match self.holds(!first) {
                true => outcome = Err(Cause::Clause(watch.clause)),
                false => self.assume(first, Cause::Clause(watch.clause)),
            }
            true
        });
        self.watches[failed.index()] = watches;
        outcome
    }

    /// Keeps a clause, and returns it as a cause.
    pub fn add(&mut self, clause: Clause) -> Cause {
        let at = self.clauses.len() as u32;
        if let [first, second, ..] = clause.claims[..] {
            self.watches[first.index()].push(Watch { clause: at, other: second });
            self.watches[second.index()].push(Watch { clause: at, other: first });
        }
        self.clauses.push(clause);
        Cause::Clause(at)
    }

    /// Forgets the less useful half of the clauses, but for those that are the cause of a claim.
    pub fn forget_half(&mut self) {
        let mut clauses = Vec::from_iter((0..).zip(std::mem::take(&mut self.clauses)));
        clauses.sort_by_key(|(_, clause)| (clause.spread, clause.claims.len()));
        self.watches.iter_mut().for_each(Vec::clear);
        let half = clauses.len() / 2;
        let mut renumbered = vec![];
        for (rank, (number, clause)) in clauses.into_iter().enumerate() {
            let first = clause.claims[0];
            let cause = self.causes[first.candidate()];
            if self.holds(first) && matches!(cause, Cause::Clause(at) if at == number) {
                renumbered.push((first.candidate(), self.add(clause)));
            } else if rank < half {
                self.add(clause);
            }
        }
        renumbered.into_iter().for_each(|(candidate, cause)| self.causes[candidate] = cause);
    }
}
