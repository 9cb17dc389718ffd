//! The layouts that cannot be written, and why.

use super::columns::ColumnSource;
use super::settle::why_no_field;
use super::strings::PLACEHOLDER;
use super::{BoardStyle, Column, Compression, Field, Format, Layout, Think};
use crate::base::error::{Error, Result};
use crate::base::option_names::{option, option_with};
use crate::board::BLANKS;

/// A spreadsheet runs a value that starts with one of these.
pub(super) const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

fn refuse(cause: impl Into<String>) -> Result<()> {
    Err(Error::Impossible(cause.into()))
}

impl Layout {
    pub(super) fn check(&self) -> Result<()> {
        self.check_blank()?;
        self.check_symbols()?;
        self.check_compression()?;
        self.check_options_of_format()?;
        self.check_columns()?;
        self.check_prompt()?;
        self.check_boards_are_no_formulas()
    }

    pub(crate) fn check_is_file(&self) -> Result<()> {
        match self.format {
            Format::Hrm => {
                refuse("hrm is a folder that only convert makes; write another format first")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_blank(&self) -> Result<()> {
        if BLANKS.contains(self.blank) {
            Ok(())
        } else {
            refuse("a blank must be one of . 0 _ x X * -")
        }
    }

    fn check_symbols(&self) -> Result<()> {
        let Some(symbols) = self.symbols else { return Ok(()) };
        symbols.check_size(self.size)?;
        if symbols.characters().contains(&(self.blank as u8)) {
            return refuse(format!("the blank {:?} is one of the symbols", self.blank));
        }
        if self.thoughts() != Think::None {
            return refuse(format!(
                "a completion reasons with the digits 1 to {}, not with other symbols; add {}",
                self.size.side(),
                option_with("think", "none")
            ));
        }
        Ok(())
    }

    fn check_compression(&self) -> Result<()> {
        match (self.compression, self.format) {
            (_, Format::Parquet) if cfg!(not(feature = "parquet")) => {
                refuse("this build has no Parquet support; enable the `parquet` feature")
            }
            (Some(_), Format::Parquet) => refuse(
                "parquet is compressed already, and loaders would not open it if it were compressed again",
            ),
            (Some(_), format @ (Format::Npy | Format::Hrm)) => {
                refuse(format!("{format} cannot be compressed, or numpy would not load it"))
            }
            (Some(Compression::Zstd), _) if cfg!(not(feature = "zstd")) => {
                refuse("this build has no zstd support; enable the `zstd` feature")
            }
            _ => Ok(()),
        }
    }

    fn check_options_of_format(&self) -> Result<()> {
        let format = self.format;
        if self.board != BoardStyle::Line {
            format.only_table(&format!("boards that are spelled as {}", self.board))?;
        }
        if self.prompt.is_some() {
            format.only_table("prompts")?;
        }
        if self.think.is_some() {
            format.only_table("completions")?;
            if !self.shows_completion() {
                let think = option("think");
                return refuse(format!("{think} needs the column completion or messages"));
            }
        }
        if format == Format::Csv && self.shows(Field::Messages) {
            return refuse(
                "the column messages is a list, which csv cannot hold; write jsonl or parquet",
            );
        }
        if self.no_header && format != Format::Csv {
            return refuse(format!("only csv has a header to leave out, not {format}"));
        }
        if self.title.is_some() && format != Format::Html {
            return refuse(format!("only html has a title, not {format}"));
        }
        Ok(())
    }

    /// Refuses a name that could only be the input's, where no column of an input can be written.
    pub(super) fn check_settled(&self) -> Result<()> {
        self.columns.iter().try_for_each(|column| match column.source {
            ColumnSource::Name(None) => {
                Err(Error::Invalid(format!("the column {}", why_no_field(&column.name))))
            }
            ColumnSource::Every => {
                refuse("* stands for the input's columns, and needs an input and a table to write")
            }
            _ => Ok(()),
        })
    }

    fn check_columns(&self) -> Result<()> {
        self.check_settled()?;
        if let Some(field) = self.shown().find(|field| field.needs_se()) {
            self.size.only_classic(format_args!("the column {field}"))?;
        }
        if self.shown().next().is_none() && !self.has_kept_columns() {
            return refuse(format!("{} needs the column puzzle or solution", self.format));
        }
        if self.format == Format::Hrm && !self.shown().eq([Field::Puzzle, Field::Solution]) {
            return refuse("hrm always holds the puzzle and the solution");
        }
        for (at, Column { name, .. }) in self.columns.iter().enumerate() {
            if name.is_empty() {
                return refuse(format!("column {} has no name", at + 1));
            }
            if let Some(earlier) = self.columns[..at].iter().find(|earlier| earlier.name == *name) {
                let ours = [&self.columns[at], earlier].into_iter().find_map(Column::field);
                let ours = ours.or_else(|| name.parse().ok());
                let advice = ours
                    .map(|field| format!("; give ours another name, as in our_{field}={field}"));
                return refuse(format!(
                    "two columns are named {name:?}{}",
                    advice.unwrap_or_default()
                ));
            }
            self.check_no_formula("the column name", name)?;
        }
        Ok(())
    }

    fn check_prompt(&self) -> Result<()> {
        let Some(prompt) = &self.prompt else { return Ok(()) };
        if !prompt.contains(PLACEHOLDER) {
            return refuse(format!("the prompt must have {PLACEHOLDER} in it"));
        }
        if !self.shows_prompt() {
            return refuse("a prompt is given, but it is not among the columns");
        }
        self.check_no_formula("the prompt", prompt)
    }

    fn check_boards_are_no_formulas(&self) -> Result<()> {
        if self.format != Format::Csv || self.is_stored {
            return Ok(());
        }
        let opens_prompt = self.prompt.as_ref().is_some_and(|it| it.starts_with(PLACEHOLDER));
        let has_blanks = self.shows(Field::Puzzle) || self.shows(Field::Answer) || opens_prompt;
        let (what, start) = match self.board {
            BoardStyle::Pretty if has_blanks || self.shows(Field::Solution) => ("pretty", '+'),
            _ if has_blanks && FORMULA_STARTS.contains(&self.blank) => ("these", self.blank),
            _ => return Ok(()),
        };
        refuse(format!(
            "{what} boards can start with {start}, which a spreadsheet would run as a formula in csv; \
            choose another {} or {}, or jsonl or parquet",
            option("board"),
            option("blank")
        ))
    }

    fn check_no_formula(&self, what: &str, text: &str) -> Result<()> {
        if self.format == Format::Csv && text.starts_with(FORMULA_STARTS) {
            return refuse(format!("a spreadsheet would run {what} {text:?} as a formula"));
        }
        Ok(())
    }
}
