//! The names of a folder's files, and listing them.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use crate::base::error::{Result, context};
use crate::files::encode::Layout;

pub const MANIFEST: &str = "manifest.json";
pub const CARD: &str = "README.md";

/// The folder of checksums. It is hidden and outside the splits, so that loaders and globs skip it.
pub const CHECKSUMS: &str = ".checksums";

/// The path of a part from the top of the folder. Without splits, `split` is empty.
pub fn part_path(split: &str, part: u32, layout: &Layout) -> PathBuf {
    Path::new(split).join(format!("part-{part:05}.{}", layout.extension()))
}

/// The path of a part's checksum from the top of the folder.
pub fn checksum_path(split: &str, part: u32) -> PathBuf {
    [CHECKSUMS, split, &format!("part-{part:05}.sum")].iter().collect()
}

pub fn is_part(path: &Path) -> bool {
    matches!(name_of(path).as_encoded_bytes().strip_prefix(b"part-"), Some([b'0'..=b'9', ..]))
}

pub fn name_of(path: &Path) -> &OsStr {
    path.file_name().unwrap_or_default()
}

/// The files that a loader would take for parts, sorted: those in `top` that are named like parts, and all visible
/// files in the folders of the splits.
pub fn list_parts(
    top: Option<&Path>,
    splits: impl Iterator<Item = PathBuf>,
) -> Result<Vec<PathBuf>> {
    let mut paths = top.map_or(Ok(vec![]), list)?;
    paths.retain(|path| is_part(path));
    for split in splits.filter(|split| split.exists()) {
        paths.extend(
            list(&split)?
                .into_iter()
                .filter(|path| !name_of(path).as_encoded_bytes().starts_with(b".")),
        );
    }
    paths.sort_unstable();
    Ok(paths)
}

pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    Ok(paths.map_err(|error| context(format_args!("cannot list {}", folder.display()), error))?)
}
