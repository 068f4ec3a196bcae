//! What the map and the plots share: a style, and round numbers for axes.

pub mod scale;
pub mod style;
