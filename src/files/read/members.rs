//! The rows that the members of a JSON object or of an `.npz` archive make.
//!
//! A member holds one value or a whole column of them. Columns of one length pair up as the
//! fields of a row do: by name, or else by look.

use std::io;

use super::cells::{is_mask, is_nearly_grid};
use super::error::{ParseError, Parsed, fail};
use super::options::{Options, Role, is_chosen};
use super::pile::Pile;
use super::row::InputRow;
use crate::board::Board;

/// An object with more boards than this is a list with names, and the rest are not paired.
const MOST_BOARDS: usize = 16;

/// Among answers all members are kept, so there it takes more.
pub const MOST_COLUMNS: usize = 256;

/// Words in a name that suggest solutions, though the name is not one that we know.
const HINTS: [&str; 4] = ["solution", "solved", "answer", "target"];

struct Member {
    name: String,
    role: Role,
    /// It is one value, and not a list or an object.
    is_single: bool,
    pile: Pile,
}

impl Member {
    fn single_board(&self) -> Option<&Board> {
        self.pile.held[0].only_board().filter(|_| self.is_single)
    }

    fn has_solutions(&self) -> bool {
        let name = self.name.to_ascii_lowercase();
        let is_hinted = HINTS.iter().any(|hint| name.contains(hint)) && !name.contains("unsolved");
        self.pile.grids == self.pile.count
            || self.single_board().is_some_and(|board| is_nearly_grid(board.cells()))
            || (is_hinted && self.is_unpaired())
    }

    fn has_puzzles(&self) -> bool {
        self.pile.puzzles > 0 && self.is_unpaired() && !self.has_solutions()
    }

    fn is_unpaired(&self) -> bool {
        self.pile.puzzles + self.pile.grids == self.pile.count
    }

    /// Its rows as one side of a pair.
    fn into_side(self, role: Role) -> io::Result<impl Iterator<Item = io::Result<InputRow>>> {
        self.edited(move |row, _, _| {
            row.fields.truncate(1);
            row.fields[0].role = role;
        })
    }

    /// Its rows after `edit`, which is given the member's name and role.
    fn edited(
        self,
        edit: impl Fn(&mut InputRow, &str, Role),
    ) -> io::Result<impl Iterator<Item = io::Result<InputRow>>> {
        Ok(self.pile.drain()?.map(move |mut row| {
            row.iter_mut().for_each(|row| edit(row, &self.name, self.role));
            row
        }))
    }
}

#[derive(Default)]
pub struct Members {
    members: Vec<Member>,
    rest: Pile,
}

impl Members {
    pub fn add(&mut self, name: &str, pile: Pile, is_single: bool, options: &Options) -> Parsed {
        let role = options.role_of(name.as_bytes()).0;
        let Some(first) = pile.held.first() else { return Ok(()) };
        let board =
            first.boards().next().filter(|_| role == Role::Unnamed && !options.holds_answers);
        let is_copy = |other: &Member| is_single && other.single_board() == board;
        if board.is_some_and(|board| is_mask(board.cells()) || self.members.iter().any(is_copy)) {
            options.pass_over(name.as_bytes(), None);
            return Ok(());
        }
        let most = if options.holds_answers { MOST_COLUMNS } else { MOST_BOARDS };
        if self.members.len() >= most && (role == Role::Unnamed || self.named(role).is_some()) {
            return Ok(self.rest.append(pile)?);
        }
        let mut member = Member { name: name.into(), role, is_single, pile };
        if role != Role::Unnamed && options.required().next().is_some() && !options.holds_answers {
            // Each row must show that it has the column that was asked for.
            let pile = rows_side_by_side([
                member.edited(|row, name, _| row.fields[0].name = name.into())?
            ])?;
            member = Member { name: name.into(), role, is_single, pile };
        }
        self.members.push(member);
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

    /// A row for each record. `passed_over` grows by the boards that only describe them.
    pub fn into_records(
        mut self,
        options: &Options,
        passed_over: &mut u64,
    ) -> Result<Pile, ParseError> {
        // The commonest row by far is a named puzzle and its solution.
        if let [puzzle, solution] = &mut self.members[..]
            && (puzzle.role, solution.role) == (Role::Puzzle, Role::Solution)
            && puzzle.is_single
            && solution.is_single
        {
            let mut row = puzzle.pile.held.remove(0);
            row.fields.append(&mut solution.pile.held[0].fields);
            row.fields[0].role = Role::Puzzle;
            row.fields[1].role = Role::Solution;
            return Ok(Pile::of(row));
        }
        let pairs = self.pairs();
        // Beside a member with the puzzles, others may only describe them.
        let is_all_named = self.is_one_record() || options.has_chosen_names();
        let is_table = self.is_table();
        let solved = pairs.first().filter(|_| is_all_named && self.named(Role::Solution).is_some());
        let main = self.named(Role::Puzzle).or(solved.map(|pair| pair.0));
        let main = main.map(|at| (at, self.members[at].pile.count));
        let describes = |at, count| {
            main.is_some_and(|(main, length)| {
                at != main && (is_all_named || (is_table && count == length))
            })
        };
        let mut members = Vec::from_iter(self.members.into_iter().map(Some));
        let mut all = Pile::default();
        for at in (0..members.len()).filter(|at| pairs.iter().all(|pair| pair.1 != *at)) {
            let Some(mut member) = members[at].take() else { continue };
            let count = member.pile.count;
            let pair = pairs.iter().find(|pair| pair.0 == at);
            if describes(at, count) {
                *passed_over += count;
                options.pass_over(member.name.as_bytes(), None);
            } else if let Some(solutions) = pair.and_then(|pair| members[pair.1].take()) {
                let Pile { count: other, held, .. } = &solutions.pile;
                if count != *other {
                    return fail(
                        held[0].line,
                        format!("the puzzles number {count}, but their solutions {other}"),
                    );
                }
                all.append(rows_side_by_side([
                    member.into_side(Role::Puzzle)?,
                    solutions.into_side(Role::Solution)?,
                ])?)?;
            } else {
                if let ([field], 1, Role::Puzzle | Role::Solution) =
                    (&mut member.pile.held[0].fields[..], count, member.role)
                {
                    field.role = member.role;
                }
                all.append(member.pile)?;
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
                let alone = unnamed(|member| member.pile.puzzles > 0 && member.is_unpaired());
                let mut all = alone.clone().chain(unnamed(|member| !member.is_unpaired()));
                let fitting = all.find(|&at| is_as_long(at, solutions));
                fitting.or(alone.min()).map(|at| (at, solutions))
            }
            // A puzzle with few blanks looks like a solution, until it stands beside one.
            (None, None) if matches!(&members[..], [a, b] if a.is_single && b.is_single && a.pile.grids != b.pile.grids) => {
                Some(if members[0].pile.grids == 0 { (0, 1) } else { (1, 0) })
            }
            (None, None) => {
                let puzzles = unnamed(Member::has_puzzles);
                let solutions = unnamed(Member::has_solutions);
                let pairs = Vec::from_iter(puzzles.clone().zip(solutions.clone()));
                let is_regular = puzzles.count() == solutions.count()
                    && pairs.iter().all(|&(a, b)| is_as_long(a, b));
                return if is_regular { pairs } else { vec![] };
            }
        };
        pair.into_iter().collect()
    }

    /// A row for each answer, with all members as its fields. If the object `is_row` of a file,
    /// that is one row, and a list in it stands for the last of its fullest items.
    pub fn into_answers(self, is_row: bool, options: &Options) -> Result<Pile, ParseError> {
        let Self { mut members, rest } = self;
        let is_named = |member: &Member| {
            member.role != Role::Unnamed || options.suggests_answers(&member.name)
        };
        let has_boards = members.iter().any(|member| member.pile.has_boards);
        let matters = |member: &Member| member.pile.has_boards || is_named(member) || !has_boards;
        let has_lists =
            !is_row && members.iter().any(|member| member.pile.count > 1 && matters(member));
        members.retain(|member| !has_lists || (!member.is_single && matters(member)));

        // Names that mean nothing, such as levels or ids, only group the answers.
        let is_column =
            |member: &Member| is_named(member) || member.pile.puzzles == member.pile.count;
        let with_boards = members.iter().filter(|member| member.pile.has_boards).count();
        if !is_row && with_boards > 1 && !members.iter().any(is_column) {
            let mut all = Pile::default();
            members
                .into_iter()
                .map(|member| member.pile)
                .chain([rest])
                .try_for_each(|pile| all.append(pile))?;
            return Ok(all);
        }
        let is_asked = |member: &Member| {
            options.answer.as_ref().is_some_and(|name| is_chosen(member.name.as_bytes(), name))
        };
        let is_any_asked = members.iter().any(is_asked);
        members.retain(|member| {
            !has_lists || (member.pile.count > 1 && is_asked(member) == is_any_asked)
        });
        for member in members.iter_mut().filter(|member| !has_lists && member.pile.count > 1) {
            member.pile = last_fullest(std::mem::take(&mut member.pile))?;
        }
        if let Some([a, b]) = members.array_windows().find(|[a, b]| a.pile.count != b.pile.count) {
            let cause = format!("the lists {:?} and {:?} differ in length", a.name, b.name);
            return Err(ParseError::of_file(cause).and("give one as the answer column"));
        }
        let is_only_list = has_lists && members.len() == 1;
        let name_fields = |row: &mut InputRow, name: &str, role| {
            for field in &mut row.fields {
                if field.name.is_empty() {
                    field.name = name.into();
                    field.role = role;
                } else if !is_only_list {
                    field.name = format!("{name}.{}", field.name).into();
                }
            }
        };
        let columns = members.into_iter().map(|member| member.edited(name_fields));
        Ok(rows_side_by_side(columns.collect::<io::Result<Vec<_>>>()?)?)
    }
}

/// Row n of the result has the fields of row n of each column.
fn rows_side_by_side<Rows: Iterator<Item = io::Result<InputRow>>>(
    mut columns: impl AsMut<[Rows]>,
) -> io::Result<Pile> {
    let mut pile = Pile::default();
    let [first, others @ ..] = columns.as_mut() else { return Ok(pile) };
    for row in first {
        let mut row = row?;
        for other in others.iter_mut().filter_map(Iterator::next) {
            row.fields.append(&mut other?.fields);
        }
        pile.push(row)?;
    }
    Ok(pile)
}

fn last_fullest(pile: Pile) -> io::Result<Pile> {
    let fullness = |row: &io::Result<InputRow>| {
        row.as_ref().map_or(Some(usize::MAX), |row| row.boards().map(Board::clues).max())
    };
    Ok(pile.drain()?.max_by_key(fullness).transpose()?.map(Pile::of).unwrap_or_default())
}
