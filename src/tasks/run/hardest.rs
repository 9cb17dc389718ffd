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
use crate::classic::rate::Rated;
use crate::files::encode::{Encoder, Field, Row};
use crate::files::write::{Tally, Writer};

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
            let Member { puzzle, mut rated } = puzzles
                .member(position, &demand, cancel)
                .map_err(|error| with_what_was_found(error, run, position))?;
            let cells = puzzle.cells();
            if encoder.layout().shows(Field::Order) {
                rated = Rated::of(&cells, &puzzle.solution, cancel)?;
            }
            let row = Row {
                grade: encoder.layout().shows_grade().then(|| Grade::of(&cells)),
                rated: Some(rated),
                family: u32::try_from(position / puzzles.family_size()).ok(),
                ..Row::new(
                    position,
                    Board::of_classic(cells),
                    Some(Board::of_classic(puzzle.solution)),
                )
            };
            encoder.push(&row, chunk);
            chunk.finished += 1;
            Ok(())
        })
    }
}
