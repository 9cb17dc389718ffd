//! Choosing a layout from the name of the output.

use std::path::Path;

use super::{Compression, Format, Layout};

const ARCHIVES: [&str; 7] = ["tgz", "xz", "bz2", "lz4", "br", "zip", "7z"];
const SPREADSHEETS: [&str; 3] = ["xlsx", "xls", "ods"];

/// Our extensions, each with those of the foreign formats that are most like it.
const FOREIGN_FORMATS: [(&str, &str); 6] = [
    ("json", "json5 yaml yml toml xml bson cbor msgpack"),
    ("csv", "tsv psv sqlite sqlite3 db duckdb sql xlsm xlsb numbers arff"),
    ("npy", "npz h5 hdf5 hdf nc mat pt pth safetensors tfrecord zarr"),
    ("parquet", "pkl pickle arrow feather ipc orc avro rds rdata tar rar"),
    ("html", "pdf ps eps tex rtf doc docx odt pptx epub svg png jpg jpeg gif bmp webp tif tiff"),
    ("txt", "sdk sdx ss opensudoku md"),
];

/// What a user has chosen of a layout. The name of the output decides the rest.
///
/// ```
/// use sudoku_gen::{Format, LayoutChoice};
///
/// let mut choice = LayoutChoice::default();
/// assert_eq!(choice.for_path("set.CSV.gz")?.extension(), "csv.gz");
/// assert!(choice.for_path("set.yaml").is_err());
///
/// choice.format = Some(Format::Jsonl);
/// assert_eq!(choice.for_path("set.yaml")?.format(), Format::Jsonl);
/// # Ok::<(), sudoku_gen::ExtensionError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayoutChoice {
    /// The format, whatever the extension says.
    pub format: Option<Format>,
    /// The compression. If the name ends in `.gz` or `.zst`, the two must agree.
    pub compression: Option<Compression>,
    /// The format for a name that stands for none.
    pub usual: Option<Format>,
    /// The format that `.txt` stands for, in place of [`Format::Text`].
    pub txt: Option<Format>,
}

/// Why the name of an output gives no layout.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExtensionError {
    /// It is that of an archive or a spreadsheet, which no program could open if it held text.
    #[error(".{extension} is not supported; use {instead}")]
    Unsupported {
        /// The extension, without the dot.
        extension: String,
        /// What to use, in words.
        instead: &'static str,
    },
    /// It is that of a foreign format. Choosing a [format](LayoutChoice::format) overrides this.
    #[error(".{extension} is not supported; use .{nearest}")]
    Foreign {
        /// The extension, without the dot.
        extension: String,
        /// That of our format which is most like it.
        nearest: &'static str,
    },
    /// It is a slip away from one of ours. Choosing a [format](LayoutChoice::format) overrides this.
    #[error(".{extension} names no format; use .{meant}")]
    Mistyped {
        /// The extension, without the dot.
        extension: String,
        /// The one of ours that it is near.
        meant: &'static str,
    },
    /// It stands for another compression than the chosen one.
    #[error("the compression is {chosen}, but the name says {named}")]
    OtherCompression {
        /// The one that was chosen.
        chosen: Compression,
        /// The one that the name stands for.
        named: Compression,
    },
    /// It stands for no format, and there is no [usual](LayoutChoice::usual) one.
    #[error("it names no format")]
    NoFormat,
}

impl LayoutChoice {
    /// The layout for a file or a folder of parts at `path`, with the usual columns.
    ///
    /// # Errors
    ///
    /// If the name would mislead about what is in the file, or leaves the format open.
    pub fn for_path(&self, path: impl AsRef<Path>) -> Result<Layout, ExtensionError> {
        let path = path.as_ref();
        let named = Compression::from_extension(&extension_of(path));
        if let (Some(chosen), Some(named)) = (self.compression, named)
            && chosen != named
        {
            return Err(ExtensionError::OtherCompression { chosen, named });
        }
        let extension = match named {
            Some(_) => extension_of(&path.with_extension("")),
            None => extension_of(path),
        };
        let format = self.format_for(extension, path)?;
        Ok(Layout::new(format).compression(self.compression.or(named)))
    }

    fn format_for(&self, extension: String, path: &Path) -> Result<Format, ExtensionError> {
        if ARCHIVES.contains(&&*extension) {
            let instead = ".gz, .zst or .parquet";
            return Err(ExtensionError::Unsupported { extension, instead });
        }
        if SPREADSHEETS.contains(&&*extension) {
            let instead = ".csv, and import its columns as text";
            return Err(ExtensionError::Unsupported { extension, instead });
        }
        if let Some(format) = self.format {
            return Ok(format);
        }
        // A folder that exists may have any name.
        if let Some(nearest) = nearest_to(&extension).filter(|_| !path.is_dir()) {
            return Err(ExtensionError::Foreign { extension, nearest });
        }
        let named = self.txt.filter(|_| extension == "txt").or(Format::from_extension(&extension));
        if let Some(meant) = meant_by(&extension).filter(|_| named.is_none() && !path.is_dir()) {
            return Err(ExtensionError::Mistyped { extension, meant });
        }
        named.or(self.usual).ok_or(ExtensionError::NoFormat)
    }
}

/// In lower case, and empty if there is none.
fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// The extension of ours that this is one slip away from, or two for a long one.
fn meant_by(typed: &str) -> Option<&'static str> {
    const OURS: [&str; 10] =
        ["txt", "csv", "jsonl", "json", "ndjson", "npy", "parquet", "html", "gz", "zst"];
    OURS.into_iter().find(|ours| strsim::osa_distance(typed, ours) <= 1 + ours.len() / 7)
}

fn nearest_to(extension: &str) -> Option<&'static str> {
    let has_it = |foreign: &str| foreign.split(' ').any(|other| other == extension);
    FOREIGN_FORMATS.iter().find(|(_, foreign)| has_it(foreign)).map(|&(ours, _)| ours)
}
