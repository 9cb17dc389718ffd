//! Where a command writes, and in which layout, from the flags and the output's extension.

use std::io::{IsTerminal, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use sudoku_gen::{Column, Error, Format, Layout, LineEnding, Output};

use crate::args::OutputArgs;
use crate::bar::Bar;

const COMPRESSED: [&str; 10] = ["gz", "tgz", "zst", "zstd", "xz", "bz2", "lz4", "br", "zip", "7z"];
const SPREADSHEETS: [&str; 3] = ["xlsx", "xls", "ods"];

/// The nearest of our formats, and the extensions of others that it is nearest to. `--format`
/// overrides these.
const NEAR_MISSES: [(&str, &str); 6] = [
    ("jsonl", "json json5 yaml yml toml xml bson cbor msgpack"),
    ("csv", "tsv psv sqlite sqlite3 db duckdb sql xlsm xlsb numbers arff"),
    ("npy", "npz h5 hdf5 hdf nc mat pt pth safetensors tfrecord zarr"),
    ("parquet", "pkl pickle arrow feather ipc orc avro rds rdata tar rar"),
    ("html", "pdf ps eps tex rtf doc docx odt pptx epub svg png jpg jpeg gif bmp webp tif tiff"),
    ("txt", "sdk sdx ss opensudoku md"),
];

/// Writes a whole text to standard output.
pub fn print(text: &[u8]) -> Result<()> {
    Ok(Output::stdout()?.write_all(text).map_err(Error::Io)?)
}

impl OutputArgs {
    /// The file or folder, or `None` for standard output.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| path.as_os_str() != "-")
    }

    pub fn name(&self) -> String {
        self.path().map_or("standard output".into(), |path| path.display().to_string())
    }

    /// These flags, with a file name if they have none.
    pub fn or_named(&self, stem: &str, layout: &Layout) -> Self {
        let default = || format!("{stem}.{}", layout.format().extension()).into();
        Self { output: Some(self.output.clone().unwrap_or_else(default)), ..self.clone() }
    }

    pub fn open(&self) -> Result<Output> {
        if self.path().is_some_and(|path| path != Path::new("/dev/null")) {
            crate::watch_signals()?;
        }
        Ok(self.path().map_or_else(Output::stdout, Output::create)?.sync(self.sync))
    }

    /// A bar that never shows among records that go to the same terminal.
    pub fn bar(&self, noun: &'static str, is_hidden: bool) -> Bar {
        let is_stdout = self.path().is_none_or(|path| path == Path::new("/dev/stdout"));
        let is_in_the_way = is_stdout && std::io::stdout().is_terminal();
        Bar::new(noun, self.work.threads, is_hidden || self.work.quiet || is_in_the_way)
    }

    /// Without `--format` or a telling extension the format is `usual`, and `.txt` is `plain`.
    pub fn layout(&self, usual: Format, plain: Format, columns: &[Column]) -> Result<Layout> {
        let usual = if columns.is_empty() { usual } else { Format::Csv };
        let format = self.chosen_format(plain)?.unwrap_or(usual);
        ensure!(
            columns.is_empty() || format.is_table(),
            "--columns needs the format csv, jsonl or parquet, not {format}"
        );
        let native =
            if cfg!(windows) && format == Format::Text { LineEnding::Crlf } else { LineEnding::Lf };
        Ok(Layout::new(format)
            .columns(columns.to_vec())
            .line_ending(self.line_ending.unwrap_or(native)))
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
        // A folder of parts may have any name.
        let is_miss = |(_, others): &&(&str, &str)| {
            others.split(' ').any(|it| it == extension) && !self.path().is_some_and(Path::is_dir)
        };
        if let Some((ours, _)) = NEAR_MISSES.iter().find(is_miss).filter(|_| self.format.is_none())
        {
            bail!(
                "cannot write {path}: .{extension} is not supported; use .{ours}, or choose with --format"
            );
        }
        let named =
            if extension == "txt" { Some(plain) } else { Format::from_extension(extension) };
        Ok(self.format.or(named))
    }
}
