//! The player's car. The game moves it, and a kinematic body stands in for it in the simulation.

use bevy::prelude::*;
use tornado_sim::{ColliderId, World as Simulation, scene::Bodies};

const SIDES: [f64; 3] = [1.8, 1.2, 4.4];
const CLEARANCE: f32 = 0.15;
const MASS: f32 = 1500.0;
/// In m/s², and in radians for each metre driven.
const ENGINE: f32 = 9.0;
const TURNING: f32 = 0.12;
/// The shares of its speed that it loses in a second: rolling, and skidding sideways.
const ROLLING: f32 = 0.35;
const SKIDDING: f32 = 6.0;

#[derive(Clone)]
pub struct Car {
    body: u64,
    pub place: Vec3,
    pub heading: Quat,
    velocity: Vec3,
    /// How many blows it has taken from debris.
    pub dents: usize,
}

impl Car {
    /// It looks along its own −z.
    pub fn park(world: &mut Simulation, [x, z]: [f32; 2], heading: Quat) -> tornado_sim::Result<Self> {
        let (place, mut stand_in) = (Vec3::new(x, CLEARANCE + SIDES[1] as f32 / 2.0, z), Bodies::default());
        (stand_in.sides, stand_in.kinematic, stand_in.colour) = (Some(SIDES), Some(true), Some([0.8, 0.1, 0.1]));
        let body = world.add_bodies(&stand_in)?.start;
        world.set_body_pose(body, place.as_dvec3().into(), heading.to_array())?;
        Ok(Self { body, place, heading, velocity: Vec3::ZERO, dents: 0 })
    }

    /// `wheel` and `pedal` run from −1 to 1.
    pub fn drive(&mut self, world: &mut Simulation, wheel: f32, pedal: f32, seconds: f32) -> tornado_sim::Result<()> {
        let forward = self.heading * Vec3::NEG_Z;
        let rolling = self.velocity.project_onto_normalized(forward);
        let braking = rolling * ROLLING + (self.velocity - rolling) * SKIDDING;
        self.velocity += (forward * pedal * ENGINE - braking) * seconds;
        self.heading =
            (Quat::from_rotation_y(-wheel * TURNING * self.velocity.dot(forward) * seconds) * self.heading).normalize();
        self.place += self.velocity * seconds;
        world.move_body(self.body, self.place.as_dvec3().into(), self.heading.to_array(), seconds.into())
    }

    /// Takes what its stand-in met in the last step: a wall slows it, and debris shoves and dents it.
    pub fn feel(&mut self, world: &Simulation) {
        self.velocity += Vec3::from(world.impulse_on(self.body)).with_y(0.0) / MASS;
        let pairs = world.impacts().iter().flat_map(|it| [[it.striker, it.struck], [it.struck, it.striker]]);
        self.dents += pairs.filter(|[own, other]| own.id == ColliderId::Body(self.body) && other.loose).count();
    }
}
