//! One family: its search, the ratings of the puzzles that the search finds, and the members so far.
//!
//! ```text
//! pool -> probes -> findings -> pool -> candidates -> ratings -> members
//!         any thread                                  any thread
//! ```

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::queue::{Queue, Ticket};
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::classic::generate::search::Clued;
use crate::classic::generate::search::hardest::{Finding, LAG, Pool, Probe, Weighed};
use crate::classic::rate::{Rated, Se};

/// Work is counted in probes. A rating takes about as long as this many.
const WORK_OF_A_RATING: u64 = 8;

/// The search waits while so many candidates are unrated.
const MOST_UNRATED: usize = 512;

#[derive(Clone, Copy)]
pub struct Member {
    pub puzzle: Clued,
    pub rated: Rated,
}

pub struct Family {
    pub number: u64,
    size: usize,
    ratings: RangeInclusive<Se>,
    /// The most work from one member to the next. It never steers the search.
    bound: u64,
    state: Mutex<Growth>,
}

struct Growth {
    members: Vec<Member>,
    /// `None` once the family is whole, or has been given up.
    search: Option<Hunt>,
}

struct Hunt {
    pool: Pool,
    probes: Queue<Probe, Finding>,
    /// A candidate that is too hard gets no rating.
    candidates: Queue<Prospect, Option<Rated>>,
    member_forms: HashSet<u64>,
    work: u64,
    work_at_last_member: u64,
}

#[derive(Clone)]
struct Prospect {
    found: Weighed,
    work_until_found: u64,
}

enum Chore {
    Probe(Probe),
    Rate(Clued),
}

/// How far a family has come with one member.
pub enum Standing {
    Found(Member),
    Sought,
    GivenUp,
}

impl Family {
    pub fn new(
        number: u64,
        size: usize,
        ratings: RangeInclusive<Se>,
        bound: u64,
        mut pool: Pool,
    ) -> Self {
        let mut probes = Queue::new();
        (0..LAG).for_each(|_| probes.push(pool.next_probe()));
        let search = Some(Hunt {
            pool,
            probes,
            candidates: Queue::new(),
            member_forms: HashSet::new(),
            work: 0,
            work_at_last_member: 0,
        });
        Self { number, size, ratings, bound, state: Mutex::new(Growth { members: vec![], search }) }
    }

    pub fn standing(&self, member: usize) -> Standing {
        let state = self.lock();
        match state.members.get(member) {
            Some(&member) => Standing::Found(member),
            None if state.search.is_some() => Standing::Sought,
            None => Standing::GivenUp,
        }
    }

    /// Does one chore towards having `wanted` members. Returns false if there was none to do.
    pub fn advance(&self, wanted: usize, cancel: &Cancel) -> Result<bool> {
        let Some((ticket, chore)) = self.lend(wanted) else { return Ok(false) };
        match chore {
            Chore::Probe(probe) => {
                let finding = probe.run();
                self.hand_in(|search| search.probes.hand_in(ticket, Some(finding)));
            }
            Chore::Rate(puzzle) => {
                let most = *self.ratings.end();
                let rated = Rated::up_to(most, &puzzle.cells(), &puzzle.solution, cancel);
                let done = rated.as_ref().ok().copied();
                self.hand_in(|search| search.candidates.hand_in(ticket, done));
                rated?;
            }
        }
        Ok(true)
    }

    fn lend(&self, wanted: usize) -> Option<(Ticket, Chore)> {
        let Growth { members, search } = &mut *self.lock();
        let search = search.as_mut().filter(|_| members.len() < wanted)?;
        if let Some((ticket, candidate)) = search.candidates.lend() {
            return Some((ticket, Chore::Rate(candidate.found.puzzle)));
        }
        if search.candidates.len() >= MOST_UNRATED {
            return None;
        }
        search.probes.lend().map(|(ticket, probe)| (ticket, Chore::Probe(probe)))
    }

    /// Stores a result, and takes in all that is then ready.
    fn hand_in(&self, store: impl FnOnce(&mut Hunt)) {
        let state = &mut *self.lock();
        let Some(search) = &mut state.search else { return };
        store(search);
        search.absorb_findings();
        while state.members.len() < self.size && search.work_on_next_member() <= self.bound {
            let Some((candidate, rated)) = search.candidates.pop() else { return };
            if let Some(rated) = rated.filter(|rated| self.ratings.contains(&rated.se()))
                && search.member_forms.insert(candidate.found.form)
            {
                state.members.push(Member { puzzle: candidate.found.puzzle, rated });
                search.work_at_last_member = candidate.work_until_found;
            }
        }
        state.search = None;
    }

    fn lock(&self) -> MutexGuard<'_, Growth> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Hunt {
    fn absorb_findings(&mut self) {
        while let Some((_, finding)) = self.probes.pop() {
            self.work += 1;
            if let Some(found) = self.pool.absorb(finding) {
                self.candidates.push(Prospect { found, work_until_found: self.work });
                self.work += WORK_OF_A_RATING;
            }
            self.probes.push(self.pool.next_probe());
        }
    }

    /// The least that the next member can have cost, however far the search has run ahead.
    fn work_on_next_member(&self) -> u64 {
        let work = self.candidates.oldest().map_or(self.work, |next| next.work_until_found);
        work - self.work_at_last_member
    }
}
