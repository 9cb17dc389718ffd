//! Which candidates each candidate eliminates by static links, for all candidates at once.
//!
//! A candidate eliminates those that it sees. If that forces another candidate on, it also
//! eliminates all that the other does. Merging these sets until none grows is far cheaper than
//! following a branch from every candidate. It tells which candidates a chain can remove, but not
//! by which chain, so branches are still followed for those few.

use fearless_simd::{Level, dispatch};

use super::{Group, Position};
use crate::board::PEERS;
use crate::classic::pattern::{Mark, MarkSet};

pub struct Reach<'a> {
    position: &'a Position,
    /// The candidates that have a strong link.
    pub linked: MarkSet,
    marks: Vec<Mark>,
    /// For each of `marks`, the candidates that are off if it is on.
    offs: Vec<MarkSet>,
    /// For each mark by number, its index in `marks`.
    places: [u16; Mark::COUNT],
}

impl Position {
    pub fn reach(&self) -> Reach<'_> {
        let mut marks = Vec::with_capacity(320);
        let mut places = [0; Mark::COUNT];
        let mut offs = Vec::with_capacity(320);
        for mark in self.marks.places.marks() {
            places[mark.number()] = marks.len() as u16;
            marks.push(mark);
            let mut seen = MarkSet([1 << mark.spot(); 9]);
            seen[mark.digit()] = PEERS[mark.spot()];
            offs.push(seen & self.marks.places);
        }

        // For each mark, the partners of its strong links: if it is off, those are on.
        let mut partners = vec![[None; 4]; marks.len()];
        let mut linked = MarkSet::default();
        for (&mark, partners) in marks.iter().zip(&mut partners) {
            for (group, partner) in Group::around(mark).into_iter().zip(partners) {
                *partner = self.partner(mark, group).map(|other| places[other.number()]);
                if partner.is_some() {
                    linked.insert(mark);
                }
            }
        }
        // A pair (a, b) says that a forces b on. Only a linked mark can be forced, so only the sets
        // of linked marks feed others. Their pairs are merged until nothing changes, and the other
        // pairs once at the end.
        let (mut from_linked, mut from_others) = (Vec::with_capacity(512), Vec::with_capacity(512));
        for (from, &mark) in marks.iter().enumerate() {
            let pairs = if linked.has(mark) { &mut from_linked } else { &mut from_others };
            (offs[from] & linked).marks().for_each(|off| {
                for &on in partners[usize::from(places[off.number()])].iter().flatten() {
                    let pair = (from, usize::from(on));
                    if pair.1 != from && pairs.last() != Some(&pair) {
                        pairs.push(pair);
                    }
                }
            });
        }
        dispatch!(Level::new(), _ => {
            // The sets only grow, so their sum as numbers stays the same only if none has changed.
            let mut last_sum = None;
            loop {
                pass_on(&mut offs, &from_linked);
                let sum: u128 = offs.iter().map(|set| set.iter().sum::<u128>()).sum();
                if last_sum.replace(sum) == Some(sum) {
                    break;
                }
                // Going back and forth carries changes both ways in few passes.
                from_linked.reverse();
            }
            pass_on(&mut offs, &from_others);
        });
        Reach { position: self, linked, marks, offs, places }
    }
}

/// If a forces b, a also eliminates all that b does.
#[inline(always)]
fn pass_on(offs: &mut [MarkSet], pairs: &[(usize, usize)]) {
    for &(from, on) in pairs {
        let theirs = offs[on];
        offs[from] |= theirs;
    }
}

impl Reach<'_> {
    /// The candidates that eliminate themselves.
    pub fn by_chains(&self) -> MarkSet {
        let each = self.marks.iter().zip(&self.offs);
        each.filter(|&(&mark, offs)| offs.has(mark)).map(|(&mark, _)| mark).collect()
    }

    /// The candidates that every member of some group eliminates.
    pub fn by_forcing_chains(&self) -> MarkSet {
        let offs = |mark: Mark| self.offs[usize::from(self.places[mark.number()])];
        let common = |group: Group| self.position.members(group).map(offs).reduce(|a, b| a & b);
        self.position.groups().filter_map(common).fold(MarkSet::default(), |all, more| all | more)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Puzzles;
    use crate::classic::pattern::Marks;
    use crate::classic::rate::chain::branch::{Branch, Rules};
    use crate::classic::rate::chain::forcing::empty_a_group;
    use crate::classic::rate::chain::{Claim, proof::Proof};

    #[test]
    fn it_finds_what_a_branch_from_each_candidate_finds() {
        let mut found = [0; 2];
        for record in Puzzles::new(5).iter().take(100) {
            let position = Position::new(Marks::new(&record.unwrap().0.0));
            let reach = position.reach();
            let mut branch = Branch::new(&position, Rules::STATIC);
            let (by_chains, by_forcing_chains) = (reach.by_chains(), reach.by_forcing_chains());
            for mark in position.marks.places.marks() {
                let proof = empty_a_group(&mut branch, Claim::on(mark), usize::MAX);
                let is_chain = matches!(proof, Some(Proof::Contradiction(_)));
                assert_eq!(by_chains.has(mark), is_chain);
                assert!(is_chain || by_forcing_chains.has(mark) == proof.is_some());
                found[usize::from(is_chain)] += usize::from(proof.is_some());
            }
        }
        assert!(found[0] > 100 && found[1] > 100, "{found:?}");
    }
}
