//! The puzzles that a search has found, and its choice of the next probe.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use super::super::Clued;
use super::Aim;
use super::probe::{Action, Finding, Probe, Weighed};
use crate::base::random::Key;
use crate::board::Purpose;
use crate::classic::generate::{ClassicGrids, Recipe};

/// How many probes are under way at any time. Each probe is chosen without the findings of the others under
/// way, so it does not matter how many threads run them. A longer lag would make the choices worse.
pub const LAG: usize = 16;

/// Each family has its own range of grids to plant in.
const GRIDS_PER_FAMILY: u128 = 1 << 40;

/// A lineage starts from at least this many planted puzzles.
const FOUNDERS: usize = 3;

/// What a puzzle's score gains for each unit of depth, and for each clue. Without the second, the
/// pool would fill with puzzles that have too few clues to swap.
const GAIN_BY_DEPTH: i32 = 6;
const GAIN_BY_CLUE: i32 = 24;

/// What it loses for each earlier puzzle of its grid, and each time that it is expanded.
const LOSS_BY_KIN: i32 = 14;
const LOSS_BY_EXPANSION: i32 = 24;

/// Scores count in quarters of the points that a wrong number of clues costs.
const QUARTERS: i32 = 4;

const MOST_EXPANSIONS: u8 = 10;

/// Most lineages stall, and a new one is then the better bet. One is given up after this many
/// probes that set no record of depth, and after more for each unit of a promising record.
const PATIENCE: u64 = 200;
const PROMISING: i32 = 120;
const PATIENCE_BY_DEPTH: u64 = 15;

/// No lineage gets more probes than this, which bounds the memory.
const LONGEST_LINEAGE: u64 = 40_000;

pub struct Pool {
    aim: Aim,
    key: Key,
    grids: ClassicGrids,
    first_grid: u128,
    issued: u64,
    absorbed: u64,
    lineage: Lineage,
}

/// The descendants of a few planted puzzles.
#[derive(Default)]
struct Lineage {
    /// How many probes were issued before its first.
    start: u64,
    weighed: usize,
    /// By score, and then by the order of entry.
    ranked: BTreeMap<(i32, u64), Weighed>,
    entries: u64,
    unweighed: VecDeque<Clued>,
    forms: HashSet<u64>,
    puzzles_by_grid: HashMap<u64, i32>,
    record: i32,
    probes_since_record: u64,
}

impl Pool {
    pub fn new(seed: u64, family: u64, aim: Aim) -> Self {
        Self {
            aim,
            key: Purpose::Families.key(seed).child(family),
            grids: ClassicGrids::new(&Recipe::puzzles(seed).solution_grids()),
            first_grid: u128::from(family) * GRIDS_PER_FAMILY,
            issued: 0,
            absorbed: 0,
            lineage: Lineage::default(),
        }
    }

    pub fn next_probe(&mut self) -> Probe {
        if self.lineage.has_stalled() || self.issued - self.lineage.start > LONGEST_LINEAGE {
            self.lineage = Lineage { start: self.issued, ..Lineage::default() };
        }
        self.issued += 1;
        let plant =
            || Action::Plant(self.grids.cells_at(self.first_grid + u128::from(self.issued)));
        let action = self.lineage.next_action().unwrap_or_else(plant);
        Probe { action, key: self.key.child(self.issued), aim: self.aim }
    }

    /// Takes the finding of the oldest probe. Returns a puzzle that is worth rating.
    pub fn absorb(&mut self, finding: Finding) -> Option<Weighed> {
        self.absorbed += 1;
        let is_stale = self.absorbed <= self.lineage.start;
        match finding {
            Finding::Neighbours(neighbours) if !is_stale => {
                self.lineage.add_unweighed(neighbours);
                None
            }
            Finding::Weighed(found) if !is_stale && found.depth <= self.aim.most_depth => {
                let clue_cost = self.aim.clue_cost(&found.puzzle);
                self.lineage.add_weighed(found, clue_cost);
                (found.depth >= self.aim.least_depth && clue_cost == 0).then_some(found)
            }
            _ => None,
        }
    }
}

impl Lineage {
    fn has_stalled(&self) -> bool {
        let promise = (self.record - PROMISING).max(0) as u64;
        self.probes_since_record > PATIENCE + PATIENCE_BY_DEPTH * promise
    }

    /// `None` asks for another founder.
    fn next_action(&mut self) -> Option<Action> {
        if self.weighed < FOUNDERS {
            return None;
        }
        self.probes_since_record += 1;
        if let Some(puzzle) = self.unweighed.pop_front() {
            return Some(Action::Weigh(puzzle));
        }
        let ((score, _), best) = self.ranked.pop_last()?;
        if best.expansions < MOST_EXPANSIONS {
            let mut again = best;
            again.expansions += 1;
            self.enter(again, score - LOSS_BY_EXPANSION);
        }
        Some(Action::Expand(best))
    }

    fn add_unweighed(&mut self, neighbours: Vec<(Clued, u64)>) {
        let new = neighbours.into_iter().filter(|&(_, form)| self.forms.insert(form));
        self.unweighed.extend(new.map(|(puzzle, _)| puzzle));
    }

    fn add_weighed(&mut self, found: Weighed, clue_cost: i32) {
        self.weighed += 1;
        self.forms.insert(found.form);
        if found.depth > self.record {
            self.record = found.depth;
            self.probes_since_record = 0;
        }
        let kin = self.puzzles_by_grid.entry(found.grid_form).or_default();
        let gain = GAIN_BY_DEPTH * found.depth + GAIN_BY_CLUE * found.puzzle.count() as i32;
        let loss = LOSS_BY_KIN * *kin + QUARTERS * clue_cost;
        *kin += 1;
        self.enter(found, gain - loss);
    }

    fn enter(&mut self, puzzle: Weighed, score: i32) {
        self.entries += 1;
        self.ranked.insert((score, self.entries), puzzle);
    }
}
