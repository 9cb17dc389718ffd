//! Whether an old file is an earlier output of the same command, or may be someone's own work.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::rows::RowMaker;
use crate::base::pipeline::Cancel;
use crate::files::encode::{Encoder, Field, Format, Layout};
use crate::files::output::Target;
use crate::files::read::Reader;
use crate::files::write::Writer;

/// Enough for the first record in any layout that can be read back.
const HEAD: u64 = 256 << 10;

/// Enough up to 9 x 9, unless there are steps or traces. Reading less keeps the main job fast.
const SHORT_HEAD: u64 = 4 << 10;

impl Target {
    /// Whether there is an old file that starts as `encoder` would start it, with a first record at `index`.
    /// If so, a default name needs no backup.
    pub(super) fn recognise(&self, encoder: &Encoder, index: u64, cancel: &Cancel) -> bool {
        let is_ours =
            self.path().and_then(|path| starts_alike(path, encoder, index, cancel)) == Some(true);
        if is_ours {
            self.set_foreign(false);
        }
        is_ours
    }
}

impl Writer<'_> {
    /// Spares a default name its backup, if the old file starts as `encoder` would start it.
    pub(super) fn recognise_old_file(&self, encoder: &Encoder, index: u64) {
        if self.target.may_be_foreign() {
            self.target.recognise(encoder, index, &self.workers.cancel_signal());
        }
    }
}

/// Whether the file starts as `encoder` would start it, or `None` if it cannot be read.
fn starts_alike(path: &Path, encoder: &Encoder, index: u64, cancel: &Cancel) -> Option<bool> {
    let layout = encoder.layout();
    let file = File::open(path).ok()?;
    if file.metadata().ok()?.len() == 0 {
        return Some(true);
    }
    #[cfg(feature = "parquet")]
    if layout.format == Format::Parquet {
        return crate::files::encode::has_our_columns(&file, layout);
    }
    let head = head_of(file, layout)?;
    if layout.format == Format::Html {
        return Some(head.starts_with(crate::files::encode::PAGE_START.as_bytes()));
    }
    // An array's reader checks its length, and so needs the whole file.
    let reader = match layout.format {
        Format::Npy => Reader::open(path).ok()?,
        _ => Reader::new("", std::io::Cursor::new(head.clone())),
    };
    let mut reader = layout.symbols.into_iter().fold(reader.size(layout.size), Reader::symbols);
    let records = reader.next_batch(1)?.ok().filter(|read| read.size() == Some(layout.size))?;
    let first = records.get(0);
    if !layout.shows(Field::Puzzle) && !first.puzzle.is_solved() {
        return Some(false);
    }
    let mut row = RowMaker::new(layout, cancel).as_given(index, first).ok()?;
    row.family = first.family;
    Some(encoder.could_start(&head, &row))
}

fn head_of(file: File, layout: &Layout) -> Option<Vec<u8>> {
    let text = match layout.compression {
        Some(compression) => compression.unpack(file).ok()?,
        None => Box::new(file),
    };
    let is_short = layout.size.side() <= 9 && !layout.has_long_texts();
    let length = if is_short { SHORT_HEAD } else { HEAD };
    let mut head = Vec::with_capacity(length as usize);
    text.take(length).read_to_end(&mut head).ok().map(|_| head)
}
