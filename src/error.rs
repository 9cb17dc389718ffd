//! The library's one error type.

use std::io;

/// What can go wrong. Each message names the cause in words fit to show a user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Text or cells that are not a grid or a puzzle.
    #[error("{0}")]
    Invalid(String),

    /// A request that nothing can meet, such as 16 clues or a position past the last grid.
    #[error("{0}")]
    Impossible(String),

    /// A request that might be possible, but was not met in the attempts allowed.
    #[error("{0}")]
    GaveUp(String),

    /// A thread could not start, or stopped by a panic.
    #[error("{0}")]
    Thread(String),

    /// Writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
