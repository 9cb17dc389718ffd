//! Dynamic chains, with more and more help: the top rows of the SE scale.
//!
//! Every premise is tried with the least help, and the smallest proof wins. Only if none has a
//! proof does the next level of help get its turn.

use std::cmp::Reverse;

use super::Claim;
use super::branch::{Branch, ChainRules};
use super::nesting::Help;
use super::proof::{Proof, cases_of, concluding};
use crate::base::bits::size;
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::classic::pattern::{Group, Mark, MarkSet, Position};
use crate::classic::rate::Se;
use crate::classic::rate::steps::{Reason, Step};

/// From this SE on, finding the easiest step is too slow. Any step that does not raise the SE is taken.
const ANY_STEP_WILL_DO: Se = Se(95);

/// Where a proof starts.
#[derive(Clone, Copy)]
enum Premise {
    /// An assumption, which should lead to a contradiction.
    Refuted(Claim),
    /// A candidate, which should lead to the same conclusion whether it is on or off.
    Either(Mark),
    /// A group, whose members should all lead to the same conclusion.
    Each(Group),
}

/// The search for dynamic steps, and what it remembers from one step to the next.
#[derive(Default)]
pub struct Dynamic {
    /// Premises that had a small enough proof when all were last tried, with the smallest last.
    /// Trying those again is far cheaper than trying all.
    leads: Vec<Premise>,
    /// The help that they had.
    help: Help,
}

impl Dynamic {
    /// A step whose SE is at most `highest`, if a lead still gives one.
    pub fn follow_leads(&mut self, position: &Position, highest: Se) -> Option<Step> {
        let mut branches = Branches::new(position, self.help);
        let largest = self.help.lowest().largest_within(highest);
        while let Some(premise) = self.leads.pop() {
            if let Some(proof) = branches.prove(premise, largest) {
                return Some(branches.step(&proof));
            }
        }
        None
    }

    /// The smallest proof at the lowest level of help that has any. `highest` is the puzzle's SE
    /// so far.
    pub fn easiest(
        &mut self,
        position: &Position,
        solution: &MarkSet,
        highest: Se,
        cancel: &Cancel,
    ) -> Result<Step> {
        let mut branches = Branches::new(position, Help::None);
        for help in Help::all() {
            branches.help = help;
            let mut found = Vec::<SizedProof>::new();
            let mut largest = usize::MAX;
            for premise in premises(position, solution, help) {
                cancel.check()?;
                let Some(proof) = branches.prove(premise, largest) else { continue };
                // From here on, look only for smaller proofs, or for those that can serve as leads.
                let se = highest.max(help.lowest().for_size(proof.size));
                largest = largest.min(match se < ANY_STEP_WILL_DO {
                    true => proof.size - 1,
                    false => help.lowest().largest_within(se),
                });
                found.push(proof);
                // With this much nesting each premise takes a second, so the first proof is taken.
                if help > Help::Dynamic(0) {
                    break;
                }
            }
            // Put the smallest last, and among equals the one that was found first.
            found.reverse();
            found.sort_by_key(|proof| Reverse(proof.size));
            if let Some(best) = found.pop() {
                let leads = found.iter().filter(|proof| proof.size <= largest);
                self.leads = leads.map(|proof| proof.premise).collect();
                self.help = help;
                return Ok(branches.step(&best));
            }
        }
        unreachable!("81 levels of assumptions solve any puzzle")
    }
}

/// More help makes each branch slower, so the kinds that seldom give the smallest proof drop out.
fn premises(position: &Position, solution: &MarkSet, help: Help) -> Vec<Premise> {
    let marks = || position.marks.places.marks();
    let claims = marks().map(|mark| Claim::false_in(solution, mark));
    let claims = claims.filter(|claim| claim.is_on || help <= Help::Patterns);
    let mut premises = Vec::from_iter(claims.map(Premise::Refuted));
    if help <= Help::ForcingChains {
        premises.extend(position.groups.matching(|members| members != 0).map(Premise::Each));
    }
    if help == Help::None {
        let has_three = |mark: &Mark| size(position.groups.cells()[mark.spot()]) > 2;
        premises.extend(marks().filter(has_three).map(Premise::Either));
    }
    premises
}

/// A proof whose nodes have been counted, but not written out.
struct SizedProof {
    premise: Premise,
    conclusion: Claim,
    size: usize,
}

/// A branch that has been followed as far as some help takes it.
struct Followed<'a> {
    branch: Branch<'a>,
    help: Help,
    contradiction: Option<Proof>,
}

/// The branches of one position. Each is followed when it is first needed, and goes on from where
/// it stopped when the help is raised.
struct Branches<'a> {
    position: &'a Position,
    help: Help,
    by_claim: Vec<Option<Box<Followed<'a>>>>,
}

impl<'a> Branches<'a> {
    fn new(position: &'a Position, help: Help) -> Self {
        Self { position, help, by_claim: vec![] }
    }

    fn of(&mut self, assumption: Claim) -> &mut Followed<'a> {
        let help = self.help;
        self.by_claim.resize_with(2 * Mark::COUNT, || None);
        let followed = self.by_claim[assumption.number()].get_or_insert_with(|| {
            let branch = Branch::new(self.position, ChainRules::DYNAMIC);
            let mut followed = Box::new(Followed { branch, help, contradiction: None });
            followed.contradiction = help.refute(&mut followed.branch, assumption);
            followed
        });
        let spent = std::mem::replace(&mut followed.help, help);
        match help {
            _ if spent == help => {}
            // This help takes the place of static chains, so their steps must go.
            Help::Dynamic(_) => {
                followed.contradiction = help.refute(&mut followed.branch, assumption)
            }
            _ if followed.contradiction.is_some() => {}
            _ => followed.contradiction = help.go_on(&mut followed.branch, spent),
        }
        followed
    }

    /// The cases of a premise. A lead has none if later steps have removed its candidates.
    fn assumptions(&self, premise: Premise) -> Vec<Claim> {
        match premise {
            Premise::Each(group) => self.position.groups.members(group).map(Claim::on).collect(),
            Premise::Refuted(Claim { mark, .. }) | Premise::Either(mark)
                if !self.position.marks.places.has(mark) =>
            {
                vec![]
            }
            Premise::Refuted(claim) => vec![claim],
            Premise::Either(mark) => vec![Claim::on(mark), Claim::off(mark)],
        }
    }

    /// The smallest proof from a premise, if it has at most `largest` nodes.
    fn prove(&mut self, premise: Premise, mut largest: usize) -> Option<SizedProof> {
        let assumptions = self.assumptions(premise);
        if let [assumption] = assumptions[..] {
            let Followed { branch, contradiction, .. } = self.of(assumption);
            let size = contradiction.as_ref()?.size(branch, largest)?;
            return Some(SizedProof { premise, conclusion: assumption.denied(), size });
        }
        // A conclusion is any claim that holds in every case.
        let known = assumptions.iter().map(|&assumption| {
            let branch = &self.of(assumption).branch;
            [branch.offs(), branch.ons]
        });
        let [offs, ons] = known.reduce(|all, next| [all[0] & next[0], all[1] & next[1]])?;
        let mut best = None;
        for conclusion in ons.marks().map(Claim::on).chain(offs.marks().map(Claim::off)) {
            let size = assumptions.iter().try_fold(0, |size, &assumption| {
                let branch = &mut self.of(assumption).branch;
                Some(size + branch.size(&[branch.find(conclusion)?], largest - size)?)
            });
            if let Some(size) = size {
                best = Some(SizedProof { premise, conclusion, size });
                largest = size - 1;
            }
        }
        best
    }

    fn step(&mut self, &SizedProof { premise, conclusion, size }: &SizedProof) -> Step {
        let technique = self.help.technique();
        let lowest = self.help.lowest();
        let mut reason = match premise {
            Premise::Refuted(claim) => {
                let Followed { branch, contradiction, .. } = self.of(claim);
                return contradiction
                    .expect("it was measured")
                    .step_from(lowest, technique, branch);
            }
            Premise::Either(_) => Reason::default(),
            Premise::Each(group) => cases_of(group),
        };
        for assumption in self.assumptions(premise) {
            let branch = &mut self.of(assumption).branch;
            reason.chains.push(branch.chain(branch.find(conclusion).as_slice()));
        }
        Step { se: lowest.for_size(size), ..concluding(technique, conclusion, reason) }
    }
}
