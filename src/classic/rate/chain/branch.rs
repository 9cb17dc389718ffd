//! The one search: all that follows from an assumption, breadth first.

use super::nesting::{Help, Stall};
use super::{Claim, Group, Position};
use crate::board::{PEERS, spots};
use crate::classic::pattern::{Mark, MarkSet};

/// Which links a branch may use.
#[derive(Clone, Copy)]
pub struct Rules {
    /// Whether it may pass from one digit to another within a cell.
    pub uses_cells: bool,
    /// Whether a digit's last place in a unit is turned on.
    pub uses_last_places: bool,
    /// Whether what it turns off is gone, and so makes new links.
    pub is_dynamic: bool,
    pub help: Help,
}

impl Rules {
    pub const STATIC: Self =
        Self { uses_cells: true, uses_last_places: true, is_dynamic: false, help: Help::None };

    pub fn dynamic(help: Help) -> Self {
        Self { is_dynamic: true, help, ..Self::STATIC }
    }
}

/// A node's place in its branch.
pub type At = usize;

#[derive(Clone, Copy)]
pub struct Node {
    pub claim: Claim,
    pub cause: Cause,
    /// The node that was being followed when this one was found.
    pub parent: u16,
    /// How many nodes lead to it by way of parents, itself included.
    pub depth: u16,
}

#[derive(Clone, Copy)]
pub enum Cause {
    Assumed,
    Link(Group),
    /// A step that was found in this one of the branch's stalls.
    Help(u16),
}

pub struct Branch {
    pub rules: Rules,
    pub start: Position,
    /// The start, less what a dynamic branch has followed of its offs.
    pub left: Position,
    /// The only candidates that are worth turning off. At first that is all.
    pub wanted: MarkSet,
    pub nodes: Vec<Node>,
    /// The candidates that are off, and those that are on.
    pub known: [MarkSet; 2],
    /// The node of each claim that is known. Other entries are stale.
    places: [u16; 2 * Mark::COUNT],
    pub stalls: Vec<Stall>,
}

/// The last node denies an earlier one.
pub struct Contradiction;

impl Branch {
    pub fn new(start: &Position, rules: Rules) -> Box<Self> {
        Box::new(Self {
            rules,
            start: start.clone(),
            left: start.clone(),
            wanted: start.marks.places,
            nodes: Vec::with_capacity(128),
            known: Default::default(),
            places: [0; 2 * Mark::COUNT],
            stalls: vec![],
        })
    }

    /// Starts again from `assumption`, and follows it to nodes of at most `depth`. A dynamic
    /// branch stops at any contradiction, and a static one only if it denies its assumption.
    /// Returns the two nodes that disagree.
    pub fn follow(&mut self, assumption: Claim, depth: usize) -> Option<[At; 2]> {
        self.nodes.clear();
        self.stalls.clear();
        self.known = Default::default();
        if self.rules.is_dynamic {
            self.left.clone_from(&self.start);
        }
        self.grow(assumption, depth).err()?;
        let last = self.nodes.len() - 1;
        Some([self.find(self.nodes[last].claim.denied())?, last])
    }

    fn grow(&mut self, assumption: Claim, depth: usize) -> Result<(), Contradiction> {
        self.add(Node { claim: assumption, cause: Cause::Assumed, parent: 0, depth: 1 })?;
        self.spread_ons(0, depth)?;
        let mut next = 0;
        loop {
            while let Some(&node) = self.nodes.get(next) {
                if !node.claim.is_on && usize::from(node.depth) < depth {
                    let first_new = self.nodes.len();
                    self.spread_off(next)?;
                    self.spread_ons(first_new, depth)?;
                }
                next += 1;
            }
            if self.rules.help != Help::None {
                self.get_help()?;
            }
            if next == self.nodes.len() {
                return Ok(());
            }
        }
    }

    /// Turns off all that the ons from node `first` onwards see.
    #[inline(always)]
    fn spread_ons(&mut self, first: At, depth: usize) -> Result<(), Contradiction> {
        for at in first..self.nodes.len() {
            let Node { claim, depth: own_depth, .. } = self.nodes[at];
            if !claim.is_on || usize::from(own_depth) >= depth {
                continue;
            }
            let (mark, [cell, units @ ..]) = (claim.mark, Group::around(claim.mark));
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

    #[inline(always)]
    fn spread_off(&mut self, at: At) -> Result<(), Contradiction> {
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
    fn link(&mut self, parent: At, group: Group, claim: Claim) -> Result<(), Contradiction> {
        let depth = self.nodes[parent].depth + 1;
        self.add(Node { claim, cause: Cause::Link(group), parent: parent as u16, depth })
    }

    /// Does nothing if its claim is known already.
    #[inline(always)]
    pub fn add(&mut self, node: Node) -> Result<(), Contradiction> {
        let claim = node.claim;
        if self.knows(claim) {
            return Ok(());
        }
        self.known[usize::from(claim.is_on)].insert(claim.mark);
        self.places[claim.number()] = self.nodes.len() as u16;
        self.nodes.push(node);
        let counts = self.rules.is_dynamic || claim.mark == self.nodes[0].claim.mark;
        if counts && self.knows(claim.denied()) { Err(Contradiction) } else { Ok(()) }
    }

    #[inline(always)]
    fn knows(&self, claim: Claim) -> bool {
        self.known[usize::from(claim.is_on)].has(claim.mark)
    }

    #[inline(always)]
    pub fn find(&self, claim: Claim) -> Option<At> {
        self.knows(claim).then(|| self.places[claim.number()].into())
    }

    /// A node and its parents, back to the assumption.
    pub fn lineage(&self, at: At) -> impl Iterator<Item = Node> + Clone {
        let parent = |node: &Node| (node.depth > 1).then(|| self.nodes[usize::from(node.parent)]);
        std::iter::successors(Some(self.nodes[at]), parent)
    }
}
