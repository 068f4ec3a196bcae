//! Everything that runs on the graphics device.

mod buffer;
mod depth;
pub mod gpu;
mod meshes;
mod noise;
pub mod picture;
mod pipelines;
pub mod renderer;
mod resident;
mod skins;
mod slices;
mod targets;
mod terrain;
mod textures;
mod uniforms;
