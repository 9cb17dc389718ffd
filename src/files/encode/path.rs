//! Choosing a layout from the name of the output.

use std::path::Path;

use super::{Compression, Format, Layout};
use crate::base::error::{Error, Result};
use crate::base::option_names::option;
use crate::base::paths::is_folder;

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
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayoutChoice {
    /// The format, whatever the extension says.
    pub format: Option<Format>,
    /// The compression. If the name ends in `.gz` or `.zst`, the two must agree.
    pub compression: Option<Compression>,
    /// The format to use if the name does not stand for any.
    pub usual: Option<Format>,
    /// The format that `.txt` stands for, in place of [`Format::Text`].
    pub txt: Option<Format>,
}

impl LayoutChoice {
    /// The layout for a file or a folder of parts at `path`, with the usual columns.
    ///
    /// # Errors
    ///
    /// If the name would mislead about what is in the file, or leaves the format open.
    pub fn for_path(&self, path: impl AsRef<Path>) -> Result<Layout> {
        let path = path.as_ref();
        let refuse = |cause| Error::Impossible(format!("cannot write {}: {cause}", path.display()));
        let named = Compression::from_extension(&extension_of(path));
        if let Some((chosen, named)) = self.compression.zip(named).filter(|(a, b)| a != b) {
            let flag = option("compression");
            return Err(refuse(format!("{flag} is {chosen}, but the name says {named}")));
        }
        let extension = match named {
            Some(_) => extension_of(&path.with_extension("")),
            None => extension_of(path),
        };
        let format = self.format_for(&extension, is_folder(path)).map_err(refuse)?;
        Ok(Layout::new(format).compression(self.compression.or(named)))
    }

    fn format_for(&self, extension: &str, is_folder: bool) -> Result<Format, String> {
        // No program could open an archive or a spreadsheet that held our text.
        let unsupported = |instead| Err(format!(".{extension} is not supported; use {instead}"));
        if ARCHIVES.contains(&extension) {
            return unsupported(".gz, .zst or .parquet".into());
        }
        if SPREADSHEETS.contains(&extension) {
            return unsupported(".csv, and import its columns as text".into());
        }
        let named = self.txt.filter(|_| extension == "txt").or(Format::from_extension(extension));
        if let Some(format) = self.format.or(named) {
            return Ok(format);
        }
        let or_choose = format!("or choose with {}", option("format"));
        // A folder that exists may have any name.
        match [nearest_to, meant_by].map(|guess| guess(extension).filter(|_| !is_folder)) {
            [Some(nearest), _] => unsupported(format!(".{nearest}, {or_choose}")),
            [_, Some(meant)] => {
                Err(format!(".{extension} names no format; use .{meant}, {or_choose}"))
            }
            _ => self
                .usual
                .ok_or_else(|| format!("it names no format; add an extension, {or_choose}")),
        }
    }
}

/// The extension in lower case. It is empty if the path has none.
fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Our extension that `typed` is a slip for: one letter may be wrong, or two in a long extension.
fn meant_by(typed: &str) -> Option<&'static str> {
    const OURS: [&str; 10] =
        ["txt", "csv", "jsonl", "json", "ndjson", "npy", "parquet", "html", "gz", "zst"];
    OURS.into_iter().find(|ours| strsim::osa_distance(typed, ours) <= 1 + ours.len() / 7)
}

fn nearest_to(extension: &str) -> Option<&'static str> {
    let has_it = |foreign: &str| foreign.split(' ').any(|other| other == extension);
    FOREIGN_FORMATS.iter().find(|(_, foreign)| has_it(foreign)).map(|&(ours, _)| ours)
}
