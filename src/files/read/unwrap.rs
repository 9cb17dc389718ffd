//! Opening an input: off come compression and encoding, and the first bytes say what is left.

use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read, Seek};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::error::ParseError;
use super::lines::Stream;
use super::options::Options;
use crate::base::error::context;
use crate::base::spill::temporary_file;

const SNIFFED_BYTES: usize = 4 << 10;

/// A file is binary if one in 32 of its first 512 bytes is a control character.
const JUDGED_BYTES: usize = 512;
const BYTES_PER_CONTROL: usize = 32;

/// A compressed file may unpack to this much, or to [`MOST_EXPANSION`] times its size.
const FREE_EXPANSION: u64 = 16 << 20;
const MOST_EXPANSION: u64 = 500;

/// Compressed files within each other.
const MOST_LAYERS: u32 = 2;

/// Signatures of files that we do not read, and what to do about each.
const REFUSED: [(&[u8], &str); 13] = [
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
    (b"\xff\xfe\0\0", "UTF-32 text; save it as UTF-8"),
    (b"\0\0\xfe\xff", "UTF-32 text; save it as UTF-8"),
];

pub enum Content {
    /// UTF-8 or any encoding that extends ASCII, and about how many bytes of it.
    Text {
        stream: Stream,
        size: Option<u64>,
    },
    OpenSudoku(Stream),
    Npy(Stream),
    Zip(Input),
    Parquet(Input),
}

/// Bytes that have not been looked at.
pub struct Input {
    pub stream: Stream,
    /// The same bytes, if they can be read in any order.
    pub regular_file: Option<File>,
    /// How many times they have been unpacked.
    pub layers: u32,
}

impl Input {
    pub fn new(stream: impl Read + Send + 'static) -> Self {
        Self { stream: Box::new(stream), regular_file: None, layers: 0 }
    }

    /// `stream` reads the same open file as `file`.
    pub fn with_file(stream: impl Read + Send + 'static, mut file: File) -> Self {
        let is_whole = file.metadata().is_ok_and(|metadata| metadata.is_file())
            && matches!(file.stream_position(), Ok(0));
        Self { regular_file: is_whole.then_some(file), ..Self::new(stream) }
    }

    /// Whether reading may have to wait for another program.
    pub fn is_live(&self) -> bool {
        self.regular_file.is_none()
    }

    /// What was unpacked from this input.
    pub fn inner(layers: u32, stream: impl Read + Send + 'static) -> Result<Self, ParseError> {
        if layers == MOST_LAYERS {
            return Err(ParseError::of_file("is compressed more than twice over; unpack it first"));
        }
        Ok(Self { layers: layers + 1, ..Self::new(stream) })
    }

    /// The bytes in a file, for a format that keeps its index at the end.
    pub fn into_file(mut self) -> io::Result<File> {
        self.regular_file.map_or_else(|| spool(&mut self.stream), Ok)
    }

    pub fn unwrap(mut self, options: &Options) -> Result<Content, ParseError> {
        let head = read_head(&mut self.stream, options.size().cells())?;
        self.stream = Box::new(Cursor::new(head.clone()).chain(self.stream));
        match head[..] {
            [0x1f, 0x8b, ..] => {
                let stream = Unpacking::new("gzip", self.stream, |packed| {
                    Ok(flate2::read::MultiGzDecoder::new(packed))
                })?;
                Self::inner(self.layers, stream)?.unwrap(options)
            }
            // A frame, or one of the skippable frames that parallel compressors put first.
            #[cfg(feature = "zstd")]
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                let stream = Unpacking::new("zstd", self.stream, |packed| {
                    let mut decoder = zstd::Decoder::new(packed)?;
                    decoder.window_log_max(options.largest_block.ilog2().min(30)).map(|()| decoder)
                })?;
                Self::inner(self.layers, stream)?.unwrap(options)
            }
            _ if head.starts_with(b"\x93NUMPY") => Ok(Content::Npy(self.stream)),
            _ if head.starts_with(b"PK\x03\x04") => Ok(Content::Zip(self)),
            _ if head.starts_with(b"PAR1\x15") => Ok(Content::Parquet(self)),
            _ => self.into_text(&head),
        }
    }

    fn into_text(self, head: &[u8]) -> Result<Content, ParseError> {
        if let Some((_, what)) = REFUSED.iter().find(|(signature, _)| head.starts_with(signature)) {
            return Err(ParseError::of_file(format!("is {what}")));
        }
        let mut size =
            self.regular_file.and_then(|file| file.metadata().ok()).map(|metadata| metadata.len());
        let mut stream = self.stream;
        let mut head = head.to_vec();
        if let Some(encoding) = utf16_of(&head) {
            stream =
                Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(stream));
            head = encoding.decode(&head).0.into_owned().into_bytes();
            size = size.map(|size| size / 2);
        }
        let is_opensudoku = memchr::memmem::find(&head, b"<opensudoku").is_some();
        // Later damage is found with its line.
        head.truncate(JUDGED_BYTES);
        let controls = head.iter().filter(|&&byte| byte < 9 || (14..26).contains(&byte)).count();
        if head.contains(&0) || controls * BYTES_PER_CONTROL > head.len() {
            return Err(ParseError::of_file(
                "is binary, and in no format that is read; save it as text or CSV",
            ));
        }
        Ok(if is_opensudoku { Content::OpenSudoku(stream) } else { Content::Text { stream, size } })
    }
}

/// The first bytes. A first line that could be a puzzle is enough, since its sender may be
/// waiting for the answer.
fn read_head(stream: &mut Stream, cells: usize) -> io::Result<Vec<u8>> {
    let mut head = vec![0; SNIFFED_BYTES];
    let mut filled = 0;
    while filled < head.len() {
        match stream.read(&mut head[filled..]) {
            Ok(0) => break,
            Ok(size) => filled += size,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        if filled > cells && memchr::memchr2(b'\n', b'\r', &head[cells..filled]).is_some() {
            break;
        }
    }
    head.truncate(filled);
    Ok(head)
}

/// By the byte-order mark, or else by the zero that each ASCII character has beside it.
fn utf16_of(head: &[u8]) -> Option<&'static Encoding> {
    let units = head.as_chunks::<2>().0;
    let is_mostly_ascii = |unit: fn([u8; 2]) -> u16| {
        2 * units.iter().filter(|&&pair| matches!(unit(pair), 9..127)).count() > units.len()
    };
    match head {
        [0xff, 0xfe, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] => Some(UTF_16BE),
        _ if is_mostly_ascii(u16::from_le_bytes) => Some(UTF_16LE),
        _ if is_mostly_ascii(u16::from_be_bytes) => Some(UTF_16BE),
        _ => None,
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
        "it expands past the limit of {MOST_EXPANSION} times its size; if that is meant, unpack it first"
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
