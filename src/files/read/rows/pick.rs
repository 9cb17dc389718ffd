//! Which values of a row are its puzzle and its solution.
//!
//! A column is chosen by its flag, else by a usual name, else as the only one that could be meant.

use std::borrow::Cow;

use super::boards::{Found, Speaker, bare_board, board_in, is_damaged, is_mask, why_not};
use super::value::{InputRow, Value};
use crate::board::{Board, Rules, Size, is_complete};
use crate::files::encode::Field;
use crate::files::read::error::{Parsed, ReadError, fail};
use crate::files::read::names::{self, BOX_COLUMN, FAMILY_COLUMN, Role};
use crate::files::read::options::{ColumnName, Options};
use crate::files::read::record::{Record, Records};
use crate::files::read::spelling::{Spelling, is_missing};
use crate::files::read::text::{bare, words};

pub struct Picker {
    pub spelling: Spelling,
    pub options: Options,
    /// For each role, the column that had it in the first row.
    first: [Option<String>; 2],
    /// The first row's names and the places of its boards, if the names alone settle those.
    plain: Option<(Vec<String>, Places)>,
}

/// Which fields of a row hold its puzzle and its solution.
pub type Places = [Option<usize>; 2];

/// A board, and the place of its field.
type Picked = Option<(usize, Board)>;

impl Picker {
    pub fn new(spelling: Spelling, options: &Options) -> Self {
        Self { spelling, options: options.clone(), first: [None, None], plain: None }
    }

    /// Holds later rows to the columns that this row uses, so that a lost board is an error.
    pub fn remember(&mut self, row: &InputRow<'_>) {
        let places = self.record(row).map_or([None; 2], |(_, places)| places);
        self.first = places.map(|at| Some(row.fields[at?].0.to_string()));
        let names = Vec::from_iter(row.fields.iter().map(|(name, _)| name.to_string()));
        let is_named = |at: Option<usize>, role| {
            at.is_some() && self.named(row, role).is_ok_and(|it| it == at)
        };
        let are_named = is_named(places[0], Role::Puzzle)
            && (is_named(places[1], Role::Solution) || self.options.is_for_scoring);
        let needs_a_look = |name: &String| [BOX_COLUMN, FAMILY_COLUMN].contains(&&**name);
        let is_settled = (are_named || names.len() == 1 && places != [None; 2])
            && !names.iter().any(needs_a_look);
        // A 4 x 4 is short enough for a spreadsheet to take it for a number.
        self.plain = (is_settled && self.spelling.size.side() > 4).then_some((names, places));
    }

    /// The fast path: a row with the names of the first, and with bare boards in the same places.
    /// Returns those places if it has added the row's record to `out`.
    #[inline]
    pub fn add_if_plain(&self, row: &InputRow<'_>, out: &mut Records) -> Option<Places> {
        let (names, places) = self
            .plain
            .as_ref()
            .filter(|it| it.0.len() == row.fields.len() && row.rule_fields.is_empty())?;
        // Comparing the bytes of two empty strings can be very slow, as their pointers dangle.
        let is_same = |(name, (own, _)): (&String, &(Cow<'_, str>, _))| {
            name.len() == own.len() && (own.is_empty() || name == own)
        };
        names.iter().zip(&row.fields).all(is_same).then_some(())?;
        let has_others = row.fields.len() > places.iter().flatten().count();
        if has_others && row.misnamed_rules(&self.spelling, self.options.variant).is_some() {
            return None;
        }
        let board_at = |at: usize| bare_board(&row.fields[at].1, &self.spelling);
        match *places {
            [Some(puzzle), Some(solution)] => out.push(Record {
                solution: Some(board_at(solution)?),
                line: row.line,
                ..board_at(puzzle)?.into()
            }),
            [one, other] => {
                out.push_cells(self.spelling.size, board_at(one.or(other)?)?.cells(), |_| row.line)
            }
        }
        Some(*places)
    }

    /// The record of a row, and the places of its puzzle and its solution.
    #[inline]
    pub fn record(&self, row: &InputRow<'_>) -> Parsed<(Record<Board>, Places)> {
        let mut family = None;
        for (name, value) in &row.fields {
            let own = Some(value).filter(|_| name == BOX_COLUMN).and_then(box_in);
            if let Some(own) = own.filter(|&own| own != self.spelling.size) {
                return fail(row.line, format!("this record is {own}, unlike those before it"));
            } else if name == FAMILY_COLUMN {
                // pandas writes a whole number as `3.0` if others are missing.
                family = value.number().and_then(|number| number.to_string().parse().ok());
            }
        }
        let rules = self.rules_in(row)?;
        let (puzzle_at, puzzle) = self.givens_in(row)?;
        let named = self.named(row, Role::Solution)?.filter(|&at| Some(at) != puzzle_at);
        let is_scored = self.options.is_for_scoring;
        let solution =
            (!is_scored || puzzle.is_none()).then(|| self.solution_in(row, named, puzzle_at));
        let (solution_at, solution) = solution.transpose()?.flatten().unzip();
        let (puzzle, solution) = match (puzzle, solution, &row.fields[..]) {
            (Some(puzzle), solution, _) => (puzzle, solution),
            (None, Some(grid), fields) if !is_scored || fields.len() == 1 => (grid, None),
            (None, None, [_]) => return Err(self.why_not(row, 0)),
            (None, ..) => {
                let cause = format!("no column has a puzzle of {}", self.spelling.size);
                return ask(row, Role::Puzzle, &cause, |_| true);
            }
        };
        let puzzle = if rules.is_some() { puzzle.with_rules(rules)? } else { puzzle };
        if puzzle_at.is_some()
            && puzzle.rules().is_none()
            && let Some((name, field)) = row.misnamed_rules(&self.spelling, self.options.variant)
        {
            let doubt = format!("the column {name:?} looks like the rules of a variant");
            return fail(row.line, format!("{doubt}; name it {field} in the header"));
        }
        let lacks_solution = !is_scored && named.is_some_and(|at| row.fields[at].1.is_empty());
        let record = Record { puzzle, solution, line: row.line, lacks_solution, family };
        Ok((record, [puzzle_at, solution_at]))
    }

    #[inline]
    pub fn rules_in(&self, row: &InputRow<'_>) -> Parsed<Option<Rules>> {
        if row.rule_fields.is_empty() {
            return Ok(None);
        }
        let rules =
            row.rules(self.spelling.size).map_err(|cause| ReadError::at(row.line, cause))?;
        let names_variant =
            row.rule_fields.iter().any(|it| names::rule_field(&it.0) == Some(Field::Variant));
        match self.options.variant.filter(|_| rules.is_none() && names_variant) {
            Some(stated) => {
                fail(row.line, format!("this record says that it is plain sudoku, not {stated}"))
            }
            None => Ok(rules),
        }
    }

    /// Like [`Self::puzzle_in`], but a killer needs no board. Then its puzzle is empty, and has no place.
    #[inline]
    pub fn givens_in(&self, row: &InputRow<'_>) -> Parsed<(Option<usize>, Option<Board>)> {
        let may_give_digits = |(name, value): &(Cow<'_, str>, Value<'_>)| {
            let is_word =
                value.text().is_none_or(|text| words(text).count() == 1 && !is_missing(bare(text)));
            let found = board_in(value, &self.spelling, Speaker::Asker);
            let is_like_puzzle =
                self.is_lost(value) || found.is_some_and(|it| !is_complete(it.board.cells()));
            self.options.has_role(name, Role::Puzzle) && is_word && !value.is_empty()
                || is_like_puzzle && !names::is_reply(name)
        };
        let empty = || row.has_cages().then(|| Board::empty(self.spelling.size));
        match self.puzzle_in(row) {
            Ok(Some((at, board))) => Ok((Some(at), Some(board))),
            Err(error) if !row.has_cages() || row.fields.iter().any(may_give_digits) => Err(error),
            _ => self.named(row, Role::Puzzle).map(|_| (None, empty())),
        }
    }

    /// The puzzle of a row, with its place. It is `None` if the row has no puzzle, and nothing that was meant
    /// as a puzzle.
    #[inline]
    fn puzzle_in(&self, row: &InputRow<'_>) -> Parsed<Picked> {
        let first = self.first[0].as_ref();
        let named = self.named(row, Role::Puzzle)?.or_else(|| place_of(row, first?));
        let found =
            named.and_then(|at| board_in(&row.fields[at].1, &self.spelling, Speaker::Asker));
        match named.zip(found) {
            Some((at, Found { board, is_alone: true })) => Ok(Some((at, board))),
            Some((at, _)) => fail(row.line, about(row, at, "it holds several puzzles")),
            None => self.unnamed_puzzle_in(row, named),
        }
    }

    /// A column with a usual name may be an id, or ask for the puzzle that stands in another.
    fn unnamed_puzzle_in(&self, row: &InputRow<'_>, named: Option<usize>) -> Parsed<Picked> {
        let (name, value) = (|at: usize| &*row.fields[at].0, |at: usize| &row.fields[at].1);
        let is_final = |&at: &usize| {
            self.first[0].is_some()
                || self.options.chooses(name(at))
                || is_damaged(value(at), &self.spelling)
        };
        if let Some(at) = named.filter(is_final) {
            return Err(self.why_not(row, at));
        }
        let is_free = |&at: &usize| {
            let is_answer =
                self.options.answer.as_ref().is_some_and(|it| names::is_chosen(name(at), it));
            let is_named = is_answer
                || self.options.has_role(name(at), Role::Solution)
                || names::is_reply(name(at));
            !is_named && !names::is_description(name(at)) || value(at).chat().is_some()
        };
        let free = (0..row.fields.len()).filter(is_free);
        let has_blanks = |board: &Board| !is_complete(board.cells()) && !is_mask(board);
        match (self.only(row, free.clone(), Role::Puzzle, has_blanks)?, &self.first) {
            (Some((at, _)), [None, Some(grids)]) if name(at) != grids => {
                return fail(
                    row.line,
                    about(row, at, "the first row has no puzzle in this column"),
                );
            }
            (Some(picked), _) => return Ok(Some(picked)),
            (None, _) => {}
        }
        // Otherwise a reply or a key would take the place of a puzzle that was not understood.
        let is_meant = |&at: &usize| {
            names::is_prompt(name(at)) && value(at).number().is_none() && !value(at).is_empty()
                || self.is_lost(value(at))
        };
        match (named.or_else(|| free.clone().find(is_meant)), &self.first[0]) {
            (Some(at), _) => Err(self.why_not(row, at)),
            (None, Some(name)) => fail(row.line, format!("this row has no {name:?}")),
            (None, None) => Ok(None),
        }
    }

    #[inline]
    fn solution_in(
        &self,
        row: &InputRow<'_>,
        named: Option<usize>,
        puzzle: Option<usize>,
    ) -> Parsed<Picked> {
        let usual =
            || place_of(row, self.first[1].as_ref()?).filter(|&at| may_solve(row, at, puzzle));
        let Some(at) = named.or_else(usual) else {
            return self.unnamed_solution_in(row, puzzle);
        };
        let value = &row.fields[at].1;
        // A column without a telling name may have replies, and those need not hold a board.
        let is_cut =
            |text: &[u8]| is_missing(bare(text)) || bare(text).iter().all(u8::is_ascii_digit);
        let is_meant = || {
            named.is_some()
                || !names::is_reply(&row.fields[at].0)
                    && (value.text().is_some_and(is_cut) || self.is_lost(value))
        };
        match board_in(value, &self.spelling, Speaker::Solver) {
            Some(found) if has_lost_last_digit(&found.board, value) => {
                let cause = "a spreadsheet has set the 16th digit to 0; import the boards as text";
                fail(row.line, about(row, at, cause))
            }
            Some(found) => Ok(Some((at, found.board))),
            None if !value.is_empty() && is_meant() => Err(self.why_not(row, at)),
            None => Ok(None),
        }
    }

    fn unnamed_solution_in(&self, row: &InputRow<'_>, puzzle: Option<usize>) -> Parsed<Picked> {
        if self.options.ignores_solutions && puzzle.is_some() {
            return Ok(None);
        }
        let mut free = (0..row.fields.len()).filter(|&at| may_solve(row, at, puzzle));
        let is_grid = |board: &Board| puzzle.is_none() || is_complete(board.cells());
        // A description, such as a list of candidates, may happen to have as many digits as a grid.
        let describes = |name: &str| {
            puzzle.is_some() && names::is_description(name) && !name.starts_with("Unnamed")
        };
        let picked = self
            .only(row, free.clone(), Role::Solution, is_grid)?
            .filter(|it| !describes(&row.fields[it.0].0));
        let is_lost =
            |(name, value): &(Cow<'_, str>, _)| self.is_lost(value) && !names::is_description(name);
        let lost = free.find(|&at| picked.is_none() && is_lost(&row.fields[at]));
        lost.map_or(Ok(picked), |at| Err(self.why_not(row, at)))
    }

    /// The place of the field that a flag or a usual name gives to a role.
    #[inline]
    pub fn named(&self, row: &InputRow<'_>, role: Role) -> Parsed<Option<usize>> {
        let column = self.options.column(role);
        let rank = |(at, (name, value)): (usize, &(Cow<'_, str>, Value<'_>))| {
            // A small number under a name such as `solutions` is a count.
            let is_count = || name.ends_with('s') && value.number().is_some_and(|it| it < 1e4);
            Some((self.options.rank_of(name, role).filter(|_| !is_count())?, at))
        };
        match (row.fields.iter().enumerate().filter_map(rank).min(), column) {
            (None, ColumnName::Required(name)) => {
                ask(row, role, &format!("no column is named {name:?}"), |_| true)
            }
            (best, _) => Ok(best.map(|(_, at)| at)),
        }
    }

    /// The only board at these places that `fits`. Copies of it do not count.
    fn only(
        &self,
        row: &InputRow<'_>,
        places: impl Iterator<Item = usize>,
        role: Role,
        fits: impl Fn(&Board) -> bool,
    ) -> Parsed<Picked> {
        let speaker = if role == Role::Puzzle { Speaker::Asker } else { Speaker::Solver };
        let found = places
            .filter_map(|at| Some((at, board_in(&row.fields[at].1, &self.spelling, speaker)?)));
        let found = Vec::from_iter(found.filter(|(_, found)| fits(&found.board)));
        if found.iter().all(|(_, other)| other.is_alone && other.board == found[0].1.board) {
            return Ok(found.into_iter().next().map(|(at, found)| (at, found.board)));
        }
        let cause = format!("several boards could be the {}", role.name());
        ask(row, role, &cause, |at| found.iter().any(|(own, _)| *own == at))
    }

    /// Whether a value looks like a board, but cannot be read as one.
    fn is_lost(&self, value: &Value<'_>) -> bool {
        let has_board = |speaker| board_in(value, &self.spelling, speaker).is_some();
        let is_damaged = || is_damaged(value, &self.spelling) && !has_board(Speaker::Solver);
        (matches!(value, Value::Tokens(_)) || is_damaged()) && !has_board(Speaker::Asker)
    }

    fn why_not(&self, row: &InputRow<'_>, at: usize) -> ReadError {
        ReadError::at(row.line, about(row, at, &why_not(&row.fields[at].1, &self.spelling)))
    }
}

/// Only a chat can hold both a puzzle and its solution.
fn may_solve(row: &InputRow<'_>, at: usize, puzzle: Option<usize>) -> bool {
    Some(at) != puzzle || row.fields[at].1.chat().is_some()
}

fn place_of(row: &InputRow<'_>, name: &str) -> Option<usize> {
    row.fields.iter().position(|(own, _)| own == name)
}

fn about(row: &InputRow<'_>, at: usize, cause: &str) -> String {
    match &*row.fields[at].0 {
        "" => cause.into(),
        name if name.parse::<u32>().is_ok() => format!("column {name}: {cause}"),
        name => format!("{name}: {cause}"),
    }
}

/// An error that lists the columns at some places, and the flag that names one.
fn ask<T>(
    row: &InputRow<'_>,
    role: Role,
    cause: &str,
    is_listed: impl Fn(usize) -> bool,
) -> Parsed<T> {
    let listed = (0..row.fields.len()).filter(|&at| is_listed(at)).map(|at| &*row.fields[at].0);
    Err(ReadError::at(row.line, cause).asking_for(role.name(), listed))
}

pub fn box_in(value: &Value<'_>) -> Option<Size> {
    Size::parse_box(str::from_utf8(bare(value.text()?)).ok()?).ok()
}

/// A spreadsheet keeps 15 digits of a number, which is one too few for a 4 x 4.
fn has_lost_last_digit(grid: &Board, value: &Value<'_>) -> bool {
    matches!(grid.cells(), [start @ .., 0] if start.len() == 15 && is_complete(start))
        && value.number().is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Puzzles;

    #[test]
    fn the_fast_path_gives_the_record_that_the_full_one_does() {
        let (puzzle, grid) = Puzzles::new(1).get(0).unwrap();
        let texts = [puzzle.to_string(), grid.to_string(), format!("It is {grid}"), "".into()];
        let row = |names: &[&'static str], chosen: [usize; 2]| {
            let values = chosen.map(|at| Value::Text(texts[at].as_bytes().into()));
            InputRow::new(7, names.iter().map(|&name| name.into()).zip(values).collect())
        };
        let all: [&[_]; 5] =
            [&[""], &["solution"], &["puzzle", "solution"], &["solution", "puzzle"], &["a", "b"]];
        let rows = Vec::from_iter(
            all.iter().flat_map(|names| (0..16).map(|at| row(names, [at % 4, at / 4]))),
        );
        let mut taken = 0;
        for is_for_scoring in [false, true] {
            let options = Options { is_for_scoring, ..Options::default() };
            for (first, later) in
                rows.iter().flat_map(|first| rows.iter().map(move |it| (first, it)))
            {
                let (mut picker, mut out) =
                    (Picker::new(options.spelling(), &options), Records::default());
                picker.remember(first);
                if picker.add_if_plain(later, &mut out).is_some() {
                    assert_eq!(
                        Vec::from_iter(out.into_boards()),
                        [picker.record(later).unwrap().0]
                    );
                    taken += 1;
                }
            }
        }
        assert!(taken > 100, "{taken}");
    }
}
