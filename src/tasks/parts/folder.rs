//! A folder as those who read it see it, whether a run or a conversion has made it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::converted::ConvertedManifest;
use super::{Found, PartFile, Parts, list_visible};
use crate::base::error::Result;
use crate::files::encode::Encoder;

pub struct Folder {
    pub encoder: Encoder,
    /// In the order of their records.
    pub files: Vec<PartFile>,
    /// What can make the records again. A conversion has none.
    pub parts: Option<Parts>,
}

impl Folder {
    /// Opens a folder, or one of its splits.
    pub fn open(path: &Path) -> Result<Self> {
        let of_conversion = |manifest: ConvertedManifest, files| {
            Ok(Self { encoder: Encoder::new(manifest.layout().clone())?, files, parts: None })
        };
        if let Some(manifest) = ConvertedManifest::read(path)? {
            let files = manifest.files(path, |split| Some(path.join(split)));
            return of_conversion(manifest, files);
        }
        let as_split = || {
            let full = fs::canonicalize(path).ok()?;
            let (parent, name) = full.parent().zip(full.file_name())?;
            let manifest = ConvertedManifest::read(parent).ok()??;
            let files = manifest.files(parent, |split| (name == split).then(|| path.into()));
            (!files.is_empty()).then(|| of_conversion(manifest, files))
        };
        match Parts::open_with_split(path) {
            Ok(parts) => Self::of_parts(parts),
            Err(error) => as_split().unwrap_or(Err(error)),
        }
    }

    pub fn of_parts(parts: Parts) -> Result<Self> {
        let files = parts.files(1..=parts.count()).collect();
        Ok(Self { encoder: parts.encoder()?, files, parts: Some(parts) })
    }

    /// The name and the folder of each split.
    pub fn splits(&self) -> Vec<(String, PathBuf)> {
        let named = self.files.iter().filter(|file| !file.split.is_empty());
        let split = |file: &PartFile| Some((file.split.clone(), file.path.parent()?.into()));
        let mut splits = Vec::from_iter(named.filter_map(split));
        splits.dedup();
        splits
    }

    /// The files that a loader would take for parts, but are none of its own.
    pub fn strays(&self) -> Result<Vec<PathBuf>> {
        let mut found = match &self.parts {
            Some(parts) => parts.listed_files()?,
            None => {
                let splits = self.files.iter().filter_map(|file| file.path.parent());
                splits
                    .filter(|split| split.exists())
                    .map(list_visible)
                    .collect::<Result<Vec<_>>>()?
                    .concat()
            }
        };
        let ours = HashSet::<_>::from_iter(self.files.iter().map(|file| &file.path));
        found.retain(|path| !ours.contains(path));
        Ok(found)
    }

    /// What is wrong with the records of a part.
    pub fn mismatch(&self, part: &PartFile, found: &Found) -> Result<Option<String>> {
        match &self.parts {
            Some(parts) => parts.mismatch(part, found),
            None => Ok(part.wrong_count(found)),
        }
    }
}
