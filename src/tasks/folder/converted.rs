//! Writing a folder of splits for a conversion, whole or not at all.

use std::path::Path;

use super::WriteSplit;
use super::card::Card;
use super::checksum::Summed;
use super::manifest::{CONVERTED, ConvertedManifest, Share};
use super::names::{CARD, MANIFEST, checksum_path, part_path};
use crate::base::error::{Error, Result};
use crate::base::pipeline::Workers;
use crate::files::encode::{Field, Format, Layout};
use crate::files::output::{Output, StagedFolder};
use crate::tasks::run::{FORMAT_VERSION, sorted_json};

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

impl NewFolder {
    pub fn create(path: &Path, layout: &Layout, seed: Option<u64>) -> Result<Self> {
        if layout.format == Format::Html {
            return Err(Error::Impossible("splits cannot be html, which is not read back".into()));
        }
        let manifest = ConvertedManifest {
            format_version: FORMAT_VERSION,
            kind: CONVERTED.into(),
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
        let path = self.staged.file(part_path(name, 1, layout))?;
        let mut output = Output::create(path)?.sync(true);
        let mut summed = Summed::new(&mut output);
        let count = write(summed.writer(layout, workers))?;
        let checksum = summed.checksum();
        checksum.write(&self.staged.file(checksum_path(name, 1))?)?;
        self.manifest.splits.push(Share { name: name.into(), share, count, crc32: checksum.crc32 });
        output.commit().map(|()| count)
    }

    /// Puts the folder in place. `layout` has the size and the columns that were written.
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
        Output::publish(&self.staged.file(MANIFEST)?, format!("{json:#}\n").as_bytes())?;
        Output::publish(&self.staged.file(CARD)?, card.text().as_bytes())?;
        Ok(self.staged.commit(MANIFEST)?)
    }
}
