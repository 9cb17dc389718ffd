//! The one search: everything that follows from an assumption, found breadth first.

use super::{Claim, Group, Position};
use crate::board::{PEERS, spots};
use crate::classic::pattern::{Mark, MarkSet};
use crate::classic::rate::steps::Step;

/// Which links a branch may use.
#[derive(Clone, Copy)]
pub struct Rules {
    /// Links between the digits of a cell.
    pub uses_cells: bool,
    /// Strong links in a unit: a digit's last place there is on.
    pub uses_last_places: bool,
    /// Candidates that are off leave their groups, which can make new strong links.
    pub is_dynamic: bool,
}

impl Rules {
    pub const STATIC: Self = Self { uses_cells: true, uses_last_places: true, is_dynamic: false };
    pub const DYNAMIC: Self = Self { is_dynamic: true, ..Self::STATIC };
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

#[derive(Clone, Copy)]
pub enum Cause {
    Assumed,
    Link(Group),
    /// A nested step removed it. This is an index into [`Branch::nested`].
    Nested(u16),
}

/// Steps that removed candidates from a branch whose own links had run out. A branch only stores
/// them, so that a proof can ask about those that it uses.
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

pub struct Branch {
    pub rules: Rules,
    pub start: Position,
    /// The candidates that are left. A dynamic branch removes each off as it follows its links.
    pub left: Position,
    /// Only these candidates are turned off. A caller may narrow it to save work.
    pub wanted: MarkSet,
    /// In the order of finding. The first is the assumption.
    pub nodes: Vec<BranchNode>,
    /// The candidates that are off, and those that are on.
    pub known: [MarkSet; 2],
    /// For each known claim by number, its node. Other entries are stale.
    node_of_claim: [u16; 2 * Mark::COUNT],
    pub nested: Vec<Box<dyn NestedSteps>>,
}

/// The newest node denies an earlier one.
struct Contradiction;

impl Branch {
    pub fn new(start: &Position, rules: Rules) -> Box<Self> {
        Box::new(Self {
            rules,
            start: start.clone(),
            left: start.clone(),
            wanted: start.marks.places,
            nodes: Vec::with_capacity(128),
            known: Default::default(),
            node_of_claim: [0; 2 * Mark::COUNT],
            nested: vec![],
        })
    }

    /// Starts afresh from `assumption`, and follows paths of up to `depth` nodes. If it meets a
    /// contradiction, it returns the two nodes that disagree. For a static branch, only the denial
    /// of the assumption counts as one.
    pub fn follow(&mut self, assumption: Claim, depth: usize) -> Option<[NodeId; 2]> {
        self.nodes.clear();
        self.nested.clear();
        self.known = Default::default();
        if self.rules.is_dynamic {
            self.left.clone_from(&self.start);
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

    fn disagreeing(&self, outcome: Result<(), Contradiction>) -> Option<[NodeId; 2]> {
        outcome.err()?;
        let last = self.nodes.len() - 1;
        Some([self.find(self.nodes[last].claim.denied())?, last])
    }

    /// Follows the links of node `first` and of all later ones. The weak links of an on are
    /// followed as soon as it is found, and each off waits its turn.
    fn grow(&mut self, first: NodeId, depth: usize) -> Result<(), Contradiction> {
        self.follow_weak_links(first, depth)?;
        let mut next = first;
        while let Some(&node) = self.nodes.get(next) {
            if !node.claim.is_on && usize::from(node.depth) < depth {
                let first_new = self.nodes.len();
                self.follow_strong_links(next)?;
                self.follow_weak_links(first_new, depth)?;
            }
            next += 1;
        }
        Ok(())
    }

    /// For each on from node `first` onwards, turns off the rest of its groups.
    #[inline(always)]
    fn follow_weak_links(&mut self, first: NodeId, depth: usize) -> Result<(), Contradiction> {
        for at in first..self.nodes.len() {
            let BranchNode { claim, depth: own_depth, .. } = self.nodes[at];
            if !claim.is_on || usize::from(own_depth) >= depth {
                continue;
            }
            let mark = claim.mark;
            let [cell, units @ ..] = Group::around(mark);
            if self.rules.uses_cells {
                for other in self.left.members(cell) {
                    if other != mark && self.wanted.has(other) {
                        self.link(at, cell, Claim::off(other))?;
                    }
                }
            }
            let digit = mark.digit();
            let seen = PEERS[mark.spot()] & self.wanted[digit];
            for unit in units {
                for spot in spots(seen & self.left.member_bits(unit) & !self.known[0][digit]) {
                    self.link(at, unit, Claim::off(Mark::new(spot, digit)))?;
                }
            }
        }
        Ok(())
    }

    /// Turns on each candidate that this off leaves alone in a group.
    #[inline(always)]
    fn follow_strong_links(&mut self, at: NodeId) -> Result<(), Contradiction> {
        let mark = self.nodes[at].claim.mark;
        let [cell, units @ ..] = Group::around(mark);
        if self.rules.uses_cells
            && let Some(last) = self.left.partner(mark, cell)
        {
            self.link(at, cell, Claim::on(last))?;
        }
        for unit in units {
            if self.rules.uses_last_places
                && let Some(last) = self.left.partner(mark, unit)
            {
                self.link(at, unit, Claim::on(last))?;
            }
        }
        if self.rules.is_dynamic {
            self.left.remove(mark);
        }
        Ok(())
    }

    #[inline(always)]
    fn link(&mut self, parent: NodeId, group: Group, claim: Claim) -> Result<(), Contradiction> {
        let depth = self.nodes[parent].depth + 1;
        self.add(BranchNode { claim, cause: Cause::Link(group), parent: parent as u16, depth })
    }

    /// Does nothing if its claim is known already.
    #[inline(always)]
    fn add(&mut self, node: BranchNode) -> Result<(), Contradiction> {
        let claim = node.claim;
        if self.knows(claim) {
            return Ok(());
        }
        self.known[usize::from(claim.is_on)].insert(claim.mark);
        self.node_of_claim[claim.number()] = self.nodes.len() as u16;
        self.nodes.push(node);
        let can_end_it = self.rules.is_dynamic || claim.mark == self.nodes[0].claim.mark;
        if can_end_it && self.knows(claim.denied()) { Err(Contradiction) } else { Ok(()) }
    }

    #[inline(always)]
    fn knows(&self, claim: Claim) -> bool {
        self.known[usize::from(claim.is_on)].has(claim.mark)
    }

    #[inline(always)]
    pub fn find(&self, claim: Claim) -> Option<NodeId> {
        self.knows(claim).then(|| self.node_of_claim[claim.number()].into())
    }

    /// A node, its parent, and so on back to the assumption.
    pub fn lineage(&self, at: NodeId) -> impl Iterator<Item = BranchNode> + Clone {
        let parent =
            |node: &BranchNode| (node.depth > 1).then(|| self.nodes[usize::from(node.parent)]);
        std::iter::successors(Some(self.nodes[at]), parent)
    }
}
