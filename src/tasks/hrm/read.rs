//! Reading such a folder, or one of its splits, as one input.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{ARRAYS, METADATA, TRAIN};
use crate::base::error::ReadError;
use crate::board::{Board, Size};
use crate::files::read::{
    Options, Origin, ParseError, Reader, Record, Records, Source, array_rows,
};

pub struct HrmFolder {
    /// Names and folders: `train` first, and the others by name.
    splits: Vec<(String, PathBuf)>,
}

impl HrmFolder {
    /// It is `None` unless the folder, or one directly in it, has the metadata or the puzzles.
    pub fn find(path: &Path) -> Option<Self> {
        let as_split = |folder: PathBuf| {
            [METADATA, ARRAYS[0]].iter().find(|file| folder.join(file).is_file())?;
            // A link keeps its own name, and `.` has none.
            let full = fs::canonicalize(&folder).ok()?;
            let name = folder.file_name().or(full.file_name())?.to_string_lossy().into_owned();
            Some((name, folder))
        };
        if path.join(crate::tasks::parts::MANIFEST).exists() {
            return None;
        }
        let mut splits = Vec::from_iter(as_split(path.into()));
        if splits.is_empty() {
            let entries = fs::read_dir(path).ok()?.flatten();
            splits.extend(entries.filter_map(|entry| as_split(entry.path())));
        }
        splits.sort_by_key(|(name, _)| (name != TRAIN, name.clone()));
        (!splits.is_empty()).then_some(Self { splits })
    }

    /// The files that have its boards.
    pub fn arrays(&self) -> impl Iterator<Item = PathBuf> {
        self.splits.iter().flat_map(|(_, folder)| ARRAYS.map(|name| folder.join(name)))
    }

    pub fn into_reader(self, name: &str) -> Result<Reader, ReadError> {
        let unread = self.splits.iter().map(|(_, folder)| Split::open(folder));
        let unread = unread.collect::<Result<Vec<_>, _>>()?;
        let count = unread.iter().map(|split| split.rows).sum();
        let start = move |options: &Options| -> Box<dyn Source> {
            let (unread, options) = (unread.into_iter(), options.clone());
            Box::new(HrmSource { unread, current: None, options, size: None, count, taken: 0 })
        };
        let files = self.arrays().collect();
        let origin =
            Origin { splits: self.splits, files, token_rows: Some(count), ..Origin::default() };
        Ok(Reader::of_folder(name, origin, Box::new(start)))
    }
}

struct Split {
    folder: PathBuf,
    size: Size,
    rows: u64,
}

type Boards = Box<dyn Iterator<Item = Result<Record<Board>, ReadError>> + Send>;

impl Split {
    /// Makes at once the checks that need no reading.
    fn open(folder: &Path) -> Result<Self, ReadError> {
        let blame = |name: &str| {
            let file = folder.join(name).display().to_string();
            move |error: ParseError| error.in_file(&file)
        };
        let size = size_in(&folder.join(METADATA)).map_err(blame(METADATA))?;
        let [inputs, labels] =
            ARRAYS.map(|name| array_rows(&folder.join(name), size).map_err(blame(name)));
        let (rows, labels) = (inputs?, labels?);
        if labels != rows {
            let cause = format!("has {labels} rows, but {} has {rows}", ARRAYS[0]);
            return Err(blame(ARRAYS[1])(ParseError::of_file(cause)));
        }
        Ok(Self { folder: folder.into(), size, rows })
    }

    fn boards(&self, options: &Options) -> Result<[Boards; 2], ParseError> {
        // The user may know the box, which HRM's own files do not give.
        let is_open = self.size.has_usual_box();
        let size = options.given_size.filter(|given| is_open && given.side() == self.size.side());
        let size = size.map_or_else(|| options.agree_with(self.size), Ok)?;
        let [inputs, labels] = ARRAYS.map(|name| -> Result<Boards, ReadError> {
            let mut reader = Reader::open(self.folder.join(name))?.size_and_box(size);
            reader.options.token_rows = Some(self.rows);
            Ok(Box::new(reader.boards()))
        });
        Ok([inputs?, labels?])
    }
}

/// The size of the boards that a split's metadata describes.
fn size_in(path: &Path) -> Result<Size, ParseError> {
    #[derive(Deserialize)]
    struct Metadata {
        seq_len: usize,
        vocab_size: usize,
        /// Our own key, for a box that is not the usual one.
        r#box: Option<String>,
    }

    let Metadata { seq_len, vocab_size, r#box } =
        serde_json::from_slice(&fs::read(path)?).map_err(ParseError::of_file)?;
    let size =
        Size::with_cells(seq_len).filter(|size| size.tokens() == vocab_size).ok_or_else(|| {
            ParseError::of_file(format!(
                "no sudoku has a seq_len of {seq_len} and a vocab_size of {vocab_size}"
            ))
        })?;
    let with_box = |text: String| size.with_box(Size::parse_box(&text)?);
    r#box.map_or(Ok(size), with_box).map_err(ParseError::of_file)
}

struct HrmSource {
    unread: std::vec::IntoIter<Split>,
    current: Option<[Boards; 2]>,
    options: Options,
    /// That of the first board.
    size: Option<Size>,
    count: u64,
    taken: u64,
}

impl Source for HrmSource {
    fn read(&mut self, records: &mut Records, _: usize) -> Result<bool, ParseError> {
        let Some([inputs, labels]) = &mut self.current else {
            let Some(split) = self.unread.next() else { return Ok(false) };
            self.current = Some(split.boards(&self.options)?);
            return Ok(true);
        };
        let (input, label) = (inputs.next().transpose()?, labels.next().transpose()?);
        let Some((input, label)) = input.zip(label) else {
            self.current = None;
            return Ok(true);
        };
        self.taken += 1;
        let size = *self.size.get_or_insert(input.puzzle.size());
        if let Some(other) =
            [&input, &label].map(|row| row.puzzle.size()).iter().find(|&&own| own != size)
        {
            return Err(ParseError::at(
                self.taken,
                format!("this board is {other}, unlike the first"),
            ));
        }
        records.push(Record { solution: Some(label.puzzle), line: self.taken, ..input });
        Ok(true)
    }

    fn expected(&self) -> Option<u64> {
        Some(self.count)
    }
}
