//! Suction vortices: small, fierce ones that circle inside the core. Each only turns, so it has no divergence.

use crate::{lanes::Real, scene::Vortex};
use std::f64::consts::TAU;

/// In the core radii of the whole: how far from its axis they circle, each one's core, and each one's reach.
const ORBIT: f64 = 0.7;
const CORE: f32 = 0.17;
const REACH: f32 = 0.6;
/// As shares of its peak speed: how fast they circle, and their own peak.
const CIRCLING: f64 = 0.5;
const PEAK: f32 = 0.4;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Suction {
    pub count: usize,
    /// Of the first, in radians from +x toward +z.
    pub angle: f64,
    centres: [[f32; 2]; Vortex::MOST_SUCTION_VORTICES as usize],
}

impl Suction {
    /// They circle at the rate of the grown vortex at its nominal speed, so a change of size does not make them jump.
    pub fn new(vortex: &Vortex, seconds: f64) -> Self {
        let (count, speed) =
            (vortex.suction_vortices.unwrap_or(0).into(), vortex.peak_speed.unwrap_or(vortex.rated_gust()));
        let rate = CIRCLING * speed / (ORBIT * vortex.core_radius) * if vortex.clockwise { 1.0 } else { -1.0 };
        let mut suction = Self { count, angle: rate * seconds % TAU, centres: Default::default() };
        for (index, centre) in suction.centres.iter_mut().enumerate().take(count) {
            let (sin, cos) = libm::sincos(suction.angle + TAU * index as f64 / count as f64);
            *centre = [cos, sin].map(|part| (part * ORBIT) as f32);
        }
        suction
    }

    /// For a peak speed of 1: the velocity along x and z, and the drop in pressure over ρ.
    #[inline(always)]
    pub fn at<F: Real>(&self, [x, z]: [F; 2]) -> [F; 3] {
        let mut sum = [x.constant(0.0); 3];
        for centre in &self.centres[..self.count] {
            let (x, z) = ((x - centre[0]) * CORE.recip(), (z - centre[1]) * CORE.recip());
            let q = x * x + z * z;
            let near = (q * -(CORE * CORE / (REACH * REACH)) + 1.0).saturate();
            let turning = near * near * (2.0 * PEAK) / (q + 1.0);
            sum = [sum[0] + turning * z, sum[1] - turning * x, sum[2] + turning * PEAK];
        }
        sum
    }
}
