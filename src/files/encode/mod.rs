//! From rows to bytes. Workers fill a [`Chunk`] with an [`Encoder`], and the writer puts the chunks
//! in a [`Sink`], which adds the header and the footer.

mod aligned;
mod checks;
mod chunk;
mod columns;
mod compression;
mod destination;
mod encoder;
mod explanation;
mod html;
mod kept;
mod kind;
mod layout;
mod note;
mod npy;
#[cfg(feature = "parquet")]
mod parquet;
mod path;
mod row;
mod rules;
mod settle;
mod sink;
mod strings;
mod table;
mod text;
#[cfg(feature = "zstd")]
pub mod zstd_frame;

pub use chunk::Chunk;
pub use columns::{Column, Field, Speciality, ValueType};
pub use compression::Compression;
pub use destination::{Amend, Counted, Destination};
pub use encoder::Encoder;
pub use explanation::{Explanation, steps_as_thoughts};
pub use html::PAGE_START;
pub use kind::Format;
pub use layout::{Layout, LineEnding};
pub use note::{Note, NoteKind};
pub use npy::array_header;
#[cfg(feature = "parquet")]
pub use parquet::{BOX_KEY, SYMBOLS_KEY, count_leaves, has_our_columns};
pub use path::LayoutChoice;
pub use row::{Reasoning, Remark, Row, ScoredAnswer, Shown};
pub use rules::{RULES_START, statement};
pub use settle::Treatment;
pub use sink::Sink;
pub use strings::{BoardStyle, Think};
