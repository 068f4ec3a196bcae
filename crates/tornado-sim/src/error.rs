//! The library's one error type.

use std::{fmt, path::Path};

/// A result whose error is ours.
pub type Result<T> = std::result::Result<T, Error>;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A scene, file or argument is wrong. The message names the place and the hint.
    Input,
    /// The input was sound, but the machine could not do the work.
    Other,
}

/// Why a call failed. Its `Display` text is written for the user, and may span several lines.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Input, message: message.into() }
    }

    pub(crate) fn other(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Other, message: message.into() }
    }

    /// For a snapshot that is not as it was written.
    pub(crate) fn damaged(how: impl fmt::Display) -> Self {
        Self::input(format!("this snapshot is damaged: {how}; use another copy, or run the scene again"))
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        self.at(path.display())
    }

    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Self { kind: self.kind, message: format!("{place}: {}", self.message) }
    }

    /// Whose fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

/// Fails with [`Error::damaged`] unless a snapshot `is_sound`.
pub(crate) fn ensure_sound(is_sound: bool, otherwise: impl fmt::Display) -> Result<()> {
    if is_sound { Ok(()) } else { Err(Error::damaged(otherwise)) }
}

/// Refuses coordinates that are not finite, or are absurdly far away.
pub(crate) fn ensure_place(place: &[f64], what: impl fmt::Display) -> Result<()> {
    if place.iter().all(|axis| axis.abs() < 1e12) {
        return Ok(());
    }
    Err(Error::input(format!("{what} is {place:?}, which is nowhere in the world")))
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

/// The same text as `Display`, so that `unwrap` and `?` in `main` show a readable message.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
