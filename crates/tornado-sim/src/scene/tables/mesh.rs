//! A structure that is made from a model's file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

/// A model from an OBJ, glTF or GLB file, centred and set on the ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["file"]))]
#[non_exhaustive]
pub struct Mesh {
    /// The `.obj`, `.gltf` or `.glb` file.
    pub file: PathBuf,
    /// What it breaks like; `edges` by default. The keys from `anchors` on are for that role alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "ModelRole", extend("x-since" = 2))]
    pub role: Option<ModelRole>,
    /// With `role = "auto"`: other roles for some of its objects, by their names, as in `{ shed = "prop" }`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(extend("x-since" = 2, "x-described" = true))]
    pub roles: BTreeMap<String, ModelRole>,
    /// That of a `prop`, or of all the `pieces` together. By default it follows from their size.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.01, max = 1e9), extend("x-unit" = "kg", "x-since" = 2))]
    pub mass: Option<f64>,
    /// The pull that parts two `pieces`; 100 kPa by default, which is a weak mortar.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0, max = 1e9), extend("x-unit" = "Pa", "x-since" = 2))]
    pub glue: Option<f64>,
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

/// What a model breaks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ModelRole {
    /// Each of its edges becomes a bar.
    Edges,
    /// It is split into its objects, and each gets a role by its name and its shape.
    Auto,
    /// A timber house, whose surface is cut along its panels.
    House,
    /// It bends, loses limbs and falls.
    Tree,
    /// It goes over a bay at a time.
    Fence,
    /// One rigid body.
    Prop,
    /// It only gets hit.
    Fixed,
    /// Its own objects stay whole, and are glued together.
    Pieces,
}

impl std::str::FromStr for ModelRole {
    type Err = crate::Error;

    fn from_str(word: &str) -> crate::Result<Self> {
        let known = ["auto", "house", "tree", "fence", "prop", "fixed", "pieces", "edges"];
        let refusal =
            |_| crate::Error::input(format!("there is no such role; {}", crate::support::text::suggest(word, &known)));
        toml::Value::from(word).try_into().map_err(refusal)
    }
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

    /// Whether it is fitted with structures of ours, as against being made of its own edges.
    pub(crate) fn has_role(&self) -> bool {
        self.role.is_some_and(|role| role != ModelRole::Edges)
    }

    pub(crate) fn name(&self) -> String {
        self.file.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// The key that its role has no use for, and the cause.
    pub(super) fn fault(&self) -> Option<(&'static str, String)> {
        let (usual, may_be) =
            (Self::default(), |role| self.role == Some(role) || self.roles.values().any(|&it| it == role));
        let is_nested = self.roles.values().any(|role| matches!(role, ModelRole::Auto | ModelRole::Edges));
        let for_edges = "only `role = \"edges\"` has a use for this key; remove it";
        let faults = [
            ("roles", !self.roles.is_empty() && self.role != Some(ModelRole::Auto), "this needs `role = \"auto\"`"),
            ("roles", is_nested, "one object can be a house, a tree, a fence, a prop, fixed or pieces"),
            (
                "mass",
                self.mass.is_some() && ![ModelRole::Auto, ModelRole::Prop, ModelRole::Pieces].into_iter().any(may_be),
                "only a `prop` or `pieces` can be given a mass",
            ),
            ("glue", self.glue.is_some() && !may_be(ModelRole::Pieces), "this needs the role `pieces`"),
            ("anchors", self.has_role() && self.anchors.is_some(), for_edges),
            ("thickness", self.has_role() && self.thickness.is_some(), for_edges),
            ("panels", self.has_role() && self.panels != usual.panels, for_edges),
        ];
        faults.into_iter().find(|&(_, holds, _)| holds).map(|(key, _, cause)| (key, cause.into()))
    }

    /// Whether a file's name says that it holds a model, even one of a format that cannot be read.
    #[doc(hidden)]
    pub fn is_model(path: &Path) -> bool {
        let known = ["obj", "gltf", "glb", "fbx", "stl", "ply", "dae", "blend", "3dm", "skp", "usd", "usda", "usdz"];
        path.extension().is_some_and(|own| known.iter().any(|known| own.eq_ignore_ascii_case(known)))
    }
}

impl Default for Mesh {
    fn default() -> Self {
        let file = PathBuf::new();
        Self {
            file,
            role: None,
            roles: BTreeMap::new(),
            mass: None,
            glue: None,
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
