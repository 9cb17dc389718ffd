//! Dynamic forcing chains, with more and more help: the top rows of the scale.

use std::cmp::Reverse;

use super::branch::{Branch, Rules};
use super::nesting::Help;
use super::proof::{Proof, concluding, split};
use super::{Claim, Group, Position};
use crate::base::bits::size;
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::classic::pattern::{Mark, MarkSet};
use crate::classic::rate::Se;
use crate::classic::rate::steps::{Reason, Step};

/// From this rating on, a step need not be the easiest, as long as it does not raise the rating.
const HASTY: Se = Se(95);

/// Where a proof starts.
#[derive(Clone, Copy)]
enum Source {
    /// An assumption that leads to a contradiction.
    Refuted(Claim),
    /// A candidate that leads to one end whether it is on or off.
    Either(Mark),
    /// A group whose members all lead to one end.
    Each(Group),
}

/// The search for dynamic steps, and what it remembers from one to the next.
#[derive(Default)]
pub struct Dynamic {
    /// Sources that had a proof within the rating when all were last tried, the smallest last.
    /// Trying those again is far cheaper than trying all.
    leads: Vec<(Help, Source)>,
}

impl Dynamic {
    /// A step that does not raise the rating, if a lead still gives one.
    pub fn follow_leads(&mut self, position: &Position, highest: Se) -> Option<Step> {
        while let Some((help, source)) = self.leads.pop() {
            let mut branches = Branches::new(position, help);
            if let Some(found) = branches.prove(source, help.lowest().largest_within(highest)) {
                return Some(branches.step(&found));
            }
        }
        None
    }

    /// The smallest proof with the least help that has any.
    pub fn easiest(
        &mut self,
        position: &Position,
        solution: &MarkSet,
        highest: Se,
        cancel: &Cancel,
    ) -> Result<Step> {
        for help in Help::all() {
            let (mut branches, mut found) = (Branches::new(position, help), Vec::<Found>::new());
            let mut largest = usize::MAX;
            for source in sources(position, solution, help) {
                cancel.check()?;
                let Some(proof) = branches.prove(source, largest) else { continue };
                // Only a smaller proof matters now, or one that could be a lead.
                let rating = highest.max(help.lowest().for_size(proof.size));
                let bound = if rating < HASTY {
                    proof.size - 1
                } else {
                    help.lowest().largest_within(rating)
                };
                largest = largest.min(bound);
                found.push(proof);
                // At this depth one source takes a second.
                if help > Help::Dynamic(0) {
                    break;
                }
            }
            // Of equal proofs, the first found comes last.
            found.reverse();
            found.sort_by_key(|proof| Reverse(proof.size));
            if let Some(best) = found.pop() {
                let leads = found.iter().filter(|proof| proof.size <= largest);
                self.leads = leads.map(|proof| (help, proof.source)).collect();
                return Ok(branches.step(&best));
            }
        }
        unreachable!("81 levels of assumptions solve any puzzle")
    }
}

/// With more help, each branch costs more, so kinds that are seldom the smallest are left out.
fn sources(position: &Position, solution: &MarkSet, help: Help) -> Vec<Source> {
    let marks = || position.marks.places.marks();
    let claims = marks().map(|mark| Claim::false_of(mark, solution));
    let claims = claims.filter(|claim| claim.is_on || help <= Help::Patterns);
    let mut sources = Vec::from_iter(claims.map(Source::Refuted));
    if help <= Help::ForcingChains {
        sources.extend(position.groups().map(Source::Each));
    }
    if help == Help::None {
        let has_three = |mark: &Mark| size(position.candidates[mark.spot()]) > 2;
        sources.extend(marks().filter(has_three).map(Source::Either));
    }
    sources
}

/// A proof that has been measured, but not written out.
struct Found {
    source: Source,
    conclusion: Claim,
    size: usize,
}

/// A branch, and its contradiction if it met one.
type Followed = (Box<Branch>, Option<Proof>);

/// The branches of one position, each followed when it is first needed.
struct Branches<'a> {
    position: &'a Position,
    help: Help,
    by_claim: Vec<Option<Followed>>,
}

impl<'a> Branches<'a> {
    fn new(position: &'a Position, help: Help) -> Self {
        Self { position, help, by_claim: (0..2 * Mark::COUNT).map(|_| None).collect() }
    }

    fn of(&mut self, claim: Claim) -> &mut Followed {
        self.by_claim[claim.number()].get_or_insert_with(|| {
            let mut branch = Branch::new(self.position, Rules::dynamic(self.help));
            let proof = branch.follow(claim, usize::MAX).map(Proof::Contradiction);
            (branch, proof)
        })
    }

    /// The assumptions of a source, or none if it has been settled.
    fn assumptions(&self, source: Source) -> Vec<Claim> {
        match source {
            Source::Each(group) => self.position.members(group).map(Claim::on).collect(),
            Source::Refuted(Claim { mark, .. }) | Source::Either(mark)
                if !self.position.marks.places.has(mark) =>
            {
                vec![]
            }
            Source::Refuted(claim) => vec![claim],
            Source::Either(mark) => vec![Claim::on(mark), Claim::off(mark)],
        }
    }

    /// The smallest proof from a source, if it has at most `largest` nodes.
    fn prove(&mut self, source: Source, mut largest: usize) -> Option<Found> {
        let assumptions = self.assumptions(source);
        if let [assumption] = assumptions[..] {
            let (branch, proof) = self.of(assumption);
            let size = proof.as_ref()?.size(branch, largest)?;
            return Some(Found { source, conclusion: assumption.denied(), size });
        }
        let known = assumptions.iter().map(|&assumption| self.of(assumption).0.known);
        let [offs, ons] = known.reduce(|[a, b], [c, d]| [a & c, b & d])?;
        let mut best = None;
        for conclusion in ons.marks().map(Claim::on).chain(offs.marks().map(Claim::off)) {
            let size = assumptions.iter().try_fold(0, |size, &assumption| {
                let branch = &mut self.of(assumption).0;
                Some(size + branch.size(&[branch.find(conclusion)?], largest - size)?)
            });
            if let Some(size) = size {
                (best, largest) = (Some(Found { source, conclusion, size }), size - 1);
            }
        }
        best
    }

    fn step(&mut self, &Found { source, conclusion, size }: &Found) -> Step {
        let (technique, assumptions) = (self.help.technique(), self.assumptions(source));
        let mut reason = match source {
            Source::Refuted(claim) => {
                let (branch, proof) = self.of(claim);
                return proof.expect("it was measured").step(technique, branch);
            }
            Source::Either(_) => Reason::default(),
            Source::Each(group) => split(group),
        };
        for assumption in assumptions {
            let branch = &mut self.of(assumption).0;
            reason.chains.push(branch.chain(branch.find(conclusion).as_slice()));
        }
        Step { se: self.help.lowest().for_size(size), ..concluding(technique, conclusion, reason) }
    }
}
