//! From an input to the source that reads its format.

use super::answer_text::AnswerText;
use super::archive::{self, Unzipped};
use super::error::ParseError;
use super::npy::{Array, ArrayHeader};
use super::opensudoku::Games;
use super::options::Options;
use super::source::{Opened, RowSource, Source};
use super::strict_text::StrictText;
use super::text::Text;
use super::unwrap::{Content, Input};
use crate::board::Size;

pub fn open_records(input: Input, options: &Options) -> Result<Box<dyn Source>, ParseError> {
    open(input, options).map(Opened::into_source)
}

pub fn open(input: Input, options: &Options) -> Result<Opened, ParseError> {
    let fits = options.symbols.map_or(Ok(()), |symbols| symbols.check_size(options.size()));
    fits.map_err(ParseError::of_file)?;
    let source: Box<dyn Source> = match input.unwrap(options)? {
        Content::Text { stream, .. } if options.holds_answers => {
            let rows = Box::new(AnswerText::new(stream, options.clone())?);
            return Ok(Opened::Rows(RowSource {
                rows,
                count: None,
                passed_over: 0,
                options: options.clone(),
            }));
        }
        Content::Text { stream, size } => match options.spelling.clone() {
            Some(spelling) => Box::new(StrictText::new(stream, size, options.clone(), spelling)),
            None => Box::new(Text::new(stream, size, options.clone())),
        },
        Content::OpenSudoku(stream) => {
            options.agree_with(Size::CLASSIC)?;
            Box::new(Games::new(stream))
        }
        Content::Npy(mut stream) => {
            let header = ArrayHeader::read(&mut stream)?;
            let options = header.settle_size(options)?;
            Box::new(Array::new(header, stream, &options)?)
        }
        Content::Zip(input) => match archive::open(input, options)? {
            Unzipped::File(input) => return open(input, options),
            Unzipped::Arrays(rows) => return Ok(Opened::Rows(rows)),
        },
        #[cfg(feature = "parquet")]
        Content::Parquet(input) => {
            return super::parquet::open(input.into_file()?, options).map(Opened::Rows);
        }
        #[cfg(not(feature = "parquet"))]
        Content::Parquet(_input) => {
            return Err(ParseError::of_file("is Parquet, which this build has no support for"));
        }
    };
    Ok(Opened::Records(source))
}
