//! Nishio, and forcing chains over static links.

use super::branch::{Branch, Rules};
use super::nesting::Help;
use super::proof::Proof;
use super::reach::Reach;
use super::{Claim, Group, Position};
use crate::classic::pattern::{MarkSet, Marks};
use crate::classic::rate::Technique;
use crate::classic::rate::steps::Step;

pub fn nishio(position: &Position, solution: &MarkSet) -> Option<Step> {
    let mut branch =
        Branch::new(position, Rules { uses_cells: false, ..Rules::dynamic(Help::None) });
    let claims = position.marks.places.marks().map(|mark| Claim::false_of(mark, solution));
    smallest(&mut branch, claims, |branch, claim, _| {
        branch.follow(claim, usize::MAX).map(Proof::Contradiction)
    })
    .map(|proof| proof.step(Technique::Nishio, &mut branch))
}

pub fn easiest(position: &Position, reach: &Reach<'_>) -> Option<Step> {
    let mut branch = Branch::new(position, Rules::STATIC);
    let removals = reach.by_forcing_chains().marks().map(Claim::on);
    let proof = smallest(&mut branch, removals, empty_a_group)?;
    Some(proof.step(technique_of(&proof), &mut branch))
}

pub fn technique_of(proof: &Proof) -> Technique {
    match proof {
        Proof::Contradiction(_) => Technique::ForcingChain,
        Proof::Emptied(Group::Cell { .. }) => Technique::CellForcingChains,
        Proof::Emptied(Group::Unit { .. }) => Technique::UnitForcingChains,
    }
}

/// Static links hold backwards too. So if an assumption turns a whole group off, each of the
/// group's members leads to its denial, and one branch finds all those chains.
pub fn empty_a_group(branch: &mut Branch, assumption: Claim, largest: usize) -> Option<Proof> {
    if let Some(ends) = branch.follow(assumption, largest) {
        return Some(Proof::Contradiction(ends));
    }
    let left = Position::new(Marks {
        places: branch.start.marks.places - branch.known[0],
        ..branch.start.marks.clone()
    });
    let emptied = branch.start.groups().filter(|&group| left.member_bits(group) == 0);
    let size = |&group: &Group| {
        let ends = branch.start.members(group).filter_map(|mark| branch.find(Claim::off(mark)));
        ends.map(|end| branch.nodes[end].depth).sum::<u16>()
    };
    emptied.min_by_key(size).map(Proof::Emptied)
}

/// The smallest proof that refutes any of the claims. The branch is left as it was for that one.
fn smallest(
    branch: &mut Branch,
    claims: impl Iterator<Item = Claim>,
    refute: impl Fn(&mut Branch, Claim, usize) -> Option<Proof>,
) -> Option<Proof> {
    let (mut best, mut largest) = (None, usize::MAX);
    for claim in claims {
        if let Some(size) = refute(branch, claim, largest).and_then(|it| it.size(branch, largest)) {
            (best, largest) = (Some(claim), size - 1);
        }
    }
    refute(branch, best?, largest.saturating_add(1))
}
