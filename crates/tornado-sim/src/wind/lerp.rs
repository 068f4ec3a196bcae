//! The `lerp` vortex.

use crate::{
    lanes::{Real, V3, Vector},
    scene::{Lerp, Spiral},
};
use glam::{DVec3, Vec3};
use std::f64::consts::TAU;

/// The share of its round that a centre of a spiral spends on the way up.
const CLIMBING: f64 = 0.8;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Field {
    /// From the pivot to each centre.
    offsets: [Vec3; Spiral::MOST_CENTRES],
    centres: usize,
    radius: f32,
    near: f32,
    t_near: f32,
    slope: f32,
    reverse_threshold: f32,
    pull: f32,
    push: f32,
}

pub(super) fn range(lerp: &Lerp) -> f64 {
    if lerp.radius > 0.0 {
        lerp.radius + lerp.string().map_or(lerp.orbit, |spiral| spiral.flare.max(lerp.orbit))
    } else {
        0.0
    }
}

impl Field {
    pub fn new(lerp: &Lerp, seconds: f64) -> Self {
        let pull = lerp.centripetal_force * lerp.force_multiplier;
        let mut offsets = [Vec3::ZERO; _];
        let centres =
            offsets.iter_mut().zip(lerp.offsets(seconds)).map(|(own, offset)| *own = offset.as_vec3()).count();
        Self {
            offsets,
            centres,
            radius: lerp.radius as f32,
            near: lerp.near as f32,
            t_near: lerp.t_near as f32,
            slope: lerp.slope() as f32,
            reverse_threshold: lerp.reverse_threshold as f32,
            pull: pull as f32,
            push: (pull * lerp.push) as f32,
        }
    }

    /// The force in newtons. `pivot` and `position` are measured from the same origin.
    #[inline(always)]
    pub fn force<F: Real>(&self, pivot: [F; 2], position: V3<F>) -> V3<F> {
        let way = self.way_to_centre(pivot, position);
        let distance = way.length();
        way.scaled(self.inward(distance).over(distance))
    }

    /// Whether `position` is in the trigger volume.
    pub fn holds(&self, pivot: [f32; 2], position: V3<f32>) -> bool {
        self.way_to_centre(pivot, position).length() <= self.radius
    }

    /// To the nearest one.
    #[inline(always)]
    fn way_to_centre<F: Real>(&self, pivot: [F; 2], from: V3<F>) -> V3<F> {
        let mut nearest = way_to(self.offsets[0], pivot, from);
        for &offset in &self.offsets[1..self.centres] {
            let way = way_to(offset, pivot, from);
            nearest = V3::select(way.dot(way).less(nearest.dot(nearest)), way, nearest);
        }
        nearest
    }

    #[inline(always)]
    fn inward<F: Real>(&self, distance: F) -> F {
        let share = ((distance - self.near) * self.slope + self.t_near).saturate();
        let reversed = share.constant(self.reverse_threshold).less(share);
        let force = F::select(reversed, share.constant(-self.push), share * self.pull);
        F::select(share.constant(self.radius).less(distance), share.constant(0.0), force)
    }
}

#[inline(always)]
fn way_to<F: Real>(offset: Vec3, [x, z]: [F; 2], from: V3<F>) -> V3<F> {
    V3 { x: x + offset.x, y: x.constant(offset.y), z: z + offset.z } - from
}

impl Lerp {
    /// The force toward the centre at this distance from it, in newtons. A negative one throws things out.
    pub fn force_at(&self, distance: f64) -> f64 {
        Field::new(&Self { spiral: None, ..*self }, 0.0).inward(distance as f32).into()
    }

    /// The distance from the centre at which the force reverses, if it does inside the trigger volume.
    pub fn reverse_radius(&self) -> Option<f64> {
        let distance = self.near + (self.reverse_threshold - self.t_near) / self.slope();
        (self.reverse_threshold < 1.0 && distance > 0.0 && distance < self.radius).then_some(distance)
    }

    /// Its spiral, if that has more than one centre.
    pub(crate) fn string(&self) -> Option<Spiral> {
        self.spiral.filter(|spiral| spiral.centres > 1)
    }

    /// From the pivot on the ground to each centre.
    pub(crate) fn offsets(&self, seconds: f64) -> impl Iterator<Item = DVec3> {
        let angle = (self.turn_rate * seconds % 360.0).to_radians();
        let foot = self.low + (self.high - self.low) * (1.0 - libm::sincos(angle).1) / 2.0;
        (0..self.string().map_or(1, |spiral| spiral.centres)).map(move |index| {
            let [lag, orbit, height] =
                self.string().map_or([0.0, self.orbit, foot], |it| self.on(it, index, foot, seconds));
            let (sin, cos) = libm::sincos(angle - lag);
            DVec3::new(orbit * cos, height, -orbit * sin)
        })
    }

    /// How far a centre lags behind the spiral's foot in radians, how far out it is, and how high.
    fn on(&self, Spiral { centres, top, flare, coils, climb }: Spiral, index: u8, foot: f64, seconds: f64) -> [f64; 3] {
        let phase = (f64::from(index) / f64::from(centres) + CLIMBING * climb * seconds / top).fract();
        let share = (phase / CLIMBING).min((1.0 - phase) / (1.0 - CLIMBING));
        // On its way down it passes through the axis, where its angle can change with no jump.
        let inward = (2.0 * share - 1.0) * (2.0 * share - 1.0);
        let (wound, width) = if phase < CLIMBING { (share, 1.0) } else { (share.round(), inward * inward) };
        let lag = (TAU * coils * wound).copysign(self.turn_rate);
        [lag, (self.orbit + (flare - self.orbit) * share) * width, foot + (top - foot) * share]
    }

    fn slope(&self) -> f64 {
        (self.t_far - self.t_near) / (self.far - self.near)
    }
}
