//! Lines that are not records, and whether each can safely be passed over.
//!
//! Text is welcome before the first record and around blocks. Among one-line records it may be
//! what is left of one, so there it must look like the title that the first record had.

use super::Damage;
use super::classify::wrong_length;

/// More cells than this are a damaged row rather than a number.
const LONGEST_NUMBER: usize = 4;

struct Title {
    line: u64,
    /// The text without its digits.
    stem: Vec<u8>,
    /// How many cells it has, if it has nothing else.
    cells: Option<usize>,
}

impl Title {
    fn damage(&self) -> Damage {
        let prose = || "this is not a record; if it is a comment, start it with #".into();
        Damage::at(self.line, self.cells.map_or_else(prose, wrong_length))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Line,
    Block,
}

#[derive(Default)]
pub struct Titles {
    /// The number on the first line, and that line.
    count: Option<(u64, u64)>,
    first_stem: Option<Vec<u8>>,
    /// The last title since the last record.
    latest: Option<Title>,
    /// The first title since the last record that is not like the first record's.
    unfamiliar: Option<Title>,
    last_form: Option<Form>,
}

impl Titles {
    /// The form of the last record, if no title has come since.
    pub fn steady_form(&self) -> Option<Form> {
        self.last_form.filter(|_| self.latest.is_none())
    }

    pub fn title(&mut self, text: &[u8], cells: Option<usize>, line: u64) -> Result<(), Damage> {
        // A spreadsheet pads every row to the same number of fields.
        let end = text.iter().rposition(|byte| !b",; \t".contains(byte)).map_or(0, |at| at + 1);
        let text = text[..end].trim_ascii_start();
        let number = str::from_utf8(text).ok().and_then(|text| text.parse().ok());
        let stem = || text.iter().copied().filter(|byte| !byte.is_ascii_digit()).collect();
        let title = || Title { line, stem: stem(), cells };

        if self.last_form.is_none() && self.latest.is_none() && number.is_some() {
            self.count = number.zip(Some(line));
        } else if cells > Some(LONGEST_NUMBER) {
            return Err(title().damage());
        } else if number.is_some()
            && self.count.is_some_and(|(count, _)| Some(count + 1) == number && count < 2)
        {
            // The numbers 1, 2 and so on are a numbering, not a count.
            (self.count, self.first_stem) = (None, Some(vec![]));
        }
        if self.unfamiliar.is_none() && self.first_stem != Some(stem()) {
            self.unfamiliar = Some(title());
        }
        self.latest = Some(title());
        Ok(())
    }

    /// A header vouches for the titles above it.
    pub fn header(&mut self) {
        (self.latest, self.unfamiliar) = (None, None);
    }

    pub fn record(&mut self, form: Form) -> Result<(), Damage> {
        let (latest, unfamiliar) = (self.latest.take(), self.unfamiliar.take());
        let count_line = self.count.map(|(_, line)| line);
        match (self.last_form.replace(form), unfamiliar) {
            (None, _) => {
                let title = latest.filter(|title| Some(title.line) != count_line);
                if let Some(stump) =
                    title.as_ref().filter(|it| it.cells.is_some() && form == Form::Line)
                {
                    return Err(stump.damage());
                }
                self.first_stem = title.map(|title| title.stem);
            }
            (Some(Form::Line), Some(title)) if form == Form::Line => return Err(title.damage()),
            _ => {}
        }
        Ok(())
    }

    pub fn end(&self, records: u64) -> Result<(), Damage> {
        if let (Some(form), Some(latest)) = (self.last_form, &self.latest) {
            if self.first_stem.as_ref() == Some(&latest.stem) {
                return Err(Damage::at(
                    latest.line,
                    "the file ends after this title, without its record",
                ));
            }
            if form == Form::Line || latest.cells.is_some() {
                return Err(self
                    .unfamiliar
                    .as_ref()
                    .filter(|_| form == Form::Line)
                    .unwrap_or(latest)
                    .damage());
            }
        }
        match self.count {
            Some((count, line)) if records > 0 && count != records => Err(Damage::at(
                line,
                format!("this line promises {count} records, but the file has {records}"),
            )),
            _ => Ok(()),
        }
    }
}
