//! `manifest.json`: what a folder holds. It is a stored format.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::file::PartFile;
use super::names::MANIFEST;
use crate::base::error::{Error, Result};
use crate::board::Size;
use crate::files::encode::{Format, Layout, Think};
use crate::files::output::{Output, claim};
use crate::tasks::run::{FORMAT_VERSION, Run, check_split_names, needs_later_release, sorted_json};

/// The key `kind` of a conversion's manifest.
pub const CONVERTED: &str = "converted";

pub enum Manifest {
    Run(Box<RunManifest>),
    Converted(Box<ConvertedManifest>),
}

/// The manifest of a run. Any process can make each part from it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunManifest {
    pub parts: u32,
    #[serde(flatten)]
    pub run: Run,
    #[serde(flatten)]
    pub layout: Layout,
}

/// The manifest of a conversion. No seed can make its records again, so it only counts them.
#[derive(Serialize, Deserialize)]
pub struct ConvertedManifest {
    pub format_version: u64,
    pub kind: String,
    /// The seed of the deal. Splits that were kept from the inputs have no seed and no shares.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    #[serde(rename = "box")]
    pub boxed: String,
    pub splits: Vec<Share>,
    #[serde(flatten)]
    pub layout: Layout,
}

#[derive(Serialize, Deserialize)]
pub struct Share {
    pub name: String,
    /// In percent, as it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    pub count: u64,
    /// With this, the cache of `datasets` can tell one folder from another.
    pub crc32: u32,
}

impl Manifest {
    /// The manifest of a folder, if it has one.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(MANIFEST);
        let manifest = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => Err(error.into()),
            Ok(bytes) => Self::parse(&bytes),
        };
        manifest.map(Some).map_err(|cause| cannot_use(folder, cause))
    }

    fn parse(bytes: &[u8]) -> Result<Self, Box<dyn std::error::Error>> {
        /// These keys are read first, since a later version may have changed the others.
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u64,
            #[serde(default)]
            kind: Value,
        }

        let Versioned { format_version, kind } = serde_json::from_slice(bytes)?;
        if format_version > FORMAT_VERSION {
            Err(needs_later_release(format_version))?;
        }
        if kind == CONVERTED {
            let mut manifest: Box<ConvertedManifest> = serde_json::from_slice(bytes)?;
            manifest.layout.size = Size::parse_box(&manifest.boxed)?;
            take_as_stored(manifest.layout.size, &mut manifest.layout);
            check_split_names(&Vec::from_iter(manifest.splits.iter().map(|split| &*split.name)))?;
            return Ok(Self::Converted(manifest));
        }
        let mut manifest: Box<RunManifest> = serde_json::from_slice(bytes)?;
        take_as_stored(manifest.run.recipe().size, &mut manifest.layout);
        manifest.run.check_part(1, manifest.parts)?;
        Ok(Self::Run(manifest))
    }
}

/// Marks a layout as a folder's own. Before manifests had the key `think`, only completions of 9 x 9 had steps.
fn take_as_stored(size: Size, layout: &mut Layout) {
    layout.is_stored = true;
    if layout.shows_completion() {
        layout.think.get_or_insert(if size.is_classic() { Think::Steps } else { Think::None });
    }
}

impl RunManifest {
    pub fn new(run: &Run, layout: &Layout, parts: u32) -> Result<Self> {
        run.check_part(1, parts)?;
        if layout.format == Format::Html {
            return Err(Error::Impossible("parts cannot be html, which is not read back".into()));
        }
        let layout = run.encoder(layout)?.layout().clone();
        Ok(Self { parts, run: run.clone(), layout })
    }

    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let of_run = |manifest| match manifest {
            Manifest::Run(manifest) => Ok(*manifest),
            Manifest::Converted(_) => {
                Err(cannot_use(folder, "it describes a conversion, and not a run from a seed"))
            }
        };
        Manifest::read(folder)?.map(of_run).transpose()
    }

    /// The files of some parts in the folder `top`, split by split. A split with few records lacks the later parts.
    pub fn files(
        &self,
        top: &Path,
        wanted: RangeInclusive<u32>,
    ) -> impl DoubleEndedIterator<Item = PartFile> {
        Vec::from_iter(self.run.each_split()).into_iter().flat_map(move |(split, run)| {
            let count = run.count().min(self.parts.into()) as u32;
            wanted.clone().filter_map(move |part| {
                Some(PartFile::new(
                    top,
                    split,
                    part,
                    &self.layout,
                    run.part(part, count).ok()?.positions(),
                ))
            })
        })
    }

    /// Puts the manifest in place, unless there is one. Returns whether it did.
    pub fn publish(&self, folder: &Path) -> Result<bool> {
        Ok(Output::publish(
            &folder.join(MANIFEST),
            format!("{:#}\n", sorted_json(self)?).as_bytes(),
        )?)
    }

    /// Removes a folder's manifest, if `is_unused` holds both before and after it is moved aside.
    pub fn withdraw(folder: &Path, is_unused: impl Fn(&Path) -> bool) {
        if let Ok(Some(claimed)) = claim(&folder.join(MANIFEST), is_unused) {
            let _ = fs::remove_file(claimed);
        }
    }

    /// Refuses a request that is not the one that this manifest records.
    pub fn check(&self, wanted: &Self, folder: &Path) -> Result<()> {
        let (found, wanted) = (sorted_json(self)?, sorted_json(wanted)?);
        let keys = [&found, &wanted]
            .into_iter()
            .filter_map(Value::as_object)
            .flat_map(|object| object.keys());
        // More effort changes no record, and is the way to finish a run that gave up.
        let keys = BTreeSet::from_iter(keys.filter(|&key| key != "effort"));
        let difference = |key: &String| {
            let name = key.replace('_', "-");
            let there = &found[key];
            let here = &wanted[key];
            (there != here).then(|| format!("{name} is {there} there, but {here} here"))
        };
        let differences: Vec<_> = keys.into_iter().filter_map(difference).collect();
        if differences.is_empty() {
            return Ok(());
        }
        Err(Error::Impossible(format!(
            "{} holds another run: {}; repeat its options, or use a new or emptied folder",
            folder.display(),
            differences.join("; ")
        )))
    }
}

impl Run {
    /// The records of one file.
    pub(super) fn of_part(&self, file: &PartFile) -> Self {
        self.split(&file.split).unwrap_or(self).at(file.positions.clone())
    }

    /// The folder of each split, below `top`.
    pub(super) fn split_folders(&self, top: &Path) -> impl Iterator<Item = PathBuf> {
        self.counts().map(|(name, _)| top.join(name))
    }
}

pub fn has_no_manifest(folder: &Path) -> Error {
    Error::Invalid(format!("{} has no {MANIFEST}", folder.display()))
}

fn cannot_use(folder: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("cannot use {}: {cause}", folder.join(MANIFEST).display()))
}
