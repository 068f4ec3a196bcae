//! The generators that only version-1 scenes need: houses and barns whose panels are bars, suburbs of those, and
//! models whose edges are bars.
//!
//! Their strengths are seeded by the order of their bars, so any change here changes stored scenes. Only `build` may
//! import this module.

mod barn;
mod edges;
mod gabled;
mod house;
mod paint;
mod sheeting;
mod suburb;
