//! Nishio, and forcing chains over static links.

use super::Claim;
use super::branch::{Branch, ChainRules};
use super::proof::Proof;
use super::reach::Reach;
use crate::classic::pattern::{Group, GroupKind, MarkSet, Position};
use crate::classic::rate::Technique;
use crate::classic::rate::steps::Step;

/// The smallest dynamic contradiction that stays within one digit.
pub fn nishio(position: &Position, solution: &MarkSet) -> Option<Step> {
    let mut branch =
        Branch::new(position, ChainRules { is_dynamic: true, ..ChainRules::IN_ONE_DIGIT });
    let claims = position.marks.places.marks().map(|mark| Claim::false_in(solution, mark));
    let proof = smallest(&mut branch, claims, |branch, claim, _| {
        branch.follow(claim, usize::MAX).map(Proof::Contradiction)
    })?;
    Some(proof.step(Technique::Nishio, &mut branch))
}

/// The smallest set of chains, one from each member of a group, that all remove one candidate.
pub fn easiest(position: &Position, reach: Reach<'_>) -> Option<Step> {
    let mut branch = Branch::new(position, ChainRules::STATIC);
    let removals = reach.by_forcing_chains().marks().map(Claim::on);
    let proof = smallest(&mut branch, removals, empty_a_group)?;
    Some(proof.step(technique_of(&proof), &mut branch))
}

/// The name of a static proof.
pub fn technique_of(proof: &Proof) -> Technique {
    match proof {
        Proof::Contradiction(_) => Technique::ForcingChain,
        Proof::Emptied(group) => match group.kind() {
            GroupKind::Cell { .. } => Technique::CellForcingChains,
            GroupKind::Unit { .. } => Technique::UnitForcingChains,
        },
    }
}

/// Refutes an assumption by showing that it turns a whole group off, or denies itself.
///
/// A static chain also holds backwards: if `a` turns `b` off, then `b` turns `a` off. So this one
/// branch holds a forcing chain from each member of the group.
pub fn empty_a_group(branch: &mut Branch<'_>, assumption: Claim, largest: usize) -> Option<Proof> {
    if let Some(ends) = branch.follow(assumption, largest) {
        return Some(Proof::Contradiction(ends));
    }
    let start = &branch.start.groups;
    let emptied =
        branch.left.groups.matching(|members| members == 0).filter(|&group| start[group] != 0);
    let size = |&group: &Group| {
        let ends = start.members(group).filter_map(|mark| branch.find(Claim::off(mark)));
        ends.map(|end| branch.nodes[end].depth).sum::<u16>()
    };
    emptied.min_by_key(size).map(Proof::Emptied)
}

/// The smallest proof that refutes any of the claims. Afterwards, `branch` holds its nodes.
fn smallest(
    branch: &mut Branch<'_>,
    claims: impl Iterator<Item = Claim>,
    refute: impl Fn(&mut Branch<'_>, Claim, usize) -> Option<Proof>,
) -> Option<Proof> {
    let mut best = None;
    let mut largest = usize::MAX;
    for claim in claims {
        if let Some(proof) = refute(branch, claim, largest)
            && let Some(size) = proof.size(branch, largest)
        {
            best = Some(claim);
            largest = size - 1;
        }
    }
    refute(branch, best?, largest.saturating_add(1))
}
