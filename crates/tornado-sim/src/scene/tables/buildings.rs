//! The structures that are modelled on real ones.

use super::footprint::MOST_POINTS;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A timber building, from a shed to a shop. Its front faces +z, and without a `footprint` its ridge runs along x.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct House {
    /// Along its ridge.
    #[schemars(range(min = 8, max = 20), extend("x-unit" = "m"))]
    pub length: f64,
    /// From its front to its back.
    #[schemars(range(min = 5, max = 11), extend("x-unit" = "m"))]
    pub width: f64,
    /// The corners of its plan as `[x, z]`, in order, in place of `length` and `width`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vec<[f64; 2]>", length(max = MOST_POINTS), extend("x-unit" = "m", "x-since" = 2))]
    pub footprint: Option<Vec<[f64; 2]>>,
    /// How many storeys it has. By default, one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u8", range(min = 1, max = 3), extend("x-since" = 2))]
    pub storeys: Option<u8>,
    /// The shape of its roof. By default, `gable`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Roof", extend("x-since" = 2))]
    pub roof: Option<Roof>,
    /// What its walls are clad in. By default, `siding`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "WallCladding", extend("x-since" = 2))]
    pub walls: Option<WallCladding>,
    /// Whether its front has a garage door, if it is 7 m long or more. By default it has, unless its roof is flat.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "bool", extend("x-since" = 2))]
    pub garage: Option<bool>,
    /// Whether it is bolted to its foundation, or only nailed. By default, one in eight with toenails is not.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "bool", extend("x-since" = 2))]
    pub bolted: Option<bool>,
    /// The slope of its roof.
    #[schemars(range(min = 15, max = 45), extend("x-unit" = "°"))]
    pub pitch: f64,
    /// What holds its roof down on its walls.
    pub roof_joints: RoofJoints,
    /// The suction that pulls a roof sheet off its nails: 1,800 to 6,200 in real houses.
    #[schemars(range(min = 500, max = 100_000), extend("x-unit" = "Pa"))]
    pub sheathing: f64,
    /// The colour of its walls in sRGB, from 0 to 1.
    #[schemars(inner(range(min = 0, max = 1)))]
    pub colour: [f64; 3],
    /// The colour of its roof.
    #[schemars(inner(range(min = 0, max = 1)))]
    pub roof_colour: [f64; 3],
}

impl Default for House {
    fn default() -> Self {
        Self {
            length: 12.0,
            width: 8.0,
            footprint: None,
            storeys: None,
            roof: None,
            walls: None,
            garage: None,
            bolted: None,
            pitch: 25.0,
            roof_joints: RoofJoints::Toenails,
            sheathing: 2500.0,
            colour: [0.93, 0.9, 0.8],
            roof_colour: [0.5, 0.24, 0.18],
        }
    }
}

/// The shape of a roof.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Roof {
    /// It slopes to the long walls, and each wing ends in a gable. A plan with no such end gets hips.
    #[default]
    Gable,
    /// It slopes to every wall.
    Hip,
    /// It is level. With over 200 m² the building is a shop.
    Flat,
}

/// What walls are clad in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum WallCladding {
    /// Lapped boards, which peel.
    #[default]
    Siding,
    /// A veneer of brick, which stops most debris.
    Brick,
}

/// What holds each rafter down on its wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RoofJoints {
    /// Three slanted nails, which hold 1.83 kN.
    Toenails,
    /// A light steel clip, which holds 5.84 kN.
    LightClips,
    /// A heavy steel clip, which holds 12.56 kN.
    HeavyClips,
}

/// A timber barn with a roof of metal sheets. Its ridge runs along x.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Barn {
    /// Along its ridge.
    #[schemars(range(min = 10, max = 25), extend("x-unit" = "m"))]
    pub length: f64,
    /// Across it.
    #[schemars(range(min = 6, max = 14), extend("x-unit" = "m"))]
    pub width: f64,
    /// What holds its roof down on its walls.
    pub roof_joints: RoofJoints,
}

impl Default for Barn {
    fn default() -> Self {
        Self { length: 17.0, width: 10.0, roof_joints: RoofJoints::LightClips }
    }
}

/// A steel transmission tower, without wires. Its arms reach along z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Tower {
    /// To its tip.
    #[schemars(range(min = 15, max = 60), extend("x-unit" = "m"))]
    pub height: f64,
    /// The diagonals in each of its faces. By default, `cross`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Bracing", extend("x-since" = 2))]
    pub bracing: Option<Bracing>,
}

impl Default for Tower {
    fn default() -> Self {
        Self { height: 30.0, bracing: None }
    }
}

/// How a tower's faces are braced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Bracing {
    /// No diagonals, so that it folds.
    None,
    /// One diagonal in each storey.
    Single,
    /// Two, which cross.
    #[default]
    Cross,
}

/// Transmission towers in a row along x, with six wires that come down to the ground at both ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct PowerLine {
    /// How many towers it has.
    #[schemars(range(min = 1, max = 50))]
    pub towers: u32,
    /// From one tower to the next.
    #[schemars(range(min = 30, max = 150), extend("x-unit" = "m"))]
    pub span: f64,
    /// The towers' height.
    #[schemars(range(min = 15, max = 60), extend("x-unit" = "m"))]
    pub height: f64,
}

impl Default for PowerLine {
    fn default() -> Self {
        Self { towers: 4, span: 90.0, height: Tower::default().height }
    }
}

/// Houses of many sizes and colours, on streets that run along x. From version 2 on the streets curve, and have
/// trees, cars, fences and poles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Suburb {
    /// How many houses it has.
    #[schemars(range(max = 100_000))]
    pub houses: u32,
    /// What holds every house's roof down. By default six in ten have toenails, three light clips and one heavy clips.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "RoofJoints")]
    pub roof_joints: Option<RoofJoints>,
    /// How many barns stand beyond its +z edge.
    #[schemars(range(max = 100))]
    pub barns: u32,
    /// Whether a power line runs along its −z edge.
    pub power_line: bool,
}

impl Default for Suburb {
    fn default() -> Self {
        Self { houses: 72, roof_joints: None, barns: 3, power_line: true }
    }
}
