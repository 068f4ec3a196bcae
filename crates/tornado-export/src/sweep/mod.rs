//! Running a scene over the values of one key and many seeds, and the curves of damage that come of it.

mod chances;
mod curves;
mod plot;
mod runs;
mod values;

pub use chances::Chances;
pub use curves::{Axis, Curves, Family, Point};
pub use plot::draw;
pub use runs::{Outcome, Plan, Trial};
pub use values::Variation;
