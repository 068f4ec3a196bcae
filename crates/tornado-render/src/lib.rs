//! Draws a world into a texture, with or without a window.
//!
//! This crate is internal to the `tornado` program: any release may change any of it. Build on `tornado-sim`.
//!
//! A [`Stage`] holds what a camera sees of the world, on the graphics device. A [`Renderer`] draws a stage at any
//! moment between its last two ticks, so drawing never has to wait for the world.

mod bars;
mod boxes;
mod buffer;
mod camera;
mod error;
mod faces;
mod gpu;
mod guides;
mod land;
mod legend;
mod look;
mod meshes;
mod noise;
mod paint;
mod palette;
mod picture;
mod pipelines;
mod ray;
mod renderer;
mod scar;
mod shot;
mod solids;
mod stage;
mod storm;
mod studio;
mod targets;
mod terrain;
#[cfg(test)]
mod tests;
mod track;
mod uniforms;
mod wind;

pub use camera::Camera;
pub use error::Error;
pub use gpu::Gpu;
pub use guides::outline;
pub use land::Land;
pub use legend::{Legend, Mark};
pub use look::{Look, Models, Quality, Style};
pub use palette::{Colouring, Materials};
pub use picture::Picture;
pub use ray::Ray;
pub use renderer::Renderer;
pub use shot::Shot;
pub use stage::Stage;
pub use storm::Storm;
pub use studio::Studio;
pub use track::Track;
