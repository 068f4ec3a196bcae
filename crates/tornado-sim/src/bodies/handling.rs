//! Moving one body by hand, and what pushes back on those that a game moves.

use super::{RigidBodies, state::Pose};
use crate::scene::{BodyChange, Scene};
use glam::{DQuat, DVec3, Vec3};
use rapier3d::{geometry::ColliderHandle, math::Pose as Placement};

/// In radians a second.
const FASTEST_SPIN: f32 = 1000.0;

impl RigidBodies {
    /// Changes the body at `index` in the order of ids, and wakes it.
    pub fn change(&mut self, scene: &Scene, tick: u64, index: usize, change: &BodyChange) {
        self.handle(scene, tick, |bodies, engine| {
            let (state, origin) = (&mut bodies.states[index], bodies.origin);
            let fastest = engine.physics.integration_parameters.max_linear_velocity();
            let (body, vector) = (&mut engine.physics.bodies[bodies.handles[index]], |it| DVec3::from(it).as_vec3());
            if change.at.is_some() || change.rotation.is_some() {
                let position = change.at.map_or(body.translation(), |at| (DVec3::from(at) - origin).as_vec3());
                let rotation =
                    change.rotation.map_or(*body.rotation(), |it| DQuat::from_array(it).normalize().as_quat());
                body.set_position(Placement::from_parts(position, rotation), true);
                state.now = Pose { position: position.into(), rotation: rotation.into() };
                state.before = state.now;
            }
            body.wake_up(true);
            body.set_linvel(change.velocity.map_or(body.linvel(), vector), true);
            body.set_angvel(change.spin.map_or(body.angvel(), vector), true);
            if let Some(impulse) = change.impulse {
                let place = change.impulse_at.map_or(body.translation(), |at| (DVec3::from(at) - origin).as_vec3());
                body.apply_impulse_at_point(vector(impulse), place, true);
            }
            body.set_linvel(body.linvel().clamp_length_max(fastest), true);
            body.set_angvel(body.angvel().clamp_length_max(FASTEST_SPIN), true);
            (state.velocity, state.spin) = (body.linvel().into(), body.angvel().into());
            bodies.awake += usize::from(!std::mem::replace(&mut state.awake, true));
        });
    }

    /// The id of each kinematic body, and the impulse that Rapier's other bodies gave it in the last tick.
    pub fn impulses_on_kinematic(&self) -> impl Iterator<Item = (u64, Vec3)> {
        let kinematic = self.states.iter().zip(&self.handles).filter(|(state, _)| state.properties.extras.is_kinematic);
        kinematic.filter_map(|(state, &handle)| {
            let physics = &self.engine.as_ref()?.physics;
            let own = physics.bodies[handle].colliders()[0];
            let is_awake = |collider: ColliderHandle| {
                // One that has been removed stays in its pairs until the next step.
                physics
                    .colliders
                    .get(collider)
                    .and_then(|it| it.parent())
                    .is_some_and(|it| !physics.bodies[it].is_sleeping())
            };
            let pairs =
                physics.contact_pairs_with(own).filter(|pair| is_awake(pair.collider1) || is_awake(pair.collider2));
            Some((
                state.id,
                pairs.map(|pair| pair.total_impulse() * if pair.collider1 == own { -1.0 } else { 1.0 }).sum(),
            ))
        })
    }
}
