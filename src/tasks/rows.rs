//! From a puzzle to a finished row. The engine is asked only for what the layout shows.

use std::fmt::Write;
use std::sync::Arc;

use super::engine::{Engine, MOST_COUNTED};
use super::steps::StepLimit;
use crate::base::error::{ReadError, Result};
use crate::base::option_names::switch;
use crate::base::pipeline::Cancel;
use crate::board::{Board, BoardRef, Rules, Solved};
use crate::classic::rate::steps::Step;
use crate::classic::rate::{Rated, Se};
use crate::files::encode::{
    Chunk, Encoder, Field, Format, Layout, NoteKind, Reasoning, Remark, Row, Think,
    steps_as_thoughts,
};
use crate::files::kept::KeptRow;
use crate::files::read::{Record, Records};

/// Makes the rows of one job.
pub struct RowMaker<'a> {
    pub engine: Engine<'a>,
    layout: &'a Layout,
    shows_grade: bool,
    shows_se: bool,
    shows_steps: bool,
    needs_reasoning: bool,
    needs_uniqueness: bool,
    needs_solution: bool,
    /// True if every given solution is written, by our field or in a column of the input.
    writes_given: bool,
}

impl<'a> RowMaker<'a> {
    pub fn new(layout: &'a Layout, cancel: &'a Cancel) -> Self {
        Self {
            engine: Engine::new(cancel),
            layout,
            shows_grade: layout.shows_grade(),
            shows_se: layout.shows_se(),
            shows_steps: layout.shows_steps(),
            needs_reasoning: layout.needs_reasoning(),
            needs_uniqueness: layout.needs_uniqueness(),
            needs_solution: layout.shows(Field::Solution),
            writes_given: layout.shows(Field::Solution)
                || layout.has_kept_columns() && (layout.keeps_all || layout.holds(Field::Solution)),
        }
    }

    /// The row of a puzzle that is known to have just this solution.
    pub fn unique(&self, index: u64, puzzle: Board, solution: Board) -> Result<Row> {
        let grade = self.shows_grade.then(|| self.engine.grade(puzzle.view()));
        let steps = self.shows_steps.then(|| self.engine.steps(puzzle.view(), &solution));
        let steps = steps.map(|mut it| it.take(StepLimit::All, self.engine.cancel)).transpose()?;
        let rated = match &steps {
            _ if !self.shows_se => None,
            Some(steps) => Some(Rated::of_steps(steps)),
            None => self.engine.rate(puzzle.view(), &solution, Se::MAX)?,
        };
        let reasoning = self.reasoning(index, &puzzle, Some(&solution), steps.as_deref())?;
        Ok(Row { grade, rated, reasoning, ..Row::new(index, puzzle, Some(solution)) })
    }

    /// The row of a puzzle that has no solution, or that has several. In that case `solution` is one of them.
    pub fn flawed(&self, index: u64, puzzle: Board, solution: Option<Board>) -> Result<Row> {
        let remark = if solution.is_some() { Remark::Multiple } else { Remark::None };
        let count = || self.engine.count(puzzle.view(), MOST_COUNTED + 1);
        let count = self.layout.shows(Field::SolutionCount).then(count).transpose()?;
        let solution_count = count.filter(|&count| count <= MOST_COUNTED);
        let reasoning = self.reasoning(index, &puzzle, solution.as_ref(), None)?;
        Ok(Row { remark, solution_count, reasoning, ..Row::new(index, puzzle, solution) })
    }

    /// It is `None` if the layout shows no reasoning, or if the puzzle has no solution.
    fn reasoning(
        &self,
        index: u64,
        puzzle: &Board,
        solution: Option<&Board>,
        steps: Option<&[Step]>,
    ) -> Result<Option<Arc<Reasoning>>> {
        let Some(solution) = solution.filter(|_| self.needs_reasoning) else { return Ok(None) };
        let layout = self.layout;
        let trace = layout.needs_trace().then(|| self.engine.trace(puzzle.view(), Some(index)));
        let trace = trace.transpose()?.flatten();
        let has_text = layout.shows(Field::Trace) || layout.thoughts() == Think::Trace;
        let text = trace.as_ref().filter(|_| has_text).map(|trace| trace.to_string());
        let (thoughts, answer) = match (layout.thoughts(), steps, trace.as_ref().zip(text.as_ref()))
        {
            (Think::Steps, Some(steps), _) => (steps_as_thoughts(steps), solution),
            // Of several solutions, the answer must be the one that the trace reaches.
            (Think::Trace, _, Some((trace, text))) => (text.clone(), &trace.solution),
            _ => (String::new(), solution),
        };
        Ok(Some(Arc::new(Reasoning {
            order: steps.filter(|_| layout.shows(Field::Order)).map(order_of_filling),
            trace: text.filter(|_| layout.shows(Field::Trace)),
            guesses: trace.as_ref().map(|trace| trace.guesses() as u64),
            thoughts,
            answer: Some(answer.clone()),
        })))
    }

    /// The row of a puzzle of which nothing is known yet.
    pub fn solved(&mut self, index: u64, view: BoardRef<'_>) -> Result<Row> {
        let puzzle = view.to_board();
        match self.engine.solve(view)? {
            Solved::Unique(grid) => self.unique(index, puzzle, grid),
            Solved::Multiple(grid) => self.flawed(index, puzzle, Some(grid)),
            Solved::None => self.flawed(index, puzzle, None),
        }
    }

    /// Refuses a given solution that is wrong, if the layout or one of the `kept` values would show it.
    #[inline]
    pub fn check_given(&self, record: Record<BoardRef<'_>>, kept: &[u8]) -> Result<(), ReadError> {
        let Some(given) = record.solution else { return Ok(()) };
        let is_kept = || KeptRow::new(kept).entries.iter().any(|it| it.gives_solution);
        if (self.writes_given || is_kept()) && !record.puzzle.is_solved_by(given.cells) {
            let cause = format!(
                "the given solution does not solve this puzzle; {} drops such records",
                switch("valid")
            );
            return Err(ReadError::at(record.line, cause));
        }
        Ok(())
    }

    /// What a record has kept of its input's columns. It is an error if the layout cannot hold that, or the
    /// record's rules.
    #[inline(always)]
    pub fn kept(&self, records: &Records, at: usize) -> Result<Option<Arc<[u8]>>, ReadError> {
        let kept = Some(records.kept.get(at)).filter(|kept| !kept.is_empty());
        let refuse = |cause| ReadError::at(records.get(at).line, cause);
        if let Some(variant) = records.rules_at(at).map(Rules::variant) {
            let outcome = self.layout.check_variant(variant, kept.unwrap_or_default());
            outcome.map_err(|error| refuse(error.to_string()))?;
        }
        kept.map(|kept| self.layout.check_kept(kept).map(|()| kept.into()).map_err(refuse))
            .transpose()
    }

    /// Keeps a given solution, and solves only if a column needs that.
    #[inline(always)]
    pub fn as_given(&mut self, index: u64, record: Record<BoardRef<'_>>) -> Result<Row> {
        let given = record.solution.map(BoardRef::to_board);
        if self.needs_uniqueness || (self.needs_solution && given.is_none()) {
            let solved = self.solved(index, record.puzzle)?;
            return Ok(Row { solution: given.or(solved.solution), ..solved });
        }
        Ok(Row::new(index, record.puzzle.to_board(), given))
    }
}

/// The text of [`Field::Order`], such as `r4c7 r1c2`.
fn order_of_filling(steps: &[Step]) -> String {
    let mut order = String::new();
    for placed in steps.iter().flat_map(|step| &step.place) {
        let _ = write!(order, "{} ", placed.cell);
    }
    order.pop();
    order
}

/// Adds a row unless it lacks a solution that the layout needs, and [reports](report_flaw) on it.
pub fn push_and_report(encoder: &Encoder, row: &Row, line: u64, chunk: &mut Chunk) {
    if row.solution.is_some() || encoder.layout().can_lack_solution() {
        encoder.push(row, chunk);
    }
    report_flaw(encoder.layout(), row, line, chunk);
}

/// Counts a row with no solution as a fault. If the layout has no place for the row's remark, it
/// becomes a note.
pub fn report_flaw(layout: &Layout, row: &Row, line: u64, chunk: &mut Chunk) {
    let (kind, text) = match row.remark {
        Remark::Silent => return,
        Remark::Multiple => (NoteKind::MultipleSolutions, "multiple solutions; one is written"),
        Remark::None if row.solution.is_some() || layout.can_lack_solution() => {
            (NoteKind::NoSolution, "none: no solution")
        }
        Remark::None => (NoteKind::LeftOut, "none: no solution, so it is left out"),
    };
    if layout.format != Format::Line && !layout.shows(Field::Remark) {
        chunk.note(kind, line, text);
    }
    chunk.faults += u64::from(row.remark == Remark::None);
    chunk.multiple += u64::from(row.remark == Remark::Multiple);
}
