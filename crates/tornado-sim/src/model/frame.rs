//! Points and bars as a generator or a file gives them.

use super::{
    BuildingKind, Names, Skin,
    cladding::{Part, Role},
    mechanics::{Lump, Panel, Pin, Place, Rod},
};
use crate::scene::MaterialId;
use glam::{DVec3, Vec3};
use std::{ops::Range, sync::Arc};

/// Ids are places in these lists.
#[derive(Default)]
pub(crate) struct Frame {
    pub joints: Vec<Joint>,
    pub members: Vec<Member>,
    pub names: Names,
    pub faces: Vec<FrameFace>,
    pub skin: Option<Arc<Skin>>,
    /// By bar, or empty.
    pub specs: Vec<Spec>,
    /// By bar under the `physical` solver, and otherwise empty.
    pub rods: Vec<Rod>,
    /// By point. It may stop short.
    pub lumps: Vec<Lump>,
    pub panels: Vec<Panel>,
    pub pins: Vec<Pin>,
    pub buildings: Buildings,
    pub footing: Footing,
    pub warnings: Vec<String>,
}

/// What a frame is, to whoever counts the damage.
pub(crate) enum Buildings {
    /// All its bars are of this kind. A city's are a building for each island.
    Whole(BuildingKind),
    /// Each of these runs of bars is one building, and what joins them belongs to none.
    Several(BuildingKind, Vec<Range<u32>>),
}

impl Default for Buildings {
    fn default() -> Self {
        Self::Whole(BuildingKind::Structure)
    }
}

/// How a frame stands on uneven ground.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Footing {
    /// It keeps its shape, and rests on the highest ground under it.
    #[default]
    Level,
    /// Each of its islands does that by itself.
    LevelByIsland,
    /// Each point is raised by the ground under it.
    Draped,
    /// Its generator has stood it on the ground already.
    Fitted,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Joint {
    pub at: DVec3,
    pub anchored: bool,
    /// An anchor for braces alone, which is no part of the structure's size.
    pub peg: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Member {
    pub ends: [u32; 2],
    /// By default, the distance between its ends.
    pub rest: Option<f32>,
    pub thickness: Option<f32>,
    pub material: Option<MaterialId>,
    pub role: Role,
    pub part: Part,
}

/// What a table says of a bar's mechanics.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spec {
    pub area: Option<f32>,
    pub modulus: Option<f32>,
    pub strength: Option<f32>,
}

/// A triangle of a model's surface.
pub(crate) struct FrameFace {
    pub joints: [u32; 3],
    /// For each corner, a bar that ends there.
    pub members: [u32; 3],
    /// sRGB.
    pub colour: [f32; 3],
    /// See [`Triangle::picture`](super::Triangle::picture).
    pub picture: Option<Box<[Vec3; 3]>>,
    /// Its place in the skin, if there is one.
    pub source: u32,
}

impl Member {
    pub fn between(a: usize, b: usize) -> Self {
        Self { ends: [a as u32, b as u32], ..Self::default() }
    }
}

impl Frame {
    pub fn add_joint(&mut self, at: DVec3, anchored: bool) -> u32 {
        self.joints.push(Joint { at, anchored, peg: false });
        self.joints.len() as u32 - 1
    }

    pub fn at(&self, joint: u32) -> DVec3 {
        self.joints[joint as usize].at
    }

    pub fn add_member(&mut self, member: Member, rod: Rod) -> u32 {
        self.members.push(member);
        self.rods.push(rod);
        self.members.len() as u32 - 1
    }

    /// A bar's rest length.
    pub fn length(&self, member: &Member) -> f64 {
        let [a, b] = member.ends.map(|end| self.joints[end as usize].at);
        member.rest.map_or_else(|| a.distance(b), f64::from)
    }

    /// Turns the frame and its loads by `yaw` degrees about its origin, then moves that origin to `at`.
    pub fn place(&mut self, at: DVec3, yaw: f64) {
        let (sin, cos) = libm::sincos(yaw.to_radians());
        let turned = |DVec3 { x, y, z }| DVec3::new(x * cos + z * sin, y, z * cos - x * sin);
        self.joints.iter_mut().for_each(|joint| joint.at = at + turned(joint.at));
        let turn = |direction: &mut Vec3| *direction = turned(direction.as_dvec3()).as_vec3();
        self.lumps.iter_mut().for_each(|lump| turn(&mut lump.load));
        self.pins.iter_mut().for_each(|pin| turn(&mut pin.axis));
        for panel in &mut self.panels {
            if let Place::Roof { rim } = &mut panel.place {
                turn(rim);
            }
        }
    }
}
