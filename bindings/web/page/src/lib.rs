//! The viewer, as the WebAssembly module that the page loads.

#[cfg(target_arch = "wasm32")]
pub use tornado_viewer::Page;
