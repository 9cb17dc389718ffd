//! The nodes that a conclusion rests on: their number, and their form in a step.

use super::branch::{At, Branch, Cause};
use super::nesting::Cost;
use super::{Claim, Group};
use crate::classic::pattern::MarkSet;
use crate::classic::rate::steps::{Candidate, Node, Reason, Step, Unit};
use crate::classic::rate::{Technique, convert};

/// How one branch refutes its assumption.
#[derive(Clone, Copy)]
pub enum Proof {
    /// These two nodes disagree.
    Contradiction([At; 2]),
    /// All members of this group are off, by static links.
    Emptied(Group),
}

impl Proof {
    fn ends(&self, branch: &Branch) -> Vec<At> {
        match *self {
            Self::Contradiction(ends) if branch.rules.is_dynamic => ends.into(),
            // A static chain is one path, and its start is not counted twice.
            Self::Contradiction([_, last]) => vec![last],
            Self::Emptied(group) => {
                branch.start.members(group).filter_map(|it| branch.find(Claim::off(it))).collect()
            }
        }
    }

    /// Its size, unless that is more than `largest`.
    pub fn size(&self, branch: &mut Branch, largest: usize) -> Option<usize> {
        branch.size(&self.ends(branch), largest)
    }

    /// What it adds to a proof that it is nested in.
    pub fn cost(&self, branch: &mut Branch) -> Cost {
        let mut needs =
            if let Self::Emptied(group) = self { group.marks() } else { MarkSet::default() };
        for at in branch.ancestors(&self.ends(branch)) {
            needs |= branch.support(at);
        }
        let size = self.size(branch, usize::MAX).unwrap_or(usize::MAX);
        Cost { size, needs: needs - branch.start.marks.places }
    }

    pub fn step(&self, technique: Technique, branch: &mut Branch) -> Step {
        let ends = self.ends(branch);
        let reason = match *self {
            Self::Contradiction(_) => {
                Reason { chains: vec![branch.chain(&ends)], ..Reason::default() }
            }
            Self::Emptied(group) => Reason {
                chains: ends.iter().map(|&end| branch.backwards(end)).collect(),
                ..split(group)
            },
        };
        let is_nested = technique == Technique::NestedChains;
        let lowest = if is_nested { branch.rules.help.lowest() } else { technique.lowest() };
        let se = lowest.for_size(self.size(branch, usize::MAX).unwrap_or(usize::MAX));
        Step { se, ..concluding(technique, branch.nodes[0].claim.denied(), reason) }
    }
}

impl Branch {
    /// The nodes that each end rests on, added up, and those of each nested proof once. Returns
    /// `None` as soon as that is more than `largest`.
    pub fn size(&mut self, ends: &[At], largest: usize) -> Option<usize> {
        // For each node, the last end that counted it, from 1.
        let (mut size, mut counted) = (0, vec![0; self.nodes.len()]);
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

    /// Returns the size of the proof that is nested in the node, if any.
    fn push_parents(&mut self, at: At, parents: &mut Vec<At>) -> usize {
        let node = self.nodes[at];
        match node.cause {
            Cause::Assumed => {}
            Cause::Link(_) if !node.claim.is_on => parents.push(node.parent.into()),
            Cause::Link(group) => {
                let others = self.start.members(group).filter(|&mark| mark != node.claim.mark);
                parents.extend(others.filter_map(|mark| self.find(Claim::off(mark))));
            }
            Cause::Help(stall) => {
                let cost = self.stalls[usize::from(stall)].cost(node.claim.mark);
                let needed = (cost.needs & self.start.marks.places).marks();
                parents.extend(needed.filter_map(|mark| self.find(Claim::off(mark))));
                return cost.size;
            }
        }
        0
    }

    /// The candidates that a node needs to be off or gone.
    fn support(&mut self, at: At) -> MarkSet {
        let node = self.nodes[at];
        match node.cause {
            Cause::Link(group) if node.claim.is_on => group.marks(),
            Cause::Help(stall) => self.stalls[usize::from(stall)].cost(node.claim.mark).needs,
            _ => MarkSet::default(),
        }
    }

    /// The assumption, the ends and all that they rest on, in the order of finding.
    fn ancestors(&mut self, ends: &[At]) -> Vec<At> {
        let (mut is_used, mut pending) = (vec![false; self.nodes.len()], [&[0], ends].concat());
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut is_used[at], true) {
                self.push_parents(at, &mut pending);
            }
        }
        (0..is_used.len()).filter(|&at| is_used[at]).collect()
    }

    pub fn chain(&mut self, ends: &[At]) -> Vec<Node> {
        let used = self.ancestors(ends);
        let node = |&at: &At| {
            let (own, mut parents) = (self.nodes[at], vec![]);
            self.push_parents(at, &mut parents);
            parents.sort_unstable();
            let from = parents.iter().filter_map(|it| used.binary_search(it).ok()).collect();
            let step = match own.cause {
                Cause::Help(stall) => Some(self.stalls[usize::from(stall)].step(own.claim.mark)),
                _ => None,
            };
            Node { step: step.map(Box::new), ..public(own.claim, own.cause, from) }
        };
        used.iter().map(node).collect()
    }

    /// The static path from the denial of a node to the denial of the assumption.
    fn backwards(&self, end: At) -> Vec<Node> {
        let causes = [Cause::Assumed].into_iter().chain(self.lineage(end).map(|it| it.cause));
        plain_chain(self.lineage(end).map(|node| node.claim.denied()).zip(causes))
    }
}

/// A chain in which each node follows from the one before.
pub fn plain_chain(links: impl IntoIterator<Item = (Claim, Cause)>) -> Vec<Node> {
    let node =
        |(at, (claim, cause)): (usize, _)| public(claim, cause, Vec::from_iter(at.checked_sub(1)));
    links.into_iter().enumerate().map(node).collect()
}

fn public(claim: Claim, cause: Cause, from: Vec<usize>) -> Node {
    let unit = match cause {
        Cause::Link(Group::Unit { unit, .. }) => Some(Unit::new(unit.into())),
        _ => None,
    };
    Node { candidate: Candidate::new(claim.mark), on: claim.is_on, from, unit, step: None }
}

/// Names the group that has a chain for each member.
pub fn split(group: Group) -> Reason {
    match group {
        Group::Cell { spot } => Reason { cells: convert::cells(1 << spot), ..Reason::default() },
        Group::Unit { unit, digit } => Reason {
            units: convert::units(1 << unit),
            digits: vec![digit + 1],
            ..Reason::default()
        },
    }
}

pub fn concluding(technique: Technique, claim: Claim, reason: Reason) -> Step {
    match claim.is_on {
        true => Step::placing(technique, claim.mark, reason),
        false => Step::removing(technique, MarkSet::from_iter([claim.mark]), reason),
    }
}
