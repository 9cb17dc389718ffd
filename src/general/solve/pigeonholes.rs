//! Dead ends by counting, such as three digits that have only two cells between them.
//!
//! Clauses can refute n digits in n - 1 cells only by trying exponentially many arrangements. A
//! bipartite matching finds such a set at once (Hall's theorem). The digits of a unit must match its
//! cells, and one digit's rows must match its columns and its boxes.

use super::trail::{Literal, Trail};

/// Places in [`needs_of`](super::cover::ExactCover::needs_of). Kinds of unit are in the same order.
const CELL: usize = 0;
const ROW: usize = 1;
const COLUMN: usize = 2;
const BOX: usize = 3;

/// If some needs have too few partners between them, gives the candidates that would add a partner. All are
/// ruled out, yet one must be placed.
pub fn ways_out(trail: &Trail) -> Option<Vec<Literal>> {
    let side = trail.cover.side;
    let need = move |unit: usize, digit: usize| side * side + unit * side + digit;
    let mut matching = Matching { trail, kind: CELL, owners: vec![], reached: vec![] };
    let in_unit = |unit| matching.complete(CELL, (0..side).map(|digit| need(unit, digit)));
    (0..3 * side).find_map(in_unit).or_else(|| {
        let pairings = [(ROW, COLUMN), (ROW, BOX), (COLUMN, BOX)];
        let mut all =
            pairings.into_iter().flat_map(|pair| (0..side).map(move |digit| (pair, digit)));
        all.find_map(|((kind, partner), digit)| {
            let units = (kind - ROW) * side..kind * side;
            matching.complete(partner, units.map(|unit| need(unit, digit)))
        })
    })
}

/// Gives each need a *partner* of its own: the need of another kind that one of its candidates also meets.
struct Matching<'a> {
    trail: &'a Trail,
    /// The kind of need that the partners are.
    kind: usize,
    /// Each partner that is taken, and the need that has it.
    owners: Vec<(u16, usize)>,
    /// The partners that the current search has tried.
    reached: Vec<u16>,
}

impl Matching<'_> {
    /// Returns the [`ways_out`] if it fails.
    fn complete(
        &mut self,
        kind: usize,
        needs: impl Iterator<Item = usize>,
    ) -> Option<Vec<Literal>> {
        let trail = self.trail;
        self.kind = kind;
        self.owners.clear();
        let unmatched = needs.filter(|&need| trail.cover.bits[need] != 0).find(|&need| {
            self.reached.clear();
            !self.find_partner(need)
        })?;
        // This need and the owners of the partners that were tried outnumber those partners.
        let owners = self.owners.iter().filter(|(partner, _)| self.reached.contains(partner));
        let crowd = owners.map(|&(_, need)| need).chain([unmatched]);
        let candidates = crowd.flat_map(|need| trail.members(need, trail.cover.bits[need]));
        let is_outside = |&candidate: &usize| !self.reached.contains(&self.partner_by(candidate));
        Some(candidates.filter(is_outside).map(Literal::placed).collect())
    }

    /// Takes a free partner, or else one whose owner can find another.
    fn find_partner(&mut self, need: usize) -> bool {
        let trail = self.trail;
        for candidate in trail.members(need, trail.alive[need]) {
            let partner = self.partner_by(candidate);
            if self.reached.contains(&partner) {
                continue;
            }
            self.reached.push(partner);
            match self.owners.iter().position(|&(taken, _)| taken == partner) {
                None => self.owners.push((partner, need)),
                Some(at) if self.find_partner(self.owners[at].1) => self.owners[at].1 = need,
                Some(_) => continue,
            }
            return true;
        }
        false
    }

    fn partner_by(&self, candidate: usize) -> u16 {
        self.trail.cover.needs_of[candidate][self.kind].0
    }
}

#[cfg(test)]
#[test]
fn the_true_solution_always_takes_a_way_out() {
    use crate::SizedGrids;
    use crate::general::marks::SizedMarks;

    let mut rng = crate::testing::rng(34);
    let mut finds = 0;
    for side in [6, 12, 16] {
        let size = crate::Size::new(side).unwrap();
        for position in 0..200 {
            let grid = SizedGrids::new(1, size).unwrap().get(position).unwrap();
            let clue = |&digit: &u8| if rng.below(4) == 0 { digit } else { 0 };
            let mut marks = SizedMarks::new(
                grid.view().with_cells(&Vec::from_iter(grid.cells().iter().map(clue))),
            );
            marks.fill_singles();
            let mut trail = Trail::new(super::cover::ExactCover::new(&marks));
            let is_true = |trail: &Trail, literal: &Literal| {
                let (cell, digit) = trail.cover.needs_of[literal.candidate()][CELL];
                grid.cells()[usize::from(cell)] == digit + 1
            };
            // Guess at random, until the guesses fail in one way or another.
            while trail.follow().is_ok() {
                if let Some(ways) = ways_out(&trail) {
                    assert!(ways.iter().all(|&way| trail.holds(!way)));
                    assert!(ways.iter().any(|way| is_true(&trail, way)));
                    finds += 1;
                    break;
                }
                let all = (0..trail.cover.needs_of.len()).map(Literal::placed);
                let open = Vec::from_iter(all.filter(|&it| !trail.holds(it) && !trail.holds(!it)));
                if open.is_empty() {
                    break;
                }
                trail.guess(open[rng.below(open.len())]);
            }
        }
    }
    assert!(finds > 10, "{finds}");
}
