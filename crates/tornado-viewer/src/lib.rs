//! The window, on a desktop and in a web page.
//!
//! This crate is internal to the `tornado` program: any release may change any of it. Build on `tornado-sim`.
//!
//! Widgets never touch the world. They read a `Status` and queue `Command`s, which a worker thread carries out between
//! ticks, so the controls answer however slow the scene is.

mod app;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
#[cfg(not(target_arch = "wasm32"))]
mod display;
#[cfg(target_arch = "wasm32")]
mod page;
mod run;
#[cfg(test)]
mod tests;
mod ui;
mod view;

#[cfg(target_arch = "wasm32")]
pub use page::Page;
pub use run::session::{Launch, Loader};
#[cfg(not(target_arch = "wasm32"))]
pub use {
    desktop::open,
    display::{check_display, display_available},
};

/// Whether this is the viewer of the web page. That has one thread and no files, and the page shows its messages.
const IS_PAGE: bool = cfg!(target_arch = "wasm32");
