//! The folder that the Hierarchical Reasoning Model and the Tiny Recursive Model load.
//!
//! ```text
//! identifiers.json
//! train/dataset.json
//! train/all__inputs.npy, all__labels.npy   a row of tokens for each puzzle, and for its solution
//! train/all__*_indices.npy                 which rows are copies of one puzzle
//! ```
//!
//! A *token* is a cell plus 1, so that 0 is left for padding.

mod read;
mod write;

pub use read::HrmFolder;
pub use write::NewHrmFolder;

/// The only split that is augmented. An input that belongs to no split joins it.
pub const TRAIN: &str = "train";

pub const IDENTIFIERS: &str = "identifiers.json";
const METADATA: &str = "dataset.json";

/// The puzzles, and their solutions.
const ARRAYS: [&str; 2] = ["all__inputs.npy", "all__labels.npy"];
