//! One home for each thing that a user asks for: `run`, `answer`, `convert`, `score`, `verify`,
//! `stats`, `parts`, and `slices` and `boards` for boards in memory.
//!
//! A task takes records from a seed or a reader, asks an engine for facts about them, and hands
//! finished rows to the one writer. This is the top floor, and may import all the others.

mod answer;
mod boards;
pub mod convert;
pub mod other_columns;
pub mod parts;
pub mod run;
pub mod score;
mod slices;
pub mod stats;
pub mod verify;

// What several tasks share.
mod engine;
mod facts;
mod feed;
mod grid_encoder;
mod hrm;
mod inputs;
mod job_size;
mod old_file;
mod repeats;
mod rows;
