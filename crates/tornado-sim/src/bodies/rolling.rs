//! Holding a fast roller up on the ground, in version 2.
//!
//! Within a step, Rapier's point of contact turns with the body. On a fast ball it leaves the ground at once, so the ball
//! sinks in, rolls on a shorter radius, and is too slow. Here it gets the support and the friction that it missed.

use super::{bounce::restitution_of, engine::Handle};
use crate::{contact::convex::has_flat_sides, support::time::TICK_SECONDS};
use glam::{Mat3, Vec3};
use rapier3d::prelude::{ContactManifold, PhysicsWorld, RigidBody};

/// A cylinder or a capsule rolls if the sine of its axis's tilt is under this.
const MOST_TILT: f32 = 0.05;

/// Where a roller has sunk into the ground or a wall.
struct RollingContact {
    /// Out of the surface.
    normal: Vec3,
    depth: f32,
    radius: f32,
    friction: f32,
}

pub(super) fn hold_up_rollers(physics: &mut PhysicsWorld) {
    let mut treads: Vec<(Handle, RollingContact)> = Vec::new();
    for (handle, body) in physics.active_bodies() {
        let shape = physics.colliders[body.colliders()[0]].shape();
        let (radius, axis) = (shape.ccd_thickness(), shape.as_ball().is_none().then(|| *body.rotation() * Vec3::Y));
        // The turning point rises faster than the body falls.
        if !has_flat_sides(shape) && body.angvel().length_squared() * radius > physics.gravity.length() {
            let manifolds = physics.contact_pairs_with(body.colliders()[0]).flat_map(|pair| pair.solver_manifolds());
            let rolls = |tread: &RollingContact| axis.is_none_or(|axis| axis.dot(tread.normal).abs() < MOST_TILT);
            let sunk =
                manifolds.filter_map(|manifold| RollingContact::of(manifold, body.translation(), radius)).filter(rolls);
            treads
                .extend(sunk.max_by(|first, second| first.depth.total_cmp(&second.depth)).map(|tread| (handle, tread)));
        }
    }
    let fall = physics.gravity.length() * TICK_SECONDS as f32;
    treads.into_iter().for_each(|(handle, tread)| tread.push(&mut physics.bodies[handle], fall));
}

impl RollingContact {
    fn of(manifold: &ContactManifold, centre: Vec3, radius: f32) -> Option<Self> {
        let contact = manifold.data.solver_contacts.first()?;
        // A fixed side's anchor is a place in the world.
        let (surface, normal) = match (manifold.data.rigid_body1, manifold.data.rigid_body2) {
            (None, _) => (contact.anchor1, manifold.data.normal),
            (_, None) => (contact.anchor2, -manifold.data.normal),
            _ => return None,
        };
        let depth = radius - (centre - surface).dot(normal);
        (depth > 0.0 && depth < radius).then_some(Self { normal, depth, radius, friction: manifold.data.friction })
    }

    /// `fall` is the speed that gravity gives in a tick, which does not count toward a bounce.
    fn push(&self, body: &mut RigidBody, fall: f32) {
        let Self { normal, depth, radius, friction } = *self;
        let (arm, axes) = (-normal * radius, Mat3::from_quat(*body.rotation()));
        let own_inertia = body.mass_properties().local_mprops.reconstruct_inertia_matrix() / body.mass();
        let approach = (-body.linvel().dot(normal)).max(0.0);
        let support = approach + restitution_of(body) * (approach - fall).max(0.0);
        let slip = (body.linvel() + body.angvel().cross(arm)).reject_from_normalized(normal);
        let against = -slip.normalize_or_zero();
        let turning = axes * own_inertia.inverse() * axes.transpose() * arm.cross(against);
        let grip = (slip.length() / (1.0 + arm.cross(against).dot(turning))).min(friction * support);
        body.set_translation(body.translation() + normal * depth, false);
        body.set_linvel(body.linvel() + normal * support + against * grip, false);
        body.set_angvel(body.angvel() + turning * grip, false);
    }
}
