//! Where a command writes, and in which layout, from the flags and the output's extension.

use std::io::{IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use sudoku_gen::{Error, ExtensionError, Format, Layout, LayoutChoice, LineEnding, Output};

use crate::args::{OutputArgs, TableArgs};
use crate::bar::Bar;

/// Writes a whole text to standard output.
pub fn print(text: &[u8]) -> Result<()> {
    Ok(Output::stdout()?.write_all(text).map_err(Error::Io)?)
}

impl OutputArgs {
    /// The file or folder, or `None` for standard output.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| path.as_os_str() != "-")
    }

    /// The folder for splits.
    pub fn folder(&self) -> Result<&Path> {
        self.path().context("splits cannot go to standard output; give -o a folder")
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
        let output = Some(self.output.clone().unwrap_or_else(default));
        Self { output, has_default_name: self.output.is_none(), ..self.clone() }
    }

    pub fn open(&self) -> Result<Output> {
        if self.path().is_some_and(|path| path != Path::new("/dev/null")) {
            crate::watch_signals()?;
        }
        let output = self.path().map_or_else(Output::stdout, Output::create)?;
        Ok(output.sync(self.sync).default_name(self.has_default_name))
    }

    /// A bar that never shows among records that go to the same terminal.
    pub fn bar(&self, noun: &'static str, is_hidden: bool) -> Bar {
        let is_stdout = self.path().is_none_or(|path| path == Path::new("/dev/stdout"));
        let is_in_the_way = is_stdout && std::io::stdout().is_terminal();
        Bar::new(noun, self.work.threads, is_hidden || self.work.quiet || is_in_the_way)
    }

    /// Without `--format` or a telling extension the format is `usual`, and `.txt` is `plain`.
    /// The flags for a table make it csv.
    pub fn layout(
        &self,
        usual: Format,
        plain: Format,
        table: Option<&TableArgs>,
    ) -> Result<Layout> {
        let columns = table.map_or(&[][..], |table| &table.columns);
        let prompt = table.and_then(|table| table.prompt.as_deref());
        let wants_table =
            !columns.is_empty() || prompt.is_some() || self.board.is_some() || self.no_header;
        let mut choice = LayoutChoice::default();
        choice.format = self.format;
        choice.compression = self.compression;
        choice.usual = Some(if wants_table && !usual.is_table() { Format::Csv } else { usual });
        choice.txt = Some(plain);
        let layout = choice.for_path(self.path().unwrap_or(Path::new("")));
        let layout = layout.map_err(|error| self.in_words_of_flags(error))?;
        let is_crlf = cfg!(windows) && layout.format() == Format::Text;
        let native = if is_crlf { LineEnding::Crlf } else { LineEnding::Lf };
        Ok(layout
            .only_columns(columns.to_vec())
            .context("cannot meet --columns")?
            .line_ending(self.line_ending.unwrap_or(native))
            .board(self.board.unwrap_or_default())
            .no_header(self.no_header)
            .prompt(prompt)
            .title(self.title.as_deref()))
    }

    fn in_words_of_flags(&self, error: ExtensionError) -> anyhow::Error {
        let path = self.name();
        match error {
            ExtensionError::OtherCompression { chosen, named } => {
                anyhow!("--compression is {chosen}, but the name {path} says {named}")
            }
            ExtensionError::Foreign { .. } | ExtensionError::Mistyped { .. } => {
                anyhow!("cannot write {path}: {error}, or choose with --format")
            }
            _ => anyhow!("cannot write {path}: {error}"),
        }
    }
}
