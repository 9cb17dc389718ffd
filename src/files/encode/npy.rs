//! The header of a NumPy array file, version 1.0.

/// Any count fits in this, and NumPy wants a multiple of 64.
const HEADER_SIZE: usize = 128;

/// The header for `count` records of one or two boards each.
pub fn header(count: u128, boards: usize) -> Vec<u8> {
    let shape =
        if boards == 1 { format!("({count}, 9, 9)") } else { format!("({count}, {boards}, 9, 9)") };
    let mut header = b"\x93NUMPY\x01\x00".to_vec();
    header.extend((HEADER_SIZE as u16 - 10).to_le_bytes());
    header
        .extend(format!("{{'descr': '|u1', 'fortran_order': False, 'shape': {shape}, }}").bytes());
    header.resize(HEADER_SIZE - 1, b' ');
    header.push(b'\n');
    header
}
