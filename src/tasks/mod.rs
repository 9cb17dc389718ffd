//! One home for each thing that a user asks for.
//!
//! A task takes records from a seed or a reader, asks an engine for facts about them, and hands
//! finished rows to the one writer. This is the top floor, and may import all the others.

pub mod batch;
mod boards;
pub mod convert;
pub mod folder;
pub mod run;
pub mod score;
pub mod sequence;
pub mod stats;
pub mod steps;
pub mod stream;
pub mod verify;

// What several tasks share.
mod engine;
pub mod facts;
mod feed;
mod grid_encoder;
mod inputs;
mod job_size;
mod old_file;
mod repeats;
mod rows;
