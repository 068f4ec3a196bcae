//! The tables of a scene file, as types.

mod bodies;
mod buildings;
mod camera;
mod geometry;
mod ground;
mod hull;
mod key;
mod lerp;
mod material;
mod mesh;
mod path;
mod solver;
mod structure;
mod tornado;
mod vortex;

pub use bodies::{Bodies, Floor, Shape, Wall};
pub(crate) use bodies::{MOST_BODIES, MOST_PAIRS, PAIRING_GAP};
pub use buildings::{Barn, House, PowerLine, RoofJoints, Suburb, Tower};
pub use camera::Camera;
pub use geometry::Geometry;
pub use ground::Ground;
pub use hull::Hull;
pub(crate) use key::{BodyChange, Key, MOST_KEYS, Punch, Strike};
pub use lerp::Lerp;
pub(super) use material::MOST_MATERIALS;
pub use material::{Material, MaterialId, Section};
pub use mesh::{Mesh, Up};
pub(crate) use path::Route;
pub use path::{Path, PathKind};
pub use solver::{Solver, SolverKind};
pub use structure::{City, Form, Lattice, Structure, Table, Town};
pub use tornado::{Funnel, Swirl, Tornado, Wind};
pub use vortex::{Vortex, VortexProfile};
