//! Static cycles, and static chains that deny their own start. They share a row of the SE scale.
//!
//! In a cycle, weak and strong links take turns. So either all its ons are true, or all its offs
//! are. A candidate that sees its digit among both is false either way.

use super::branch::{Branch, BranchNode, Cause, NodeId, Rules};
use super::proof::{Proof, plain_chain};
use super::reach::Reach;
use super::{Claim, Group, Position};
use crate::board::{PEERS, seen_from};
use crate::classic::pattern::{Mark, MarkSet};
use crate::classic::rate::steps::{Reason, Step};
use crate::classic::rate::{Se, Technique};

/// Three sets of links: within one digit, through cells with two candidates, and all. Each comes
/// with the names of its cycles and its chains.
const KINDS: [(Rules, Technique, Option<Technique>); 3] = [
    (Rules { uses_cells: false, ..Rules::STATIC }, Technique::XCycle, Some(Technique::XChain)),
    (Rules { uses_last_places: false, ..Rules::STATIC }, Technique::YCycle, None),
    (Rules::STATIC, Technique::MixedCycle, Some(Technique::ForcingChain)),
];

/// A cycle of four nodes is locked candidates, a pair or an X-wing.
const SMALLEST: usize = 6;

pub fn easiest(position: &Position, reach: &Reach<'_>, solution: &MarkSet) -> Option<Step> {
    // A chain can remove whatever a cycle can, so without a chain there is no useful cycle.
    let targets = Some(reach.by_chains()).filter(|targets| !targets.is_empty())?;
    let [_, two, three, _] = position.marks.at_least();
    let mut best = Best::default();
    let mut branch = Branch::new(position, Rules::STATIC);
    for (rules, cycle, chain) in KINDS {
        let linked = if rules.uses_last_places { reach.linked } else { MarkSet([two & !three; 9]) };
        branch.rules = rules;
        // A path cannot go on from an off that has no strong link.
        branch.wanted = linked | targets;
        if best.largest(cycle) < SMALLEST {
            continue;
        }
        if let Some(technique) = chain {
            for mark in targets.marks() {
                if let Some(ends) = branch.follow(Claim::on(mark), best.largest(technique)) {
                    let size = branch.nodes[ends[1]].depth.into();
                    best.keep(size, Proof::Contradiction(ends).step(technique, &mut branch));
                }
            }
        }
        // Read in one of its two directions, a cycle has true ons. So start only from true marks.
        for mark in (position.marks.places & linked & *solution).marks() {
            find_cycles(&mut branch, mark, cycle, &mut best);
        }
    }
    best.0.map(|(_, step)| step)
}

/// The easiest step so far, and its size.
#[derive(Default)]
struct Best(Option<(usize, Step)>);

impl Best {
    /// The most nodes that a step of this technique can have and still beat the best: by a lower
    /// SE, or by fewer nodes at the same SE.
    fn largest(&self, technique: Technique) -> usize {
        let Some((size, step)) = &self.0 else { return usize::MAX };
        let within = |limit| technique.lowest().largest_within(limit);
        within(step.se).min(size - 1).max(within(Se(step.se.0 - 1)))
    }

    fn keep(&mut self, size: usize, step: Step) {
        self.0 = Some((size, Step { se: step.technique.lowest().for_size(size), ..step }));
    }
}

/// Offers `best` the cycles through `start`. Each ends with a *closer*: an off that turns `start`
/// on again by a strong link.
fn find_cycles(branch: &mut Branch, start: Mark, technique: Technique, best: &mut Best) {
    let rules = branch.rules;
    let is_allowed = |group: &Group, as_strong: bool| match group {
        Group::Cell { .. } => rules.uses_cells,
        Group::Unit { .. } => rules.uses_last_places || !as_strong,
    };
    let closers = Group::around(start).map(|group| {
        Some((group, branch.start.partner(start, group).filter(|_| is_allowed(&group, true))?))
    });
    if closers.iter().all(Option::is_none) || best.largest(technique) < SMALLEST {
        return;
    }
    branch.follow(Claim::on(start), best.largest(technique) - 1);
    for (at, node) in branch.nodes.iter().enumerate().skip(1).filter(|(_, node)| node.claim.is_on) {
        let seen = closers.iter().flatten().filter(|&&(_, closer)| sees(node.claim.mark, closer));
        for &(strong, closer) in seen {
            let size = usize::from(node.depth) + 1;
            let mut shared = Group::around(node.claim.mark).into_iter().zip(Group::around(closer));
            if size <= best.largest(technique)
                && let Some((weak, _)) = shared.find(|(a, b)| a == b && is_allowed(a, false))
                && let Some(step) = close(branch, at, weak, closer, strong, technique)
            {
                best.keep(size, step);
            }
        }
    }
}

/// Closes the path to node `at` into a cycle: by the `weak` link to `closer`, and by the `strong`
/// link back to the start. Returns its step, if it removes anything.
fn close(
    branch: &Branch,
    at: NodeId,
    weak: Group,
    closer: Mark,
    strong: Group,
    technique: Technique,
) -> Option<Step> {
    let (mut offs, mut ons) = (MarkSet::default(), MarkSet::default());
    for BranchNode { claim, .. } in branch.lineage(at) {
        if claim.is_on { &mut ons } else { &mut offs }.insert(claim.mark);
    }
    if offs.has(closer) {
        return None;
    }
    offs.insert(closer);
    let mut removed = branch.start.marks.places - MarkSet([(offs | ons).cells(); 9]);
    for (digit, places) in removed.iter_mut().enumerate() {
        *places &= seen_from(offs[digit]) & seen_from(ons[digit]);
    }
    if removed.is_empty() {
        return None;
    }
    let link = |BranchNode { claim, cause, .. }| (claim, cause);
    let mut links: Vec<_> = branch.lineage(at).map(link).collect();
    links.reverse();
    links.extend([(Claim::off(closer), Cause::Link(weak)), (links[0].0, Cause::Link(strong))]);
    let reason = Reason { chains: vec![plain_chain(links)], ..Reason::default() };
    Some(Step::removing(technique, removed, reason))
}

fn sees(a: Mark, b: Mark) -> bool {
    a.spot() == b.spot() || (a.digit() == b.digit() && PEERS[a.spot()] >> b.spot() & 1 == 1)
}
