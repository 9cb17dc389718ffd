//! From bytes to records, and from rows back to bytes. `read` parses any input, `encode` has the
//! formats, `write` takes one file through the pipeline, and `output` puts it in place safely. `kept` carries
//! the input's own columns from `read` to `encode`.
//!
//! It solves, grades and rates nothing: a row arrives with all that it will show. It may import
//! `board` and `base`, and from an engine the types of its results, such as a grade or a step.

pub mod encode;
pub mod kept;
pub mod output;
pub mod read;
pub mod write;
