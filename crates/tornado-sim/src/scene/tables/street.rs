//! What stands in a street besides houses. All of it needs version 2.

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// In metres: the longest fence, street or line of poles, and the range of the span between two poles.
const LONGEST: f64 = 20_000.0;
const SPANS: [f64; 2] = [2.0, 150.0];

/// A tree. Its trunk stands at the origin.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Tree {
    /// Its kind.
    pub species: Species,
    /// To its top. By default, 14 m for a hardwood and 17 m for a softwood.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 1, max = 100), extend("x-unit" = "m"))]
    pub height: Option<f64>,
}

/// The two kinds of tree on the Enhanced Fujita scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Species {
    /// A broad crown, as an oak or a maple has.
    #[default]
    Hardwood,
    /// A cone, as a pine or a spruce has.
    Softwood,
}

/// A single-wide mobile home on piers. It lies along x, with its door toward +z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct MobileHome {
    /// Along x.
    #[schemars(range(min = 6, max = 28), extend("x-unit" = "m"))]
    pub length: f64,
    /// Along z.
    #[schemars(range(min = 2.4, max = 6), extend("x-unit" = "m"))]
    pub width: f64,
    /// Whether sound straps anchor it to the ground. By default, one in four is.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "bool")]
    pub tied_down: Option<bool>,
    /// The colour of its walls in sRGB, from 0 to 1.
    #[schemars(inner(range(min = 0, max = 1)))]
    pub colour: [f64; 3],
}

impl Default for MobileHome {
    fn default() -> Self {
        Self { length: 18.0, width: 4.3, tied_down: None, colour: [0.9, 0.9, 0.86] }
    }
}

/// A parked car, which faces +x.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Car {
    /// Its shape, which sets its size and its mass.
    pub body: CarBody,
    /// Its colour in sRGB, from 0 to 1. By default the seed chooses one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "[f64; 3]", inner(range(min = 0, max = 1)))]
    pub colour: Option<[f64; 3]>,
}

/// The shape of a car.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CarBody {
    /// 4.6 m and 1,400 kg.
    #[default]
    Sedan,
    /// 5 m and 2,000 kg.
    Minivan,
    /// 5.5 m and 2,200 kg.
    Pickup,
}

/// A wooden power pole at the origin, and any others that its wires run on to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Pole {
    /// Of each pole.
    #[schemars(range(min = 4, max = 30), extend("x-unit" = "m"))]
    pub height: f64,
    /// The places of the further poles, in order, each 2 to 150 m from the last.
    #[schemars(length(max = 1000), extend("x-unit" = "m"))]
    pub to: Vec<[f64; 2]>,
}

impl Default for Pole {
    fn default() -> Self {
        Self { height: 10.5, to: Vec::new() }
    }
}

/// A fence of boards.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Fence {
    /// Along x, with its middle at the origin.
    #[schemars(range(min = 0.5, max = 2000), extend("x-unit" = "m"))]
    pub length: f64,
    /// Two or more places that it runs through, in place of `length`.
    #[schemars(length(max = 1000), extend("x-unit" = "m"))]
    pub points: Vec<[f64; 2]>,
    /// To its top.
    #[schemars(range(min = 0.5, max = 3), extend("x-unit" = "m"))]
    pub height: f64,
    /// Its colour in sRGB, from 0 to 1.
    #[schemars(inner(range(min = 0, max = 1)))]
    pub colour: [f64; 3],
}

impl Default for Fence {
    fn default() -> Self {
        Self { length: 12.0, points: Vec::new(), height: 1.8, colour: [0.58, 0.47, 0.36] }
    }
}

/// A street. It is for the eye alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Street {
    /// The places that its middle follows. Its bends are rounded.
    #[schemars(length(min = 2, max = 1000), extend("x-unit" = "m"))]
    pub points: Vec<[f64; 2]>,
    /// From kerb to kerb.
    #[schemars(range(min = 1, max = 40), extend("x-unit" = "m"))]
    pub width: f64,
    /// What it is made of.
    pub paving: Paving,
}

impl Default for Street {
    fn default() -> Self {
        Self { points: vec![[-50.0, 0.0], [50.0, 0.0]], width: 7.0, paving: Paving::Town }
    }
}

/// What a street is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Paving {
    /// Marked asphalt, with kerbs and footways.
    Town,
    /// Marked asphalt.
    Asphalt,
    /// Slabs, as for a drive.
    Concrete,
    /// A track.
    Gravel,
}

fn legs(points: &[[f64; 2]]) -> impl Iterator<Item = f64> {
    points.windows(2).map(|leg| DVec2::from(leg[0]).distance(leg[1].into()))
}

pub(crate) fn length_of(points: &[[f64; 2]]) -> f64 {
    legs(points).sum()
}

/// The cause, if a fence or a street cannot follow these points.
pub(super) fn fault_in_line(points: &[[f64; 2]]) -> Option<String> {
    match length_of(points) {
        ..0.5 => Some("it needs two places that are at least 0.5 m apart, as in `points = [[0, 0], [20, 0]]`".into()),
        ..=LONGEST => None,
        length => Some(format!("it is {length:.0} m long, and the limit is {LONGEST} m; split it")),
    }
}

impl Pole {
    /// The first one's too.
    pub(crate) fn places(&self) -> Vec<[f64; 2]> {
        [&[[0.0; 2]], &self.to[..]].concat()
    }

    pub(super) fn fault(&self) -> Option<String> {
        let [least, most] = SPANS;
        let (index, span) = legs(&self.places()).enumerate().find(|(_, span)| !(least..=most).contains(span))?;
        Some(format!("the span to {:?} is {span:.1} m, and must be from {least} to {most} m", self.to[index]))
    }
}
