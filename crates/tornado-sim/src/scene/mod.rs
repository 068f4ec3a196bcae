//! What a user writes: a whole simulation, described in TOML or in code.
//!
//! Lengths are in metres, times in seconds, masses in kilograms and angles in degrees. The axes are right-handed
//! with y up, and a place on the ground is `[x, z]`. The types here are the single source of the file format: their
//! attributes give the JSON Schema, which in turn drives checking, sliders and the reference manual.

mod built_in;
mod document;
mod edit;
mod schema;
mod script;
mod tables;
mod validate;
mod version;

pub use built_in::BuiltIn;
pub(crate) use edit::parse_value;
pub use schema::Setting;
pub use script::TimedKey;
pub(crate) use script::{Action, Assignment, Command, Edit, Encoding, Entry, Focus, Script, Steering, Target};
pub use tables::{
    Barn, Bodies, Bracing, Camera, Car, CarBody, City, Fence, Floor, Form, Funnel, Geometry, Ground, House, Hull,
    LatLon, Lattice, Lerp, Map, Material, MaterialId, Mesh, MobileHome, ModelRole, Path, PathKind, Paving, Pole,
    PowerLine, Roof, RoofJoints, Section, Shape, Sky, Solver, SolverKind, Species, Spiral, Straight, Street, Structure,
    Suburb, Swirl, Table, Tornado, Tower, Town, Tree, Up, Vortex, VortexProfile, Wall, WallCladding, Wind,
};
pub(crate) use tables::{BodyChange, Ease, Key, Punch};
pub(crate) use tables::{MOST_BODIES, MOST_PAIRS, PAIRING_GAP, Route, Strike, length_of, plan_of, without_bulges};
pub(crate) use version::IslandKeys;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A whole simulation: the weather, what stands in its way, and how that is solved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["version"]))]
#[non_exhaustive]
pub struct Scene {
    /// The version of the file format. A scene gives the same result in every release that reads its version.
    #[schemars(range(min = 1, max = version::LATEST))]
    pub version: u32,
    /// Chooses the generated buildings and the noise in the wind.
    #[schemars(range(max = i64::MAX))]
    pub seed: u64,
    /// Where x = z = 0 lies on the Earth, with x east and z south. By default, the middle of the first map, or else the start
    /// of the first track.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "LatLon", extend("x-since" = 2))]
    pub origin: Option<LatLon>,
    /// The downward acceleration.
    #[schemars(range(min = 0, max = 1000), extend("x-unit" = "m/s²", "x-usual" = [0, 50]))]
    pub gravity: f64,
    /// Whether what has come to rest, out of every wind's reach, stops being stepped.
    pub sleep: bool,
    /// How bars move and break.
    pub solver: Solver,
    /// The tornadoes. Their winds add up.
    #[serde(rename = "tornado")]
    #[schemars(length(max = 64))]
    pub tornadoes: Vec<Tornado>,
    /// Materials for bars, besides the built-in ones, such as `timber`, `steel`, `aluminium` and `masonry`.
    #[serde(rename = "material", skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = tables::MOST_MATERIALS))]
    pub materials: Vec<Material>,
    /// What is built. Bars and components get their ids in this order.
    #[serde(rename = "structure")]
    #[schemars(length(max = 100_000))]
    pub structures: Vec<Structure>,
    /// Grids of rigid bodies.
    #[schemars(length(max = 10_000))]
    pub bodies: Vec<Bodies>,
    /// Fixed boxes that stop bodies and the ends of bars.
    #[serde(rename = "wall")]
    #[schemars(length(max = 10_000))]
    pub walls: Vec<Wall>,
    /// Uneven ground. Without it, the ground is the plane y = 0.
    pub ground: Option<Ground>,
    /// The ground's edges. Without them it is endless.
    pub floor: Option<Floor>,
    /// When every body is removed, each to the nearest tick. A drop at the same time comes after.
    #[schemars(length(max = 100_000), inner(range(min = 0, max = 1e7)), extend("x-unit" = "s"))]
    pub clear_times: Vec<f64>,
    /// Where the window opens and films are taken from.
    pub camera: Camera,
    /// The light and the weather in pictures.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Sky", extend("x-since" = 2))]
    pub sky: Option<Sky>,
    /// Changes that happen at a time.
    #[serde(rename = "key", skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = tables::MOST_KEYS))]
    pub(crate) keys: Vec<Key>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            version: 1,
            seed: 1,
            origin: None,
            gravity: 9.81,
            sleep: true,
            solver: Solver::default(),
            tornadoes: Vec::new(),
            materials: Vec::new(),
            structures: Vec::new(),
            bodies: Vec::new(),
            walls: Vec::new(),
            ground: None,
            floor: None,
            clear_times: Vec::new(),
            camera: Camera::default(),
            sky: None,
            keys: Vec::new(),
        }
    }
}
