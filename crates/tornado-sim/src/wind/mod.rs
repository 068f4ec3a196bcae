//! Tornadoes as they blow in one tick.

mod air;
mod drag;
mod funnel;
mod gauges;
mod lerp;
mod pushes;
mod steered_velocity;
mod straight;
mod sum;
mod swirl;
mod tracers;
mod vortex;

pub(crate) use air::{AIR_DENSITY, Air, AirQuery, acceleration_at, flow_at, on_points, velocity_at};
pub(crate) use drag::{BodyInAir, with_point_drag};
pub(crate) use funnel::{SavedSwarm, Swarm};
pub(crate) use gauges::{Gauge, Gauges, Station};
pub(crate) use pushes::{BLOCK, Block, Pushes};
pub(crate) use steered_velocity::SteeredVelocity;
pub(crate) use sum::{Centres, Origin, sum, with_flows};
pub(crate) use vortex::age;

use crate::{
    lanes::{Real, V3, Vector},
    scene::{Route, Scene, Wind},
    support::{
        bounds::Bounds,
        random::Purpose,
        time::{TICK_SECONDS, seconds_at},
    },
};
use glam::{DVec2, DVec3, Vec3};

/// One tornado, frozen for one tick.
#[derive(Clone, Copy, PartialEq)]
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

#[derive(Clone, Copy, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "a box would be allocated in every tick")]
enum Field {
    Swirl(swirl::Field),
    Lerp(lerp::Field),
    Vortex(vortex::Field),
    Straight(straight::Field),
}

/// A `vortex`'s core, in one tick.
pub(crate) struct CoreField {
    pub radius: f32,
    pub peak_speed: f32,
    /// On its axis.
    pub pressure_drop: f32,
    /// How many there are, and the angle of the first.
    pub suction_vortices: (u8, f64),
}

impl WindField {
    /// The tornado at `index`, as it blows in the tick numbered `tick`.
    pub fn new(scene: &Scene, index: usize, route: &Route, lead: SteeredVelocity, tick: u64) -> Self {
        let (tornado, seconds) = (&scene.tornadoes[index], seconds_at(tick));
        let place_at = |seconds| DVec2::from(tornado.path.position_on(route, seconds));
        let centre = place_at(seconds);
        let salt = Purpose::Noise.random(scene.seed, index).stream(tick).bits() as u32;
        let (field, range) = match &tornado.wind {
            Wind::Swirl(swirl) => (Field::Swirl(swirl::Field::new(swirl, seconds)), swirl::range(swirl)),
            Wind::Lerp(lerp) => (Field::Lerp(lerp::Field::new(lerp, seconds)), lerp::range(lerp)),
            Wind::Vortex(vortex) => {
                let gusts = Purpose::Gusts.random(scene.seed, index);
                let step = place_at(seconds + TICK_SECONDS) - centre;
                let step = if lead.step() == DVec2::ZERO { step } else { step + lead.step() };
                (Field::Vortex(vortex::Field::new(vortex, step, seconds, gusts)), vortex::range(vortex, seconds))
            }
            Wind::Straight(wind) => {
                let field = straight::Field::new(wind, seconds, Purpose::Gusts.random(scene.seed, index));
                (Field::Straight(field), if wind.speed > 0.0 { straight::EVERYWHERE } else { 0.0 })
            }
        };
        let generous_range_squared = ((range * 1.01 + 1.0) * (range * 1.01 + 1.0)) as f32;
        Self { generous_range_squared, centre, range, field, salt }
    }

    /// The same tornado with its noise at the mean.
    pub fn steady(mut self) -> Self {
        match &mut self.field {
            Field::Swirl(field) => field.steady(),
            Field::Lerp(_) | Field::Vortex(_) | Field::Straight(_) => {}
        }
        self
    }

    /// Whether it is a velocity, which acts by drag, and not a push.
    pub fn drags(&self) -> bool {
        matches!(self.field, Field::Vortex(_) | Field::Straight(_))
    }

    pub fn core(&self) -> Option<CoreField> {
        let Field::Vortex(field) = &self.field else { return None };
        Some(CoreField {
            radius: field.core_radius,
            peak_speed: field.turning.abs(),
            pressure_drop: field.flow([0.0; 2], Vec3::ZERO.into()).pressure_drop,
            suction_vortices: field.suction_vortices(),
        })
    }

    /// A box around all that it reaches, if anything.
    pub fn column(&self) -> Option<Bounds> {
        let (centre, half) = (DVec3::new(self.centre.x, 0.0, self.centre.y), DVec3::new(self.range, 1e12, self.range));
        (self.range > 0.0).then(|| Bounds { low: centre - half, high: centre + half })
    }

    /// Whether it may reach into this box, as seen from above.
    pub fn reaches(&self, bounds: Bounds) -> bool {
        self.range > 0.0 && bounds.nearest(self.centre).distance_squared(self.centre) <= self.range * self.range
    }

    /// The path's place, measured from `origin`.
    pub fn centre_from(&self, origin: DVec2) -> [f32; 2] {
        (self.centre - origin).as_vec2().into()
    }

    /// What a `swirl` or a `lerp` does to points of this `mass`, in newtons. `centre` is measured from the same origin
    /// as `position`, and `keys` are the points' identities after [`scramble`](crate::lanes::scramble).
    #[inline(always)]
    pub fn push<F: Real>(&self, centre: [F; 2], position: V3<F>, keys: F::Words, mass: F) -> Option<V3<F>> {
        match &self.field {
            Field::Swirl(field) => {
                Some(field.acceleration(field.axis.bearing(centre, position), position.y, keys, self.salt).scaled(mass))
            }
            Field::Lerp(field) => Some(field.force(centre, position)),
            Field::Vortex(_) | Field::Straight(_) => None,
        }
    }

    /// Its velocity at a point, if it has one there.
    pub fn velocity(&self, centre: [f32; 2], position: Vec3) -> Option<Vec3> {
        let field = match &self.field {
            Field::Vortex(field) => field,
            Field::Straight(field) => return (self.range > 0.0).then(|| field.at(position.y).into()),
            _ => return None,
        };
        (self.range > 0.0 && field.holds(centre, position.into()))
            .then(|| field.flow(centre, position.into()).velocity.into())
    }

    /// Whether a point is in a `lerp`'s trigger volume, where a body stays awake even if the force is nothing.
    pub fn triggers(&self, centre: [f32; 2], position: Vec3) -> bool {
        matches!(&self.field, Field::Lerp(field) if self.may_reach(centre, position.into()) && field.holds(centre, position.into()))
    }

    /// False only if the wind is surely zero in every lane, so that leaving it out changes no bit.
    #[inline(always)]
    pub fn may_reach<F: Real>(&self, [x, z]: [F; 2], position: V3<F>) -> bool {
        let (dx, dz) = (x - position.x, z - position.z);
        F::bits((dx * dx + dz * dz).less(x.constant(self.generous_range_squared)), 0) != 0
    }
}

/// How much of its strength a wind has gained.
pub(crate) fn faded_in(fade_in: f64, seconds: f64) -> f64 {
    if seconds < fade_in { seconds / fade_in } else { 1.0 }
}
