//! Compressed text. A file is a series of blocks, each a whole gzip member or zstd frame, so
//! workers can compress them side by side.

use std::fs::File;
use std::io::{self, Read, Write};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use crate::base::error::{Error, Result};

/// On digits, higher levels take several times as long and save a few percent.
const GZIP_LEVEL: u32 = 3;

/// How a text format is compressed.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Compression {
    /// gzip, which everything reads.
    Gzip,
    /// Zstandard, which is far faster. It needs the `zstd` feature.
    Zstd,
}

impl Compression {
    /// The compression that a file's last extension stands for, in any letter case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        let is_named = |compression: &Self| compression.extension().eq_ignore_ascii_case(extension);
        Self::VARIANTS.iter().copied().find(is_named).or(crate::base::names::find(extension).ok())
    }

    /// The usual extension, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Gzip => "gz",
            Self::Zstd => "zst",
        }
    }

    pub(crate) fn pack(self, block: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip => {
                let level = flate2::Compression::new(GZIP_LEVEL);
                let mut member = flate2::write::GzEncoder::new(vec![], level);
                member.write_all(block).and_then(|()| member.finish())
            }
            #[cfg(feature = "zstd")]
            Self::Zstd => super::zstd_frame::pack(block, zstd::DEFAULT_COMPRESSION_LEVEL),
            #[cfg(not(feature = "zstd"))]
            Self::Zstd => Err(io::ErrorKind::Unsupported.into()),
        }
    }

    pub(crate) fn unpack(self, file: File) -> io::Result<Box<dyn Read>> {
        match self {
            Self::Gzip => Ok(Box::new(flate2::read::MultiGzDecoder::new(file))),
            #[cfg(feature = "zstd")]
            Self::Zstd => Ok(Box::new(zstd::Decoder::new(file)?)),
            #[cfg(not(feature = "zstd"))]
            Self::Zstd => Err(io::ErrorKind::Unsupported.into()),
        }
    }
}

/// It parses from its name or its extension.
impl FromStr for Compression {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::from_extension(text).map_or_else(|| crate::base::names::find(text), Ok)
    }
}
