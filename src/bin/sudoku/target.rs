//! Where a command writes, and in which layout, from the flags and the output's extension.

use std::io::{IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result};
use sudoku_gen::options::LineEnding;
use sudoku_gen::{Error, Format, Layout, LayoutChoice, Output};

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

    /// These flags, with a default file name if the user gave no `-o`.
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

    /// The layout that the flags ask for. Without `--format` or a known extension, the format is `usual`, or
    /// csv if a flag needs a table. The extension `.txt` stands for the format `plain`.
    pub fn layout(
        &self,
        usual: Format,
        plain: Format,
        table: Option<&TableArgs>,
    ) -> Result<Layout> {
        let columns = table.map_or(&[][..], |table| &table.columns);
        let prompt = table.and_then(|table| table.prompt.as_deref());
        let think = table.and_then(|table| table.think);
        let wants_table = !columns.is_empty()
            || prompt.is_some()
            || think.is_some()
            || self.board.is_some()
            || self.no_header;
        let mut choice = LayoutChoice::default();
        choice.format = self.format;
        choice.compression = self.compression;
        choice.usual = Some(if wants_table && !usual.is_table() { Format::Csv } else { usual });
        choice.txt = Some(plain);
        let layout = choice.for_path(self.path().unwrap_or(Path::new("")))?;
        let is_crlf = cfg!(windows) && layout.format() == Format::Text;
        let native = if is_crlf { LineEnding::Crlf } else { LineEnding::Lf };
        Ok(layout
            .only_columns(columns.to_vec())
            .context("cannot meet --columns")?
            .line_ending(self.line_ending.unwrap_or(native))
            .board(self.board.unwrap_or_default())
            .no_header(self.no_header)
            .prompt(prompt)
            .think(think)
            .title(self.title.as_deref()))
    }
}
