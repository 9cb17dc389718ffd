//! Opening an input, and telling from its first bytes what it is.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Damage, Lines};

pub type Stream = Box<dyn Read + Send>;

const SNIFFED_BYTES: u64 = 512;

/// Signatures of files that we do not read, and what to do about each.
const REFUSED: [(&[u8], &str); 13] = [
    (b"\x1f\x8b", "gzip-compressed; unpack it first, or pipe it through `gzip -dc`"),
    (b"\x28\xb5\x2f\xfd", "zstd-compressed; unpack it first, or pipe it through `zstd -dc`"),
    (b"\xfd7zXZ", "xz-compressed; unpack it first, or pipe it through `xz -dc`"),
    (b"BZh9", "bzip2-compressed; unpack it first, or pipe it through `bzip2 -dc`"),
    (b"\x04\x22\x4d\x18", "lz4-compressed; unpack it first, or pipe it through `lz4 -dc`"),
    (b"7z\xbc\xaf", "a compressed 7z archive; unpack it first"),
    (b"PK\x03\x04", "a compressed zip archive, such as .xlsx or .npz; unpack it or save it as CSV"),
    (b"\xd0\xcf\x11\xe0", "a binary Office document; save it as CSV"),
    (b"%PDF", "a binary PDF document, not text"),
    (b"\x89PNG", "a binary PNG image, not text"),
    (b"\xff\xd8\xff", "a binary JPEG image, not text"),
    (b"\xff\xfe\0\0", "UTF-32 text; save it as UTF-8"),
    (b"\0\0\xfe\xff", "UTF-32 text; save it as UTF-8"),
];

pub enum Content {
    /// UTF-8 or any encoding that extends ASCII, and about how many bytes of it.
    Text {
        stream: Stream,
        size: Option<u64>,
    },
    Npy(Stream),
    #[cfg(feature = "parquet")]
    Parquet(File),
}

/// Bytes that have not been looked at.
pub struct Input {
    stream: Stream,
    /// The same bytes, if they can be read in any order.
    regular_file: Option<File>,
}

impl Input {
    pub fn new(stream: impl Read + Send + 'static) -> Self {
        Self { stream: Box::new(stream), regular_file: None }
    }

    pub fn open(path: &Path) -> Result<Self, Damage> {
        if path.is_dir() {
            return Err(Damage::of_file("is a directory, not a file"));
        }
        let file = File::open(path)?;
        let regular_file = file.metadata()?.is_file().then(|| file.try_clone()).transpose()?;
        Ok(Self { regular_file, ..Self::new(file) })
    }

    /// The lines of a text file, in whichever encoding.
    pub fn lines(self) -> Result<Lines, Damage> {
        match self.sniff()? {
            Content::Text { stream, .. } => Ok(Lines::new(stream)),
            _ => Err(Damage::of_file("is binary, not text")),
        }
    }

    pub(super) fn sniff(mut self) -> Result<Content, Damage> {
        let mut head = vec![];
        self.stream.by_ref().take(SNIFFED_BYTES).read_to_end(&mut head)?;
        if let Some((_, what)) = REFUSED.iter().find(|(signature, _)| head.starts_with(signature)) {
            return Err(Damage::of_file(format!("is {what}")));
        }
        let stream = Box::new(Cursor::new(head.clone()).chain(self.stream));
        if head.starts_with(b"\x93NUMPY") {
            return Ok(Content::Npy(stream));
        }
        if head.starts_with(b"PAR1\x15") {
            #[cfg(feature = "parquet")]
            return Ok(Content::Parquet(self.regular_file.map_or_else(|| spool(stream), Ok)?));
            #[cfg(not(feature = "parquet"))]
            return Err(Damage::of_file("is Parquet, which this build has no support for"));
        }
        let size = self.regular_file.and_then(|file| file.metadata().ok()).map(|it| it.len());
        if let Some(encoding) = utf16_of(&head) {
            let mut decoder = DecodeReaderBytesBuilder::new();
            let stream = Box::new(decoder.encoding(Some(encoding)).build(stream));
            return Ok(Content::Text { stream, size: size.map(|size| size / 2) });
        }
        let controls = head.iter().filter(|&&byte| byte < 9 || (14..26).contains(&byte)).count();
        if head.contains(&0) || controls * 32 > head.len() {
            return Err(Damage::of_file("is binary, not text"));
        }
        Ok(Content::Text { stream, size })
    }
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

/// Parquet keeps its index at the end, so a pipe has to be saved first.
#[cfg(feature = "parquet")]
fn spool(mut stream: Stream) -> std::io::Result<File> {
    let mut file = tempfile::tempfile()?;
    std::io::copy(&mut stream, &mut file)?;
    Ok(file)
}
