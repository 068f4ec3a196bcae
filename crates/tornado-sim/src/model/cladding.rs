//! The faces that hang on an island's bars. They are for the eye alone.

use super::Skin;
use glam::{DAffine3, DVec3, Vec3};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Default)]
pub(crate) struct Cladding {
    /// One for each of the island's bars.
    pub roles: Vec<Role>,
    /// Likewise.
    pub parts: Vec<Part>,
    /// In the order of the bars that carry them.
    pub triangles: Vec<Triangle>,
    /// That of its whole model. Each piece is one triangle, in the [`board_axes`] of its corners.
    pub skin: Option<Arc<Skin>>,
}

/// What a bar is there for, which decides whether it is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Role {
    /// It is there to be seen.
    #[default]
    Bare,
    /// It is an edge of a face, which is drawn in its place.
    Edge,
    /// It only holds a model up, and is not drawn.
    Brace,
    /// It keeps a panel in shape, or fastens one thing to another. It is no member of the frame, and is never drawn.
    Fitting,
}

/// The part of a building that a bar belongs to, by which damage is judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// Studs, plates, braces and any bar of a table or a tower.
    #[default]
    Frame,
    /// The trusses of the roof.
    Truss,
    /// The panels of the roof.
    RoofSheet,
    /// The panels of the outer walls.
    Wall,
    /// Those of the inner walls.
    Partition,
    /// Fasteners, wires, doors and the like.
    Other,
    /// Shingles, siding and bark.
    Covering,
    /// Glass.
    Window,
    /// The door of a garage or a barn.
    Door,
    /// Floors, and what carries them.
    Floor,
    /// Slabs, piers and paving, which never move.
    Foundation,
    /// Of a tree or a pole.
    Trunk,
    /// Of a tree.
    Limb,
    /// Leaves and twigs.
    Foliage,
    /// Between two poles.
    Wire,
    /// Of a pole.
    Crossarm,
}

impl std::fmt::Display for Part {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(self.name())
    }
}

impl Part {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Frame => "frame",
            Self::Truss => "truss",
            Self::RoofSheet => "roof-sheet",
            Self::Wall => "wall",
            Self::Partition => "partition",
            Self::Other => "other",
            Self::Covering => "covering",
            Self::Window => "window",
            Self::Door => "door",
            Self::Floor => "floor",
            Self::Foundation => "foundation",
            Self::Trunk => "trunk",
            Self::Limb => "limb",
            Self::Foliage => "foliage",
            Self::Wire => "wire",
            Self::Crossarm => "crossarm",
        }
    }
}

#[derive(Clone)]
pub(crate) struct Triangle {
    /// For each corner, the bar that holds it and by which end. The first bar carries the triangle once it is torn off.
    pub holds: [(u32, u8); 3],
    pub colour: [f32; 3],
    /// What is drawn in place of the held corners, in their [`board_axes`].
    pub picture: Option<Box<[Vec3; 3]>>,
    /// Its place in the skin, if there is one.
    pub source: u32,
}

/// Square axes that go with three points: from the first toward the second, then in their plane, then out of it.
pub(crate) fn board_axes([a, b, c]: [DVec3; 3]) -> DAffine3 {
    let along = (b - a).normalize_or(DVec3::X);
    let normal = along.cross(c - a).normalize_or(along.any_orthonormal_vector());
    DAffine3::from_cols(along, normal.cross(along), normal, a)
}

impl Cladding {
    /// The triangles that these bars carry.
    pub fn carried_by(&self, bars: std::ops::Range<usize>) -> &[Triangle] {
        let first_from = |bar| self.triangles.partition_point(|triangle| triangle.carrier() < bar);
        &self.triangles[first_from(bars.start)..first_from(bars.end.max(bars.start))]
    }

    pub fn memory_bytes(&self) -> usize {
        let pictures = self.triangles.iter().filter(|triangle| triangle.picture.is_some()).count();
        size_of_val(&*self.roles)
            + size_of_val(&*self.parts)
            + size_of_val(&*self.triangles)
            + self.skin.as_ref().map_or(0, |skin| skin.memory_bytes() / Arc::strong_count(skin))
            + pictures * size_of::<[Vec3; 3]>()
    }
}

impl Triangle {
    pub fn carrier(&self) -> usize {
        self.holds[0].0 as usize
    }
}
