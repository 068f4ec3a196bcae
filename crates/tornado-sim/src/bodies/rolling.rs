//! Keeping a fast roller on top of the ground, in version 2.
//!
//! Within a step, Rapier's point of contact turns with the body. On a fast ball it leaves the ground at once, so the ball
//! sinks by a centimetre, rolls on a shorter radius, and is too slow.

use super::engine::Handle;
use crate::support::time::TICK_SECONDS;
use glam::Vec3;
use rapier3d::prelude::{ContactManifold, PhysicsWorld, RigidBody};

/// Lifts each fast roller by as much as it has sunk into the ground or a wall in the last step.
pub(super) fn lift_rollers(physics: &mut PhysicsWorld) {
    let lifted = |(handle, body): (Handle, &RigidBody)| Some((handle, body.translation() + lift(physics, body)?));
    for (handle, position) in physics.active_bodies().filter_map(lifted).collect::<Vec<_>>() {
        physics.bodies[handle].set_translation(position, false);
    }
}

fn lift(physics: &PhysicsWorld, body: &RigidBody) -> Option<Vec3> {
    let (gravity, collider) = (physics.gravity.length(), body.colliders()[0]);
    let shape = physics.colliders[collider].shape();
    // The turning point rises faster than the body falls.
    let is_fast = body.angvel().length_squared() * shape.ccd_thickness() > gravity;
    let outline = shape.as_support_map().filter(|_| is_fast && shape.as_cuboid().is_none())?;
    let way_out = |manifold: &ContactManifold| {
        let contact = manifold.data.solver_contacts.first()?;
        // A fixed side's anchor is a place in the world.
        let (surface, normal) = match (manifold.data.rigid_body1, manifold.data.rigid_body2) {
            (None, _) => (contact.anchor1, manifold.data.normal),
            (_, None) => (contact.anchor2, -manifold.data.normal),
            _ => return None,
        };
        let depth = (surface - outline.support_point(body.position(), -normal)).dot(normal);
        let fall = -physics.gravity.dot(normal) * (TICK_SECONDS * TICK_SECONDS) as f32;
        Some(depth.min(fall)).filter(|&height| height > 0.0).map(|height| normal * height)
    };
    physics.contact_pairs_with(collider).flat_map(|pair| pair.solver_manifolds()).find_map(way_out)
}
