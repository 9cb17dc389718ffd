//! Finding the puzzle and its solution among the fields of a row, by name or by look.

use crate::board::{Cells, cell_of, is_complete, parse_cells};

const PUZZLE_NAMES: [&str; 6] = ["puzzle", "puzzles", "quiz", "quizzes", "question", "questions"];
const SOLUTION_NAMES: [&str; 4] = ["solution", "solutions", "answer", "answers"];

/// A run of cells this long is not an id, a time or a rank, which has at most 22 digits.
pub const LONG_RUN: usize = 23;

/// A puzzle or grid, and the solution given with it.
pub type Boards = (Cells, Option<Cells>);

/// Which fields are known by their names.
#[derive(Clone, Copy, Default)]
pub struct Named {
    puzzle: Option<usize>,
    solution: Option<usize>,
}

impl Named {
    pub fn new<'a>(names: impl Iterator<Item = &'a [u8]> + Clone) -> Self {
        let find = |known: &[&str]| {
            known.iter().find_map(|known| {
                names.clone().position(|name| name.eq_ignore_ascii_case(known.as_bytes()))
            })
        };
        Self { puzzle: find(&PUZZLE_NAMES), solution: find(&SOLUTION_NAMES) }
    }

    pub fn is_empty(self) -> bool {
        self.puzzle.is_none() && self.solution.is_none()
    }

    /// The boards of a row that must have some.
    pub fn require(self, fields: &[&[u8]]) -> Result<Boards, String> {
        self.pick(fields)?.ok_or_else(|| "no field holds 81 cells".into())
    }

    /// The boards of a row. A field that no name explains counts if it looks like a board.
    pub fn pick(self, fields: &[&[u8]]) -> Result<Option<Boards>, String> {
        let named = |at: Option<usize>, role: &str| match at.map(|at| fields.get(at)) {
            None | Some(Some([])) => Ok(None),
            Some(None) => Err(format!("the row ends before its {role}")),
            Some(Some(field)) => parse(field).map(Some).map_err(|cause| format!("{role}: {cause}")),
        };
        let (mut puzzle, mut solution) =
            (named(self.puzzle, "puzzle")?, named(self.solution, "solution")?);
        if let Some(at) = self.puzzle.filter(|_| puzzle.is_none()) {
            return Err(format!("the puzzle in field {} is empty", at + 1));
        }
        if self.puzzle.is_none() || self.solution.is_none() {
            for field in fields.iter().filter(|field| looks_like_cells(field)) {
                let board = Some(parse(field)?);
                if board == puzzle || board == solution {
                    continue;
                }
                match (puzzle, solution) {
                    (None, _) => puzzle = board,
                    (_, None) if board.is_some_and(|cells| is_complete(&cells)) => solution = board,
                    _ if self.puzzle.is_some() => {}
                    (Some(first), None) if is_complete(&first) => {
                        (puzzle, solution) = (board, puzzle)
                    }
                    (_, None) => {
                        return Err("two puzzles on one line, or a solution with blanks".into());
                    }
                    _ => return Err("more than two boards on one line".into()),
                }
            }
        }
        Ok(puzzle.map(|cells| (cells, solution)).or(solution.map(|cells| (cells, None))))
    }
}

/// Whether a field is a board, or was one before it was damaged.
pub fn looks_like_cells(field: &[u8]) -> bool {
    if field.len() < LONG_RUN {
        return is_rounded_number(field);
    }
    let strays = field.iter().filter(|&&byte| cell_of(byte).is_none()).count();
    let is_decoration = !field.iter().any(|&byte| byte.is_ascii_digit() || byte == b'.');
    // Hexadecimal ids have up to 64 characters, and by chance may have few letters.
    let tolerated = if field.len() > 64 { field.len() / 8 } else { 0 };
    (strays <= tolerated && (!is_decoration || field.len() == 81)) || is_rounded_number(field)
}

fn parse(field: &[u8]) -> Result<Cells, String> {
    if is_rounded_number(field) {
        let number = String::from_utf8_lossy(field);
        return Err(format!(
            "{number} is a number that a spreadsheet made of the cells; import the column as text"
        ));
    }
    parse_cells(field)
}

/// Such as `4.3E+80`.
fn is_rounded_number(field: &[u8]) -> bool {
    let [mantissa @ .., b'e' | b'E', b'+', b'2'..=b'9', b'0'..=b'9'] = field else {
        return false;
    };
    !mantissa.is_empty() && mantissa.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b','))
}
