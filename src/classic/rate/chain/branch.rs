//! The one search: everything that follows from an assumption, found breadth first.

use super::Claim;
use crate::classic::pattern::groups::{Groups, IN_CELL, IN_UNITS};
use crate::classic::pattern::{Group, Mark, MarkSet, Position};
use crate::classic::rate::steps::Step;

/// Which links a branch may use, as bits of a neighbourhood.
#[derive(Clone, Copy, PartialEq)]
pub struct ChainRules {
    pub weak: u64,
    pub strong: u64,
    /// Candidates that are off leave their groups, which can make new strong links.
    pub is_dynamic: bool,
}

impl ChainRules {
    pub const STATIC: Self =
        Self { weak: IN_CELL | IN_UNITS, strong: IN_CELL | IN_UNITS, is_dynamic: false };
    pub const DYNAMIC: Self = Self { is_dynamic: true, ..Self::STATIC };
    pub const IN_ONE_DIGIT: Self = Self { weak: IN_UNITS, strong: IN_UNITS, ..Self::STATIC };
    /// The only strong links are cells with two candidates.
    pub const THROUGH_PAIRS: Self = Self { strong: IN_CELL, ..Self::STATIC };
}

/// An index into [`Branch::nodes`].
pub type NodeId = usize;

/// A claim that a branch has reached, and how.
#[derive(Clone, Copy)]
pub struct BranchNode {
    pub claim: Claim,
    pub cause: Cause,
    /// The node whose links led to this one.
    pub parent: u16,
    /// The length of the path of parents from the assumption, counting both ends.
    pub depth: u16,
}

impl BranchNode {
    /// What this node, whose id is `at`, leads to through a group.
    #[inline(always)]
    fn child(self, at: NodeId, group: Group, claim: Claim) -> Self {
        Self { claim, cause: Cause::Link(group), parent: at as u16, depth: self.depth + 1 }
    }
}

#[derive(Clone, Copy)]
pub enum Cause {
    Assumed,
    Link(Group),
    /// A nested step removed the candidate. The value is an index into [`Branch::nested`].
    Nested(u16),
}

/// Steps that removed candidates from a branch after its own links had run out. A branch only stores these
/// steps, so that a proof can ask about the ones that it uses.
pub trait NestedSteps {
    /// What the step that removes this candidate adds to a proof.
    fn cost(&mut self, mark: Mark) -> NestedCost;

    /// The step that removes this candidate.
    fn step(&self, mark: Mark) -> Step;
}

#[derive(Clone, Copy)]
pub struct NestedCost {
    /// The number of nodes in the nested proof.
    pub size: usize,
    /// The candidates that must be gone for it to hold.
    pub needs: MarkSet,
}

pub struct Branch<'a> {
    pub rules: ChainRules,
    pub start: &'a Position,
    /// The candidates that are not off.
    pub left: Position,
    /// The groups that give the strong links. In a dynamic branch, each candidate that is off leaves its
    /// groups when its turn comes.
    linking: Groups,
    pub ons: MarkSet,
    /// The nodes in the order in which they were found. The first is the assumption.
    pub nodes: Vec<BranchNode>,
    /// For each candidate that is off, by number, its node. Other entries are stale.
    node_of_off: [u16; Mark::COUNT],
    pub nested: Vec<Box<dyn NestedSteps>>,
}

/// The newest node denies an earlier one.
struct Contradiction;

impl<'a> Branch<'a> {
    pub fn new(start: &'a Position, rules: ChainRules) -> Self {
        Self {
            rules,
            start,
            left: start.clone(),
            linking: start.groups.clone(),
            ons: MarkSet::default(),
            nodes: Vec::with_capacity(64),
            node_of_off: [0; Mark::COUNT],
            nested: vec![],
        }
    }

    /// Starts afresh from `assumption`, and follows paths of up to `depth` nodes. If it meets a
    /// contradiction, it returns the two nodes that disagree. For a static branch, only the denial
    /// of the assumption counts as one.
    pub fn follow(&mut self, assumption: Claim, depth: usize) -> Option<[NodeId; 2]> {
        if !self.nodes.is_empty() {
            self.reset();
        }
        let root = BranchNode { claim: assumption, cause: Cause::Assumed, parent: 0, depth: 1 };
        let outcome = self.add(root).and_then(|()| self.grow(0, depth));
        self.disagreeing(outcome)
    }

    /// Turns off what nested steps have removed, and goes on from there as [`Self::follow`] does.
    pub fn resume(&mut self, removed: MarkSet, steps: Box<dyn NestedSteps>) -> Option<[NodeId; 2]> {
        let cause = Cause::Nested(self.nested.len() as u16);
        self.nested.push(steps);
        let first_new = self.nodes.len();
        let outcome = removed
            .marks()
            .map(|mark| BranchNode { claim: Claim::off(mark), cause, parent: 0, depth: 2 })
            .try_for_each(|node| self.add(node))
            .and_then(|()| self.grow(first_new, usize::MAX));
        self.disagreeing(outcome)
    }

    fn reset(&mut self) {
        self.nodes.clear();
        self.nested.clear();
        self.ons = MarkSet::default();
        self.left.clone_from(self.start);
        if self.rules.is_dynamic {
            self.linking.clone_from(&self.start.groups);
        }
    }

    fn disagreeing(&self, outcome: Result<(), Contradiction>) -> Option<[NodeId; 2]> {
        outcome.err()?;
        let last = self.nodes.len() - 1;
        Some([self.find(self.nodes[last].claim.denied())?, last])
    }

    /// Follows the links of node `first` and of all later nodes. The weak links of a candidate that is on are
    /// followed as soon as it is found, while a candidate that is off waits its turn.
    fn grow(&mut self, first: NodeId, depth: usize) -> Result<(), Contradiction> {
        if self.nodes[first].claim.is_on {
            self.follow_weak_links(first, depth)?;
        }
        let mut next = first;
        while let Some(&node) = self.nodes.get(next) {
            if !node.claim.is_on {
                // The offs come in order of depth, so no later one can go on either.
                if usize::from(node.depth) >= depth {
                    break;
                }
                let first_new = self.nodes.len();
                self.follow_strong_links(next, node)?;
                for on in first_new..self.nodes.len() {
                    self.follow_weak_links(on, depth)?;
                }
            }
            next += 1;
        }
        Ok(())
    }

    /// Turns off the rest of the groups of an on.
    #[inline(always)]
    fn follow_weak_links(&mut self, at: NodeId, depth: usize) -> Result<(), Contradiction> {
        let on = self.nodes[at];
        if usize::from(on.depth) < depth {
            for (group, other) in self.left.groups.weak_links(on.claim.mark, self.rules.weak) {
                self.add(on.child(at, group, Claim::off(other)))?;
            }
        }
        Ok(())
    }

    /// Turns on each candidate that an off leaves alone in a group.
    #[inline(always)]
    fn follow_strong_links(&mut self, at: NodeId, off: BranchNode) -> Result<(), Contradiction> {
        for (group, last) in self.linking.strong_links(off.claim.mark, self.rules.strong) {
            if !self.ons.has(last) {
                self.add(off.child(at, group, Claim::on(last)))?;
            }
        }
        if self.rules.is_dynamic {
            self.linking.remove(off.claim.mark);
        }
        Ok(())
    }

    /// Adds a node. Its claim must be new to the branch.
    #[inline(always)]
    fn add(&mut self, node: BranchNode) -> Result<(), Contradiction> {
        let Claim { mark, is_on } = node.claim;
        if is_on {
            self.ons.insert(mark);
        } else {
            self.left.remove(mark);
            self.node_of_off[mark.number()] = self.nodes.len() as u16;
        }
        self.nodes.push(node);
        let can_end_it = self.rules.is_dynamic || mark == self.nodes[0].claim.mark;
        if can_end_it && self.knows(node.claim.denied()) { Err(Contradiction) } else { Ok(()) }
    }

    #[inline(always)]
    fn knows(&self, Claim { mark, is_on }: Claim) -> bool {
        if is_on { self.ons.has(mark) } else { !self.left.marks.places.has(mark) }
    }

    pub fn offs(&self) -> MarkSet {
        self.start.marks.places - self.left.marks.places
    }

    /// The node of a claim about a candidate that the start has.
    #[inline(always)]
    pub fn find(&self, claim: Claim) -> Option<NodeId> {
        match claim.is_on {
            true => self.nodes.iter().position(|node| node.claim == claim),
            false => self.knows(claim).then(|| self.node_of_off[claim.mark.number()].into()),
        }
    }

    /// A node, its parent, and so on back to the assumption.
    pub fn lineage(&self, at: NodeId) -> impl Iterator<Item = BranchNode> + Clone {
        let parent =
            |node: &BranchNode| (node.depth > 1).then(|| self.nodes[usize::from(node.parent)]);
        std::iter::successors(Some(self.nodes[at]), parent)
    }
}
