//! Why a command failed, and the exit status that tells scripts so.

use std::fmt;
use std::process::ExitCode;

use tornado_sim::ErrorKind;

/// A message that names the cause, with a hint.
#[derive(Debug)]
pub struct Failure {
    message: String,
    status: u8,
}

impl Failure {
    /// The user gave something that cannot be used: exit status 2.
    pub fn input(message: impl Into<String>) -> Self {
        Self { message: message.into(), status: 2 }
    }

    /// Anything else: exit status 1.
    pub fn other(message: impl Into<String>) -> Self {
        Self { message: message.into(), status: 1 }
    }

    /// Ctrl-C ended the work early.
    pub fn interrupted(message: impl Into<String>) -> Self {
        Self { message: message.into(), status: crate::interrupt::INTERRUPTED }
    }

    pub fn exit_code(&self) -> ExitCode {
        self.status.into()
    }
}

impl From<tornado_sim::Error> for Failure {
    fn from(error: tornado_sim::Error) -> Self {
        match error.kind() {
            ErrorKind::Input => Self::input(error.to_string()),
            _ => Self::other(error.to_string()),
        }
    }
}

impl From<tornado_render::Error> for Failure {
    fn from(error: tornado_render::Error) -> Self {
        match error {
            tornado_render::Error::Size { .. } => Self::input(error.to_string()),
            _ => Self::other(error.to_string()),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}
