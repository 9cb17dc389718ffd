//! The splits and the files of a folder, whether a run, a conversion or HRM has made it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::file::{PartFile, ReadSoFar};
use super::hrm::HrmFolder;
use super::manifest::{Manifest, has_no_manifest};
use super::names::{list_parts, name_of};
use crate::base::error::{Error, Result};
use crate::base::pipeline::Cancel;
use crate::board::Board;
use crate::files::encode::{Encoder, Speciality};
use crate::tasks::run::Run;

pub enum Folder {
    Listed(Box<Listing>),
    Hrm(HrmFolder),
}

/// The files that a manifest lists, or those of one split.
pub struct Listing {
    pub encoder: Encoder,
    /// In the order of their records.
    pub files: Vec<PartFile>,
    /// What can make the records again. A conversion has no run.
    pub run: Option<Run>,
    /// The folder with the manifest, unless only one of its splits was opened.
    top: Option<PathBuf>,
    /// The first record of each file. These are made only if a file starts wrongly.
    firsts: OnceLock<Vec<Option<(Board, Board)>>>,
}

impl Folder {
    /// Opens a folder, or one of its splits.
    pub fn open(path: &Path) -> Result<Self> {
        let listing = match Manifest::read(path)? {
            Some(manifest) => Listing::new(manifest, path)?,
            None => match HrmFolder::find(path) {
                Some(hrm) => return Ok(Self::Hrm(hrm)),
                None => Listing::of_split(path).ok_or_else(|| has_no_manifest(path))?,
            },
        };
        Ok(Self::Listed(listing.into()))
    }

    /// The name and the folder of each split.
    pub fn splits(&self) -> Vec<(String, PathBuf)> {
        match self {
            Self::Listed(listing) => listing.splits(),
            Self::Hrm(hrm) => hrm.splits.clone(),
        }
    }
}

impl Listing {
    fn new(manifest: Manifest, top: &Path) -> Result<Self> {
        let (encoder, files, run) = match manifest {
            Manifest::Run(it) => {
                (it.run.encoder(&it.layout)?, it.files(top, 1..=it.parts).collect(), Some(it.run))
            }
            Manifest::Converted(it) => {
                let files = it.splits.iter().map(|split| {
                    PartFile::new(top, &split.name, 1, &it.layout, 0..split.count.into())
                });
                (
                    Encoder::allowing(it.layout.clone(), Some(Speciality::Hardest))?,
                    files.collect(),
                    None,
                )
            }
        };
        Ok(Self { encoder, files, run, top: Some(top.into()), firsts: OnceLock::new() })
    }

    /// The listing of one split, or `None` unless the manifest in the folder above lists that split.
    fn of_split(path: &Path) -> Option<Self> {
        let full = fs::canonicalize(path).ok()?;
        let mut listing = Self::new(Manifest::read(full.parent()?).ok()??, full.parent()?).ok()?;
        listing.files.retain(|file| *file.split == *name_of(&full));
        // Messages should show the path as it was given.
        listing.files.iter_mut().for_each(|file| file.path = path.join(name_of(&file.path)));
        (!listing.files.is_empty()).then_some(Self { top: None, ..listing })
    }

    /// How many records the files have.
    pub fn count(&self) -> u128 {
        self.files.iter().map(PartFile::count).sum()
    }

    /// The files that a loader would take for parts, but that the manifest does not list.
    pub fn strays(&self) -> Result<Vec<PathBuf>> {
        let mut found =
            list_parts(self.top.as_deref(), self.splits().into_iter().map(|(_, folder)| folder))?;
        let ours = HashSet::<_>::from_iter(self.files.iter().map(|file| &file.path));
        found.retain(|path| !ours.contains(path));
        Ok(found)
    }

    /// What is wrong with the records that were read from a part. This checks their number, and makes the first
    /// and the last record again.
    pub fn mismatch(&self, part: &PartFile, read: &ReadSoFar) -> Result<Option<String>> {
        let differs = |position, board| {
            self.record_at(part, position)
                .map(|record| record.is_some_and(|record| !is_either(board, &record)))
        };
        Ok(if differs(part.positions.start, &read.first)? {
            Some(match self.starting_with(&read.first) {
                Some(other) => format!("swapped: it holds the records of {}", other.display()),
                None => "it does not start with the record that the manifest gives".into(),
            })
        } else if let Some(reason) = part.wrong_count(read) {
            Some(reason)
        } else if differs(part.positions.end - 1, &read.last)? {
            Some("it does not end with the record that the manifest gives".into())
        } else {
            None
        })
    }

    fn splits(&self) -> Vec<(String, PathBuf)> {
        let named = self.files.iter().filter(|file| !file.split.is_empty());
        let split = |file: &PartFile| Some((file.split.clone(), file.path.parent()?.into()));
        let mut splits = Vec::from_iter(named.filter_map(split));
        splits.dedup();
        splits
    }

    /// The record that a part should have at a position, if that can be made again.
    fn record_at(&self, part: &PartFile, position: u128) -> Result<Option<(Board, Board)>> {
        let make =
            |run: &Run| run.of_part(part).sequence.maker.record(position, &Cancel::default());
        match self.run.as_ref().map(make).transpose() {
            // The part was made with more effort than the manifest says. Only its checksum can confirm it.
            Err(Error::GaveUp(_)) => Ok(None),
            record => record,
        }
    }

    /// The part that should start with this board.
    fn starting_with(&self, board: &[u8]) -> Option<PathBuf> {
        let first_of = |file: &PartFile| self.record_at(file, file.positions.start).ok()?;
        let firsts = self.firsts.get_or_init(|| self.files.iter().map(first_of).collect());
        let at = firsts
            .iter()
            .position(|first| first.as_ref().is_some_and(|first| is_either(board, first)))?;
        Some(Path::new(&self.files[at].split).join(name_of(&self.files[at].path)))
    }
}

/// A file may hold the puzzles, or only their solutions.
fn is_either(board: &[u8], (puzzle, solution): &(Board, Board)) -> bool {
    board == &*puzzle.view().identity() || board.starts_with(solution.cells())
}
