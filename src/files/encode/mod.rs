//! From records to bytes. Workers use an [`Encoder`]; the writer puts its chunks in a [`Sink`].

mod aligned;
mod columns;
mod compression;
mod encoder;
mod explanation;
mod html;
mod kind;
mod layout;
mod npy;
#[cfg(feature = "parquet")]
mod parquet;
mod sink;
mod stencil;
mod table;
mod text;

pub use columns::{Column, Field, Remark, Row};
pub use compression::Compression;
pub use encoder::{Chunk, Encoder};
pub use explanation::Explanation;
pub use kind::Format;
pub use layout::{Layout, LineEnding};
pub use sink::{Amend, Sink};
pub use stencil::{Spread, Stencil, Stenciller};
