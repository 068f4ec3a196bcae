//! Drag on what has no bars or panels to go by: the `verlet` solver's points, and rigid bodies.

use super::AIR_DENSITY;
use crate::{
    lanes::{Real, V3, Vector},
    scene::Shape,
    support::time::TICK_SECONDS,
};
use glam::{Quat, Vec3, Vec3Swizzles};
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

/// Adds to `acceleration` the drag of air at `velocity` on `verlet` points that moved by `step` in the last tick.
#[inline(always)]
pub(crate) fn with_point_drag<F: Real>(acceleration: V3<F>, velocity: V3<F>, step: V3<F>) -> V3<F> {
    let wind = velocity - step.scaled(step.x.constant(TICK.recip()));
    acceleration + eased(wind, wind.length(), POINT_DRAG)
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
    /// For a box that is no cube, or the box that stands in for a hull.
    pub sides: Option<Vec3>,
}

impl BodyInAir {
    /// The drag coefficient times the area, for a wind along its own y axis and for one across it.
    fn drag_areas(&self) -> [f32; 2] {
        let [width, length, _] = self.shape.extents(self.size);
        let disc = FRAC_PI_4 * width * width;
        match self.shape {
            // A cube that is turned shows more area and has a lower coefficient, and the two nearly cancel.
            Shape::Cube | Shape::Hull => [1.05 * width * width; 2],
            Shape::Sphere => [0.47 * disc; 2],
            Shape::Cylinder => [0.85 * disc, 0.7 * width * length],
            Shape::Capsule => [0.3 * disc, 0.55 * (disc + width * (length - width))],
        }
    }

    /// Air that cannot pass under a body speeds up over it. The updraft is nothing at the ground, so without this
    /// lift nothing would ever leave it.
    fn lift_share(&self) -> f32 {
        let sizes_up = self.position.y / self.sides.map_or(self.size, |sides| sides.y);
        if sizes_up > 0.0 { GROUND_LIFT * (1.5 - sizes_up).clamp(0.0, 1.0) } else { 0.0 }
    }

    /// The force of air that moves at `velocity`.
    pub fn drag(&self, velocity: Vec3) -> Vec3 {
        let (wind, axis) = (velocity - self.velocity, self.rotation * Vec3::Y);
        let (along, [end_on, side_on]) = (axis * wind.dot(axis), self.drag_areas());
        let part = |part: Vec3, area: f32| eased(part.into(), wind.length(), 0.5 * AIR_DENSITY * area / self.mass);
        let on_faces = |sides: Vec3| {
            let axes = Vec3::AXES.map(|axis| self.rotation * axis);
            let on = |index: usize| {
                part(wind.project_onto_normalized(axes[index]), 1.05 * sides.element_product() / sides[index])
            };
            on(0) + on(1) + on(2)
        };
        let drag = Vec3::from(self.sides.map_or_else(|| part(along, end_on) + part(wind - along, side_on), on_faces));
        (drag + Vec3::Y * (self.lift_share() * drag.xz().length())) * self.mass
    }
}
