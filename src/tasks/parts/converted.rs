//! A folder of splits that a conversion has made. No seed can make its records again, so its manifest
//! only lists them, and it is written whole. The manifest is a stored format.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::card::{self, Card};
use super::checksum::Summed;
use super::file::{PartFile, checksum_path, part_name};
use super::manifest;
use crate::base::error::{Error, Result};
use crate::base::pipeline::Workers;
use crate::board::Size;
use crate::files::encode::{Field, Format, Layout};
use crate::files::output::{Output, StagedFolder};
use crate::files::write::{Destination, Writer};
use crate::tasks::run::{FORMAT_VERSION, check_split_names, sorted_json};

/// Its key `kind`.
pub const KIND: &str = "converted";

#[derive(Serialize, Deserialize)]
pub struct ConvertedManifest {
    format_version: u64,
    kind: String,
    /// That of the deal. Splits that were kept from the inputs have no seed and no shares.
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(rename = "box")]
    boxed: String,
    splits: Vec<Share>,
    #[serde(flatten)]
    layout: Layout,
}

#[derive(Serialize, Deserialize)]
struct Share {
    name: String,
    /// In percent, as it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    share: Option<f64>,
    count: u64,
    /// It tells the cache of `datasets` one folder from another.
    crc32: u32,
}

impl ConvertedManifest {
    /// It is `None` if the folder has no manifest, or one of another kind.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let parse = |bytes: &[u8], kind: &str| -> manifest::Parsing<Option<Self>> {
            if kind != KIND {
                return Ok(None);
            }
            let mut manifest: Self = serde_json::from_slice(bytes)?;
            manifest.layout.size = Size::parse_box(&manifest.boxed)?;
            manifest.layout.is_stored = true;
            check_split_names(&manifest.names())?;
            Ok(Some(manifest))
        };
        manifest::read_with(folder, parse).map(Option::flatten)
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn names(&self) -> Vec<&str> {
        self.splits.iter().map(|split| &*split.name).collect()
    }

    /// The one file of each split. `folder_of` gives a split's folder, unless it does not count.
    pub fn files(
        &self,
        folder: &Path,
        folder_of: impl Fn(&str) -> Option<PathBuf>,
    ) -> Vec<PartFile> {
        let file = |Share { name, count, .. }: &Share| {
            Some(PartFile {
                split: name.clone(),
                path: folder_of(name)?.join(part_name(1, &self.layout)),
                checksum: folder.join(checksum_path(name, 1)),
                positions: 0..(*count).into(),
            })
        };
        self.splits.iter().filter_map(file).collect()
    }
}

/// Such a folder, while it is being written.
pub struct NewFolder {
    pub staged: StagedFolder,
    manifest: ConvertedManifest,
}

/// What a conversion has found out for the card.
pub struct Claims {
    pub knows_all_solutions: bool,
    /// The whole numbers that some record lacks.
    pub may_be_empty: Vec<Field>,
}

/// Writes a split's file, and returns how many records it has.
pub type WriteSplit<'a> = &'a mut dyn FnMut(Writer<'_, &mut dyn Destination>) -> Result<u64>;

impl NewFolder {
    pub fn create(path: &Path, layout: &Layout, seed: Option<u64>) -> Result<Self> {
        if layout.format == Format::Html {
            return Err(Error::Impossible("splits cannot be html, which is not read back".into()));
        }
        let manifest = ConvertedManifest {
            format_version: FORMAT_VERSION,
            kind: KIND.into(),
            seed,
            boxed: String::new(),
            splits: vec![],
            layout: layout.clone(),
        };
        Ok(Self { staged: StagedFolder::create(path)?, manifest })
    }

    pub fn add_split(
        &mut self,
        name: &str,
        share: Option<f64>,
        workers: &Workers,
        write: WriteSplit<'_>,
    ) -> Result<u64> {
        let layout = &self.manifest.layout;
        let path = self.staged.file(Path::new(name).join(part_name(1, layout)))?;
        let mut output = Output::create(path)?.sync(true);
        let mut summed = Summed::new(&mut output);
        let count = summed.writer(layout, workers).erased(write)?;
        let checksum = summed.checksum();
        checksum.write(&self.staged.file(checksum_path(name, 1))?)?;
        self.manifest.splits.push(Share { name: name.into(), share, count, crc32: checksum.crc32 });
        output.commit().map(|()| count)
    }

    /// `layout` is the one with the size and the columns that were written.
    pub fn commit(self, layout: &Layout, claims: Claims) -> Result<()> {
        let manifest = ConvertedManifest {
            boxed: layout.size.box_text(),
            layout: layout.clone(),
            ..self.manifest
        };
        let json = sorted_json(&manifest)?;
        let card = Card {
            layout: layout.clone(),
            splits: manifest
                .splits
                .iter()
                .map(|split| (&*split.name, split.count.into()))
                .collect(),
            description: json.to_string(),
            records: match claims.knows_all_solutions {
                true => "Sudoku records. No puzzle or solution is in two splits.",
                false => "Sudoku records. No puzzle is in two splits.",
            },
            origin: "They were converted from other files with the Rust crate sudoku-gen.\n".into(),
            may_be_empty: claims.may_be_empty,
        };
        Output::publish(&self.staged.file(manifest::NAME)?, format!("{json:#}\n").as_bytes())?;
        Output::publish(&self.staged.file(card::NAME)?, card.text().as_bytes())?;
        Ok(self.staged.commit(manifest::NAME)?)
    }
}
