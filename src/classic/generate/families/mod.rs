//! The hardest puzzles, which come in families.
//!
//! With families of `K`, position `n` is member `n % K` of family `n / K`. The families under way
//! are shared. Whoever needs a member works on its family until it is there, so a family is
//! searched once, and by all the threads that wait for it.

mod family;
mod placing;
mod queue;
mod request;

pub use family::Member;
pub use placing::ORDERS_OF_LINES;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fmt, thread};

use super::ClassicPuzzles;
use super::goal::Goal;
use super::search::hardest::{Aim, Pool};
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::classic::rate::Se;
use family::{Family, Standing};

/// The usual bound on the work for one member, which takes about five minutes. From the SE [`RARE`] on, the
/// bound is eight times as high.
const WORK: f64 = 6e4;
const RARE: Se = Se(112);

/// How long a thread sleeps while others have all the chores. A chore takes several times this.
const NAP: Duration = Duration::from_millis(1);

/// Besides those in use and one for each thread, this many families stay.
const SPARE_FAMILIES: usize = 2;

/// The latest families, oldest first.
#[derive(Default)]
pub struct Families(Mutex<VecDeque<Arc<Family>>>);

/// The positions that one call will ask for. A thread that would otherwise wait can work ahead on them.
pub struct Demand {
    pub positions: Range<u64>,
    pub threads: usize,
}

impl Demand {
    pub fn only(position: u64) -> Self {
        Self { positions: position..position + 1, threads: 1 }
    }
}

impl ClassicPuzzles {
    /// The puzzle at a position of `demand`. Its rating is that of an equivalent puzzle, which
    /// differs only in the order of filling.
    pub(crate) fn member(&self, position: u64, demand: &Demand, cancel: &Cancel) -> Result<Member> {
        let size = self.recipe.family_size();
        let own = self.open(position / size, demand);
        loop {
            cancel.check()?;
            match own.standing((position % size) as usize) {
                Standing::Found(member) => {
                    return Ok(Member { puzzle: self.placed(member.puzzle, position), ..member });
                }
                Standing::GivenUp => return Err(self.give_up(position, &self.aim_of(own.number))),
                Standing::Sought if self.work_from(own.number, demand, cancel)? => {}
                Standing::Sought => thread::sleep(NAP),
            }
        }
    }

    /// Works on the families of `demand` that others still wait for, the last first.
    pub(crate) fn help_to_finish(&self, demand: &Demand, cancel: &Cancel) -> Result<()> {
        let size = self.recipe.family_size();
        let Range { start, end } = demand.positions;
        self.member(end - 1, demand, cancel)?;
        let families = Vec::from_iter(self.spent.families.lock().iter().cloned());
        for family in families {
            let last = end.min((family.number + 1) * size) - 1;
            if last >= start.max(family.number * size) {
                self.member(last, demand, cancel)?;
            }
        }
        Ok(())
    }

    /// Does one chore, for this family or else for a later one. Returns false if there was none.
    fn work_from(&self, first: u64, demand: &Demand, cancel: &Cancel) -> Result<bool> {
        let size = self.recipe.family_size();
        for number in (first..demand.positions.end.div_ceil(size)).take(demand.threads) {
            let wanted = size.min(demand.positions.end - number * size);
            if self.open(number, demand).advance(wanted as usize, cancel)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A family as far as it has come, or from its start if it is not among the latest.
    fn open(&self, number: u64, demand: &Demand) -> Arc<Family> {
        let mut families = self.spent.families.lock();
        if let Some(family) = families.iter().find(|family| family.number == number) {
            return family.clone();
        }
        let is_unused = |family: &Arc<Family>| Arc::strong_count(family) == 1;
        if families.iter().filter(|family| is_unused(family)).count()
            >= demand.threads + SPARE_FAMILIES
            && let Some(oldest) = families.iter().position(is_unused)
        {
            families.remove(oldest);
        }
        let family = Arc::new(self.start_family(number));
        families.push_back(family.clone());
        family
    }

    fn start_family(&self, number: u64) -> Family {
        let ratings = self.recipe.hardest_ratings();
        let pool = Pool::new(self.key, number, Aim::new(&ratings, self.aim_of(number).clues));
        let bound = self.recipe.effort * WORK * if *ratings.start() >= RARE { 8.0 } else { 1.0 };
        Family::new(number, self.recipe.family_size() as usize, ratings, bound as u64, pool)
    }

    /// The goal of a family. All its members have the same number of clues.
    fn aim_of(&self, family: u64) -> Goal {
        Goal { se: Some(self.recipe.hardest_ratings()), ..self.goal(family) }
    }
}

impl Families {
    fn lock(&self) -> MutexGuard<'_, VecDeque<Arc<Family>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Families {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Families").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
