//! Arrays in Fortran order, as pandas makes them.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use crate::files::read::error::{Parsed, ReadError};

/// The bytes that are turned from Fortran order into C order at a time.
const TRANSPOSED: usize = 1 << 20;

/// Each element of a record lies in a *plane* with that element of all other records.
pub struct Fortran {
    file: File,
    count: u64,
    element_size: usize,
    /// For each element of a record in C order, its plane.
    planes: Vec<u64>,
    /// A piece of each plane, and the records that the pieces cover.
    pieces: Vec<u8>,
    covered: std::ops::Range<u64>,
}

impl Fortran {
    pub fn new(
        file: File,
        shape: &[u64],
        count: u64,
        record_size: usize,
        element_size: usize,
    ) -> Parsed<Self> {
        if count.checked_mul(record_size as u64) != Some(file.metadata()?.len()) {
            return Err(ReadError::of_file(format!(
                "the array is not as long as its {count} records"
            )));
        }
        let axes = if shape.first() == Some(&count) { &shape[1..] } else { shape };
        let plane = |element: u64| {
            let step =
                |(plane, rest): (u64, u64), &size: &u64| (plane * size + rest % size, rest / size);
            axes.iter().rev().fold((0, element), step).0
        };
        let planes = (0..(record_size / element_size) as u64).map(plane).collect();
        Ok(Self { file, count, element_size, planes, pieces: vec![], covered: 0..0 })
    }

    pub fn read(&mut self, record: u64, raw: &mut [u8]) -> io::Result<()> {
        let size = self.element_size;
        if !self.covered.contains(&record) {
            let records = (self.count - record).min((TRANSPOSED / raw.len()).max(1) as u64);
            self.covered = record..record + records;
            self.pieces.resize(records as usize * raw.len(), 0);
            for (piece, plane) in self.pieces.chunks_mut(records as usize * size).zip(&self.planes)
            {
                self.file.seek(SeekFrom::Start((plane * self.count + record) * size as u64))?;
                self.file.read_exact(piece)?;
            }
        }
        let at = (record - self.covered.start) as usize * size;
        let pieces = self.pieces.len() / self.planes.len();
        for (element, piece) in raw.chunks_mut(size).zip(self.pieces.chunks(pieces)) {
            element.copy_from_slice(&piece[at..at + size]);
        }
        Ok(())
    }
}
