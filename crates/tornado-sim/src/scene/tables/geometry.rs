//! A structure whose shape is in the scene itself.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A model given as lists, as a game has it in memory. It is welded, anchored and braced as a `mesh` is, but stays where
/// its vertices put it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["vertices"]))]
#[non_exhaustive]
pub struct Geometry {
    /// Places, as `[x, y, z]`. Faces and lines name them by their indices, from 0.
    #[schemars(length(max = 1_000_000), extend("x-unit" = "m"))]
    pub vertices: Vec<[f64; 3]>,
    /// Polygons, each counter-clockwise from outside. Their edges become bars.
    #[schemars(length(max = 2_000_000))]
    pub faces: Vec<Vec<u32>>,
    /// Lines through two or more vertices, which become bare bars.
    #[schemars(length(max = 2_000_000))]
    pub lines: Vec<Vec<u32>>,
    /// The faces' colour: red, green and blue in sRGB, from 0 to 1.
    #[schemars(inner(range(min = 0, max = 1)))]
    pub colour: [f64; 3],
    /// Points up to this far above the lowest are anchored, and none if it is negative. By default, as many as stop it
    /// toppling.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", extend("x-unit" = "m"))]
    pub anchors: Option<f64>,
    /// Whether hidden bars are added, to tie its parts together and hold its shape in calm air.
    pub brace: bool,
    /// How thick its bars are. By default, that follows their length.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.0001, max = 100), extend("x-unit" = "m"))]
    pub thickness: Option<f64>,
}

impl Geometry {
    /// A braced, grey model with these faces.
    pub fn new(vertices: Vec<[f64; 3]>, faces: Vec<Vec<u32>>) -> Self {
        Self { vertices, faces, ..Self::default() }
    }
}

impl Default for Geometry {
    fn default() -> Self {
        let (vertices, faces, lines) = Default::default();
        Self { vertices, faces, lines, colour: [0.75; 3], anchors: None, brace: true, thickness: None }
    }
}
