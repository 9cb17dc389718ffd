//! Writes that end on a round offset.
//!
//! Linux gives the page cache large blocks only for aligned writes, which makes those a sixth
//! faster. So the tail of a large chunk is held back, uncopied, and goes out with the next.

use std::io::{self, ErrorKind, IoSlice, Write};

const ALIGNMENT: usize = 256 << 10;

/// Smaller chunks come too slowly for the write to matter, and a reader may be waiting.
const SMALLEST_HELD: usize = 128 << 10;

pub struct Aligned {
    /// The bytes from `start` on are still to be written.
    held: Vec<u8>,
    start: usize,
    /// How far past a round offset all bytes so far reach, held ones too.
    overhang: usize,
}

impl Aligned {
    pub fn new(header: Vec<u8>) -> Self {
        Self { overhang: header.len() % ALIGNMENT, held: header, start: 0 }
    }

    /// Takes the bytes, and may leave an older buffer in their place.
    pub fn write(&mut self, bytes: &mut Vec<u8>, out: &mut impl Write) -> io::Result<()> {
        self.overhang = (self.overhang + bytes.len()) % ALIGNMENT;
        let kept = if bytes.len() < SMALLEST_HELD { 0 } else { self.overhang.min(bytes.len()) };
        let cut = bytes.len() - kept;
        write_both(out, &self.held[self.start..], &bytes[..cut])?;
        std::mem::swap(&mut self.held, bytes);
        self.start = cut;
        Ok(())
    }

    pub fn flush(&mut self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&self.held[std::mem::replace(&mut self.start, self.held.len())..])
    }
}

fn write_both(out: &mut impl Write, first: &[u8], second: &[u8]) -> io::Result<()> {
    let mut slices = &mut [IoSlice::new(first), IoSlice::new(second)][..];
    IoSlice::advance_slices(&mut slices, 0);
    while !slices.is_empty() {
        match out.write_vectored(slices) {
            Ok(0) => return Err(ErrorKind::WriteZero.into()),
            Ok(written) => IoSlice::advance_slices(&mut slices, written),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes only part of each write, as a pipe may.
    struct Sips(Vec<u8>);

    impl Write for Sips {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.write(&bytes[..bytes.len().min(70_001)])
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn all_bytes_arrive_in_order_and_large_writes_end_aligned() {
        let mut rng = crate::testing::rng(16);
        let mut expected = b"header".to_vec();
        let mut aligned = Aligned::new(expected.clone());
        let mut out = Sips(vec![]);
        for _ in 0..60 {
            let size = rng.below(3) * rng.below(ALIGNMENT);
            let mut bytes: Vec<u8> = (0..size).map(|_| rng.below(256) as u8).collect();
            expected.extend(&bytes);
            aligned.write(&mut bytes, &mut out).unwrap();
            assert!(size < ALIGNMENT || out.0.len().is_multiple_of(ALIGNMENT));
        }
        aligned.flush(&mut out).unwrap();
        assert!(out.0 == expected);
    }
}
