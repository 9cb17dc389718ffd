//! What any Rust program takes to start and end.

fn main() {}
