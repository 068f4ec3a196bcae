//! The level flow that rides on a vortex: its travel, and its gusts.
//!
//! Its stream function is (1 − q/edge)² times the sum of a slope, for the travel, and three waves, for the gusts.

use crate::{
    lanes::{Real, Sine},
    support::random::Random,
};
use glam::DVec2;
use std::f64::consts::TAU;

/// Each wave's length in core radii and period in seconds, before the seed varies them.
const WAVES: [(f64, f64); 3] = [(1.1, 1.3), (1.7, 2.1), (2.6, 3.4)];
const VARIETY: f64 = 0.15;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Drift {
    travel: [f32; 2],
    waves: Option<[Wave; 3]>,
}

#[derive(Clone, Copy, PartialEq)]
struct Wave {
    /// Turns of phase for each core radius along x, y and z.
    pitch: [f32; 3],
    phase_turns: f32,
    /// Its part of the stream function.
    sine: Sine,
}

impl Drift {
    /// `gusts` is the standard deviation of each level component, in m/s.
    pub fn new(travel: DVec2, gusts: f64, seconds: f64, mut random: Random) -> Self {
        // A wave gives each component a quarter of its amplitude squared as variance, as they lie a third of a turn apart.
        let amplitude = gusts * (4.0 / WAVES.len() as f64).sqrt();
        let mut heading = random.between(0.0, TAU);
        let wave = |(length, period): (f64, f64)| {
            let [length, period] = [length, period].map(|usual| usual * random.between(1.0 - VARIETY, 1.0 + VARIETY));
            heading += TAU / WAVES.len() as f64;
            let (sin, cos) = libm::sincos(heading);
            Wave {
                pitch: [cos, random.between(-1.0, 1.0), sin].map(|part| (part / length) as f32),
                phase_turns: (random.between(0.0, 1.0) + seconds / period).fract() as f32,
                sine: Sine::new(amplitude * length / TAU),
            }
        };
        Self { travel: travel.as_vec2().into(), waves: (gusts > 0.0).then(|| WAVES.map(wave)) }
    }

    /// The share of the travel that is felt at the core's rim: where it runs along the rim, and where across.
    pub fn at_rim(edge: f64) -> DVec2 {
        DVec2::new(1.0 - 5.0 / edge, 1.0 - 1.0 / edge) * (1.0 - 1.0 / edge)
    }

    /// The velocity along x and z, inside the reach. Places are in core radii from the foot of the axis.
    #[inline(always)]
    pub fn at<F: Real>(&self, [x, z]: [F; 2], y: F, q: F, edge: f32) -> [F; 2] {
        let [mut along_x, mut along_z] = [x.constant(self.travel[0]), x.constant(self.travel[1])];
        let mut stream = along_x * z - along_z * x;
        if let Some(waves) = &self.waves {
            for Wave { pitch, phase_turns, sine } in waves {
                let turns = x * pitch[0] + y * pitch[1] + z * pitch[2] + *phase_turns;
                let slope = sine.at(turns + 0.25) * TAU as f32;
                stream = stream + sine.at(turns);
                (along_x, along_z) = (along_x + slope * pitch[2], along_z - slope * pitch[0]);
            }
        }
        let near = q * -edge.recip() + 1.0;
        let fading = stream * (-4.0 / edge);
        [near * (near * along_x + fading * z), near * (near * along_z - fading * x)]
    }
}
