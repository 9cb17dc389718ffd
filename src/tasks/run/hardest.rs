//! Writing a run of the hardest puzzles, whose workers share searches.

use std::io::Write;
use std::iter::repeat_n;

use super::Run;
use super::write::with_what_was_found;
use crate::base::error::Result;
use crate::base::pipeline::Meter;
use crate::board::Board;
use crate::classic::generate::{Demand, Member, Puzzles};
use crate::classic::grade::Grade;
use crate::files::encode::{Encoder, Row};
use crate::files::write::{Tally, Writer};
use crate::tasks::rows::RowMaker;

impl<W: Write> Writer<'_, W> {
    pub(super) fn write_hardest(
        self,
        puzzles: &Puzzles,
        run: &Run,
        encoder: &Encoder,
        meter: &Meter,
    ) -> Result<Tally> {
        let positions = run.positions.start as u64..run.positions.end as u64;
        let threads = self.workers.threads();
        // A worker that finds no position left helps with the last, so even one puzzle uses all.
        let helpers = repeat_n(None, if positions.is_empty() { 0 } else { threads - 1 });
        let jobs = positions.clone().map(Some).chain(helpers).map(Ok);
        let demand = Demand { positions, threads };
        self.write_rows(encoder, meter, jobs, |job, chunk, cancel| {
            let Some(position) = job else { return puzzles.help_to_finish(&demand, cancel) };
            let Member { puzzle, rated } = puzzles
                .member(position, &demand, cancel)
                .map_err(|error| with_what_was_found(error, run, position))?;
            let cells = puzzle.cells();
            let [board, solution] = [cells, puzzle.solution].map(Board::of_classic);
            // The search has rated an equivalent, so only what moves with the cells is missing.
            let layout = encoder.layout();
            let row = if layout.shows_moves() {
                RowMaker::new(layout, cancel).unique(position, board, solution)?
            } else {
                let grade = layout.shows_grade().then(|| Grade::of(&cells));
                Row { grade, rated: Some(rated), ..Row::new(position, board, Some(solution)) }
            };
            let family = u32::try_from(position / run.recipe().family_size()).ok();
            encoder.push(&Row { family, ..row }, chunk);
            chunk.finished += 1;
            Ok(())
        })
    }
}
