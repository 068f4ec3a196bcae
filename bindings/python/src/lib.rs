//! The native part of the Python package `tornado_sim`. Its documentation is in `_native.pyi`.

mod convert;
mod picture;
mod scene;
mod world;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{picture::Picture, scene::Scene, world::World};
}
