//! When a body may fall asleep, in version 2.
//!
//! Rapier puts to sleep whatever moves at under 0.1 m/s for half a second, which suits only the Earth's gravity.

use super::bounce::is_loaded;
use crate::{contact::convex::has_flat_sides, support::time::TICK_SECONDS};
use glam::Vec3;
use rapier3d::prelude::{Collider, PhysicsWorld, RigidBody, RigidBodyActivation};

/// In m/s. With no gravity, a body that is slower than this has stopped.
const STILL: f32 = 1e-5;

/// In seconds.
const LONGEST_WAIT: f32 = 30.0;

pub(super) fn tune(body: &mut RigidBody, collider: &Collider, gravity: Vec3) {
    // Rocking and toppling slow down with the square root of gravity.
    let slowness = if gravity == Vec3::ZERO { 1.0 } else { (9.81 / gravity.length()).sqrt().max(1.0) };
    let (threshold, activation) = (threshold(body, collider, gravity), body.activation_mut());
    activation.normalized_linear_threshold = threshold;
    activation.time_until_sleep = (RigidBodyActivation::default_time_until_sleep() * slowness).min(LONGEST_WAIT);
}

/// Half the speed under which a body counts as at rest.
fn threshold(body: &RigidBody, collider: &Collider, gravity: Vec3) -> f32 {
    let (gravity, damping) = (gravity.length(), body.linear_damping());
    // It gains at least this speed in half a second, if it falls.
    let falling = gravity / (2.0 + damping);
    // A slow body that nothing brakes would go on for ever. Friction does not brake one that can roll.
    let sliding = if has_flat_sides(collider.shape()) { collider.friction() * gravity } else { 0.0 };
    let coasting = 0.001 + (damping + sliding) / 6.0;
    RigidBodyActivation::default_normalized_linear_threshold().min(falling / 8.0).min(coasting).max(STILL)
}

/// Whether a body is about to fall asleep with nothing to hold it up. High up, single precision hides a slow fall.
pub(super) fn is_dozing_in_mid_air(physics: &PhysicsWorld, body: &RigidBody) -> bool {
    let activation = body.activation();
    let ticks_left = (activation.time_until_sleep - activation.time_since_can_sleep) / TICK_SECONDS as f32;
    (1.5..2.5).contains(&ticks_left)
        && (physics.gravity != Vec3::ZERO || body.linvel().length() > 2.0 * STILL)
        && !is_loaded(physics, body)
}
