//! Bounces, in version 2.
//!
//! Rapier makes one pass over the points of a contact, so a body that lands flat leaves spinning, or faster than it
//! came. Here Rapier only stops the body. The bounce is then solved at all its points together, and may add no energy.

use super::engine::Handle;
use crate::support::{sets::Sets, time::TICK_SECONDS};
use glam::{DMat3, DVec3, Quat, Vec3};
use rapier3d::prelude::{ContactPair, PhysicsWorld, RigidBody};
use std::collections::BTreeMap;

const MOST_PASSES: usize = 64;
/// A pass that changes no speed by more than this, in m/s, is the last.
const SETTLED: f64 = 1e-4;
/// A slower approach than this, in m/s, or than gravity gives in a tick, is a resting contact.
const SLOWEST: f64 = 0.01;

/// A body's restitution, as its `user_data` holds it. Rapier's own is zero.
pub(super) fn to_user_data(restitution: f32) -> u128 {
    restitution.to_bits().into()
}

pub(super) fn restitution_of(body: &RigidBody) -> f32 {
    f32::from_bits(body.user_data as u32)
}

#[derive(Clone, Copy, Default)]
struct BounceMotion {
    velocity: DVec3,
    spin: DVec3,
}

impl BounceMotion {
    fn of(body: &RigidBody) -> Self {
        Self { velocity: body.linvel().as_dvec3(), spin: body.angvel().as_dvec3() }
    }

    fn at(self, arm: DVec3) -> DVec3 {
        self.velocity + self.spin.cross(arm)
    }

    fn toward(self, other: Self, share: f64) -> Self {
        Self { velocity: self.velocity.lerp(other.velocity, share), spin: self.spin.lerp(other.spin, share) }
    }
}

#[derive(Clone, Copy, Default)]
struct Start {
    position: Vec3,
    rotation: Quat,
    motion: BounceMotion,
}

/// The bodies as they were before a step, by the index of their handle.
#[derive(Default)]
pub(super) struct Starts(Vec<Start>);

impl Starts {
    pub fn note(&mut self, physics: &PhysicsWorld) {
        for (handle, body) in physics.bodies.iter() {
            let slot = handle.into_raw_parts().0 as usize;
            self.0.resize(self.0.len().max(slot + 1), Start::default());
            self.0[slot] =
                Start { position: body.translation(), rotation: *body.rotation(), motion: BounceMotion::of(body) };
        }
    }

    fn of(&self, handle: Handle) -> &Start {
        &self.0[handle.into_raw_parts().0 as usize]
    }
}

/// A point of contact that bore a load in the last step.
#[derive(Clone, Copy)]
struct BounceContact {
    /// `None` for the ground or a wall.
    bodies: [Option<Handle>; 2],
    /// From each one's centre.
    arms: [DVec3; 2],
    /// From the first to the second.
    normal: DVec3,
}

fn touches(pair: &ContactPair) -> impl Iterator<Item = BounceContact> {
    pair.solver_manifolds().iter().flat_map(|manifold| {
        let (bodies, normal) =
            ([manifold.data.rigid_body1, manifold.data.rigid_body2], manifold.data.normal.as_dvec3());
        let solved = manifold.data.solver_contacts.iter().map(|contact| contact.contact_indices()[0] as usize);
        let loaded = solved.filter_map(|index| manifold.points.get(index)).filter(|point| point.data.impulse > 0.0);
        loaded.map(move |point| BounceContact {
            bodies,
            arms: [point.data.solver_dp1, point.data.solver_dp2].map(Vec3::as_dvec3),
            normal,
        })
    })
}

/// Whether anything pushed on a body in the last step.
pub(super) fn is_loaded(physics: &PhysicsWorld, body: &RigidBody) -> bool {
    physics.contact_pairs_with(body.colliders()[0]).flat_map(touches).next().is_some()
}

/// Makes the bodies that the last step stopped bounce.
pub(super) fn rebound(physics: &mut PhysicsWorld, starts: &Starts) {
    slow_swept_bodies(physics, starts);
    let mut impacts = Impacts::find(physics, starts);
    for (rows, movers) in impacts.groups() {
        solve(&mut impacts.rows, &rows, &mut impacts.movers);
        let share = affordable_share(movers.iter().map(|&index| &impacts.movers[index]));
        for mover in movers.into_iter().map(|index| &impacts.movers[index]) {
            let (motion, body) = (mover.stopped.toward(mover.motion, share), &mut physics.bodies[mover.handle]);
            body.set_linvel(motion.velocity.as_vec3(), true);
            body.set_angvel(motion.spin.as_vec3(), true);
        }
    }
}

/// Rapier halts a fast body at the surface, but gives it a whole tick's acceleration, which each bounce would keep.
fn slow_swept_bodies(physics: &mut PhysicsWorld, starts: &Starts) {
    let true_velocity = |(handle, body): (Handle, &RigidBody)| {
        if restitution_of(body) == 0.0 || !body.is_ccd_active() {
            return None;
        }
        let start = starts.of(handle);
        let (from, to) = (start.motion.velocity.as_vec3(), body.linvel());
        let whole_way = from.midpoint(to) * TICK_SECONDS as f32;
        let share = (body.translation() - start.position).dot(whole_way) / whole_way.length_squared();
        let is_halted = (0.0..0.9).contains(&share) && whole_way.length() > (to - from).length() * 0.1;
        (is_halted && !is_loaded(physics, body)).then(|| (handle, from.lerp(to, share)))
    };
    for (handle, velocity) in physics.active_bodies().filter_map(true_velocity).collect::<Vec<_>>() {
        physics.bodies[handle].set_linvel(velocity, false);
    }
}

/// A body that takes part in an impact.
struct BounceBody {
    handle: Handle,
    mass: f64,
    inertia: DMat3,
    inverse_inertia: DMat3,
    /// As Rapier left it, and with the bounce.
    stopped: BounceMotion,
    motion: BounceMotion,
    /// The kinetic energy that it brought, with what gravity added in the step.
    budget: f64,
}

impl BounceBody {
    fn new(handle: Handle, physics: &PhysicsWorld, start: &Start) -> Self {
        let body = &physics.bodies[handle];
        let (mass, own) = (f64::from(body.mass()), body.mass_properties().local_mprops.reconstruct_inertia_matrix());
        let [inertia_before, inertia] = [start.rotation, *body.rotation()].map(|rotation| {
            let axes = DMat3::from_quat(rotation.as_dquat());
            axes * own.as_dmat3() * axes.transpose()
        });
        let BounceMotion { velocity, spin } = start.motion;
        let fall = f64::from(physics.gravity.dot(body.translation() - start.position));
        let budget = mass * (velocity.length_squared() / 2.0 + fall) + spin.dot(inertia_before * spin) / 2.0;
        let motion = BounceMotion::of(body);
        Self { handle, mass, inertia, inverse_inertia: inertia.inverse(), stopped: motion, motion, budget }
    }

    /// The kinetic energy, if both motions are the same.
    fn product(&self, first: BounceMotion, second: BounceMotion) -> f64 {
        (self.mass * first.velocity.dot(second.velocity) + first.spin.dot(self.inertia * second.spin)) / 2.0
    }
}

/// A touch to solve.
struct BounceConstraint {
    /// Each body's place among the movers, its arm, and the direction in which it is pushed.
    sides: [Option<(usize, DVec3, DVec3)>; 2],
    /// The speed at which they should part.
    target: f64,
    impulse: f64,
}

#[derive(Default)]
struct Impacts {
    rows: Vec<BounceConstraint>,
    movers: Vec<BounceBody>,
    /// Of the movers, by the index of their handle.
    places: BTreeMap<u32, usize>,
}

impl Impacts {
    fn find(physics: &PhysicsWorld, starts: &Starts) -> Self {
        let slowest = SLOWEST.max(f64::from(physics.gravity.length()) * TICK_SECONDS);
        let target = |touch: &BounceContact| {
            let velocity = |side: usize| touch.bodies[side].map(|body| starts.of(body).motion.at(touch.arms[side]));
            let approach = (velocity(0).unwrap_or_default() - velocity(1).unwrap_or_default()).dot(touch.normal);
            let each = || touch.bodies.into_iter().flatten().map(|body| restitution_of(&physics.bodies[body]));
            if approach > slowest { approach * f64::from(each().sum::<f32>()) / each().count() as f64 } else { 0.0 }
        };
        let bounces = |pair: &ContactPair| touches(pair).any(|touch| target(&touch) > 0.0);
        let mut impacts = Self::default();
        for touch in physics.contact_pairs().filter(|pair| bounces(pair)).flat_map(touches) {
            impacts.add(touch, target(&touch), physics, starts);
        }
        // The ground holds up a body that is struck from above.
        for index in 0..impacts.movers.len() {
            let pairs = physics.contact_pairs_with(physics.bodies[impacts.movers[index].handle].colliders()[0]);
            let resting = pairs.filter(|pair| !bounces(pair)).flat_map(touches);
            resting
                .filter(|touch| touch.bodies.contains(&None))
                .for_each(|touch| impacts.add(touch, 0.0, physics, starts));
        }
        impacts
    }

    fn add(&mut self, touch: BounceContact, mut target: f64, physics: &PhysicsWorld, starts: &Starts) {
        let sides = [(0, -touch.normal), (1, touch.normal)].map(|(side, direction)| {
            let handle = touch.bodies[side]?;
            if physics.bodies[handle].is_kinematic() {
                target -= starts.of(handle).motion.at(touch.arms[side]).dot(direction);
                return None;
            }
            let place = self.places.entry(handle.into_raw_parts().0).or_insert_with(|| {
                self.movers.push(BounceBody::new(handle, physics, starts.of(handle)));
                self.movers.len() - 1
            });
            Some((*place, touch.arms[side], direction))
        });
        self.rows.push(BounceConstraint { sides, target, impulse: 0.0 });
    }

    /// The rows and the movers of each set of bodies that strike one another.
    fn groups(&self) -> Vec<(Vec<usize>, Vec<usize>)> {
        let (mut sets, mut groups) = (Sets::default(), vec![(Vec::new(), Vec::new()); self.movers.len()]);
        sets.reset(self.movers.len());
        for row in &self.rows {
            if let [Some((first, ..)), Some((second, ..))] = row.sides {
                sets.join(first as u32, second as u32);
            }
        }
        for (index, row) in self.rows.iter().enumerate() {
            if let Some((mover, ..)) = row.sides[0].or(row.sides[1]) {
                groups[sets.root(mover as u32) as usize].0.push(index);
            }
        }
        (0..self.movers.len()).for_each(|mover| groups[sets.root(mover as u32) as usize].1.push(mover));
        groups.retain(|(rows, _)| !rows.is_empty());
        groups
    }
}

/// Projected Gauss-Seidel over the `chosen` rows.
fn solve(rows: &mut [BounceConstraint], chosen: &[usize], movers: &mut [BounceBody]) {
    for _ in 0..MOST_PASSES {
        let largest = chosen.iter().map(|&index| rows[index].relax(movers)).fold(0.0, f64::max);
        if largest < SETTLED {
            return;
        }
    }
}

impl BounceConstraint {
    /// Brings the speed of parting to its target, and returns by how much it changed.
    fn relax(&mut self, movers: &mut [BounceBody]) -> f64 {
        let (mut parting, mut inverse_mass) = (0.0, 0.0);
        for &(index, arm, direction) in self.sides.iter().flatten() {
            let (mover, moment) = (&movers[index], arm.cross(direction));
            parting += mover.motion.at(arm).dot(direction);
            inverse_mass += mover.mass.recip() + moment.dot(mover.inverse_inertia * moment);
        }
        let change = ((self.target - parting) / inverse_mass).max(-self.impulse);
        self.impulse += change;
        for &(index, arm, direction) in self.sides.iter().flatten() {
            let mover = &mut movers[index];
            mover.motion.velocity += direction * (change / mover.mass);
            mover.motion.spin += mover.inverse_inertia * arm.cross(direction) * change;
        }
        (change * inverse_mass).abs()
    }
}

/// The share of their bounce that leaves these bodies with no more energy than they brought.
fn affordable_share<'a>(movers: impl Iterator<Item = &'a BounceBody>) -> f64 {
    // With a share s, the energy is over the budget by a s² + 2 b s + c.
    let (mut a, mut b, mut c) = (0.0, 0.0, 0.0);
    for mover in movers {
        let BounceBody { stopped, motion, .. } = *mover;
        let change = BounceMotion { velocity: motion.velocity - stopped.velocity, spin: motion.spin - stopped.spin };
        a += mover.product(change, change);
        b += mover.product(change, stopped);
        c += mover.product(stopped, stopped) - mover.budget;
    }
    if a > 0.0 { (((b * b - a * c.min(0.0)).sqrt() - b) / a).min(1.0) } else { 0.0 }
}
