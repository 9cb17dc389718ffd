//! What a dynamic branch may use when its links give nothing more.

use std::collections::BTreeMap;

use super::branch::{Branch, Cause, Contradiction, Node, Rules};
use super::forcing::{empty_a_group, technique_of};
use super::proof::Proof;
use super::{Claim, Position};
use crate::classic::pattern::{Finder, Mark, MarkSet, Pattern, locked, subsets};
use crate::classic::rate::steps::Step;
use crate::classic::rate::{Se, Technique, patterns};

const PATTERNS: [&[(Technique, Finder)]; 4] = [
    &[(Technique::Pointing, locked::pointing), (Technique::Claiming, locked::claiming)],
    &[(Technique::HiddenPair, subsets::hidden::<2>)],
    &[(Technique::NakedPair, subsets::naked::<2>)],
    &[(Technique::XWing, subsets::fish::<2>)],
];

/// Each is a row of the scale, and has the patterns too.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Help {
    None,
    Patterns,
    Chains,
    /// Chains, and then static forcing chains.
    ForcingChains,
    /// Dynamic contradictions, which have this many more levels of the same within them.
    Dynamic(u8),
}

impl Help {
    /// From the least on. Enough levels solve any puzzle.
    pub fn all() -> impl Iterator<Item = Self> {
        let named = [Self::None, Self::Patterns, Self::Chains, Self::ForcingChains];
        named.into_iter().chain((0..=u8::MAX).map(Self::Dynamic))
    }

    pub fn technique(self) -> Technique {
        match self {
            Self::None => Technique::DynamicChains,
            Self::Patterns => Technique::DynamicChainsPlus,
            _ => Technique::NestedChains,
        }
    }

    pub fn lowest(self) -> Se {
        match self {
            Self::ForcingChains => Se(100),
            Self::Dynamic(_) => Se(105),
            _ => self.technique().lowest(),
        }
    }
}

/// A position in which a branch stalled, and what got it going again.
pub struct Stall {
    position: Position,
    remedy: Remedy,
}

enum Remedy {
    Patterns(Vec<(Technique, Pattern)>),
    /// Most of what chains remove is never used, so each proof is found only when asked for.
    Chains {
        rules: Rules,
        is_forcing: bool,
        costs: BTreeMap<Mark, Cost>,
    },
}

/// What a step within a branch adds to a proof.
#[derive(Clone, Copy)]
pub struct Cost {
    pub size: usize,
    /// The candidates that must be gone for it to hold.
    pub needs: MarkSet,
}

impl Branch {
    /// Turns off all that the first remedy that applies can remove.
    pub fn get_help(&mut self) -> Result<(), Contradiction> {
        let Some((removed, remedy)) = remedy(&self.left, self.rules.help) else { return Ok(()) };
        let cause = Cause::Help(self.stalls.len() as u16);
        self.stalls.push(Stall { position: self.left.clone(), remedy });
        (removed.marks().map(Claim::off))
            .try_for_each(|claim| self.add(Node { claim, cause, parent: 0, depth: 2 }))
    }
}

fn remedy(position: &Position, help: Help) -> Option<(MarkSet, Remedy)> {
    for finders in PATTERNS {
        let (mut found, mut removed) = (vec![], MarkSet::default());
        for &(technique, find) in finders {
            find(&position.marks, &mut |pattern| {
                removed |= pattern.targets() & position.marks.places;
                found.push((technique, pattern));
                false
            });
        }
        if !found.is_empty() {
            return Some((removed, Remedy::Patterns(found)));
        }
    }

    let chains = |removed: MarkSet, rules, is_forcing| {
        let remedy = Remedy::Chains { rules, is_forcing, costs: BTreeMap::new() };
        (!removed.is_empty()).then_some((removed, remedy))
    };
    match help {
        Help::None | Help::Patterns => None,
        Help::Chains => chains(position.reach().by_chains(), Rules::STATIC, false),
        Help::ForcingChains => {
            let reach = position.reach();
            chains(reach.by_chains(), Rules::STATIC, false)
                .or_else(|| chains(reach.by_forcing_chains(), Rules::STATIC, true))
        }
        Help::Dynamic(levels) => {
            let rules = Rules::dynamic(levels.checked_sub(1).map_or(Help::None, Help::Dynamic));
            let mut branch = Branch::new(position, rules);
            let marks = position.marks.places.marks();
            let removed = marks.filter(|&it| branch.follow(Claim::on(it), usize::MAX).is_some());
            chains(removed.collect(), rules, false)
        }
    }
}

impl Stall {
    /// The cost of removing a candidate here.
    pub fn cost(&mut self, mark: Mark) -> Cost {
        match &mut self.remedy {
            Remedy::Patterns(found) => Cost { size: 0, needs: removing(found, mark).1.support() },
            Remedy::Chains { rules, is_forcing, costs } => {
                *costs.entry(mark).or_insert_with(|| {
                    let (mut branch, proof) = refute(&self.position, *rules, *is_forcing, mark);
                    proof.cost(&mut branch)
                })
            }
        }
    }

    /// The step that removes a candidate here.
    pub fn step(&self, mark: Mark) -> Step {
        match &self.remedy {
            Remedy::Patterns(found) => {
                let (technique, pattern) = removing(found, mark);
                patterns::step(*technique, pattern, &self.position.marks)
            }
            &Remedy::Chains { rules, is_forcing, .. } => {
                let (mut branch, proof) = refute(&self.position, rules, is_forcing, mark);
                let technique =
                    if rules.is_dynamic { rules.help.technique() } else { technique_of(&proof) };
                proof.step(technique, &mut branch)
            }
        }
    }
}

fn removing(found: &[(Technique, Pattern)], mark: Mark) -> &(Technique, Pattern) {
    found.iter().find(|(_, it)| it.targets().has(mark)).expect("a pattern removed it")
}

fn refute(position: &Position, rules: Rules, is_forcing: bool, mark: Mark) -> (Box<Branch>, Proof) {
    let mut branch = Branch::new(position, rules);
    let proof = match is_forcing {
        true => empty_a_group(&mut branch, Claim::on(mark), usize::MAX),
        false => branch.follow(Claim::on(mark), usize::MAX).map(Proof::Contradiction),
    };
    (branch, proof.expect("a branch finds what `Reach` does"))
}
