//! `manifest.json`: what a folder of parts holds. It is a stored format.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::converted;
use crate::base::error::{Error, Result};
use crate::files::encode::{Format, Layout};
use crate::files::output::{Output, claim};
use crate::tasks::run::{FORMAT_VERSION, Run, needs_later_release, sorted_json};

pub const NAME: &str = "manifest.json";

pub type Parsing<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub parts: u32,
    #[serde(flatten)]
    pub run: Run,
    #[serde(flatten)]
    pub layout: Layout,
}

impl Manifest {
    pub fn new(run: &Run, layout: &Layout, parts: u32) -> Result<Self> {
        run.check_part(1, parts)?;
        if layout.format == Format::Html {
            return Err(Error::Impossible("parts cannot be html, which is not read back".into()));
        }
        let layout = run.encoder(layout)?.layout().clone();
        Ok(Self { parts, run: run.clone(), layout })
    }

    pub fn read(folder: &Path) -> Result<Option<Self>> {
        read_with(folder, Self::parse)
    }

    fn parse(bytes: &[u8], kind: &str) -> Parsing<Self> {
        if kind == converted::KIND {
            Err("it is of a conversion, and not of a run from a seed")?;
        }
        let mut manifest: Self = serde_json::from_slice(bytes)?;
        manifest.layout.is_stored = true;
        manifest.run.check_part(1, manifest.parts)?;
        Ok(manifest)
    }

    /// Puts the manifest in place, unless there is one. Returns whether it did.
    pub fn publish(&self, folder: &Path) -> Result<bool> {
        Ok(Output::publish(&folder.join(NAME), format!("{:#}\n", sorted_json(self)?).as_bytes())?)
    }

    /// Removes a folder's manifest, if `is_unused` holds both before and after it is moved aside.
    pub fn withdraw(folder: &Path, is_unused: impl Fn(&Path) -> bool) {
        if let Ok(Some(claimed)) = claim(&folder.join(NAME), is_unused) {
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

/// Gives `parse` the bytes of a folder's manifest and its kind, if it has one.
pub fn read_with<T>(folder: &Path, parse: impl Fn(&[u8], &str) -> Parsing<T>) -> Result<Option<T>> {
    /// Read first, since a later version may have other keys.
    #[derive(Deserialize)]
    struct Head {
        format_version: u64,
        #[serde(default)]
        kind: Value,
    }

    let parse_whole = |bytes: Vec<u8>| {
        let Head { format_version, kind } = serde_json::from_slice(&bytes)?;
        if format_version > FORMAT_VERSION {
            Err(needs_later_release(format_version))?;
        }
        parse(&bytes, kind.as_str().unwrap_or_default())
    };
    let path = folder.join(NAME);
    let manifest = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Err(error) => Err(error.into()),
        Ok(bytes) => parse_whole(bytes),
    };
    let blame = |cause| Error::Invalid(format!("cannot use {}: {cause}", path.display()));
    manifest.map(Some).map_err(blame)
}
