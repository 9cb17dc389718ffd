//! From an input to the source that reads its form.

use super::error::{Parsed, ReadError};
use super::form::{Form, Start, start_of};
use super::forms::archive::{self, Unzipped};
use super::forms::{json, npy};
use super::lines::Lines;
use super::options::Options;
use super::rows::{CutRows, RowSource};
use super::unwrap::{Content, Input};

/// This many bytes from the start of a text are searched to see whether its blanks are zeros.
const HEAD: usize = 4 << 10;

pub enum Opened {
    Loose(Lines),
    Rows(Box<dyn RowSource>),
}

/// What the head of a text has shown.
#[derive(Default)]
pub struct Head {
    /// How many titles stand above its rows.
    pub titles: u64,
    pub lacks_zeros: bool,
}

/// Puts the size and the symbols that the input states into `options`.
pub fn open(input: Input, options: &mut Options, head: &mut Head) -> Parsed<Opened> {
    let fits = options.symbols.map_or(Ok(()), |symbols| symbols.check_size(options.size()));
    fits.map_err(ReadError::of_file)?;
    let mut lines = match input.unwrap(options)? {
        Content::Text(lines) => lines,
        Content::Npy(stream) => {
            return npy::rows(vec![(String::new(), stream)], options).map(Opened::Rows);
        }
        Content::Zip(input) => match archive::open(input, options)? {
            Unzipped::File(input) => return open(input, options, head),
            Unzipped::Arrays(arrays) => return npy::rows(arrays, options).map(Opened::Rows),
        },
        #[cfg(feature = "parquet")]
        Content::Parquet(input) => {
            return super::forms::parquet::rows(input.into_file()?, options).map(Opened::Rows);
        }
        #[cfg(not(feature = "parquet"))]
        Content::Parquet(_input) => {
            return Err(ReadError::of_file("is Parquet, which this build has no support for"));
        }
    };
    let Start { form, titles, .. } = start_of(&mut lines, options)?;
    let is_live = lines.is_live;
    let text =
        lines.peek(|text| text.len() > HEAD || is_live && matches!(text, [.., b'\r' | b'\n']))?;
    *head = Head { titles, lacks_zeros: !text.contains(&b'0') };
    let table = match form {
        Form::Loose => return Ok(Opened::Loose(lines)),
        Form::Json => return json::rows(lines, options).map(Opened::Rows),
        Form::Table(table) => table,
    };
    // A list of bare boards under one name is read as loose text, which has the fast path.
    let first = lines.buffered().split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    if let [name] = &table.names[..]
        && !options.is_for_answers
        && options.required().all(|required| required == name)
        && let Some(spelling) = options.spellings().iter().find(|it| it.packed(first).is_ok())
    {
        options.given_size = Some(spelling.size);
        options.make_columns_optional();
        return Ok(Opened::Loose(lines));
    }
    Ok(Opened::Rows(CutRows::boxed(lines, table.splitter.clone(), table)))
}
