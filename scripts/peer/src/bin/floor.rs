//! The write floor: `floor PATH BYTES [TARGET]` creates a file, preallocates it and fills it from
//! one reused buffer. With a target, it then renames the file over that.

use std::error::Error;
use std::fs::File;
use std::io::Write;

use rustix::fs::{FallocateFlags, fallocate};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, bytes, target @ ..] = &arguments[..] else {
        return Err("usage: floor PATH BYTES [TARGET]".into());
    };
    let mut left: usize = bytes.parse()?;
    let mut file = File::create_new(path)?;
    fallocate(&file, FallocateFlags::empty(), 0, left as u64)?;
    let buffer = vec![b'1'; 512 << 10];
    while left > 0 {
        let size = left.min(buffer.len());
        file.write_all(&buffer[..size])?;
        left -= size;
    }
    Ok(target.first().map_or(Ok(()), |target| std::fs::rename(path, target))?)
}
