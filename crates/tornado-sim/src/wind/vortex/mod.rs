//! The `vortex` wind: a velocity, free of divergence.
//!
//! It is the sum of three flows that each have no divergence of their own. With lengths in core radii and q the
//! square of the distance from the axis:
//!
//! - the turning, which depends on q and the height alone;
//! - the inflow and updraft, from the stream function q/(1 + q) · taper(q) · Z/√(1 + Z²) · lid(y);
//! - the [`Drift`] of travel and gusts, which is level, and has a stream function of its own.
//!
//! [`Suction`] vortices may ride on it, and with a `life` its size and its speed change.

mod drift;
mod life;
mod profile;
mod suction;
#[cfg(test)]
mod tests;

use super::{AIR_DENSITY, faded_in};
use crate::{
    lanes::{Real, V3},
    scene::{Vortex, VortexProfile},
    support::{random::Random, time::TICK_SECONDS},
};
use drift::Drift;
use glam::{DVec2, Vec3};
pub(crate) use life::age;
use suction::Suction;

/// The height at which wind speeds are rated, in metres.
pub(crate) const RATED_HEIGHT: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Field {
    pub core_radius: f32,
    pub height: f32,
    /// The peak speed, negative if clockwise.
    pub turning: f32,
    /// In metres.
    pub inflow_depth: f32,
    /// The value of q at the reach.
    pub edge: f32,
    profile: VortexProfile,
    /// Twice the fastest inflow, and the updraft on the axis above the inflow.
    inflow: f32,
    updraft: f32,
    per_ground_layer: f32,
    drift: Drift,
    suction: Suction,
}

/// The air at some points.
#[derive(Clone, Copy)]
pub(super) struct Flow<F> {
    pub velocity: V3<F>,
    /// In pascals.
    pub pressure_drop: F,
}

/// A factor that falls smoothly from 1 to 0, and its derivative.
struct Fade<F> {
    share: F,
    slope: F,
}

impl<F: Real> Fade<F> {
    #[inline(always)]
    fn at(value: F, start: f32, end: f32) -> Self {
        let rate = (end - start).recip();
        let gone = ((value - start) * rate).saturate();
        let left = -gone + 1.0;
        Self { share: left * left * (gone * 2.0 + 1.0), slope: gone * left * (-6.0 * rate) }
    }
}

pub(super) fn range(vortex: &Vortex, seconds: f64) -> f64 {
    let [width, speed] = life::stage(vortex, seconds);
    if vortex.peak_speed == Some(0.0) || speed == 0.0 { 0.0 } else { vortex.reach() * width }
}

/// The peak speed and the velocity of travel, before any fading in.
fn speeds(vortex: &Vortex, step: DVec2) -> (f64, DVec2) {
    let travel = step * (vortex.travel / TICK_SECONDS);
    if let Some(peak_speed) = vortex.peak_speed {
        return (peak_speed, travel.clamp_length_max(peak_speed));
    }
    let travel = travel.clamp_length_max(vortex.rated_gust() / 2.0);
    // At the core's rim: what a unit of peak speed gives around and toward the axis, and what travel adds to that.
    let level = RATED_HEIGHT.min(vortex.height() / 2.0) / vortex.core_radius;
    let slowed = f64::from(sixth_root((level / vortex.ground_layer).min(1.0) as f32));
    let stretch = DVec2::new(1.0, level / vortex.inflow_depth).length();
    let rim = DVec2::new(slowed, vortex.inflow / (stretch * stretch * stretch));
    let added = (Drift::at_rim(edge(vortex)) * rim.normalize()).length() * slowed * travel.length();
    ((vortex.rated_gust() - added) / rim.length(), travel)
}

fn edge(vortex: &Vortex) -> f64 {
    let radii = vortex.reach() / vortex.core_radius;
    radii * radii
}

impl Field {
    /// `step` is how far it travels in this tick. `random` must be the same in every tick.
    pub fn new(vortex: &Vortex, step: DVec2, seconds: f64, random: Random) -> Self {
        let ((peak_speed, travel), [width, vigour]) = (speeds(vortex, step), life::stage(vortex, seconds));
        let (formed, core_radius) = (faded_in(vortex.fade_in, seconds) * vigour, vortex.core_radius * width);
        let speed = peak_speed * formed;
        Self {
            core_radius: core_radius as f32,
            height: vortex.height() as f32,
            turning: if vortex.clockwise { -speed } else { speed } as f32,
            inflow_depth: (vortex.inflow_depth * core_radius) as f32,
            edge: edge(vortex) as f32,
            profile: vortex.profile,
            inflow: (2.0 * vortex.inflow * speed) as f32,
            updraft: (4.0 * vortex.inflow * speed * vortex.inflow_depth) as f32,
            per_ground_layer: (vortex.ground_layer * core_radius).recip() as f32,
            drift: Drift::new(travel * formed, vortex.gusts * speed, seconds, random),
            suction: Suction::new(vortex, seconds),
        }
    }

    /// How many there are, and the angle of the first.
    pub fn suction_vortices(&self) -> (u8, f64) {
        (self.suction.count as u8, self.suction.angle)
    }

    /// From the axis to `position`, in core radii. `centre` and `position` are measured from the same origin.
    #[inline(always)]
    pub fn offset<F: Real>(&self, [x, z]: [F; 2], position: V3<F>) -> [F; 2] {
        let scale = self.core_radius.recip();
        [(position.x - x) * scale, (position.z - z) * scale]
    }

    /// Whether `position` is within the reach, as seen from above.
    #[inline(always)]
    pub fn holds<F: Real>(&self, centre: [F; 2], position: V3<F>) -> F::Mask {
        let [x, z] = self.offset(centre, position);
        (x * x + z * z).less(x.constant(self.edge))
    }

    /// Exactly zero past the reach. Under the ground it is as on it.
    #[inline(always)]
    pub fn flow<F: Real>(&self, centre: [F; 2], position: V3<F>) -> Flow<F> {
        let [x, z] = self.offset(centre, position);
        let (zero, one, q) = (x.constant(0.0), x.constant(1.0), x * x + z * z);
        let y = position.y.at_least(zero).at_most(x.constant(self.height));
        let (taper, lid) = (Fade::at(q, self.edge / 4.0, self.edge), Fade::at(y, self.height / 2.0, self.height));
        let per_m = one / (q + 1.0);
        let level = y * self.inflow_depth.recip();
        let per_s = one / (level * level + 1.0).sqrt();

        let gathering = per_s * (per_s * per_s * lid.share + y * lid.slope);
        let outward = taper.share * per_m * gathering * -self.inflow;
        let upward = (taper.share * per_m + q * taper.slope) * per_m * level * per_s * lid.share * self.updraft;

        let free = sixth_root((y * self.per_ground_layer).at_most(one)) * lid.share;
        let around = profile::turning(self.profile, q, per_m) * taper.share * free * self.turning;
        let drift = self.drift.at([x, z], y * self.core_radius.recip(), q, self.edge);

        let mut velocity = V3 {
            x: outward * x + around * z + drift[0] * free,
            y: upward,
            z: outward * z - around * x + drift[1] * free,
        };
        let scale = AIR_DENSITY * self.turning * self.turning;
        let mut pressure_drop = profile::pressure_drop(self.profile, q, per_m) * taper.share * lid.share * scale;
        if self.suction.count > 0 {
            let ([along_x, along_z, drop], speed) = (self.suction.at([x, z]), free * self.turning);
            (velocity.x, velocity.z) = (velocity.x + along_x * speed, velocity.z + along_z * speed);
            pressure_drop = pressure_drop + drop * lid.share * scale;
        }
        let inside = q.less(x.constant(self.edge));
        Flow {
            velocity: V3::select(inside, velocity, V3::splat(x.token(), Vec3::ZERO)),
            pressure_drop: F::select(inside, pressure_drop, zero),
        }
    }
}

/// For 0 to 1: the eighth root, times a polynomial for that root's cube root. True to 0.0003 from 0.00002 up.
#[inline(always)]
pub(super) fn sixth_root<F: Real>(value: F) -> F {
    let eighth = value.sqrt().sqrt().sqrt();
    let gap = -eighth + 1.0;
    eighth * ((((gap * -0.251_922 + 0.110_58) * gap - 0.157_896) * gap - 0.329_599) * gap + 1.0)
}
