//! The header of a NumPy array file, version 1.0.

use crate::board::Size;

/// Any count fits in this, and NumPy wants a multiple of 64.
const HEADER_SIZE: usize = 128;

/// The header for `count` records of one or two boards each.
pub fn boards_header(count: u128, boards: usize, size: Size) -> Vec<u8> {
    let pairs = if boards == 1 { String::new() } else { format!("{boards}, ") };
    array_header("|u1", &format!("({count}, {pairs}{0}, {0})", size.side()))
}

/// The header for any type and shape, both as Python writes them.
pub fn array_header(descr: &str, shape: &str) -> Vec<u8> {
    let mut header = b"\x93NUMPY\x01\x00".to_vec();
    header.extend((HEADER_SIZE as u16 - 10).to_le_bytes());
    header.extend(
        format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}, }}").bytes(),
    );
    header.resize(HEADER_SIZE - 1, b' ');
    header.push(b'\n');
    header
}
