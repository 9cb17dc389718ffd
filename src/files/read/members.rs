//! Pairing the members of a JSON object or of an `.npz` archive.
//!
//! A member holds one board or a whole column of them. Columns of one length pair up as the
//! fields of a row do: by name, or else by look.

use super::fields::Role;
use super::pile::Pile;
use super::{ParseError, Record};

/// An object with more members than this is a list with names, and the rest are not paired.
const MOST_MEMBERS: usize = 16;

/// Words in a name that suggest solutions, though the name is not one that we know.
const HINTS: [&str; 4] = ["solution", "solved", "answer", "target"];

struct Member {
    role: Role,
    is_hinted: bool,
    /// It is one board, and not a list of them.
    is_single: bool,
    pile: Pile,
}

impl Member {
    fn has_solutions(&self) -> bool {
        let is_nearly_grid = self.is_single && self.pile.held[0].0.is_nearly_grid();
        self.pile.grids == self.pile.count
            || is_nearly_grid
            || (self.is_hinted && self.is_unpaired())
    }

    fn has_puzzles(&self) -> bool {
        self.pile.puzzles > 0 && self.is_unpaired() && !self.has_solutions()
    }

    fn is_unpaired(&self) -> bool {
        self.pile.puzzles + self.pile.grids == self.pile.count
    }
}

#[derive(Default)]
pub struct Members {
    members: Vec<Member>,
    rest: Pile,
}

impl Members {
    pub fn add(&mut self, name: &str, pile: Pile, is_single: bool) -> Result<(), ParseError> {
        let role = Role::of_name(name.as_bytes());
        let Some((first, _)) = pile.held.first() else { return Ok(()) };
        let is_copy = |other: &Member| {
            is_single && other.is_single && other.pile.held[0].0.puzzle == first.puzzle
        };
        if role == Role::Unnamed && (is_mask(first) || self.members.iter().any(is_copy)) {
            return Ok(());
        }
        if self.members.len() >= MOST_MEMBERS
            && (role == Role::Unnamed || self.named(role).is_some())
        {
            return Ok(self.rest.append(pile)?);
        }
        let name = if role == Role::Unnamed { name.to_ascii_lowercase() } else { String::new() };
        let is_hinted = HINTS.iter().any(|hint| name.contains(hint)) && !name.contains("unsolved");
        self.members.push(Member { role, is_hinted, is_single, pile });
        Ok(())
    }

    pub fn named(&self, role: Role) -> Option<usize> {
        self.members.iter().position(|member| member.role == role)
    }

    /// Whether the named members are the whole of a record, so that the others only describe it.
    pub fn is_one_record(&self) -> bool {
        self.named(Role::Puzzle).is_some_and(|at| self.members[at].is_single)
    }

    /// Whether the names say where both puzzles and solutions are.
    pub fn is_table(&self) -> bool {
        self.named(Role::Puzzle).and(self.named(Role::Solution)).is_some()
    }

    pub fn has_pairs(&self) -> bool {
        !self.pairs().is_empty()
    }

    /// All the records. `passed_over` grows by the boards that only describe them.
    pub fn finish(self, passed_over: &mut u64) -> Result<Pile, ParseError> {
        let pairs = self.pairs();
        let is_one_record = self.is_one_record();
        let is_table = self.is_table();
        let named = self.named(Role::Puzzle).map(|at| (at, self.members[at].pile.count));
        let mut members: Vec<_> = self.members.into_iter().map(Some).collect();
        let mut all = Pile::default();
        for at in (0..members.len()).filter(|at| pairs.iter().all(|pair| pair.1 != *at)) {
            let Some(Member { role, mut pile, .. }) = members[at].take() else { continue };
            let solutions =
                pairs.iter().find(|pair| pair.0 == at).and_then(|pair| members[pair.1].take());
            let is_aside = |(puzzles, count)| {
                at != puzzles && (is_one_record || (is_table && pile.count == count))
            };
            if named.is_some_and(is_aside) {
                *passed_over += pile.count;
            } else if let Some(solutions) = solutions {
                all.append(zip(pile, solutions.pile)?)?;
            } else {
                if pile.count == 1 && role != Role::Unnamed {
                    pile.held[0].1 = role;
                }
                all.append(pile)?;
            }
        }
        all.append(self.rest)?;
        Ok(all)
    }

    /// The members with puzzles, each with the member that has their solutions.
    fn pairs(&self) -> Vec<(usize, usize)> {
        let members = &self.members;
        let unnamed = |looks_right: fn(&Member) -> bool| {
            (0..members.len())
                .filter(move |&at| members[at].role == Role::Unnamed && looks_right(&members[at]))
        };
        let is_as_long = |a: usize, b: usize| members[a].pile.count == members[b].pile.count;
        let pair = match (self.named(Role::Puzzle), self.named(Role::Solution)) {
            (Some(puzzles), Some(solutions)) => Some((puzzles, solutions)),
            (Some(puzzles), None) => unnamed(|member| member.pile.grids == member.pile.count)
                .find(|&at| is_as_long(at, puzzles) && members[puzzles].is_unpaired())
                .map(|at| (puzzles, at)),
            (None, Some(solutions)) => {
                let mut candidates =
                    unnamed(|member| member.pile.puzzles > 0 && member.is_unpaired());
                let fitting = candidates.clone().find(|&at| is_as_long(at, solutions));
                fitting.or(candidates.next()).map(|at| (at, solutions))
            }
            // A puzzle with few blanks looks like a solution, until it stands beside one.
            (None, None) if matches!(&members[..], [a, b] if a.is_single && b.is_single && a.pile.grids != b.pile.grids) => {
                Some(if members[0].pile.grids == 0 { (0, 1) } else { (1, 0) })
            }
            (None, None) => {
                let (puzzles, solutions) =
                    (unnamed(Member::has_puzzles), unnamed(Member::has_solutions));
                let pairs: Vec<_> = puzzles.clone().zip(solutions.clone()).collect();
                let is_regular = puzzles.count() == solutions.count()
                    && pairs.iter().all(|&(a, b)| is_as_long(a, b));
                return if is_regular { pairs } else { vec![] };
            }
        };
        pair.into_iter().collect()
    }
}

/// Ones and zeros that say which cells are given.
fn is_mask(record: &Record) -> bool {
    record.puzzle.0.iter().all(|&cell| cell <= 1) && record.puzzle.clues() > 9
}

fn zip(puzzles: Pile, solutions: Pile) -> Result<Pile, ParseError> {
    if puzzles.count != solutions.count {
        let cause = format!(
            "the puzzles number {}, but their solutions {}",
            puzzles.count, solutions.count
        );
        return Err(ParseError::at(solutions.held[0].0.line, cause));
    }
    let mut pairs = Pile::default();
    for (puzzle, solution) in puzzles.drain()?.zip(solutions.drain()?) {
        pairs.push((Record { solution: Some(solution?.0.puzzle), ..puzzle?.0 }, Role::Puzzle))?;
    }
    Ok(pairs)
}
