//! A source of rows for each form.

pub mod archive;
pub mod csv;
pub mod json;
pub mod npy;
#[cfg(feature = "parquet")]
pub mod parquet;
pub mod replies;
