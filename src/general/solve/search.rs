//! Which guess comes next, and how one solution leads to the next.
//!
//! After a solution, its last guess is turned round, and nothing at or below that level may be
//! undone until all that is above has been searched. So no solution comes twice, and none needs
//! to be remembered.

use super::cover::ExactCover;
use super::learn::Tracer;
use super::pigeonholes;
use super::trail::{Literal, Provenance, Trail};
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::general::marks::SizedMarks;

/// Each dead end weighs this much more than the one before, so that old blame fades.
const GROWTH: f32 = 1.05;

/// Here all blame is scaled down, well before it could overflow.
const HEAVIEST: f32 = 1e20;

/// The blame of every candidate at the start. It makes the cell with the fewest come first.
const FIRST_BLAME: f32 = 1e-3;

/// The dead ends of the shortest run between two fresh starts.
const SHORTEST_RUN: u64 = 100;

/// The dead ends between two looks for pigeonholes. A look costs about as much as five of them.
const BETWEEN_LOOKS: u32 = 200;

/// How many clauses are kept at first, and how many more after each time that half are forgotten.
const FIRST_ROOM: usize = 2_000;
const MORE_ROOM: usize = 100;

pub struct Learner {
    trail: Trail,
    tracer: Tracer,
    cells: usize,
    /// By candidate, how much it has had to do with recent dead ends.
    blame: Vec<f32>,
    weight: f32,
    /// By candidate, whether it was placed when this run got furthest, and how far that was.
    was_placed: Vec<bool>,
    furthest: usize,
    /// The highest level that holds a guess which has been turned round.
    floor: u32,
    is_at_solution: bool,
    runs: u64,
    dead_ends_in_run: u64,
    dead_ends_since_look: u32,
    room_for_clauses: usize,
}

impl Learner {
    /// The marks must have no single and no contradiction. It is `None` if their cages show one at once.
    pub fn new(marks: &SizedMarks) -> Option<Self> {
        let mut trail = Trail::new(ExactCover::new(marks));
        trail.fill_first_singles(marks.needs.len()..trail.alive.len()).ok()?;
        let candidates = trail.cover.needs_of.len();
        Some(Self {
            cells: marks.cells.len(),
            trail,
            tracer: Tracer::new(candidates),
            blame: vec![FIRST_BLAME; candidates],
            weight: 1.0,
            was_placed: vec![false; candidates],
            furthest: 0,
            floor: 0,
            is_at_solution: false,
            runs: 1,
            dead_ends_in_run: 0,
            dead_ends_since_look: 0,
            room_for_clauses: FIRST_ROOM,
        })
    }

    /// Finds the next solution. After it has returned false, it must not be called again.
    pub fn advance(&mut self, cancel: &Cancel) -> Result<bool> {
        let mut has_more = !std::mem::take(&mut self.is_at_solution) || self.turn_last_guess();
        while has_more && !self.is_at_solution {
            cancel.check()?;
            match self.trail.follow().and_then(|()| self.look_for_pigeonholes()) {
                Err(_) if self.trail.level() == self.floor => has_more = self.turn_last_guess(),
                Err(dead_end) => self.learn(dead_end),
                Ok(()) => {
                    self.tidy();
                    match self.next_guess() {
                        Some(candidate) => self.trail.guess(Literal::placed(candidate)),
                        None => self.is_at_solution = true,
                    }
                }
            }
        }
        Ok(has_more)
    }

    /// Writes the digits that it has placed.
    pub fn fill(&self, cells: &mut [u8]) {
        for literal in self.trail.literals.iter().filter(|literal| literal.is_placing()) {
            let (cell, digit) = self.trail.cover.needs_of[literal.candidate()][0];
            // The set of a cage has a need past the cells.
            cells.get_mut(usize::from(cell)).into_iter().for_each(|own| *own = digit + 1);
        }
    }

    /// When a look is due and finds a dead end, goes back to the level where that arose.
    fn look_for_pigeonholes(&mut self) -> Result<(), Provenance> {
        if self.dead_ends_since_look < BETWEEN_LOOKS {
            return Ok(());
        }
        // After a find, the next look comes at once, since an earlier level may have one too.
        let Some(ways_out) = pigeonholes::ways_out(&self.trail) else {
            self.dead_ends_since_look = 0;
            return Ok(());
        };
        let clause = self.trail.clause_of(ways_out);
        let level = clause.literals.first().map_or(0, |it| self.trail.levels[it.candidate()]);
        self.trail.back_to(level.max(self.floor));
        Err(self.trail.add(clause))
    }

    /// Takes the other branch of the last guess. Returns false if no guess is left, and so the search is
    /// over.
    fn turn_last_guess(&mut self) -> bool {
        let Some(&at) = self.trail.guesses.last() else { return false };
        let guess = self.trail.literals[at];
        self.floor = self.trail.level() - 1;
        self.trail.back_to(self.floor);
        self.trail.assume(!guess, Provenance::Guess);
        true
    }

    /// Keeps the clause of a dead end, and goes back to the first level at which it decides a literal.
    fn learn(&mut self, dead_end: Provenance) {
        let blame = |candidate: usize| self.blame[candidate] += self.weight;
        let clause = self.tracer.trace(&self.trail, dead_end, blame);
        self.dead_ends_in_run += 1;
        self.dead_ends_since_look += 1;
        self.weight *= GROWTH;
        if self.weight > HEAVIEST {
            self.blame
                .iter_mut()
                .for_each(|blame| *blame = (*blame / self.weight).max(FIRST_BLAME));
            self.weight = 1.0;
        }
        if let Some(&before_guess) = self.trail.guesses.last().filter(|&&at| at > self.furthest) {
            self.furthest = before_guess;
            for literal in &self.trail.literals[..before_guess] {
                self.was_placed[literal.candidate()] = literal.is_placing();
            }
        }

        let decided = clause.literals[0];
        let level =
            clause.literals.get(1).map_or(0, |literal| self.trail.levels[literal.candidate()]);
        self.trail.back_to(level.max(self.floor));
        let origin = self.trail.add(clause);
        self.trail.assume(decided, origin);
    }

    /// Starts afresh and forgets clauses, each when it is due.
    fn tidy(&mut self) {
        if self.dead_ends_in_run >= SHORTEST_RUN * luby(self.runs) {
            self.trail.back_to(self.floor);
            self.runs += 1;
            self.dead_ends_in_run = 0;
            self.furthest = 0;
        }
        if self.trail.clauses.len() > self.room_for_clauses {
            self.trail.forget_half();
            self.room_for_clauses += MORE_ROOM;
        }
    }

    /// A candidate of the open cage, or else of the open cell, that has the most blame for the fewest candidates.
    fn next_guess(&self) -> Option<usize> {
        let alive = &self.trail.alive;
        let candidates = |need: usize| self.trail.members(need, alive[need]);
        let urgency = |need: usize| {
            let add =
                |(blame, count), candidate: usize| (blame + self.blame[candidate], count + 1.0);
            let (blame, count): (f32, f32) = candidates(need).fold((0.0, 0.0), add);
            (need, blame / (count * count))
        };
        let is_open = |&need: &usize| alive[need] & alive[need].wrapping_sub(1) != 0;
        let by_urgency = |a: &(usize, f32), b: &(usize, f32)| a.1.total_cmp(&b.1);
        let cage = self
            .trail
            .cover
            .needs_of_cages
            .iter()
            .copied()
            .filter(is_open)
            .map(urgency)
            .max_by(by_urgency);
        let (need, _) =
            cage.or_else(|| (0..self.cells).filter(is_open).map(urgency).max_by(by_urgency))?;
        // Positive floats are in the order of their bits.
        candidates(need).max_by_key(|&at| (self.was_placed[at], self.blame[at].to_bits()))
    }
}

/// Term `number` of 1, 1, 2, 1, 1, 2, 4, 1 and so on, which gives each length of run equal time.
fn luby(number: u64) -> u64 {
    let power = 1 << number.ilog2();
    if number == 2 * power - 1 { power } else { luby(number + 1 - power) }
}
