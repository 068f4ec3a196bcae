//! Rapier, set up for our bodies.

use super::{
    bounce::{self, Starts},
    rolling,
    scenery::Scenery,
    shortcuts, sleep,
    state::{BodyProperties, BodyState, Pose},
    terrain::Terrain,
};
use crate::{
    contact::Land,
    scene::{Scene, Shape},
    support::time::TICK_SECONDS,
};
use glam::{DVec3, Quat, Vec3};
use rapier3d::{math::Pose as Placement, parry::bounding_volume::BoundingVolume, prelude::*};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub(super) type Handle = RigidBodyHandle;

/// What Rapier holds for a body, and for a pair of them that touch, with its solver's room for them.
pub(super) const BODY_BYTES: usize = 2000;
pub(super) const PAIR_BYTES: usize = 2500;

/// Rapier looks at a pair again only when it has moved this far. It must be well under the 2 cm at which contacts are
/// made, or a body that is swept up to a surface is left with none, and falls in.
const RECYCLE_DISTANCE: f32 = 0.01;

#[derive(Serialize, Deserialize)]
pub(super) struct Engine {
    pub(super) physics: PhysicsWorld,
    scenery: Scenery,
    /// On uneven ground.
    #[serde(skip)]
    terrain: Option<Terrain>,
    sleep: bool,
    /// Whether something since the last step may have woken a body.
    stirred: bool,
    /// The bodies that hold a force, which Rapier would keep for ever.
    pushed: Vec<Handle>,
    /// Whether spin, sleep and bounces are as version 2 has them.
    #[serde(skip)]
    is_tuned: bool,
    /// Only once a body has needed [`bounce`].
    #[serde(skip)]
    starts: Option<Starts>,
}

impl Engine {
    /// The floor and the walls, with no bodies.
    pub fn new(scene: &Scene, land: &Arc<Land>, origin: DVec3) -> Self {
        let mut physics = PhysicsWorld::new();
        physics.integration_parameters.dt = TICK_SECONDS as f32;
        physics.gravity = gravity(scene);
        let scenery = Scenery::new(scene, land, origin, &mut physics.colliders);
        let (sleep, pushed) = (scene.sleep, Vec::new());
        let mut engine =
            Self { physics, scenery, terrain: None, sleep, stirred: false, pushed, is_tuned: false, starts: None };
        engine.attach(scene, land, origin);
        engine
    }

    /// Adds what the saved state leaves out.
    pub fn attach(&mut self, scene: &Scene, land: &Arc<Land>, origin: DVec3) {
        let edges = scene.floor.as_ref().map(|floor| floor.bounds());
        self.terrain = land.relief.is_some().then(|| Terrain { land: land.clone(), origin, edges });
        self.physics.narrow_phase.set_query_dispatcher(shortcuts::dispatcher(self.terrain.clone()));
        self.is_tuned = scene.conventions().tunes_rapier;
        if self.is_tuned {
            self.physics.integration_parameters.normalized_contact_recycle_distance = RECYCLE_DISTANCE;
        }
        let has_bounce = self.physics.bodies.iter().any(|(_, body)| bounce::restitution_of(body) > 0.0);
        self.starts = has_bounce.then(Starts::default);
    }

    pub fn holds(&self, handle: Handle) -> bool {
        self.physics.bodies.contains(handle)
    }

    pub fn insert(&mut self, state: &BodyState) -> Handle {
        let properties = &state.properties;
        let (ours, rapiers) = if self.is_tuned { (properties.restitution, 0.0) } else { (0.0, properties.restitution) };
        let kind =
            if properties.extras.is_kinematic { RigidBodyType::KinematicVelocityBased } else { RigidBodyType::Dynamic };
        // Rapier would damp a kinematic body too.
        let damped = if properties.extras.is_kinematic { 0.0 } else { 1.0 };
        let body = RigidBodyBuilder::new(kind)
            .pose(placement(state))
            .linvel(state.velocity.into())
            .angvel(state.spin.into())
            .linear_damping(properties.damping * damped)
            .angular_damping(properties.angular_damping * damped)
            .allow_fast_rotation(self.is_tuned)
            .user_data(bounce::to_user_data(ours))
            .can_sleep(self.sleep);
        let collider = ColliderBuilder::new(solid(properties, 1.0));
        let collider = collider.mass(properties.mass).friction(properties.friction).restitution(rapiers);
        let (handle, collider) = self.physics.insert(body, collider);
        if self.is_tuned && self.sleep {
            sleep::tune(&mut self.physics.bodies[handle], &self.physics.colliders[collider], self.physics.gravity);
        }
        if ours > 0.0 {
            self.starts.get_or_insert_default();
        }
        handle
    }

    pub fn remove(&mut self, handle: Handle) {
        self.physics.remove_body(handle);
        self.stirred = true;
    }

    /// Wakes a body and adds to its velocity, which is returned.
    pub fn add_velocity(&mut self, handle: Handle, velocity: Vec3) -> Vec3 {
        let fastest = self.physics.integration_parameters.max_linear_velocity();
        let body = &mut self.physics.bodies[handle];
        body.wake_up(true);
        body.set_linvel((body.linvel() + velocity).clamp_length_max(fastest), false);
        body.linvel()
    }

    /// Takes up a change to gravity or to sleep, which wakes everything.
    pub fn follow(&mut self, scene: &Scene) {
        if (self.physics.gravity, self.sleep) != (gravity(scene), scene.sleep) {
            self.stirred = true;
            (self.physics.gravity, self.sleep) = (gravity(scene), scene.sleep);
            for (_, body) in self.physics.bodies.iter_mut() {
                body.wake_up(true);
                *body.activation_mut() =
                    if self.sleep { RigidBodyActivation::active() } else { RigidBodyActivation::cannot_sleep() };
                if self.is_tuned && self.sleep {
                    let collider = &self.physics.colliders[body.colliders()[0]];
                    sleep::tune(body, collider, self.physics.gravity);
                }
            }
        }
    }

    /// Wakes a body, and gives it a force for the next step only.
    pub fn push(&mut self, handle: Handle, force: Vec3) {
        let body = &mut self.physics.bodies[handle];
        body.wake_up(true);
        body.add_force(force, false);
        self.pushed.push(handle);
    }

    /// Whether a step is needed even if every body sleeps.
    pub fn is_stirred(&self) -> bool {
        self.stirred || !self.pushed.is_empty()
    }

    /// Uses the thread pool that it is called on.
    pub fn step(&mut self) {
        if let Some(starts) = &mut self.starts {
            starts.note(&self.physics);
        }
        self.physics.step();
        if let Some(starts) = &self.starts {
            bounce::rebound(&mut self.physics, starts);
        }
        if self.is_tuned {
            rolling::hold_up_rollers(&mut self.physics);
        }
        self.stirred = false;
    }

    pub fn keep_awake_in_mid_air(&mut self, handle: Handle) {
        if self.is_tuned && sleep::is_dozing_in_mid_air(&self.physics, &self.physics.bodies[handle]) {
            self.physics.bodies[handle].wake_up(true);
        }
    }

    pub fn end_pushes(&mut self) {
        self.pushed.drain(..).for_each(|handle| self.physics.bodies[handle].reset_forces(false));
    }

    /// The bodies that the last step moved.
    pub fn moved(&self) -> impl Iterator<Item = Handle> {
        self.physics.islands.active_bodies()
    }

    /// The bodies that the last step gave up on, as their numbers were no longer finite.
    pub fn disabled(&self) -> Vec<Handle> {
        let report = self.physics.quarantine();
        let owners = report.colliders().iter().filter_map(|&collider| self.physics.colliders.get(collider)?.parent());
        report.bodies().iter().copied().chain(owners).collect()
    }

    /// Brings `state` up to date with the last step.
    pub fn read(&self, handle: Handle, state: &mut BodyState) {
        let body = &self.physics.bodies[handle];
        let now = Pose { position: body.translation().into(), rotation: (*body.rotation()).into() };
        state.awake = !body.is_sleeping();
        (state.before, state.now) = (if state.awake { state.now } else { now }, now);
        (state.velocity, state.spin) = (body.linvel().into(), body.angvel().into());
    }

    /// Puts back a body whose centre has just entered the ground or a wall, and stops or bounces it.
    ///
    /// Rapier's sweep misses a body that already touches the surface, such as a fast one that lands on a corner.
    pub fn keep_out_of_scenery(&mut self, handle: Handle, state: &mut BodyState) {
        let (from, to) = (Vec3::from(state.before.position), Vec3::from(state.now.position));
        let half_width = Vec3::from(state.properties.extents()).min_element() / 2.0;
        let (position, normal) = if let Some(entry) = self.scenery.entry(&self.physics.colliders, from, to) {
            let share = entry.time_of_impact - half_width / (from - to).dot(entry.normal);
            (from.lerp(to, share.clamp(0.0, 1.0)), entry.normal)
        } else if let Some(way_out) = self.terrain.as_ref().and_then(|terrain| terrain.way_out(from, to, half_width)) {
            way_out
        } else {
            return;
        };
        let velocity = Vec3::from(state.velocity);
        let body = &mut self.physics.bodies[handle];
        let velocity = velocity - normal * (velocity.dot(normal).min(0.0) * (1.0 + bounce::restitution_of(body)));
        (state.now.position, state.velocity) = (position.into(), velocity.into());
        body.set_translation(position, false);
        body.set_linvel(velocity, false);
    }

    /// The bodies that have been stepped, and whose boxes meet `aabb`.
    pub fn bodies_in(&self, aabb: Aabb) -> impl Iterator<Item = (&dyn rapier3d::geometry::Shape, &Placement)> {
        let near = self.physics.intersect_aabb_conservative(aabb, QueryFilter::default()).map(|(_, collider)| collider);
        let bodies =
            near.filter(move |collider| collider.parent().is_some() && collider.compute_aabb().intersects(&aabb));
        bodies.map(|collider| (collider.shape(), collider.position()))
    }

    /// How many pairs Rapier tracks, touching or only close.
    pub fn pairs(&self) -> usize {
        self.physics.narrow_phase.contact_graph().raw_graph().raw_edges().len()
    }
}

/// A body's shape, at a `share` of its size.
pub(super) fn solid(properties: &BodyProperties, share: f32) -> SharedShape {
    if let Some(hull) = &properties.extras.hull {
        return hull.solid(share);
    }
    let [radius, half_height, half_depth] = properties.extents().map(|side| share * side / 2.0);
    match properties.shape {
        Shape::Cube | Shape::Hull => SharedShape::cuboid(radius, half_height, half_depth),
        Shape::Sphere => SharedShape::ball(radius),
        Shape::Cylinder => SharedShape::cylinder(half_height, radius),
        Shape::Capsule => SharedShape::capsule_y(half_height - radius, radius),
    }
}

pub(super) fn placement(state: &BodyState) -> Placement {
    Placement::from_parts(state.now.position.into(), Quat::from_array(state.now.rotation))
}

fn gravity(scene: &Scene) -> Vec3 {
    Vec3::new(0.0, -scene.gravity as f32, 0.0)
}
