//! The sun, the cloud, rain and flashes, as they are drawn.

use glam::{DVec3, Vec2, Vec3};
use tornado_sim::scene::Sky;

use crate::random::random;

/// In seconds: lightning may strike once in each such spell, and lasts for about this long.
const SPELL: f64 = 0.5;

#[derive(Clone, Copy, Default)]
pub(crate) struct Weather {
    pub sky: Sky,
    /// Where a falling wire arcs, and when it began to.
    pub arc: Option<(DVec3, f64)>,
}

impl Weather {
    /// Toward the sun.
    pub fn sun(&self) -> Vec3 {
        let ((east, north), (up, level)) =
            (self.sky.sun_bearing.to_radians().sin_cos(), self.sky.sun_elevation.to_radians().sin_cos());
        DVec3::new(east * level, up, -north * level).as_vec3()
    }

    /// It is redder when it is low, and goes out under a full cover of cloud.
    pub fn sunlight(&self) -> Vec3 {
        let colour = Vec3::new(2.7, 1.35, 0.55).lerp(Vec3::new(2.7, 2.1, 1.4), (self.sun().y / 0.48).min(1.35));
        colour * ((1.0 - self.sky.cloud as f32) / 0.3).min(1.0) * (1.0 - 0.5 * self.sky.rain as f32)
    }

    pub fn skylight(&self, seconds: f64) -> Vec3 {
        let overcast = ((self.sky.cloud as f32 - 0.7) / 0.3).max(0.0);
        Vec3::new(0.27, 0.35, 0.48).lerp(Vec3::new(0.42, 0.47, 0.53), overcast)
            + Vec3::new(0.7, 0.75, 0.95) * self.lightning(seconds).1
    }

    /// The way to the bolt of this moment, on the ground, and its brightness from 0 to 1.
    pub fn lightning(&self, seconds: f64) -> (Vec2, f32) {
        let (spell, age) = ((seconds / SPELL) as u32, (seconds / SPELL).fract() as f32);
        let strikes = f64::from(random([spell, 0, 7])) < self.sky.lightning / 60.0 * SPELL;
        (Vec2::from_angle(std::f32::consts::TAU * random([spell, 1, 7])), f32::from(strikes) * flicker(age))
    }

    /// Its place and its brightness.
    pub fn arc_at(&self, seconds: f64) -> (DVec3, f32) {
        self.arc
            .map_or((DVec3::ZERO, 0.0), |(place, start)| (place, flicker(((seconds - start) / (2.0 * SPELL)) as f32)))
    }
}

/// A few strokes that die away, over an `age` from 0 to 1.
fn flicker(age: f32) -> f32 {
    if (0.0..1.0).contains(&age) { (1.0 - age).powi(2) * (0.65 + 0.35 * (age * 25.0).cos()) } else { 0.0 }
}
