//! One file of a folder: where it is, what it holds, and whether it is whole.

use std::io::ErrorKind;
use std::ops::Range;
use std::path::PathBuf;

use super::checksum::Checksum;
use super::{Parts, damage};
use crate::base::error::{Error, Result, context};
use crate::files::encode::{Encoder, Field, Layout};
use crate::files::read::{ColumnName, Reader};
use crate::tasks::run::Run;

/// The folder of checksums. It is hidden and outside the splits, so that loaders and globs skip it.
pub(super) const CHECKSUMS: &str = ".checksums";

/// One part of one split.
#[derive(Clone)]
pub struct PartFile {
    /// Empty if the folder has no splits.
    pub split: String,
    pub path: PathBuf,
    pub checksum: PathBuf,
    /// Those of its records in the run.
    pub positions: Range<u128>,
}

pub(super) fn part_name(part: u32, layout: &Layout) -> String {
    format!("part-{part:05}.{}", layout.extension())
}

/// From the top of the folder.
pub(super) fn checksum_path(split: &str, part: u32) -> PathBuf {
    [CHECKSUMS, split, &format!("part-{part:05}.sum")].iter().collect()
}

impl Parts {
    /// The files of some parts, split by split. A split with few records lacks the later parts.
    pub(crate) fn files(
        &self,
        wanted: impl Iterator<Item = u32> + Clone,
    ) -> impl Iterator<Item = PartFile> {
        let counts = |split: &str| self.split.as_ref().is_none_or(|(only, _)| only == split);
        let splits = self.run().each_split().filter(move |(split, _)| counts(split));
        splits.flat_map(move |(split, run)| {
            let count = run.count().min(self.count().into()) as u32;
            wanted.clone().filter_map(move |part| {
                let positions = run.part(part, count).ok()?.positions();
                let path = self.path_in(split, part);
                let checksum = self.folder.join(checksum_path(split, part));
                Some(PartFile { split: split.into(), path, checksum, positions })
            })
        })
    }

    /// The records of one file.
    pub(super) fn run_of(&self, file: &PartFile) -> Run {
        self.run().split(&file.split).unwrap_or(self.run()).at(file.positions.clone())
    }

    pub(super) fn path_in(&self, split: &str, part: u32) -> PathBuf {
        let folder = self.split.as_ref().map_or(self.folder.join(split), |(_, path)| path.clone());
        folder.join(part_name(part, self.layout()))
    }
}

impl PartFile {
    pub fn count(&self) -> u128 {
        self.positions.end - self.positions.start
    }

    /// A reader that is told the size, and which columns have the boards, whatever their names suggest.
    pub fn open(&self, layout: &Layout) -> Result<Reader> {
        let mut reader = Reader::open(&self.path)?;
        reader.options = reader.options.with_size(layout.size, layout.symbols);
        reader.options.knows_box = true;
        if layout.format.is_table() {
            let place_of = |field| layout.columns.iter().position(|column| column.field == field);
            let shown = [Field::Puzzle, Field::Solution].into_iter().filter_map(place_of);
            let mut names = shown.map(|at| match layout.no_header {
                true => ColumnName::Unnamed,
                false => ColumnName::Required(layout.columns[at].name.clone()),
            });
            // Solutions alone are read as grids.
            reader.options.puzzle = names.next().unwrap_or(ColumnName::Unnamed);
            reader.options.solution = names.next().unwrap_or(ColumnName::Unnamed);
        }
        Ok(reader)
    }

    pub(super) fn has_checksum(&self) -> bool {
        Checksum::read(&self.checksum).is_some()
    }

    /// Whether it is there. One of the wrong length is an error.
    pub fn is_written(&self, encoder: &Encoder) -> Result<bool> {
        match damage::wrong_length(self, encoder) {
            Ok(None) => Ok(true),
            Ok(Some(reason)) => Err(Error::Invalid(format!(
                "{} has been damaged ({reason}); remove it and run again",
                self.path.display()
            ))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            Err(error) => Err(self.cannot_read(error)),
        }
    }

    /// What is wrong with its length or its checksum.
    pub fn damage(&self, encoder: &Encoder) -> Result<Option<String>> {
        let examine =
            || match (damage::wrong_length(self, encoder)?, Checksum::read(&self.checksum)) {
                (None, Some(stored)) if stored != Checksum::of_file(&self.path)? => {
                    Ok(Some("its checksum is not the one it was written with".into()))
                }
                (reason, _) => Ok(reason),
            };
        examine().map_err(|error| self.cannot_read(error))
    }

    fn cannot_read(&self, error: std::io::Error) -> Error {
        context(format_args!("cannot read {}", self.path.display()), error).into()
    }
}
