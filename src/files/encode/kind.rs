//! The formats, their names and their extensions.

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use crate::base::error::{Error, Result};
use crate::base::names::parse_by_name;

/// A file format. `docs/formats.md` gives each one's bytes.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// A line of spaced cells for each row, then an empty line.
    Text,
    /// A line for each board, with a character for each cell.
    Line,
    /// A ruled block, for a terminal.
    Pretty,
    /// Comma-separated values with a header.
    Csv,
    /// One JSON object a line.
    Jsonl,
    /// A NumPy array of `uint8`.
    Npy,
    /// Parquet, compressed with zstd. Writing it needs the `parquet` feature.
    Parquet,
    /// One page to view or print, of at most 10,000 boards. It cannot be read back.
    Html,
    /// One JSON list of objects.
    Json,
    /// The folder of arrays that the Hierarchical Reasoning Model loads. Only
    /// [`Splits`](crate::Splits) writes it.
    Hrm,
}

impl Format {
    /// The format that a file's extension stands for, in any letter case. `txt` gives
    /// [`Format::Text`].
    ///
    /// ```
    /// use sudoku_gen::Format;
    ///
    /// assert_eq!(Format::from_extension("NDJSON"), Some(Format::Jsonl));
    /// assert_eq!(Format::Jsonl.extension(), "jsonl");
    /// ```
    pub fn from_extension(extension: &str) -> Option<Self> {
        match &*extension.to_ascii_lowercase() {
            "htm" => Some(Self::Html),
            "ndjson" => Some(Self::Jsonl),
            "pq" => Some(Self::Parquet),
            "sdm" => Some(Self::Line),
            "txt" => Some(Self::Text),
            name => name.parse().ok(),
        }
    }

    /// The usual extension, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Text | Self::Line | Self::Pretty => "txt",
            Self::Csv => "csv",
            Self::Jsonl => "jsonl",
            Self::Json => "json",
            Self::Npy => "npy",
            Self::Parquet => "parquet",
            Self::Html => "html",
            Self::Hrm => "hrm",
        }
    }

    /// Whether it has named columns, and so can hold more than boards.
    pub fn is_table(self) -> bool {
        matches!(self, Self::Csv | Self::Jsonl | Self::Json | Self::Parquet)
    }

    pub(crate) fn is_json(self) -> bool {
        matches!(self, Self::Json | Self::Jsonl)
    }

    /// Refuses any format that is not a table. `what` names the feature that needs a table.
    pub(crate) fn only_table(self, what: &str) -> Result<()> {
        match self.is_table() {
            true => Ok(()),
            false => Err(Error::Impossible(format!(
                "{what} need the format csv, jsonl, json or parquet, not {self}"
            ))),
        }
    }
}

parse_by_name!(Format);
