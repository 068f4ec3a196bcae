//! The `[[bodies]]` tables.

use super::hull::{FARTHEST_POINT, Hull, MOST_POINTS};
use crate::support::{bounds::Bounds, time::nearest_tick};
use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

/// The most bodies that a world holds at once.
pub(crate) const MOST_BODIES: u64 = 100_000;

/// The most pairs of bodies that a drop may start in contact. Each takes time and memory in every tick.
pub(crate) const MOST_PAIRS: u32 = 2_000_000;

/// Bodies with a smaller gap than this are tracked as a pair.
pub(crate) const PAIRING_GAP: f64 = 0.1;

/// A grid of like rigid bodies, and when it is dropped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Bodies {
    /// Their shape.
    pub shape: Shape,
    /// A cube's edge, a sphere's diameter, or the whole height of a cylinder or capsule, which is half as wide.
    #[schemars(range(min = 0.01, max = 100), extend("x-unit" = "m"))]
    pub size: f64,
    /// A cube's sides along x, y and z, in place of `size`, which makes it a box.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "[f64; 3]", inner(range(min = 0.01, max = 100)), extend("x-unit" = "m", "x-since" = 2))]
    pub sides: Option<[f64; 3]>,
    /// The points that a hull is wrapped around, measured from the body's place in the grid.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vec<[f64; 3]>", length(min = 4, max = MOST_POINTS), extend("x-unit" = "m", "x-since" = 2))]
    pub points: Option<Vec<[f64; 3]>>,
    /// Whether they keep their velocity whatever they meet, for a game to move them. They push and break things.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "bool", extend("x-since" = 2))]
    pub kinematic: Option<bool>,
    /// A number of your own, which each of them carries.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u64", range(max = i64::MAX), extend("x-since" = 2))]
    pub tag: Option<u64>,
    /// The mass of each.
    #[schemars(range(min = 0.001, max = 1e7), extend("x-unit" = "kg"))]
    pub mass: f64,
    /// How quickly they lose speed.
    #[schemars(range(min = 0, max = 1000), extend("x-unit" = "1/s"))]
    pub damping: f64,
    /// How quickly they lose spin.
    #[schemars(range(min = 0, max = 1000), extend("x-unit" = "1/s"))]
    pub angular_damping: f64,
    /// Their coefficient of friction on the floor and the walls. Between two bodies it is the mean.
    #[schemars(range(min = 0, max = 10))]
    pub friction: f64,
    /// The share of their speed that they keep in a bounce off the floor or a wall. Between two bodies it is the mean.
    #[schemars(range(min = 0, max = 1))]
    pub restitution: f64,
    /// Their colour in sRGB, from 0 to 1. By default each shape has its own.
    #[schemars(inner(range(min = 0, max = 1)))]
    pub colour: Option<[f64; 3]>,
    /// The centre of the lowest layer.
    #[schemars(extend("x-unit" = "m"))]
    pub at: [f64; 3],
    /// How many there are along x, y and z.
    #[schemars(inner(range(min = 1, max = MOST_BODIES)))]
    pub grid: [u32; 3],
    /// The distance between neighbours' centres. By default, twice the size.
    #[schemars(range(min = 0, max = 1000), extend("x-unit" = "m"))]
    pub spacing: Option<f64>,
    /// Each is moved at random by up to this much along x and z, so that columns topple instead of balancing.
    #[schemars(range(min = 0, max = 1000), extend("x-unit" = "m"))]
    pub scatter: f64,
    /// The velocity that they start with.
    #[schemars(inner(range(min = -400, max = 400)), extend("x-unit" = "m/s"))]
    pub velocity: [f64; 3],
    /// When the grid is dropped, each to the nearest tick. An empty list means never.
    #[schemars(length(max = 100_000), inner(range(min = 0, max = 1e7)), extend("x-unit" = "s"))]
    pub times: Vec<f64>,
    /// The place of a white square that drops the grid when it is clicked.
    #[schemars(extend("x-unit" = "m"))]
    pub pad: Option<[f64; 2]>,
}

impl Default for Bodies {
    fn default() -> Self {
        Self {
            shape: Shape::Cube,
            size: 0.3,
            sides: None,
            points: None,
            kinematic: None,
            tag: None,
            mass: 1.0,
            damping: 0.3,
            angular_damping: 0.05,
            friction: 0.5,
            restitution: 0.0,
            colour: None,
            at: [0.0, 2.0, 0.0],
            grid: [1; 3],
            spacing: None,
            scatter: 0.0,
            velocity: [0.0; 3],
            times: vec![0.0],
            pad: None,
        }
    }
}

impl Bodies {
    /// How many bodies one drop makes.
    pub fn count(&self) -> u64 {
        self.grid.iter().fold(1, |count, &side| count.saturating_mul(side.into()))
    }

    pub(crate) fn largest_side(&self) -> f64 {
        let sides = self.points.as_ref().map(|_| self.own_bounds().size()).or(self.sides.map(DVec3::from));
        sides.map_or(self.size, DVec3::max_element)
    }

    /// The box around one body, from its place in the grid.
    fn own_bounds(&self) -> Bounds {
        if let Some(points) = &self.points {
            return Bounds::around(points.iter().copied().map(DVec3::from));
        }
        let extents = self.sides.map_or(self.shape.extents(self.size as f32), |sides| sides.map(|side| side as f32));
        let half = glam::Vec3::from(extents).as_dvec3() / 2.0;
        Bounds { low: -half, high: half }
    }

    pub(crate) fn hull(&self) -> Option<Hull> {
        Hull::around(self.points.as_ref()?.iter().map(|point| point.map(|number| number as f32)).collect())
    }

    pub(crate) fn paint(&self) -> [f32; 3] {
        self.colour.map_or(self.shape.usual_colour(), |colour| colour.map(|part| part as f32))
    }

    /// The centres of one drop, lowest layer first.
    pub(crate) fn places(&self) -> impl Iterator<Item = DVec3> {
        let [wide, _, deep] = self.grid.map(u64::from);
        let (first, spacing) = (self.centres().low, self.step());
        (0..self.count()).map(move |index| {
            let cell = [index % wide, index / (wide * deep), index / wide % deep];
            first + DVec3::from(cell.map(|steps| steps as f64)) * spacing
        })
    }

    /// The box around one drop.
    pub(crate) fn bounds(&self) -> Bounds {
        let (centres, own) = (self.centres(), self.own_bounds());
        Bounds { low: centres.low + own.low, high: centres.high + own.high }
    }

    /// Whether so many drops at once would put too many bodies inside one another.
    fn is_too_crowded(&self, drops: usize) -> bool {
        let in_touch = 2.0 * ((self.largest_side() + PAIRING_GAP) / self.step()).floor() + 1.0;
        let neighbours: f64 = self.grid.iter().map(|&side| in_touch.min(side.into())).product();
        self.count() as f64 * neighbours * (drops as f64).powi(2) / 2.0 > MOST_PAIRS.into()
    }

    /// The key at fault and the cause, if the grid cannot be dropped.
    pub(in crate::scene) fn fault(&self) -> Option<(&'static str, String)> {
        if let Some(fault) = self.fault_in_shape() {
            return Some(fault);
        }
        if self.count() > MOST_BODIES {
            let count = self.count();
            Some(("grid", format!("this makes {count} bodies, and the limit is {MOST_BODIES}; use a smaller grid")))
        } else {
            self.is_too_crowded(1).then(|| ("spacing", crowded("space them further apart, or use a smaller grid")))
        }
    }

    fn fault_in_shape(&self) -> Option<(&'static str, String)> {
        let (is_hull, Bounds { low, high }) = (self.shape == Shape::Hull, self.own_bounds());
        let cause = match self.points {
            _ if self.sides.is_some() && self.shape != Shape::Cube => {
                let key = if is_hull { "points" } else { "size" };
                return Some(("sides", format!("only a cube has sides; give a {} its `{key}`", self.shape)));
            }
            None if is_hull => {
                "a hull needs at least four, as in `points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]`"
            }
            None => return None,
            Some(_) if !is_hull => "only a hull has points; add `shape = \"hull\"`",
            Some(_) if high.max(-low).max_element() > FARTHEST_POINT.into() => {
                return Some((
                    "points",
                    format!("each must be within {FARTHEST_POINT} m of zero; place the body with `at`"),
                ));
            }
            Some(_) if self.largest_side() < 0.01 || self.hull().is_none() => {
                "they are flat, or too close together: a hull must be 1 cm long and 5 mm thick"
            }
            Some(_) => return None,
        };
        Some(("points", cause.into()))
    }

    /// The cause, if it is dropped too many times at once.
    pub(in crate::scene) fn fault_in_times(&self) -> Option<String> {
        let mut ticks: Vec<u64> = self.times.iter().copied().map(nearest_tick).collect();
        ticks.sort_unstable();
        let at_once = ticks.chunk_by(u64::eq).map(<[u64]>::len).max().unwrap_or(1);
        self.is_too_crowded(at_once).then(|| crowded("drop them at different times"))
    }

    fn step(&self) -> f64 {
        self.spacing.unwrap_or(2.0 * self.largest_side())
    }

    fn centres(&self) -> Bounds {
        let span = DVec3::from(self.grid.map(|side| f64::from(side) - 1.0)) * self.step();
        let low = DVec3::from(self.at) - span.with_y(0.0) / 2.0;
        Bounds { low, high: low + span }
    }
}

fn crowded(hint: &str) -> String {
    format!("over {MOST_PAIRS} pairs of these bodies would start in contact; {hint}")
}

/// The shape of a rigid body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Shape {
    /// A cube, yellow by default.
    Cube,
    /// A sphere, green by default.
    Sphere,
    /// A cylinder that starts upright, magenta by default.
    Cylinder,
    /// A cylinder with round ends that starts upright, blue by default.
    Capsule,
    /// The convex hull of `points`, orange by default.
    #[schemars(extend("x-since" = 2))]
    Hull,
}

impl Shape {
    /// The sides of the box that fits a body of this size, along the body's own axes.
    pub(crate) fn extents(self, size: f32) -> [f32; 3] {
        match self {
            Self::Cube | Self::Sphere | Self::Hull => [size; 3],
            Self::Cylinder | Self::Capsule => [size / 2.0, size, size / 2.0],
        }
    }

    fn usual_colour(self) -> [f32; 3] {
        match self {
            Self::Cube => [0.98, 0.82, 0.12],
            Self::Sphere => [0.2, 0.78, 0.28],
            Self::Cylinder => [0.88, 0.2, 0.78],
            Self::Capsule => [0.18, 0.42, 0.95],
            Self::Hull => [0.95, 0.5, 0.15],
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Cube => "cube",
            Self::Sphere => "sphere",
            Self::Cylinder => "cylinder",
            Self::Capsule => "capsule",
            Self::Hull => "hull",
        })
    }
}
