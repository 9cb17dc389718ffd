//! `manifest.json`: what a folder of parts holds. It is a stored format.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::format::Layout;
use crate::output::{cannot_write, sync_folder};
use crate::run::{Run, sorted_json};

const NAME: &str = "manifest.json";
const FORMAT_VERSION: u64 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    format_version: u64,
    pub parts: u32,
    #[serde(flatten)]
    pub run: Run,
    #[serde(flatten)]
    pub layout: Layout,
}

impl Manifest {
    pub fn new(run: &Run, layout: &Layout, parts: u32) -> Result<Self> {
        run.part(1, parts)?;
        let layout = run.encoder(layout)?.layout().clone();
        Ok(Self { format_version: FORMAT_VERSION, parts, run: run.clone(), layout })
    }

    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(NAME);
        let manifest = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => Err(error.into()),
            Ok(bytes) => Self::parse(&bytes),
        };
        let blame = |cause| Error::Invalid(format!("cannot use {}: {cause}", path.display()));
        manifest.map(Some).map_err(blame)
    }

    fn parse(bytes: &[u8]) -> Result<Self, Box<dyn std::error::Error>> {
        /// Read first, since a later version may have other keys.
        #[derive(Deserialize)]
        struct Version {
            format_version: u64,
        }

        let Version { format_version } = serde_json::from_slice(bytes)?;
        if format_version != FORMAT_VERSION {
            Err(format!("it has format version {format_version}, which needs a later release"))?;
        }
        let manifest: Self = serde_json::from_slice(bytes)?;
        manifest.run.part(1, manifest.parts)?;
        Ok(manifest)
    }

    /// Puts the manifest in place whole, unless there is one. Of many runs, one succeeds.
    pub fn publish(&self, folder: &Path) -> Result<()> {
        let (json, path) = (sorted_json(self)?, folder.join(NAME));
        let publish = || -> io::Result<()> {
            let create = |path: &Path| fs::File::create_new(path);
            let mut file = tempfile::Builder::new().prefix(".manifest").make_in(folder, create)?;
            file.write_all(format!("{json:#}\n").as_bytes())?;
            file.as_file().sync_all()?;
            match file.persist_noclobber(&path) {
                Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => {
                    Err(failure.error)
                }
                _ => sync_folder(folder),
            }
        };
        Ok(publish().map_err(|error| cannot_write(path.display(), error))?)
    }

    /// Refuses a request that is not the one that this manifest records.
    pub fn check(&self, wanted: &Self, folder: &Path) -> Result<()> {
        let (found, wanted) = (sorted_json(self)?, sorted_json(wanted)?);
        let difference = |(key, here): (&String, &Value)| {
            let (name, there) = (key.replace('_', "-"), &found[key]);
            (there != here).then(|| format!("{name} is {there} there, but {here} here"))
        };
        let differences: Vec<_> =
            wanted.as_object().into_iter().flatten().filter_map(difference).collect();
        if differences.is_empty() {
            return Ok(());
        }
        Err(Error::Impossible(format!(
            "{} holds another run: {}; repeat its options, or use a new folder",
            folder.display(),
            differences.join("; ")
        )))
    }
}
