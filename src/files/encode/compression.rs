//! The ways in which text can be compressed.

use std::fs::File;
use std::io::{self, Read};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use crate::base::error::{Error, Result};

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
