//! Converting into one file.

use super::contents::Outset;
use super::conversion::{Conversion, Converted};
use super::converter::{Converter, GroupStream};
use super::copies::Changes;
use crate::base::error::{ReadError, Result};
use crate::base::option_names::option;
use crate::base::pipeline::Meter;
use crate::files::read::Reader;
use crate::files::write::Writer;

/// From this many copies of each record, all records are counted first, to refuse a file that cannot fit.
/// Storing them meanwhile costs little beside writing the copies.
const MANY_COPIES: u64 = 100;

impl Conversion {
    /// Writes the records of `inputs` as one file, without those that are [like](Self::exclude_by) a record of
    /// `excluded`.
    ///
    /// Unless the layout chooses [columns](crate::options::Column), a table keeps all columns of a table that it is
    /// made from. If the input has only boards, or the puzzles are changed, the first record decides the columns:
    /// `solution` for a grid, or else `puzzle`, with `solution` and `family` if it has them. Whatever else the
    /// columns need is worked out. The field `index` counts on through the inputs.
    ///
    /// # Errors
    ///
    /// As for a [`Writer`]. It is also an error if a wrong solution would be written, which [`Self::valid`]
    /// prevents, or if an input is a folder of several splits, which [`Self::write_splits`] keeps apart.
    pub fn write(
        &self,
        inputs: impl IntoIterator<Item = Result<Reader, ReadError>>,
        excluded: impl IntoIterator<Item = Result<Reader, ReadError>>,
        mut writer: Writer<'_>,
    ) -> Result<Converted> {
        writer.layout.check_is_file()?;
        let (target, changes, watch) =
            (writer.target.clone(), Changes::new(self), writer.take_watcher());
        let mut converter = Converter::new(self, &writer.layout, writer.workers, watch)?;
        converter.sifting.must_wait = target.path().is_some() && changes.copies() >= MANY_COPIES;
        let excluded = converter.exclude(excluded.into_iter().map(|input| {
            let input = input?;
            match target.protect(&input)? {
                true => {
                    let cause = format!(
                        "the output would replace this file of {}; write elsewhere",
                        option("exclude")
                    );
                    Err(ReadError::of_file(cause).in_file(input.name()))
                }
                false => Ok(input),
            }
        }));
        let inputs = Box::new(inputs.into_iter().map(|input| {
            let input = input?;
            target.protect(&input)?;
            input.check_one_split().map_err(|mut error| {
                error.cause += ". To keep them apart, convert to a folder";
                error
            })?;
            Ok(input)
        }));
        let meter = converter.new_meter();
        let inputs = converter.open(inputs, &meter)?;
        let mut writer = Some(writer);
        let mut write = |outset: &Outset, groups: GroupStream<'_>, meter: &Meter| {
            writer
                .take()
                .map_or(Ok(()), |writer| converter.write(writer, outset, &changes, groups, meter))
        };
        let first = &inputs.first.clone();
        let outset = if converter.sifting.keeps_order() {
            converter.keep(inputs, excluded, &mut |groups, meter| {
                write(&converter.outset(first)?, groups, meter)
            })?;
            converter.outset(first)?
        } else {
            let (outset, mut ordered) =
                converter.put_in_order(inputs, excluded, &mut |_| Ok(()))?;
            target.check_room(changes.least_size(ordered.counts.iter().sum(), &outset.encoder))?;
            let meter = converter.meter_for(&ordered);
            write(&outset, &mut converter.groups_of(&mut ordered, 0), &meter)?;
            outset
        };
        let done = converter.finish(outset.encoder.layout());
        target.count_faults(done.unreadable);
        Ok(done)
    }
}
