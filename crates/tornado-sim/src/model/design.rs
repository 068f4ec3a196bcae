//! All that an assembly is laid out from.
//!
//! Snapshots hold designs in place of layouts. So these types are a file format, whose fields and their order must never
//! change, and a design must give the same layout in every release.

use super::{BuildingKind, MapFeature, Skin, fitting::Fitting};
use crate::scene::{CarBody, MaterialId, Paving, Roof, RoofJoints, Species, length_of, plan_of};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Design {
    pub origin: [f64; 3],
    /// In degrees.
    pub yaw: f64,
    pub seed: u64,
    pub stock: TimberProperties,
    /// In its own axes.
    pub pattern: DesignKind,
    /// That of a model. Snapshots hold it apart.
    #[serde(skip)]
    pub skin: Option<Arc<Skin>>,
    /// Likewise what a map says of it.
    #[serde(skip)]
    pub feature: Option<Arc<MapFeature>>,
}

/// What its timbers are made of.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct TimberProperties {
    pub material: MaterialId,
    pub density: f64,
    /// In J/m³.
    pub toughness: f64,
    pub colour: [f64; 3],
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum DesignKind {
    Building(Building),
    Tree {
        species: Species,
        height: f64,
    },
    /// Its three wires end at these places, on the next assembly.
    Pole {
        height: f64,
        wires: Option<[[f64; 3]; 3]>,
    },
    /// By the feet of its posts.
    Fence {
        posts: Vec<[f64; 3]>,
        height: f64,
        colour: [f64; 3],
    },
    /// `slope` is the ground's, along x and z.
    Car {
        body: CarBody,
        colour: [f64; 3],
        slope: [f64; 2],
    },
    Paving {
        paving: Paving,
        strips: Vec<Strip>,
    },
    Model(Box<Fitting>),
    Block(Monolith),
    /// Triangles that lie on the ground, and face up.
    Cover {
        cover: Cover,
        facets: Vec<[[f64; 3]; 3]>,
    },
}

/// A building that nothing moves.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Monolith {
    /// Its outline and its courtyards, each with the open air at its walls' `perp`.
    pub rings: Vec<Vec<[f64; 2]>>,
    /// The same, in triangles.
    pub roof: Vec<[[f64; 2]; 3]>,
    /// How far it reaches above y = 0, and below.
    pub height: f64,
    pub drop: f64,
    pub colour: [f64; 3],
    pub has_windows: bool,
}

/// Where they overlap, each lies on those before it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Cover {
    /// The floor of a wood.
    Litter,
    Paved,
    Water,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Building {
    pub style: Style,
    /// As [`plan_of`] gives it. The floor is at y = 0.
    pub plan: Vec<[f64; 2]>,
    /// How far below the floor the lowest ground is.
    pub drop: f64,
    pub storeys: u8,
    pub roof: Roof,
    /// Whether its gables must face along x.
    pub has_ridge_along_x: bool,
    /// In degrees.
    pub pitch: f64,
    pub roof_joints: RoofJoints,
    /// In pascals.
    pub sheathing: f64,
    pub is_brick: bool,
    pub has_garage: bool,
    /// By default the seed decides.
    pub is_anchored: Option<bool>,
    pub colour: [f64; 3],
    pub roof_colour: [f64; 3],
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Style {
    House,
    Barn,
    MobileHome,
    Garage,
}

/// A band of paving.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Strip {
    /// Whether it is a kerb or a footway beside the street itself.
    pub is_border: bool,
    /// How far along its street it starts.
    pub start: f64,
    /// Its left and its right edge, at places along it.
    pub ribs: Vec<[[f64; 3]; 2]>,
}

pub(super) fn within(numbers: &[f64], least: f64, most: f64) -> bool {
    numbers.iter().all(|number| (least..=most).contains(number))
}

/// Beyond anything that a scene can give, in metres.
pub(super) fn are_near(numbers: &[f64]) -> bool {
    within(numbers, -1e9, 1e9)
}

impl Design {
    pub fn kind(&self) -> Option<BuildingKind> {
        Some(match self.pattern {
            DesignKind::Building(Building { style: Style::House | Style::Garage, .. }) => BuildingKind::House,
            DesignKind::Building(Building { style: Style::Barn, .. }) => BuildingKind::Barn,
            DesignKind::Building(Building { style: Style::MobileHome, .. }) => BuildingKind::MobileHome,
            DesignKind::Tree { .. } => BuildingKind::Tree,
            DesignKind::Pole { .. } => BuildingKind::Pole,
            DesignKind::Fence { .. } => BuildingKind::Fence,
            DesignKind::Car { .. } => BuildingKind::Car,
            DesignKind::Model(ref fitting) => fitting.kind(),
            DesignKind::Block(_) => BuildingKind::Fixed,
            DesignKind::Paving { .. } | DesignKind::Cover { .. } => return None,
        })
    }

    pub fn turn(&self) -> glam::Quat {
        glam::DQuat::from_rotation_y(self.yaw.to_radians()).as_quat()
    }

    /// Whether the two differ only in where they stand and face.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.seed, self.stock, &self.pattern) == (other.seed, other.stock, &other.pattern)
    }

    /// A building's [`Building::drop`].
    pub fn footing(&self) -> Option<f64> {
        if let DesignKind::Building(building) = &self.pattern { Some(building.drop) } else { None }
    }

    pub fn with_drop(&self, drop: f64) -> Option<Self> {
        let DesignKind::Building(building) = &self.pattern else { return None };
        Some(Self { pattern: DesignKind::Building(Building { drop, ..building.clone() }), ..self.clone() })
    }

    pub fn has_wires(&self) -> bool {
        matches!(self.pattern, DesignKind::Pole { wires: Some(_), .. })
    }

    /// Whether it can be laid out.
    pub fn is_sound(&self) -> bool {
        let TimberProperties { density, toughness, colour, .. } = self.stock;
        let is_sound = match &self.pattern {
            DesignKind::Building(building) => building.is_sound(),
            DesignKind::Tree { height, .. } => within(&[*height], 1.0, 100.0),
            DesignKind::Pole { height, wires } => {
                within(&[*height], 4.0, 30.0) && wires.iter().flatten().all(|end| are_near(end))
            }
            DesignKind::Fence { posts, height, colour } => {
                let is_bay =
                    |bay: &[[f64; 3]]| within(&[length_of(&[bay[0], bay[1]].map(|[x, _, z]| [x, z]))], 0.01, 9.0);
                posts.len() > 1
                    && are_near(posts.as_flattened())
                    && posts.windows(2).all(is_bay)
                    && within(&[*height], 0.5, 3.0)
                    && within(colour, 0.0, 1.0)
            }
            DesignKind::Model(fitting) => fitting.is_sound(),
            DesignKind::Block(Monolith { rings, roof, height, drop, colour, .. }) => {
                rings.iter().flatten().chain(roof.as_flattened()).all(|corner| within(corner, -2000.0, 2000.0))
                    && within(&[*height, *drop], 0.0, 1000.0)
                    && within(colour, 0.0, 1.0)
            }
            DesignKind::Cover { facets, .. } => are_near(facets.as_flattened().as_flattened()),
            DesignKind::Car { colour, slope, .. } => within(colour, 0.0, 1.0) && are_near(slope),
            DesignKind::Paving { strips, .. } => strips
                .iter()
                .all(|strip| are_near(&[strip.start]) && are_near(strip.ribs.as_flattened().as_flattened())),
        };
        is_sound
            && are_near(&self.origin)
            && are_near(&[self.yaw])
            && within(&[density], 1e-6, 1e9)
            && within(&[toughness], 0.0, 1e30)
            && within(&colour, 0.0, 1.0)
    }
}

impl Building {
    pub(super) fn is_sound(&self) -> bool {
        self.plan.len() <= 1000
            && within(self.plan.as_flattened(), -1000.0, 1000.0)
            && plan_of(&self.plan).is_ok_and(|plan| plan.iter().map(|corner| corner.to_array()).eq(self.plan.clone()))
            && within(&[self.drop], 0.0, 1000.0)
            && (1..=3).contains(&self.storeys)
            && within(&[self.pitch], 0.0, 60.0)
            && within(&[self.sheathing], 1.0, 1e6)
            && within([self.colour, self.roof_colour].as_flattened(), 0.0, 1.0)
    }
}
