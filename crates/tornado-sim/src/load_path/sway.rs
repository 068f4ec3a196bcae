//! Where a standing assembly's components are. A tree or a pole leans as its footing yields, and bends in the wind.
//!
//! The bend follows from the wind of the moment, with a swing at the tree's own rate. So it has no state, and costs
//! nothing until it is drawn.

use crate::{
    contact::Land,
    lanes::scramble,
    model::{Assembly, Component, ComponentKind, Part},
    support::time::seconds_at,
    wind::{self, AIR_DENSITY, WindField},
};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

/// In pascals: the pressure that bends it half as far as it can go.
const HALF_BENT: f32 = 900.0;
/// Its rate in radians a second, times the square root of its height, and how far it swings as a share of its bend.
const RATE: f64 = 11.0;
const SWING: f32 = 0.22;

#[derive(Clone, Copy, Default)]
pub(crate) struct Sway {
    /// Toward x and z: its lean in radians, and how far its top has moved for each square metre of height.
    pub lean: Vec2,
    bend: Vec2,
}

impl Sway {
    pub fn leaning(lean: Vec2) -> Self {
        Self { lean, bend: Vec2::ZERO }
    }

    /// `winds` are those of `tick`.
    pub fn new(assembly: &Assembly, lean: Vec2, winds: &[WindField], land: &Land, tick: u64) -> Self {
        let (flex, top) = (assembly.flex, assembly.stations.first().filter(|_| assembly.flex.height > 0.0));
        let Some(top) = top.map(|&top| assembly.origin() + top.as_dvec3()) else { return Self::leaning(lean) };
        let wind = wind::velocity_at(winds, top.with_y(land.altitude(top))).xz();
        let pressure = 0.5 * AIR_DENSITY * wind.length_squared();
        let phase = f64::from(scramble(assembly.id()) >> 16) + RATE / f64::from(flex.height).sqrt() * seconds_at(tick);
        let swing = Vec2::new(1.0 + SWING * libm::sin(phase) as f32, 0.6 * SWING * libm::sin(1.31 * phase) as f32);
        let bend =
            wind.normalize_or_zero().rotate(swing) * (flex.give * pressure / (pressure + HALF_BENT) / flex.height);
        Self { lean, bend }
    }

    pub fn lerp(self, other: Self, share: f32) -> Self {
        Self { lean: self.lean.lerp(other.lean, share), bend: self.bend.lerp(other.bend, share) }
    }

    /// The turn about the foot that the lean makes.
    pub fn tilt(lean: Vec2) -> Vec3 {
        Vec3::new(lean.y, 0.0, -lean.x)
    }

    fn bent(&self, at: Vec3) -> Vec3 {
        let aside = self.bend * at.y * at.y;
        at + Vec3::new(aside.x, -0.6 * aside.dot(self.bend) * at.y - 2.0 * at.xz().dot(self.bend) * at.y, aside.y)
    }

    /// A component's centre, from the assembly's origin, and its rotation.
    pub fn pose(&self, component: &Component) -> (Vec3, Quat) {
        let Component { centre, rotation, half, .. } = *component;
        if (self.lean, self.bend) == (Vec2::ZERO, Vec2::ZERO) || component.part == Part::Wire {
            return (centre, rotation);
        }
        let (along, lean) = (rotation * Vec3::Y * half.y, Quat::from_scaled_axis(Self::tilt(self.lean)));
        let [from, to] = [centre - along, centre + along].map(|end| self.bent(end));
        let turn = Quat::from_rotation_arc(along.normalize(), (to - from).normalize());
        let middle = if component.make == ComponentKind::Foliage { self.bent(centre) } else { from.midpoint(to) };
        (lean * middle, (lean * turn * rotation).normalize())
    }
}
