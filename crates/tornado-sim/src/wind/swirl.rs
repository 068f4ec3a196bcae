//! The `swirl` wind.

use super::faded_in;
use crate::{
    lanes::{NOISE_SPAN, Real, Sine, V3, noise},
    scene::Swirl,
};
use std::f64::consts::TAU;

/// A tornado's snaking axis: at height y it stands sway · sin(y/5 + t/4) from the path, along x.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Axis {
    sway: Sine,
    phase_turns: f32,
}

/// The horizontal way from a point to the axis.
pub(super) struct Bearing<F> {
    pub distance: F,
    /// The unit vector, or zero on the axis itself.
    pub x: F,
    pub z: F,
}

impl Axis {
    pub fn new(sway: f64, seconds: f64) -> Self {
        Self { sway: Sine::new(sway), phase_turns: (seconds / 4.0 / TAU).fract() as f32 }
    }

    #[inline(always)]
    pub fn bearing<F: Real>(&self, centre: [F; 2], from: V3<F>) -> Bearing<F> {
        Bearing::along(self.offset(centre, from))
    }

    /// From a point to the axis, along x and z.
    #[inline(always)]
    pub fn offset<F: Real>(&self, [x, z]: [F; 2], from: V3<F>) -> [F; 2] {
        let bend = self.sway.at(from.y * (0.2 / TAU) as f32 + self.phase_turns);
        [x + bend - from.x, z - from.z]
    }
}

impl<F: Real> Bearing<F> {
    #[inline(always)]
    pub fn along([dx, dz]: [F; 2]) -> Self {
        let distance = (dx * dx + dz * dz).sqrt();
        let inverse = dx.constant(1.0).over(distance);
        Self { distance, x: dx * inverse, z: dz * inverse }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Field {
    pub axis: Axis,
    reach: f32,
    height: f32,
    lift: f32,
    /// For each metre under `height`.
    inflow: f32,
    /// For each metre inside `reach`: the least push, and what each unit of noise adds to it.
    least_push: f32,
    push_per_noise: f32,
}

pub(super) fn range(swirl: &Swirl) -> f64 {
    if swirl.strength > 0.0 { swirl.reach + swirl.sway } else { 0.0 }
}

impl Field {
    pub fn new(swirl: &Swirl, seconds: f64) -> Self {
        let push = swirl.strength * faded_in(swirl.fade_in, seconds) / swirl.reach;
        Self {
            axis: Axis::new(swirl.sway, seconds),
            reach: swirl.reach as f32,
            height: swirl.height as f32,
            lift: swirl.lift as f32,
            inflow: (swirl.inflow / swirl.height) as f32,
            least_push: (push * (0.5 - swirl.noise)) as f32,
            push_per_noise: (push * 2.0 * swirl.noise / NOISE_SPAN) as f32,
        }
    }

    /// Holds the noise at its mean.
    pub fn steady(&mut self) {
        self.least_push += std::mem::take(&mut self.push_per_noise) * (NOISE_SPAN / 2.0) as f32;
    }

    #[inline(always)]
    pub fn acceleration<F: Real>(&self, n: Bearing<F>, y: F, keys: F::Words, salt: u32) -> V3<F> {
        let (zero, height) = (y.constant(0.0), y.constant(self.height));
        let inside = (zero.constant(self.reach) - n.distance).at_least(zero);
        let push = inside * (noise::<F>(keys, salt) * self.push_per_noise + self.least_push);
        let inflow = (height - y).at_least(zero).at_most(height) * self.inflow;
        V3 { x: push * (n.x * inflow - n.z), y: push * self.lift, z: push * (n.x + n.z * inflow) }
    }
}
