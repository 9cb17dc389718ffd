//! Reading such a folder, or one of its splits, as one input.

use std::path::{Path, PathBuf};
use std::{fs, iter};

use serde::Deserialize;

use super::{ARRAYS, METADATA, TRAIN};
use crate::base::error::ReadError;
use crate::board::{Board, Size};
use crate::files::read::{Options, Origin, Reader, Record, Source, Supplied, array_rows};

pub struct HrmFolder {
    /// Names and folders: `train` first, and the others by name.
    pub splits: Vec<(String, PathBuf)>,
}

impl HrmFolder {
    /// Finds the splits. It is `None` unless this folder, or a folder directly in it, has HRM's metadata or puzzles.
    pub fn find(path: &Path) -> Option<Self> {
        let as_split = |folder: PathBuf| {
            [METADATA, ARRAYS[0]].iter().find(|file| folder.join(file).is_file())?;
            // A link keeps its own name, and `.` has none.
            let full = fs::canonicalize(&folder).ok()?;
            let name = folder.file_name().or(full.file_name())?.to_string_lossy().into_owned();
            Some((name, folder))
        };
        let mut splits = Vec::from_iter(as_split(path.into()));
        if splits.is_empty() {
            let entries = fs::read_dir(path).ok()?.flatten();
            splits.extend(entries.filter_map(|entry| as_split(entry.path())));
        }
        splits.sort_by_key(|(name, _)| (name != TRAIN, name.clone()));
        (!splits.is_empty()).then_some(Self { splits })
    }

    pub fn into_reader(self, name: &str, origin: Origin) -> Result<Reader, ReadError> {
        let splits = self
            .splits
            .iter()
            .map(|(_, folder)| Split::open(folder))
            .collect::<Result<Vec<_>, _>>()?;
        let count = splits.iter().map(|split| split.rows).sum();
        let files =
            splits.iter().flat_map(|split| ARRAYS.map(|name| split.folder.join(name))).collect();
        let start = move |options: &Options| -> Box<dyn Source> {
            let options = options.clone();
            let open = move |split: Split| {
                split.records(&options).unwrap_or_else(|error| Box::new(iter::once(Err(error))))
            };
            Box::new(Supplied::new(splits.into_iter().flat_map(open), count))
        };
        Ok(Reader::of_folder(
            name,
            Origin { files, token_rows: Some(count), ..origin },
            Box::new(start),
        ))
    }
}

struct Split {
    folder: PathBuf,
    size: Size,
    rows: u64,
}

type SplitRecords = Box<dyn Iterator<Item = Result<Record<Board>, ReadError>> + Send>;

impl Split {
    /// Makes the checks that need no records, so that a bad split fails before any work.
    fn open(folder: &Path) -> Result<Self, ReadError> {
        let blame = |name: &str| {
            let file = folder.join(name).display().to_string();
            move |error: ReadError| error.in_file(&file)
        };
        let size = size_in(&folder.join(METADATA)).map_err(blame(METADATA))?;
        let [inputs, labels] =
            ARRAYS.map(|name| array_rows(&folder.join(name), size).map_err(blame(name)));
        let (rows, labels) = (inputs?, labels?);
        if labels != rows {
            let cause = format!("has {labels} rows, but {} has {rows}", ARRAYS[0]);
            return Err(blame(ARRAYS[1])(ReadError::of_file(cause)));
        }
        Ok(Self { folder: folder.into(), size, rows })
    }

    fn records(&self, options: &Options) -> Result<SplitRecords, ReadError> {
        // The user may know the box, which HRM's own files do not give.
        let is_open = self.size.has_usual_box();
        let size = options.given_size.filter(|given| is_open && given.side() == self.size.side());
        let size = size.map_or_else(|| options.agree_with(self.size), Ok)?;
        let [inputs, labels] = ARRAYS.map(|name| {
            let mut reader = Reader::open(self.folder.join(name))?.size_and_box(size);
            reader.options.token_rows = Some(self.rows);
            Ok::<_, ReadError>(reader.boards())
        });
        Ok(Box::new(inputs?.zip(labels?).map(|(input, label)| {
            let input = input?;
            Ok(Record { solution: Some(label?.puzzle), ..input })
        })))
    }
}

/// The size of the boards that a split's metadata describes.
fn size_in(path: &Path) -> Result<Size, ReadError> {
    #[derive(Deserialize)]
    struct Metadata {
        seq_len: usize,
        vocab_size: usize,
        /// Our own key, for a box that is not the usual one.
        r#box: Option<String>,
    }

    let Metadata { seq_len, vocab_size, r#box } =
        serde_json::from_slice(&fs::read(path)?).map_err(ReadError::of_file)?;
    let size =
        Size::with_cells(seq_len).filter(|size| size.tokens() == vocab_size).ok_or_else(|| {
            ReadError::of_file(format!(
                "no sudoku has a seq_len of {seq_len} and a vocab_size of {vocab_size}"
            ))
        })?;
    let with_box = |text: String| size.with_box(Size::parse_box(&text)?);
    r#box.map_or(Ok(size), with_box).map_err(ReadError::of_file)
}
