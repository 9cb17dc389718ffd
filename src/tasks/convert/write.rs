//! Converting into one file.

use std::io::Write;

use super::converter::{Converter, GroupStream, Start};
use super::{Conversion, Converted};
use crate::base::error::{ReadError, Result};
use crate::base::pipeline::Meter;
use crate::files::read::{ParseError, Reader};
use crate::files::write::Writer;
use crate::tasks::inputs::Inputs;

/// From this many copies of each record, all are counted first, to refuse a file that cannot fit.
/// Keeping them meanwhile costs little beside writing the copies.
const MANY_COPIES: u64 = 100;

const IS_EXCLUDED: &str = "the output would replace this file of --exclude; write elsewhere";

impl<W: Write> Writer<'_, W> {
    /// Writes the records of some inputs, after a [`Conversion`].
    ///
    /// The usual columns are those of the first record: `solution` for a grid, or `puzzle`, with
    /// `solution` if one is given, and `family` if it has one. Whatever else the columns need is worked
    /// out. `index` counts on through the inputs. Since there may be several, the text of each
    /// [note](Writer::watch_notes) starts with its file and line.
    ///
    /// A given solution that is wrong is an error if it would be written. [`Conversion::valid`] drops
    /// such records.
    ///
    /// A folder of several splits is refused, since it would become one file.
    /// [`Splits`](crate::Splits) keeps them.
    pub fn write_converted(
        mut self,
        inputs: impl IntoIterator<Item = Result<Reader, ReadError>>,
        mut conversion: Conversion<'_>,
    ) -> Result<Converted> {
        self.layout.check_is_file()?;
        let target = self.target.clone();
        conversion.sifting.order.must_count =
            target.path().is_some() && conversion.changes.copies() >= MANY_COPIES;
        let watch = self.take_watcher();
        let converter = Converter::new(&conversion, &self.layout, self.workers, watch)?;
        let mut writer = Some(self);
        let mut write = |start: &Start, groups: GroupStream<'_>, meter: &Meter| {
            writer.take().map_or(Ok(()), |writer| converter.write(writer, start, groups, meter))
        };
        let spare = |input: Result<Reader, _>| {
            let input = input?;
            match target.protect(&input)? {
                true => Err(ParseError::of_file(IS_EXCLUDED).in_file(input.name())),
                false => Ok(input),
            }
        };
        let excluded = conversion.excluded.map(|all| -> Inputs<'_> { Box::new(all.map(spare)) });
        let inputs = Box::new(inputs.into_iter().map(|input| {
            let input = input?;
            target.protect(&input)?;
            input.check_one_split().map_err(|mut error| {
                error.cause += ". To keep them apart, convert to a folder";
                error
            })?;
            Ok(input)
        }));
        if converter.sifting.order.is_kept() {
            converter.keep(inputs, excluded, &mut write)?;
        } else {
            let (start, mut ordered) = converter.put_in_order(inputs, excluded, &mut |_| Ok(()))?;
            target.check_room(start.least_size(ordered.counts.iter().sum(), &converter.changes))?;
            let meter = converter.meter_for(&ordered);
            write(&start, &mut converter.groups_of(&mut ordered, 0), &meter)?;
        }
        Ok(converter.done.into_inner())
    }
}
