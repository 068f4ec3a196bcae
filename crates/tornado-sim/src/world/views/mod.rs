//! Read-only views of a world.

mod bars;
mod damage;
mod faces;
mod ground;
mod survey;
mod transforms;

pub use bars::{Bar, Chunk};
pub use damage::{BuildingDamage, DamageState};
pub use faces::Face;
pub use ground::GroundView;
pub use survey::{Counts, Survey};
pub use transforms::{Piece, Shown, Transform};
