//! From grids to their ranks, and back.

use std::iter;

use super::{answer_jobs, numbers_encoder};
use crate::base::error::{ReadError, Result};
use crate::board::{Grid, Puzzle};
use crate::classic::rank::{rank_all, unrank_all};
use crate::files::encode::{Encoder, Field, Layout};
use crate::files::read::Reader;
use crate::files::write::{Tally, Writer};
use crate::tasks::grid_encoder::GridEncoder;
use crate::tasks::job_size;

/// Writes each grid's [rank](Grid::rank). The format must be [`Line`](crate::Format::Line). A
/// record that is not a solved grid is an error.
pub fn rank(input: impl Into<Reader>, writer: Writer<'_>) -> Result<Tally> {
    let encoder_for = |layout: &Layout| {
        layout.size.only_classic("a rank")?;
        numbers_encoder(layout, "ranks")
    };
    answer_jobs(
        input.into().keep_going(false),
        writer,
        &encoder_for,
        job_size::RANKS,
        |encoder, job, chunk, _| {
            let mut grids = Vec::with_capacity(job.records.len());
            for record in job.records.iter() {
                record.puzzle.only_plain("a rank")?;
                match Puzzle::try_from(&record.puzzle.to_board()).and_then(Grid::try_from) {
                    Ok(grid) => grids.push(grid),
                    Err(cause) => {
                        let error = ReadError::at(record.line, cause).in_file(&job.file);
                        chunk.error = Some(error.into());
                        break;
                    }
                }
            }
            for rank in rank_all(&grids) {
                encoder.push_line(itoa::Buffer::new().format(rank), chunk);
            }
            Ok(())
        },
    )
}

/// Writes the grid that has each rank, usually in the one column `solution`. An error among
/// the ranks ends the file.
pub fn unrank(ranks: impl IntoIterator<Item = Result<u128>>, writer: Writer<'_>) -> Result<Tally> {
    let encoder = Encoder::new(writer.layout.or_fields(&[Field::Solution]))?;
    let grid_encoder = GridEncoder::new(&encoder);
    let size = if encoder.has_row_groups() { encoder.grid_row_group() } else { job_size::RANKS };
    let mut ranks = ranks.into_iter().peekable();
    let jobs = (0..).step_by(size).map_while(|first| {
        let until_error = iter::from_fn(|| ranks.next_if(Result::is_ok)?.ok());
        let job = Vec::from_iter(until_error.take(size));
        if job.is_empty() { ranks.next()?.err().map(Err) } else { Some(Ok((first, job))) }
    });
    let meter = writer.workers.meter(None);
    writer.write_chunks(&encoder, &meter, jobs, |(first, ranks), chunk, _| {
        chunk.finished = ranks.len() as u64;
        grid_encoder.encode_list(first, &unrank_all(&ranks)?, chunk)
    })
}
