//! A structure that is made from a model's file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// A model from an OBJ, glTF or GLB file, centred and set on the ground. Its edges become bars.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["file"]))]
#[non_exhaustive]
pub struct Mesh {
    /// The `.obj`, `.gltf` or `.glb` file.
    pub file: PathBuf,
    /// The file's axis that points up.
    pub up: Up,
    /// Metres to one of the file's units; 1 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 1e-9, max = 1e9))]
    pub scale: Option<f64>,
    /// The height to scale it to, in place of `scale`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.001, max = 10_000), extend("x-unit" = "m"))]
    pub height: Option<f64>,
    /// Whether a model under 2 m or over 250 m across is scaled to a building's size, if it has no `scale` or `height`.
    pub fit: bool,
    /// Points up to this height are anchored, and none if it is negative. By default, as many as stop it toppling.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", extend("x-unit" = "m"))]
    pub anchors: Option<f64>,
    /// Whether hidden bars are added, to tie its parts together and hold its shape in calm air.
    pub brace: bool,
    /// How thick its bars are drawn. By default, that follows their length.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.0001, max = 100), extend("x-unit" = "m"))]
    pub thickness: Option<f64>,
    /// Whether its faces are panels, which feel the wind's pressure and tear off at their fasteners.
    pub panels: bool,
    /// The mass of its panels.
    #[schemars(range(min = 0.1, max = 10_000), extend("x-unit" = "kg/m²"))]
    pub panel_mass: f64,
    /// The pressure that tears a panel off.
    #[schemars(range(min = 1, max = 1e7), extend("x-unit" = "Pa"))]
    pub panel_strength: f64,
}

/// The axis that points up in a model's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Up {
    /// As glTF has it, and OBJ from Blender.
    Y,
    /// As most CAD programs have it.
    Z,
}

impl Mesh {
    /// The model in this file, at its own size, braced.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }

    /// Whether a file's name says that it holds a model, even one that we cannot read.
    pub(crate) fn is_model(path: &Path) -> bool {
        let known = ["obj", "gltf", "glb", "fbx", "stl", "ply", "dae", "blend", "3dm", "skp", "usd", "usda", "usdz"];
        path.extension().is_some_and(|own| known.iter().any(|known| own.eq_ignore_ascii_case(known)))
    }
}

impl Default for Mesh {
    fn default() -> Self {
        let file = PathBuf::new();
        Self {
            file,
            up: Up::Y,
            scale: None,
            height: None,
            fit: false,
            anchors: None,
            brace: true,
            thickness: None,
            panels: false,
            panel_mass: 15.0,
            panel_strength: 2500.0,
        }
    }
}
