//! Running a scene over the values of some keys and many seeds, and the curves of damage that come of it.

mod chances;
mod curves;
mod grid;
mod lognormal;
mod mishaps;
mod plot;
mod runs;
mod summary;
mod values;

pub use chances::Chances;
pub use curves::{Axis, Curves, Family, Point};
pub use grid::Grid;
pub use mishaps::Mishaps;
pub use plot::Plot;
pub use runs::{Outcome, Plan, Trial};
pub use summary::Summary;
pub use values::Variation;
