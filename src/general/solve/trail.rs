//! The guesses that have been made, and all that follows from them.
//!
//! The needs of the [`ExactCover`] are kept as bits, and only learned clauses as lists. A clause is
//! looked at only when one of its first two literals fails.

use std::ops::{Not, Range};

use super::cover::{ExactCover, NeedBit};
use crate::base::bits::ones;

/// The claim that a candidate is in the solution, or that it is not.
#[derive(Clone, Copy, PartialEq)]
pub struct Literal(u16);

impl Literal {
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

impl Not for Literal {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Why a literal holds, or why a position is a dead end.
#[derive(Clone, Copy)]
pub enum Provenance {
    Guess,
    /// These two candidates cannot both be placed.
    Rivals(u16, u16),
    Need(u16),
    Clause(u32),
}

pub struct Clause {
    pub literals: Box<[Literal]>,
    /// How many levels its literals were from. The fewer, the more useful it tends to be.
    pub spread: u32,
}

#[derive(Clone, Copy)]
struct Watch {
    clause: u32,
    /// Another of its literals. While that holds, the clause needs no look.
    other: Literal,
}

/// A *level* is a guess with all that follows from it. Level 0 has no guess.
pub struct Trail {
    pub cover: ExactCover,
    /// For each need, the bits that are not ruled out.
    pub alive: Vec<u32>,

    /// By literal.
    holds: Vec<bool>,
    /// By candidate, while one of its two literals holds.
    pub levels: Vec<u32>,
    pub origins: Vec<Provenance>,
    /// The literals that hold, oldest first, and how many of them have been followed up.
    pub literals: Vec<Literal>,
    followed: usize,
    /// Where each guess stands among the literals.
    pub guesses: Vec<usize>,

    pub clauses: Vec<Clause>,
    /// By literal, the clauses to look at when it fails.
    watches: Vec<Vec<Watch>>,
}

impl Trail {
    pub fn new(cover: ExactCover) -> Self {
        let count = cover.needs_of.len();
        Self {
            alive: cover.bits.clone(),
            cover,
            holds: vec![false; 2 * count],
            levels: vec![0; count],
            origins: vec![Provenance::Guess; count],
            literals: Vec::with_capacity(count),
            followed: 0,
            guesses: vec![],
            clauses: vec![],
            watches: vec![vec![]; 2 * count],
        }
    }

    /// Before the first guess, fills the needs that start with one candidate. It fails if one has none.
    pub fn fill_first_singles(&mut self, needs: Range<usize>) -> Result<(), Provenance> {
        needs.into_iter().try_for_each(|need| self.fill_single((need as u16, 0)))
    }

    #[inline]
    pub fn level(&self) -> u32 {
        self.guesses.len() as u32
    }

    #[inline]
    pub fn holds(&self, literal: Literal) -> bool {
        self.holds[literal.index()]
    }

    /// The candidates at these bits of a need.
    #[inline]
    pub fn members(&self, need: usize, bits: u32) -> impl Iterator<Item = usize> {
        ones(bits).map(move |bit| self.cover.member(need, bit))
    }

    /// Hands over the literals of which an origin says that at least one holds.
    #[inline]
    pub fn for_literals_of(&self, origin: Provenance, mut take: impl FnMut(Literal)) {
        match origin {
            Provenance::Guess => {}
            Provenance::Rivals(a, b) => {
                [a, b].into_iter().for_each(|one| take(!Literal::placed(one.into())))
            }
            Provenance::Need(need) => {
                let members = self.members(need.into(), self.cover.bits[usize::from(need)]);
                members.map(Literal::placed).for_each(take);
            }
            Provenance::Clause(at) => {
                self.clauses[at as usize].literals.iter().copied().for_each(take)
            }
        }
    }

    pub fn guess(&mut self, literal: Literal) {
        self.guesses.push(self.literals.len());
        self.assume(literal, Provenance::Guess);
    }

    #[inline(always)]
    pub fn assume(&mut self, literal: Literal, origin: Provenance) {
        let candidate = literal.candidate();
        self.holds[literal.index()] = true;
        self.levels[candidate] = self.level();
        self.origins[candidate] = origin;
        self.literals.push(literal);
        if !literal.is_placing() {
            self.change_bits(candidate, |alive, bit| alive & !bit);
        }
    }

    #[inline(always)]
    fn change_bits(&mut self, candidate: usize, change: impl Fn(u32, u32) -> u32) {
        let mut change = |&(need, bit): &NeedBit| {
            let alive = &mut self.alive[usize::from(need)];
            *alive = change(*alive, 1 << bit);
        };
        self.cover.needs_of[candidate].iter().for_each(&mut change);
        self.cover.more_needs(candidate).iter().for_each(change);
    }

    /// Takes back the levels above this one.
    pub fn back_to(&mut self, level: u32) {
        let Some(&kept) = self.guesses.get(level as usize) else { return };
        for at in kept..self.literals.len() {
            let literal = self.literals[at];
            self.holds[literal.index()] = false;
            if !literal.is_placing() {
                self.change_bits(literal.candidate(), |alive, bit| alive | bit);
            }
        }
        self.literals.truncate(kept);
        self.guesses.truncate(level as usize);
        self.followed = kept;
    }

    /// Assumes all that follows, unless it comes to a dead end.
    pub fn follow(&mut self) -> Result<(), Provenance> {
        while let Some(&literal) = self.literals.get(self.followed) {
            self.followed += 1;
            let candidate = literal.candidate();
            let needs = self.cover.needs_of[candidate];
            match literal.is_placing() {
                true => {
                    needs.into_iter().try_for_each(|need| self.rule_out_rivals(candidate, need))?
                }
                false => needs.into_iter().try_for_each(|need| self.fill_single(need))?,
            }
            for at in 0..self.cover.more_needs(candidate).len() {
                let need = self.cover.more_needs(candidate)[at];
                if literal.is_placing() {
                    self.rule_out_rivals(candidate, need)
                } else {
                    self.fill_single(need)
                }?;
            }
            if !self.watches[(!literal).index()].is_empty() {
                self.look_at_clauses(!literal)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn rule_out_rivals(&mut self, placed: usize, (need, bit): NeedBit) -> Result<(), Provenance> {
        for other in ones(self.alive[usize::from(need)] & !(1 << bit)) {
            let rival = self.cover.member(need.into(), other);
            let origin = Provenance::Rivals(placed as u16, rival as u16);
            if self.holds(Literal::placed(rival)) {
                return Err(origin);
            }
            self.assume(!Literal::placed(rival), origin);
        }
        Ok(())
    }

    #[inline(always)]
    fn fill_single(&mut self, (need, _): NeedBit) -> Result<(), Provenance> {
        let alive = self.alive[usize::from(need)];
        if alive & alive.wrapping_sub(1) == 0 {
            let last = self.members(need.into(), alive).next().ok_or(Provenance::Need(need))?;
            if !self.holds(Literal::placed(last)) {
                self.assume(Literal::placed(last), Provenance::Need(need));
            }
        }
        Ok(())
    }

    /// Each clause that watches `failed` takes another literal in its place, or assumes its last.
    fn look_at_clauses(&mut self, failed: Literal) -> Result<(), Provenance> {
        let mut watches = std::mem::take(&mut self.watches[failed.index()]);
        let mut outcome = Ok(());
        watches.retain_mut(|watch| {
            if self.holds[watch.other.index()] || outcome.is_err() {
                return true;
            }
            let literals = &mut self.clauses[watch.clause as usize].literals;
            if literals[0] == failed {
                literals.swap(0, 1);
            }
            let first = literals[0];
            watch.other = first;
            if self.holds[first.index()] {
                return true;
            }
            if let Some(at) = (2..literals.len()).find(|&at| !self.holds[(!literals[at]).index()]) {
                literals.swap(1, at);
                self.watches[literals[1].index()].push(*watch);
                return false;
            }
            match self.holds(!first) {
                true => outcome = Err(Provenance::Clause(watch.clause)),
                false => self.assume(first, Provenance::Clause(watch.clause)),
            }
            true
        });
        self.watches[failed.index()] = watches;
        outcome
    }

    /// A clause of literals that all fail now, the latest level first.
    pub fn clause_of(&self, mut literals: Vec<Literal>) -> Clause {
        let level_of = |literal: &Literal| self.levels[literal.candidate()];
        literals.sort_by_key(|literal| std::cmp::Reverse(level_of(literal)));
        let spread = literals.chunk_by(|a, b| level_of(a) == level_of(b)).count() as u32;
        Clause { literals: literals.into(), spread }
    }

    /// Keeps a clause, and returns it as an origin.
    pub fn add(&mut self, clause: Clause) -> Provenance {
        let at = self.clauses.len() as u32;
        if let [first, second, ..] = clause.literals[..] {
            self.watches[first.index()].push(Watch { clause: at, other: second });
            self.watches[second.index()].push(Watch { clause: at, other: first });
        }
        self.clauses.push(clause);
        Provenance::Clause(at)
    }

    /// Forgets the less useful half of the clauses, except any clause that is the reason for a literal.
    pub fn forget_half(&mut self) {
        let mut clauses = Vec::from_iter((0..).zip(std::mem::take(&mut self.clauses)));
        clauses.sort_by_key(|(_, clause)| (clause.spread, clause.literals.len()));
        self.watches.iter_mut().for_each(Vec::clear);
        let half = clauses.len() / 2;
        let mut renumbered = vec![];
        for (rank, (number, clause)) in clauses.into_iter().enumerate() {
            let first = clause.literals[0];
            let origin = self.origins[first.candidate()];
            if self.holds(first) && matches!(origin, Provenance::Clause(at) if at == number) {
                renumbered.push((first.candidate(), self.add(clause)));
            } else if rank < half {
                self.add(clause);
            }
        }
        renumbered.into_iter().for_each(|(candidate, origin)| self.origins[candidate] = origin);
    }
}
