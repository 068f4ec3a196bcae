//! Anything that can be hit, as it is at the start of a tick.

use super::aabb_tree::Aabb;
use crate::{
    scene::Wall,
    support::{bounds::Bounds, time::TICK_SECONDS},
};
use glam::{DVec3, Mat3, Quat, Vec3};

pub(super) const TICK: f32 = TICK_SECONDS as f32;
/// Things within this many metres of each other are in touch.
pub(super) const SKIN: f32 = 0.02;
/// The most that is added to the skin for a thing's spin, in metres.
const MOST_SWING: f32 = 0.3;

/// Names a collider for as long as its world lasts. A timber or a patch keeps its key when it comes loose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ColliderKey(pub u64);

impl ColliderKey {
    pub const GROUND: Self = Self(1 << 62);
    const BODY: u64 = 1 << 63;

    /// A part of the bar with this id, or a patch of the panel whose first fastener that is.
    pub fn piece(bar: u32, child: u8) -> Self {
        Self(u64::from(bar) << 8 | u64::from(child))
    }

    pub fn wall(index: usize) -> Self {
        Self(Self::GROUND.0 + 1 + index as u64)
    }

    pub fn body(id: u64) -> Self {
        Self(Self::BODY | id)
    }

    pub fn bar(self) -> Option<u32> {
        (self < Self::GROUND).then_some((self.0 >> 8) as u32)
    }

    pub fn child(self) -> u8 {
        self.0 as u8
    }

    pub fn wall_index(self) -> Option<usize> {
        (self > Self::GROUND && self.0 < Self::BODY).then(|| (self.0 - Self::GROUND.0 - 1) as usize)
    }

    pub fn body_id(self) -> Option<u64> {
        self.0.checked_sub(Self::BODY)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Owner {
    /// The loose piece at this place in the list.
    Piece(u32),
    /// The rigid body at this place among the tick's proxies.
    BodyProxy(u32),
    /// What stands of the island or the assembly at the first place. The second is among its colliders.
    Frame(u32, u32),
    Land,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PieceKind {
    /// It lies along its y axis.
    Timber,
    /// Its z axis is its normal.
    Sheet,
    /// A car or a piece of furniture. It is longest along its y axis, and does not break once it is loose.
    Lump,
    /// Nothing breaks it.
    Solid,
}

/// What a timber or a patch is, wherever it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PieceProperties {
    pub key: ColliderKey,
    /// The id of its island or its assembly.
    pub island: u32,
    pub kind: PieceKind,
    /// Half of each side of its box.
    pub half: Vec3,
    pub mass: f32,
    /// The energy of the weakest blow that breaks it out of a frame, in joules.
    pub toughness: f32,
    /// The steady force that does so, in newtons.
    pub hold: f32,
    /// The drag area of what it carries, in m².
    pub sail: f32,
    /// The coefficient of the suction that it had along its z axis as it left its building. This fades as it moves off.
    pub suction: f32,
    /// All in a cluster that have any are joined. Each piece that breaks off the cluster undoes one.
    pub ties: u8,
    /// Whether the others hide it from the wind, for as long as it has ties.
    pub is_indoors: bool,
    /// Whether it is a sheet that can tear in two.
    pub can_tear: bool,
}

impl PieceProperties {
    /// Nothing breaks it, and it has no size.
    pub const PLAIN: Self = Self {
        key: ColliderKey::GROUND,
        island: u32::MAX,
        kind: PieceKind::Solid,
        half: Vec3::ZERO,
        mass: f32::INFINITY,
        toughness: f32::INFINITY,
        hold: f32::INFINITY,
        sail: 0.0,
        suction: 0.0,
        ties: 0,
        is_indoors: false,
        can_tear: false,
    };

    pub fn solid(key: ColliderKey, half: Vec3) -> Self {
        Self { key, half, ..Self::PLAIN }
    }
}

/// Where something is, and how it moves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    pub centre: DVec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    pub spin: Vec3,
}

impl Motion {
    /// The velocity of the point at `arm` from its centre.
    pub fn velocity_at(&self, arm: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(arm)
    }

    /// That of something that is fixed to it, at this place in its own axes.
    pub fn carrying(&self, centre: Vec3, rotation: Quat) -> Self {
        let arm = self.rotation * centre;
        let (centre, rotation) = (self.centre + arm.as_dvec3(), self.rotation * rotation);
        Self { centre, rotation, velocity: self.velocity_at(arm), spin: self.spin }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Collider {
    pub owner: Owner,
    pub block: PieceProperties,
    pub motion: Motion,
    /// About how far its spin takes its corners in this tick.
    pub swing: f32,
}

impl Collider {
    pub fn new(owner: Owner, block: PieceProperties, motion: Motion) -> Self {
        let spin = if matches!(owner, Owner::Frame(..)) { 0.0 } else { motion.spin.length_squared() };
        Self { owner, block, motion, swing: ((spin * block.half.length_squared()).sqrt() * TICK).min(MOST_SWING) }
    }

    pub fn ground() -> Self {
        Self::new(Owner::Land, PieceProperties::solid(ColliderKey::GROUND, Vec3::ZERO), Motion::default())
    }

    pub fn wall(index: usize, wall: &Wall) -> Self {
        let motion = Motion { centre: wall.centre(), rotation: wall.rotation().as_quat(), ..Motion::default() };
        Self::new(
            Owner::Land,
            PieceProperties::solid(ColliderKey::wall(index), DVec3::from(wall.size).as_vec3() / 2.0),
            motion,
        )
    }

    pub fn key(&self) -> ColliderKey {
        self.block.key
    }

    /// How far it goes in this tick. To contacts a frame stands still, so that its trembling adds no energy.
    pub fn travel(&self) -> Vec3 {
        if matches!(self.owner, Owner::Frame(..)) { Vec3::ZERO } else { self.motion.velocity * TICK }
    }

    /// The box around all that it may touch in this tick.
    pub fn bounds(&self) -> Bounds {
        let half = Mat3::from_quat(self.motion.rotation).abs() * self.block.half + (SKIN + self.swing);
        let [low, high] = [self.travel().min(Vec3::ZERO) - half, self.travel().max(Vec3::ZERO) + half];
        Bounds { low: self.motion.centre + low.as_dvec3(), high: self.motion.centre + high.as_dvec3() }
    }

    /// The place in its box that is nearest to `at`.
    pub(super) fn nearest(&self, at: DVec3) -> DVec3 {
        let (Motion { centre, rotation, .. }, half) = (self.motion, self.block.half);
        centre + (rotation * (rotation.inverse() * (at - centre).as_vec3()).clamp(-half, half)).as_dvec3()
    }

    pub(super) fn reach(&self) -> Aabb {
        self.bounds().into()
    }
}
