//! Draws a world into a texture, with or without a window.
//!
//! This crate is internal to the `tornado` program: any release may change any of it. Build on `tornado-sim`.
//!
//! A [`Capture`] reads what a [`Shot`] sees of a world into a [`Frame`], which owns its data and can go to another
//! thread. A [`Renderer`] loads frames, and draws any moment between the last one's two ticks. It never sees the world,
//! so it never has to wait for it.

mod capture;
mod draw;
mod error;
mod frame;
mod random;
#[cfg(test)]
mod tests;
mod view;

pub use capture::{Capture, outline, winds_at};
pub use draw::{gpu::Gpu, picture::Picture, renderer::Renderer};
pub use error::Error;
pub use frame::{Frame, ground::Ground, tornado::TornadoShape};
pub use view::camera::Camera;
pub use view::legend::{Legend, Mark};
pub use view::look::{Look, Models, Quality, Style};
pub use view::palette::{Colouring, Materials};
pub use view::{ray::Ray, shot::Shot};
