//! Tornadoes as they blow in one tick.

mod air;
mod drag;
mod funnel;
mod gauges;
mod lerp;
mod swirl;
mod tracers;
mod vortex;

pub(crate) use air::{AIR_DENSITY, Air, Probe, on_points, velocity_at};
pub(crate) use drag::{Airflow, BodyInAir};
pub(crate) use funnel::{SavedSwarm, Swarm};
pub(crate) use gauges::{Gauge, Gauges, Station};

use crate::{
    lanes::{Real, V3, scramble},
    scene::{Scene, Wind},
    support::{random::Purpose, time::seconds_at},
};
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

/// One tornado, frozen for one tick.
#[derive(Clone, Copy)]
pub(crate) struct WindField {
    /// Where the path is.
    pub centre: DVec2,
    /// The wind is zero further than this from `centre`, as seen from above. Zero if it is zero everywhere.
    pub range: f64,
    /// With room for single-precision rounding.
    generous_range_squared: f32,
    field: Field,
    salt: u32,
}

#[derive(Clone, Copy)]
#[allow(clippy::large_enum_variant, reason = "a box would be allocated in every tick")]
enum Field {
    Swirl(swirl::Field),
    Lerp(lerp::Field),
    Vortex(vortex::Field),
}

impl WindField {
    /// Every tornado of `scene`, as it blows in the tick numbered `tick`.
    pub fn all(scene: &Scene, tick: u64) -> impl Iterator<Item = Self> {
        (0..scene.tornadoes.len()).map(move |index| Self::new(scene, index, tick))
    }

    pub fn new(scene: &Scene, index: usize, tick: u64) -> Self {
        let (tornado, seconds) = (&scene.tornadoes[index], seconds_at(tick));
        let salt = Purpose::Noise.random(scene.seed, index).stream(tick).bits() as u32;
        let (field, range) = match &tornado.wind {
            Wind::Swirl(swirl) => (Field::Swirl(swirl::Field::new(swirl, seconds)), swirl::range(swirl)),
            Wind::Lerp(lerp) => (Field::Lerp(lerp::Field::new(lerp, seconds)), lerp::range(lerp)),
            Wind::Vortex(vortex) => {
                let gusts = Purpose::Gusts.random(scene.seed, index);
                (Field::Vortex(vortex::Field::new(vortex, &tornado.path, seconds, gusts)), vortex::range(vortex))
            }
        };
        let generous_range_squared = ((range * 1.01 + 1.0) * (range * 1.01 + 1.0)) as f32;
        Self { generous_range_squared, centre: tornado.path.position(seconds).into(), range, field, salt }
    }

    /// The same tornado with its noise at the mean.
    pub fn steady(mut self) -> Self {
        match &mut self.field {
            Field::Swirl(field) => field.steady(),
            Field::Lerp(_) | Field::Vortex(_) => {}
        }
        self
    }

    /// Whether it is a velocity, which acts through a [`Airflow`] and not through [`WindField::add_to`].
    pub fn drags(&self) -> bool {
        matches!(self.field, Field::Vortex(_))
    }

    /// A `vortex`'s peak speed, and the drop in pressure on its axis.
    pub fn core(&self) -> Option<(f32, f32)> {
        let Field::Vortex(field) = &self.field else { return None };
        Some((field.turning.abs(), field.flow([0.0; 2], Vec3::ZERO.into()).pressure_drop))
    }

    /// The path's place, measured from `origin`.
    pub fn centre_from(&self, origin: DVec2) -> [f32; 2] {
        (self.centre - origin).as_vec2().into()
    }

    /// Adds this wind's acceleration at `position` to `sum`. `centre` is measured from the same origin, and
    /// `keys` are the points' identities after [`scramble`].
    #[inline(always)]
    pub fn add_to<F: Real>(&self, sum: V3<F>, centre: [F; 2], position: V3<F>, keys: F::Words) -> V3<F> {
        match &self.field {
            Field::Swirl(field) => sum + field.acceleration(centre, position, keys, self.salt),
            // A point counts as 1 kg.
            Field::Lerp(field) => sum + field.force(centre, position),
            Field::Vortex(_) => sum,
        }
    }

    /// False only if the wind is surely zero in every lane, so that leaving it out changes no bit.
    #[inline(always)]
    pub fn may_reach<F: Real>(&self, [x, z]: [F; 2], position: V3<F>) -> bool {
        let (dx, dz) = (x - position.x, z - position.z);
        F::bits((dx * dx + dz * dz).less(x.constant(self.generous_range_squared)), 0) != 0
    }
}

/// The acceleration from all `winds` on the `verlet` point at `offset` from `origin`, which moved by `step` in the
/// last tick and whose identity is `key`.
pub(crate) fn acceleration(winds: &[WindField], origin: DVec2, offset: Vec3, step: Vec3, key: u32) -> Vec3 {
    let (mut sum, mut airflow) = (V3::from(Vec3::ZERO), Airflow::calm(()));
    for tornado_wind in winds {
        sum = tornado_wind.add_to(sum, tornado_wind.centre_from(origin), offset.into(), scramble(key));
        airflow.add(tornado_wind, tornado_wind.centre_from(origin), offset.into());
    }
    airflow.add_to(sum, step.into()).into()
}

/// The same, for a point at rest at a place in the world.
pub(crate) fn acceleration_at(winds: &[WindField], place: DVec3, key: u32) -> Vec3 {
    acceleration(winds, place.xz(), Vec3::new(0.0, place.y as f32, 0.0), Vec3::ZERO, key)
}

/// The force on a body from all `winds`, whose `centres` are measured from the same origin as its `position`.
/// `None` if no wind touches it, so that it may sleep. See also [`BodyInAir::drag`].
#[inline]
pub(crate) fn force_on_body(
    winds: &[WindField],
    centres: &[[f32; 2]],
    position: Vec3,
    mass: f32,
    key: u32,
) -> Option<Vec3> {
    let position = V3::from(position);
    let near = winds.iter().zip(centres).filter(|&(tornado_wind, &centre)| tornado_wind.may_reach(centre, position));
    let forces = near.filter_map(|(tornado_wind, &centre)| match &tornado_wind.field {
        Field::Swirl(field) => {
            let acceleration = Vec3::from(field.acceleration(centre, position, scramble(key), tornado_wind.salt));
            (acceleration != Vec3::ZERO).then_some(acceleration * mass)
        }
        Field::Lerp(field) => field.holds(centre, position).then(|| field.force(centre, position).into()),
        Field::Vortex(_) => None,
    });
    forces.reduce(|sum, force| sum + force)
}

/// How much of its strength a wind has gained.
pub(crate) fn faded_in(fade_in: f64, seconds: f64) -> f64 {
    if seconds < fade_in { seconds / fade_in } else { 1.0 }
}
