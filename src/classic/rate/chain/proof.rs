//! From a branch to a proof: the few nodes that its conclusion rests on.
//!
//! A proof has one or more *ends*, such as the two sides of a contradiction. Its *size* is the
//! number of nodes behind each end, added up, and sets the SE of its step.

use super::Claim;
use super::branch::{Branch, Cause, NestedCost, NodeId};
use crate::classic::pattern::{Group, GroupKind, MarkSet};
use crate::classic::rate::steps::{Candidate, Node, Reason, Step, Unit};
use crate::classic::rate::{Se, Technique, convert};

/// How one branch refutes its assumption.
#[derive(Clone, Copy)]
pub enum Proof {
    /// These two nodes disagree.
    Contradiction([NodeId; 2]),
    /// All members of this group are off, by static links.
    Emptied(Group),
}

impl Proof {
    fn ends(&self, branch: &Branch<'_>) -> Vec<NodeId> {
        match *self {
            Self::Contradiction(ends) if branch.rules.is_dynamic => ends.into(),
            // A static chain is one path, and its start is not counted twice.
            Self::Contradiction([_, last]) => vec![last],
            Self::Emptied(group) => branch
                .start
                .groups
                .members(group)
                .filter_map(|mark| branch.find(Claim::off(mark)))
                .collect(),
        }
    }

    /// The size of the proof, or `None` if it is more than `largest`.
    pub fn size(&self, branch: &mut Branch<'_>, largest: usize) -> Option<usize> {
        branch.size(&self.ends(branch), largest)
    }

    /// What it adds to a proof that it is nested in.
    pub fn cost(&self, branch: &mut Branch<'_>) -> NestedCost {
        let mut needs =
            if let Self::Emptied(group) = self { group.marks() } else { MarkSet::default() };
        for at in branch.ancestors(&self.ends(branch)) {
            needs |= branch.support(at);
        }
        let size = self.size(branch, usize::MAX).unwrap_or(usize::MAX);
        NestedCost { size, needs: needs - branch.start.marks.places }
    }

    /// The step that denies the branch's assumption.
    pub fn step(&self, technique: Technique, branch: &mut Branch<'_>) -> Step {
        self.step_from(technique.lowest(), technique, branch)
    }

    /// Like [`Self::step`], where the shortest proofs have the SE `lowest`.
    pub fn step_from(&self, lowest: Se, technique: Technique, branch: &mut Branch<'_>) -> Step {
        let ends = self.ends(branch);
        let reason = match *self {
            Self::Contradiction(_) => {
                Reason { chains: vec![branch.chain(&ends)], ..Reason::default() }
            }
            Self::Emptied(group) => Reason {
                chains: ends.iter().map(|&end| branch.backwards(end)).collect(),
                ..cases_of(group)
            },
        };
        let se = lowest.for_size(self.size(branch, usize::MAX).unwrap_or(usize::MAX));
        Step { se, ..concluding(technique, branch.nodes[0].claim.denied(), reason) }
    }
}

impl Branch<'_> {
    /// The size of the proof with these ends, or `None` as soon as that is more than `largest`.
    /// A node counts once for each end that rests on it, but a nested proof counts only once.
    pub fn size(&mut self, ends: &[NodeId], largest: usize) -> Option<usize> {
        let mut size = 0;
        // For each node, the number of the last end that counted it. Ends are numbered from 1.
        let mut counted = vec![0; self.nodes.len()];
        let mut pending = Vec::with_capacity(32);
        for (number, &end) in (1u8..).zip(ends) {
            pending.push(end);
            while let Some(at) = pending.pop() {
                let before = std::mem::replace(&mut counted[at], number);
                if before != number {
                    let nested = self.push_parents(at, &mut pending);
                    size += 1 + if before == 0 { nested } else { 0 };
                }
                if size > largest {
                    return None;
                }
            }
        }
        Some(size)
    }

    /// Adds the nodes that this one follows from directly. Returns the size of the proof that is
    /// nested in it, or 0.
    fn push_parents(&mut self, at: NodeId, parents: &mut Vec<NodeId>) -> usize {
        let node = self.nodes[at];
        match node.cause {
            Cause::Assumed => {}
            Cause::Link(_) if !node.claim.is_on => parents.push(node.parent.into()),
            Cause::Link(group) => {
                let others =
                    self.start.groups.members(group).filter(|&mark| mark != node.claim.mark);
                parents.extend(others.filter_map(|mark| self.find(Claim::off(mark))));
            }
            Cause::Nested(steps) => {
                let cost = self.nested[usize::from(steps)].cost(node.claim.mark);
                let needed = (cost.needs & self.start.marks.places).marks();
                parents.extend(needed.filter_map(|mark| self.find(Claim::off(mark))));
                return cost.size;
            }
        }
        0
    }

    /// The candidates that must be off or gone for this node to follow.
    fn support(&mut self, at: NodeId) -> MarkSet {
        let node = self.nodes[at];
        match node.cause {
            Cause::Link(group) if node.claim.is_on => group.marks(),
            Cause::Nested(steps) => self.nested[usize::from(steps)].cost(node.claim.mark).needs,
            _ => MarkSet::default(),
        }
    }

    /// The assumption, the ends and all that they rest on, in the order of finding.
    fn ancestors(&mut self, ends: &[NodeId]) -> Vec<NodeId> {
        let mut is_used = vec![false; self.nodes.len()];
        let mut pending = [&[0], ends].concat();
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut is_used[at], true) {
                self.push_parents(at, &mut pending);
            }
        }
        (0..is_used.len()).filter(|&at| is_used[at]).collect()
    }

    /// The proof with these ends, as a chain of a public step.
    pub fn chain(&mut self, ends: &[NodeId]) -> Vec<Node> {
        let used = self.ancestors(ends);
        let node = |&at: &NodeId| {
            let own = self.nodes[at];
            let mut parents = vec![];
            self.push_parents(at, &mut parents);
            parents.sort_unstable();
            let from =
                parents.iter().filter_map(|parent| used.binary_search(parent).ok()).collect();
            let step = match own.cause {
                Cause::Nested(steps) => Some(self.nested[usize::from(steps)].step(own.claim.mark)),
                _ => None,
            };
            Node { step: step.map(Box::new), ..public_node(own.claim, own.cause, from) }
        };
        used.iter().map(node).collect()
    }

    /// A static path read backwards: from the denial of its end to the denial of the assumption.
    fn backwards(&self, end: NodeId) -> Vec<Node> {
        let causes = [Cause::Assumed].into_iter().chain(self.lineage(end).map(|node| node.cause));
        plain_chain(self.lineage(end).map(|node| node.claim.denied()).zip(causes))
    }
}

/// A chain in which each node follows from the one before.
pub fn plain_chain(links: impl IntoIterator<Item = (Claim, Cause)>) -> Vec<Node> {
    let node = |(at, (claim, cause)): (usize, _)| {
        public_node(claim, cause, Vec::from_iter(at.checked_sub(1)))
    };
    links.into_iter().enumerate().map(node).collect()
}

fn public_node(claim: Claim, cause: Cause, from: Vec<usize>) -> Node {
    let unit = if let Cause::Link(group) = cause
        && let GroupKind::Unit { unit, .. } = group.kind()
    {
        Some(Unit::new(unit))
    } else {
        None
    };
    Node { candidate: Candidate::new(claim.mark), on: claim.is_on, from, unit, step: None }
}

/// The reason of a step that has a chain for each member of this group, without the chains.
pub fn cases_of(group: Group) -> Reason {
    match group.kind() {
        GroupKind::Cell { spot } => {
            Reason { cells: convert::cells(1 << spot), ..Reason::default() }
        }
        GroupKind::Unit { unit, digit } => Reason {
            units: convert::units(1 << unit),
            digits: convert::digits(1 << digit),
            ..Reason::default()
        },
    }
}

/// The step that makes `claim` true, with the lowest SE of its technique.
pub fn concluding(technique: Technique, claim: Claim, reason: Reason) -> Step {
    match claim.is_on {
        true => Step::placing(technique, claim.mark, reason),
        false => Step::removing(technique, MarkSet::from_iter([claim.mark]), reason),
    }
}
