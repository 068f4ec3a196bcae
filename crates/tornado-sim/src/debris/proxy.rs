//! Rapier's bodies, as they take part in a tick's contacts with frames and pieces.

use super::collider::{Collider, ColliderKey, Motion, Owner, PieceProperties};
use glam::{Mat3, Vec3};
use rapier3d::parry::shape::SharedShape;

pub(crate) struct BodyProxy {
    pub id: u64,
    pub shape: SharedShape,
    /// Of the box around it, in its own axes.
    pub half: Vec3,
    pub motion: Motion,
    /// Zero for one that the caller moves.
    pub inverse_mass: f32,
    pub inverse_inertia: Mat3,
    pub friction: f32,
    pub is_awake: bool,
    /// Whether something of Rapier's holds it up.
    pub is_supported: bool,
    pub answer: ProxyResponse,
}

/// What the tick's contacts do to a proxy.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct ProxyResponse {
    pub wakes: bool,
    /// The change in its velocity and its spin. Rapier gets `early` before its step, which takes the body as far as it
    /// goes here, and the rest of `whole` after.
    pub early: [Vec3; 2],
    pub whole: [Vec3; 2],
    pub impulse: Vec3,
}

impl BodyProxy {
    pub(super) fn collider(&self, index: u32) -> Collider {
        let block = PieceProperties {
            mass: self.inverse_mass.recip(),
            ..PieceProperties::solid(ColliderKey::body(self.id), self.half)
        };
        Collider::new(Owner::BodyProxy(index), block, self.motion)
    }

    /// Returns whether it slept.
    pub(super) fn wake(&mut self) -> bool {
        self.answer.wakes |= !self.is_awake;
        !std::mem::replace(&mut self.is_awake, true)
    }

    /// Changes its motion at the start of the tick.
    pub(super) fn jolt(&mut self, velocity: Vec3, spin: Vec3, impulse: Vec3) {
        (self.motion.velocity, self.motion.spin) = (self.motion.velocity + velocity, self.motion.spin + spin);
        for change in [&mut self.answer.early, &mut self.answer.whole] {
            *change = [change[0] + velocity, change[1] + spin];
        }
        self.answer.impulse += impulse;
    }

    /// Takes an impulse, of which it had `mean` on average through the tick.
    pub(super) fn take(&mut self, impulse: Vec3, mean: Vec3) {
        self.answer.early[0] += mean * self.inverse_mass;
        self.answer.whole[0] += impulse * self.inverse_mass;
        self.answer.impulse += impulse;
    }

    /// Takes the spin that the contacts left it with, and the mean through the tick.
    pub(super) fn take_spin(&mut self, spin: Vec3, mean: Vec3) {
        if spin != self.motion.spin {
            self.answer.early[1] += mean - self.motion.spin;
            self.answer.whole[1] += spin - self.motion.spin;
        }
    }
}
