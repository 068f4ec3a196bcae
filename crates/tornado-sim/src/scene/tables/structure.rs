//! The `[[structure]]` tables.

use super::{
    Barn, Car, Fence, Geometry, House, Map, Mesh, MobileHome, Pole, PowerLine, Street, Suburb, Tower, Tree, plan_of,
    street::fault_in_line,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// Something that is built, and where it stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Structure {
    /// What it is, and that kind's settings.
    #[serde(flatten)]
    pub form: Form,
    /// Where its own origin goes.
    #[serde(default)]
    #[schemars(extend("x-unit" = "m"))]
    pub at: [f64; 3],
    /// How far it is turned, counter-clockwise as seen from above.
    #[serde(default)]
    #[schemars(extend("x-unit" = "°"))]
    pub yaw: f64,
    /// What its bars are made of: by default `steel` for a table or a transmission tower, and otherwise `timber`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub material: Option<String>,
    /// A name of your own, which the tables of damage give back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String", extend("x-since" = 2))]
    pub id: Option<String>,
}

impl Structure {
    /// A structure at the origin.
    pub fn new(form: Form) -> Self {
        Self { form, at: [0.0; 3], yaw: 0.0, material: None, id: None }
    }

    /// The key at fault and the cause, if it cannot be built.
    pub(in crate::scene) fn fault(&self) -> Option<(&'static str, String)> {
        match &self.form {
            Form::House(house) => Some(("footprint", plan_of(house.footprint.as_ref()?).err()?)),
            Form::Fence(fence) if !fence.points.is_empty() => Some(("points", fault_in_line(&fence.points)?)),
            Form::Street(street) => Some(("points", fault_in_line(&street.points)?)),
            Form::Mesh(mesh) => mesh.fault(),
            Form::Map(map) => map.fault(),
            Form::Pole(pole) => Some(("to", pole.fault()?)),
            _ => None,
        }
    }

    /// The files that it is read from.
    pub(in crate::scene) fn files_mut(&mut self) -> Vec<&mut PathBuf> {
        match &mut self.form {
            Form::Table(table) => vec![&mut table.points, &mut table.bars],
            Form::Mesh(mesh) => vec![&mut mesh.file],
            Form::Map(map) => map.file.iter_mut().collect(),
            _ => Vec::new(),
        }
    }
}

/// A kind of structure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Form {
    /// Towers and litter, joined wherever they come close.
    Town(Town),
    /// Separate towers on a street grid.
    City(City),
    /// One connected, braced block, anchored along the ground.
    Lattice(Lattice),
    /// Points and bars from two CSV files.
    Table(Table),
    /// A model from an OBJ, glTF or GLB file.
    Mesh(Mesh),
    /// A model given as lists of vertices, faces and lines.
    Geometry(Geometry),
    /// A timber building, from a shed to a shop.
    House(House),
    /// A timber barn.
    Barn(Barn),
    /// A steel transmission tower.
    Tower(Tower),
    /// Transmission towers, joined by wires.
    PowerLine(PowerLine),
    /// Streets of houses, with barns and a power line.
    Suburb(Suburb),
    /// A single-wide mobile home on piers.
    #[schemars(extend("x-since" = 2))]
    MobileHome(MobileHome),
    /// A tree.
    #[schemars(extend("x-since" = 2))]
    Tree(Tree),
    /// Wooden power poles, with wires between them.
    #[schemars(extend("x-since" = 2))]
    Pole(Pole),
    /// A fence of boards.
    #[schemars(extend("x-since" = 2))]
    Fence(Fence),
    /// A parked car.
    #[schemars(extend("x-since" = 2))]
    Car(Car),
    /// A street, for the eye alone.
    #[schemars(extend("x-since" = 2))]
    Street(Street),
    /// A town from a map.
    #[schemars(extend("x-since" = 2))]
    Map(Map),
}

/// Towers and litter, joined wherever they come close.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Town {
    /// How many towers stand on its 90 m square.
    #[schemars(range(max = 2000))]
    pub towers: u32,
    /// How many pairs of points lie around them.
    #[schemars(range(max = 20_000))]
    pub litter: u32,
}

impl Default for Town {
    fn default() -> Self {
        Self { towers: 35, litter: 600 }
    }
}

/// Separate towers on a street grid. They start asleep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct City {
    /// Towers are added, from the middle outward, until there are at least this many bars.
    #[schemars(range(max = 1_000_000_000))]
    pub bars: u64,
}

impl Default for City {
    fn default() -> Self {
        Self { bars: 1_000_000 }
    }
}

/// One connected, braced block, anchored along the ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Lattice {
    /// How many cells it has along x, y and z.
    #[schemars(inner(range(min = 1, max = 100_000)))]
    pub cells: [u32; 3],
    /// The edge of a cell.
    #[schemars(range(min = 0.01, max = 100), extend("x-unit" = "m"))]
    pub spacing: f64,
}

impl Default for Lattice {
    fn default() -> Self {
        Self { cells: [20, 5, 20], spacing: 2.0 }
    }
}

/// Points and bars from two CSV files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Table {
    /// The file with the columns `id,x,y,z,anchored`.
    pub points: PathBuf,
    /// The file with the columns `id,a,b`.
    pub bars: PathBuf,
}

impl Table {
    /// A table read from these two files.
    pub fn new(points: impl Into<PathBuf>, bars: impl Into<PathBuf>) -> Self {
        Self { points: points.into(), bars: bars.into() }
    }
}
