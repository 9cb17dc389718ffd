//! Which candidates each candidate eliminates by static links, for all candidates at once.
//!
//! A candidate eliminates those that it sees. If that forces another candidate on, it also
//! eliminates all that the other does. Merging these sets until none grows is far cheaper than
//! following a branch from every candidate. It tells which candidates a chain can remove, but not
//! by which chain, so branches are still followed for those few.
//!
//! The sets can also grow by one strong link at a time, which finds the shortest chains first.

use fearless_simd::{Level, dispatch};

use super::branch::ChainRules;
use crate::base::bits::size;
use crate::classic::pattern::groups::{Groups, IN_CELL};
use crate::classic::pattern::{GroupKind, Mark, MarkSet, Position};

/// An index into [`Reach::offs`].
type Slot = u16;

pub struct Reach<'a> {
    position: &'a Position,
    rules: ChainRules,
    /// The candidates that have a strong link, in two forms. Only these can be forced on.
    linked: MarkSet,
    linked_groups: Groups,
    /// The two ends of each strong link.
    links: Vec<[Slot; 2]>,
    /// For each linked candidate, the candidates that are on if it is off.
    partners: Vec<Partners>,
    /// Each pair `[a, b]` of linked candidates where a forces b on by two links.
    forcings: Vec<[Slot; 2]>,
    /// For each candidate, the candidates that are off if it is on. Linked candidates come first.
    offs: Vec<MarkSet>,
    /// The first sets of the linked ones: the candidates that each sees.
    seen: Vec<MarkSet>,
    /// Room for the sets as they were one link earlier.
    earlier: Vec<MarkSet>,
    /// The sets hold all chains of up to this many nodes.
    size: usize,
    /// For each candidate by number, its slot.
    slots: [Slot; Mark::COUNT],
}

#[derive(Clone, Copy, Default)]
struct Partners {
    slots: [Slot; 4],
    count: usize,
}

impl<'a> Reach<'a> {
    /// The reach of all static chains.
    pub fn whole(position: &'a Position) -> Self {
        let mut reach = Self::shortest(position, ChainRules::STATIC);
        close(&mut reach.offs, &mut reach.forcings);
        reach.size = usize::MAX;
        reach
    }

    /// The reach of the chains that have one strong link. [`Self::grow`] adds longer chains.
    pub fn shortest(position: &'a Position, rules: ChainRules) -> Self {
        let mut reach = Self {
            position,
            rules,
            linked: MarkSet::default(),
            linked_groups: Groups::EMPTY,
            links: Vec::with_capacity(128),
            partners: vec![],
            forcings: vec![],
            offs: Vec::with_capacity(256),
            earlier: vec![],
            seen: vec![],
            size: 4,
            slots: [0; Mark::COUNT],
        };
        reach.find_links();
        reach.seen = reach.offs.clone();
        reach.forcings = reach.forcings_of(reach.linked);
        reach
    }

    /// Adds a strong link to its chains, unless they would then have more than `largest` nodes.
    /// Returns whether that led anywhere new.
    pub fn grow(&mut self, largest: usize) -> bool {
        if self.size > largest.saturating_sub(2) {
            return false;
        }
        self.earlier.clone_from(&self.offs);
        dispatch!(Level::new(), _ => {
            for &[a, b] in &self.forcings {
                self.offs[usize::from(a)] |= self.earlier[usize::from(b)];
            }
        });
        let has_grown = self.offs != self.earlier;
        self.size = if has_grown { self.size + 2 } else { usize::MAX };
        has_grown
    }

    /// Grows until it holds a chain of at most `largest` nodes. Returns the first candidate that
    /// such a chain removes.
    pub fn first_target(&mut self, largest: usize) -> Option<Mark> {
        loop {
            // A target sees one end of a strong link, and the other end eliminates it.
            let targets = dispatch!(Level::new(), _ => {
                let mut targets = MarkSet::default();
                for &[a, b] in &self.links {
                    let [a, b] = [usize::from(a), usize::from(b)];
                    targets |= (self.seen[a] & self.offs[b]) | (self.seen[b] & self.offs[a]);
                }
                targets
            });
            let first = (targets & self.position.marks.places).marks().next();
            if first.is_some() || !self.grow(largest) {
                return first.filter(|_| self.size <= largest);
            }
        }
    }

    /// Among others, the candidates of each cycle that is short enough and removes something.
    pub fn on_cycles(&self) -> MarkSet {
        let mut returns = vec![false; self.offs.len()];
        let mut removes = returns.clone();
        dispatch!(Level::new(), _ => {
            // If b leads back to a, it eliminates all that a sees.
            for &[a, b] in &self.forcings {
                let [a, b] = [usize::from(a), usize::from(b)];
                returns[a] |= (a != b) & (self.seen[a] - self.offs[b]).is_empty();
            }
            for &[a, b] in &self.links {
                let [a, b] = [usize::from(a), usize::from(b)];
                if returns[a] && returns[b] {
                    let targets = self.offs[a] & self.offs[b] & self.position.marks.places;
                    removes[a] |= !targets.is_empty();
                    removes[b] |= !targets.is_empty();
                }
            }
        });
        self.linked
            .marks()
            .zip(removes)
            .filter(|&(_, removes)| removes)
            .map(|(mark, _)| mark)
            .collect()
    }

    /// The candidates that eliminate themselves. Those are the ones that both ends of some strong
    /// link eliminate.
    pub fn by_chains(&self) -> MarkSet {
        let mut all = MarkSet::default();
        for &[a, b] in &self.links {
            all |= self.offs[usize::from(a)] & self.offs[usize::from(b)];
        }
        all & self.position.marks.places
    }

    /// The candidates that every member of some group eliminates.
    pub fn by_forcing_chains(mut self) -> MarkSet {
        let Position { marks, groups } = self.position;
        let others = marks.places - self.linked;
        self.add_slots(others);
        let forcings = self.forcings_of(others);
        let mut all = MarkSet::default();
        dispatch!(Level::new(), _ => {
            // Nothing forces these on, so one pass is enough.
            pass_on(&mut self.offs, &forcings);
            for group in groups.matching(|members| members != 0) {
                let mut common = marks.places;
                for member in groups.members(group) {
                    common = common & self.offs[usize::from(self.slots[member.number()])];
                }
                all |= common;
            }
        });
        all
    }

    fn find_links(&mut self) {
        let groups = &self.position.groups;
        let mut links = Vec::with_capacity(128);
        for group in groups.matching(|members| size(members) == 2) {
            let kind = match group.kind() {
                GroupKind::Cell { .. } => IN_CELL,
                GroupKind::Unit { .. } => !IN_CELL,
            };
            let mut members = groups.members(group);
            if self.rules.strong & kind != 0
                && let Some(link) = members.next().zip(members.next())
            {
                self.linked.insert(link.0);
                self.linked.insert(link.1);
                links.push(link);
            }
        }
        self.linked.marks().for_each(|mark| self.linked_groups.insert(mark));
        self.add_slots(self.linked);
        self.partners = vec![Partners::default(); self.offs.len()];
        for (a, b) in links {
            let link = [self.slots[a.number()], self.slots[b.number()]];
            self.links.push(link);
            for (own, other) in [(link[0], link[1]), (link[1], link[0])] {
                let partners = &mut self.partners[usize::from(own)];
                partners.slots[partners.count] = other;
                partners.count += 1;
            }
        }
    }

    /// At first each eliminates only those that it sees.
    fn add_slots(&mut self, marks: MarkSet) {
        for mark in marks.marks() {
            self.slots[mark.number()] = self.offs.len() as Slot;
            self.offs.push(match self.rules.weak & IN_CELL {
                0 => mark.seen() & MarkSet::of(1 << mark.digit(), !0),
                _ => mark.seen(),
            });
        }
    }

    /// Each pair `[a, b]` of one of these candidates and one that it forces on by two links.
    fn forcings_of(&self, marks: MarkSet) -> Vec<[Slot; 2]> {
        let mut forcings = Vec::with_capacity(1024);
        for mark in marks.marks() {
            let own = self.slots[mark.number()];
            for (_, off) in self.linked_groups.weak_links(mark, self.rules.weak) {
                let Partners { slots: [a, b, c, d], count } =
                    self.partners[usize::from(self.slots[off.number()])];
                // Adding all four and dropping some leaves no branch to guess.
                let length = forcings.len() + count - usize::from((count == 1) & (a == own));
                forcings.extend_from_slice(&[[own, a], [own, b], [own, c], [own, d]]);
                forcings.truncate(length);
            }
        }
        forcings
    }
}

/// Passes eliminations on until no set grows.
fn close(offs: &mut [MarkSet], forcings: &mut [[Slot; 2]]) {
    dispatch!(Level::new(), _ => {
        // The sets only grow, so their sum as numbers stays the same only if none has changed.
        let mut last_sum = None;
        loop {
            pass_on(offs, forcings);
            let words: &[u32] = bytemuck::cast_slice(offs);
            let sum: u64 = words.iter().map(|&word| u64::from(word)).sum();
            if last_sum.replace(sum) == Some(sum) {
                break;
            }
            // Going back and forth carries changes both ways in few passes.
            forcings.reverse();
        }
    });
}

/// If a forces b, a also eliminates all that b does.
#[inline(always)]
fn pass_on(offs: &mut [MarkSet], forcings: &[[Slot; 2]]) {
    for &[a, b] in forcings {
        let theirs = offs[usize::from(b)];
        offs[usize::from(a)] |= theirs;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Puzzles;
    use crate::classic::pattern::Marks;
    use crate::classic::rate::chain::branch::Branch;
    use crate::classic::rate::chain::forcing::empty_a_group;
    use crate::classic::rate::chain::{Claim, proof::Proof};

    #[test]
    fn it_finds_what_a_branch_from_each_candidate_finds() {
        let mut found = [0; 2];
        for record in Puzzles::new(5).iter().take(100) {
            let position = Position::new(&Marks::new(&record.unwrap().0.0));
            let reach = Reach::whole(&position);
            let mut branch = Branch::new(&position, ChainRules::STATIC);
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

    #[test]
    fn its_first_target_has_the_shortest_chain() {
        let mut found = 0;
        for record in Puzzles::new(6).iter().take(60) {
            let position = Position::new(&Marks::new(&record.unwrap().0.0));
            for rules in [ChainRules::STATIC, ChainRules::IN_ONE_DIGIT] {
                let mut branch = Branch::new(&position, rules);
                let size = |mark| {
                    let [_, last] = branch.follow(Claim::on(mark), usize::MAX)?;
                    Some((mark, usize::from(branch.nodes[last].depth)))
                };
                let shortest = position.marks.places.marks().filter_map(size).min_by_key(|it| it.1);
                for largest in [4, 6, usize::MAX] {
                    let expected = shortest.filter(|&(_, size)| size <= largest).map(|it| it.0);
                    assert_eq!(Reach::shortest(&position, rules).first_target(largest), expected);
                    found += usize::from(expected.is_some());
                }
            }
        }
        assert!(found > 100, "{found}");
    }
}
