//! Everything that runs on the graphics device.

mod buffer;
pub mod gpu;
mod meshes;
mod noise;
pub mod picture;
mod pipelines;
pub mod renderer;
mod resident;
mod slices;
mod targets;
mod terrain;
mod uniforms;
