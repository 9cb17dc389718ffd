//! Where a command writes, and in which layout, from the flags and the output's extension.

use std::io::{IsTerminal, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use sudoku_gen::{Column, Compression, Error, Format, Layout, LineEnding, Output};

use crate::args::OutputArgs;
use crate::bar::Bar;

const COMPRESSED: [&str; 7] = ["tgz", "xz", "bz2", "lz4", "br", "zip", "7z"];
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

    /// What to say when an output with faults would have replaced its own input.
    pub fn left_as_it_was(&self) -> String {
        format!("{} is left as it was, since it is the only copy of those puzzles", self.name())
    }

    /// These flags, with a file name if they have none.
    pub fn or_named(&self, stem: &str, layout: &Layout) -> Self {
        let default = || format!("{stem}.{}", layout.extension()).into();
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
    /// Columns need a table.
    pub fn layout(&self, usual: Format, plain: Format, columns: &[Column]) -> Result<Layout> {
        let layout = self.layout_of_any_format(usual, plain, columns)?;
        let format = layout.format();
        ensure!(
            columns.is_empty() || format.is_table(),
            "--columns needs the format csv, jsonl or parquet, not {format}"
        );
        Ok(layout)
    }

    pub fn layout_of_any_format(
        &self,
        usual: Format,
        plain: Format,
        columns: &[Column],
    ) -> Result<Layout> {
        let usual = if columns.is_empty() || usual.is_table() { usual } else { Format::Csv };
        let path = self.output.clone().unwrap_or_default();
        let packed = path.extension().and_then(|it| Compression::from_extension(it.to_str()?));
        if let Some((flag, named)) = self.compression.zip(packed).filter(|it| it.0 != it.1) {
            bail!("--compression is {flag}, but the name {} says {named}", path.display());
        }
        let inner = if packed.is_some() { path.with_extension("") } else { path };
        let format = self.chosen_format(&inner, plain)?.unwrap_or(usual);
        let native =
            if cfg!(windows) && format == Format::Text { LineEnding::Crlf } else { LineEnding::Lf };
        Ok(Layout::new(format)
            .columns(columns.to_vec())
            .compression(self.compression.or(packed))
            .line_ending(self.line_ending.unwrap_or(native)))
    }

    /// `inner` is the output's name without `.gz` or `.zst`.
    fn chosen_format(&self, inner: &Path, plain: Format) -> Result<Option<Format>> {
        let Some(extension) = inner.extension() else { return Ok(self.format) };
        let (path, extension) = (self.name(), &*extension.to_string_lossy().to_ascii_lowercase());
        if COMPRESSED.contains(&extension) {
            bail!("cannot write {path}: .{extension} is not supported; use .gz, .zst or .parquet");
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
