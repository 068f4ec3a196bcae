//! The open scene and its run: the world, its history, and the thread that steps it.

pub mod baking;
pub mod file_kinds;
pub mod history;
pub mod listener;
pub mod playback;
pub mod revision;
pub mod route;
pub mod session;
pub mod simulation;
pub mod speaker;
pub mod take;
pub mod watch;
pub mod worker;
