//! Choosing the format from the flags and the output's extension.

use anyhow::{Result, bail};
use sudoku_gen::Format;
use sudoku_gen::internal::{Field, Layout};

use super::Target;
use crate::args::{LineEnding, OutputArgs};

const COMPRESSED: [&str; 10] = ["gz", "tgz", "zst", "zstd", "xz", "bz2", "lz4", "br", "zip", "7z"];
const SPREADSHEETS: [&str; 3] = ["xlsx", "xls", "ods"];

/// Other formats' extensions, each with the nearest of ours. `--format` overrides these.
const NEAR_MISSES: [(&str, &str); 10] = [
    ("json", "jsonl"),
    ("tsv", "csv"),
    ("npz", "npy"),
    ("h5", "npy"),
    ("hdf5", "npy"),
    ("pt", "npy"),
    ("pkl", "parquet"),
    ("arrow", "parquet"),
    ("feather", "parquet"),
    ("sqlite", "csv"),
];

pub fn extension_of(format: Format) -> String {
    match format {
        Format::Text | Format::Line | Format::Pretty => "txt".into(),
        other => other.to_string(),
    }
}

impl OutputArgs {
    /// The target, or else standard output.
    pub fn target(&self) -> Target {
        self.output.as_ref().map_or(Target::Stdout, Target::new)
    }

    /// The layout for these fields. Without `--format` or a telling extension it is `usual`,
    /// and `.txt` stands for `plain`.
    pub fn layout(&self, usual: Format, plain: Format, fields: &[Field]) -> Result<Layout> {
        let format = self.chosen_format(plain)?.unwrap_or(usual);
        let by_default = cfg!(windows) && format == Format::Text;
        let crlf = self.line_ending.map_or(by_default, |ending| ending == LineEnding::Crlf);
        Ok(Layout { crlf, ..Layout::new(format, fields) })
    }

    fn chosen_format(&self, plain: Format) -> Result<Option<Format>> {
        let Some((path, extension)) =
            self.output.as_ref().and_then(|path| Some((path.display(), path.extension()?)))
        else {
            return Ok(self.format);
        };
        let extension = &*extension.to_string_lossy().to_ascii_lowercase();
        if COMPRESSED.contains(&extension) {
            bail!(
                "cannot write {path}: .{extension} is not supported; pipe `-o -` into a compressor, or use .parquet"
            );
        }
        if SPREADSHEETS.contains(&extension) {
            bail!(
                "cannot write {path}: .{extension} is not supported; use .csv, and import its columns as text"
            );
        }
        if let Some((_, ours)) =
            NEAR_MISSES.iter().find(|miss| miss.0 == extension && self.format.is_none())
        {
            bail!(
                "cannot write {path}: .{extension} is not supported; use .{ours}, or choose with --format"
            );
        }
        Ok(self.format.or(match extension {
            "txt" => Some(plain),
            "csv" => Some(Format::Csv),
            "jsonl" | "ndjson" => Some(Format::Jsonl),
            "npy" => Some(Format::Npy),
            "parquet" | "pq" => Some(Format::Parquet),
            _ => None,
        }))
    }
}
