//! Drag on what has no bars or panels to go by: the `verlet` solver's points, and rigid bodies.

use super::{AIR_DENSITY, Field, WindField};
use crate::{
    lanes::{Real, V3, Vector},
    scene::Shape,
    support::time::TICK_SECONDS,
};
use glam::{DVec3, Quat, Vec3, Vec3Swizzles};
use std::f32::consts::FRAC_PI_4;

const TICK: f32 = TICK_SECONDS as f32;

/// A `verlet` point has no mass or size, so it flies as a length of sawn timber would: its acceleration is this
/// many times the square of the wind that it feels.
const POINT_DRAG: f32 = 0.04;

/// The lift on a body that lies on the ground, as a share of its level drag. It is gone one size higher up.
const GROUND_LIFT: f32 = 0.5;

/// The acceleration `per_metre * speed * wind`, eased so that a tick cannot carry anything past the wind's own speed.
/// In a steady wind this follows the exact solution.
#[inline(always)]
fn eased<F: Real>(wind: V3<F>, speed: F, per_metre: f32) -> V3<F> {
    let rate = speed * per_metre;
    wind.scaled(rate / (rate * TICK + 1.0))
}

/// The sum of the `vortex` winds at some points.
#[derive(Clone, Copy)]
pub(crate) struct Airflow<F> {
    velocity: V3<F>,
    /// 1 within the reach of any of them, and 0 elsewhere, where nothing feels drag.
    felt: F,
}

impl<F: Real> Airflow<F> {
    #[inline(always)]
    pub fn calm(token: F::Token) -> Self {
        Self { velocity: V3::splat(token, Vec3::ZERO), felt: F::splat(token, 0.0) }
    }

    /// `centre` and `position` are measured from the same origin.
    #[inline(always)]
    pub fn add(&mut self, tornado_wind: &WindField, centre: [F; 2], position: V3<F>) {
        if let Field::Vortex(field) = &tornado_wind.field
            && tornado_wind.range > 0.0
            && tornado_wind.may_reach(centre, position)
        {
            self.velocity = self.velocity + field.flow(centre, position).velocity;
            self.felt = F::select(field.holds(centre, position), self.felt.constant(1.0), self.felt);
        }
    }

    /// Adds the acceleration of `verlet` points that moved by `step` in the last tick to `sum`.
    #[inline(always)]
    pub fn add_to(self, sum: V3<F>, step: V3<F>) -> V3<F> {
        let felt = self.felt.constant(0.0).less(self.felt);
        if F::bits(felt, 0) == 0 {
            return sum;
        }
        let wind = self.velocity - step.scaled(self.felt.constant(TICK.recip()));
        V3::select(felt, sum + eased(wind, wind.length(), POINT_DRAG), sum)
    }
}

/// The velocity of the `vortex` winds among `winds`, at a place in the world.
pub(crate) fn airflow_at(winds: &[WindField], place: DVec3) -> Vec3 {
    let (mut airflow, position) = (Airflow::calm(()), Vec3::new(0.0, place.y as f32, 0.0));
    winds
        .iter()
        .for_each(|tornado_wind| airflow.add(tornado_wind, tornado_wind.centre_from(place.xz()), position.into()));
    airflow.velocity.into()
}

/// The wind whose drag on a `verlet` point at rest is this acceleration.
pub(super) fn equivalent_wind(acceleration: Vec3) -> Vec3 {
    acceleration * 1.0_f32.over((POINT_DRAG * acceleration.length()).sqrt())
}

/// A rigid body, as the air meets it.
pub(crate) struct BodyInAir {
    pub position: Vec3,
    pub velocity: Vec3,
    pub rotation: Quat,
    pub shape: Shape,
    pub size: f32,
    pub mass: f32,
}

impl BodyInAir {
    /// The drag coefficient times the area, for a wind along its own y axis and for one across it.
    fn drag_areas(&self) -> [f32; 2] {
        let [width, length, _] = self.shape.extents(self.size);
        let disc = FRAC_PI_4 * width * width;
        match self.shape {
            // A cube that is turned shows more area and has a lower coefficient, and the two nearly cancel.
            Shape::Cube => [1.05 * width * width; 2],
            Shape::Sphere => [0.47 * disc; 2],
            Shape::Cylinder => [0.85 * disc, 0.7 * width * length],
            Shape::Capsule => [0.3 * disc, 0.55 * (disc + width * (length - width))],
        }
    }

    /// Air that cannot pass under a body speeds up over it. The updraft is nothing at the ground, so without this
    /// lift nothing would ever leave it.
    fn lift_share(&self) -> f32 {
        let sizes_up = self.position.y / self.size;
        if sizes_up > 0.0 { GROUND_LIFT * (1.5 - sizes_up).clamp(0.0, 1.0) } else { 0.0 }
    }

    /// The force from the `vortex` winds among `winds`, whose `centres` are measured from the same origin as its
    /// position. `None` out of their reach, so that it may sleep.
    pub fn drag(&self, winds: &[WindField], centres: &[[f32; 2]]) -> Option<Vec3> {
        let mut airflow = Airflow::calm(());
        winds
            .iter()
            .zip(centres)
            .for_each(|(tornado_wind, &centre)| airflow.add(tornado_wind, centre, self.position.into()));
        (airflow.felt > 0.0).then(|| {
            let (wind, axis) = (Vec3::from(airflow.velocity) - self.velocity, self.rotation * Vec3::Y);
            let (along, [end_on, side_on]) = (axis * wind.dot(axis), self.drag_areas());
            let part = |part: Vec3, area: f32| eased(part.into(), wind.length(), 0.5 * AIR_DENSITY * area / self.mass);
            let drag = Vec3::from(part(along, end_on) + part(wind - along, side_on));
            (drag + Vec3::Y * (self.lift_share() * drag.xz().length())) * self.mass
        })
    }
}
