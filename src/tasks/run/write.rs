//! Making the records of a run, and writing them.

use std::io::Write;
use std::ops::Range;

use super::{Maker, Run, sorted_json};
use crate::base::error::{Error, Result};
use crate::base::pipeline::{Meter, Workers};
use crate::classic::generate::{Grids, Puzzles, Solutions};
use crate::files::encode::{Encoder, Field, Format, Layout, Row, Speciality};
use crate::files::output::Output;
use crate::files::write::{Tally, Writer};
use crate::tasks::grid_encoder::GridEncoder;
use crate::tasks::job_size;
use crate::tasks::rows::RowMaker;

/// This many grids take less time to make than a thread takes to start.
const FEW_GRIDS: u128 = 100;

impl<W: Write> Writer<'_, W> {
    /// Writes the records of a run. Grids usually get the column `solution`, and puzzles
    /// `puzzle`, `solution`, `clues` and `difficulty`.
    pub fn write_run(self, run: &Run) -> Result<Tally> {
        let encoder = run.encoder(&self.layout)?;
        self.recognise_old_file(&encoder, run.positions.start as u64);
        let meter = self.workers.meter(Some(run.count()));
        self.write_metered(run, &encoder, &meter)
    }

    /// Like [`Self::write_run`], with an encoder and a meter that several files may share.
    pub(crate) fn write_metered(
        self,
        run: &Run,
        encoder: &Encoder,
        meter: &Meter,
    ) -> Result<Tally> {
        run.check_has_no_splits()?;
        encoder.check_count(run.count())?;
        run.check_reach()?;
        let writer = self.with_origin(run.count(), sorted_json(run)?.to_string());
        match &run.sequence.maker {
            Maker::Grids(grids) => {
                let grid_encoder = GridEncoder::new(encoder);
                let jobs = jobs(run.positions(), |start| match encoder.has_row_groups() {
                    true => encoder.grid_row_group() as u128,
                    false => Grids::rest_of_block(start),
                });
                writer.write_chunks(encoder, meter, jobs, |positions, chunk, _| {
                    chunk.finished = (positions.end - positions.start) as u64;
                    grid_encoder.encode_range(grids, positions, chunk)
                })
            }
            Maker::SizedGrids(grids) => {
                let jobs = jobs(run.positions(), |start| match encoder.has_row_groups() {
                    true => encoder.grid_row_group() as u128,
                    false => grids.rest_of_block(start),
                });
                writer.write_chunks(encoder, meter, jobs, |positions, chunk, _| {
                    let positions = positions.start as u64..positions.end as u64;
                    chunk.finished = positions.end - positions.start;
                    let cells = grids.cells_in(positions.clone());
                    encoder.encode_grids(positions.start, &cells, chunk)
                })
            }
            Maker::Puzzles(puzzles) if run.recipe().hardest => {
                writer.write_hardest(puzzles, run, encoder, meter)
            }
            Maker::Puzzles(puzzles) => {
                let job_size = || job_size::for_puzzles(puzzles);
                writer.write_puzzles(run, encoder, meter, &job_size, &|position, rows| {
                    puzzle_row(puzzles, position, encoder.layout(), rows)
                })
            }
            Maker::SizedPuzzles(puzzles) => {
                let job_size = || job_size::for_sized_puzzles(run.size());
                writer.write_puzzles(run, encoder, meter, &job_size, &|position, rows| {
                    let (puzzle, solution) = puzzles.make(position.into(), rows.engine.cancel)?;
                    rows.unique(position, puzzle, solution)
                })
            }
        }
    }

    fn write_puzzles(
        self,
        run: &Run,
        encoder: &Encoder,
        meter: &Meter,
        job_size: &dyn Fn() -> usize,
        row_at: &(dyn Fn(u64, &RowMaker<'_>) -> Result<Row> + Sync),
    ) -> Result<Tally> {
        let jobs = jobs(run.positions(), |_| job_size() as u128);
        self.write_rows(encoder, meter, jobs, |positions, chunk, cancel| {
            let rows = RowMaker::new(encoder.layout(), cancel);
            for position in positions.start as u64..positions.end as u64 {
                let row = row_at(position, &rows);
                let row = row.map_err(|error| with_what_was_found(error, run, position))?;
                encoder.push(&row, chunk);
                chunk.finished += 1;
            }
            Ok(())
        })
    }
}

/// If the search gave up, says how to make the puzzles before that position again.
pub(super) fn with_what_was_found(error: Error, run: &Run, position: u64) -> Error {
    let skip = run.positions().start;
    match (error, u128::from(position) - skip) {
        (Error::GaveUp(cause), count @ 1..) => Error::GaveUp(format!(
            "{cause}. The puzzles before it were found, and that seed makes them again with a skip \
            of {skip} and a count of {count}"
        )),
        (error, _) => error,
    }
}

fn puzzle_row(
    puzzles: &Puzzles,
    position: u64,
    layout: &Layout,
    rows: &RowMaker<'_>,
) -> Result<Row> {
    let (puzzle, solution) = puzzles.make(position, rows.engine.cancel)?;
    let (puzzle, solution) = (puzzle.into(), solution.into());
    match puzzles.asked.solutions {
        Solutions::One => rows.unique(position, puzzle, solution),
        // This format would print the remark, but a list of puzzles should hold only cells.
        _ if layout.format == Format::Line => Ok(Row::new(position, puzzle, Some(solution))),
        Solutions::Many => rows.flawed(position, puzzle, Some(solution)),
        Solutions::None => rows.flawed(position, puzzle, None),
    }
}

/// Cuts positions into ranges, each as long as `size` says for its start.
fn jobs(
    Range { mut start, end }: Range<u128>,
    size: impl Fn(u128) -> u128,
) -> impl Iterator<Item = Result<Range<u128>>> {
    std::iter::from_fn(move || {
        let job = (start < end).then(|| start..end.min(start + size(start)))?;
        start = job.end;
        Some(Ok(job))
    })
}

impl Run {
    /// Writes the run to `output`, and commits it. This is the fastest way to a file, and
    /// refuses at once one that cannot fit. Grids that replace an earlier file of such grids are
    /// not flushed, since making them again is quicker.
    ///
    /// # Errors
    ///
    /// As for a [`Writer`]. An old file then stays as it was.
    ///
    /// ```
    /// use sudoku_gen::{Format, Grids, Output, Run, Workers};
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("sudoku.txt");
    ///
    /// let run = Run::grids(&Grids::new(1), 0..100_000)?;
    /// let tally = run.save(Output::create(&path)?, Format::Text, &Workers::new(8))?;
    /// assert_eq!((tally.bytes, path.metadata()?.len()), (16_300_000, 16_300_000));
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn save(
        &self,
        mut output: Output,
        layout: impl Into<Layout>,
        workers: &Workers,
    ) -> Result<Tally> {
        self.check_reach()?;
        let encoder = self.encoder(&layout.into())?;
        let meter = workers.meter(Some(self.count()));
        let is_brief = matches!(self.sequence.maker, Maker::Grids(_)) && self.count() <= FEW_GRIDS;
        let workers = if is_brief { &workers.on_the_caller() } else { workers };
        if !is_brief {
            // Start the threads now, so that they come up while the disk reserves space.
            workers.pool()?;
        }
        output.reserve(encoder.file_size(self.count()))?;
        let target = output.target();
        let has_grids = matches!(self.sequence.maker, Maker::Grids(_) | Maker::SizedGrids(_));
        let must_look = has_grids || target.may_be_foreign();
        let first = self.positions.start as u64;
        let is_ours = must_look && target.recognise(&encoder, first, &workers.cancel_signal());
        if is_ours && has_grids {
            output.skip_flush();
        }
        let tally =
            output.writer(encoder.layout(), workers).write_metered(self, &encoder, &meter)?;
        output.commit().map(|()| tally)
    }

    /// Checks that `layout` suits this run, and gives it the usual columns if it has none.
    pub(crate) fn encoder(&self, layout: &Layout) -> Result<Encoder> {
        let is_far = |(_, split): (&str, &Self)| i64::try_from(split.positions.end).is_err();
        if layout.shows(Field::Index) && self.each_split().any(is_far) {
            return Err(Error::Impossible(
                "the column index holds only positions below 2^63".into(),
            ));
        }
        if self.recipe().solutions == Solutions::None
            && !layout.format.is_table()
            && layout.shows(Field::Solution)
        {
            let cause = "these puzzles have no solution, and only a table can leave one empty";
            return Err(Error::Impossible(cause.into()));
        }
        let speciality = self.recipe().hardest.then_some(Speciality::Hardest);
        let mut encoder = Encoder::allowing(self.complete(layout), speciality)?;
        encoder.lacks_solutions =
            self.recipe().solutions == Solutions::None && layout.gives_solution();
        Ok(encoder)
    }
}

impl Grids {
    /// Writes the grids at `positions` as a whole file, with LF line ends. It is short for
    /// [`Writer::write_run`], which has more choices.
    ///
    /// # Errors
    ///
    /// If `positions` goes past [`Grids::capacity`], or writing fails.
    pub fn write(&self, positions: Range<u128>, format: Format, out: impl Write) -> Result<()> {
        let run = Run::grids(self, positions)?;
        Writer::new(out, format, &Workers::new(self.threads)).write_run(&run).map(drop)
    }
}

impl Puzzles {
    /// Writes the puzzles at `positions` as a whole file. A table gets the columns `puzzle`,
    /// `solution`, `clues` and `difficulty`. It is short for [`Writer::write_run`].
    ///
    /// # Errors
    ///
    /// As for [`Puzzles::get`], or if writing fails.
    pub fn write(&self, positions: Range<u128>, format: Format, out: impl Write) -> Result<()> {
        let run = Run::puzzles(self, positions)?;
        Writer::new(out, format, &Workers::new(self.threads)).write_run(&run).map(drop)
    }
}
