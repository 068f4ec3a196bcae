//! The `[[material]]` tables, and the materials that are built in.

use crate::{scene::Scene, support::text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

pub(in crate::scene) const MOST_MATERIALS: usize = 1000;

/// What bars are made of. Strengths are means, not the cautious values of a design code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Material {
    /// What structures and tables call it, in any letter case. A built-in material's name replaces that one.
    pub name: String,
    /// Its mass by volume.
    #[schemars(range(min = 1, max = 1e5), extend("x-unit" = "kg/m³"))]
    pub density: f64,
    /// Young's modulus.
    #[schemars(range(min = 1e3, max = 1e13), extend("x-unit" = "Pa"))]
    pub modulus: f64,
    /// The pulling stress at which it fails.
    #[schemars(range(min = 1e3, max = 1e13), extend("x-unit" = "Pa"))]
    pub tensile_strength: f64,
    /// The pushing stress at which a bar too short to buckle fails. By default, the tensile strength.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 1e3, max = 1e13), extend("x-unit" = "Pa"))]
    pub compressive_strength: Option<f64>,
    /// The share of a bar's tensile strength that its joints hold.
    #[serde(default = "whole")]
    #[schemars(range(min = 0.001, max = 1))]
    pub joint_efficiency: f64,
    /// The pull that a joint holds whatever its bar's size, in place of `joint_efficiency`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.001, max = 1e12), extend("x-unit" = "N"))]
    pub joint_strength: Option<f64>,
    /// How much strengths vary from bar to bar: their standard deviation, as a share of their mean.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1))]
    pub scatter: f64,
    /// The shape of a bar's cross-section, which decides when it buckles and how much wind it catches.
    #[serde(default)]
    pub section: Section,
    /// Its colour in sRGB, from 0 to 1.
    #[serde(default = "grey")]
    #[schemars(inner(range(min = 0, max = 1)))]
    pub colour: [f64; 3],
}

fn whole() -> f64 {
    1.0
}

fn grey() -> [f64; 3] {
    [0.6; 3]
}

/// The shape of a bar's cross-section.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Section {
    /// A filled square.
    #[default]
    Solid,
    /// A round tube, with a wall a twentieth of its diameter thick.
    Tube,
    /// An L of two equal legs, each a tenth as thick as it is wide.
    Angle,
}

/// Names one of a scene's materials. See [`Scene::material`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MaterialId(u16);

/// The built-in materials are numbered after the most that a scene may have, so that adding one renumbers nothing.
const FIRST_BUILT_IN: u16 = MOST_MATERIALS as u16;

impl Material {
    /// A grey, solid material with full-strength joints and no scatter. The figures are in kg/m³ and pascals.
    pub fn new(name: impl Into<String>, density: f64, modulus: f64, tensile_strength: f64) -> Self {
        Self {
            name: name.into(),
            density,
            modulus,
            tensile_strength,
            compressive_strength: None,
            joint_efficiency: whole(),
            joint_strength: None,
            scatter: 0.0,
            section: Section::Solid,
            colour: grey(),
        }
    }

    /// Timber, steel, aluminium and masonry, and for version 2 plywood, plasterboard, glass and asphalt. docs/materials.md gives
    /// the figures' sources.
    pub fn built_ins() -> &'static [Self] {
        static ALL: LazyLock<[Material; 8]> = LazyLock::new(|| {
            let sheet = |plain, crushing, colour| Material {
                compressive_strength: Some(crushing),
                joint_efficiency: 0.2,
                scatter: 0.25,
                colour,
                ..plain
            };
            [
                Material {
                    compressive_strength: Some(31e6),
                    joint_efficiency: 0.3,
                    scatter: 0.2,
                    colour: [0.78, 0.62, 0.4],
                    ..Material::new("timber", 420.0, 11e9, 21e6)
                },
                Material {
                    compressive_strength: Some(250e6),
                    joint_efficiency: 0.7,
                    scatter: 0.08,
                    section: Section::Angle,
                    colour: [0.5, 0.54, 0.58],
                    ..Material::new("steel", 7850.0, 200e9, 400e6)
                },
                Material {
                    compressive_strength: Some(276e6),
                    joint_efficiency: 0.55,
                    scatter: 0.08,
                    section: Section::Tube,
                    colour: [0.8, 0.82, 0.85],
                    ..Material::new("aluminium", 2700.0, 68.9e9, 310e6)
                },
                Material {
                    compressive_strength: Some(7e6),
                    joint_efficiency: 0.1,
                    scatter: 0.25,
                    colour: [0.62, 0.3, 0.22],
                    ..Material::new("masonry", 1900.0, 2.8e9, 3e6)
                },
                sheet(Material::new("plywood", 550.0, 8e9, 18e6), 28e6, [0.76, 0.62, 0.42]),
                sheet(Material::new("plasterboard", 700.0, 2e9, 1.5e6), 2.5e6, [0.9, 0.89, 0.85]),
                sheet(Material::new("glass", 2500.0, 70e9, 45e6), 700e6, [0.55, 0.7, 0.75]),
                sheet(Material::new("asphalt", 2300.0, 3e9, 1.5e6), 5e6, [0.22, 0.22, 0.23]),
            ]
        });
        &*ALL
    }

    /// The energy of a blow that breaks it in bending, in J/m³: 245 J for a timber stud.
    pub(crate) fn toughness(&self) -> f64 {
        0.7 * self.tensile_strength * self.tensile_strength / self.modulus
    }

    fn is_named(&self, name: &str) -> bool {
        plain_name(&self.name) == plain_name(name)
    }
}

fn plain_name(name: &str) -> String {
    let name = name.trim().to_lowercase();
    match name.as_str() {
        "aluminum" => "aluminium".into(),
        "wood" => "timber".into(),
        _ => name,
    }
}

impl Scene {
    /// The material that a [`Bar`](crate::Bar) names, or `None` if the id is from another scene.
    pub fn material(&self, MaterialId(id): MaterialId) -> Option<&Material> {
        match id.checked_sub(FIRST_BUILT_IN) {
            Some(index) => Material::built_ins().get(usize::from(index)),
            None => self.materials.get(usize::from(id)),
        }
    }

    /// Every material that its bars may be made of: its own, then the built-in ones that those do not replace.
    pub fn all_materials(&self) -> impl Iterator<Item = (MaterialId, &Material)> {
        let is_kept = |(_, built_in): &(u16, &Material)| !self.materials.iter().any(|own| own.is_named(&built_in.name));
        let built_ins = (FIRST_BUILT_IN..).zip(Material::built_ins()).take(self.built_in_materials()).filter(is_kept);
        (0..).zip(&self.materials).chain(built_ins).map(|(id, material)| (MaterialId(id), material))
    }

    /// That with a built-in material's exact name. This is quick in a scene that has none of its own.
    pub(crate) fn common_material(&self, name: &str) -> Option<MaterialId> {
        if !self.materials.is_empty() {
            return self.find_material(name).ok();
        }
        (FIRST_BUILT_IN..).zip(Material::built_ins()).find(|(_, it)| it.name == name).map(|(id, _)| MaterialId(id))
    }

    /// The error is the hint.
    pub(crate) fn find_material(&self, name: &str) -> Result<MaterialId, String> {
        self.all_materials().find(|(_, material)| material.is_named(name)).map(|(id, _)| id).ok_or_else(|| {
            let names: Vec<&str> = self.all_materials().map(|(_, material)| &*material.name).collect();
            format!("{}, or describe it in a [[material]] table", text::suggest(name, &names).trim_end_matches('?'))
        })
    }

    /// The key at fault and the cause, if a material's name is blank, repeated or unknown.
    pub(in crate::scene) fn material_fault(&self) -> Option<(String, String)> {
        let mut seen = std::collections::BTreeSet::new();
        for (index, Material { name, .. }) in self.materials.iter().enumerate() {
            let cause = match plain_name(name) {
                plain if plain.is_empty() => "is blank; give the material a name".into(),
                plain if !seen.insert(plain.clone()) => {
                    format!("two materials are named {}; rename one", text::quoted(name))
                }
                _ => continue,
            };
            return Some((format!("material.{index}.name"), cause));
        }
        self.structures.iter().enumerate().find_map(|(index, structure)| {
            let name = structure.material.as_deref().filter(|name| !seen.contains(&plain_name(name)))?;
            let hint = self.find_material(name).err()?;
            Some((
                format!("structure.{index}.material"),
                format!("there is no material {}; {hint}", text::quoted(name)),
            ))
        })
    }
}
