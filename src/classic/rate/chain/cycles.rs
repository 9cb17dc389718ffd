//! Static cycles, and static chains that deny their own start. They share a row of the SE scale.
//!
//! In a cycle, weak and strong links take turns. So either all candidates that it turns on are true, or all
//! that it turns off are. A candidate that sees its digit in both sets is false either way.

use super::Claim;
use super::branch::{Branch, BranchNode, Cause, ChainRules, NodeId};
use super::proof::{Proof, plain_chain};
use super::reach::Reach;
use crate::board::seen_from;
use crate::classic::pattern::{Group, Mark, MarkSet, Position};
use crate::classic::rate::steps::{Reason, Step};
use crate::classic::rate::{Se, Technique};

/// Three sets of links: within one digit, through cells with two candidates, and all. Each comes
/// with the names of its cycles and its chains.
const KINDS: [(ChainRules, Technique, Option<Technique>); 3] = [
    (ChainRules::IN_ONE_DIGIT, Technique::XCycle, Some(Technique::XChain)),
    (ChainRules::THROUGH_PAIRS, Technique::YCycle, None),
    (ChainRules::STATIC, Technique::MixedCycle, Some(Technique::ForcingChain)),
];

/// A cycle of four nodes is locked candidates, a pair or an X-wing.
const SMALLEST: usize = 6;

/// `all` is for all static links. If there is no step, it is left whole.
pub fn easiest<'a>(
    position: &'a Position,
    all: &mut Reach<'a>,
    solution: &MarkSet,
) -> Option<Step> {
    // A chain can remove whatever a cycle can, so without a chain there is no useful cycle.
    all.first_target(usize::MAX)?;
    let mut best = Best::default();
    for (rules, cycle, chain) in KINDS {
        if best.largest(cycle) < SMALLEST {
            continue;
        }
        let reach = match rules == ChainRules::STATIC {
            true => &mut *all,
            false => &mut Reach::shortest(position, rules),
        };
        let mut branch = Branch::new(position, rules);
        if let Some(technique) = chain
            && let Some(mark) = reach.first_target(best.largest(technique))
            && let Some(ends) = branch.follow(Claim::on(mark), usize::MAX)
        {
            let size = branch.nodes[ends[1]].depth.into();
            best.keep(size, Proof::Contradiction(ends).step(technique, &mut branch));
        }
        if best.largest(cycle) < SMALLEST {
            continue;
        }
        // A cycle's chain has two more nodes, for its target.
        while reach.grow(best.largest(cycle).saturating_add(2)) {}
        // Read in one of its two directions, a cycle has true ons. So start only from true marks.
        for mark in (reach.on_cycles() & *solution).marks() {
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
fn find_cycles(branch: &mut Branch<'_>, start: Mark, technique: Technique, best: &mut Best) {
    let (rules, groups) = (branch.rules, &branch.start.groups);
    let closers = groups.strong_links(start, rules.strong);
    // The ons that could come last.
    let mut ends = MarkSet::default();
    for (_, closer) in closers.clone() {
        ends |= closer.seen();
    }
    if best.largest(technique) < SMALLEST {
        return;
    }
    branch.follow(Claim::on(start), best.largest(technique) - 1);
    if (ends & branch.ons).marks().all(|end| end == start) {
        return;
    }
    let is_end = |node: &BranchNode| node.claim.is_on && ends.has(node.claim.mark);
    for (at, node) in branch.nodes.iter().enumerate().skip(1).filter(|(_, node)| is_end(node)) {
        for (strong, closer) in closers.clone() {
            let size = usize::from(node.depth) + 1;
            let mut seen = groups.weak_links(node.claim.mark, rules.weak);
            if size <= best.largest(technique)
                && let Some((weak, _)) = seen.find(|&(_, other)| other == closer)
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
    branch: &Branch<'_>,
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
