//! What the map and the plots are drawn with: a style, round numbers for grids, and a backend for `plotters`.

mod backend;
pub mod chart;
pub mod scale;
pub mod style;

pub use backend::Backend;
