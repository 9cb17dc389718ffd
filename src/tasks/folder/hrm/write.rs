//! Writing such a folder, whole or not at all.

use std::io::{self, BufWriter, Write};
use std::iter::repeat_n;
use std::path::Path;

use serde_json::json;

use super::{ARRAYS, IDENTIFIERS, METADATA};
use crate::base::error::{Error, Result};
use crate::base::pipeline::Workers;
use crate::files::encode::{Layout, array_header};
use crate::files::output::{Output, StagedFolder};
use crate::files::write::Writer;
use crate::tasks::folder::WriteSplit;

const BUFFER: usize = 256 << 10;

pub struct NewHrmFolder(pub StagedFolder);

impl NewHrmFolder {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self(StagedFolder::create(path)?))
    }

    /// Refuses more rows than the indices can number.
    pub fn check_rows(name: &str, rows: u64) -> Result<i32> {
        let most = i32::MAX;
        let cause = || format!("{name} would have {rows} rows, but hrm holds at most {most}");
        rows.try_into().map_err(|_| Error::Impossible(cause()))
    }

    /// Adds a split in which each puzzle has `copies` rows, and returns the number of rows.
    pub fn add_split(
        &self,
        name: &str,
        copies: u64,
        layout: &Layout,
        workers: &Workers,
        write: WriteSplit<'_>,
    ) -> Result<u64> {
        let size = layout.size;
        let header = |rows| array_header("|u1", &format!("({rows}, {})", size.cells()));
        let [inputs, labels] = ARRAYS.map(|file| self.start(name, file, &header(0)));
        let mut arrays = Alternating { files: [inputs?, labels?], cells: size.cells(), written: 0 };
        let count = write(Writer::new(&mut arrays, layout, workers))?;
        let rows = Self::check_rows(name, count)?;
        for file in arrays.files {
            let mut output = file.into_inner().map_err(io::Error::from)?;
            output.overwrite_start(&header(rows))?;
            output.commit()?;
        }

        self.add_numbers(name, "all__puzzle_identifiers.npy", repeat_n(0, rows as usize))?;
        self.add_numbers(name, "all__puzzle_indices.npy", 0..=rows)?;
        self.add_numbers(name, "all__group_indices.npy", (0..=rows).step_by(copies as usize))?;
        let mut metadata = json!({
            "pad_id": 0,
            "ignore_label_id": 0,
            "blank_identifier_id": 0,
            "vocab_size": size.tokens(),
            "seq_len": size.cells(),
            "num_puzzle_identifiers": 1,
            "total_groups": count / copies,
            "total_puzzles": count / copies,
            "mean_puzzle_examples": 1.0,
            "sets": ["all"],
        });
        if !size.has_usual_box() {
            metadata["box"] = size.box_text().into();
        }
        let path = self.0.file(Path::new(name).join(METADATA))?;
        Output::publish(&path, metadata.to_string().as_bytes())?;
        Ok(count)
    }

    pub fn commit(self) -> Result<()> {
        Output::publish(&self.0.file(IDENTIFIERS)?, br#"["<blank>"]"#)?;
        Ok(self.0.commit(IDENTIFIERS)?)
    }

    fn add_numbers(
        &self,
        split: &str,
        name: &str,
        mut numbers: impl Iterator<Item = i32> + Clone,
    ) -> Result<()> {
        let shape = format!("({},)", numbers.clone().count());
        let mut file = self.start(split, name, &array_header("<i4", &shape))?;
        numbers.try_for_each(|number| file.write_all(&number.to_le_bytes()))?;
        file.into_inner().map_err(io::Error::from)?.commit()
    }

    fn start(&self, split: &str, name: &str, header: &[u8]) -> Result<BufWriter<Output>> {
        let output = Output::create(self.0.file(Path::new(split).join(name))?)?.sync(true);
        let mut file = BufWriter::with_capacity(BUFFER, output);
        file.write_all(header)?;
        Ok(file)
    }
}

/// Sends one board to the first file, the next to the second, and so on.
struct Alternating {
    files: [BufWriter<Output>; 2],
    cells: usize,
    /// How many bytes of the current pair have been sent.
    written: usize,
}

impl Write for Alternating {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = bytes.len().min(self.cells - self.written % self.cells);
        self.files[self.written / self.cells].write_all(&bytes[..length])?;
        self.written = (self.written + length) % (2 * self.cells);
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.files.iter_mut().try_for_each(Write::flush)
    }
}
