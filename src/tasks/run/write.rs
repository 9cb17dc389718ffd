//! Writing a run as one file.

use std::io::Write;
use std::ops::Range;

use super::Run;
use crate::base::error::{Error, Result};
use crate::base::pipeline::Workers;
use crate::classic::generate::Solutions;
use crate::files::encode::{Encoder, Field, Format, Layout, Speciality};
use crate::files::output::Output;
use crate::files::write::{Tally, Writer};
use crate::tasks::sequence::{Maker, Sequence};

/// This many grids take less time to make than a thread takes to start.
const FEW_GRIDS: u128 = 100;

impl Run {
    /// Writes the records. Unless the layout chooses columns, grids get the column `solution`, and puzzles get
    /// `puzzle`, `solution`, `clues` and `difficulty`. A variant also gets `variant`, and any `cages` or `regions`.
    pub fn write(&self, writer: Writer<'_>) -> Result<Tally> {
        let encoder = self.encoder(&writer.layout)?;
        writer.recognise_old_file(&encoder, self.positions.start as u64);
        let meter = writer.workers.meter(Some(self.count()));
        self.write_metered(writer, &encoder, &meter)
    }

    /// Writes the run to `output`, and commits it. This is the fastest way to make a file, and a file that
    /// cannot fit is refused at once. Grids that replace an earlier file of such grids are not flushed, since
    /// making them again is quicker.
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
    /// let run = Run::new(&Grids::new(1), 0..100_000)?;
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
        let is_brief =
            matches!(self.sequence.maker, Maker::ClassicGrids(_)) && self.count() <= FEW_GRIDS;
        let workers = if is_brief { &workers.on_the_caller() } else { workers };
        if !is_brief {
            // Start the threads now, so that they come up while the disk reserves space.
            workers.pool()?;
        }
        output.reserve(encoder.file_size(self.count()))?;
        let target = output.target();
        let has_grids = self.recipe().has_grids();
        let must_look = has_grids || target.may_be_foreign();
        let first = self.positions.start as u64;
        let is_ours = must_look && target.recognise(&encoder, first, &workers.cancel_signal());
        if is_ours && has_grids {
            output.skip_flush();
        }
        let tally =
            self.write_metered(output.writer(encoder.layout(), workers), &encoder, &meter)?;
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
        self.recipe()
            .variant
            .map_or(Ok(()), |variant| encoder.layout().check_variant(variant, &[]))?;
        encoder.lacks_solutions =
            self.recipe().solutions == Solutions::None && layout.gives_solution();
        Ok(encoder)
    }
}

impl<Item> Sequence<Item> {
    /// Writes the records at `positions` as a whole file, on all cores. This is short for [`Run::write`], which
    /// has more choices.
    pub fn write(&self, positions: Range<u128>, format: Format, out: impl Write) -> Result<()> {
        Run::new(self, positions)?.write(Writer::new(out, format, &Workers::default())).map(drop)
    }
}
