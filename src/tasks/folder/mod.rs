//! Datasets that are folders: the parts of a run, the splits of a conversion, and HRM's folder.
//!
//! Each kind has its own way of being written. All are read through one [`Folder`].

mod card;
mod checksum;
mod command;
mod converted;
mod file;
mod hrm;
mod listing;
mod manifest;
mod names;
mod parts;
mod read;
mod write;

pub use converted::{Claims, NewFolder};
pub use file::{PartFile, ReadSoFar};
pub use hrm::{NewHrmFolder, TRAIN};
pub use listing::{Folder, Listing};
pub use parts::Parts;

use crate::base::error::Result;
use crate::files::write::Writer;

/// Writes a split's file, and returns how many records it has.
pub type WriteSplit<'a> = &'a mut dyn FnMut(Writer<'_>) -> Result<u64>;
