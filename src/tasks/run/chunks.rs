//! Cutting a run into jobs, and making the chunk of each.

use std::iter::{self, repeat_n};
use std::ops::Range;

use super::{Run, sorted_json};
use crate::base::error::{Error, Result};
use crate::base::pipeline::Meter;
use crate::board::Board;
use crate::classic::generate::{ClassicPuzzles, Demand, Member, Solutions};
use crate::files::encode::{Chunk, Encoder, Format, Row};
use crate::files::write::{Tally, Writer};
use crate::tasks::grid_encoder::GridEncoder;
use crate::tasks::rows::RowMaker;
use crate::tasks::sequence::Maker;

impl Run {
    /// Like [`Run::write`], with an encoder and a meter that several files may share.
    pub(crate) fn write_metered(
        &self,
        writer: Writer<'_>,
        encoder: &Encoder,
        meter: &Meter,
    ) -> Result<Tally> {
        self.check_has_no_splits()?;
        encoder.check_count(self.count())?;
        self.check_reach()?;
        let writer = writer.with_origin(self.count(), sorted_json(self)?.to_string());
        match &self.sequence.maker {
            Maker::ClassicGrids(grids) => {
                let grid_encoder = GridEncoder::new(encoder);
                self.write_grids(writer, encoder, meter, &|positions, chunk| {
                    grid_encoder.encode_range(grids, positions, chunk)
                })
            }
            Maker::GeneralGrids(grids) => {
                self.write_grids(writer, encoder, meter, &|positions, chunk| {
                    let positions = positions.start as u64..positions.end as u64;
                    encoder.encode_grids(positions.start, &grids.cells_in(positions), chunk)
                })
            }
            Maker::ClassicPuzzles(puzzles) if self.recipe().hardest => {
                self.write_hardest(puzzles, writer, encoder, meter)
            }
            _ => self.write_puzzles(writer, encoder, meter),
        }
    }

    fn write_grids(
        &self,
        writer: Writer<'_>,
        encoder: &Encoder,
        meter: &Meter,
        encode: &(dyn Fn(Range<u128>, &mut Chunk) -> Result<()> + Sync),
    ) -> Result<Tally> {
        let row_group = encoder.has_row_groups().then(|| encoder.grid_row_group() as u128);
        writer.write_chunks(encoder, meter, self.jobs(row_group), |positions, chunk, _| {
            chunk.finished = (positions.end - positions.start) as u64;
            encode(positions, chunk)
        })
    }

    fn write_puzzles(&self, writer: Writer<'_>, encoder: &Encoder, meter: &Meter) -> Result<Tally> {
        let layout = encoder.layout();
        writer.write_rows(encoder, meter, self.jobs(None), |positions, chunk, cancel| {
            let rows = RowMaker::new(layout, cancel);
            for position in positions.start as u64..positions.end as u64 {
                let made = self.sequence.maker.record(position.into(), cancel);
                let (puzzle, solution) =
                    made.map_err(|error| self.with_way_to_repeat(error, position))?;
                let row = match self.recipe().solutions {
                    Solutions::One => rows.unique(position, puzzle, solution)?,
                    // This format would print the remark, but a list of puzzles should hold only cells.
                    _ if layout.format == Format::Line => {
                        Row::new(position, puzzle, Some(solution))
                    }
                    Solutions::Many => rows.flawed(position, puzzle, Some(solution))?,
                    Solutions::None => rows.flawed(position, puzzle, None)?,
                };
                encoder.push(&row, chunk);
                chunk.finished += 1;
            }
            Ok(())
        })
    }

    /// For the hardest puzzles, the workers share their searches.
    fn write_hardest(
        &self,
        puzzles: &ClassicPuzzles,
        writer: Writer<'_>,
        encoder: &Encoder,
        meter: &Meter,
    ) -> Result<Tally> {
        let positions = self.positions.start as u64..self.positions.end as u64;
        let threads = writer.workers.threads();
        // A worker that finds no position left helps with the last, so even one puzzle uses all workers.
        let helpers = repeat_n(None, if positions.is_empty() { 0 } else { threads - 1 });
        let jobs = positions.clone().map(Some).chain(helpers).map(Ok);
        let demand = Demand { positions, threads };
        writer.write_rows(encoder, meter, jobs, |job, chunk, cancel| {
            let Some(position) = job else { return puzzles.help_to_finish(&demand, cancel) };
            let member = puzzles.member(position, &demand, cancel);
            let Member { puzzle, rated } =
                member.map_err(|error| self.with_way_to_repeat(error, position))?;
            let [board, solution] = [puzzle.cells(), puzzle.solution].map(Board::of_classic);
            // The search has rated an equivalent puzzle. That is enough unless a column names cells.
            let (layout, rows) = (encoder.layout(), RowMaker::new(encoder.layout(), cancel));
            let row = if layout.needs_reasoning() {
                rows.unique(position, board, solution)?
            } else {
                let grade = layout.shows_grade().then(|| rows.engine.grade(board.view()));
                Row { grade, rated: Some(rated), ..Row::new(position, board, Some(solution)) }
            };
            let family = u32::try_from(position / self.recipe().family_size()).ok();
            encoder.push(&Row { family, ..row }, chunk);
            chunk.finished += 1;
            Ok(())
        })
    }

    /// Cuts the positions into ranges of this length, or of the length that suits the sequence.
    fn jobs(&self, length: Option<u128>) -> impl Iterator<Item = Result<Range<u128>>> {
        let Range { mut start, end } = self.positions();
        iter::from_fn(move || {
            let length = length.unwrap_or_else(|| self.sequence.maker.job_length(start));
            let job = (start < end).then(|| start..end.min(start + length))?;
            start = job.end;
            Some(Ok(job))
        })
    }

    /// If the search gave up at `position`, adds how to make the earlier puzzles again.
    fn with_way_to_repeat(&self, error: Error, position: u64) -> Error {
        let skip = self.positions.start;
        match (error, u128::from(position) - skip) {
            (Error::GaveUp(cause), count @ 1..) => Error::GaveUp(format!(
                "{cause}. The puzzles before it were found, and that seed makes them again with a skip \
                of {skip} and a count of {count}"
            )),
            (error, _) => error,
        }
    }
}
