//! Chains: suppose something about one candidate, and follow what that forces.
//!
//! A *claim* says that a candidate is *on* (true) or *off* (false). Two kinds of link join the
//! claims of a [group](crate::classic::pattern::groups):
//!
//! ```text
//! weak link     a is on                          =>  the rest of each of its groups are off
//! strong link   all of a group but b are off     =>  b is on
//!
//! suppose 5 in r1c1 on  -weak->  5 in r1c7 off  -strong->  2 in r1c7 on  -weak->  ...
//! ```
//!
//! A [`Branch`](branch::Branch) follows these links from one assumption, breadth first, so it
//! reaches each claim by a shortest path. Every technique here is a way to read branches:
//!
//! | File | Technique | What the branch shows |
//! |---|---|---|
//! | `cycles` | chain | The assumption leads to its own denial, so it is false |
//! | `cycles` | cycle | The links return to the start, so every weak link on the way is strong |
//! | `forcing` | forcing chains | The assumption turns a whole group off, so it is false |
//! | `dynamic` | dynamic chains | A contradiction, or one conclusion from every case |
//! | `nesting` | nested chains | The same, using patterns and other chains along the way |
//!
//! A *static* branch uses only the strong links that the position already has. In a *dynamic*
//! one, a candidate that is off leaves its groups, which can make new strong links.
//!
//! `proof` counts the claims that a conclusion rests on, since that sets its SE, and writes them
//! out as a step. `reach` quickly finds which candidates are worth a static branch.

// Each module imports only from those before it.
mod branch;

mod proof;

mod reach;

pub mod cycles;
pub mod forcing;

mod nesting;

pub mod dynamic;

pub use branch::ChainRules;
pub use reach::Reach;

use crate::classic::pattern::{Mark, MarkSet};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim {
    mark: Mark,
    is_on: bool,
}

impl Claim {
    fn on(mark: Mark) -> Self {
        Self { mark, is_on: true }
    }

    fn off(mark: Mark) -> Self {
        Self { mark, is_on: false }
    }

    /// The claim about this candidate that is false in the solution. The true one cannot be
    /// refuted, so trying it would be wasted work.
    fn false_in(solution: &MarkSet, mark: Mark) -> Self {
        Self { mark, is_on: !solution.has(mark) }
    }

    fn denied(self) -> Self {
        Self { is_on: !self.is_on, ..self }
    }

    /// The claim's index in a table of all claims.
    fn number(self) -> usize {
        2 * self.mark.number() + usize::from(self.is_on)
    }
}
