//! The `straight` wind.

use super::{
    faded_in,
    vortex::{RATED_HEIGHT, sixth_root},
};
use crate::{
    lanes::{Real, V3},
    scene::Straight,
    support::random::Random,
};
use glam::{DVec2, Vec2};
use std::f64::consts::TAU;

/// In metres: further than any place in a scene.
pub(super) const EVERYWHERE: f64 = 1e9;
/// The periods of its lulls, in seconds.
const PERIODS: [f64; 2] = [11.0, 17.0];

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Field {
    /// Above the ground layer, along x and z.
    velocity: Vec2,
    /// Zero if there is no such layer.
    per_ground_layer: f32,
}

/// The twelfth root. Gusts come down from above, so the ground slows them less than it does the mean wind.
#[inline(always)]
fn profile<F: Real>(share: F) -> F {
    sixth_root(share).sqrt()
}

impl Field {
    /// `random` must be the same in every tick.
    pub fn new(wind: &Straight, seconds: f64, mut random: Random) -> Self {
        let swell = |period: f64| 0.5 + 0.5 * libm::sin(TAU * (seconds / period + random.between(0.0, 1.0)));
        // A lull needs both waves to be low, so a gust lasts long enough to be measured in full.
        let lull: f64 = PERIODS.map(swell).iter().product();
        let per_ground_layer = if wind.ground_layer > 1e-3 { wind.ground_layer.recip() } else { 0.0 };
        let rated =
            if wind.ground_layer > RATED_HEIGHT { profile((RATED_HEIGHT * per_ground_layer) as f32) } else { 1.0 };
        let speed = wind.speed * faded_in(wind.fade_in, seconds) * (1.0 - wind.lulls * lull) / f64::from(rated);
        let (east, north) = libm::sincos(wind.toward.to_radians());
        Self { velocity: (DVec2::new(east, -north) * speed).as_vec2(), per_ground_layer: per_ground_layer as f32 }
    }

    #[inline(always)]
    pub fn at<F: Real>(&self, altitude: F) -> V3<F> {
        let free = match self.per_ground_layer > 0.0 {
            true => profile((altitude * self.per_ground_layer).saturate()),
            false => altitude.constant(1.0),
        };
        V3 { x: free * self.velocity.x, y: altitude.constant(0.0), z: free * self.velocity.y }
    }
}
