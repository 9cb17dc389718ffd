//! Opening an input: off come compression and encoding, and the first bytes say what is left.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::error::{Parsed, ReadError};
use super::lines::{Lines, Stream};
use super::options::Options;
use crate::base::error::context;
use crate::base::spill::temporary_file;

const LONGEST_SIGNATURE: usize = 32;

/// A compressed file may unpack to this much, or to [`MOST_EXPANSION`] times its size.
const FREE_EXPANSION: u64 = 16 << 20;
const MOST_EXPANSION: u64 = 500;

/// Compressed files within each other.
const MOST_LAYERS: u32 = 2;

pub const TORCH_FILE: &str =
    "a file of torch.save; load it in Python, and save its arrays with numpy.savez";

/// Signatures of files that we do not read, and what to do about each.
const REFUSED: [(&[u8], &str); 12] = [
    (
        b"\x28\xb5\x2f\xfd",
        "zstd-compressed, which this build cannot read; pipe it through `zstd -dc`",
    ),
    (b"\xfd7zXZ", "xz-compressed; unpack it first, or pipe it through `xz -dc`"),
    (b"BZh9", "bzip2-compressed; unpack it first, or pipe it through `bzip2 -dc`"),
    (b"\x04\x22\x4d\x18", "lz4-compressed; unpack it first, or pipe it through `lz4 -dc`"),
    (b"7z\xbc\xaf", "a compressed 7z archive; unpack it first"),
    (b"\xd0\xcf\x11\xe0", "a binary Office document; save it as CSV"),
    (b"%PDF", "a binary PDF document; copy its puzzles into a text file"),
    (
        b"<!DOCTYPE html>\n<html lang=\"en\">",
        "an HTML page, which is only for viewing; use another format",
    ),
    (b"version https://git-lfs", "a Git LFS pointer, not the data; run `git lfs pull`"),
    (b"\x89PNG", "a binary PNG image; type its puzzle into a text file"),
    (b"\xff\xd8\xff", "a binary JPEG image; type its puzzle into a text file"),
    (b"\x80\x02\x8a", TORCH_FILE),
];

pub enum Content {
    /// Text in UTF-8, or in any encoding that extends ASCII.
    Text(Lines),
    Npy(Stream),
    Zip(Input),
    Parquet(Input),
}

/// Bytes that have not been looked at.
pub struct Input {
    pub stream: Stream,
    /// A second handle to the same bytes, if they can be read in any order.
    pub regular_file: Option<File>,
    /// How many times they have been unpacked.
    pub layers: u32,
    /// Whether reading may have to wait for another program.
    pub is_live: bool,
}

impl Input {
    pub fn new(stream: impl Read + Send + 'static) -> Self {
        Self { stream: Box::new(stream), regular_file: None, layers: 0, is_live: true }
    }

    /// `stream` reads the same open file as `file`.
    pub fn with_file(stream: impl Read + Send + 'static, mut file: File) -> Self {
        let is_whole = file.metadata().is_ok_and(|metadata| metadata.is_file())
            && matches!(file.stream_position(), Ok(0));
        Self { regular_file: is_whole.then_some(file), is_live: !is_whole, ..Self::new(stream) }
    }

    /// What was unpacked from an input that had these layers.
    pub fn inner(layers: u32, is_live: bool, stream: impl Read + Send + 'static) -> Parsed<Self> {
        if layers == MOST_LAYERS {
            return Err(ReadError::of_file("is compressed more than twice over; unpack it first"));
        }
        Ok(Self { layers: layers + 1, is_live, ..Self::new(stream) })
    }

    /// The bytes in a file, for a format that keeps its index at the end.
    pub fn into_file(mut self) -> io::Result<File> {
        self.regular_file.map_or_else(|| spool(&mut self.stream), Ok)
    }

    #[cfg_attr(not(feature = "zstd"), expect(clippy::only_used_in_recursion))]
    pub fn unwrap(mut self, options: &Options) -> Parsed<Content> {
        // A whole line is enough, since its sender may be waiting for the answer.
        let mut lines = Lines::new(self.stream);
        let head = lines.peek(|it| it.len() >= LONGEST_SIGNATURE || it.ends_with(b"\n"))?.to_vec();
        self.stream = lines.into_stream();
        match head[..] {
            [0x1f, 0x8b, ..] => {
                let stream = Unpacking::new("gzip", self.stream, |packed| {
                    Ok(flate2::read::MultiGzDecoder::new(packed))
                })?;
                Self::inner(self.layers, self.is_live, stream)?.unwrap(options)
            }
            // A frame, or one of the skippable frames that parallel compressors put first.
            #[cfg(feature = "zstd")]
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                let stream = Unpacking::new("zstd", self.stream, |packed| {
                    let mut decoder = zstd::Decoder::new(packed)?;
                    decoder.window_log_max(options.largest_block.ilog2().min(30)).map(|()| decoder)
                })?;
                Self::inner(self.layers, self.is_live, stream)?.unwrap(options)
            }
            _ if head.starts_with(b"\x93NUMPY") => Ok(Content::Npy(self.stream)),
            _ if head.starts_with(b"PK\x03\x04") => Ok(Content::Zip(self)),
            _ if head.starts_with(b"PAR1\x15") => Ok(Content::Parquet(self)),
            _ => self.into_text(&head),
        }
    }

    fn into_text(self, head: &[u8]) -> Parsed<Content> {
        if let Some((_, what)) = REFUSED.iter().find(|(signature, _)| head.starts_with(signature)) {
            return Err(ReadError::of_file(format!("is {what}")));
        }
        let mut decoder = DecodeReaderBytesBuilder::new();
        let decoded = decoder.utf8_passthru(true).strip_bom(true).build(self.stream);
        let mut lines = Lines::new(Box::new(decoded));
        lines.length = self.regular_file.and_then(|file| Some(file.metadata().ok()?.len()));
        lines.is_live = self.is_live;
        Ok(Content::Text(lines))
    }
}

pub fn spool(stream: &mut impl Read) -> io::Result<File> {
    let mut file = temporary_file()?;
    io::copy(stream, &mut file)?;
    file.rewind().map(|()| file)
}

pub fn check_expansion(packed: u64, unpacked: u64) -> io::Result<()> {
    if unpacked <= FREE_EXPANSION.max(packed.saturating_mul(MOST_EXPANSION)) {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "it expands past the limit of {MOST_EXPANSION} times its size; if the file really is that large, unpack it first"
    )))
}

/// A decompressor that names its errors, and stops at the limit of expansion.
struct Unpacking<D> {
    name: &'static str,
    decoder: D,
    packed: Arc<AtomicU64>,
    unpacked: u64,
}

struct Packed(Stream, Arc<AtomicU64>);

impl<D> Unpacking<D> {
    fn new(
        name: &'static str,
        stream: Stream,
        start: impl FnOnce(Packed) -> io::Result<D>,
    ) -> io::Result<Self> {
        let packed = Arc::<AtomicU64>::default();
        Ok(Self { name, decoder: start(Packed(stream, packed.clone()))?, packed, unpacked: 0 })
    }
}

impl<D: Read> Read for Unpacking<D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.decoder.read(buffer);
        let size = read.map_err(|error| {
            context(format_args!("cannot unpack the {} data", self.name), error)
        })?;
        self.unpacked += size as u64;
        check_expansion(self.packed.load(Relaxed), self.unpacked).map(|()| size)
    }
}

impl Read for Packed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&size| _ = self.1.fetch_add(size as u64, Relaxed))
    }
}
